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

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project/config"
)

// Workspace is a project with lessons. Its paths are absolute.
type Workspace struct {
	// Root holds the prompts and the configuration, and Data the scopes. They differ only for CareSupport.
	Root, Data  string
	CareSupport bool
	Config      *config.Config
	// StateHome is where journals are kept: somewhere that no commit can reach.
	StateHome string
	Now       func() time.Time
	// IsRedirected means that the environment said where the data is.
	IsRedirected bool
}

// rootVariable names the folder that holds CareSupport's families.
const rootVariable = "CARESUPPORT_ROOT"

// rootInDotEnv returns the folder that a .env in dir gives as that variable, or "".
func rootInDotEnv(dir string) string {
	raw, _ := os.ReadFile(filepath.Join(dir, ".env")) // most projects have none
	source, _ := text.Decode(raw)
	for line := range strings.Lines(source) {
		if key, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "="); strings.TrimSpace(key) == rootVariable {
			root := strings.Trim(strings.TrimSpace(value), `"'`)
			if filepath.IsAbs(root) || root == "" {
				return root
			}
			return filepath.Join(dir, root)
		}
	}
	return ""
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

var signs = []string{config.FileName, "lessons.md", "AGENTS.md", "CLAUDE.md"}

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
		if exists(at, config.FileName) || nearest == nil && slices.ContainsFunc(signs, func(name string) bool { return exists(at, name) }) {
			nearest = &Workspace{Root: at, Data: at}
		}
		if exists(at, config.FileName) || at == top && filepath.Base(filepath.Dir(at)) != "families" && filepath.Base(at) != "families" || at == filepath.Dir(at) {
			return nearest, nil
		}
		if at == top {
			top = filepath.Dir(top)
		}
	}
}

// hasFamilies looks into the first few only, since there may be thousands.
func hasFamilies(data string) bool {
	folder, err := os.Open(filepath.Join(data, "families"))
	if err != nil {
		return false
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(20) // a file of that name has none
	return slices.ContainsFunc(names, func(family string) bool {
		return slices.ContainsFunc([]string{"family.md", "lessons.md", "routing.json", "phone_routing.json", "timeline", "members"}, func(name string) bool { return exists(data, "families", family, name) })
	})
}

// findCareSupport returns the workspace whose families are in or below dir, or where a variable says, or nil.
func findCareSupport(dir, fromEnvironment string) (*Workspace, error) {
	if root := cmp.Or(fromEnvironment, rootInDotEnv(dir)); root != "" {
		if !exists(root, "families") {
			return nil, &text.Error{File: root, Cause: rootVariable + " names no workspace", Hint: "point it at the folder that holds families/"}
		}
		return careSupportAt(dir, resolve(root), fromEnvironment != ""), nil
	}
	for _, data := range []string{".", "fork/workspace", "workspace", "runtime"} {
		if hasFamilies(filepath.Join(dir, data)) {
			return careSupportAt(dir, resolve(filepath.Join(dir, data)), false), nil
		}
	}
	return nil, nil
}

// careSupportAt finds the code's folder, which the learning files hang off.
func careSupportAt(here, data string, isRedirected bool) *Workspace {
	w := &Workspace{Root: data, Data: data, CareSupport: true, IsRedirected: isRedirected}
	for _, root := range []string{here, data, filepath.Dir(data), filepath.Dir(filepath.Dir(data))} {
		if exists(root, "runtime", "learning") || exists(root, "SOUL.md") {
			w.Root = root
			return w
		}
	}
	if isUnder(data, here) && !isRedirected {
		w.Root = here
	}
	return w
}

func isUnder(path, dir string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// IsSetUp reports whether a scan may write here: someone has asked for lessons.
func (w *Workspace) IsSetUp() bool {
	return w.CareSupport || exists(w.Root, config.FileName) && (w.Config.Document.Root.Has("lessons") || exists(w.globalLessons()))
}

func (w *Workspace) globalLessons() string {
	if w.CareSupport {
		return filepath.Join(w.Root, cmp.Or(w.Config.Lessons.File, "runtime/learning/lessons.md"))
	}
	return filepath.Join(w.Root, cmp.Or(w.Config.Lessons.File, "lessons.md"))
}

// Show returns a path as CareSupport's own files name it: from the data root, or else from the root.
func (w *Workspace) Show(path string) string {
	from := w.Root
	if isUnder(path, w.Data) && (w.Data == w.Root || !isUnder(path, filepath.Join(w.Root, "runtime", "learning"))) {
		from = w.Data
	}
	rel, _ := filepath.Rel(from, path) // both are absolute
	return filepath.ToSlash(rel)
}

// Locate undoes Show.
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
	if err != nil || !isUnder(resolved, w.Root) && !isUnder(resolved, w.Data) || slices.Contains(strings.Split(text.Lower(w.Show(resolved)), "/"), ".git") {
		return "", &text.Error{File: w.Show(path), Cause: "it leads outside the workspace", Hint: "use a plain file or folder inside it"}
	}
	return resolved, nil
}

// ConfigDir returns the folder whose septet.yaml applies, given the top of the repository.
func (w *Workspace) ConfigDir(top string) string {
	if w.CareSupport && !exists(w.Root, config.FileName) && exists(top, config.FileName) {
		return top
	}
	return w.Root
}
