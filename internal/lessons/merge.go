package lessons

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/staging"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review/judges"
)

// MergeRequest applies a graduation. Into and Reword take the place of what it proposes.
type MergeRequest struct {
	Selection
	Into, Reword string
}

// Merge moves lessons to their permanent places, once the reviewers have seen the
// result. Each is checked again, since the files may have changed since the plan.
func Merge(ctx context.Context, proj *project.Project, m MergeRequest) (*Outcome, error) {
	judges.Preload()
	return editScope(ctx, proj, m.InScope, toWrite, func(e *scopeEdit) error {
		var plan staging.Plan
		path, err := e.find("graduation", m.Name, staging.GraduationsDir)
		if err != nil && len(e.Notes) > 0 { // the run that was cut off was this very merge
			if _, finished := e.find("graduation", "graduated_"+m.Name, staging.SavedDir); finished == nil {
				return nil
			}
		}
		if err == nil {
			err = e.staging.Decode(path, &plan)
		}
		if err != nil {
			return err
		}
		chosen, err := chosenItems(m.Items, len(plan.Proposals))
		if err != nil {
			return err
		}
		if m.Reword != "" && len(chosen) != 1 {
			return problem.New("--reword is for one lesson", "name it with --items")
		}
		merged, err := e.mergeItems(m, plan.Proposals, chosen)
		if err != nil {
			return err
		}
		if passes, err := vet(ctx, e, merged, nil); err != nil || !passes {
			e.stop(rewordIt)
			return err
		}
		e.showChanges()
		if len(e.Changes()) > 0 {
			e.Write(path, staging.Encode(plan))
		}
		if !slices.ContainsFunc(plan.Proposals, staging.PlanItem.IsOpen) {
			e.keep(path, "graduated_"+filepath.Base(path))
		}
		return e.commit("merge", staging.Stem(path))
	})
}

// merger applies one item of a plan, as a person asked.
type merger struct {
	*scopeEdit
	Answer
	into string
	// isPicked means that the person named this item, and not only the plan.
	isPicked bool
}

// mergeItems applies the chosen items, reports on each, and returns the lessons that were written to their targets.
func (e *scopeEdit) mergeItems(r MergeRequest, items []staging.PlanItem, chosen []int) (merged []lessonfile.Lesson, err error) {
	// Those with an answer go first, since it also settles the other lesson of the conflict.
	var answered, others []int
	for _, i := range chosen {
		if _, isAnswered := r.Answers[i]; isAnswered {
			answered = append(answered, i)
		} else {
			others = append(others, i)
		}
	}
	for _, i := range slices.Concat(answered, others) {
		if items[i].Merged {
			continue
		}
		m := merger{scopeEdit: e, Answer: r.answerFor(i), into: r.Into, isPicked: r.Items != "" || slices.Contains(answered, i)}
		m.Reword = cmp.Or(m.Reword, r.Reword)
		l, err := m.mergeOne(&items[i])
		if err != nil {
			return nil, err
		}
		act := m.explain(actOf(items[i], i), items[i])
		if l != nil {
			act.Action, act.Lesson = "merged", l.Text
			merged = append(merged, *l)
		}
		e.act(act)
	}
	return merged, nil
}

// The reasons that a merge gives an item.
const (
	wasDropped      = "It was dropped, and is in the archive"
	changesIdentity = "It would change the agent's core identity"
)

// explain adds what a person needs to know to settle an item.
func (m merger) explain(act Act, item staging.PlanItem) Act {
	switch {
	case act.Detail == wasDropped:
		act.Action = "dropped"
	case act.Detail == changesIdentity:
		act.NeedsForce = true
	case item.Action == staging.InConflict && item.Target != nil:
		path, _, _ := m.Target(m.Scope, *item.Target) // the item has been settled against it
		return m.conflictOf(item, path).describe(act)
	}
	return act
}

// conflictOf returns what opposes an item that is bound for a path, which may be nothing.
func (m merger) conflictOf(item staging.PlanItem, path string) conflict {
	return m.conflictWith(lessonfile.Only(item.Matches, lessonfile.Conflict), m.ScopeHolding(path) != "")
}

// mergeOne returns the lesson if it was written to its target.
func (m merger) mergeOne(item *staging.PlanItem) (*lessonfile.Lesson, error) {
	from := m.Scope
	if global := m.Start(store.Global); item.Source == m.Show(global.Lessons) { // as CareSupport's own script proposes
		from = global
	}
	live, isLive := lessonfile.Find(m.Read(from.Lessons), item.Lesson)
	switch {
	case !item.IsOpen():
		return nil, nil
	case !isLive:
		item.Settle(staging.ToSkip, false, "It is no longer in "+m.Show(from.Lessons), nil)
		return nil, nil
	case m.Drop:
		m.RemoveLessons(from.Lessons, live)
		m.Forget(live)
		m.Archive("Dropped", live.Entry())
		item.Settle(staging.ToSkip, false, wasDropped, nil)
		return nil, nil
	case item.Action == staging.ToSkip && !item.Remove && !m.isPicked:
		m.advise(keepBothHint)
		m.done.Unfinished = true
		return nil, nil
	}
	l, err := lessonfile.New(cmp.Or(m.Reword, item.Content, live.Text), m.Time)
	if err != nil {
		return nil, err
	}
	l, keepLive := l.As(live.Category), item.Action == staging.ToAppend && !item.Remove
	place, _ := m.Places(m.Scope).Route(l)
	if item.Target != nil && (m.Reword == "" || item.Action != staging.ToReword) {
		place = lessonfile.Place{File: *item.Target, Section: *cmp.Or(item.Section, new(""))}
	}
	if m.into != "" {
		place.File, place.Section, _ = strings.Cut(m.into, "#")
	}
	item.Target, item.Section, item.Content = &place.File, nil, "- "+l.Text
	if place.Section != "" {
		item.Section = &place.Section
	}
	// A person rewords with the flag, or in the plan's own file.
	path, err := settleItem(m.scopeEdit, item, l, live, from, m.Reword != "" || l.Text != staging.LessonText(live.Text))
	if err != nil {
		return nil, err
	}
	if item.Action == staging.ToSkip && item.Remove {
		m.Archive("Duplicates", live.Entry())
		m.removeLive(from, item)
		return nil, nil
	}
	if !m.mayMerge(item, path) {
		m.done.Unfinished = true
		return nil, nil
	}
	keptWith := m.settle(m.conflictOf(*item, path), m.Settlement)
	m.Write(path, lessonfile.Insert(m.Read(path), place.Section, item.Content))
	item.Action, item.Reason, item.Matches, item.Merged = staging.ToAppend, nil, nil, true
	if !keepLive {
		m.removeLive(from, item)
		m.AddRecord(from, lessonfile.Record{Lesson: live.Content(), Time: live.InForce(), Via: lessonfile.ByGraduate, KeptWith: keptWith})
	}
	return &l, nil
}

const keepBothHint = "if two lines on one subject agree, merge with --items N --keep-both"

// mayMerge reports whether the person's answer clears all that stands in a lesson's way, and otherwise advises what to do.
func (m merger) mayMerge(item *staging.PlanItem, path string) bool {
	obstacle := m.conflictOf(*item, path).obstacle(m.Settlement, "settle a conflict with --items N, and --replace or --keep-both")
	switch {
	case item.Action == staging.ToReword:
		m.advise(`reword with --items N --reword "…"`)
	case obstacle != "":
		m.advise(obstacle)
	case item.Action == staging.ToSkip && (!m.KeepBoth || !m.isPicked):
		m.advise(keepBothHint)
	case !m.Force && (m.IsProtected(path) || m.IsProtected(filepath.Join(m.Root, *item.Target))):
		item.Action, item.Matches, item.Reason = staging.ToAppend, nil, new(changesIdentity)
		m.advise(forceHint)
	case !m.Exists(path) && (m.HasFixedFiles || m.into != "" || strings.HasPrefix(*item.Target, "members/")):
		item.Action, item.Matches, item.Reason = staging.ToAppend, nil, new("There is no such file")
		m.advise("create the file, or name another with --into")
	default:
		return true
	}
	return false
}

// removeLive takes a lesson out of the list that it graduated from, and marks its item as merged.
func (m merger) removeLive(from store.Scope, item *staging.PlanItem) {
	if l, ok := lessonfile.Find(m.Read(from.Lessons), item.Lesson); ok {
		m.RemoveLessons(from.Lessons, l)
	}
	item.Merged = true
}
