package store

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/lessons/lessonfile"
)

type target struct {
	path   string
	shared bool
	err    error
}

// MainPrompt returns the file that a project's agent always reads, or "".
func (w *Workspace) MainPrompt() string {
	for _, pattern := range mainPrompts {
		if found, _ := fs.Glob(os.DirFS(w.Root), pattern); len(found) > 0 { // the patterns are sound
			return found[0]
		}
	}
	return ""
}

// Instructions names the shared files that the agent may read beside a scope's lessons, by names that Target resolves.
func (f *ScopeFiles) Instructions() []string {
	if f.instructions != nil {
		return f.instructions
	}
	places := f.Places(f.Scope)
	names := []string{places.Behavioral.File, places.Scheduling.File, places.Operational.File}
	patterns := slices.Clone(f.prompts)
	for _, declared := range f.Config.Prompts {
		patterns = append(patterns, strings.TrimPrefix(string(declared), "/"), strings.Trim(string(declared), "/")+"/*")
	}
	for _, pattern := range patterns {
		found, _ := fs.Glob(os.DirFS(f.Root), pattern) // one that is not sound finds nothing
		for _, name := range found {
			if info, err := os.Stat(filepath.Join(f.Root, name)); err == nil && info.Mode().IsRegular() {
				names = append(names, name)
			}
		}
	}
	f.instructions = names
	return names
}

// Places says where a scope's lessons graduate to, by names that Target resolves.
func (f *ScopeFiles) Places(s Scope) lessonfile.Places {
	if known, ok := f.places[s.ID]; ok {
		return known
	}
	main := lessonfile.Place{File: f.MainPrompt(), Section: lessonfile.Learned}
	choose := func(configured string, usual, otherwise lessonfile.Place) lessonfile.Place {
		if file, section, _ := strings.Cut(configured, "#"); file != "" {
			return lessonfile.Place{File: file, Section: section}
		} else if path, _, err := f.Target(s, usual.File); f.HasFixedFiles || err == nil && exists(path) {
			return usual
		}
		return otherwise
	}
	targets := f.Config.Lessons.Targets
	p := careSupportPlaces
	p.Members = map[string]lessonfile.Place{}
	p.Profile = choose("", p.Profile, lessonfile.Place{File: "profile.md", Section: "Facts"})
	p.Behavioral = choose(targets.Behavioral, p.Behavioral, main)
	p.Scheduling = choose(targets.Scheduling, p.Scheduling, lessonfile.Place{})
	p.Operational = choose(targets.Operational, p.Operational, main)
	if s.ID == Global && (targets.Factual != "" || !exists(s.Dir, p.Profile.File)) {
		p.Profile = choose(targets.Factual, lessonfile.Place{}, main)
		if p.Profile.File == "" && !f.HasFixedFiles {
			p.Profile = main
		}
	}
	entries, _ := os.ReadDir(filepath.Join(s.Dir, "members")) // there may be none
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".md"); ok {
			p.Members[text.Lower(name)] = lessonfile.Place{File: "members/" + entry.Name(), Section: "Personal Context"}
		}
	}
	f.places[s.ID] = p
	return p
}

// Target resolves the name of a file to graduate to, and says whether other scopes share it.
func (f *ScopeFiles) Target(s Scope, name string) (path string, shared bool, err error) {
	key := [2]string{s.ID, name}
	t, known := f.targets[key]
	if !known {
		t.path, t.shared, t.err = findTarget(f, s, name)
		f.targets[key] = t
	}
	return t.path, t.shared, t.err
}

func findTarget(f *ScopeFiles, s Scope, name string) (path string, shared bool, err error) {
	isText := slices.Contains([]string{".md", ".txt", ".mdc"}, text.Lower(filepath.Ext(name)))
	if !isText || !filepath.IsLocal(name) || strings.Contains(name, "..") {
		return "", false, problem.InFile(name, "a lesson cannot go there", "name a Markdown or text file inside the workspace")
	}
	name = filepath.ToSlash(filepath.Clean(name))
	switch {
	case name == "family.md", name == "profile.md", strings.HasPrefix(name, "members/"):
		path = filepath.Join(s.Dir, name)
	case name == "capabilities.md", strings.HasPrefix(name, "skills/"):
		path = filepath.Join(f.Root, f.learningDir, name)
	default:
		path = filepath.Join(f.Root, name)
	}
	if path, err = f.confine(path); err == nil && isUnder(path, f.scopesDir()) && !isUnder(path, resolve(s.Dir)) {
		err = problem.InFile(name, "it belongs to another scope", "name a file of this scope, or a shared one")
	} else if err == nil && (s.Holds(path) || IsSameFile(path, s.Lessons)) {
		err = problem.InFile(name, "it is no permanent place", "name a prompt, a skill or a profile")
	}
	return path, !isUnder(path, f.scopesDir()), err
}

// IsProtected reports whether a file is the agent's core identity.
func (f *ScopeFiles) IsProtected(path string) bool {
	return strings.HasPrefix(text.Lower(filepath.Base(path)), "soul") || f.Config.Lessons.Protected.Match(f.Show(path))
}

// People returns the names that are known in a scope: its own, and those in its profiles and routing.
func (f *ScopeFiles) People(s Scope) []string {
	if s.ID == Global {
		return nil
	}
	people := []string{s.ID}
	for name := range f.Places(s).Members {
		people = append(people, name)
	}
	for _, file := range []string{"routing.json", "phone_routing.json"} {
		raw, _ := os.ReadFile(filepath.Join(s.Dir, file)) // a scope need not have one
		source, _ := text.Decode(raw)
		var routing any
		if json.Unmarshal([]byte(source), &routing) == nil {
			people = appendNames(people, routing)
		}
	}
	return people
}

func appendNames(names []string, value any) []string {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			names = appendNames(names, item)
		}
	case map[string]any:
		for key, member := range value {
			if name, ok := member.(string); ok && (key == "name" || key == "care_recipient" || key == "family_name") {
				names = append(names, name)
			}
			names = appendNames(names, member)
		}
	}
	return names
}
