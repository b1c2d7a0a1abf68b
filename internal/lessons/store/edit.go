package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
)

// ownDir holds the lock, and a project's global staging. Git ignores it.
const ownDir = ".septet"

// Edit gathers changes to files, and makes them together. Until it is closed it
// holds the workspace's lock. It keeps its first failure, which Err and Commit return.
type Edit struct {
	*Workspace
	// Notes say what an earlier run had left for this one to do.
	Notes []string

	lock    *flock.Flock // nil for one that only looks
	state   string
	changes []*Change
	err     error
}

// Change is one file before and after. A side on which it does not exist is nil.
type Change struct {
	// Path is relative to the root.
	Path   string `json:"path"`
	Before []byte `json:"before"`
	After  []byte `json:"after"`
}

// Texts returns both sides as UTF-8.
func (c *Change) Texts() (before, after string) { return decode(c.Before), decode(c.After) }

func (c *Change) isNoOp() bool { return same(c.Before, c.After) }

func same(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }

// Look returns an edit that takes no lock, and cannot be committed.
func (w *Workspace) Look() *Edit {
	e := &Edit{Workspace: w}
	e.state, _ = w.stateDir(false) // with none, there is no history
	return e
}

// HasHistory reports whether Septet has ever written here.
func (w *Workspace) HasHistory() bool { return exists(w.Data, ownDir, "id") }

const lockTimeout = time.Minute

// Begin takes the lock, finishes what a killed run left, and repairs what was overwritten in one scope.
func (w *Workspace) Begin(ctx context.Context, s Scope) (*Edit, error) {
	path, err := w.ownFile("lock")
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, w.explain(filepath.Dir(path), err)
	}
	e := &Edit{Workspace: w, lock: flock.New(path, flock.SetPermissions(0o666))}
	waiting, stop := context.WithTimeout(ctx, lockTimeout)
	defer stop()
	_, err = e.lock.TryLockContext(waiting, 5*time.Millisecond)
	if waiting.Err() != nil && ctx.Err() == nil {
		return nil, problem.InFile(w.Show(path), "another program has held this lock for a minute", "wait for it, or end it")
	}
	if err != nil {
		return nil, w.explain(path, err)
	}
	if e.state, err = w.stateDir(true); err == nil {
		if err = e.finishPending(); err == nil {
			err = repairer{e}.repair(s)
		}
	}
	if err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

// Close releases the lock, and drops what was not committed.
func (e *Edit) Close() {
	if e.lock != nil {
		_ = e.lock.Close() // the system releases it at exit anyway
	}
}

// Err returns the first failure.
func (e *Edit) Err() error { return e.err }

// Abs returns where a change's file is.
func (w *Workspace) Abs(c *Change) string { return filepath.Join(w.Root, c.Path) }

// Seen returns every file that has been read so far, as it was on disk, by its absolute path.
func (e *Edit) Seen() map[string]string {
	seen := map[string]string{}
	for _, c := range e.changes {
		seen[e.Abs(c)] = decode(c.Before)
	}
	return seen
}

func (e *Edit) changeOf(path string) *Change {
	path, err := e.confine(path)
	rel, _ := filepath.Rel(e.Root, path) // both are absolute
	c := &Change{Path: filepath.ToSlash(rel)}
	if i := slices.IndexFunc(e.changes, func(known *Change) bool { return known.Path == c.Path }); i >= 0 && err == nil {
		return e.changes[i]
	}
	if err == nil {
		c.Before, err = e.read(path)
	}
	c.After, e.err = c.Before, cmp.Or(e.err, err)
	if err == nil {
		e.changes = append(e.changes, c)
	}
	return c
}

// textFile is changeOf for a file that is read or written as text. One that cannot be decoded fails the edit.
func (e *Edit) textFile(path string) *Change {
	c := e.changeOf(path)
	_, err := text.Decode(c.After)
	if errors.Is(err, text.ErrBinary) { // a stray NUL further down must not lock the lessons away
		firstLine, _, _ := bytes.Cut(c.After, []byte("\n"))
		_, err = text.Decode(firstLine)
	}
	if err != nil && e.err == nil {
		e.err = problem.InFile(e.Show(path), err.Error(), text.EncodingHint)
	}
	return c
}

// Read returns a file's text as it will be, or "" if it will not exist.
func (e *Edit) Read(path string) string { return decode(e.textFile(path).After) }

// Bytes returns a file's content as it will be, or nil if it will not exist.
func (e *Edit) Bytes(path string) []byte { return e.changeOf(path).After }

// Exists reports whether a file will exist.
func (e *Edit) Exists(path string) bool { return e.changeOf(path).After != nil }

// Write sets a file's text, in the encoding that it has.
func (e *Edit) Write(path, content string) {
	c := e.textFile(path)
	c.After = encodeLike(c.After, content)
}

// Copy gives one file the bytes of another.
func (e *Edit) Copy(from, to string) { e.changeOf(to).After = e.changeOf(from).After }

// Remove deletes a file.
func (e *Edit) Remove(path string) { e.changeOf(path).After = nil }

// Move is Copy and Remove.
func (e *Edit) Move(from, to string) {
	e.Copy(from, to)
	e.Remove(from)
}

// Unused returns a path that is free: the one given, or else with a number before its extension.
func (e *Edit) Unused(path string) string {
	extension := filepath.Ext(path)
	for stem, n := strings.TrimSuffix(path, extension), 2; e.Exists(path); n++ {
		path = stem + "_" + strconv.Itoa(n) + extension
	}
	return path
}

// List returns the files below a folder on disk, sorted. Hidden ones are left out.
func (e *Edit) List(dir string) (paths []string) {
	if _, err := e.confine(dir); err != nil {
		e.err = cmp.Or(e.err, err)
		return nil
	}
	entries, err := os.ReadDir(dir)
	if !os.IsNotExist(err) {
		e.err = cmp.Or(e.err, e.explain(dir, err))
	}
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			paths = append(paths, e.List(path)...)
		default:
			paths = append(paths, path)
		}
	}
	return paths
}

// Changes returns the files that would differ.
func (e *Edit) Changes() []*Change {
	return slices.DeleteFunc(slices.Clone(e.changes), (*Change).isNoOp)
}
