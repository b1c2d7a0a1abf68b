package codeedit

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/fact"
)

// This file tells what could take the place of a check from what could not, and where the check stood.

// denial is how a check words its refusal if it is there for safety, and not for one feature.
var denial = text.Pattern(`(?i)access denied|not (?:allowed|permitted|authori[sz]ed)|forbidden|unauthori[sz]ed|traversal|\bescapes\b|` +
	`outside (?:of )?(?:the )?(?:allowed|workspace|root|sandbox)`)

// saysNo reports whether a statement returns a denial in words, or the refusing answer of a function that is named as a check.
func (f File) saysNo(file *scope.File, last *syntax.Node, within []*syntax.Node) bool {
	if len(within) == 0 || !last.Is(syntax.Return) {
		return false
	}
	if !last.Value.Is(syntax.Bool) {
		return denial().MatchString(file.Source(last))
	}
	name := within[len(within)-1].Name
	return f.isGuarding(name) && f.Library.Says("refusing", name) == (last.Value.Text == "true")
}

// mayProtect reports whether something that a function now calls or tests for the first time could do the job of a check.
// A log cannot, nor a plain call, nor what is left of a test that has been shortened.
func (f File) mayProtect(act string, was *body) bool {
	if slices.ContainsFunc(was.pieces, func(p piece) bool { return p.class == "check" && f.isPartOf(act, p.Node) }) {
		return false
	}
	return !f.Library.Words("log_levels")[strings.ToLower(act)] && !f.Library.Words("plain_calls")[text.Snake(act)]
}

// isPartOf reports whether a test is some of the alternatives of another.
func (f File) isPartOf(written string, test *syntax.Node) bool {
	if !test.Is(syntax.Binary) || test.Text != "||" {
		return false
	}
	return slices.ContainsFunc([]*syntax.Node{test.Target, test.Value}, func(side *syntax.Node) bool {
		return f.Was.Source(side) == written || f.isPartOf(written, side)
	})
}

// gapAt returns the line that now stands where something was cut.
func (f File) gapAt(edits []udiff.Edit, offset int) fact.Gap {
	shift := 0
	for _, edit := range edits {
		if edit.End > offset {
			offset = min(offset, edit.Start)
			break
		}
		shift += len(edit.New) - (edit.End - edit.Start)
	}
	source := strings.TrimRight(f.Now.Text, " \t\r\n")
	start := strings.LastIndexByte(source[:min(offset+shift, len(source))], '\n') + 1
	rest := strings.TrimLeft(source[start:], " \t\r\n")
	line, _, _ := strings.Cut(rest, "\n")
	start = len(source) - len(rest)
	span := text.NewIndex(f.Now.Text).Span(start, start+len(strings.TrimSpace(line)))
	return fact.Gap{Member: fact.Member{Part: fact.Part{Name: "gap", Span: span}, File: f.Now.Path}, IsInHead: true}
}
