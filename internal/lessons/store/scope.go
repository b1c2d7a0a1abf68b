package store

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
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
	return filepath.IsLocal(name) && !strings.ContainsAny(name, `/\:`) &&
		!strings.HasPrefix(name, ".") && !strings.ContainsFunc(name, func(r rune) bool { return r < ' ' })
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
		return Scope{}, problem.New(fmt.Sprintf("there is no scope %q", id), cmp.Or(text.Suggest(id, w.ScopeIDs()), hint))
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
