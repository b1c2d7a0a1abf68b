package lessonfile

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/markdown"
	"github.com/septet/septet/internal/base/text"
)

// line is a line of a document, as Markdown reads it.
type line struct {
	text      string // empty in front matter, a comment or a fence
	title     string // of the section that the line opens
	rank      int    // of that section: its heading's level, or labelRank
	underline int    // the level that an underline on the next line gives it
	isItem    bool   // it opens a list item
}

func (l line) isTitle() bool { return l.rank > 0 }

// isTitle reports whether a line opens a section, when it is read alone.
func isTitle(written string) bool {
	return slices.ContainsFunc(openDocument(written).parse(), line.isTitle)
}

// A plain-text file has labels in place of headings, such as "CANNOT DO:".
var label = text.Pattern(`^[A-Z][A-Z ]{2,}(?:\(.*\))?:$`)

// parse returns one entry for each of the document's lines.
func (d *document) parse() []line {
	lines := make([]line, len(d.lines))
	var joined strings.Builder
	for i := range lines {
		lines[i].text = d.plain(i)
		joined.WriteString(strings.ReplaceAll(lines[i].text, "\n", " ") + "\n") // a stray CR ends no line here
	}
	source := joined.String()
	doc, hidden := parseClosed(source)
	next := 0
	for i := range lines {
		l := &lines[i]
		start, end := next, next+len(l.text)
		next = end + 1
		_, block := doc.BlockFrom(start)
		startsHere := block.Start >= start && block.Start < end && !block.Quoted
		switch {
		case l.text == "" || hidden.Contain(end):
			l.text = ""
		case startsHere && block.Kind == markdown.Item:
			l.isItem = true
		case startsHere && block.Kind == markdown.Heading && block.Start > start+block.Indent:
			if indentOf(l.text) < 4 { // indented further, it is an example
				l.title, l.rank = block.In(source), block.Level
			}
		case label().MatchString(l.text):
			l.title, l.rank = strings.TrimSuffix(l.text, ":"), labelRank
		case block.End == end && !block.Quoted:
			l.underline = block.Level
		}
	}
	return lines
}

// parseClosed also returns the front matter, comments and fences. One that is
// never closed counts for its first line only, or it would hide every later lesson.
func parseClosed(source string) (doc markdown.Document, hidden markdown.Spans) {
	if end := markdown.FrontMatterEnd(source); end > 0 {
		_, end = text.LineAround(source, end)
		hidden = append(hidden, markdown.Span{End: end + 1})
		source = strings.Repeat("\n", end) + source[end:]
	}
	source += "\n" // only what is never closed reaches over this blank line
	for {
		doc = markdown.ParseWithComments(source)
		found := doc.Comments
		for _, fence := range doc.Fences {
			found = append(found, fence.Span)
		}
		unclosed := slices.IndexFunc(found, func(s markdown.Span) bool { return s.End == len(source) })
		if unclosed < 0 {
			hidden = append(hidden, found...)
			slices.SortFunc(hidden, func(a, b markdown.Span) int { return a.Start - b.Start })
			return doc, hidden
		}
		// Its marker is put out of use for the rest of the text. There are three markers, so the text is parsed at most four times.
		start := found[unclosed].Start
		_, end := text.LineAround(source, start)
		hidden = append(hidden, markdown.Span{Start: start, End: end + 1})
		source = source[:start] + strings.ReplaceAll(source[start:], source[start:start+3], "...")
	}
}
