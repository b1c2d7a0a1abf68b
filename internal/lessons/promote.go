package lessons

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/evals"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/staging"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review/judges"
)

// Promote makes staged lessons live, once the reviewers have seen them. The
// name may also be the path of a Markdown file of lessons.
func Promote(ctx context.Context, proj *project.Project, p Selection) (*Outcome, error) {
	judges.Preload()
	return editScope(ctx, proj, p.InScope, toWrite, func(e *scopeEdit) error {
		name, v, err := promotable(e, p.Name)
		if err != nil {
			return err
		}
		items := v.Items()
		if len(items) == 0 {
			return problem.InFile(name, "it holds no lesson", "read its transcript, and write one with septet lessons add"+e.ScopeFlag())
		}
		chosen, err := chosenItems(p.Items, len(items))
		if err != nil {
			return err
		}
		var candidates []candidate
		kept, dropped := p.apartFromDropped(chosen)
		for _, i := range kept {
			l, err := lessonfile.New(items[i], e.Time)
			if strings.TrimSpace(items[i]) == "" {
				continue
			}
			if err != nil {
				return err
			}
			c := candidate{Lesson: l, item: &i, record: v.RecordOf(items[i]), settlement: p.answerFor(i).Settlement}
			c.record.Lesson, c.record.From = l.Content(), cmp.Or(c.record.From, &lessonfile.Origin{})
			c.record.From.Review, c.record.From.Scope = name, e.provenance.DrawnFrom(v, items[i])
			if why := e.provenance.WhyNotHere(l, c.record.From.Scope, v.IsFromModel()); why != "" {
				e.act(Act{Action: staging.ToReword, Item: &i, Lesson: l.Content(), Detail: why})
				e.stop("add it in its own scope with septet lessons add --scope ID, or in words that suit everyone with septet lessons add")
			}
			if err := completeCheck(e, &c); err != nil {
				return err
			}
			candidates = append(candidates, c)
		}
		if e.done.Unfinished {
			return nil
		}
		if err := tryOnLogs(ctx, e, candidates, p.Try); err != nil {
			return err
		}
		before := e.Read(e.Scope.Lessons)
		err = e.promote(ctx, v, candidates, dropped)
		e.done.promoted = evals.LessonChange{
			Before: before, After: e.Read(e.Scope.Lessons), IsGlobal: e.Scope.ID == store.Global, From: turnsOf(candidates),
		}
		return err
	})
}

// promote admits some of a review's items and discards others, as one operation.
func (e *scopeEdit) promote(ctx context.Context, v staging.View, candidates []candidate, dropped []int) error {
	if len(dropped) > 0 {
		if err := e.discard(v, dropped); err != nil {
			return err
		}
		if len(candidates) == 0 {
			return e.commit("discard", staging.LessonText(v.Items()[dropped[0]])+andMore(len(dropped)-1))
		}
	}
	return admission{e, lessonfile.ByPromote}.admitReviewed(ctx, candidates, "promote")
}

// promotable reads the staged file, or the Markdown file of lessons, that a person named.
func promotable(e *scopeEdit, given string) (name string, v staging.View, err error) {
	path, err := e.find("review", given, staging.ReviewsDir, staging.SavedDir, staging.ProposalsDir)
	content := ""
	v.Path = path
	switch {
	case err == nil && filepath.Ext(path) == ".json":
		return staging.Stem(path), v, e.staging.Decode(path, &v)
	case err == nil:
		content = e.Read(path)
	case filepath.Ext(given) == ".md" && project.Exists(given):
		raw, err := project.ReadGiven(given, nil)
		if err != nil {
			return "", v, err
		}
		content, err = text.Decode(raw)
		if err != nil {
			return "", v, problem.InFile(given, err.Error(), "save it as text that can be read")
		}
		path, v.Path = given, project.Absolute(given)
	default:
		return "", v, err
	}
	for _, l := range lessonfile.Parse(content) {
		v.Lessons = append(v.Lessons, l.Content())
	}
	return filepath.Base(path), v, nil
}
