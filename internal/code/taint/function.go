package taint

import (
	"maps"
	"slices"
	"strconv"

	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/ir"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
)

// state is what is known at one point of a function.
type state struct {
	// values are by slot. One that is missing is as it was on entry.
	values []*Value
	checks *checks
}

func (s state) copy() state { return state{slices.Clone(s.values), s.checks} }

// run is one pass over a function, and the summary that it is making.
type run struct {
	*Analysis
	Summary
	state
	kept    *Summary
	slots   map[*scope.Symbol]int
	symbols []*scope.Symbol
	block   *ir.Block
	// deadline and offloaded count the calls around the present one that make it so.
	deadline, offloaded int
	// current is the statement or the test that is being run.
	current *syntax.Node
	seen    map[any]bool
	// checkedUnder holds what was checked in a branch, by its test. It holds again wherever the same test is passed later.
	checkedUnder map[string]*checks
	// isChecker means that the function's name says that it is there to check something.
	isChecker bool
	// resolve is the parameter through which a promise's function gives its result.
	resolve *scope.Symbol
}

func newRun(a *Analysis, s *Summary) *run {
	r := &run{
		Analysis: a, kept: s, slots: map[*scope.Symbol]int{}, seen: map[any]bool{}, checkedUnder: map[string]*checks{},
		Summary: Summary{Function: s.Function, Graph: s.Graph, returned: never},
	}
	if params := s.Function.Params; len(params) > 0 && isResolver(params[0]) {
		r.resolve = params[0]
	}
	named := s.Function
	for named.Name == "" && named.Outer != nil {
		named = named.Outer
	}
	promised, _ := r.promise(named.Name)
	r.isChecker = promised != 0
	return r
}

// isResolver goes by the name that everyone gives it.
func isResolver(symbol *scope.Symbol) bool {
	return symbol != nil && symbol.Name == "resolve" && symbol.Param() != nil && symbol.Owner.File.Language == syntax.Script
}

// maxVisits bounds the rounds of a loop. Values only grow and are small, so few need more than two.
const maxVisits = 6

// all runs the blocks until nothing more is learnt, the earliest first.
func (r *run) all() {
	blocks := r.Graph.Blocks
	entries, waiting, visits := make([]*state, len(blocks)), make([]bool, len(blocks)), make([]int, len(blocks))
	r.block, r.current = blocks[0], r.Function.Node
	for _, symbol := range r.Function.Params {
		r.assign(symbol.Param().Target, r.load(symbol)) // one that is taken apart
	}
	entries[0], waiting[0] = new(r.state), true
	for i := 0; i < len(blocks); i++ {
		if !waiting[i] || visits[i] == maxVisits {
			continue
		}
		waiting[i] = false
		visits[i]++
		r.enter(blocks[i], *entries[i])
		r.follow(blocks[i], func(to *ir.Block, arriving state) {
			if r.merge(&entries[to.Index], arriving) {
				waiting[to.Index] = true
				i = min(i, to.Index-1)
			}
		})
	}
	if r.returned == never {
		r.returned = nil
	}
}

func (r *run) enter(block *ir.Block, entry state) {
	r.block, r.state = block, entry.copy()
	r.spend(1 + len(entry.values)/8)
	if r.checks != nil && r.checks.vacuous {
		r.checks = &checks{items: r.checks.items}
	}
	for _, step := range block.Steps {
		r.statement(step)
	}
	if block.Ends {
		r.leave(falsy)
	}
}

// follow hands on the state along each edge.
func (r *run) follow(block *ir.Block, arrive func(*ir.Block, state)) {
	var test *Value
	for _, e := range block.Next {
		if e.Test != nil && test == nil {
			r.current = e.Test
			test = r.condition(e.Test)
			r.noteDoubts(test)
		}
		here := r.state
		switch {
		case e.Test != nil:
			r.state = here.copy()
			r.assume(e.Test, test, e.Holds)
			if e.Holds {
				r.checks = r.checks.and(r.checkedUnder[r.Function.File.Source(e.Test)])
			}
		case e.Closes != nil && r.checks.guards():
			r.checkedUnder[r.Function.File.Source(e.Closes)] = r.checks
		case e.Empty:
			r.checks = &checks{items: r.checks.all(), vacuous: true}
		}
		arrive(e.To, r.state)
		r.state = here
	}
}

// merge adds a way into a block, and reports whether that changed what is known there.
func (r *run) merge(entry **state, arriving state) (changed bool) {
	if *entry == nil {
		*entry = new(arriving.copy())
		return true
	}
	into := *entry
	r.spend(len(r.symbols) / 8)
	for slot := range max(len(into.values), len(arriving.values)) {
		was, now := into.at(slot), arriving.at(slot)
		if was == now {
			continue
		}
		if joined := r.join(r.orInitial(was, slot), r.orInitial(now, slot)); joined != was {
			into.put(slot, joined)
			changed = true
		}
	}
	common := into.checks.or(arriving.checks)
	changed = changed || common != into.checks
	into.checks = common
	return changed
}

func (s *state) at(slot int) *Value {
	if slot < len(s.values) {
		return s.values[slot]
	}
	return nil
}

func (s *state) put(slot int, v *Value) {
	for len(s.values) <= slot {
		s.values = append(s.values, nil)
	}
	s.values[slot] = v
}

// orInitial returns nil only for a local variable that has no value yet.
func (r *run) orInitial(v *Value, slot int) *Value {
	if v != nil {
		return v
	}
	return r.initial(r.symbols[slot])
}

func (r *run) initial(symbol *scope.Symbol) *Value {
	switch param := symbol.Param(); {
	case symbol.Owner == r.Function && param == nil:
		return nil
	case symbol.Owner == r.Function.File.Top:
		return unknown
	case symbol.Owner == r.Function && isNumberOrFlag(param.Type):
		return plain
	}
	return &Value{taints: []Taint{{Origin: r.origin(Origin{Symbol: symbol})}}, exact: true}
}

func isNumberOrFlag(declared *syntax.Node) bool {
	for declared.Is(syntax.Binary) && declared.Value.Is(syntax.Null) {
		declared = declared.Target
	}
	return slices.Contains([]string{"int", "float", "bool", "number", "boolean", "int64", "float64", "Literal"}, declared.LastName())
}

func (r *run) load(symbol *scope.Symbol) *Value {
	if slot, known := r.slots[symbol]; known && r.at(slot) != nil {
		return r.at(slot)
	}
	if v := r.initial(symbol); v != nil {
		return v
	}
	return unknown
}

func (r *run) store(symbol *scope.Symbol, v *Value) {
	slot, known := r.slots[symbol]
	if !known {
		slot = len(r.symbols)
		r.slots[symbol], r.symbols = slot, append(r.symbols, symbol)
	}
	r.put(slot, v)
}

func (r *run) spend(steps int) { r.Evaluator.Path.Budget.Spend(steps) }

// node returns a node of this function as a value that can be resolved.
func (r *run) node(n *syntax.Node) constant.Value { return r.At(r.Function, n) }

func (r *run) step(role Role, n *syntax.Node, name string, marks library.Marks) Step {
	return Step{Role: role, In: r.Function, Node: n, Name: name, Marks: marks}
}

// once reports whether this is the first time that something is noted. A block may be run several times.
func (r *run) once(key any) bool {
	isFirst := !r.seen[key]
	r.seen[key] = true
	return isFirst
}

func (r *run) statement(n *syntax.Node) {
	r.current = n
	switch n.Kind {
	case syntax.Loop:
		r.nextItem(n)
	case syntax.Catch:
		if symbol := r.Function.File.Symbol(n); symbol != nil {
			r.store(symbol, r.caught(n))
		}
	case syntax.Raise:
		r.raise(n)
	default:
		r.eval(n)
	}
}

func (r *run) nextItem(loop *syntax.Node) {
	item := r.element(r.eval(loop.Value))
	if item.text == "" && len(item.taints) == 0 {
		item = &Value{fields: item.fields, depth: item.depth, plain: item.plain, text: r.textsOf(loop.Value)}
	}
	target := loop.Target
	if target.Is(syntax.List) && len(target.Items) == 2 && item.fields["1"] == nil {
		// An index or a key, and then the value.
		r.assign(target.Items[0], unknown)
		target = target.Items[1]
	}
	r.assign(target, item)
}

func (r *run) raise(n *syntax.Node) {
	message := unknown
	if n.Value.Is(syntax.Call) {
		r.eval(n.Value)
		for _, argument := range n.Value.Items {
			message = r.join(message, r.eval(argument).flat())
		}
	}
	r.arrive("error", Site{r.Function, n, "error"}, message)
	r.exit(n, message)
}

func (r *run) returns(n *syntax.Node) {
	v := falsy
	if n.Value != nil {
		v = r.condition(n.Value)
		r.noteDoubts(v)
	}
	r.exit(n, v.under(r.checks))
	if n.Text == "yield" {
		r.result = r.join(r.result, v.under(r.checks))
	} else {
		r.leave(v)
	}
}

func (r *run) exit(n *syntax.Node, v *Value) {
	if r.once(n) {
		r.Exits = append(r.Exits, Exit{n, v, r.context()})
		return
	}
	i := slices.IndexFunc(r.Exits, func(e Exit) bool { return e.Node == n })
	r.Exits[i].Value = r.join(r.Exits[i].Value, v)
}

// leave notes one way in which the function returns.
func (r *run) leave(v *Value) {
	if r.resolve != nil {
		v = r.load(r.resolve)
	}
	before, added := r.result, v.under(r.checks)
	r.result = r.join(before, added)
	if !r.isChecker {
		r.returned = r.returned.or(r.checks)
	} else {
		r.returned = r.returned.orExcept(r.checks)
		if before != nil {
			r.result = withExceptions(r.result, before, added)
		}
	}
	for slot, symbol := range r.symbols {
		isShared := symbol == r.Function.Self || symbol.Owner != r.Function && symbol.Owner != r.Function.File.Top
		if !isShared || r.at(slot) == nil {
			continue
		}
		if i := slices.IndexFunc(r.writes, func(w write) bool { return w.symbol == symbol }); i >= 0 {
			r.writes[i].value = r.join(r.writes[i].value, r.at(slot))
		} else {
			r.writes = append(r.writes, write{symbol, r.at(slot)})
		}
	}
}

// withExceptions says anew what a checking function's verdict proves, where two of its results were joined.
func withExceptions(joined, a, b *Value) *Value {
	out := *joined
	out.whenTrue, out.whenFalse = a.whenTrue.orExcept(b.whenTrue), a.whenFalse.orExcept(b.whenFalse)
	out.fields = maps.Clone(joined.fields)
	for name, field := range joined.fields {
		if a.fields[name] != nil && b.fields[name] != nil {
			out.fields[name] = withExceptions(field, a.fields[name], b.fields[name])
		}
	}
	return &out
}

// assign gives a value to a variable, a field or a pattern.
func (r *run) assign(target *syntax.Node, v *Value) {
	switch {
	case target.Is(syntax.Name):
		if symbol := r.Function.File.Symbol(target); symbol != nil {
			r.store(symbol, v.under(r.checks))
		}
	case target.Is(syntax.List):
		for i, item := range target.Items {
			r.assign(item, r.item(v, i))
		}
	case target.Is(syntax.Object):
		r.takeApart(target, v)
	case target.Is(syntax.Spread):
		r.assign(target.Value, v)
	case target.Is(syntax.Member):
		r.assignedSink(target, v)
		r.assign(target.Target, r.held(target.Target).with(target.Name, r.underKey(target.Name, target, v)))
	case target.Is(syntax.Index) && target.Value.Is(syntax.String):
		r.assign(target.Target, r.held(target.Target).with(target.Value.Text, r.underKey(target.Value.Text, target, v)))
	case target.Is(syntax.Index) && v.plain:
		r.assign(target.Target, r.held(target.Target).marked(library.Secret, Step{})) // as in a loop that hides some keys
	case target.Is(syntax.Index):
		r.assign(target.Target, r.appended(r.held(target.Target), v))
	}
}

// takeApart assigns an object's fields to a pattern. The rest is without those that were named.
func (r *run) takeApart(pattern *syntax.Node, v *Value) {
	rest := v
	for _, pair := range pattern.Items {
		if pair.Name == "" {
			r.assign(pair.Value, rest)
			continue
		}
		r.assign(pair.Value, r.selected(pair, v, pair.Name))
		rest = rest.with(pair.Name, plain)
	}
}

// held returns what a variable or field holds, without the sources that its name alone would make it.
func (r *run) held(n *syntax.Node) *Value {
	switch symbol := r.Function.File.Symbol(n); {
	case symbol != nil:
		return r.load(symbol)
	case n.Is(syntax.Member):
		return r.field(r.held(n.Target), n.Name)
	}
	return unknown
}

// item returns one of several results. In Go, what follows the first says whether it worked.
func (r *run) item(v *Value, index int) *Value {
	field := v.fields[strconv.Itoa(index)]
	switch {
	case field != nil && index == 0 && len(v.taints) > 0: // some of its ways hand on another call's results
		return r.join(field, valueOf(v.taints))
	case field != nil:
		return field
	case r.Function.File.Language != syntax.Go:
		return valueOf(v.taints)
	case index == 0:
		return v
	}
	return unknown
}

func (r *run) context() Context {
	c := Context{Block: r.block, Case: r.matched(), Deadline: r.deadline > 0, Offloaded: r.offloaded > 0}
	c.Debug = r.checks.has(library.Debug)
	for _, with := range r.block.Within {
		for _, item := range with.Items {
			c.Deadline = c.Deadline || r.classOf(item.Value) == "deadline"
		}
	}
	if r.Function.File.Language == syntax.Go { // a context's deadline holds for the rest of the function
		c.Deadline = c.Deadline || slices.ContainsFunc(r.Uses, func(u Use) bool { return u.Class == "deadline" })
	}
	return c
}

var toolNames = []string{"name", "Name", "tool", "tool_name", "toolName"}

// matched returns the names that a dispatcher has found its tool to have.
func (r *run) matched() []string {
	for _, item := range r.checks.all() {
		if item.equals == nil || item.origin.Symbol == nil {
			continue
		}
		path := append([]string{item.origin.Symbol.Name}, item.origin.Fields()...)
		if slices.Contains(toolNames, path[len(path)-1]) {
			return item.equals
		}
	}
	return nil
}
