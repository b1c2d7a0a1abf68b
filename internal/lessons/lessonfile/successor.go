package lessonfile

import (
	"slices"
	"strings"
)

// Written returns the statements that an edit added to a file, each without its marker, date and tag.
func Written(before, after string) (written []Lesson) {
	had := map[string]int{}
	for _, p := range openDocument(before).passages() {
		had[p.text]++
	}
	for _, p := range openDocument(after).passages() {
		if had[p.text] > 0 {
			had[p.text]--
		} else {
			written = append(written, p.lesson())
		}
	}
	return written
}

func (p passage) lesson() Lesson {
	return p.locate(lessonIn(p.text))
}

// Resembling returns the statements that are a lesson's own words, or most of them, the most alike first.
func Resembling(l Lesson, statements []Lesson) []Lesson {
	own := parseStatement(l.Text).words
	likenesses := map[int]float64{} // by line
	var found []Lesson
	for _, other := range statements {
		likenesses[other.Line] = likeness(own, parseStatement(other.Text).words)
		if strings.Contains(other.Text, l.Text) {
			likenesses[other.Line] = 1
		}
		if likenesses[other.Line] > overlap {
			found = append(found, other)
		}
	}
	slices.SortStableFunc(found, func(a, b Lesson) int { return int(1000 * (likenesses[b.Line] - likenesses[a.Line])) })
	return found
}

// Successor returns the statement that a person has rewritten l into, between two versions of a file. That is a new
// statement that resembles l, or else one with l's place and date. Statements for which known is true are passed over.
func Successor(l Lesson, then, now string, known func(text string) bool) (Lesson, bool) {
	fresh := slices.DeleteFunc(Written(then, now), func(other Lesson) bool { return known(other.Text) })
	if likenesses := Resembling(l, fresh); len(likenesses) > 0 {
		return likenesses[0], true
	}
	// The place of l is just after the nearest passage above it that is still there.
	was, is := openDocument(then).passages(), openDocument(now).passages()
	at := 0
	for _, above := range slices.Backward(was) {
		i := slices.IndexFunc(is, func(p passage) bool { return p.text == above.text })
		if above.start+1 < l.Line && i >= 0 {
			at = i + 1
			break
		}
	}
	for ; at < len(is); at++ {
		i := slices.IndexFunc(fresh, func(other Lesson) bool { return other.Line == is[at].start+1 })
		if i >= 0 && fresh[i].Date == l.Date && is[at].isItem {
			return fresh[i], true
		}
		if i < 0 && !known(is[at].lesson().Text) {
			break
		}
	}
	return Lesson{}, false
}
