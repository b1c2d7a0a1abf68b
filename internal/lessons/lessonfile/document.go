package lessonfile

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// document is a file's lines, each with its own ending.
type document struct {
	mark   string // the byte order mark, if the file has one
	lines  []string
	ending string // for new lines
}

func openDocument(content string) *document {
	d := &document{ending: "\n"}
	if rest, marked := strings.CutPrefix(content, "\ufeff"); marked {
		d.mark = "\ufeff"
		content = rest
	}
	separator := "\n"
	switch feeds := strings.Count(content, "\n"); {
	case feeds == 0 && strings.Contains(content, "\r"):
		separator, d.ending = "\r", "\r"
	case 2*strings.Count(content, "\r\n") > feeds:
		d.ending = "\r\n"
	}
	d.lines = slices.DeleteFunc(strings.SplitAfter(content, separator), func(line string) bool { return line == "" })
	return d
}

func (d *document) String() string { return d.mark + strings.Join(d.lines, "") }

// plain returns a line as UTF-8, without its ending.
func (d *document) plain(i int) string {
	line, _ := text.Decode([]byte(strings.ReplaceAll(d.lines[i], "\x00", ""))) // the store refuses a file that cannot be decoded
	return strings.TrimRight(line, " \t\n")
}

func (d *document) insert(at int, lines ...string) {
	// The line above may lack an ending. In a file of LFs, a stray CR is not one.
	if at > 0 && !strings.HasSuffix(d.lines[at-1], d.ending[len(d.ending)-1:]) {
		d.lines[at-1] = strings.TrimSuffix(d.lines[at-1], "\r") + d.ending
	}
	for i, line := range lines {
		d.lines = slices.Insert(d.lines, at+i, strings.TrimRight(line, "\r\n")+d.ending)
	}
}

// passage is a line of prose, with those that an editor wrapped it onto.
type passage struct {
	start, end int // indexes of lines
	text       string
	isItem     bool // of a list
}

func (d *document) passages() []passage { return passagesOf(d.parse()) }

func passagesOf(lines []line) (all []passage) {
	for i, l := range lines {
		if l.isTitle() || l.text == "" {
			continue
		}
		content := strings.TrimSpace(l.text)
		if last := len(all) - 1; last >= 0 && all[last].end == i && continues(all[last].text, l.text) {
			all[last].end = i + 1
			all[last].text += " " + content
		} else {
			all = append(all, passage{start: i, end: i + 1, text: content, isItem: l.isItem})
		}
	}
	return all
}

var (
	opensItem   = text.Pattern(`^\s*(?:[-*+#|>]|\d+[.)]\s)`)
	midSentence = text.Pattern(`[\pL\d,;]$`)
	lowerCase   = text.Pattern(`^\p{Ll}`)
)

// continues reports whether a line is indented under the last, or carries on its sentence.
func continues(last, line string) bool {
	if line[0] == ' ' || line[0] == '\t' {
		return !opensItem().MatchString(line)
	}
	return lowerCase().MatchString(line) && midSentence().MatchString(last) && !opensItem().MatchString(last)
}

// locate returns a lesson with the passage's lines as its place.
func (p passage) locate(l Lesson) Lesson {
	l.Line = p.start + 1
	l.lines = p.end - p.start
	return l
}

func (d *document) lessons() (all []Lesson) {
	for _, p := range d.passages() {
		if l, ok := parseEntry(p.text); ok {
			all = append(all, p.locate(l))
		}
	}
	return all
}

// Parse returns the entries of a lessons file.
func Parse(content string) []Lesson { return openDocument(content).lessons() }

// Header opens a new lessons file.
const Header = "# Lessons\n"

// Append adds lessons after the last entry, so that whatever follows the list still does.
func Append(content string, lessons ...Lesson) string {
	if content == "" {
		content = Header
	}
	d := openDocument(content)
	at := len(d.lines)
	if all := d.lessons(); len(all) > 0 {
		at = all[len(all)-1].Line - 1 + all[len(all)-1].lines
	}
	if len(lessons) > 0 && d.isGoverned(at, lessons[0].Entry()) {
		for _, l := range lessons {
			content = Insert(content, Learned, l.Entry())
		}
		return content
	}
	for i, l := range lessons {
		d.insert(at+i, l.Entry())
	}
	return d.String()
}

// Remove takes out entries that Parse found in the same content.
func Remove(content string, lessons ...Lesson) string {
	d := openDocument(content)
	for _, l := range lessons {
		clear(d.lines[l.Line-1 : l.Line-1+l.lines])
	}
	return d.String()
}

// Find returns the first entry that has the wanted words, whatever its date and tag.
func Find(content, wanted string) (Lesson, bool) {
	words := strings.Fields(withTag(wanted).Text)
	for _, l := range Parse(content) {
		if slices.Equal(strings.Fields(l.Text), words) {
			return l, true
		}
	}
	return Lesson{}, false
}
