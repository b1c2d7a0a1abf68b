package codeedit

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/fact"
)

// body is the code of one function, or of a file outside its functions.
type body struct {
	// checks are the tests, calls, decorators and arguments that can refuse.
	checks []*syntax.Node
	// dead are the tests that a literal decides.
	dead []*syntax.Node
	// acts holds what it calls and tests, and names all that it names.
	acts, names text.Set
}

// Checks returns the checks that the change switches off, or takes out with nothing in their place.
func (f File) Checks() (pairs []fact.Pair) {
	order, after := f.bodiesOf(f.Now)
	_, before := f.bodiesOf(f.Was)
	for _, owner := range order {
		was, now := before[owner], after[owner]
		if was == nil {
			continue
		}
		for _, test := range now.dead {
			if !was.acts[f.Now.Source(test)] {
				pairs = append(pairs, fact.Pair{Now: checkFact(f.Now, test, owner, false)})
			}
		}
		// Whatever the function now calls or tests for the first time may do the same job.
		if slices.ContainsFunc(slices.Collect(maps.Keys(now.acts)), func(act string) bool { return !was.acts[act] }) {
			continue
		}
		for _, check := range was.checks {
			if f.HasFewer(f.Was.Source(check)) && !strings.Contains(f.Now.Text, f.Was.Source(check)) && f.stillMatters(check, now) {
				pairs = append(pairs, fact.Pair{Was: checkFact(f.Was, check, owner, true)})
			}
		}
	}
	return pairs
}

// stillMatters reports whether all the variables that a check was about are still used. If one has gone, so has its feature.
func (f File) stillMatters(check *syntax.Node, now *body) bool {
	matters := true
	callees := map[*syntax.Node]bool{}
	check.Walk(func(n *syntax.Node) bool {
		if n.Is(syntax.Call) {
			callees[n.Target] = true
		}
		if n.Is(syntax.Name) && !callees[n] && !now.names[n.Name] && !f.isGuarding(n.Name) {
			matters = false
		}
		return matters
	})
	return matters
}

func checkFact(file *scope.File, n *syntax.Node, owner string, holds bool) *fact.Check {
	written := text.Clip(strings.Join(strings.Fields(file.Source(n)), " "), 80)
	return &fact.Check{Header: headerOf("check", owner+" "+written, written, owner, file, n), Class: "test", Holds: holds}
}

func (f File) bodiesOf(file *scope.File) (order []string, bodies map[string]*body) {
	bodies = map[string]*body{}
	walk(file.Top.Node, nil, func(n *syntax.Node, within []*syntax.Node) {
		owner := pathOf(within)
		b := bodies[owner]
		if b == nil {
			b = &body{acts: text.Set{}, names: text.Set{}}
			bodies[owner], order = b, append(order, owner)
		}
		switch n.Kind {
		case syntax.Name:
			b.names[n.Name] = true
		case syntax.Call:
			b.acts[n.LastName()] = true
		case syntax.If:
			b.acts[file.Source(n.Target)] = true
			if isDecided(n.Target) {
				b.dead = append(b.dead, n.Target)
			}
		}
		b.checks = append(b.checks, f.checksAt(n, within)...)
	})
	return order, bodies
}

// checksAt returns the checks that a node holds directly.
func (f File) checksAt(n *syntax.Node, within []*syntax.Node) (checks []*syntax.Node) {
	if n.Is(syntax.If) && len(n.Body) > 0 && (n.Body[len(n.Body)-1].Is(syntax.Raise) && len(n.Else) == 0 || f.callsGuard(n.Target)) {
		checks = append(checks, n.Target)
	}
	if n.Is(syntax.Pair) && n.Value.Is(syntax.List) && f.namesServerGuard(n.Value) {
		checks = append(checks, n)
	}
	// A function's decorators are visited from inside it.
	isDecorator := len(within) > 0 && slices.Contains(within[len(within)-1].Decorators, n)
	if isDecorator && f.isGuarding(n.LastName()) {
		checks = append(checks, n)
	}
	for _, statement := range slices.Concat(n.Body, n.Else) {
		if statement.Is(syntax.Call) && f.isGuarding(statement.LastName()) {
			checks = append(checks, statement)
		}
	}
	return checks
}

func (f File) isGuarding(name string) bool {
	return f.Library.HasPhrase("guarding", name) || f.Library.HasPhrase("server_guards", name)
}

// callsGuard reports whether a test asks a function that is named for a check, or for matching an address.
func (f File) callsGuard(test *syntax.Node) (found bool) {
	test.Walk(func(n *syntax.Node) bool {
		if name := n.LastName(); n.Is(syntax.Call) {
			found = found || f.isGuarding(name) || f.Library.Says("about_urls", name) && strings.Contains(text.Lower(name), "match")
		}
		return !found
	})
	return found
}

func (f File) namesServerGuard(list *syntax.Node) (found bool) {
	list.Walk(func(n *syntax.Node) bool {
		found = found || n.Is(syntax.Name) && f.Library.HasPhrase("server_guards", n.Name)
		return !found && !n.Is(syntax.Func) && !n.Is(syntax.Object)
	})
	return found
}

// isDecided reports whether a test has a literal that makes the rest of it count for nothing.
func isDecided(test *syntax.Node) bool {
	if test.Is(syntax.Bool) {
		return test.Text == "false"
	}
	if !test.Is(syntax.Binary) || test.Text != "&&" && test.Text != "||" {
		return false
	}
	deciding := strconv.FormatBool(test.Text == "||")
	return slices.ContainsFunc([]*syntax.Node{test.Target, test.Value}, func(side *syntax.Node) bool {
		return side.Is(syntax.Bool) && side.Text == deciding || side.Is(syntax.Binary) && side.Text == test.Text && isDecided(side)
	})
}
