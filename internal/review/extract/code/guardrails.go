package code

import (
	"maps"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// This file finds the checks that stand around a whole agent.

// guardrails adds each one that an agent is given.
func (r *reader) guardrails(f source.File, pair constant.Value) {
	given := pair.With(pair.Value)
	members := []constant.Value{given}
	if list := given.Resolve(); list.Is(syntax.List) {
		members = list.Positional()
	}
	for _, member := range members {
		if name := member.LastName(); name != "" && member.File() == pair.File() {
			f.Add(&fact.Check{Class: "guardrail", Holds: true}, f.Local(pair.Name), name, r.span(member))
		}
	}
}

// graph is the steps of an agent that is built with add_node and add_edge.
type graph struct {
	nodes map[string]constant.Value
	edges map[string][]string
}

const (
	start    = "START"
	anywhere = "*"
)

// graphs adds the steps that check what the agent is sent or says, and whether they are on its way.
func (r *reader) graphs(root constant.Value) {
	if !text.ContainsAny(root.File().Text, "add_node(", "addNode(") {
		return
	}
	g := graph{nodes: map[string]constant.Value{}, edges: map[string][]string{}}
	root.Walk(func(n *syntax.Node) bool {
		if n.Is(syntax.Call) {
			g.add(root.With(n))
		}
		return true
	})
	if g.edges[start] == nil {
		return // it is put together elsewhere
	}
	reached := g.reached()
	for _, name := range slices.Sorted(maps.Keys(g.nodes)) {
		if r.library.Says("moderating", name) {
			step := &fact.Check{Class: "step", Holds: reached[name] || reached[anywhere]}
			r.main.Add(step, "step "+name, name, r.span(g.nodes[name]))
		}
	}
}

func (g graph) add(call constant.Value) {
	from := nodeName(call.Argument(0))
	switch call.Callee() {
	case "add_node":
		g.nodes[from] = call.Argument(0)
	case "set_entry_point":
		g.edges[start] = append(g.edges[start], from)
	case "add_edge":
		g.edges[from] = append(g.edges[from], nodeName(call.Argument(1)))
	case "set_conditional_entry_point":
		g.edges[start] = append(g.edges[start], anywhere)
	case "add_conditional_edges":
		targets := call.Argument(2).Resolve()
		if !targets.IsLiteral() {
			g.edges[from] = append(g.edges[from], anywhere)
			return
		}
		for _, item := range targets.Items {
			if item.Is(syntax.Pair) {
				item = item.Value
			}
			g.edges[from] = append(g.edges[from], nodeName(targets.With(item)))
		}
	}
}

func nodeName(v constant.Value) string {
	name := v.AsName()
	if name == "" {
		name = v.LastName()
	}
	return strings.Replace(name, "__start__", start, 1)
}

func (g graph) reached() map[string]bool {
	reached := map[string]bool{start: true}
	for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
		for _, next := range g.edges[queue[0]] {
			if !reached[next] {
				reached[next] = true
				queue = append(queue, next)
			}
		}
	}
	return reached
}
