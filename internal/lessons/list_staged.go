package lessons

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/lookup"
	"github.com/septet/septet/internal/lessons/staging"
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
func otherScopesStaged(e *scopeEdit, source string) (others []Staged) {
	if e.Scope.ID != store.Global || e.NeedsScope {
		return nil
	}
	for _, id := range e.ScopeIDs() {
		// One scope's trouble is reported there, and spoils no other's list.
		other := &lookup.Locator{Area: staging.In(e.Look().In(e.Start(id)))}
		waiting := 0
		for _, path := range other.List(other.Dir(staging.ReviewsDir)) {
			var staged Staged
			describe(other, &staged, path)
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

// ListStaging returns the files of the baseline and of every pile, or those of one source.
func ListStaging(ctx context.Context, proj *project.Project, in InScope, source string) ([]Staged, error) {
	list := []Staged{}
	_, err := editScope(ctx, proj, in.untouched(), toRead, func(e *scopeEdit) error {
		for _, pile := range []string{staging.BaselineDir, staging.ReviewsDir, staging.SavedDir, staging.ProposalsDir, staging.GraduationsDir} {
			for _, path := range e.List(e.staging.Dir(pile)) {
				name, _ := filepath.Rel(e.staging.Dir(pile), path) // it was listed from there
				staged := Staged{Pile: pile, Name: filepath.ToSlash(name)}
				if pile != staging.BaselineDir {
					describe(e.locator, &staged, path)
				}
				if source == "" || staged.Source == source {
					list = append(list, staged)
				}
			}
		}
		list = append(list, otherScopesStaged(e, source)...)
		return nil
	})
	return list, err
}

func describe(locator *lookup.Locator, staged *Staged, path string) {
	var v staging.View
	if filepath.Ext(path) != ".json" {
		title, _, _ := strings.Cut(strings.TrimLeft(locator.Read(path), "# \r\n\ufeff"), "\n")
		staged.Summary = secret.Mask(strings.TrimSpace(title))
		return
	} else if locator.Decode(path, &v) != nil {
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
	for _, item := range v.Items() {
		staged.Items, staged.States = append(staged.Items, secret.Mask(item)), append(staged.States, locator.StateOf(item))
	}
}

// Path names a staged file apart from those of other piles.
func (s Staged) Path() string { return s.Pile + "/" + s.Name }

// ReadStaged returns the masked text of a staged file.
func ReadStaged(ctx context.Context, proj *project.Project, in InScope, name string) (content string, err error) {
	_, err = editScope(ctx, proj, in.untouched(), toRead, func(e *scopeEdit) error {
		path, err := e.find("file", name, staging.ReviewsDir, staging.SavedDir, staging.ProposalsDir, staging.GraduationsDir)
		if err != nil {
			return problem.WithCode(problem.NotFound, err)
		}
		content = secret.Mask(e.Read(path))
		return nil
	})
	return content, err
}
