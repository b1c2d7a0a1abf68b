package codeedit

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff"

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
	// tested names the call whose error each "err != nil" is about, or has "" if that is not plain.
	tested map[*syntax.Node]string
	// handlers are what runs when something has failed.
	handlers []*syntax.Node
}

// anyObject stands for the callee of a key that is in an object, and in no call.
const anyObject = "{}"

// piece is something that a function could lose. Its class is a Cut's.
type piece struct {
	*syntax.Node
	class string
}

// Cuts returns what the change switches off, or takes out with nothing in its place.
func (f File) Cuts() (pairs []fact.Pair) {
	order, after := f.bodiesOf(f.Now)
	_, before := f.bodiesOf(f.Was)
	edits := sync.OnceValue(func() []udiff.Edit { return udiff.Lines(f.Was.Text, f.Now.Text) })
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
		gained := slices.DeleteFunc(slices.Collect(maps.Keys(now.acts)), func(act string) bool { return was.acts[act] })
		if slices.ContainsFunc(gained, func(act string) bool { return f.mayProtect(act, was) }) {
			continue
		}
		for _, p := range f.lost(was, now) {
			// What protects nothing may still do the job of another call, or of a bound.
			if len(gained) == 0 || p.class == "check" || p.class == "redaction" {
				cut := cutOf(f.Was, p, owner)
				cut.Gap = f.gapAt(edits(), p.Start)
				pairs = append(pairs, fact.Pair{Was: cut})
			}
		}
	}
	return pairs
}

// lost returns the pieces of which a function has fewer, and the change as a whole too.
func (f File) lost(was, now *body) (lost []piece) {
	end := 0 // what goes with a check, such as its raise, is not told again
	told := map[string]int{}
	for _, p := range was.pieces {
		identity, pieceEnd := was.identityOf(f.Was, p), max(p.End, was.ends[p.Node])
		if p.Start < end || now.counts[identity]+told[identity] >= was.counts[identity] {
			continue
		}
		// Of several tests that read the same, the whole statement tells which one went.
		if !f.HasFewer(f.Was.Source(p.Node)) || !f.HasFewer(f.Was.Text[p.Start:pieceEnd]) {
			continue
		}
		end = pieceEnd
		told[identity]++
		wentWithCall := p.Is(syntax.Pair) && !now.acts[was.callees[p.Node]]
		isLost := !wentWithCall
		callee, isErrorTest := was.tested[p.Node]
		switch {
		case isErrorTest:
			isLost = callee != "" && now.counts[callee] >= was.counts[callee]
		case was.callees[p.Node] == anyObject:
			isLost = now.counts[anyObject] == was.counts[anyObject]
		case p.class == "bound" && p.Is(syntax.Binary):
			isLost = f.stillMatters(p.Target, now)
		case p.class == "check":
			isLost = f.stillMatters(p.Node, now) || denial().MatchString(f.Was.Text[p.End:pieceEnd])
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
	case b.tested[p.Node] != "":
		return "error of " + b.tested[p.Node]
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
	tested := map[*syntax.Node]string{} // shared, since a function's own node belongs to the body around it
	walk(file.Top.Node, nil, func(n *syntax.Node, within []*syntax.Node) {
		owner := pathOf(within)
		b := bodies[owner]
		if b == nil {
			b = &body{acts: text.Set{}, names: text.Set{}, counts: map[string]int{}}
			b.callees, b.ends = map[*syntax.Node]string{}, map[*syntax.Node]int{}
			b.tested = tested
			bodies[owner], order = b, append(order, owner)
		}
		b.noteTestedCalls(n.Body)
		b.noteTestedCalls(n.Else)
		switch n.Kind {
		case syntax.Object:
			b.counts[anyObject]++
			for _, item := range n.Items {
				b.callees[item] = anyObject
				b.counts[anyObject+" "+item.Name]++
			}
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
			if callee := b.tested[n.Target]; callee != "" {
				b.counts["error of "+callee]++
			}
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
		b.pieces = append(b.pieces, f.piecesAt(file, n, within)...)
	})
	for _, b := range bodies {
		slices.SortStableFunc(b.pieces, func(x, y piece) int { return x.Start - y.Start })
	}
	return order, bodies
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
