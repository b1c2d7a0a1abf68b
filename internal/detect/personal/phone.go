package personal

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

var (
	// International; North American with separators; national with a trunk 0 and separators; or North American with only its 1.
	phoneShape = text.Pattern(`\+\d(?:[ .()-]{0,2}\d){7,14}\b|(?:\b1[ .-])?(?:\(\d{3}\) ?|\b\d{3}[ .-])\d{3}[ .-]\d{4}\b|` +
		`\b0\d{1,4}(?:[ -]\d{2,8}){1,4}\b|\b1[2-9]\d{9}\b`)
	// numberChars are what a phone number is made of, after any plus sign.
	numberChars = text.CharsOf(digits + " .()-")
)

// maskPhone keeps the first and last four characters. In a file's path, the result still matches the number as a shell pattern.
func maskPhone(number string) string {
	const shown = 4
	characters := []rune(number)
	first := shown
	if len(characters) < 10 {
		first = 1
	}
	return string(characters[:first]) + "***" + string(characters[len(characters)-shown:])
}

// withPhones adds the phone numbers that only their shape gives away to those found, and merges any that overlap.
func withPhones(s string, found []Number, known func(string) Kind) []Number {
	others := len(found)
	for start, end := range phoneStretches(s) {
		for _, at := range phoneShape().FindAllStringIndex(s[start:end], -1) {
			phone := Number{Start: start + at[0], End: start + at[1], Kind: Phone}
			phone.Value = strings.Map(onlyDigit, s[phone.Start:phone.End])
			isBare := len(phone.Value) == phone.End-phone.Start
			if isPhone(s, phone) && (!isBare || known == nil || known(phone.Value) != product) {
				found = append(found, phone)
			}
		}
	}
	if len(found) == others {
		return found
	}
	slices.SortStableFunc(found, func(a, b Number) int { return cmp.Compare(a.Start, b.Start) })
	apart := found[:1]
	for _, next := range found[1:] {
		switch last := &apart[len(apart)-1]; {
		case next.Start >= last.End:
			apart = append(apart, next)
		case next.Kind == Phone && last.Kind == Phone, next.Kind == product:
			last.End = max(last.End, next.End)
		case last.Kind == product:
			*last = next
		default: // the mask that shows less covers both
			last.End = max(last.End, next.End)
			if last.Kind == Phone && s[last.Start] != '+' {
				last.Kind = next.Kind
			}
		}
	}
	return apart
}

func onlyDigit(r rune) rune {
	if r < '0' || r > '9' {
		return -1
	}
	return r
}

// phoneStretches yields the only parts of s that can have a phone number's shape, since the pattern
// is slow. Each has a byte to spare on either side, which shows whether a word ends there.
func phoneStretches(s string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for at := 0; at < len(s); at++ {
			if !digitChars[s[at]] {
				continue
			}
			start := numberChars.SkipBack(s, at, at)
			from := max(0, start-1)
			// The digits of an escape such as \u8bdd are no part of a number.
			if escape := strings.LastIndexByte(s[max(0, start-5):start], '\\'); escape >= 0 {
				if word := wordStart(s, max(0, start-5)+escape+1); word >= start {
					start, from = word, word
					at = max(at, word)
				}
			}
			firstGroup := digitChars.Skip(s, at) - at
			at = numberChars.Skip(s, at)
			count := countDigits(s[start:at])
			fits := start > 0 && s[start-1] == '+' || count >= 10 && (count > firstGroup || count == 11)
			if fits && !yield(from, min(len(s), at+1)) {
				return
			}
		}
	}
}

func isPhone(s string, n Number) bool {
	before, after := s[:n.Start], s[n.End:]
	switch {
	case s[n.Start] == '+':
		return n.End-n.Start >= 10
	case len(n.Value) < 10 || len(n.Value) > 13:
		return false
	case text.HasAnyPrefix(after, ":", "-") && alnumChars.At(after, 1),
		strings.HasSuffix(before, "-") && alnumChars.At(before, len(before)-2):
		return false // a date and time, or part of a longer id
	}
	return labelBefore(s, n.Start) != product
}
