// Package logfile finds the log files to read, and keeps what is known about each while it is read: its faults, and how
// it writes dates. Start at List and Report.
package logfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/problem"
)

// StdinName stands for standard input wherever a file is named.
const StdinName = "stdin"

// File is one file to read.
type File struct {
	Path string
	// Absolute is for finding out what the folders above say of the file. It is "" for standard input.
	Absolute string
	// Index is the file's place in the list.
	Index    int
	Size     int64
	Modified time.Time
	// Named means that the user named the file itself, and not only a folder that holds it.
	Named bool
	// Refusal is why a file in a folder is not to be opened.
	Refusal string
	// Blank means that the file turned out to be empty. It is set before the file's last report is passed on.
	Blank bool
	// IsLog means that the file turned out to be a log. It is set when that report is collected.
	IsLog bool

	Calendar Calendar
}

// Folder returns the name of the folder that is the given number of levels above the file.
func (f *File) Folder(levels int) string {
	if f.Absolute == "" {
		return ""
	}
	return filepath.Base(Above(f.Absolute, levels))
}

// Above returns the path that is the given number of levels above path.
func Above(path string, levels int) string {
	for range levels {
		path = filepath.Dir(path)
	}
	return path
}

type walker struct {
	files []*File
	// seen is by real path, so that a file reached twice is read once.
	seen map[string]*File
}

// List returns the named files and those in the named folders, in the order in which to read them.
// The path "-" is standard input, which gets the name stdinName.
func List(paths []string, stdinName string) ([]*File, error) {
	w := walker{seen: map[string]*File{}}
	for _, path := range paths {
		if path == "-" {
			w.add(&File{Path: stdinName, Named: true}, path)
			continue
		}
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			const hint = "name log files, folders of them, or - for standard input"
			return nil, problem.InFile(path, "no such file or folder", hint)
		case err != nil:
		case info.IsDir():
			err = w.walk(path, resolved(path), resolved(path))
		default:
			w.add(&File{Path: path, Absolute: absolute(path), Size: info.Size(), Modified: info.ModTime(), Named: true}, resolved(path))
		}
		if err != nil {
			return nil, problem.InFile(path, Reason(err), AccessHint)
		}
	}
	return w.files, nil
}

func (w *walker) add(f *File, identity string) {
	if first := w.seen[identity]; first != nil {
		first.Named = first.Named || f.Named
		return
	}
	f.Index = len(w.files)
	w.seen[identity] = f
	w.files = append(w.files, f)
}

// walk lists dir, whose real path is realDir, inside the named folder root.
func (w *walker) walk(dir, realDir, root string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(sortKey(a.Name()), sortKey(b.Name())) })
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(dir, name)
		realPath := filepath.Join(realDir, name)
		f := &File{Path: path, Absolute: absolute(path)}
		switch {
		case name == ".git", name == "node_modules", name == "staging" && isStaging(f):
			continue
		case entry.IsDir():
			err := w.walk(path, realPath, root)
			if err == nil {
				continue
			}
			f.Refusal = Reason(err)
		case entry.Type()&fs.ModeSymlink != 0:
			if inside, err := filepath.Rel(root, resolved(path)); err == nil && filepath.IsLocal(inside) {
				continue // the walk reaches its target anyway
			}
			f.Refusal = "a link out of the folder is not followed"
			realPath = path + "\x00link"
		case !entry.Type().IsRegular():
			f.Refusal = "not a regular file"
		default:
			if info, err := entry.Info(); err == nil {
				f.Size = info.Size()
				f.Modified = info.ModTime()
			}
		}
		w.add(f, realPath)
	}
	return nil
}

// sortKey puts originals first, since of repeated history the first is judged. It is the name without extensions, which
// puts s.jsonl before s-copy.jsonl. Codex's archive comes last.
func sortKey(name string) string {
	if name == "archived_sessions" {
		return "\xff"
	}
	stem, _, _ := strings.Cut(name, ".")
	return stem
}

// isStaging tells the folder in which Septet stages lessons from the logs of an environment called staging.
func isStaging(dir *File) bool {
	hasFolder := func(name string) bool { return IsDir(filepath.Join(dir.Path, name)) }
	return dir.Folder(2) == "families" || dir.Folder(1) == ".septet" ||
		slices.ContainsFunc([]string{"baseline", "reviews", "saved", "graduations", "proposals"}, hasFolder)
}

// IsDir reports whether path is a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(absolute(path)); err == nil {
		return target
	}
	return absolute(path)
}

// AccessHint is the next step for a file that cannot be opened.
const AccessHint = "check that you may read it"

// Reason returns an error's message without its path.
func Reason(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	return err.Error()
}
