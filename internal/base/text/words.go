package text

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words splits an identifier in any naming style into lower-case words:
// "getHTTPStatus" and "get-http_status" both give get, http, status.
func Words(name string) []string {
	if strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return wordsBeyondASCII(name)
	}
	if snake := Snake(name); snake != "" {
		return strings.Split(snake, "_")
	}
	return nil
}

func wordsBeyondASCII(name string) []string {
	var words []string
	runes := []rune(name)
	start := 0
	flush := func(end int) {
		if end > start {
			words = append(words, strings.ToLower(string(runes[start:end])))
		}
	}
	for i, r := range runes {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			flush(i)
			start = i + 1
		case i > start && unicode.IsUpper(r) &&
			(!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])):
			flush(i)
			start = i
		}
	}
	flush(len(runes))
	return words
}

// Snake respells an identifier in snake case, so that tables need one spelling of it.
func Snake(name string) string {
	// This is Words for ASCII, without its allocations: every name in a source file comes through here.
	var room [64]byte
	out := room[:0]
	unchanged := true
	inWord := false
	for i := range len(name) {
		c := name[i]
		if c >= utf8.RuneSelf {
			return strings.Join(wordsBeyondASCII(name), "_")
		}
		if !isLower(c) && !isUpper(c) && !IsDigit(c) {
			inWord = false
			unchanged = unchanged && c == '_'
			continue
		}
		startsWord := !inWord || isUpper(c) && (!isUpper(name[i-1]) || i+1 < len(name) && isLower(name[i+1]))
		if startsWord && len(out) > 0 {
			out = append(out, '_')
		}
		out = append(out, c|0x20) // lower case
		inWord = true
		unchanged = unchanged && !isUpper(c)
	}
	if unchanged && len(out) == len(name) {
		return name
	}
	return string(out)
}

func isLower(c byte) bool { return c >= 'a' && c <= 'z' }
func isUpper(c byte) bool { return c >= 'A' && c <= 'Z' }

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return c >= '0' && c <= '9' }

// Set is a fixed vocabulary.
type Set map[string]bool

// SetOf makes a Set from words separated by white space.
func SetOf(words string) Set {
	fields := strings.Fields(words)
	set := make(Set, len(fields))
	for _, word := range fields {
		set[word] = true
	}
	return set
}

// First returns the first of the words that is in the set, or "".
func (s Set) First(words []string) string {
	for _, word := range words {
		if s[word] {
			return word
		}
	}
	return ""
}

// Any reports whether one of the words is in the set.
func (s Set) Any(words []string) bool { return s.First(words) != "" }

// ContainsAny reports whether s contains one of the parts.
func ContainsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}

// HasAnyPrefix reports whether s starts with one of the prefixes.
func HasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// Head returns the first n bytes of s, or all of a shorter s. It may cut a character in two.
func Head(s string, n int) string { return s[:min(len(s), n)] }

// Tail returns the last n bytes of s, or all of a shorter s. It may cut a character in two.
func Tail(s string, n int) string { return s[max(0, len(s)-n):] }

// Lower folds ASCII letters only, so that offsets in the result hold for s too.
func Lower(s string) string {
	out := []byte(s)
	for i, c := range out {
		if isUpper(c) {
			out[i] = c + 'a' - 'A'
		}
	}
	return string(out)
}

// Clip puts s on one line of at most limit characters.
func Clip(s string, limit int) string {
	s = strings.Join(strings.Fields(s), " ")
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	return strings.TrimRight(string([]rune(s)[:limit-1]), " ") + "…"
}

// Number writes n for people: thousands are grouped, and fractions keep only
// the digits that matter.
func Number(n float64) string {
	if n < 0 {
		return "-" + Number(-n)
	}
	digits := 2
	for limit := 0.1; n != 0 && n < limit && digits < 6; limit /= 10 {
		digits++
	}
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(n, 'f', digits, 64), ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		whole = whole[:i] + "," + whole[i:]
	}
	return strings.TrimSuffix(whole+"."+strings.TrimRight(fraction, "0"), ".")
}

// Count writes a number with its noun, in the plural unless there is one.
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "x"), strings.HasSuffix(noun, "ch"):
		noun += "es"
	case strings.HasSuffix(noun, "y") && !strings.HasSuffix(noun, "ey") && !strings.HasSuffix(noun, "ay"):
		noun = noun[:len(noun)-1] + "ies"
	default:
		noun += "s"
	}
	return Number(float64(n)) + " " + noun
}
