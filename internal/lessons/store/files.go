package store

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
)

const maxFile = 256 << 20

// read returns nil for a file that is not there.
func (w *Workspace) read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil && (!info.Mode().IsRegular() || info.Size() > maxFile) {
		return nil, problem.InFile(w.Show(path), "it is not a plain file of a usable size", "move it away")
	}
	content, err := os.ReadFile(path)
	return append([]byte{}, content...), w.explain(path, err)
}

func (w *Workspace) explain(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return problem.InFile(w.Show(path), failure.Err.Error(), "check its permissions and the free space")
	}
	return err
}

func decode(raw []byte) string {
	content, _ := text.EncodingOf(raw).NewDecoder().Bytes(raw) // it is the encoding that fits
	return string(content)
}

// encodeLike writes text as another file was written, or in UTF-8 if that cannot hold it.
func encodeLike(model []byte, content string) []byte {
	raw, err := text.EncodingOf(model).NewEncoder().Bytes([]byte(content))
	if err != nil {
		raw = []byte(content)
	}
	return append([]byte{}, raw...)
}

// draft writes a file's next content beside it, with its permissions, and returns the draft's path.
func draft(path string, content []byte, mode fs.FileMode) (name string, err error) {
	if err := os.MkdirAll(filepath.Dir(path), mode|mode&0o444>>2); err != nil {
		return "", err
	}
	name = filepath.Join(filepath.Dir(path), draftPrefix+rand.Text())
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return "", err
	}
	if info, statErr := os.Stat(path); statErr == nil {
		keepOwner(file, info)
		err = file.Chmod(info.Mode().Perm())
	}
	if err == nil {
		_, err = file.Write(content)
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		_ = os.Remove(name) // the first failure is the one to report
	}
	return name, err
}

const draftPrefix = ".septet-draft-"

// install puts a draft in its place, for good.
func install(draft, path string) error {
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync() // not every system can
		return dir.Close()
	}
	return nil
}

func writeWhole(path string, content []byte, mode fs.FileMode) error {
	name, err := draft(path, content, mode)
	if err != nil {
		return err
	}
	return install(name, path)
}
