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
	// code holds what runs at each step, and what chooses the next. branches are the calls that add such a choice.
	code     map[string][]constant.Value
	branches []constant.Value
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
	g := graph{nodes: map[string]constant.Value{}, edges: map[string][]string{}, code: map[string][]constant.Value{}}
	var visit func(v constant.Value)
	visit = func(v constant.Value) {
		if v.Is(syntax.Call) {
			g.add(v)
		} else if v.Function() != nil {
			v = v.Inside()
		}
		v.Each(func(child *syntax.Node) { visit(v.With(child)) })
	}
	visit(root)
	r.cycles(root, g)
	if g.edges[start] == nil {
		return // it is put together elsewhere
	}
	reached := g.reached(start)
	for _, name := range slices.Sorted(maps.Keys(g.nodes)) {
		if r.library.Says("moderating", name) {
			step := &fact.Check{Class: "step", Holds: reached[name] || reached[anywhere]}
			r.main.Add(step, "step "+name, name, r.span(g.nodes[name]))
		}
	}
}

func (g *graph) add(call constant.Value) {
	from := nodeName(call.Argument(0))
	switch call.Callee() {
	case "add_node":
		g.nodes[from] = call.Argument(0)
		g.code[from] = append(g.code[from], call.Positional()...)
	case "set_entry_point":
		g.edges[start] = append(g.edges[start], from)
	case "add_edge":
		g.edges[from] = append(g.edges[from], nodeName(call.Argument(1)))
	case "set_conditional_entry_point":
		g.edges[start] = append(g.edges[start], anywhere)
	case "add_conditional_edges":
		g.code[from] = append(g.code[from], call.Argument(1))
		g.branches = append(g.branches, call)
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

// reached returns the steps that one leads to, which include itself only if there is a way back.
func (g *graph) reached(from string) map[string]bool {
	reached := map[string]bool{}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		for _, next := range g.edges[queue[0]] {
			if !reached[next] {
				reached[next] = true
				queue = append(queue, next)
			}
		}
	}
	return reached
}
