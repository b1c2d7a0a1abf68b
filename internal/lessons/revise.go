package lessons

import (
	"cmp"
	"context"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/staging"
	"github.com/septet/septet/internal/project"
)

// EditRequest gives a staged lesson other words.
type EditRequest struct {
	InScope
	// Name is the staged file's, and Was is the lesson as ListStaging gave it.
	Name, Was      string
	Text, Category string
}

// Edit rewords a staged lesson. It keeps the turn that it came from, and so stays in that turn's scope.
func Edit(ctx context.Context, proj *project.Project, r EditRequest) (*Outcome, error) {
	return editScope(ctx, proj, r.InScope, toWrite, func(e *scopeEdit) error {
		v, err := e.review(r.Name)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(v.Items(), func(item string) bool { return secret.Mask(item) == r.Was })
		if i < 0 {
			return problem.Changed("that lesson was edited or discarded while you were writing", "nothing was written")
		}
		old := v.Items()[i]
		if err := e.refuseIfLive(old); err != nil {
			return err
		}
		l, err := lessonfile.New(secret.Mask(secret.MaskAccounts(r.Text)), e.Time)
		if err != nil {
			return err
		}
		if r.Category != "" {
			l = l.As(lessonfile.Category(r.Category))
		}
		if err := e.staging.Reword(v.Path, old, e.rewordedRecord(v, old, l)); err != nil {
			return err
		}
		e.act(Act{Action: "edited", Item: &i, Lesson: l.Content()})
		return e.commit("edit", l.Text)
	})
}

// rewordedRecord carries what is known of an item over to its new words, but for a check that the old words gave.
func (e *scopeEdit) rewordedRecord(v staging.View, old string, l lessonfile.Lesson) lessonfile.Record {
	r := v.RecordOf(old)
	r.Lesson = l.Content()
	if scope := e.provenance.DrawnFrom(v, old); scope != "" {
		r.From = cmp.Or(r.From, &lessonfile.Origin{})
		r.From.Scope = scope
	}
	if reflect.DeepEqual(r.Check, lessonfile.ImpliedCheck(lessonfile.Lesson{Text: staging.LessonText(old)})) {
		r.Check = lessonfile.ImpliedCheck(l)
	}
	if len(r.NeverRun) > 0 {
		r.NeverRun = rules.ProgramsRuledOut(l.Text)
	}
	return r
}

// Discard gives up staged lessons. A scan does not draft them again.
func Discard(ctx context.Context, proj *project.Project, p Selection) (*Outcome, error) {
	return editScope(ctx, proj, p.InScope, toWrite, func(e *scopeEdit) error {
		v, err := e.review(p.Name)
		if err != nil {
			return err
		}
		chosen, err := chosenItems(p.Items, len(v.Items()))
		if err != nil {
			return err
		}
		if len(chosen) == 0 {
			return problem.InFile(e.Show(v.Path), "it holds no lesson", "choose another")
		}
		if err := e.discard(v, chosen); err != nil {
			return err
		}
		return e.commit("discard", staging.LessonText(v.Items()[chosen[0]])+andMore(len(chosen)-1))
	})
}

// discard takes some items out of a review. One that has none left moves to saved/.
func (e *scopeEdit) discard(v staging.View, chosen []int) error {
	var items []string
	for _, i := range chosen {
		item := v.Items()[i]
		if err := e.refuseIfLive(item); err != nil {
			return err
		}
		items = append(items, item)
		e.act(Act{Action: "discarded", Item: &i, Lesson: item})
	}
	left, err := e.staging.Discard(v.Path, items)
	if err == nil && left == 0 {
		e.Move(v.Path, e.Unused(e.staging.Path(staging.SavedDir, "discarded_"+filepath.Base(v.Path))))
	}
	return err
}

func (e *scopeEdit) refuseIfLive(item string) error {
	seen := e.locator.WhereIs(item)
	if seen == nil {
		return nil
	}
	cause := "“" + text.Clip(secret.Mask(seen.Text), 80) + "” is live, in " + e.locator.Describe(seen)
	return problem.Changed(cause, "nothing was written; retract it first")
}

// review reads the file of reviews/ or saved/ that a person named.
func (e *scopeEdit) review(name string) (v staging.View, err error) {
	v.Path, err = e.find("review", name, staging.ReviewsDir, staging.SavedDir)
	if err != nil {
		return v, err
	}
	err = e.staging.Decode(v.Path, &v)
	return v, err
}
