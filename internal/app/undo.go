package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
)

// changesLive reports whether an operation of some kind touches more than staging.
func changesLive(kind string) bool {
	return slices.Contains([]string{"add", "scan", "promote", "retract", "merge", "restore", "reset", store.Repair}, kind)
}

// Undo reverses an operation, or with no number the latest that changed a live file. What has been edited
// or has graduated since stays. The operation then counts as not undone, so that a later undo can finish it.
func Undo(ctx context.Context, proj *project.Project, in InScope, number int) (*Done, error) {
	return atBench(ctx, proj, in, toWrite, func(b *bench) error {
		op, err := b.operationToUndo(number)
		if err != nil {
			return err
		}
		later, err := b.standingAfter(op.Number)
		if err != nil {
			return err
		}
		gone, stuck := b.traceLessons(op, later)
		b.traceStaged(op)
		if b.done.Unfinished && len(gone) == 0 {
			b.done.Next = "nothing was written; " + b.done.Next
			return nil
		}
		b.reverse(op, stuck)
		if err := b.dropEmptySections(op); err != nil {
			return err
		}
		b.showChanges()
		if b.done.Unfinished {
			for _, words := range gone {
				b.act(Act{Action: "removed", Lesson: words})
			}
			return b.commit(store.Entry{Kind: "undo"}, fmt.Sprintf("of a part of %d: %s", op.Number, gone[0]+andMore(len(gone)-1)))
		}
		b.act(Act{Action: "undone", Detail: fmt.Sprintf("%d, %s: %s", op.Number, op.Kind, op.Summary)})
		if len(b.Changes()) == 0 {
			b.done.Next = "later edits had left nothing of it to reverse"
		}
		return b.commit(store.Entry{Kind: "undo", Undoes: op.Number}, fmt.Sprintf("of %d: %s", op.Number, op.Summary))
	})
}

func (b *bench) operationToUndo(number int) (*store.Operation, error) {
	var chosen *store.Entry
	for _, entry := range b.History(b.scope) {
		if entry.Number == number || number == 0 && !entry.Undone && changesLive(entry.Kind) {
			chosen = &entry
		}
	}
	list := "septet lessons history" + b.flag() + " lists what was done"
	switch {
	case chosen == nil && number == 0:
		return nil, &text.Error{Cause: "there is nothing to undo in " + b.scope.ID, Hint: list}
	case chosen == nil:
		return nil, &text.Error{Cause: fmt.Sprintf("%s has no operation %d", b.scope.ID, number), Hint: list}
	case chosen.Undone:
		return nil, &text.Error{Cause: fmt.Sprintf("operation %d has been undone already", number), Hint: list}
	}
	return b.Load(b.scope, *chosen)
}

// standingAfter returns the later operations on live files that have not been undone.
func (b *bench) standingAfter(number int) (later []*store.Operation, err error) {
	for _, entry := range b.History(b.scope) {
		if entry.Number <= number || entry.Undone || !changesLive(entry.Kind) && entry.Kind != "undo" {
			continue
		}
		op, err := b.Load(b.scope, entry)
		if err != nil {
			return nil, err
		}
		later = append(later, op)
	}
	return later, nil
}

// reverse takes back an operation's changes, but for those that belong to lessons that are stuck.
func (b *bench) reverse(op *store.Operation, stuck []string) {
	s, records := b.scope, b.Read(b.scope.Records)
	rest := *op
	if held, replanned := b.reversePlan(op, stuck); replanned {
		stuck = append(stuck, held...)
		rest.Changes = slices.DeleteFunc(slices.Clone(op.Changes), func(c *store.Change) bool { return b.isPlan(b.Abs(c)) })
	}
	for _, c := range op.Changes {
		// A lesson that leaves its permanent place needs a file to go back to.
		before, after := c.Texts()
		if store.IsSameFile(b.Abs(c), s.Lessons) && !b.Exists(s.Lessons) && len(lessonfile.Written(after, before)) > 0 {
			b.Write(s.Lessons, lessonfile.Header)
		}
	}
	live := b.Read(s.Lessons)
	b.Reverse(&rest)
	for _, back := range lessonfile.Written(live, b.Read(s.Lessons)) {
		if l, found := lessonfile.Find(b.Read(s.Lessons), back.Text); found && slices.Contains(stuck, back.Text) {
			b.Write(s.Lessons, lessonfile.Remove(b.Read(s.Lessons), l))
		}
	}
	for _, line := range lessonfile.Added(b.Read(s.Records), records) {
		if lost, _ := lessonfile.Records(line); len(lost) == 1 && slices.Contains(stuck, lost[0].Text()) {
			b.Write(s.Records, lessonfile.Note(b.Read(s.Records), lost[0]))
		}
	}
}

// dropEmptySections takes out a heading that an earlier merge started, and that its undo had to leave for this one's lines.
func (b *bench) dropEmptySections(op *store.Operation) error {
	for _, entry := range b.History(b.scope) {
		if op.Kind != "merge" || entry.Kind != "merge" || !entry.Undone || entry.Number > op.Number {
			continue
		}
		earlier, err := b.Load(b.scope, entry)
		if err != nil {
			return err
		}
		for _, c := range earlier.Changes {
			isOwn := slices.ContainsFunc(op.Changes, func(own *store.Change) bool { return own.Path == c.Path })
			if before, after := c.Texts(); isOwn && b.isRead(c) && b.Exists(b.Abs(c)) {
				b.Write(b.Abs(c), lessonfile.DropEmptySections(before, after, b.Read(b.Abs(c))))
			}
		}
	}
	return nil
}
