package lessons

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
)

// changesLive reports whether an operation of some kind touches more than staging.
func changesLive(kind string) bool {
	return slices.Contains([]string{"add", "scan", "promote", "retract", "merge", "restore", "reset", store.Repair}, kind)
}

// undoer reverses one operation of a scope's history.
type undoer struct{ *scopeEdit }

// Undo reverses an operation, or with no number the latest that changed a live file. What has been edited
// or has graduated since stays. The operation then counts as not undone, so that a later undo can finish it.
func Undo(ctx context.Context, proj *project.Project, in InScope, number int) (*Outcome, error) {
	return editScope(ctx, proj, in, toWrite, func(e *scopeEdit) error {
		u := undoer{e}
		op, err := u.operationToUndo(number)
		if err != nil {
			return err
		}
		if err := u.refuseIfRevisedSince(op); err != nil {
			return err
		}
		later, err := u.standingAfter(op.Number)
		if err != nil {
			return err
		}
		gone, stuck := u.traceLessons(op, later)
		u.traceStaged(op)
		if u.done.Unfinished && len(gone) == 0 {
			u.done.Next = "nothing was written; " + u.done.Next
			return nil
		}
		u.reverse(op, stuck)
		if err := u.dropEmptySections(op); err != nil {
			return err
		}
		u.showChanges()
		if u.done.Unfinished {
			for _, words := range gone {
				u.act(Act{Action: "removed", Lesson: words})
			}
			return u.commit("undo", fmt.Sprintf("of a part of %d: %s", op.Number, gone[0]+andMore(len(gone)-1)))
		}
		u.act(Act{Action: "undone", Detail: fmt.Sprintf("%d, %s: %s", op.Number, op.Kind, op.Summary)})
		if len(u.Changes()) == 0 {
			u.done.Next = "later edits had left nothing of it to reverse"
		}
		u.undoes = op.Number
		return u.commit("undo", fmt.Sprintf("of %d: %s", op.Number, op.Summary))
	})
}

func (u undoer) operationToUndo(number int) (*store.Operation, error) {
	var chosen *store.Entry
	for _, entry := range u.History(u.Scope) {
		if entry.Number == number || number == 0 && !entry.Undone && changesLive(entry.Kind) {
			chosen = &entry
		}
	}
	list := "septet lessons history" + u.ScopeFlag() + " lists what was done"
	switch {
	case chosen == nil && number == 0:
		return nil, problem.New("there is nothing to undo in "+u.Scope.ID, list)
	case chosen == nil:
		return nil, problem.New(fmt.Sprintf("%s has no operation %d", u.Scope.ID, number), list)
	case chosen.Undone:
		return nil, problem.New(fmt.Sprintf("operation %d has been undone already", number), list)
	}
	return u.Load(u.Scope, *chosen)
}

// refuseIfRevisedSince guards a review whose lessons an operation edited or discarded. JSON cannot be reversed line by line.
func (u undoer) refuseIfRevisedSince(op *store.Operation) error {
	if !slices.Contains([]string{"edit", "discard", "promote"}, op.Kind) {
		return nil
	}
	for _, c := range op.Changes {
		path := u.Abs(c)
		_, written := c.Texts()
		isReview := c.After != nil && u.Scope.Holds(path) && filepath.Ext(path) == ".json"
		// A promotion's live changes can be reversed without its review.
		if isReview && u.Read(path) != written && (u.Exists(path) || op.Kind != "promote") {
			return problem.InFile(u.Show(path), "it has changed or moved since", "first undo what was done to it since")
		}
	}
	return nil
}

// standingAfter returns the later operations on live files that have not been undone.
func (u undoer) standingAfter(number int) (later []*store.Operation, err error) {
	for _, entry := range u.History(u.Scope) {
		if entry.Number <= number || entry.Undone || !changesLive(entry.Kind) && entry.Kind != "undo" {
			continue
		}
		op, err := u.Load(u.Scope, entry)
		if err != nil {
			return nil, err
		}
		later = append(later, op)
	}
	return later, nil
}

// reverse takes back an operation's changes, but for those that belong to lessons that are stuck.
func (u undoer) reverse(op *store.Operation, stuck []string) {
	s, records := u.Scope, u.Read(u.Scope.Records)
	rest := *op
	if held, replanned := u.staging.ReversePlan(op, stuck); replanned {
		stuck = append(stuck, held...)
		rest.Changes = slices.DeleteFunc(slices.Clone(op.Changes), func(c *store.Change) bool { return u.staging.IsPlan(u.Abs(c)) })
	}
	for _, c := range op.Changes {
		// A lesson that leaves its permanent place needs a file to go back to.
		before, after := c.Texts()
		if store.IsSameFile(u.Abs(c), s.Lessons) && !u.Exists(s.Lessons) && len(lessonfile.Written(after, before)) > 0 {
			u.Write(s.Lessons, lessonfile.Header)
		}
	}
	live := u.Read(s.Lessons)
	u.Reverse(&rest)
	for _, back := range lessonfile.Written(live, u.Read(s.Lessons)) {
		if l, found := lessonfile.Find(u.Read(s.Lessons), back.Text); found && slices.Contains(stuck, back.Text) {
			u.RemoveLessons(s.Lessons, l)
		}
	}
	for _, line := range lessonfile.Added(u.Read(s.Records), records) {
		if lost, _ := lessonfile.Records(line); len(lost) == 1 && slices.Contains(stuck, lost[0].Text()) {
			u.AddRecord(s, lost[0])
		}
	}
}

// dropEmptySections takes out a heading that an earlier merge started, and that its undo had to leave for this one's lines.
func (u undoer) dropEmptySections(op *store.Operation) error {
	for _, entry := range u.History(u.Scope) {
		if op.Kind != "merge" || entry.Kind != "merge" || !entry.Undone || entry.Number > op.Number {
			continue
		}
		earlier, err := u.Load(u.Scope, entry)
		if err != nil {
			return err
		}
		for _, c := range earlier.Changes {
			isOwn := slices.ContainsFunc(op.Changes, func(own *store.Change) bool { return own.Path == c.Path })
			if isOwn && u.isRead(c) && u.Exists(u.Abs(c)) {
				before, after := c.Texts()
				u.Write(u.Abs(c), lessonfile.DropEmptySections(before, after, u.Read(u.Abs(c))))
			}
		}
	}
	return nil
}
