// Package codeedit compares two versions of source code, for edits that are plain without following data:
// a default or a constant that moves, and a check that is taken out or switched off.
package codeedit

import (
	"cmp"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/fact"
)

// File is one source file before and after a change.
type File struct {
	Was, Now *scope.File
	Library  *library.Library
	// HasFewer reports whether the change as a whole leaves fewer of some text. What has only moved does not count.
	HasFewer func(written string) bool
}

// walk visits every node, with the classes and functions that it stands in.
func walk(n *syntax.Node, within []*syntax.Node, visit func(n *syntax.Node, within []*syntax.Node)) {
	visit(n, within)
	if n.Is(syntax.Class) || n.Is(syntax.Func) {
		within = append(within[:len(within):len(within)], n)
	}
	n.Each(func(child *syntax.Node) { walk(child, within, visit) })
}

// pathOf names a place by what it stands in, such as "Agent.run".
func pathOf(within []*syntax.Node) string {
	var names []string
	for _, n := range within {
		if name := cmp.Or(n.Name, n.Text); name != "" && name != "__init__" && name != "constructor" {
			names = append(names, name)
		}
	}
	return strings.Join(names, ".")
}

func headerOf(kind, id, name, owner string, file *scope.File, n *syntax.Node) fact.Header {
	h := fact.Header{Kind: kind, ID: id, Name: name, File: file.Path, Owner: owner}
	h.Mark("self", text.NewIndex(file.Text).Span(n.Start, n.End))
	return h
}
