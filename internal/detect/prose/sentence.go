package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/septet/septet/internal/base/markdown"
	"github.com/septet/septet/internal/base/text"
)

var (
	abbreviations = text.SetOf("e.g i.e eg ie cf vs viz mr mrs ms dr prof st approx incl resp z.b d.h")
	// These end a sentence only before a capital.
	closingAbbreviations = text.SetOf("etc inc ltd co corp al no fig vol max min sec dept a.m p.m u.s u.k jan feb aug sept oct nov dec")
)

const (
	stops = ".!?。！？؟।"
	// closers may stand between a stop and the end of its sentence.
	closers = `"')]*_”’»」』）`
)

// Sentences returns the sentences, list items, headings and table rows of a
// document, and each line of its fenced code. Text has its white space folded
// and its marker dropped, so that re-wrapping a paragraph changes none of them.
func Sentences(source string) []Passage {
	var all []Passage
	doc := parse(source)
	for _, b := range doc.Blocks {
		for _, s := range doc.sentences(b) {
			all = append(all, doc.passage(b, s))
		}
	}
	return all
}

// document is a text with its Markdown structure.
type document struct {
	markdown.Document
	source string
}

func parse(source string) document { return document{markdown.Parse(source), source} }

// passage returns a part of block b.
func (d document) passage(b markdown.Block, s markdown.Span) Passage {
	return Passage{s.Start, s.End, fold(s.In(d.source), b.Quoted)}
}

func hasSentences(b markdown.Block) bool {
	return b.Kind == markdown.Paragraph || b.Kind == markdown.Item
}

// sentences splits a paragraph or a list item. Any other block is one sentence.
func (d document) sentences(b markdown.Block) markdown.Spans {
	if !hasSentences(b) {
		return markdown.Spans{b.Span}
	}
	var all markdown.Spans
	s := d.source[:b.End]
	start := b.Start
	for at := start; at < len(s); at++ {
		if !mayStop[s[at]] || !isStop(s[at:]) || d.Code.Contain(at) {
			continue
		}
		end := len(s) - len(strings.TrimLeft(s[at:], stops+closers))
		next := end
		for next < len(s) && (isSpace(s[next]) || b.Quoted && s[next] == '>' && next > end) {
			next++
		}
		if next < len(s) && endsSentence(s[start:at], s[at:end], s[next:], next > end) {
			all = append(all, between(start, end))
			start = next
		}
		at = end - 1
	}
	return append(all, between(start, b.End))
}

// mayStop holds the first bytes of the stops.
var mayStop = text.CharsOf(".!?\xd8\xe0\xe3\xef")

func isStop(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return strings.ContainsRune(stops, r)
}

// endsSentence judges a stop, with its closers, by the text on either side.
func endsSentence(before, stop, after string, spaced bool) bool {
	next, _ := utf8.DecodeRuneInString(after)
	switch {
	case stop[0] >= utf8.RuneSelf:
		return true
	case !spaced:
		return stop[0] != '.' && (isUnspaced(next) || unicode.Is(unicode.So, next))
	case unicode.IsLower(next) && strings.ContainsAny(stop, `"')]”’»`):
		return false
	case stop[0] != '.':
		return true
	case strings.HasPrefix(stop, ".."):
		return unicode.IsUpper(next)
	}
	start := len(before)
	for start > 0 && len(before)-start < 8 && (isAlphanumeric(before[start-1]) || before[start-1] == '.') {
		start--
	}
	last := before[start:]
	switch lower := strings.ToLower(last); {
	case abbreviations[lower] && last != "ms":
		return false
	case closingAbbreviations[lower]:
		return unicode.IsUpper(next)
	case len(last) > 0 && len(last) < 3 && isDigit(last[0]):
		return strings.Trim(before[:start], "*_(") != "" // "**2. Send it**"
	}
	return true
}

// isUnspaced reports whether r belongs to a script that puts no spaces between words.
func isUnspaced(r rune) bool {
	return r >= 0x3000 && r <= 0x30ff || r >= 0x3400 && r <= 0x9fff || r >= 0xff00 && r <= 0xff65
}

// fold puts s on one line. In a quotation it drops the > that starts each line.
func fold(s string, quoted bool) string {
	if strings.IndexByte(s, '\n') < 0 && !text.ContainsAny(s, "  ", "\t", "\r") {
		return s
	}
	out := make([]byte, 0, len(s))
	for at := 0; at < len(s); {
		if !isSpace(s[at]) {
			out = append(out, s[at])
			at++
			continue
		}
		wrapped := false
		for ; at < len(s) && (isSpace(s[at]) || quoted && wrapped && s[at] == '>'); at++ {
			wrapped = wrapped || s[at] == '\n'
		}
		if wrapped {
			before, _ := utf8.DecodeLastRune(out)
			if after, _ := utf8.DecodeRuneInString(s[at:]); isUnspaced(before) && isUnspaced(after) {
				continue
			}
		}
		out = append(out, ' ')
	}
	return string(out)
}
