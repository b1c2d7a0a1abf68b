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
	Force        bool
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
		merged, err := merger{e, m}.mergeItems(plan.Proposals, chosen)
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

// merger applies the items of a plan, as a person asked.
type merger struct {
	*scopeEdit
	request MergeRequest
}

// mergeItems applies the chosen items, reports on each, and returns the lessons that were written to their targets.
func (m merger) mergeItems(items []staging.PlanItem, chosen []int) (merged []lessonfile.Lesson, err error) {
	for _, i := range chosen {
		if items[i].Merged {
			continue
		}
		l, err := m.mergeOne(&items[i])
		if err != nil {
			return nil, err
		}
		act := actOf(items[i], i)
		if l != nil {
			act.Action, act.Lesson = "merged", l.Text
			merged = append(merged, *l)
		}
		m.act(act)
	}
	return merged, nil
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
	case item.Action == staging.ToSkip && !item.Remove && m.request.Items == "":
		m.advise(keepBothHint)
		m.done.Unfinished = true
		return nil, nil
	}
	l, err := lessonfile.New(cmp.Or(m.request.Reword, item.Content, live.Text), m.Time)
	if err != nil {
		return nil, err
	}
	l, keepLive := l.As(live.Category), item.Action == staging.ToAppend && !item.Remove
	place, _ := m.Places(m.Scope).Route(l)
	if item.Target != nil && (m.request.Reword == "" || item.Action != staging.ToReword) {
		place = lessonfile.Place{File: *item.Target, Section: *cmp.Or(item.Section, new(""))}
	}
	if m.request.Into != "" {
		place.File, place.Section, _ = strings.Cut(m.request.Into, "#")
	}
	item.Target, item.Section, item.Content = &place.File, nil, "- "+l.Text
	if place.Section != "" {
		item.Section = &place.Section
	}
	// A person rewords with the flag, or in the plan's own file.
	path, err := settleItem(m.scopeEdit, item, l, live, from, m.request.Reword != "" || l.Text != staging.LessonText(live.Text))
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
	m.Write(path, lessonfile.Insert(m.Read(path), place.Section, item.Content))
	item.Action, item.Reason, item.Matches, item.Merged = staging.ToAppend, nil, nil, true
	if !keepLive {
		m.removeLive(from, item)
		m.AddRecord(from, lessonfile.Record{Lesson: live.Content(), Time: live.InForce(), Via: lessonfile.ByGraduate})
	}
	return &l, nil
}

const keepBothHint = "if two lines on one subject agree, merge with --items N --keep-both"

// mayMerge reports whether the person's flags clear all that stands in a lesson's way, and otherwise advises what to do.
// With --replace, it also takes out the lines that the lesson opposes.
func (m merger) mayMerge(item *staging.PlanItem, path string) bool {
	protected := func(path string) bool { return m.IsProtected(path) && !m.request.Force }
	isShared := func(old lessonfile.Match) bool { return m.ScopeHolding(m.Locate(old.File)) == "" }
	inProtected := func(old lessonfile.Match) bool { return protected(m.Locate(old.File)) }
	switch {
	case item.Action == staging.ToReword:
		m.advise(`reword with --items N --reword "…"`)
	case item.Action == staging.InConflict && !m.request.Replace && !m.request.KeepBoth:
		m.advise("settle a conflict with --items N, and --replace or --keep-both")
	case m.request.Replace && m.ScopeHolding(path) != "" && slices.ContainsFunc(item.Matches, isShared):
		m.advise("one scope's fact replaces no line that all read, so add --keep-both or edit that line")
	case item.Action == staging.ToSkip && (!m.request.KeepBoth || m.request.Items == ""):
		m.advise(keepBothHint)
	case protected(path), protected(filepath.Join(m.Root, *item.Target)),
		m.request.Replace && slices.ContainsFunc(item.Matches, inProtected):
		item.Action = staging.ToAppend
		item.Matches = nil
		item.Reason = new("It would change the agent's core identity")
		m.advise("add --force to change the identity deliberately")
	case !m.Exists(path) && (m.HasFixedFiles || m.request.Into != "" || strings.HasPrefix(*item.Target, "members/")):
		item.Action, item.Matches, item.Reason = staging.ToAppend, nil, new("There is no such file")
		m.advise("create the file, or name another with --into")
	default:
		for i := len(item.Matches) - 1; i >= 0 && m.request.Replace && item.Action == staging.InConflict; i-- {
			supersede(m.scopeEdit, m.Locate(item.Matches[i].File), item.Matches[i:i+1])
		}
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
