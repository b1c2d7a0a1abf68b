package lessonfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// sameTitle lets "Care Preferences" stand for "Care Preferences & Personality".
func sameTitle(a, b string) bool {
	x, y := text.Words(a), text.Words(b)
	shorter := min(len(x), len(y))
	return slices.Equal(x, y) || shorter >= 2 && slices.Equal(x[:shorter], y[:shorter])
}

// Learned is the section that lessons go to where no other is named.
const Learned = "Lessons learned"

// Insert adds a line at the end of a section, and creates the section if need be. With no section, the line ends the file.
// Where a lead-in such as "Do not:" would change the line's meaning, the line goes above that, or under a heading of its own.
func Insert(content, section, line string) string {
	d := openDocument(content)
	section = strings.Join(strings.Fields(section), " ")
	start, end := d.section(section)
	type place struct {
		at    int
		lines []string
	}
	under := func(heading string) place {
		if end == 0 {
			return place{end, []string{heading, "", line}}
		}
		return place{end, []string{"", heading, "", line}}
	}
	var places []place
	switch {
	case start >= 0:
		places = []place{{end, []string{line}}, {start + 1, []string{line}}}
	case section == "":
		places = []place{{end, []string{line}}, under("## " + Learned), under("# " + Learned)}
	default:
		places = []place{under("## " + section), under("# " + section)}
	}
	if learned, _ := d.section(Learned); section == "" && learned >= 0 && d.isGoverned(end, line) {
		return Insert(content, Learned, line)
	}
	free := slices.IndexFunc(places, func(p place) bool { return !d.isGoverned(p.at, p.lines...) })
	chosen := places[max(0, free)]
	d.insert(chosen.at, chosen.lines...)
	return d.String()
}

// section returns the index of a section's title, and the index after its last line that is not blank.
// If there is no such section, start is -1 and end is that of the whole file.
func (d *document) section(name string) (start, end int) {
	lines := d.parse()
	start = slices.IndexFunc(lines, func(l line) bool { return l.isTitle() && name != "" && sameTitle(l.title, name) })
	end = len(lines)
	if start >= 0 {
		if next := slices.IndexFunc(lines[start+1:], func(l line) bool { return l.isTitle() || l.text == "---" }); next >= 0 {
			end = start + 1 + next
		}
	}
	for end > start+1 && d.plain(end-1) == "" {
		end--
	}
	return start, end
}

// isGoverned reports whether the last of some new lines would be negated or limited at a place.
func (d *document) isGoverned(at int, lines ...string) bool {
	trial := &document{lines: slices.Clone(d.lines), ending: d.ending}
	trial.insert(at, lines...)
	parsed := trial.parse()
	passages := passagesOf(parsed)
	i := slices.IndexFunc(passages, func(p passage) bool { return p.start == at+len(lines)-1 })
	return i >= 0 && contextsOf(parsed, passages)[i].governs()
}

// Drop removes the statement that a lesson supersedes, and its line if that held nothing else.
func Drop(content string, old Match) string {
	d := openDocument(content)
	passages := d.passages()
	for i, p := range passages {
		sentences := statementsIn(p.text)
		if p.start+1 != old.Line || !slices.Contains(sentences, old.Text) {
			continue
		}
		written := strings.Join(d.lines[p.start:p.end], "")
		clear(d.lines[p.start:p.end])
		if len(sentences) > 1 {
			d.lines[p.start] = withoutSentence(written, old.Text, sentences[len(sentences)-1] == old.Text)
		} else if leadIn, isLast := lastUnderLeadIn(passages, i); isLast { // a "Do not:" left alone would negate what comes next
			clear(d.lines[leadIn.start:leadIn.end])
		}
	}
	return d.String()
}

// lastUnderLeadIn returns the lead-in above passage i, if that passage is the only item of its list.
func lastUnderLeadIn(passages []passage, i int) (passage, bool) {
	goesOn := i+1 < len(passages) && passages[i+1].isItem && passages[i+1].start <= passages[i].end+1
	if i == 0 || goesOn || !passages[i].isItem {
		return passage{}, false
	}
	above := passages[i-1]
	return above, above.end+1 >= passages[i].start && endsInColon().MatchString(above.text) && len(statementsIn(above.text)) == 1
}

// DropEmptySections removes the headings that an edit added, where nothing is left under them.
func DropEmptySections(before, after, current string) string {
	d := openDocument(current)
	for _, line := range Added(before, after) {
		if isTitle(line) && d.indexFrom(0, line) >= 0 {
			d.dropIfEmpty(line)
		}
	}
	return d.String()
}

// withoutSentence removes a sentence with the space after it, or with the space before it if it is the last.
func withoutSentence(written, sentence string, isLast bool) string {
	pattern := strings.Join(strings.Fields(regexp.QuoteMeta(sentence)), `\s+`)
	if isLast {
		pattern = `\s*` + pattern
	} else {
		pattern += `\s*`
	}
	return regexp.MustCompile(pattern).ReplaceAllLiteralString(written, "")
}
