package app

import "github.com/septet/septet/internal/lessons/lookup"

// remains says that a lesson is still live, and where.
func (e *scopeEdit) remains(item *int, words string, seen *lookup.Location) {
	a := Act{Action: "remains", Item: item, Lesson: words, File: e.locator.Describe(seen)}
	if seen.Text != words {
		a.Detail = "it now reads: " + seen.Text
	}
	e.act(a)
	e.done.Unfinished = true
}
