package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/septet/septet/internal/lessons/lessonfile"
)

// Repair is the kind of an operation that puts back what another writer overwrote.
const Repair = "repair"

// raceWindow is how long after a write the live handler may still hold an older copy of the file.
const raceWindow = 2 * time.Minute

// repairer puts back the lines that a writer who takes no lock has overwritten.
type repairer struct{ *Edit }

// repair checks each of Septet's writes until it is older than raceWindow. In a layout with
// no unlocked writer, a line that is gone was meant to go.
func (r repairer) repair(s Scope) error {
	marker := filepath.Join(r.journalOf(s.ID), "settled")
	raw, _ := os.ReadFile(marker) // with none, nothing is settled
	settled, _ := strconv.Atoi(string(raw))
	history := slices.DeleteFunc(r.History(s), func(entry Entry) bool { return entry.Number <= settled })
	if !r.hasUnlockedWriter || len(history) == 0 {
		return nil
	}
	var writes []*Change
	var ops []*Operation
	var own []string // the lines that Septet wrote, which are no sign of another writer
	newest := settled
	for _, entry := range history {
		op, err := r.Load(s, entry)
		if err != nil {
			return err
		}
		if r.Now().Sub(op.Time) > raceWindow {
			newest = op.Number
		}
		ops = append(ops, op)
		for _, c := range op.Changes {
			if IsSameFile(r.Abs(c), s.Lessons) {
				own = append(own, lessonfile.Added(c.Texts())...)
			}
		}
	}
	for _, op := range ops {
		writes = append(writes, slices.DeleteFunc(op.Changes, func(c *Change) bool {
			return c.After == nil || !r.mayHaveRaced(s, c, op.Time, own)
		})...)
	}
	r.putBack(writes)
	if changes := r.Changes(); len(changes) > 0 {
		summary := "put back what another writer overwrote in " + r.Show(r.Abs(changes[0]))
		op, err := r.Commit(s, Entry{Kind: Repair}, summary)
		if err != nil {
			return err
		}
		// Whatever happens next to those lines is judged by this operation alone.
		newest = op.Number - 1
		r.Notes = append(r.Notes, fmt.Sprintf("%s; if that was meant, run septet lessons undo %d --scope %s", summary, op.Number, s.ID))
	}
	r.changes = nil
	if newest == settled {
		return r.err
	}
	return writeWhole(marker, []byte(strconv.Itoa(newest)), 0o600)
}

// mayHaveRaced reports whether the handler can have written a file at about the time of a change.
// It writes only lessons and profiles, and it dates each lesson.
func (r repairer) mayHaveRaced(s Scope, c *Change, when time.Time, own []string) bool {
	path := r.Abs(c)
	if !IsSameFile(path, s.Lessons) {
		return s.ID != Global && filepath.Ext(path) == ".md" && isUnder(path, s.Dir) && !s.Holds(path)
	}
	days := []string{when.Add(-raceWindow).Format(time.DateOnly), when.Add(raceWindow).Format(time.DateOnly)}
	lines := lessonfile.Added(decode(c.Before), r.Read(path))
	lines = slices.DeleteFunc(lines, func(line string) bool { return slices.Contains(own, line) })
	foreign := lessonfile.Parse(strings.Join(lines, "\n"))
	return slices.ContainsFunc(foreign, func(l lessonfile.Lesson) bool { return slices.Contains(days, l.Date) })
}

// putBack finds, for each file, the earliest write that was overwritten, and repeats it and all that followed it.
func (r repairer) putBack(writes []*Change) {
	byPath := map[string][]*Change{}
	for _, c := range writes {
		byPath[c.Path] = append(byPath[c.Path], c)
	}
	for _, c := range writes {
		all := byPath[c.Path]
		delete(byPath, c.Path)
		if len(all) == 0 {
			continue
		}
		lost, now := len(all), r.Read(r.Abs(c))
		for i, write := range slices.Backward(all) {
			if before, after := write.Texts(); lessonfile.WasOverwritten(before, after, now) && !isReversedBy(write, all[i+1:]) {
				lost = i
			} else if lessonfile.Rebase(before, after, now) == now && lost < len(all) {
				break
			}
		}
		for _, write := range all[lost:] {
			r.Replay(write, r.Abs(c))
		}
	}
}

// isReversedBy reports whether Septet itself has since taken out a line that a write added, or the other way round.
func isReversedBy(write *Change, later []*Change) bool {
	before, after := write.Texts()
	overlap := func(a, b []string) bool {
		return slices.ContainsFunc(a, func(line string) bool { return slices.Contains(b, line) })
	}
	return slices.ContainsFunc(later, func(c *Change) bool {
		was, is := c.Texts()
		return overlap(lessonfile.Added(before, after), lessonfile.Added(is, was)) ||
			overlap(lessonfile.Added(after, before), lessonfile.Added(was, is))
	})
}
