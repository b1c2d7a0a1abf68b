package mcp

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/septet/septet/internal/base/problem"
)

// bounds are the places that an agent may name, with their links resolved.
type bounds struct {
	home string
	logs []string
}

func newBounds(dir string, logs []string) (b bounds, err error) {
	if b.home, err = realPath(dir); err != nil {
		return b, err
	}
	for _, name := range logs {
		path, err := realPath(name)
		if _, missing := os.Stat(name); err != nil || missing != nil {
			return b, problem.New(
				fmt.Sprintf("--logs %q is no file or folder", name),
				"give a full path: a client starts the server without a shell, so ~ is not expanded")

		}
		b.logs = append(b.logs, path)
	}
	return b, nil
}

// realPath resolves the links in as much of a path as exists. A deleted file can still be reviewed.
func realPath(name string) (string, error) {
	if _, err := os.Lstat(name); err != nil && filepath.Dir(name) != name {
		folder, err := realPath(filepath.Dir(name))
		return filepath.Join(folder, filepath.Base(name)), err
	}
	path, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// admit refuses a path or a revision that could be taken for an option, for
// standard input, or for a place outside the working folder and the other roots.
func (b bounds) admit(name string, roots ...string) error {
	refuse := func(cause, hint string) error {
		return problem.New(fmt.Sprintf("%q %s", name, cause), hint)
	}
	switch {
	case name == "" || len(name) > 4096 || strings.ContainsFunc(name, unicode.IsControl):
		return refuse("is no path or revision", "leave it out, or correct it")
	case strings.HasPrefix(name, "-"):
		return refuse("looks like an option or standard input",
			"name a file, a folder or a revision; for a file with such a name, put ./ before it")
	case slices.Contains(strings.Split(filepath.ToSlash(name), "/"), ".."): // after a link, ".." leads somewhere unexpected
		return refuse("climbs with ..", "name it from "+b.home+", or in full")
	}
	if err := b.contain(name, roots); err != nil {
		return err
	}
	if info, err := os.Stat(name); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return refuse("is not a regular file", "name a file or a folder") // a pipe would block for ever
	}
	return nil
}

// contain refuses a path that leads outside the working folder and the other roots.
func (b bounds) contain(name string, roots []string) error {
	roots = append([]string{b.home}, roots...)
	path, err := realPath(name)
	holds := func(root string) bool {
		rel, err := filepath.Rel(root, path)
		return err == nil && filepath.IsLocal(rel)
	}
	if err != nil || !slices.ContainsFunc(roots, holds) {
		return problem.InFile(
			name,
			"it leads outside "+strings.Join(roots, " and "),
			"a person can open other logs by starting the server with --logs PATH")

	}
	return nil
}
