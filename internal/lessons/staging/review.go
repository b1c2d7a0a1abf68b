package staging

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/store"
)

// Review is a file of reviews/ or saved/, with CareSupport's keys and a few more.
type Review struct {
	Timestamp string `json:"timestamp"`
	Scope     string `json:"family_id"`
	Source    string `json:"source,omitempty"`
	Type      string `json:"type,omitempty"`

	Since         string           `json:"since,omitempty"`
	ExchangeCount *int             `json:"exchange_count,omitempty"`
	Findings      []rules.Finding  `json:"findings,omitzero"`
	Lessons       []string         `json:"lessons,omitzero"`
	Corrections   []string         `json:"corrections,omitzero"`
	Exchanges     []rules.Exchange `json:"exchanges,omitzero"`
	// Records say where each lesson came from, and what checks it.
	Records []lessonfile.Record `json:"records,omitempty"`

	Title          string `json:"title,omitempty"`
	Context        string `json:"context,omitempty"`
	Recommendation string `json:"recommendation,omitempty"`
	// Files holds the lines that a restore took out, by file.
	Files map[string][]string `json:"files,omitempty"`
}

// View is what is read of any staged file. The rest may have any shape.
type View struct {
	Source, Type, Title  string
	Lessons, Corrections []string
	// Discarded are the lessons that a person gave up or reworded, as they were staged.
	Discarded           []string
	Records             []lessonfile.Record
	Findings, Proposals []json.RawMessage
	Exchanges           int `json:"exchange_count"`

	Path string `json:"-"`
}

// Items are what --items counts.
func (v View) Items() []string {
	if len(v.Lessons) > 0 {
		return v.Lessons
	}
	return v.Corrections
}

// RecordOf returns what the file knows of an item, which may be nothing.
func (v View) RecordOf(item string) lessonfile.Record {
	for _, r := range v.Records {
		if r.Lesson == item {
			return r
		}
	}
	return lessonfile.Record{}
}

// IsFromModel reports whether the file's lessons are what a reader or the agent made of a conversation, or were drafted from one.
func (v View) IsFromModel() bool {
	return v.Source == "reader" || v.Source == "agent" || v.Source == "live" || v.Source == "draft"
}

// ReviewsIn returns a scope's reviews, saved or not, as they were when first asked for.
func (a *Area) ReviewsIn(s store.Scope) []View {
	if views, known := a.views[s.ID]; known {
		return views
	}
	a.views[s.ID] = nil
	for _, path := range slices.Concat(a.List(filepath.Join(s.Staging, ReviewsDir)), a.List(filepath.Join(s.Staging, SavedDir))) {
		v := View{Path: path}
		if filepath.Ext(path) == ".json" && a.Decode(path, &v) == nil {
			a.views[s.ID] = append(a.views[s.ID], v)
		}
	}
	return a.views[s.ID]
}

// Put writes a staged file under a name that is free.
func (a *Area) Put(dir, name string, review Review) string {
	review.Timestamp, review.Scope = a.Time.Format(InstantLayout), a.Scope.ID
	a.KeepFromGit()
	path := a.Unused(a.Path(dir, name+".json"))
	a.Write(path, Encode(review))
	return path
}
