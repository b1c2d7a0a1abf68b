package lessons

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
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
// result. Each is weighed again, since the files may have changed since the plan.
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
		} else if m.Reword != "" && len(chosen) != 1 {
			return &text.Error{Cause: "--reword is for one lesson", Hint: "name it with --items"}
		}
		var merged []lessonfile.Lesson
		for _, i := range chosen {
			if l, err := (merger{e, m}).mergeOne(&plan.Proposals[i], i); err != nil {
				return err
			} else if l != nil {
				merged = append(merged, *l)
			}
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
		return e.commit(store.Entry{Kind: "merge"}, staging.Stem(path))
	})
}

// merger applies the items of a plan, as a person asked.
type merger struct {
	*scopeEdit
	request MergeRequest
}

// mergeOne returns the lesson if it was written to its target.
func (m merger) mergeOne(g *staging.PlanItem, item int) (*lessonfile.Lesson, error) {
	from := m.Scope
	if global := m.Start(store.Global); g.Source == m.Show(global.Lessons) { // as CareSupport's own script proposes
		from = global
	}
	live, isLive := lessonfile.Find(m.Read(from.Lessons), g.Lesson)
	switch {
	case g.Merged:
		return nil, nil
	case !g.IsOpen():
		m.act(actOf(*g, item))
		return nil, nil
	case !isLive:
		g.Settle(staging.ToSkip, false, "It is no longer in "+m.Show(from.Lessons), nil)
		m.act(actOf(*g, item))
		return nil, nil
	case g.Action == staging.ToSkip && !g.Remove && m.request.Items == "":
		m.act(actOf(*g, item))
		m.advise(readBoth)
		m.done.Unfinished = true
		return nil, nil
	}
	l, err := lessonfile.New(cmp.Or(m.request.Reword, g.Content, live.Text), m.Time)
	if err != nil {
		return nil, err
	}
	l, keepLive := l.As(live.Category), g.Action == staging.ToAppend && !g.Remove
	place, _ := m.Places(m.Scope).Route(l)
	if g.Target != nil && (m.request.Reword == "" || g.Action != staging.ToReword) {
		place = lessonfile.Place{File: *g.Target, Section: *cmp.Or(g.Section, new(""))}
	}
	if m.request.Into != "" {
		place.File, place.Section, _ = strings.Cut(m.request.Into, "#")
	}
	if g.Target, g.Section, g.Content = &place.File, nil, "- "+l.Text; place.Section != "" {
		g.Section = &place.Section
	}
	// A person rewords with the flag, or in the plan's own file.
	path, err := weigh(m.scopeEdit, g, l, live, from, m.request.Reword != "" || l.Text != staging.LessonText(live.Text))
	if err != nil {
		return nil, err
	}
	if g.Action == staging.ToSkip && g.Remove {
		m.Archive("Duplicates", live.Entry())
		m.leave(from, g, nil)
		m.act(actOf(*g, item))
		return nil, nil
	}
	if !m.mayMerge(g, path) {
		m.act(actOf(*g, item))
		m.done.Unfinished = true
		return nil, nil
	}
	m.Write(path, lessonfile.Insert(m.Read(path), place.Section, g.Content))
	if g.Action, g.Reason, g.Matches, g.Merged = staging.ToAppend, nil, nil, true; !keepLive {
		m.leave(from, g, &lessonfile.Record{Lesson: live.Content(), Time: live.InForce(), Via: lessonfile.ByGraduate})
	}
	merged := actOf(*g, item)
	merged.Action, merged.Lesson = "merged", l.Text
	m.act(merged)
	return &l, nil
}

const readBoth = "if two lines on one subject agree, merge with --items N --keep-both"

// mayMerge applies the person's flags to what stands in a lesson's way, and says what is left.
func (m merger) mayMerge(g *staging.PlanItem, path string) bool {
	protected := func(path string) bool { return m.IsProtected(path) && !m.request.Force }
	isShared := func(old lessonfile.Match) bool { return m.ScopeHolding(m.Locate(old.File)) == "" }
	switch {
	case g.Action == staging.ToReword:
		m.advise(`reword with --items N --reword "…"`)
	case g.Action == staging.InConflict && !m.request.Replace && !m.request.KeepBoth:
		m.advise("settle a conflict with --items N, and --replace or --keep-both")
	case m.request.Replace && m.ScopeHolding(path) != "" && slices.ContainsFunc(g.Matches, isShared):
		m.advise("one scope's fact replaces no line that all read, so add --keep-both or edit that line")
	case g.Action == staging.ToSkip && (!m.request.KeepBoth || m.request.Items == ""):
		m.advise(readBoth)
	case protected(path) || protected(filepath.Join(m.Root, *g.Target)) || m.request.Replace && slices.ContainsFunc(g.Matches, func(old lessonfile.Match) bool { return protected(m.Locate(old.File)) }):
		g.Action, g.Matches, g.Reason = staging.ToAppend, nil, new("It would change the agent's core identity")
		m.advise("add --force to change the identity deliberately")
	case !m.Exists(path) && (m.HasFixedFiles || m.request.Into != "" || strings.HasPrefix(*g.Target, "members/")):
		g.Action, g.Matches, g.Reason = staging.ToAppend, nil, new("There is no such file")
		m.advise("create the file, or name another with --into")
	default:
		for i := len(g.Matches) - 1; i >= 0 && m.request.Replace && g.Action == staging.InConflict; i-- {
			supersede(m.scopeEdit, m.Locate(g.Matches[i].File), g.Matches[i:i+1])
		}
		return true
	}
	return false
}

// leave takes a lesson out of the list that it graduated from.
func (m merger) leave(from store.Scope, g *staging.PlanItem, record *lessonfile.Record) {
	if l, ok := lessonfile.Find(m.Read(from.Lessons), g.Lesson); ok {
		m.Write(from.Lessons, lessonfile.Remove(m.Read(from.Lessons), l))
	}
	if g.Merged = true; record != nil {
		m.Write(from.Records, lessonfile.Note(m.Read(from.Records), *record))
	}
}
