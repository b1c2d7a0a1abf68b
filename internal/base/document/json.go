package document

import (
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// ParseJSON reads JSON, with or without comments and trailing commas. A file
// with no value gives nil. Errors are *text.Error.
func ParseJSON(src string) (*Node, error) {
	hasValue, tooDeepAt := surveyJSON(src)
	if tooDeepAt >= 0 {
		return nil, depthError(src, tooDeepAt)
	}
	if !hasValue {
		return nil, nil
	}
	// The line end closes a comment on the last line.
	value, err := hujson.Parse([]byte(src + "\n"))
	if err != nil {
		var line int
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &line) // without one, the error is put on line 1
		parts := strings.SplitN(err.Error(), ": ", 3)
		cause, _, _ := strings.Cut(parts[len(parts)-1], "\n")
		if strings.HasPrefix(cause, "invalid literal") {
			cause = "a value is misspelt, or a string is not closed or has a bad escape"
		}
		return nil, syntaxError("JSON", min(line, lineAt(src, len(strings.TrimRight(src, "\n")))), cause)
	}
	return fromJSON(src, &value), nil
}

// surveyJSON reports whether src holds more than comments, and where it first nests too deeply, or -1.
// It runs before the parser, which recurses without a limit.
func surveyJSON(src string) (hasValue bool, tooDeepAt int) {
	depth := 0
	skipPast := func(from int, end string) int {
		if n := strings.Index(src[from:], end); n >= 0 {
			return from + n + len(end) - 1
		}
		return len(src)
	}
	for i := 0; i < len(src); i++ {
		switch c := src[i]; {
		case c == ' ' || c == '\n' || c == '\t':
			continue
		case strings.HasPrefix(src[i:], "//"):
			i = skipPast(i, "\n")
			continue
		case strings.HasPrefix(src[i:], "/*") && strings.Contains(src[i+2:], "*/"):
			i = skipPast(i+2, "*/")
			continue
		case c == '/':
			return true, -1 // the parser stops here
		case c == '"':
			for i++; i < len(src) && src[i] != '"'; i++ {
				if src[i] == '\\' {
					i++
				}
			}
		case c == '{' || c == '[':
			depth++
			if depth > MaxDepth {
				return true, i
			}
		case c == '}' || c == ']':
			depth--
		}
		hasValue = true
	}
	return hasValue, -1
}

func fromJSON(src string, v *hujson.Value) *Node {
	n := &Node{Start: v.StartOffset, End: v.EndOffset}
	switch value := v.Value.(type) {
	case *hujson.Object:
		n.Kind = Object
		n.Children = make([]*Node, len(value.Members))
		for i := range value.Members {
			name := &value.Members[i].Name
			child := fromJSON(src, &value.Members[i].Value)
			child.KeyStart, child.KeyEnd = name.StartOffset, name.EndOffset
			child.Key = unquoteJSON(src[name.StartOffset:name.EndOffset])
			n.Children[i] = child
		}
		n.keepLast()
	case *hujson.Array:
		n.Kind = Array
		n.Children = make([]*Node, len(value.Elements))
		for i := range value.Elements {
			n.Children[i] = fromJSON(src, &value.Elements[i])
		}
	case hujson.Literal:
		raw := src[n.Start:n.End]
		switch value.Kind() {
		case '"':
			n.Kind, n.Text = String, unquoteJSON(raw)
		case '0':
			n.Kind, n.Text = Number, raw
		case 't', 'f':
			n.Kind, n.Text = Bool, raw
		}
	}
	return n
}

func unquoteJSON(quoted string) string {
	if !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1]
	}
	return hujson.Literal(quoted).String()
}
