package project

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
)

// CreateFile writes a new file under root, whole or not at all. It returns the path as seen from the project's folder.
func (p *Project) CreateFile(root, name string, content []byte) (string, error) {
	return p.create(root, name, fileWith(content))
}

// ReplaceFile swaps a file's content whole or not at all, unless it is no longer what was read.
func (p *Project) ReplaceFile(root, name string, was, content []byte) (shown string, err error) {
	shown, _ = Relative(p.Dir, filepath.Join(root, name))
	dir, err := os.OpenRoot(root)
	if err != nil {
		return "", err
	}
	defer dir.Close()
	if now, err := dir.ReadFile(name); err != nil || !bytes.Equal(now, was) {
		return "", problem.InFile(shown, "it changed just now, and was left as it is", "run the command again")
	}
	return shown, install(dir, name, shown, fileWith(content))
}

// CreateFolder is CreateFile for a new folder with files in it. It returns the paths of the files, sorted.
func (p *Project) CreateFolder(root, name string, files map[string][]byte) (paths []string, err error) {
	folder, err := p.create(root, name, func(dir *os.Root, draft string) error {
		for file, content := range files {
			if err := dir.MkdirAll(path.Dir(path.Join(draft, file)), 0o755); err != nil {
				return err
			}
			if err := dir.WriteFile(path.Join(draft, file), content, 0o644); err != nil {
				return err
			}
		}
		return nil
	})
	for _, file := range slices.Sorted(maps.Keys(files)) {
		paths = append(paths, path.Join(folder, file))
	}
	return paths, err
}

const existsAlready = "it exists already, and was left as it is"

// IsExisting reports whether an error only says that a new file's place is taken.
func IsExisting(err error) bool {
	fault, ok := errors.AsType[*text.Error](err)
	return ok && fault.Cause == existsAlready
}

// draftWriter writes a file or a folder under a temporary name, which install then renames.
type draftWriter func(dir *os.Root, draft string) error

func fileWith(content []byte) draftWriter {
	return func(dir *os.Root, draft string) error { return dir.WriteFile(draft, content, 0o644) }
}

// create makes a file or folder appear whole or not at all, replaces nothing,
// and follows no link out of root. It returns the path as seen from here.
func (p *Project) create(root, name string, write draftWriter) (shown string, err error) {
	shown, _ = Relative(p.Dir, filepath.Join(root, name))
	dir, err := os.OpenRoot(root)
	if err != nil {
		return "", err
	}
	defer dir.Close()
	if _, err := dir.Lstat(name); err == nil {
		return "", problem.InFile(shown, existsAlready, "edit it, or move it away to start again")
	}
	return shown, install(dir, name, shown, write)
}

func install(dir *os.Root, name, shown string, write draftWriter) (err error) {
	draft := path.Join(path.Dir(name), "."+path.Base(name)+"."+rand.Text())
	if err = dir.MkdirAll(path.Dir(name), 0o755); err == nil {
		if err = write(dir, draft); err == nil {
			err = dir.Rename(draft, name)
		}
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = problem.InFile(shown, "it cannot be written: "+failure.Err.Error(), "check the folder's permissions and the free space")
	}
	if err != nil {
		_ = dir.RemoveAll(draft) // the first failure is the one to report
	}
	return err
}

// SaveReport writes a file that the user named for a report, over any earlier one.
func SaveReport(name string, content []byte) error {
	folder, base := Absolute(filepath.Dir(name)), filepath.Base(name)
	dir, err := os.OpenRoot(folder)
	if err != nil {
		return problem.InFile(name, "its folder cannot be opened", "name a file in one that exists")
	}
	defer dir.Close()
	return install(dir, base, name, fileWith(content))
}
