package lessons

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/store"
)

// candidate is a lesson that is about to be added. Its item is its index in a staged file, if it came from one.
type candidate struct {
	lessonfile.Lesson
	record     lessonfile.Record
	item       *int
	settlement Settlement
}

// admission brings lessons into a scope's live file.
type admission struct {
	*scopeEdit
	via lessonfile.Via
}

// admit adds lessons to the scope's file, and evicts what no longer fits. It
// returns those that are new, and the conflicts that nobody has settled, with what to do about them.
func (a admission) admit(candidates []candidate) (added []lessonfile.Lesson, conflicts []lessonfile.Match, next string) {
	s := a.Scope
	for _, c := range candidates {
		matches := a.comparer.Compare(c.Lesson, s.Lessons)
		if a.isKnown(c, lessonfile.Only(matches, lessonfile.Duplicate)) {
			continue
		}
		opposed := append(lessonfile.Only(matches, lessonfile.Conflict), a.opposingPrompts(c.Lesson)...)
		dispute := a.conflictWith(opposed, s.ID != store.Global)
		if obstacle := dispute.obstacle(c.settlement, "add --replace to supersede the old one, or --keep-both"); obstacle != "" {
			conflicts, next = append(conflicts, opposed...), obstacle
			a.report(c, dispute.describe(Act{Action: "conflict", Matches: opposed}))
			continue
		}
		c.record.KeptWith = a.settle(dispute, c.settlement)
		c.record.Lesson = c.Content()
		c.record.Time = a.Time.Truncate(time.Second)
		c.record.Via = a.via
		a.Write(s.Lessons, lessonfile.Append(a.Read(s.Lessons), c.Lesson))
		a.AddRecord(s, c.record)
		a.report(c, Act{Action: "added", File: s.Lessons, Matches: a.comparer.NearTo(c.Lesson, matches)})
		added = append(added, c.Lesson)
	}
	// A rule's lesson that a person has just promoted is meant to stay.
	goesFirst := func(l lessonfile.Lesson) bool { return a.RecordOf(s, l.Text).Via == lessonfile.ByRule }
	if evicted := lessonfile.Evicted(a.LiveLessons(), s.Cap, goesFirst); len(evicted) > 0 && len(added) > 0 {
		a.RemoveLessons(s.Lessons, evicted...)
		for _, l := range evicted {
			a.Archive("Evicted", l.Entry())
			a.act(Act{Action: "evicted", Lesson: l.Content(), File: s.Archive})
		}
	}
	return added, conflicts, next
}

// isKnown reports, and tells the person, that a lesson is live already, in the scope's file or where it graduated to.
func (a admission) isKnown(c candidate, duplicates []lessonfile.Match) bool {
	live, isLive := lessonfile.Find(a.Read(a.Scope.Lessons), c.Text)
	if _, isGoverned := a.comparer.CorpusOf(a.Scope.Lessons).Governing(live.Line); isGoverned {
		isLive = false
	}
	if isLive || len(duplicates) > 0 {
		a.report(c, Act{Action: "duplicate", Matches: duplicates})
		if isLive && a.via != lessonfile.ByRule {
			a.tieToCheck(c, a.via)
		}
		return true
	}
	// A person who types a lesson again means these words, even if it was reworded when it graduated, or edited since.
	seen := a.locator.GraduatedAs(c.Text)
	if seen == nil || a.via == lessonfile.ByPerson && seen.Text != c.Text {
		return false
	}
	a.report(c, Act{Action: "graduated", File: a.locator.Describe(seen)})
	a.tieToCheck(c, lessonfile.ByGraduate)
	return true
}

// tieToCheck ties a lesson that is live already to the check that it now comes with.
func (a admission) tieToCheck(c candidate, via lessonfile.Via) {
	isTied := func(r lessonfile.Record) bool {
		return r.Text() == c.Text && reflect.DeepEqual(r.Check, c.record.Check)
	}
	if c.record.RuleID() != "" && !slices.ContainsFunc(a.Records(), isTied) {
		c.record.Via = via
		a.AddRecord(a.Scope, c.record)
		a.report(c, Act{Action: "tied", Detail: "it is now checked by " + c.record.RuleID()})
	}
}

// report notes what became of a candidate.
func (a admission) report(c candidate, act Act) {
	act.Item, act.Lesson = c.item, c.Content()
	a.act(act)
}

// admitReviewed admits what a person asked for, all or nothing, once the reviewers have seen it.
func (a admission) admitReviewed(ctx context.Context, candidates []candidate, kind string) error {
	added, conflicts, next := a.admit(candidates)
	passes, err := vet(ctx, a.scopeEdit, added, conflicts)
	switch {
	case err != nil:
		return err
	case len(conflicts) > 0:
		a.stop(next)
	case !passes:
		a.stop(rewordIt)
	case len(added) > 0:
		return a.commit(kind, added[0].Text+andMore(len(added)-1))
	case len(candidates) > 0:
		return a.commit(kind, "a check for "+candidates[0].Text)
	}
	return nil
}

// opposingPrompts returns the lines that the agent would read beside a lesson, and that order the opposite.
// A fact that opposes a profile is only noted: it is there to correct that, and graduation settles it.
func (e *scopeEdit) opposingPrompts(l lessonfile.Lesson) (opposed []lessonfile.Match) {
	for _, m := range lessonfile.Only(e.comparer.CompareWithHome(l, e.comparer.HomeOf(l)), lessonfile.Conflict) {
		if l.Category == lessonfile.Factual && e.IsProfile(e.Locate(m.File)) {
			note := fmt.Sprintf("%s:%d still says %q; graduation will settle that", m.File, m.Line, m.Text)
			e.Remarks = append(e.Remarks, secret.Mask(note))
		} else {
			opposed = append(opposed, m)
		}
	}
	return opposed
}

const rewordIt = "reword the lesson, or leave it out"
