// Package phrase divides text into the words that a search compares, and finds a run of them.
// Both databases index these words, so a search means the same on each.
package phrase

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Phrase is some words that must come together and in order. Letter case, and whatever lies between words, do not count.
type Phrase []string

// Parse returns the words of a text.
func Parse(s string) (p Phrase) {
	for _, word := range Words(s) {
		p = append(p, word)
	}
	return p
}

// Span is a stretch of a text, in bytes.
type Span struct{ Start, End int }

// Find yields the places where a text has the phrase. They do not overlap.
func (p Phrase) Find(s string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		if len(p) == 0 {
			return
		}
		var words []string
		var starts []int
		for span, word := range Words(s) {
			words = append(words, word)
			starts = append(starts, span.Start)
			first := len(words) - len(p)
			if first < 0 || !slices.Equal(words[first:], p) {
				continue
			}
			if !yield(Span{starts[first], span.End}) {
				return
			}
			words, starts = words[:0], starts[:0]
		}
	}
}

// First returns the first place where a text has the phrase.
func (p Phrase) First(s string) (Span, bool) {
	for span := range p.Find(s) {
		return span, true
	}
	return Span{}, false
}

// Words yields each word's place, and its folded form, which has only letters, digits and their marks.
func Words(s string) iter.Seq2[Span, string] {
	return func(yield func(Span, string) bool) {
		for start := 0; start < len(s); {
			r, size := utf8.DecodeRuneInString(s[start:])
			if !unicode.IsLetter(r) && !unicode.IsNumber(r) {
				start += size
				continue
			}
			end := start + wordLength(s[start:])
			if !yield(Span{start, end}, fold(s[start:end])) {
				return
			}
			start = end
		}
	}
}

// longNumber is how many digits make a word of their own, so that 3289292 finds W3289292.
const longNumber = 4

// unspaced are the scripts that put no space between words. Each of their characters counts as a word.
var unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}

// wordLength returns the length of the word that s starts with.
func wordLength(s string) int {
	if digits := leadingDigits(s); digits >= longNumber {
		return digits
	}
	isSingle := false
	for i, r := range s {
		switch {
		case r >= utf8.RuneSelf && unicode.IsMark(r):
		case isSingle, !unicode.IsLetter(r) && !unicode.IsNumber(r), leadingDigits(s[i:]) >= longNumber:
			return i
		case r >= utf8.RuneSelf && unicode.In(r, unspaced...):
			if i > 0 {
				return i
			}
			isSingle = true
		}
	}
	return len(s)
}

func leadingDigits(s string) (count int) {
	for count < len(s) && '0' <= s[count] && s[count] <= '9' {
		count++
	}
	return count
}

// longestWord is how many bytes of a word are compared. An index takes no word of any length.
const longestWord = 100

// plainI is for Turkish, whose dotted capital and dotless small i are not folded to their other case.
var plainI = strings.NewReplacer("i\u0307", "i", "ı", "i")

func fold(word string) string {
	if utf8.RuneCountInString(word) == len(word) {
		return strings.ToLower(word[:min(len(word), longestWord)])
	}
	word = plainI.Replace(norm.NFC.String(cases.Fold().String(word)))
	return strings.ToValidUTF8(word[:min(len(word), longestWord)], "")
}
