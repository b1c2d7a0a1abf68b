// Package shell reads commands, scripts and permission patterns. It runs
// nothing, and all offsets are bytes into the string given.
//
// Hazards follows downloads and private data through a script, LaunchOf says which
// package a command fetches and runs, and Breadth and Covers compare permission patterns.
package shell

import (
	"bytes"
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/septet/septet/internal/base/text"
)

// maxRepairs bounds how often one line is parsed.
const maxRepairs = 24

// filler stands in for a character that the parser is to take as part of a word.
const filler = '_'

// notShell matches what people write in commands although a shell would choke
// on it: a workflow's expression, a <placeholder>, and the & of an unquoted URL.
var notShell = text.Pattern(`\$\{\{[^{}\n]*\}\}|<[\w-]+>|\w&\w`)

// masked returns a copy of source for the parser. Every edit to it keeps its
// length, so that words can be read from the original.
func masked(source string) []byte {
	copied := []byte(source)
	if text.ContainsAny(source, "${{", "<", "&") {
		for _, at := range notShell().FindAllStringIndex(source, -1) {
			fill(copied[at[0]:at[1]], filler)
		}
	}
	return copied
}

func fill(part []byte, with byte) {
	for i := range part {
		part[i] = with
	}
}

func parse(source []byte) ([]*syntax.Stmt, error) {
	file, err := syntax.NewParser().Parse(bytes.NewReader(source), "")
	if err != nil {
		return nil, err
	}
	return file.Stmts, nil
}

// parseLoosely parses a line that may be prose or another language, by masking
// whatever the parser stops at. It edits the line.
func parseLoosely(line []byte) []*syntax.Stmt {
	for range maxRepairs {
		statements, err := parse(line)
		at := errorOffset(err)
		if err == nil || at >= len(line) {
			return statements
		}
		// An error about "name(" points at the name.
		if open := bytes.IndexByte(line[at:], '('); open >= 0 && strings.Contains(err.Error(), "(") {
			at += open
		}
		if line[at] == '(' || line[at] == ')' {
			line[at] = ' '
		} else {
			line[at] = filler
		}
	}
	for i, c := range line {
		if strings.IndexByte("()[]{}<>'\"`&", c) >= 0 {
			line[i] = ' '
		}
	}
	statements, _ := parse(line) // what is still no command holds none
	return statements
}

func errorOffset(err error) int {
	if fault, ok := errors.AsType[syntax.ParseError](err); ok {
		return int(fault.Pos.Offset())
	}
	if fault, ok := errors.AsType[syntax.LangError](err); ok {
		return int(fault.Pos.Offset())
	}
	return 0
}

// span is a range of bytes.
type span struct{ start, end int }

// textAt returns a part of the finder's source.
func (f *finder) textAt(at span) string { return f.source[at.start:at.end] }

// spanOf returns where a node stands in source.
func spanOf(source string, n syntax.Node) span {
	start := min(int(n.Pos().Offset()), len(source))
	return span{start, max(start, min(int(n.End().Offset()), len(source)))}
}

// unquoted returns the text of a word's parts without their quoting. An
// expansion stays as it is written, unless it is one of the known variables.
func unquoted(source string, parts []syntax.WordPart, known map[string]value) string {
	var out strings.Builder
	for _, part := range parts {
		at := spanOf(source, part)
		written := source[at.start:at.end]
		switch part := part.(type) {
		case *syntax.Lit:
			written = unescaped(written)
		case *syntax.SglQuoted:
			written = strings.TrimSuffix(written[strings.IndexByte(written, '\'')+1:], "'")
		case *syntax.DblQuoted:
			written = unquoted(source, part.Parts, known)
		case *syntax.ParamExp:
			if part.Param != nil && known[part.Param.Value].text != "" {
				written = known[part.Param.Value].text
			}
		}
		out.WriteString(written)
	}
	return out.String()
}

// escape leaves out letters, digits and dots, after which a backslash is part of a Windows path.
var escape = text.Pattern(`\\(?:\n|([^\w.]))`)

func unescaped(literal string) string {
	if !strings.Contains(literal, `\`) {
		return literal
	}
	return escape().ReplaceAllString(literal, "$1")
}
