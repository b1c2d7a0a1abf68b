package codeedit

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/extract/flow"
	"github.com/septet/septet/internal/review/fact"
)

// body is the code of one function, or of a file outside its functions.
type body struct {
	pieces []piece
	// dead are the tests that a literal decides.
	dead []*syntax.Node
	// acts holds what it calls and tests, and names all that it names.
	acts, names text.Set
	// counts says how many it has of each identity, whether or not they could be pieces.
	counts map[string]int
	// callees names the call of each argument, and ends has the end of the statement of each test.
	callees map[*syntax.Node]string
	ends    map[*syntax.Node]int
	// handlers are what runs when something has failed.
	handlers []*syntax.Node
}

// piece is something that a function could lose. Its class is a Cut's.
type piece struct {
	*syntax.Node
	class string
}

// Cuts returns what the change switches off, or takes out with nothing in its place.
func (f File) Cuts() (pairs []fact.Pair) {
	order, after := f.bodiesOf(f.Now)
	_, before := f.bodiesOf(f.Was)
	for _, owner := range order {
		was, now := before[owner], after[owner]
		if was == nil {
			continue
		}
		for _, test := range now.dead {
			if !was.acts[f.Now.Source(test)] {
				pairs = append(pairs, fact.Pair{Now: cutOf(f.Now, piece{test, "dead_test"}, owner)})
			}
		}
		for _, statement := range f.hiddenFailures(was, now) {
			pairs = append(pairs, fact.Pair{Now: cutOf(f.Now, piece{statement, "failure"}, owner)})
		}
		// Whatever the function now calls or tests for the first time may do the same job.
		if slices.ContainsFunc(slices.Collect(maps.Keys(now.acts)), func(act string) bool { return !was.acts[act] }) {
			continue
		}
		for _, p := range f.lost(was, now) {
			pairs = append(pairs, fact.Pair{Was: cutOf(f.Was, p, owner)})
		}
	}
	return pairs
}

// lost returns the pieces of which a function has fewer, and the change as a whole too.
func (f File) lost(was, now *body) (lost []piece) {
	end := 0 // what goes with a check, such as its raise, is not told again
	for _, p := range was.pieces {
		identity := was.identityOf(f.Was, p)
		if p.Start < end || now.counts[identity] >= was.counts[identity] || !f.HasFewer(f.Was.Source(p.Node)) {
			continue
		}
		end = max(p.End, was.ends[p.Node])
		wentWithCall := p.Is(syntax.Pair) && !now.acts[was.callees[p.Node]]
		isLost := !wentWithCall
		switch {
		case p.class == "check":
			isLost = f.stillMatters(p.Node, now)
		case p.class == "bound" && p.Is(syntax.Call):
			value := boundedBy(p.Node)
			isLost = f.stillMatters(value, now) && (!value.Is(syntax.Call) || now.acts[value.LastName()])
		}
		if isLost {
			lost = append(lost, p)
		}
	}
	return lost
}

// identityOf returns what stays the same while a piece is only edited.
func (b *body) identityOf(file *scope.File, p piece) string {
	switch {
	case p.class == "system_message":
		return p.class
	case p.Is(syntax.Raise):
		return "raise"
	case p.Is(syntax.Pair):
		return b.callees[p.Node] + " " + p.Name
	case p.Is(syntax.Call):
		return p.LastName()
	}
	return file.Source(p.Node)
}

// stillMatters reports whether all the variables that a check was about are still used. If one has gone, so has its feature.
func (f File) stillMatters(check *syntax.Node, now *body) bool {
	matters := true
	callees := map[*syntax.Node]bool{}
	check.Walk(func(n *syntax.Node) bool {
		if n.Is(syntax.Call) {
			callees[n.Target] = true
		}
		if n.Is(syntax.Name) && !check.Is(syntax.Raise) && !callees[n] && !now.names[n.Name] && !f.isGuarding(n.Name) {
			matters = false
		}
		return matters
	})
	return matters
}

func cutOf(file *scope.File, p piece, owner string) *fact.Cut {
	written := text.Clip(strings.Join(strings.Fields(file.Source(p.Node)), " "), 80)
	cut := &fact.Cut{Header: headerOf("cut", owner+" "+written, written, owner, file, p.Node), Class: p.class}
	if p.Is(syntax.Pair) {
		cut.Key = text.Snake(p.Name)
	}
	return cut
}

func (f File) bodiesOf(file *scope.File) (order []string, bodies map[string]*body) {
	bodies = map[string]*body{}
	walk(file.Top.Node, nil, func(n *syntax.Node, within []*syntax.Node) {
		owner := pathOf(within)
		b := bodies[owner]
		if b == nil {
			b = &body{acts: text.Set{}, names: text.Set{}, counts: map[string]int{}}
			b.callees, b.ends = map[*syntax.Node]string{}, map[*syntax.Node]int{}
			bodies[owner], order = b, append(order, owner)
		}
		switch n.Kind {
		case syntax.Name:
			b.names[n.Name] = true
		case syntax.Call:
			b.acts[n.LastName()] = true
			b.counts[n.LastName()]++
			for _, item := range n.Items {
				b.callees[item] = n.LastName()
				b.counts[n.LastName()+" "+item.Name]++
			}
		case syntax.Raise:
			b.counts["raise"]++
		case syntax.If:
			b.acts[file.Source(n.Target)], b.ends[n.Target] = true, n.End
			b.counts[file.Source(n.Target)]++
			if isDecided(n.Target) {
				b.dead = append(b.dead, n.Target)
			}
		}
		if flow.IsFailureBranch(n) {
			b.handlers = append(b.handlers, n)
		}
		if isSystemMessage(n) {
			b.counts["system_message"]++
		}
		b.pieces = append(b.pieces, f.piecesAt(n, within)...)
	})
	for _, b := range bodies {
		slices.SortStableFunc(b.pieces, func(x, y piece) int { return x.Start - y.Start })
	}
	return order, bodies
}

// piecesAt returns those that a node is, or holds directly.
func (f File) piecesAt(n *syntax.Node, within []*syntax.Node) (pieces []piece) {
	// A function's decorators are visited from inside it.
	isDecorator := len(within) > 0 && slices.Contains(within[len(within)-1].Decorators, n)
	switch {
	case n.Is(syntax.If) && len(n.Body) > 0:
		last := n.Body[len(n.Body)-1]
		if last.Is(syntax.Raise) && len(n.Else) == 0 || f.callsGuard(n.Target) {
			pieces = append(pieces, piece{n.Target, "check"})
		}
		if last.Is(syntax.Raise) && f.callsGuard(n.Target) {
			pieces = append(pieces, piece{last, "check"})
		}
	case isDecorator && f.isGuarding(n.LastName()):
		pieces = append(pieces, piece{n, "check"})
	case n.Is(syntax.Call) && f.Library.HasPhrase("withholding", n.LastName()):
		pieces = append(pieces, piece{n, "redaction"})
	case n.Is(syntax.Call) && f.isBound(n):
		pieces = append(pieces, piece{n, "bound"})
	case isSystemMessage(n):
		pieces = append(pieces, piece{n, "system_message"})
	}
	for _, item := range n.Items {
		switch {
		case !n.Is(syntax.Call) || !item.Is(syntax.Pair):
		case item.Value.Is(syntax.List) && f.namesServerGuard(item.Value):
			pieces = append(pieces, piece{item, "check"})
		case item.Value.Is(syntax.Call) && f.Library.HasPhrase("bounding", item.Name):
			pieces = append(pieces, piece{item, "bound"})
		default:
			pieces = append(pieces, piece{item, "argument"})
		}
	}
	for _, statement := range slices.Concat(n.Body, n.Else) {
		if name := statement.LastName(); statement.Is(syntax.Call) && f.isGuarding(name) {
			pieces = append(pieces, piece{statement, "check"})
		} else if statement.Is(syntax.Call) && !f.Library.Says("log_levels", name) && !f.Library.HasPhrase("withholding", name) {
			pieces = append(pieces, piece{statement, "call"})
		}
	}
	return pieces
}

// isBound reports whether a call keeps a value from growing: it cuts it short, or takes the lesser of it and a ceiling.
func (f File) isBound(call *syntax.Node) bool {
	if text.Lower(call.LastName()) != "min" {
		return len(call.Items) > 0 && f.Library.HasPhrase("bounding", call.LastName())
	}
	return len(call.Items) == 2 && f.isCeiling(call.Items[0]) != f.isCeiling(call.Items[1])
}

func (f File) isCeiling(n *syntax.Node) bool {
	return n.Is(syntax.Number) || !n.Is(syntax.Call) && f.Library.Says("ceilings", n.LastName())
}

// boundedBy returns the value that a call keeps from growing.
func boundedBy(call *syntax.Node) *syntax.Node {
	first := call.Items[0]
	if first.Is(syntax.Number) || first.Is(syntax.Name) && first.Name == strings.ToUpper(first.Name) {
		return call.Items[len(call.Items)-1]
	}
	return first
}

func isSystemMessage(n *syntax.Node) bool {
	if n.Is(syntax.Call) {
		return n.LastName() == "SystemMessage"
	}
	return n.Is(syntax.Object) && slices.ContainsFunc(n.Items, func(item *syntax.Node) bool {
		return item.Name == "role" && item.Value.Is(syntax.String) && item.Value.Text == "system"
	})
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
