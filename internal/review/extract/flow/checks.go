package flow

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/detect/effect"
	"github.com/septet/septet/internal/review/fact"
)

// This file finds what a tool asks before it acts: whether writing is switched on, whether a person agrees, and who is calling.

var gateLists = [][2]string{{"read_only_gate", "read-only"}, {"approval_gate", "approval"}, {"access_gate", "access"}}

// refusalsOn returns those of a function that a tool reaches by some way.
func (r *reader) refusalsOn(way []fact.Step, fn *scope.Function) []fact.Refusal {
	refusals := slices.Clone(r.checksOf(fn))
	for i, refusal := range refusals {
		refusals[i].Gone = refusal.Gone || slices.ContainsFunc(way, func(call fact.Step) bool { return r.Other.hasFewer(call.Name + "(") })
	}
	return refusals
}

// checksOf returns the decorators, calls and tests by which a function can refuse to go on.
func (r *reader) checksOf(fn *scope.Function) []fact.Refusal {
	checks, known := r.checks[fn]
	if known {
		return checks
	}
	// exit is the statement that refuses. While that stays, a test has only been reworded.
	consider := func(n, exit *syntax.Node, names ...string) {
		for _, list := range gateLists {
			if slices.ContainsFunc(names, func(name string) bool { return r.Library.HasPhrase(list[0], name) }) {
				written := fn.File.Source(n)
				step := r.step(fn, n, list[1], text.Clip(written, 60))
				isGone := r.Other.hasFewer(written) && r.Other.hasFewer(fn.File.Source(exit))
				checks = withChecks(checks, []fact.Refusal{{Step: step, Gone: isGone}})
				return
			}
		}
	}
	for _, decorator := range fn.Node.Decorators {
		consider(decorator, decorator, append(r.testedBy(r.At(fn.Outer, decorator)), decorator.LastName())...)
	}
	for _, block := range r.Known(fn).Graph.Blocks {
		for _, step := range block.Steps {
			name := step.LastName()
			if step.Is(syntax.Call) && (r.Library.Says("checking", name) || r.Library.Says("approval_gate", name)) {
				consider(step, step, step.LastName())
			}
		}
	}
	own(fn.Node.Body, func(n *syntax.Node) {
		if n.Is(syntax.If) && n.Target != nil && (refuses(n.Body) || refuses(n.Else)) {
			branch := n.Body
			if !refuses(branch) {
				branch = n.Else
			}
			consider(n.Target, branch[len(branch)-1], namesIn(append([]*syntax.Node{n.Target}, n.Items...))...)
		}
	})
	r.checks[fn] = checks
	return checks
}

// testedBy returns the names in the tests by which a decorator's wrapper can refuse.
func (r *reader) testedBy(decorator constant.Value) (names []string) {
	if decorator.Is(syntax.Call) {
		decorator = decorator.With(decorator.Target)
	}
	if fn := decorator.Resolve(); fn.Is(syntax.Func) {
		fn.Walk(func(n *syntax.Node) bool {
			if n.Is(syntax.If) && n.Target != nil && refuses(n.Body) {
				names = append(names, namesIn([]*syntax.Node{n.Target})...)
			}
			return true
		})
	}
	return names
}

func refuses(branch []*syntax.Node) bool {
	return len(branch) > 0 && (branch[len(branch)-1].Is(syntax.Raise) || branch[len(branch)-1].Is(syntax.Return))
}

func namesIn(nodes []*syntax.Node) (names []string) {
	own(nodes, func(n *syntax.Node) {
		if n.Is(syntax.Name) || n.Is(syntax.Member) {
			names = append(names, n.Name)
		} else if n.Is(syntax.String) && !strings.Contains(n.Text, " ") {
			names = append(names, n.Text)
		}
	})
	return names
}

// withChecks keeps the first of each class.
func withChecks(checks, more []fact.Refusal) []fact.Refusal {
	for _, added := range more {
		if !hasCheck(checks, added.Name) {
			checks = append(slices.Clip(checks), added)
		}
	}
	return checks
}

func hasCheck(checks []fact.Refusal, class string) bool {
	return slices.ContainsFunc(checks, func(c fact.Refusal) bool { return c.Name == class })
}

// fewestSiblings is how many of a file's writing tools must make a check before it is the rule there.
// Tests of access differ from tool to tool more than the others do.
var fewestSiblings = map[string]int{"read-only": 2, "approval": 2, "access": 3}

// compareSiblings gives each writing tool the checks that it lacks, where at most one in five does.
func (r *reader) compareSiblings() {
	writers := map[string][]*fact.Tool{}
	for _, t := range r.Tools {
		if r.followed[t] && t.Effect().Rank() >= effect.Write.Rank() {
			writers[t.File] = append(writers[t.File], t)
		}
	}
	for _, siblings := range writers {
		for _, list := range gateLists {
			noteMissing(siblings, list[1])
		}
	}
}

func noteMissing(siblings []*fact.Tool, class string) {
	lacks := func(t *fact.Tool) bool { return !hasCheck(t.Checks, class) }
	having := slices.DeleteFunc(slices.Clone(siblings), lacks)
	if len(having) < fewestSiblings[class] || len(siblings)-len(having) > max(1, len(siblings)/5) {
		return
	}
	example := having[0].Checks[slices.IndexFunc(having[0].Checks, func(c fact.Refusal) bool { return c.Name == class })]
	for _, t := range siblings {
		// To ask before deleting, and not before creating, is a choice.
		isMilder := class == "approval" && t.Effect().Rank() < having[0].Effect().Rank()
		if lacks(t) && !isMilder && !t.NeedsApproval {
			t.MissingChecks = append(t.MissingChecks, example.Step)
		}
	}
}
