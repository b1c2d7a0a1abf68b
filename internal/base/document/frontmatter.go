package document

import (
	"errors"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// FrontMatter is the YAML block that opens a Markdown file.
type FrontMatter struct {
	Present bool
	Fields  *Node
	Body    int // offset of the text after the block
	// Unquoted holds the fields that strict YAML refuses and that were read as
	// plain text instead, as most skill loaders do.
	Unquoted []*Node
}

var (
	opening    = text.Pattern(`\A\s*---[ \t]*\n`)
	closing    = text.Pattern(`(?m)^(?:---|\.\.\.)[ \t]*$\n?`)
	fieldStart = text.Pattern(`(?m)^([A-Za-z_][\w.-]*)[ \t]*:(?:[ \t\x{a0}]+|$)`)
)

// ParseFrontMatter reads the block, with positions in the whole of src.
func ParseFrontMatter(src string) (FrontMatter, error) {
	open := opening().FindStringIndex(src)
	if open == nil {
		return FrontMatter{}, nil
	}
	end := closing().FindStringIndex(src[open[1]:])
	if end == nil {
		if at := fieldStart().FindStringIndex(src[open[1]:]); at == nil || at[0] > 0 {
			return FrontMatter{}, nil // a horizontal rule
		}
		return FrontMatter{}, &text.Error{
			Line:  lineAt(src, open[1]-1),
			Cause: "the front matter is never closed",
			Hint:  "end it with a line of three dashes",
		}
	}
	matter := FrontMatter{Present: true, Body: open[1] + end[1]}
	block := blank(src[:open[1]]) + src[open[1]:open[1]+end[0]]
	fields, err := ParseYAML(block)
	if isPastLimit(err) {
		return FrontMatter{}, err
	}
	if err != nil {
		fields, matter.Unquoted = parseEachField(block)
		if fields == nil {
			return FrontMatter{}, err
		}
	}
	if fields != nil && fields.Kind != Object {
		return FrontMatter{}, nil // prose between two rules
	}
	matter.Fields = fields
	return matter, nil
}

// isPastLimit reports whether err is about a limit, such as MaxDepth, and not about syntax.
// Such a block must not be parsed field by field, which would take the refused part for plain text.
func isPastLimit(err error) bool {
	fault, ok := errors.AsType[*text.Error](err)
	return ok && fault.Hint != syntaxHint
}

// parseEachField recovers from prose that YAML cannot take unquoted, such as
// "description: Use when: …". It gives nil if a nested block is broken.
func parseEachField(block string) (fields *Node, unquoted []*Node) {
	starts := fieldStart().FindAllStringSubmatchIndex(block, -1)
	if len(starts) == 0 || len(starts) > 200 {
		return nil, nil
	}
	fields = &Node{Kind: Object, Start: starts[0][0], End: len(block)}
	for i, at := range starts {
		end := len(block)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		if one, err := ParseYAML(blank(block[:at[0]]) + block[at[0]:end]); err == nil {
			fields.Children = append(fields.Children, one.Members()...)
			continue
		}
		raw := strings.TrimRight(block[at[1]:end], " \n")
		if raw == "" || raw[0] == '\n' {
			return nil, nil
		}
		value := strings.Join(strings.Fields(raw), " ")
		if plain, err := strconv.Unquote(value); err == nil {
			value = plain
		}
		field := &Node{
			Kind: String, Text: value, Start: at[1], End: at[1] + len(raw),
			Key: block[at[2]:at[3]], KeyStart: at[2], KeyEnd: at[3],
		}
		fields.Children = append(fields.Children, field)
		unquoted = append(unquoted, field)
	}
	fields.keepLast()
	return fields, unquoted
}

// blank replaces text with spaces and keeps its lines and length.
func blank(s string) string {
	out := []byte(s)
	for i, c := range out {
		if c != '\n' {
			out[i] = ' '
		}
	}
	return string(out)
}
