package flow

import (
	"cmp"
	"slices"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/code/taint"
)

// This file finds the loops in which a tool waits for something else to finish.

var (
	pauses     = text.Pattern(`(?i)\b(?:sleep|setTimeout|delay)\(`)
	asksIfDone = text.Pattern(`(?i)(?:status|state)\w*["'\])]*\s*(?:[=!]==?|(?:not )?in\b)|` +
		`[=!]= ["'](?:done|completed?|finished|running)["']`)
	mayStopSoon = text.Pattern(`(?i)\btime_?out|deadline|max_?[a-z]|\.Done\(\)|abort|signal|is_set\(`)
)

// endlessPolls finds a loop that sleeps and asks for a status again, with no clock or counter to end it.
func (r *reader) endlessPolls(fn *scope.Function, tool string, v visit) {
	own(fn.Node.Body, func(n *syntax.Node) {
		if !n.Is(syntax.Loop) || n.Text != "while" {
			return
		}
		written, condition := fn.File.Source(n), ""
		if n.Value != nil {
			condition = fn.File.Source(n.Value)
		}
		isBounded := text.ContainsAny(condition, "<", ">", "&&", " and ") || isCounted(slices.Concat(n.Items, n.Body))
		if isBounded || !pauses().MatchString(written) || !asksIfDone().MatchString(written) {
			return
		}
		// A request's own timeout does not end the loop.
		if !mayStopSoon().MatchString(requestTimeout().ReplaceAllString(written, "")) {
			r.lapse(taint.Site{In: fn, Node: cmp.Or(n.Value, n), Name: nameOf(fn)}, "endless_poll", tool, v.way)
		}
	})
}

var requestTimeout = text.Pattern(`\btimeout(?:=|: )[\w.]+`)
