package lookup

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/staging"
	"github.com/septet/septet/internal/lessons/store"
)

// Provenance knows whose conversation a lesson came from, and so keeps it out of the files that others read.
type Provenance struct{ *staging.Area }

// DrawnFrom returns the scope of the conversation that a staged item was drawn from. A rule's fixed lesson has none.
func (p Provenance) DrawnFrom(v staging.View, item string) string {
	from := v.RecordOf(item).From
	if from != nil && from.Scope != "" {
		return from.Scope
	}
	// Files from CareSupport or the first release give the scope only by their folder, or in a reader's finding.
	isDrawn := v.IsFromModel() || v.Source == "person" && from != nil || filepath.Ext(v.Path) == ".md"
	if id := p.ScopeHolding(v.Path); id != "" && isDrawn {
		return id
	}
	for _, raw := range v.Findings {
		var f struct{ Lesson, Scope, Reader string }
		isReaders := json.Unmarshal(raw, &f) == nil && f.Reader != "" && f.Lesson == item
		if isReaders && p.ScopeFor(f.Scope) != store.Global && !p.IsOwnProject(f.Scope) {
			return p.ScopeFor(f.Scope)
		}
	}
	return ""
}

// learnedFrom is DrawnFrom for a live lesson.
func (p Provenance) learnedFrom(l lessonfile.Lesson, s store.Scope) string {
	r := p.RecordOf(s, l.Text)
	switch {
	case r.From != nil && r.From.Scope != "":
		return r.From.Scope
	case isRuleLesson(r):
		return ""
	case r.From != nil && r.From.File != "" && s.ID != store.Global:
		return s.ID
	}
	for _, v := range p.ReviewsIn(s) {
		for _, item := range v.Items() {
			if staging.LessonText(item) == l.Text && p.DrawnFrom(v, item) != "" {
				return p.DrawnFrom(v, item)
			}
		}
	}
	if s.ID != store.Global && r.Lesson == "" { // it may be one of those, edited by hand
		for _, drawn := range p.Records() {
			isScoped := drawn.From != nil && drawn.From.Scope != ""
			if isScoped && len(lessonfile.Resembling(lessonfile.Lesson{Text: drawn.Text()}, []lessonfile.Lesson{l})) > 0 {
				return drawn.From.Scope
			}
		}
	}
	return ""
}

// WhyNotHere says why a staged lesson may not go live in this scope, or is "".
func (p Provenance) WhyNotHere(l lessonfile.Lesson, drawnFrom string, isFromModel bool) string {
	if drawnFrom != "" && drawnFrom != p.Scope.ID {
		return "It was learned from " + drawnFrom + ", and stays in that scope"
	}
	details := slices.Concat(lessonfile.PrivateDetails(l), lessonfile.Names(l.Text, nil))
	if isFromModel && p.Scope.ID == store.Global && len(details) > 0 {
		return "It gives " + strings.Join(details, " and ") + ", and every conversation reads " + p.Show(p.Scope.Lessons)
	}
	return ""
}

// namesIn returns the people of a scope whom a lesson names, including those who are only mentioned in a profile.
func (p Provenance) namesIn(l lessonfile.Lesson, s store.Scope) []string {
	people := p.People(s)
	if s.ID != store.Global {
		places := p.Places(s)
		for _, place := range append(slices.Collect(maps.Values(places.Members)), places.Profile) {
			if path, _, err := p.Target(s, place.File); err == nil {
				people = append(people, lessonfile.NamesShared(l.Text, p.Read(path))...)
			}
		}
	}
	return lessonfile.Names(l.Text, people)
}

// WhyNotShared says why a lesson may go to no file that other scopes read, or is "". Live is its entry, which a person may have reworded.
func (p Provenance) WhyNotShared(l, live lessonfile.Lesson, from store.Scope, reworded bool) string {
	drawnFrom, names := p.learnedFrom(live, from), p.namesIn(l, from)
	if from.ID != store.Global || drawnFrom != "" {
		names = append(names, lessonfile.PrivateDetails(l)...)
	}
	switch {
	case len(names) > 0:
		return "It names " + strings.Join(names, " and ")
	case drawnFrom != "" && !reworded:
		return "It was learned from " + drawnFrom
	}
	return ""
}

// isRuleLesson reports whether a record is of a rule's fixed lesson, written by a scan or promoted from one.
func isRuleLesson(r lessonfile.Record) bool {
	wasFound := r.From != nil && r.From.Conversation != "" && r.From.Scope == "" && r.Rule != ""
	return r.Via == lessonfile.ByRule || wasFound && r.Via != lessonfile.ByPerson
}
