package lessonfile

import (
	"slices"
	"strings"
)

// Written returns the statements that an edit added to a file, each without its marker, date and tag.
func Written(before, after string) (written []Lesson) {
	had := textsOf(open(before).passages())
	for _, p := range open(after).passages() {
		if had[p.text] > 0 {
			had[p.text]--
		} else {
			written = append(written, p.lesson())
		}
	}
	return written
}

func textsOf(passages []passage) map[string]int {
	counts := map[string]int{}
	for _, p := range passages {
		counts[p.text]++
	}
	return counts
}

func (p passage) lesson() Lesson {
	l, isEntry := parseEntry(p.text)
	if !isEntry {
		l = withTag(bullet().ReplaceAllString(p.text, ""))
	}
	l.Line, l.lines = p.start+1, p.end-p.start
	return l
}

// Resembling returns the statements that are a lesson's own words, or most of them, the most alike first.
func Resembling(l Lesson, statements []Lesson) []Lesson {
	own, alike := read(l.Text).words, map[int]float64{}
	var found []Lesson
	for _, other := range statements {
		alike[other.Line] = likeness(own, read(other.Text).words)
		if strings.Contains(other.Text, l.Text) {
			alike[other.Line] = 1
		}
		if alike[other.Line] > overlap {
			found = append(found, other)
		}
	}
	slices.SortStableFunc(found, func(a, b Lesson) int { return int(1000 * (alike[b.Line] - alike[a.Line])) })
	return found
}

// Successor returns what a person has made of a statement that is in then and no longer in now: one that is new
// and resembles it, or else one that has taken its place and its date. Known statements are accounted for otherwise.
func Successor(l Lesson, then, now string, known func(text string) bool) (Lesson, bool) {
	fresh := slices.DeleteFunc(Written(then, now), func(other Lesson) bool { return known(other.Text) })
	if alike := Resembling(l, fresh); len(alike) > 0 {
		return alike[0], true
	}
	// Its place is just after the nearest passage above it that is still there.
	was, is, at := open(then).passages(), open(now).passages(), 0
	for _, above := range slices.Backward(was) {
		if i := slices.IndexFunc(is, func(p passage) bool { return p.text == above.text }); above.start+1 < l.Line && i >= 0 {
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
