package code

import (
	"slices"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/detect/effect"
	"github.com/septet/septet/internal/review/fact"
)

// This file finds the ways in which a read-only mode picks tools from outside them.

// namesIn returns the items of a list or a set.
func namesIn(list constant.Value) []constant.Value {
	if list.Is(syntax.Call) {
		list = list.Argument(0)
	}
	if !list.Is(syntax.List) {
		return nil
	}
	return list.Positional()
}

// readOnlyList adds the tools in a list of those that only read, whose names plainly say otherwise.
func (r *reader) readOnlyList(name string, list constant.Value) {
	for _, item := range namesIn(list) {
		tool := item.AsName()
		inferred := effect.Infer(effect.Tool{Name: tool})
		if tool != "" && inferred.Plain && inferred.Class != effect.Read {
			lapse := &fact.Lapse{Class: "listed_as_read_only", Detail: name, Tools: []string{tool}}
			r.main.Add(lapse, lapse.Class+" "+tool, tool, r.span(item))
		}
	}
}

// writersList notes the tools in a list of those that write, if the file has a read-only mode that could refuse them.
func (r *reader) writersList(list constant.Value) {
	if text.ContainsAny(text.Lower(r.main.Text), "readonly", "read_only") {
		for _, item := range namesIn(list) {
			r.withheld[item.AsName()] = item
		}
	}
}

// registeredIfWritable notes a tool that is defined under a test of a read-only mode.
func (r *reader) registeredIfWritable(name string, v constant.Value, parents []*syntax.Node) {
	i := slices.IndexFunc(parents, func(n *syntax.Node) bool {
		return n.Is(syntax.If) && n.Target != nil && r.library.HasPhrase("read_only_gate", v.With(n.Target).Source())
	})
	if i >= 0 {
		r.withheld[name] = v.With(parents[i].Target)
	}
}

// addReadOnlyChecks gives the file's tools the checks that were noted for them.
func (r *reader) addReadOnlyChecks() {
	for _, tool := range fact.Only[*fact.Tool](r.main.Facts) {
		if at, ok := r.withheld[tool.Name]; ok {
			place := fact.Member{Part: fact.Part{Name: "read-only", Span: r.span(at)}, File: r.main.Path}
			tool.Checks = append(tool.Checks, fact.Refusal{Step: fact.Step{Member: place, Text: text.Clip(at.Source(), 60)}})
		}
	}
}
