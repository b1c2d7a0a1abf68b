package store

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/lessons/lessonfile"
)

// journalVersion is the version of the format of an operation's file.
const journalVersion = 1

// Operation is one command's changes. It holds each file's content from before, and so is its backup.
type Operation struct {
	Version int    `json:"version"`
	Scope   string `json:"scope"`
	Entry
	Time    time.Time `json:"time"`
	Summary string    `json:"summary"`
	Changes []*Change `json:"changes"`
}

// Entry is what the name of an operation's file says of it.
type Entry struct {
	// Number counts from 1 in each scope.
	Number int    `json:"number"`
	Kind   string `json:"kind"`
	// Undoes is the number of the operation that this one reverses, or 0.
	Undoes int `json:"undoes,omitempty"`
	// Undone is worked out from the later entries.
	Undone bool `json:"-"`
}

func (e Entry) fileName() string { return fmt.Sprintf("%06d.%d.%s.json", e.Number, e.Undoes, e.Kind) }

// stateDir returns where the journal is. It goes by an id kept in the workspace,
// so that a fresh copy at the same path does not inherit another's history.
func (w *Workspace) stateDir(create bool) (string, error) {
	path, err := w.ownFile("id")
	if err != nil {
		return "", err
	}
	id, err := w.read(path)
	if id == nil && err == nil && create {
		id = []byte(rand.Text() + "\n")
		err = errors.Join(writeWhole(filepath.Join(filepath.Dir(path), ".gitignore"), []byte("*\n"), 0o666), writeWhole(path, id, 0o666))
	}
	if id == nil || err != nil {
		return "", w.explain(path, err)
	}
	sum := sha256.Sum256(id)
	return filepath.Join(w.StateHome, hex.EncodeToString(sum[:8])), nil
}

func (e *Edit) journalOf(scope string) string { return filepath.Join(e.state, "scopes", scope) }

func (e *Edit) pending() string { return filepath.Join(e.state, "pending.json") }

// History lists a scope's operations, oldest first.
func (e *Edit) History(s Scope) (history []Entry) {
	if e.state == "" {
		return nil
	}
	files, _ := os.ReadDir(e.journalOf(s.ID)) // there may be none yet
	for _, file := range files {
		var entry Entry
		fields := strings.ReplaceAll(file.Name(), ".", " ")
		if _, err := fmt.Sscanf(fields, "%d %d %s json", &entry.Number, &entry.Undoes, &entry.Kind); err == nil {
			history = append(history, entry)
		}
	}
	undone := map[int]bool{}
	for i, entry := range slices.Backward(history) {
		history[i].Undone = undone[entry.Number]
		if !history[i].Undone {
			undone[entry.Undoes] = true
		}
	}
	return history
}

// Load reads an operation of the history.
func (e *Edit) Load(s Scope, entry Entry) (*Operation, error) {
	op, err := load(filepath.Join(e.journalOf(s.ID), entry.fileName()))
	if err == nil {
		op.Undone = entry.Undone
	}
	return op, err
}

func load(path string) (op *Operation, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if json.Unmarshal(content, &op) != nil || op == nil || op.Version > journalVersion {
		return nil, problem.InFile(
			path,
			"this entry of the journal is damaged, or a newer Septet wrote it",
			"upgrade Septet, or move the file away",
		)
	}
	return op, nil
}

// Commit makes the changes, and returns the operation, or nil if there were none.
// It is on the journal first, so a run that is killed is finished by the next.
func (e *Edit) Commit(s Scope, entry Entry, summary string) (*Operation, error) {
	op, err := e.writePending(s, entry, summary)
	if op == nil || err != nil {
		return nil, err
	}
	return op, e.finish(op)
}

// writePending puts the operation on the journal, and changes no other file yet.
func (e *Edit) writePending(s Scope, entry Entry, summary string) (*Operation, error) {
	op := &Operation{Version: journalVersion, Scope: s.ID, Entry: entry, Time: e.Now().UTC(), Summary: summary, Changes: e.Changes()}
	e.changes = nil
	if e.err != nil || len(op.Changes) == 0 && entry.Undoes == 0 || e.lock == nil {
		return nil, e.err
	}
	op.Number = 1
	for _, earlier := range e.History(s) {
		op.Number = max(op.Number, earlier.Number+1)
	}
	// What only gains lines goes first, and what is deleted last: a lesson is in its new place before it leaves the old.
	loses := map[*Change]int{}
	for _, c := range op.Changes {
		before, after := c.Texts()
		if c.After == nil {
			loses[c] = 3
		} else if isLineBased(c.Path) && len(lessonfile.Added(after, before)) > 0 {
			loses[c] = 1 + min(1, len(lessonfile.Parse(before)))
		}
		if err := e.checkWritable(e.Abs(c)); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(op.Changes, func(a, b *Change) int { return loses[a] - loses[b] })
	content, err := json.Marshal(op)
	if err == nil {
		err = writeWhole(e.pending(), content, 0o600)
	}
	if err != nil {
		return nil, problem.InFile(
			e.state,
			"the journal cannot be written, so nothing was changed: "+err.Error(),
			"check that folder's permissions and the free space, or set XDG_STATE_HOME",
		)
	}
	return op, nil
}

// checkWritable refuses before anything is changed. A rename would get round a file that was made read-only.
func (e *Edit) checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o200 == 0 {
		return problem.InFile(e.Show(path), "it is read-only, so nothing was changed", "make it writable")
	}
	return nil
}

func (e *Edit) finish(op *Operation) error {
	for _, c := range op.Changes {
		if err := e.apply(c); err != nil {
			if fault, ok := errors.AsType[*text.Error](err); ok {
				fault.Hint += "; the next run finishes this " + op.Kind
			}
			return err
		}
	}
	if err := os.MkdirAll(e.journalOf(op.Scope), 0o700); err != nil {
		return err
	}
	return install(e.pending(), filepath.Join(e.journalOf(op.Scope), op.fileName()))
}

func (e *Edit) finishPending() error {
	op, err := load(e.pending())
	if os.IsNotExist(err) {
		return nil
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return problem.InFile(
			e.state,
			"the journal cannot be read, so nothing was changed: "+failure.Err.Error(),
			"make that folder usable, or set XDG_STATE_HOME",
		)
	} else if err != nil {
		return err
	}
	for _, c := range op.Changes {
		dir := filepath.Dir(e.Abs(c))
		drafts, _ := fs.Glob(os.DirFS(dir), draftPrefix+"*") // the pattern is sound
		for _, name := range drafts {
			_ = os.Remove(filepath.Join(dir, name)) // one that stays does no harm
		}
	}
	e.Notes = append(e.Notes, fmt.Sprintf("finished what an earlier run left undone in %s: %s", op.Scope, op.Summary))
	return e.finish(op)
}

// apply makes a change in the file as it is now, which another writer may have
// edited. It looks once more just before the rename, since that writer takes no lock.
func (e *Edit) apply(c *Change) error {
	path, err := e.confine(e.Abs(c))
	for attempt := 0; err == nil; attempt++ {
		var now, again []byte
		if now, err = e.read(path); err != nil {
			break
		}
		next := c.onto(now)
		if same(next, now) || e.anyFiles && !same(now, c.Before) {
			return nil
		}
		if next == nil {
			return e.explain(path, os.Remove(path))
		}
		var name string
		if name, err = draft(path, next, 0o666); err != nil {
			break
		}
		if again, err = e.read(path); err == nil && (same(again, now) || attempt == 100) {
			return e.explain(path, install(name, path))
		}
		err = cmp.Or(err, os.Remove(name))
	}
	return e.explain(path, err)
}

// isLineBased reports whether a file can be merged line by line.
func isLineBased(path string) bool { return filepath.Ext(path) != ".json" }

// onto returns what the change makes of a file's present content.
func (c *Change) onto(now []byte) []byte {
	switch {
	case same(now, c.Before):
		return c.After
	case same(now, c.After), now == nil && c.Before != nil, !isLineBased(c.Path):
		return now
	}
	before, after := c.Texts()
	return encodeLike(now, lessonfile.Rebase(before, after, decode(now)))
}

// Replay makes a change again, on another file or on its own as that now is.
func (e *Edit) Replay(c *Change, path string) {
	own := e.changeOf(path)
	own.After = c.onto(own.After)
}

// Reverse undoes an operation's changes line by line, so that later edits survive.
func (e *Edit) Reverse(op *Operation) {
	for _, c := range op.Changes {
		e.Replay(&Change{Path: c.Path, Before: c.After, After: c.Before}, e.Abs(c))
	}
}
