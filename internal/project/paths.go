package project

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
)

func Exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func IsFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

func FolderOf(name string) string {
	if IsFolder(name) {
		return name
	}
	return filepath.Dir(name)
}

// Absolute resolves linked folders, as git does for its root, but not a linked file.
func Absolute(name string) string {
	name, _ = filepath.Abs(name) // without a working directory nothing else would have worked
	folder := FolderOf(name)
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		return filepath.Join(resolved, name[len(folder):])
	}
	return name
}

func Relative(root, name string) (string, bool) {
	rel, err := filepath.Rel(root, Absolute(name))
	rel = filepath.ToSlash(rel)
	return rel, err == nil && snapshot.Inside(rel)
}

// ReadGiven reads a file that was named on the command line, or a stream that stands for one.
func ReadGiven(name string, stream io.Reader) ([]byte, error) {
	if stream == nil {
		file, err := os.Open(name)
		if err != nil {
			return nil, &text.Error{File: name, Cause: errors.Unwrap(err).Error(), Hint: "check the path"}
		}
		defer file.Close()
		stream = file
	}
	raw, err := text.ReadAtMost(stream, snapshot.MaxFileSize>>20)
	if err != nil {
		return nil, &text.Error{File: name, Cause: cmp.Or(errors.Unwrap(err), err).Error(), Hint: "check that it is the file you meant"}
	}
	return raw, nil
}
