package app

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
)

// Staged is a file in a pile.
type Staged struct {
	Pile    string   `json:"pile"`
	Name    string   `json:"name"`
	Source  string   `json:"source,omitempty"`
	Summary string   `json:"summary,omitempty"`
	Items   []string `json:"items,omitempty"`
	// States has one for each item: staged, promoted or graduated.
	States []string `json:"states,omitempty"`
}

// ScopesPile is no folder. Its entries name the other scopes in which something waits.
const ScopesPile = "scopes"

// otherScopesStaged points from a project's global staging to its scopes', where a reader's lessons go.
func (b *bench) otherScopesStaged(source string) (others []Staged) {
	if b.scope.ID != store.Global || b.NeedsScope {
		return nil
	}
	for _, id := range b.ScopeIDs() {
		// One scope's trouble is reported there, and spoils no other's list.
		other := &bench{Edit: b.Look(), scope: b.Start(id), done: &Done{}}
		waiting := 0
		for _, path := range other.List(other.pile(reviewsPile)) {
			var staged Staged
			other.describe(&staged, path)
			if (source == "" || staged.Source == source) && (len(staged.Items) == 0 || slices.Contains(staged.States, "staged")) {
				waiting++
			}
		}
		if waiting > 0 {
			others = append(others, Staged{Pile: ScopesPile, Name: id, Summary: text.Count(waiting, "review")})
		}
	}
	return others
}

// whereIs returns where the agent reads a staged item, or nil.
func (b *bench) whereIs(item string) *sighting {
	if l, isLive := b.liveAs(item); isLive {
		return &sighting{b.scope.Lessons, l}
	}
	return b.graduatedAs(lessonText(item))
}

func (b *bench) stateOf(item string) string {
	switch seen := b.whereIs(item); {
	case seen == nil:
		return "staged"
	case seen.path == b.scope.Lessons:
		return "promoted"
	}
	return "graduated"
}

// ListStaging returns the files of the baseline and of every pile, or those of one source.
func ListStaging(ctx context.Context, proj *project.Project, in InScope, source string) ([]Staged, error) {
	list := []Staged{}
	_, err := atBench(ctx, proj, in.untouched(), toRead, func(b *bench) error {
		for _, pile := range []string{baselinePile, reviewsPile, savedPile, proposalsPile, graduationsPile} {
			for _, path := range b.List(b.pile(pile)) {
				name, _ := filepath.Rel(b.pile(pile), path) // it was listed from there
				staged := Staged{Pile: pile, Name: filepath.ToSlash(name)}
				if pile != baselinePile {
					b.describe(&staged, path)
				}
				if source == "" || staged.Source == source {
					list = append(list, staged)
				}
			}
		}
		list = append(list, b.otherScopesStaged(source)...)
		return nil
	})
	return list, err
}

func (b *bench) describe(staged *Staged, path string) {
	var v stagedView
	if filepath.Ext(path) != ".json" {
		title, _, _ := strings.Cut(strings.TrimLeft(b.Read(path), "# \r\n\ufeff"), "\n")
		staged.Summary = secret.Mask(strings.TrimSpace(title))
		return
	} else if b.decode(path, &v) != nil {
		staged.Summary = "unreadable"
		return
	}
	staged.Source = cmp.Or(v.Source, v.Type, "batch")
	switch {
	case v.Proposals != nil:
		staged.Source, staged.Summary = "graduation", text.Count(len(v.Proposals), "proposal")
	case v.Title != "":
		staged.Summary = secret.Mask(v.Title)
	case staged.Source == "batch":
		staged.Summary = text.Count(v.Exchanges, "exchange") + ", " + text.Count(len(v.Findings), "finding")
	}
	for _, item := range v.items() {
		staged.Items, staged.States = append(staged.Items, secret.Mask(item)), append(staged.States, b.stateOf(item))
	}
}
