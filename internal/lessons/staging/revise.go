package staging

import (
	"encoding/json"
	"slices"

	"github.com/septet/septet/internal/lessons/lessonfile"
)

// Reword puts a record's lesson in the place of one of a review's items.
func (a *Area) Reword(path, old string, now lessonfile.Record) error {
	return a.revise(path, func(v *View) {
		for _, items := range [][]string{v.Lessons, v.Corrections} {
			if i := slices.Index(items, old); i >= 0 {
				items[i] = now.Lesson
			}
		}
		v.Records = slices.DeleteFunc(v.Records, func(r lessonfile.Record) bool { return r.Lesson == old })
		v.Records = append(v.Records, now)
		if LessonText(old) != now.Text() {
			v.Discarded = append(v.Discarded, old)
		}
	})
}

// Discard takes items out of a review, and returns how many it still has.
func (a *Area) Discard(path string, items []string) (left int, err error) {
	isDiscarded := func(item string) bool { return slices.Contains(items, item) }
	err = a.revise(path, func(v *View) {
		hadLessons := len(v.Lessons) > 0
		v.Lessons = slices.DeleteFunc(v.Lessons, isDiscarded)
		v.Corrections = slices.DeleteFunc(v.Corrections, isDiscarded)
		if hadLessons && len(v.Lessons) == 0 { // or the corrections would become its items
			v.Discarded = append(v.Discarded, v.Corrections...)
			v.Corrections = v.Corrections[:0]
		}
		v.Discarded = append(v.Discarded, items...)
		left = len(v.Items())
	})
	return left, err
}

// revise changes a review's lessons, and keeps every other key, known or not.
func (a *Area) revise(path string, change func(*View)) error {
	var v View
	var keys map[string]json.RawMessage
	for _, into := range []any{&v, &keys} {
		if err := a.Decode(path, into); err != nil {
			return err
		}
	}
	change(&v)
	lists := map[string]any{"lessons": v.Lessons, "corrections": v.Corrections, "records": v.Records, "discarded": v.Discarded}
	for key, list := range lists {
		if encoded := Encode(list); encoded != "null\n" {
			keys[key] = json.RawMessage(encoded)
		}
	}
	a.Write(path, Encode(keys))
	return nil
}
