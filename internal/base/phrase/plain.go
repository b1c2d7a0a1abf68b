package phrase

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"
)

// colourCode matches a terminal's control sequence, as it is or as JSON writes it.
var colourCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\x1b|\\+u001[bB])(?:\[[0-9;:?]*[A-Za-z]|\(B)`)
})

// WithoutColours drops the codes with which a program colours its output or moves the cursor.
func WithoutColours(s string) string {
	if !strings.Contains(s, "\x1b") && !strings.Contains(s, `\u001`) {
		return s
	}
	return colourCode().ReplaceAllString(s, "")
}

// Plain returns a text as a person reads it: with no colour codes and, if it is JSON, with no escapes in its strings.
// Otherwise the first word of a line would be joined to the n before it.
func Plain(s string) string { return WithoutColours(unescaped(s)) }

func unescaped(s string) string {
	start := strings.TrimSpace(s)
	if !strings.Contains(s, `\`) || !strings.ContainsAny(start[:1], `{["`) {
		return s
	}
	var out strings.Builder
	for {
		before, rest, isQuoted := strings.Cut(s, `"`)
		out.WriteString(before)
		if !isQuoted {
			return out.String()
		}
		end := closingQuote(rest)
		value := rest[:end]
		if strings.Contains(value, `\`) && json.Unmarshal([]byte(`"`+value+`"`), &value) == nil && json.Valid([]byte(value)) {
			value = unescaped(value) // a tool's result is often JSON inside a string
		}
		out.WriteString(`"` + value + `"`)
		s = rest[min(end+1, len(rest)):]
	}
}

// closingQuote returns the offset of the first quote that is not escaped, or the text's length.
func closingQuote(s string) int {
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '"':
			return i
		}
	}
	return len(s)
}
