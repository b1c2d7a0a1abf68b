package lessons

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/lookup"
	"github.com/septet/septet/internal/lessons/staging"
	"github.com/septet/septet/internal/lessons/store"
)

// isRead reports whether a change is to a file that the agent reads.
func (u undoer) isRead(c *store.Change) bool {
	return u.IsLive(u.Abs(c)) && filepath.Ext(c.Path) != ".json"
}

// traceLessons sorts the lessons that an operation wrote into those that a reversal takes out,
// and those that are stuck: the agent would still read them, because they have graduated or been edited since.
func (u undoer) traceLessons(op *store.Operation, later []*store.Operation) (gone, stuck []string) {
	for _, c := range op.Changes {
		if !u.isRead(c) {
			continue
		}
		for _, l := range lessonfile.Written(c.Texts()) {
			seen, next := u.trace(l, c, later)
			if seen == nil {
				if u.countOf(l.Text, u.Abs(c)) > 0 {
					gone = append(gone, l.Text)
				}
				continue
			}
			stuck = append(stuck, l.Text)
			u.remains(nil, l.Text, seen)
			u.advise(next)
		}
	}
	return gone, stuck
}

func (u undoer) countOf(words, path string) int { return countIn(words, u.StatementsOf(path)) }

func countIn(words string, statements []lessonfile.Lesson) (n int) {
	for _, l := range statements {
		if l.Text == words {
			n++
		}
	}
	return n
}

const deleteIt = "delete what remains by hand, and undo again"

// trace returns where a lesson that a change wrote would still be read after the change is reversed, and what to do about it.
func (u undoer) trace(l lessonfile.Lesson, c *store.Change, later []*store.Operation) (*lookup.Location, string) {
	path := u.Abs(c)
	for i, op := range later {
		if seen := u.mergedBy(op, l, later[i+1:]); seen != nil && seen.Path != path {
			return seen, fmt.Sprintf("it has graduated, so first run septet lessons undo %d%s", op.Number, u.ScopeFlag())
		}
	}
	before, after := c.Texts()
	had := countIn(l.Text, lessonfile.Written("", before))
	for _, left := range lessonfile.Written(before, lessonfile.Rebase(after, before, u.Read(path))) {
		if left.Text == l.Text && had == 0 { // it has another date or tag, or was written again
			return u.locator.SeenIn(l.Text, path), deleteIt
		}
	}
	if u.countOf(l.Text, path) > had {
		return nil, ""
	}
	if edited := u.successor(l, c, later); edited != nil {
		return edited, deleteIt
	}
	// Someone may have moved it by hand.
	elsewhere := slices.DeleteFunc(u.PermanentFiles(), func(other string) bool { return other == path })
	if seen := u.locator.SeenIn(l.Text, elsewhere...); seen != nil && strings.Contains(seen.Text, l.Text) {
		return seen, deleteIt
	}
	return nil, ""
}

// successor returns the line into which a person has since edited a lesson that a change wrote, or nil.
func (u undoer) successor(l lessonfile.Lesson, c *store.Change, later []*store.Operation) *lookup.Location {
	bySeptet := text.Set{}
	for _, op := range later {
		for _, other := range op.Changes {
			if other.Path != c.Path {
				continue
			}
			for _, written := range lessonfile.Written(other.Texts()) {
				bySeptet[written.Text] = true
			}
		}
	}
	_, after := c.Texts()
	if edited, found := lessonfile.Successor(l, after, u.Read(u.Abs(c)), func(words string) bool { return bySeptet[words] }); found {
		return &lookup.Location{Path: u.Abs(c), Lesson: edited}
	}
	return nil
}

// mergedBy returns where a lesson is now, if an operation merged it.
func (u undoer) mergedBy(op *store.Operation, l lessonfile.Lesson, later []*store.Operation) *lookup.Location {
	was, became, ok := u.staging.PlanAround(op)
	if !ok {
		return nil
	}
	for i, g := range became.Proposals {
		if !g.Merged || was.Proposals[i].Merged || staging.LessonText(g.Lesson) != staging.LessonText(l.Text) {
			continue
		}
		if seen := u.locator.SeenIn(staging.LessonText(g.Content), u.locator.PlacesOf(g)...); seen != nil {
			return seen
		}
		for _, c := range op.Changes {
			for _, written := range lessonfile.Written(c.Texts()) {
				if u.isRead(c) && written.Text == staging.LessonText(g.Content) {
					return u.successor(written, c, later)
				}
			}
		}
	}
	return nil
}

// traceStaged names the staged files that an operation wrote, and that have since changed, moved or gone live.
func (u undoer) traceStaged(op *store.Operation) {
	if changesLive(op.Kind) || op.Kind == "undo" {
		return
	}
	for _, c := range op.Changes {
		path := u.Abs(c)
		_, written := c.Texts()
		if c.After == nil || u.IsLive(path) || !u.Scope.Holds(path) || strings.Contains(c.Path, "/"+staging.BaselineDir+"/") {
			continue
		}
		if at := u.staging.Follow(path, written); at != "" && (at != path || u.Read(at) != written) {
			u.act(Act{Action: "remains", File: at, Detail: "it has changed or moved since"})
			u.done.Unfinished = true
			u.advise("first undo what was done to it since")
		}
		var v staging.View
		if op.Kind != "stage" || staging.DecodeText(written, &v) != nil {
			continue
		}
		for _, item := range v.Items() {
			from := u.RecordOf(u.Scope, staging.LessonText(item)).From
			if seen := u.locator.WhereIs(item); seen != nil && from != nil && from.Review == staging.Stem(path) {
				u.remains(nil, staging.LessonText(item), seen)
				u.advise("it has been promoted, so first undo that")
			}
		}
	}
}
