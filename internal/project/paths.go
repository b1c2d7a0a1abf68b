package project

import (
	"os"
	"path/filepath"

	"github.com/septet/septet/internal/base/snapshot"
)

// Exists reports whether there is anything at a path, even a broken link.
func Exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// IsFolder reports whether a path leads to a folder.
func IsFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// FolderOf returns a folder itself, or else the one that holds the path.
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

// Relative returns a path from root, with slashes, and whether it lies below root.
func Relative(root, name string) (string, bool) {
	rel, err := filepath.Rel(root, Absolute(name))
	rel = filepath.ToSlash(rel)
	return rel, err == nil && snapshot.Inside(rel)
}
