// Package snapshot is one side of a change: a tree of files, wherever it is kept.
// Start at Tree. Paths are slash-separated and relative, and the root is ".".
package snapshot

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// MaxFileSize is the most that is read of any file.
const MaxFileSize = 8 << 20

// ErrTooLarge comes with the first MaxFileSize bytes of a longer file.
var ErrTooLarge = errors.New("larger than 8 MB")

// Mode says what a path is.
type Mode uint8

// The modes.
const (
	Missing Mode = iota
	File
	Dir
	Link
	Submodule
)

// Entry is a name inside a folder.
type Entry struct {
	Name string
	Mode Mode
}

// Tree is a commit, a folder, or edits on top of either. It is safe for
// concurrent use.
type Tree interface {
	// List returns a folder's entries sorted by name, and none if it is missing.
	List(dir string) ([]Entry, error)
	// Read returns a file's bytes, or the target of a link. It follows no link.
	Read(path string) ([]byte, error)
}

// Stat returns what a path is.
func Stat(t Tree, name string) (Mode, error) {
	if name == "." {
		return Dir, nil
	}
	if !Inside(name) {
		return Missing, nil
	}
	entries, err := t.List(path.Dir(name))
	if i, ok := slices.BinarySearchFunc(entries, Entry{Name: path.Base(name)}, ByName); ok {
		return entries[i].Mode, err
	}
	return Missing, err
}

// Inside reports whether a clean path stays within the tree.
func Inside(name string) bool {
	return name != ".." && !strings.HasPrefix(name, "../") && !path.IsAbs(name)
}

// Under reports whether name is dir or lies below it.
func Under(name, dir string) bool {
	return dir == "." || name == dir || len(name) > len(dir) && name[len(dir)] == '/' && strings.HasPrefix(name, dir)
}

// ByName orders entries as List must.
func ByName(a, b Entry) int { return strings.Compare(a.Name, b.Name) }

// Walk calls visit for everything below dir, in order. It enters a folder only
// if visit returns true for it.
func Walk(t Tree, dir string, visit func(path string, mode Mode) bool) error {
	entries, err := t.List(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name)
		if visit(name, entry.Mode) && entry.Mode == Dir {
			if err := Walk(t, name, visit); err != nil {
				return err
			}
		}
	}
	return nil
}

// Paths returns every file, link and submodule of the trees, sorted.
func Paths(trees ...Tree) ([]string, error) {
	var paths []string
	for _, t := range trees {
		err := Walk(t, ".", func(name string, mode Mode) bool {
			if mode != Dir {
				paths = append(paths, name)
			}
			return true
		})
		if err != nil {
			return nil, err
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// ReadUpTo reads a file of the given size from r, within MaxFileSize.
func ReadUpTo(r io.Reader, size int64) ([]byte, error) {
	data := make([]byte, min(size, MaxFileSize))
	if _, err := io.ReadFull(r, data); err != nil {
		return nil, err
	}
	if size > MaxFileSize {
		return data, ErrTooLarge
	}
	return data, nil
}

// NotFound is the error for reading a path that is not in a tree.
func NotFound(name string) error {
	return &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
}
