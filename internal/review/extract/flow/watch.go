package flow

import (
	"strconv"

	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/code/taint"
)

// Watched are the expressions that the base of a change hides or cuts short, by file and text.
// Whoever wrote that knew them to be secret or large, so both sides follow them as sources.
type Watched map[[2]string]taint.Class

// Add notes those of one file of the base, whose path in the head may be another.
func (w Watched) Add(file *scope.File, headPath string, known *library.Library) {
	file.Root.Walk(func(n *syntax.Node) bool {
		subject, class := watchedIn(file, n, known)
		for subject.Is(syntax.Call) { // what was sorted or turned into text first
			if subject.Target.Is(syntax.Member) {
				subject = subject.Target.Target
			} else {
				subject = append(subject.Items[:len(subject.Items):len(subject.Items)], nil)[0]
			}
		}
		if subject.Is(syntax.Name) || subject.Is(syntax.Member) || subject.Is(syntax.Index) {
			w[[2]string{file.Path, file.Source(subject)}] = class
			w[[2]string{headPath, file.Source(subject)}] = class
		}
		return true
	})
}

func watchedIn(file *scope.File, n *syntax.Node, known *library.Library) (*syntax.Node, taint.Class) {
	isBound := func(bound *syntax.Node) bool {
		const large = 20
		number, _ := strconv.Atoi(bound.Text) // anything else is 0
		return bound.Is(syntax.Number) && number >= large || known.Says("bounds", file.Source(bound))
	}
	switch name := n.LastName(); {
	case n.Is(syntax.Index) && n.Text == ":" && n.Value != nil && isBound(n.Value):
		return n.Target, taint.Capped
	case !n.Is(syntax.Call) || len(n.Items) == 0:
	case (name == "slice" || name == "substring") && isBound(n.Items[len(n.Items)-1]):
		return n.Target.Target, taint.Capped
	case known.Says("redacting", name):
		return n.Items[0], taint.Redacted
	case known.Says("capping", name):
		return n.Items[0], taint.Capped
	}
	return nil, taint.Given
}
