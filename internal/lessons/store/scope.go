package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/lessons/lessonfile"
)

// Global is the scope of lessons that are about nobody in particular.
const Global = "global"

// Scope is whom lessons are about, and where its files are.
type Scope struct {
	ID  string
	Dir string
	// Archive takes what is evicted or superseded, and Records what is known of each lesson.
	Lessons, Archive, Records string
	Staging                   string
	Cap                       int
}

// Holds reports whether a file is in the scope's staging, or is its archive.
func (s Scope) Holds(path string) bool {
	return isUnder(path, s.Staging) || isUnder(path, resolve(s.Staging)) || IsSameFile(path, s.Archive)
}

// IsSameFile reports whether two paths lead to one place, by any links.
func IsSameFile(a, b string) bool { return a == b || resolve(a) == resolve(b) }

func (w *Workspace) scopesDir() string {
	return filepath.Join(w.Data, cmp.Or(w.Config.Lessons.Scopes, w.scopesFolder))
}

// IsName reports whether a name can be that of one file or folder.
func IsName(name string) bool {
	return filepath.IsLocal(name) && !strings.ContainsAny(name, `/\:`) && !strings.HasPrefix(name, ".") && !strings.ContainsFunc(name, func(r rune) bool { return r < ' ' })
}

// HasScope reports whether a scope has its folder.
func (w *Workspace) HasScope(id string) bool {
	info, err := os.Stat(filepath.Join(w.scopesDir(), id))
	return id == Global || IsName(id) && err == nil && info.IsDir() && id != w.templateScope
}

// ScopeIDs lists the scopes other than the global one.
func (w *Workspace) ScopeIDs() (ids []string) {
	entries, _ := os.ReadDir(w.scopesDir()) // there may be none
	for _, entry := range entries {
		if entry.IsDir() && IsName(entry.Name()) && entry.Name() != Global && entry.Name() != w.templateScope {
			ids = append(ids, entry.Name())
		}
	}
	return ids
}

// Scope returns a scope that exists. It reads nothing of any other, unless it has to suggest one.
func (w *Workspace) Scope(id string) (Scope, error) {
	if !w.HasScope(id) && id != "" && w.HasScope(w.ScopeFor(id)) {
		id = w.ScopeFor(id)
	}
	if id == "" || !w.HasScope(id) {
		hint := "to start one, make the folder " + w.Show(w.scopesDir()) + "/NAME"
		return Scope{}, &text.Error{Cause: fmt.Sprintf("there is no scope %q", id), Hint: cmp.Or(text.Suggest(id, w.ScopeIDs()), hint)}
	}
	return w.Start(id), nil
}

// Start returns the scope of a conversation's id. Its folder is made when something is first written to it.
func (w *Workspace) Start(id string) Scope {
	id = w.ScopeFor(id)
	settings := w.Config.Lessons
	s := Scope{ID: id, Dir: filepath.Join(w.scopesDir(), id), Cap: *cmp.Or(settings.Cap, new(30))}
	s.Lessons, s.Staging = filepath.Join(s.Dir, "lessons.md"), filepath.Join(s.Dir, "staging")
	if id == Global {
		s.Lessons = w.globalLessons()
		s.Cap = *cmp.Or(settings.GlobalCap, new(cmp.Or(w.globalCap, s.Cap)))
		s.Dir, s.Staging = w.Root, filepath.Join(w.Root, ownDir, "staging")
		if w.learningDir != "" {
			s.Dir = filepath.Dir(s.Lessons)
			s.Staging = filepath.Join(s.Dir, "staging")
		}
	}
	stem := strings.TrimSuffix(s.Lessons, filepath.Ext(s.Lessons))
	s.Archive, s.Records = stem+".archive.md", stem+".jsonl"
	return s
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
func (w *Workspace) Instructions(s Scope) []string {
	places := w.Places(s)
	names := []string{places.Behavioral.File, places.Scheduling.File, places.Operational.File}
	patterns := slices.Clone(w.prompts)
	for _, declared := range w.Config.Prompts {
		patterns = append(patterns, strings.TrimPrefix(string(declared), "/"), strings.Trim(string(declared), "/")+"/*")
	}
	for _, pattern := range patterns {
		found, _ := fs.Glob(os.DirFS(w.Root), pattern) // one that is not sound finds nothing
		for _, name := range found {
			if info, err := os.Stat(filepath.Join(w.Root, name)); err == nil && info.Mode().IsRegular() {
				names = append(names, name)
			}
		}
	}
	return names
}

// Places says where a scope's lessons graduate to, by names that Target resolves.
func (w *Workspace) Places(s Scope) lessonfile.Places {
	main := lessonfile.Place{File: w.MainPrompt(), Section: lessonfile.Learned}
	choose := func(configured string, usual, otherwise lessonfile.Place) lessonfile.Place {
		if file, section, _ := strings.Cut(configured, "#"); file != "" {
			return lessonfile.Place{File: file, Section: section}
		} else if path, _, err := w.Target(s, usual.File); w.HasFixedFiles || err == nil && exists(path) {
			return usual
		}
		return otherwise
	}
	targets := w.Config.Lessons.Targets
	p := careSupportPlaces
	p.Members = map[string]lessonfile.Place{}
	p.Profile = choose("", p.Profile, lessonfile.Place{File: "profile.md", Section: "Facts"})
	p.Behavioral = choose(targets.Behavioral, p.Behavioral, main)
	p.Scheduling = choose(targets.Scheduling, p.Scheduling, lessonfile.Place{})
	p.Operational = choose(targets.Operational, p.Operational, main)
	if s.ID == Global && (targets.Factual != "" || !exists(s.Dir, p.Profile.File)) {
		if p.Profile = choose(targets.Factual, lessonfile.Place{}, main); p.Profile.File == "" && !w.HasFixedFiles {
			p.Profile = main
		}
	}
	entries, _ := os.ReadDir(filepath.Join(s.Dir, "members")) // there may be none
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".md"); ok {
			p.Members[text.Lower(name)] = lessonfile.Place{File: "members/" + entry.Name(), Section: "Personal Context"}
		}
	}
	return p
}

// Target resolves the name of a file to graduate to, and says whether other scopes share it.
func (w *Workspace) Target(s Scope, name string) (path string, shared bool, err error) {
	if extension := text.Lower(filepath.Ext(name)); !filepath.IsLocal(name) || strings.Contains(name, "..") || extension != ".md" && extension != ".txt" && extension != ".mdc" {
		return "", false, &text.Error{File: name, Cause: "a lesson cannot go there", Hint: "name a Markdown or text file inside the workspace"}
	}
	name = filepath.ToSlash(filepath.Clean(name))
	switch {
	case name == "family.md", name == "profile.md", strings.HasPrefix(name, "members/"):
		path = filepath.Join(s.Dir, name)
	case name == "capabilities.md", strings.HasPrefix(name, "skills/"):
		path = filepath.Join(w.Root, w.learningDir, name)
	default:
		path = filepath.Join(w.Root, name)
	}
	if path, err = w.confine(path); err == nil && isUnder(path, w.scopesDir()) && !isUnder(path, resolve(s.Dir)) {
		err = &text.Error{File: name, Cause: "it belongs to another scope", Hint: "name a file of this scope, or a shared one"}
	} else if err == nil && (s.Holds(path) || IsSameFile(path, s.Lessons)) {
		err = &text.Error{File: name, Cause: "it is no permanent place", Hint: "name a prompt, a skill or a profile"}
	}
	return path, !isUnder(path, w.scopesDir()), err
}

// IsProtected reports whether a file is the agent's core identity.
func (w *Workspace) IsProtected(path string) bool {
	return strings.HasPrefix(text.Lower(filepath.Base(path)), "soul") || w.Config.Lessons.Protected.Match(w.Show(path))
}

// People returns the names that are known in a scope: its own, and those in its profiles and routing.
func (w *Workspace) People(s Scope) []string {
	if s.ID == Global {
		return nil
	}
	people := []string{s.ID}
	for name := range w.Places(s).Members {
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
