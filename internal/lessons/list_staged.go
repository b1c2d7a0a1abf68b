package lessons

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/lookup"
	"github.com/septet/septet/internal/lessons/staging"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
)

// Staged is a staged file. Its Folder is the folder of the staging that holds it.
type Staged struct {
	Folder  string   `json:"pile"`
	Name    string   `json:"name"`
	Source  string   `json:"source,omitempty"`
	Summary string   `json:"summary,omitempty"`
	Items   []string `json:"items,omitempty"`
	// States has one for each item: staged, promoted or graduated.
	States []string `json:"states,omitempty"`
	// Origins has one for each item, which is nil if its turn is not known.
	Origins []*lessonfile.Origin `json:"-"`
	// IsDiscarded means that all its lessons were.
	IsDiscarded bool `json:"discarded,omitempty"`
}

// OtherScopes is no folder. Its entries name the other scopes in which something waits.
const OtherScopes = "scopes"

// otherScopesStaged lists, for a project's global scope, the other scopes in which reviews wait. A reader's lessons go there.
func otherScopesStaged(e *scopeEdit, source string) (others []Staged) {
	if e.Scope.ID != store.Global || e.NeedsScope {
		return nil
	}
	for _, id := range e.ScopeIDs() {
		// One scope's trouble is reported there, and spoils no other's list.
		other := &lookup.Locator{Area: staging.In(e.Look().In(e.Start(id)))}
		waiting := 0
		for _, path := range other.Files(staging.ReviewsDir) {
			var staged Staged
			describe(other, &staged, path)
			if (source == "" || staged.Source == source) && (len(staged.Items) == 0 || slices.Contains(staged.States, "staged")) {
				waiting++
			}
		}
		if waiting > 0 {
			others = append(others, Staged{Folder: OtherScopes, Name: id, Summary: text.Count(waiting, "review")})
		}
	}
	return others
}

// stagedDirs are the folders of a staging, but for the baseline.
var stagedDirs = []string{staging.ReviewsDir, staging.SavedDir, staging.ProposalsDir, staging.GraduationsDir}

// ListStaging returns the files of the baseline and of every other folder, or those of one source.
func ListStaging(ctx context.Context, proj *project.Project, in InScope, source string) ([]Staged, error) {
	list := []Staged{}
	_, err := editScope(ctx, proj, in.withoutRepairs(), toRead, func(e *scopeEdit) error {
		for _, dir := range append([]string{staging.BaselineDir}, stagedDirs...) {
			for _, path := range e.staging.Files(dir) {
				name, _ := filepath.Rel(e.staging.Path(dir), path) // it was listed from there
				staged := Staged{Folder: dir, Name: filepath.ToSlash(name)}
				if dir != staging.BaselineDir {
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

var headingMark = text.Pattern(`^#+\s`)

func describe(locator *lookup.Locator, staged *Staged, path string) {
	var v staging.View
	if filepath.Ext(path) != ".json" {
		title, _, _ := strings.Cut(strings.TrimLeft(locator.Read(path), " \r\n\ufeff"), "\n")
		staged.Summary = secret.Mask(strings.TrimSpace(headingMark().ReplaceAllString(title, "")))
		return
	}
	if locator.Decode(path, &v) != nil {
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
		staged.Items = append(staged.Items, secret.Mask(item))
		staged.States = append(staged.States, locator.StateOf(item))
		staged.Origins = append(staged.Origins, v.RecordOf(item).From)
	}
	staged.IsDiscarded = len(v.Items()) == 0 && len(v.Discarded) > 0
}

// Path returns a staged file's folder and name.
func (s Staged) Path() string { return s.Folder + "/" + s.Name }
