// Package git turns a choice of what to compare into two trees and the paths
// that differ, by way of the git program. It writes nothing to a repository,
// fetches nothing, and runs none of the programs that one can configure.
//
// Start at Open. Repo.WorkingTree, Staged, Range and Everything each return a Comparison.
package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
)

// ErrNoRepository means that a folder is not inside a repository, or that git
// is not installed.
var ErrNoRepository = errors.New("not in a git repository")

// Repo is an open repository. It is safe for concurrent use, and its trees can
// be read until it is closed.
type Repo struct {
	Root string // the absolute path of the working tree's top
	Dir  string // the absolute path of the git directory that all worktrees share

	git       program
	opened    string // the folder given to Open
	shallow   bool
	emptyTree string // its id depends on the repository's hash function
	objects   *objectStore
	settings  func() (settings, error)
}

// Open finds the repository that holds dir. Cancelling ctx stops everything the
// Repo does. A repository that cannot be used gives a *text.Error.
func Open(ctx context.Context, dir string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return nil, problem.InFile(dir, "no such folder", "check the path")
	}
	git := newProgram(ctx, dir)
	out, err := git.output("rev-parse", "--path-format=absolute", "--show-object-format",
		"--show-toplevel", "--is-shallow-repository", "--git-common-dir")
	if err != nil {
		return nil, explainOpen(dir, err)
	}
	// An older git echoes the flag it does not know. It would also ignore the
	// settings that keep it from running the repository's programs.
	hash, paths, _ := strings.Cut(strings.TrimSuffix(out, "\n"), "\n")
	if strings.HasPrefix(hash, "--") {
		return nil, problem.New("this version of git is too old", "install git 2.31 or later")
	}
	// Both paths can hold line breaks, so they are split at the "true" or "false" between them.
	root, gitDir, shallow := strings.Cut(paths, "\ntrue\n")
	if !shallow {
		root, gitDir, _ = strings.Cut(paths, "\nfalse\n")
	}
	r := &Repo{
		Root:      filepath.Clean(root),
		Dir:       filepath.Clean(gitDir),
		git:       git,
		opened:    dir,
		shallow:   shallow,
		emptyTree: emptyTreeID(hash),
	}
	r.git.dir = r.Root
	r.objects = &objectStore{git: r.git}
	r.settings = sync.OnceValues(r.git.readSettings)
	return r, nil
}

func explainOpen(dir string, err error) error {
	var failed *failure
	switch {
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, exec.ErrDot):
		return ErrNoRepository
	case !errors.As(err, &failed):
		return err
	case strings.Contains(failed.stderr, "not a git repository (or any"):
		return ErrNoRepository
	case text.ContainsAny(failed.stderr, "dubious ownership", "unsafe repository"):
		// Only git knows where the top is, and it names it in its own advice.
		_, top, _ := strings.Cut(failed.stderr, "--add safe.directory ")
		return problem.InFile(
			dir, "the repository belongs to another user",
			"if you trust it, run: git config --global --add safe.directory "+top)

	case strings.Contains(failed.stderr, "must be run in a work tree"):
		return problem.InFile(
			dir, "this is a bare repository or a git directory, which has no working tree",
			"run Septet in a checkout, which `git clone` or `git worktree add` makes")

	}
	return problem.InFile(dir, failed.Error(), "run `git status` there to see what git needs")
}

// Close ends the process that reads objects.
func (r *Repo) Close() error {
	r.objects.close()
	return nil
}
