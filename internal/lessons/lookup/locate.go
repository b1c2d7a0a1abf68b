package lookup

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/staging"
)

// Locator finds where the agent reads a lesson now: live, graduated, or in other words.
type Locator struct {
	*staging.Area
	// merged has the merged items of the scope's plans by their lesson. It is read once.
	merged map[string][]staging.PlanItem
}

// Location is where the agent still reads a lesson, perhaps in other words.
type Location struct {
	Path string
	lessonfile.Lesson
}

// LiveAs returns the entry of the scope's file that a staged item became.
func (loc *Locator) LiveAs(item string) (lessonfile.Lesson, bool) {
	if l, found := lessonfile.Find(loc.Read(loc.Scope.Lessons), item); found {
		return l, true
	}
	return lessonfile.Find(loc.Read(loc.Scope.Lessons), staging.LessonText(item))
}

// SeenIn returns the first statement in some files that resembles a lesson.
func (loc *Locator) SeenIn(words string, paths ...string) *Location {
	for _, path := range paths {
		if alike := lessonfile.Resembling(lessonfile.Lesson{Text: words}, loc.StatementsOf(path)); len(alike) > 0 {
			return &Location{Path: path, Lesson: alike[0]}
		}
	}
	return nil
}

// GraduatedAs returns where a lesson has graduated to, or nil if it has not or someone has taken it out there.
func (loc *Locator) GraduatedAs(words string) *Location {
	if loc.merged == nil {
		loc.merged = map[string][]staging.PlanItem{}
		for path, plan := range loc.Plans() {
			for _, item := range plan.Proposals {
				// CareSupport's own script marks no item, and only renames the plan.
				if item.Merged || item.Action == staging.ToAppend && strings.HasPrefix(filepath.Base(path), "graduated_") {
					key := staging.LessonText(item.Lesson)
					loc.merged[key] = append(loc.merged[key], item)
				}
			}
		}
	}
	for _, item := range loc.merged[words] {
		if seen := loc.SeenIn(staging.LessonText(item.Content), loc.PlacesOf(item)...); seen != nil {
			return seen
		}
	}
	if loc.RecordOf(loc.Scope, words).Via == lessonfile.ByGraduate {
		return loc.SeenIn(words, loc.PermanentFiles()...)
	}
	return nil
}

// PlacesOf returns the files that a merged lesson went to, or was found in already.
func (loc *Locator) PlacesOf(item staging.PlanItem) (paths []string) {
	if item.Target != nil {
		paths = loc.PathsOf([]string{*item.Target})
	}
	for _, path := range loc.PermanentFiles() {
		if slices.ContainsFunc(item.Matches, func(m lessonfile.Match) bool { return m.File == loc.Show(path) }) {
			paths = append(paths, path)
		}
	}
	return paths
}

// WhereIs returns where the agent reads a staged item, or nil.
func (loc *Locator) WhereIs(item string) *Location {
	if l, isLive := loc.LiveAs(item); isLive {
		return &Location{Path: loc.Scope.Lessons, Lesson: l}
	}
	return loc.GraduatedAs(staging.LessonText(item))
}

// StateOf says whether a staged item is still "staged", or has been "promoted" or "graduated".
func (loc *Locator) StateOf(item string) string {
	switch seen := loc.WhereIs(item); {
	case seen == nil:
		return "staged"
	case seen.Path == loc.Scope.Lessons:
		return "promoted"
	}
	return "graduated"
}

// Describe returns a location as FILE:LINE.
func (loc *Locator) Describe(seen *Location) string {
	return fmt.Sprintf("%s:%d", loc.Show(seen.Path), seen.Line)
}
