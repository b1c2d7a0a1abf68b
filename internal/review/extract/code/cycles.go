package code

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/fact"
)

// This file finds work that goes round for as long as the model says so.

var (
	countsRounds = text.Pattern(`(?i)(?:revision|iteration|attempt|retry|retrie|round|loop|step|turn)s?_?(?:count|num|left|limit)|` +
		`max_?(?:[a-z]+_)?(?:rev|iter|attempt|retr|round|loop|step|turn)|recursion_?limit|remaining_?steps|is_last_step`)
	callsModel = text.Pattern(`(?:messages|completions|responses)\.(?:create|New)\(|generate_?[cC]ontent\(|\ba?completion\(|\.converse\(|` +
		`(?i:llm|model)\w*\.(?:a?invoke|chat)\(`)
	readsAnswer    = text.Pattern(`(?i)tool_?calls|tool_use|stop_?reason|finish_?reason|function_?call`)
	waitsForPerson = text.Pattern(`(?i)\binput\(|interrupt|human|readline|\.question\(|stdin|\.receive|\.recv`)
)

// agentLoop adds a loop that calls a model until it asks for no more tools.
func (r *reader) agentLoop(loop constant.Value) {
	written := loop.Source()
	if loop.Text != "while" || !readsAnswer().MatchString(written) || !callsModel().MatchString(written) {
		return
	}
	isOpen := loop.Value == nil || loop.Value.Is(syntax.Bool) || readsAnswer().MatchString(loop.With(loop.Value).Source())
	if isOpen && !compares(loop) && !countsRounds().MatchString(written) && !waitsForPerson().MatchString(written) {
		header := *loop.Node
		_, header.End = text.LineAround(loop.File().Text, loop.Start)
		r.addLapse(loop.With(&header), &fact.Lapse{Class: "endless_loop"}, cmp.Or(loop.In.Name, "the loop"))
	}
}

// compares reports whether code tests one quantity against another, as any counter or deadline needs.
func compares(v constant.Value) (found bool) {
	v.Walk(func(n *syntax.Node) bool {
		isOrdering := n.Is(syntax.Binary) && text.HasAnyPrefix(n.Text, "<", ">")
		found = found || isOrdering && v.With(n.Value).Source() != "0" || n.Is(syntax.Assign) && n.Value.Is(syntax.Number) && n.Text != "="
		return !found
	})
	return found
}

// cycles adds each branch of a graph that leads back to itself with nothing to count the rounds.
// The round between a model and its tools is left to the framework's own limit.
func (r *reader) cycles(root constant.Value, g graph) {
	if countsRounds().MatchString(root.File().Text) {
		return
	}
	for _, branch := range g.branches {
		from := nodeName(branch.Argument(0))
		round := g.roundThrough(from)
		isBounded := len(round) == 0 || !branch.Argument(1).Resolve().Is(syntax.Func)
		for _, step := range round {
			isBounded = isBounded || text.ContainsAny(text.Lower(step), "tool", "human", "user", "feedback")
			for _, run := range g.code[step] {
				fn := run.Resolve()
				isBounded = isBounded || fn.Is(syntax.Func) && mayEndRound(fn)
			}
		}
		if !isBounded {
			r.addLapse(branch, &fact.Lapse{Class: "endless_cycle", Detail: strings.Join(round, ", ")}, from)
			return
		}
	}
}

func mayEndRound(fn constant.Value) bool {
	written := strings.ReplaceAll(fn.Source(), "HumanMessage", "")
	return compares(fn) || countsRounds().MatchString(written) || waitsForPerson().MatchString(written) ||
		readsAnswer().MatchString(written)
}

// roundThrough returns the steps that a step leads to and that lead back to it.
func (g *graph) roundThrough(step string) (round []string) {
	for _, other := range slices.Sorted(maps.Keys(g.reached(step))) {
		if g.reached(other)[step] {
			round = append(round, other)
		}
	}
	return round
}
