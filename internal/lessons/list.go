package lessons

import (
	"context"
	"slices"

	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/project"
)

// ListedLesson is a live lesson, with what is known of it.
type ListedLesson struct {
	lessonfile.Lesson
	Age  int                `json:"age_days"`
	Via  lessonfile.Via     `json:"via,omitempty"`
	From *lessonfile.Origin `json:"from,omitempty"`
	Rule string             `json:"rule,omitempty"`
}

// LessonList is a scope's file.
type LessonList struct {
	Scope   string         `json:"scope"`
	File    string         `json:"file"`
	Cap     int            `json:"cap"`
	Notes   []string       `json:"notes,omitempty"`
	Lessons []ListedLesson `json:"lessons"`
}

// List returns the live lessons, or those in the archive.
func List(ctx context.Context, proj *project.Project, in InScope, archived bool) (*LessonList, error) {
	list := &LessonList{Lessons: []ListedLesson{}}
	done, err := editScope(ctx, proj, in, toRead, func(e *scopeEdit) error {
		path := e.Scope.Lessons
		list.Cap = e.Scope.Cap
		if archived {
			path, list.Cap = e.Scope.Archive, 0
		}
		list.File = e.Show(path)
		records := e.Records()
		for _, l := range lessonfile.Parse(e.Read(path)) {
			listed := ListedLesson{Lesson: l, Age: l.Age(e.Time)}
			if i := indexOfRecord(records, l.Text); i >= 0 {
				listed.Via, listed.From, listed.Rule = records[i].Via, records[i].From, records[i].RuleID()
			}
			listed.Text = secret.Mask(l.Text)
			list.Lessons = append(list.Lessons, listed)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	list.Scope, list.Notes = done.Scope, done.Notes
	return list, nil
}

// indexOfRecord returns the index of the record of a lesson with some text, or -1.
func indexOfRecord(records []lessonfile.Record, words string) int {
	return slices.IndexFunc(records, func(r lessonfile.Record) bool { return r.Text() == words })
}
