package lessons

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/septet/septet/internal/lessons/staging"
	"github.com/septet/septet/internal/project"
)

// Retract takes a staged file's lessons out of the live ones, and keeps the file in saved/.
func Retract(ctx context.Context, proj *project.Project, p Selection) (*Outcome, error) {
	return editScope(ctx, proj, p.InScope, toWrite, func(e *scopeEdit) error {
		v, err := e.review(p.Name)
		if err != nil {
			return err
		}
		chosen, err := chosenItems(p.Items, len(v.Items()))
		if err != nil {
			return err
		}
		s := e.Scope
		for _, i := range chosen {
			l, found := e.locator.LiveAs(v.Items()[i])
			if !found {
				notRetracted(e, i, v.Items()[i])
				continue
			}
			e.RemoveLessons(s.Lessons, l)
			e.Forget(l)
			e.act(Act{Action: "retracted", Item: &i, Lesson: l.Content(), File: s.Lessons})
		}
		if !e.done.Unfinished && !strings.HasPrefix(filepath.Base(v.Path), "retracted_") {
			e.keep(v.Path, "retracted_"+filepath.Base(v.Path))
		}
		return e.commit("retract", staging.Stem(v.Path))
	})
}

// notRetracted says what became of an item that is not in the scope's file as it was staged.
func notRetracted(e *scopeEdit, i int, item string) {
	words := staging.LessonText(item)
	seen := e.locator.GraduatedAs(words)
	// An edit by hand leaves the old record behind, and a line that has none.
	if edited := e.locator.SeenIn(words, e.Scope.Lessons); seen == nil && edited != nil && e.RecordOf(e.Scope, edited.Text).Lesson == "" {
		seen = edited
	}
	if seen == nil {
		e.act(Act{Action: "skipped", Item: &i, Lesson: item, Detail: "it is not in " + e.Show(e.Scope.Lessons)})
		return
	}
	e.remains(&i, words, seen)
	e.advise("delete what remains by hand, or undo its merge")
}
