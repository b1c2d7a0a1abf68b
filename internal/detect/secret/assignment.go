package secret

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
)

var (
	bareValueChars   = text.CharsOf(alphanumeric + "_-.+/=~!@#$%^*:?")
	quotedValueChars = text.CharsOf(alphanumeric + "_-.+/=~!@#$%^*:?&|;,<>()[]{}")
	closerChars      = text.CharsOf(" \t\"'`\\]*")
	typeChars        = text.CharsOf(alphanumeric + "_&[]| ")
	fieldGapChars    = text.CharsOf(" \t\r\n,\"\\")
	fieldNameChars   = text.CharsOf(" \"\\")
)

// literal is a value as it is written.
type literal struct {
	start, end int
	quoted     bool
	// below is set if the value has a line to itself, under its name.
	below bool
}

func (l literal) in(src string) string { return src[l.start:l.end] }

func nameBefore(src string, end int) string {
	return src[nameChars.SkipBack(src, end, longestName):end]
}

// valueAfter returns the value given to the name or flag that ends at nameEnd, or
// an empty one.
func valueAfter(src string, nameEnd int) literal {
	at := skipOperator(src, nameEnd)
	if at == len(src) && isFlag(nameBefore(src, nameEnd)) {
		at = nextItem(src, nameEnd)
		if at == len(src) && blankChars.At(src, nameEnd) {
			at = nameEnd
		}
	}
	if at == len(src) {
		return literal{}
	}
	return unbolded(src, literalAt(src, at))
}

func isFlag(name string) bool { return strings.HasPrefix(name, "-") }

// skipOperator passes whatever joins a name to its value, and returns the length
// of src if nothing does.
func skipOperator(src string, nameEnd int) int {
	at := closerChars.Skip(src, nameEnd)
	rest := src[at:min(len(src), at+longestName)]
	inQuotes := quoteChars.At(src, nameEnd)
	if field := valueField(rest); field > 0 {
		return at + field
	}
	switch {
	case text.HasAnyPrefix(rest, ":=", "=>", "?=", "||", "??", "=="):
		return at + 2
	case strings.HasPrefix(rest, ":"):
		return at + 1 + typeBeforeEquals(rest[1:])
	case strings.HasPrefix(rest, ",") && inQuotes:
		return skipComments(src, at+1)
	case strings.HasPrefix(rest, "="), strings.HasPrefix(rest, ">") && at == nameEnd:
		return at + 1
	case inQuotes && text.HasAnyPrefix(rest, ") or ", ") || ", ") ?? "):
		return at + len(") or ")
	case at > nameEnd:
		if typed := typeBeforeEquals(src[at-1 : at+len(rest)]); typed > 0 {
			return at - 1 + typed
		}
	}
	return len(src)
}

// typeBeforeEquals returns the length of " str =" at the start of s, or 0.
func typeBeforeEquals(s string) int {
	end := typeChars.Skip(s, 0)
	if strings.HasPrefix(s[end:], "= ") && strings.HasPrefix(s, " ") && text.ContainsAny(s[:end], "str", "Str") {
		return end + 1
	}
	return 0
}

// valueField returns the length of `, "value":` at the start of s, or 0. Lists of
// variables keep a name and its value in two fields like that.
func valueField(s string) int {
	start := fieldGapChars.Skip(s, 0)
	if !strings.HasPrefix(s[start:], "value") {
		return 0
	}
	if end := fieldNameChars.Skip(s, start+len("value")); text.HasAnyPrefix(s[end:], ":", "=") {
		return end + 1
	}
	return 0
}

// literalAt reads the value that starts at or just after offset at.
func literalAt(src string, at int) literal {
	if strings.HasPrefix(src[at:], "** ") { // the end of a bold label
		at += len("** ")
	}
	opening := spaceChars.Skip(src, at)
	if text.HasAnyPrefix(src[opening:], `b"`, `b'`, `r"`, `r'`) {
		opening++
	}
	if text.HasAnyPrefix(src[opening:], `"""`, "'''") {
		start := spaceChars.Skip(src, opening+3)
		end := quotedValueChars.Skip(src, start)
		if strings.HasPrefix(src[spaceChars.Skip(src, end):], src[opening:opening+3]) {
			return literal{start: start, end: end, quoted: true}
		}
	}
	if quoteChars.At(src, opening) {
		end := quotedValueChars.Skip(src, opening+1)
		// A string that goes on past a space is a sentence, or was closed by this quote.
		endsLine := text.HasAnyPrefix(src[end:], "\n", "\r") && alnumChars.At(src, opening+1)
		if !quoteChars.At(src, end) && !endsLine {
			return literal{start: end, end: end}
		}
		return literal{start: opening + 1, end: end, quoted: true}
	}
	start := blankChars.Skip(src, at)
	if text.HasAnyPrefix(src[start:], "|", ">", "\n", "\r", "# ") && strings.HasSuffix(src[:at], ":") {
		return valueBelow(src, start)
	}
	end := bareValueChars.Skip(src, start)
	if text.HasAnyPrefix(src[end:], "(", "[", "{") {
		return literal{start: end, end: end}
	}
	return literal{start: start, end: start + len(strings.TrimRight(src[start:end], ".:?"))}
}
