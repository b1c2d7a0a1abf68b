package flow

import (
	"slices"

	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/code/taint"
	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/review/fact"
)

// This file finds the async functions that block by way of a helper. What a tool reaches is found on the tool's own walk.

func (r *reader) blockingHelpers(s *taint.Summary) {
	fn := s.Function
	if !fn.Node.Has(syntax.Async) || fn.File.Language != syntax.Python || len(r.reached[fn]) > 0 || code.IsScript(fn.File.Path) {
		return
	}
	for _, call := range s.Calls {
		if way := r.wayToBlock(call, 1); way != nil && r.project.isAgent(fn.File) {
			r.lapse(taint.Site{In: fn, Node: call.Node, Name: call.Callee.Name}, "blocks_event_loop", "", way)
		}
	}
}

// wayToBlock returns the steps from a call to a wait for the network or the clock, or nil.
// A subprocess does not count, since a helper's is mostly over at once.
func (r *reader) wayToBlock(call taint.Call, depth int) []fact.Step {
	callee := call.Callee
	mayRunElsewhere := call.IsCallback || call.Offloaded || call.Node.Has(syntax.Awaited) || len(callee.Node.Decorators) > 0
	if mayRunElsewhere || callee.Node.Has(syntax.Async) || depth >= nearWay {
		return nil
	}
	s := r.Known(callee)
	for _, use := range s.Uses {
		if blocks(use) && use.Class != "subprocess" && use.Block.Catch == nil {
			return []fact.Step{r.step(callee, use.Node, use.Name, "it waits in "+use.Name)}
		}
	}
	for _, next := range s.Calls {
		if way := r.wayToBlock(next, depth+1); way != nil {
			return slices.Insert(way, 0, r.step(callee, next.Node, next.Callee.Name, "it calls "+nameOf(next.Callee)))
		}
	}
	return nil
}
