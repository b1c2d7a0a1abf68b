package secret

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// ownerReach is how far before a field the name of its object may stand.
const ownerReach = 2000

var (
	itemEndChars   = text.CharsOf("\"'\\")
	indicatorChars = text.CharsOf(digits + "+-")
	labelGapChars  = text.CharsOf(" \t\r\n\"'\\:=")
)

// nextItem returns where the item of a list starts that follows the one ending at
// offset end, or the length of src.
func nextItem(src string, end int) int {
	at := blankChars.Skip(src, itemEndChars.Skip(src, end))
	comma := strings.HasPrefix(src[at:], ",")
	if comma {
		at++
	}
	start := skipComments(src, at)
	switch {
	case comma:
		return start
	case strings.HasPrefix(src[start:], "- ") && strings.Contains(src[at:start], "\n"):
		return start + len("- ")
	}
	return len(src)
}

// skipComments passes white space and a few comments.
func skipComments(src string, at int) int {
	const longestComments = 400
	near := src[:min(len(src), at+longestComments)]
	for at = spaceChars.Skip(near, at); text.HasAnyPrefix(near[at:], "#", "//") && spaceChars.At(near, at-1); {
		end := strings.IndexByte(near[at:], '\n')
		if end < 0 {
			break
		}
		at = spaceChars.Skip(near, at+end)
	}
	return at
}

// valueBelow reads a YAML scalar that starts on the line after offset at, with or
// without a header such as ">-".
func valueBelow(src string, at int) literal {
	if text.HasAnyPrefix(src[at:], "|", ">") {
		at = indicatorChars.Skip(src, at+1)
	}
	start := skipComments(src, at)
	if !blankChars.At(src, start-1) || !strings.Contains(src[at:start], "\n") {
		return literal{}
	}
	return wordOnLine(src, start)
}

// wordOnLine reads the value at offset start, if it is alone on its line and is not a key.
func wordOnLine(src string, start int) literal {
	end := quotedValueChars.Skip(src, start)
	after := blankChars.Skip(src, end)
	if end == start || src[end-1] == ':' || strings.ContainsAny(src[start:end], ",;()[]{}") ||
		after < len(src) && !text.HasAnyPrefix(src[after:], "\n", "\r", "#") {
		return literal{}
	}
	return literal{start: start, end: end, below: true}
}

// appendWrapped adds the lines that carry on the value in m. Each is a match of its
// own, because a mask must leave line ends alone.
func appendWrapped(found []Match, src string, m Match) []Match {
	indent := src[blankChars.SkipBack(src, m.Start, ownerReach)-1 : m.Start]
	for {
		at := m.End
		if strings.HasPrefix(src[at:], "\r") {
			at++
		}
		if !strings.HasPrefix(src[at:], indent) {
			return found
		}
		line := wordOnLine(src, at+len(indent))
		if line.end == 0 || !tokenChars.All(line.in(src)) {
			return found
		}
		m.Start, m.End = line.start, line.end
		found = append(found, m)
	}
}

// ownerOf returns the name of the property that has a field at offset at.
func ownerOf(src string, at int) string {
	before := src[max(0, at-ownerReach):at]
	open := unclosedBrace(before)
	if open < 0 {
		return lastName(parentLine(before))
	}
	// A list of parameters names each one in a field.
	if field := labelGapChars.Skip(before, open+1); strings.HasPrefix(before[field:], "name") {
		start := labelGapChars.Skip(before, field+len("name"))
		return before[start:nameChars.Skip(before, start)]
	}
	return lastName(before[:open])
}

func unclosedBrace(s string) int {
	depth := 0
	for i := len(s) - 1; i >= 0; i-- {
		switch s[i] {
		case '}':
			depth++
		case '{':
			depth--
			if depth < 0 {
				return i
			}
		}
	}
	return -1
}

// parentLine returns the nearest line that is indented less than the last line of
// s, or opens a TOML table.
func parentLine(s string) string {
	start := strings.LastIndexByte(s, '\n') + 1
	indent := blankChars.Skip(s, start) - start
	for start > 0 {
		end := start - 1
		start = strings.LastIndexByte(s[:end], '\n') + 1
		line, _, _ := strings.Cut(s[start:end], "#")
		if trimmed := strings.TrimSpace(line); trimmed != "" && (blankChars.Skip(line, 0) < indent || line[0] == '[') {
			return strings.TrimSuffix(trimmed, "]")
		}
	}
	return ""
}

func lastName(s string) string {
	name := nameBefore(s, labelGapChars.SkipBack(s, len(s), longestName))
	return name[strings.LastIndexByte(name, '.')+1:]
}
