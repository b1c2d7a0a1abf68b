package project

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/septet/septet/internal/base/text"
)

// CreateFile writes a new file under root, whole or not at all. It returns the path as seen from the project's folder.
func (p *Project) CreateFile(root, name string, content []byte) (string, error) {
	return p.create(root, name, func(dir *os.Root, draft string) error { return dir.WriteFile(draft, content, 0o644) })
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
		return "", &text.Error{File: shown, Cause: "it changed just now, and was left as it is", Hint: "run the command again"}
	}
	return shown, install(dir, name, shown, func(dir *os.Root, draft string) error { return dir.WriteFile(draft, content, 0o644) })
}

// CreateFolder is CreateFile for a new folder with files in it.
func (p *Project) CreateFolder(root, name string, files map[string][]byte) (string, error) {
	return p.create(root, name, func(dir *os.Root, draft string) error {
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
}

// create makes a file or folder appear whole or not at all, replaces nothing,
// and follows no link out of root. It returns the path as seen from here.
func (p *Project) create(root, name string, write func(dir *os.Root, draft string) error) (shown string, err error) {
	shown, _ = Relative(p.Dir, filepath.Join(root, name))
	dir, err := os.OpenRoot(root)
	if err != nil {
		return "", err
	}
	defer dir.Close()
	if _, err := dir.Lstat(name); err == nil {
		return "", &text.Error{File: shown, Cause: "it exists already, and was left as it is", Hint: "edit it, or move it away to start again"}
	}
	return shown, install(dir, name, shown, write)
}

func install(dir *os.Root, name, shown string, write func(dir *os.Root, draft string) error) (err error) {
	draft := path.Join(path.Dir(name), "."+path.Base(name)+"."+rand.Text())
	if err = dir.MkdirAll(path.Dir(name), 0o755); err == nil {
		if err = write(dir, draft); err == nil {
			err = dir.Rename(draft, name)
		}
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = &text.Error{File: shown, Cause: "it cannot be written: " + failure.Err.Error(), Hint: "check the folder's permissions and the free space"}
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
		return &text.Error{File: name, Cause: "its folder cannot be opened", Hint: "name a file in one that exists"}
	}
	defer dir.Close()
	return install(dir, base, name, func(dir *os.Root, draft string) error { return dir.WriteFile(draft, content, 0o644) })
}
