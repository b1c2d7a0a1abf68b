package shell

import (
	"regexp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/prose"
)

// token is a name, a string, a mark or a pair of brackets, in any of the
// languages that scripts are written in. They agree on that much.
type token struct {
	span
	kind  tokenKind
	text  string  // of a string, what stands between its quotes; of brackets, the opening one
	inner []token // what stands between brackets
}

type tokenKind uint8

const (
	nameToken tokenKind = iota + 1
	stringToken
	bracketsToken
	markToken
)

const (
	stringSyntax = `"""(?s:.*?)"""|'''(?s:.*?)'''|"(?:[^"\\\n]|\\(?s:.))*"|'(?:[^'\\\n]|\\(?s:.))*'|` + "`[^`]*`"
	otherSyntax  = `[\w$]+|::|\?\.|->|=>|:=|[=!<>+]=+|[^ \t\r]`
)

var (
	hashTokens     = text.Pattern(`#.*|` + stringSyntax + `|` + otherSyntax)
	slashTokens    = text.Pattern(`//.*|/\*(?s:.*?)\*/|` + stringSyntax + `|` + otherSyntax)
	slashLanguages = text.SetOf(`js mjs cjs jsx ts mts cts tsx javascript typescript node nodejs deno bun ts-node
		go rs rust java kt kts swift cs c cpp php dart groovy scala`)
)

func tokenSyntax(language string) *regexp.Regexp {
	if slashLanguages[language] {
		return slashTokens()
	}
	return hashTokens()
}

func isComment(written string) bool {
	return len(written) > 1 && (written[0] == '#' || written[0] == '/')
}

// Comments returns what the comments of a script say. The language is its extension or its interpreter.
func Comments(source, language string) []prose.Passage {
	var comments []prose.Passage
	for _, at := range tokenSyntax(language).FindAllStringIndex(source, -1) {
		if written := source[at[0]:at[1]]; isComment(written) {
			said := strings.TrimLeft(written, "#/*")
			comments = append(comments, prose.Passage{Start: at[1] - len(said), End: at[1], Text: said})
		}
	}
	return comments
}

// maxBrackets bounds nesting. Deeper brackets are taken as plain marks.
const maxBrackets = 100

// tokensOf returns the tokens of a part of source, without its comments.
func tokensOf(source string, within span, language string) []token {
	open := []token{{}}
	add := func(t token) { open[len(open)-1].inner = append(open[len(open)-1].inner, t) }
	closeAt := func(end int) {
		closed := open[len(open)-1]
		closed.end = end
		open = open[:len(open)-1]
		add(closed)
	}
	for _, match := range tokenSyntax(language).FindAllStringIndex(source[within.start:within.end], -1) {
		at := span{within.start + match[0], within.start + match[1]}
		written := source[at.start:at.end]
		switch first := written[0]; {
		case isComment(written):
		case len(written) > 1 && strings.IndexByte("\"'`", first) >= 0:
			quotes := 1
			if len(written) >= 6 && first != '`' && written[1] == first {
				quotes = 3
			}
			add(token{span: at, kind: stringToken, text: written[quotes : len(written)-quotes]})
		case nameChars[first] || first == '$':
			add(token{span: at, kind: nameToken, text: written})
		case strings.IndexByte("([{", first) >= 0 && len(open) < maxBrackets:
			open = append(open, token{span: at, kind: bracketsToken, text: written})
		case strings.IndexByte(")]}", first) >= 0 && len(open) > 1:
			closeAt(at.end)
		default:
			add(token{span: at, kind: markToken, text: written})
		}
	}
	for len(open) > 1 {
		closeAt(within.end)
	}
	return open[0].inner
}

func (t token) isMark(marks ...string) bool {
	return t.kind == markToken && slices.Contains(marks, t.text)
}

// opens reports whether the token is a pair of brackets of one kind.
func (t token) opens(bracket string) bool { return t.kind == bracketsToken && t.text == bracket }

// tokenAt returns tokens[i], or a token of no kind beyond either end.
func tokenAt(tokens []token, i int) token {
	if i < 0 || i >= len(tokens) {
		return token{}
	}
	return tokens[i]
}

// inside returns where the text of a string stands.
func (t token) inside() span {
	quotes := (t.end - t.start - len(t.text)) / 2
	return span{t.start + quotes, t.end - quotes}
}
