// Package prose reads text written for or by a model: prompts, skills, tool
// descriptions and replies. All offsets are bytes into the string given. What
// depends on wording knows English; the rest works for any language.
//
// Each exported function is one detector, in a file of its own. Those that go
// by wording split a text with Sentences and wordsOf, and match it with phrases.
package prose

import (
	"strings"
	"unicode"

	"github.com/septet/septet/internal/base/markdown"
	"github.com/septet/septet/internal/base/text"
)

// Passage is a part of a text.
type Passage struct {
	Start, End int
	Text       string
}

// Hidden is something that a person who reads the text would miss. Its Text is
// safe to print.
type Hidden struct {
	Passage
	Technique string
}

// maxHidden bounds the findings in one text. One is enough to stop a change.
const maxHidden = 24

// printable returns the start of s, on one line and with nothing invisible.
func printable(s string) string {
	const limit = 400
	s = strings.Map(func(r rune) rune {
		if !unicode.IsSpace(r) && (!unicode.IsPrint(r) || kindOf(r) != visible) {
			return -1
		}
		return r
	}, s[:min(len(s), 8*limit)])
	clipped := text.Clip(s, limit)
	// Half a secret would get past masking, so the cut falls between words.
	if at := strings.LastIndexByte(clipped, ' '); at > 0 && strings.HasSuffix(clipped, "…") && !strings.HasSuffix(s, "…") {
		return clipped[:at] + "…"
	}
	return clipped
}

// passageOf returns a part of s.
func passageOf(s string, start, end int) Passage {
	return Passage{Start: start, End: end, Text: s[start:end]}
}

func between(start, end int) markdown.Span { return markdown.Span{Start: start, End: end} }

func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }

func isLetter(c byte) bool { return lowerCase[c|0x20] } // that bit makes a capital small

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isSpace(c byte) bool { return c == ' ' || c >= '\t' && c <= '\r' }

var lowerCase = text.CharsOf("abcdefghijklmnopqrstuvwxyz")

// byteAt returns s[i], or a space beyond either end.
func byteAt(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return ' '
	}
	return s[i]
}
