// Package store is where lessons live on disk: CareSupport's layout, or any
// project's. Every write is locked, atomic and journalled, and can be undone.
package store

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project/config"
)

// Workspace is a project with lessons. Its paths are absolute.
type Workspace struct {
	Layout
	// Root holds the prompts and the configuration, and Data the scopes. They differ only for CareSupport.
	Root, Data string
	Config     *config.Config
	// StateHome is where journals are kept: somewhere that no commit can reach.
	StateHome string
	Now       func() time.Time
	// IsRedirected means that the environment said where the data is.
	IsRedirected bool
	// anyFiles means that it is edited for something other than lessons.
	anyFiles bool
}

// ForFiles returns a workspace for editing any files under a root. It keeps nothing of its own there,
// and leaves a file alone if another writer has changed it, since only lessons can be merged line by line.
func ForFiles(root, stateHome string, now func() time.Time) *Workspace {
	root = resolve(root)
	return &Workspace{Root: root, Data: root, StateHome: stateHome, Now: now, anyFiles: true}
}

// ownFile returns the path of the lock or the id.
func (w *Workspace) ownFile(name string) (string, error) {
	if w.anyFiles {
		return filepath.Join(w.StateHome, name), nil
	}
	return w.confine(filepath.Join(w.Data, ownDir, name))
}

func exists(parts ...string) bool {
	_, err := os.Stat(filepath.Join(parts...))
	return err == nil
}

func resolve(path string) string {
	path, _ = filepath.Abs(path) // without a working directory nothing else would have worked
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

var rootFiles = []string{config.FileName, "lessons.md", "AGENTS.md", "CLAUDE.md"}

// Find returns the workspace that dir is in, looking no higher than top, or nil.
// Its configuration, state and clock are the caller's to fill in.
func Find(dir, top string, getenv func(string) string) (*Workspace, error) {
	dir, top = resolve(dir), resolve(top)
	var nearest *Workspace
	for at := dir; ; at = filepath.Dir(at) {
		if w, err := findCareSupport(at, getenv(rootVariable)); w != nil || err != nil {
			return w, err
		}
		// A scope's folder has lessons too, so the project's configuration wins over what is nearer.
		hasConfig := exists(at, config.FileName)
		if hasConfig || nearest == nil && slices.ContainsFunc(rootFiles, func(name string) bool { return exists(at, name) }) {
			nearest = &Workspace{Layout: plainLayout, Root: at, Data: at}
		}
		inFamilies := filepath.Base(at) == "families" || filepath.Base(filepath.Dir(at)) == "families"
		if hasConfig || at == top && !inFamilies || at == filepath.Dir(at) {
			return nearest, nil
		}
		if at == top {
			top = filepath.Dir(top)
		}
	}
}

func isUnder(path, dir string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// IsSetUp reports whether a scan may write here: someone has asked for lessons.
func (w *Workspace) IsSetUp() bool {
	return w.AlreadyLoaded != "" || exists(w.Root, config.FileName) && (w.Config.Document.Root.Has("lessons") || exists(w.globalLessons()))
}

func (w *Workspace) globalLessons() string {
	return filepath.Join(w.Root, cmp.Or(w.Config.Lessons.File, filepath.Join(w.learningDir, "lessons.md")))
}

// Show returns a path as CareSupport's own files name it: from the data root, or else from the root.
func (w *Workspace) Show(path string) string {
	from := w.Root
	if isUnder(path, w.Data) && (w.Data == w.Root || !isUnder(path, filepath.Join(w.Root, w.learningDir))) {
		from = w.Data
	}
	rel, _ := filepath.Rel(from, path) // both are absolute
	return filepath.ToSlash(rel)
}

// Locate returns the absolute path for a name that Show gave.
func (w *Workspace) Locate(shown string) string {
	if path := filepath.Join(w.Data, shown); exists(path) && w.Show(path) == shown {
		return path
	}
	return filepath.Join(w.Root, shown)
}

// confine resolves links, and refuses a path that leads out of the workspace or into git's own files.
func (w *Workspace) confine(path string) (string, error) {
	existing, rest := path, ""
	for {
		if _, err := os.Lstat(existing); err == nil || existing == filepath.Dir(existing) {
			break
		}
		existing, rest = filepath.Dir(existing), filepath.Join(filepath.Base(existing), rest)
	}
	resolved, err := filepath.EvalSymlinks(existing)
	resolved = filepath.Join(resolved, rest)
	inGit := slices.Contains(strings.Split(text.Lower(w.Show(resolved)), "/"), ".git")
	if err != nil || inGit || !isUnder(resolved, w.Root) && !isUnder(resolved, w.Data) {
		return "", problem.InFile(w.Show(path), "it leads outside the workspace", "use a plain file or folder inside it")
	}
	return resolved, nil
}

// ConfigDir returns the folder whose septet.yaml applies, given the top of the repository.
func (w *Workspace) ConfigDir(top string) string {
	if w.mayBeNested && !exists(w.Root, config.FileName) && exists(top, config.FileName) {
		return top
	}
	return w.Root
}
