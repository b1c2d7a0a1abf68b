package taint

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
)

// This file fills in a function's summary with a caller's arguments.

// outcome is what a call of one function comes to.
type outcome struct {
	result   *Value
	returned *checks
	// self is the receiver afterwards, if it was written to.
	self *Value
	// doubtful are the arguments that it tests in a way that is not understood.
	doubtful *Value
}

type binding struct {
	*run
	callee    *scope.Function
	arguments map[*scope.Symbol]*Value
	texts     map[string]string
	passed    Step
	known     map[*Origin]*Value
}

func (r *run) apply(c *invocation, fn *scope.Function, isCallback bool) outcome {
	reach := r.kept.reach
	if !r.Function.Encloses(fn) { // a closure is part of its function
		reach--
	}
	s := r.summary(fn, r.kept, reach)
	if r.once([2]any{c.node, fn}) {
		r.Calls = append(r.Calls, Call{Node: c.node, Callee: fn, Context: r.context(), IsCallback: isCallback})
	}
	r.spend(len(s.Open))
	b := r.bind(r.asCommand(c), fn)
	for _, e := range s.Open {
		for _, t := range b.taints(e.Taint) {
			r.record(Event{Taint: t, Site: e.Site, Kind: e.Kind, Case: e.Case, Depth: e.Depth + 1})
		}
	}
	o := outcome{result: unknown, returned: b.checks(s.returned), doubtful: unknown}
	if s.result != nil {
		o.result = b.value(s.result)
	}
	for _, w := range s.writes {
		if w.symbol == fn.Self {
			o.self = b.value(w.value)
		} else if w.symbol.Owner.Encloses(r.Function) {
			r.store(w.symbol, r.join(r.load(w.symbol), b.value(w.value)))
		}
	}
	for _, origin := range s.doubts {
		o.doubtful = r.join(o.doubtful, b.given(origin).flat())
	}
	return o
}

func (r *run) bind(c *invocation, fn *scope.Function) *binding {
	b := &binding{
		run: r, callee: fn, passed: r.step(Passed, c.node, fn.Name, 0),
		arguments: map[*scope.Symbol]*Value{}, texts: map[string]string{}, known: map[*Origin]*Value{},
	}
	if fn.Self != nil && c.receiver.value != nil {
		b.arguments[fn.Self] = c.receiver.value
	}
	for i, symbol := range fn.Params {
		switch param := symbol.Param(); {
		case param.Text == "**":
			b.arguments[symbol] = r.join(&Value{fields: c.named, depth: maxDepth}, c.unpacked)
		case param.Text == "*":
			b.arguments[symbol] = flatten(c.positional[min(i, len(c.positional)):])
		case c.named[symbol.Name] != nil:
			b.arguments[symbol] = c.named[symbol.Name]
		case i < len(c.positional):
			b.arguments[symbol] = c.positional[i].value
			b.texts[symbol.Name] = c.positional[i].value.text
		case c.unpacked != nil:
			b.arguments[symbol] = r.field(c.unpacked, symbol.Name)
		}
	}
	return b
}

// given returns what the caller has for one of the callee's origins.
func (b *binding) given(origin *Origin) *Value {
	if v := b.known[origin]; v != nil {
		return v
	}
	v := b.arguments[origin.Symbol]
	switch {
	case v != nil:
	case origin.Symbol.Owner != b.callee && origin.Symbol.Owner.Encloses(b.Function):
		v = b.load(origin.Symbol).under(b.run.checks)
	default:
		v = unknown
	}
	for _, field := range origin.Fields() {
		param, isComputed := strings.CutPrefix(field, keyMark)
		switch key := b.texts[param]; {
		case !isComputed, field == keyMark && len(v.fields) == 0: // one header stays one, for this function's callers too
			v = b.field(v, field)
		case key != "" && !strings.Contains(key, gap):
			v = b.field(v, key)
		default:
			v = b.element(v).mapped(func(t Taint) (Taint, bool) { return t, !t.Origin.Class.isWhole() })
		}
	}
	b.known[origin] = v
	return v
}

// taints restates one of the callee's in the caller's terms.
func (b *binding) taints(inner Taint) []Taint {
	if inner.Origin.Class != Given {
		return []Taint{inner}
	}
	var all []Taint
	for _, t := range b.given(inner.Origin).Taints() {
		if t.Origin.Class.isWhole() && inner.Marks.Has(library.Derived|library.Part) {
			continue
		}
		t = b.run.checks.apply(t)
		t.Marks |= confined(inner.Marks, t.Marks)
		if inner.Origin.Symbol.Owner == b.callee && b.callee.Name != "" {
			t.Trail = t.Trail.then(b.passed)
		}
		t.Trail = t.Trail.followedBy(inner.Trail)
		all = append(all, t)
	}
	return all
}

func (b *binding) value(inner *Value) *Value {
	b.spend(1 + len(inner.taints))
	v := &Value{text: inner.text, plain: inner.plain, optionsEnded: inner.optionsEnded}
	v.whenTrue, v.whenFalse = b.checks(inner.whenTrue), b.checks(inner.whenFalse)
	for _, t := range inner.taints {
		if t.Origin.Class == Given && t.Marks == 0 { // it is handed back as it came, with its fields
			whole := b.given(t.Origin)
			v.taints = merged(v.taints, whole.taints)
			for _, name := range whole.fieldNames() {
				v.set(name, whole.fields[name])
			}
			continue
		}
		v.taints = merged(v.taints, b.taints(t))
	}
	for _, name := range inner.fieldNames() {
		v.set(name, b.value(inner.fields[name]))
	}
	return v
}

func (b *binding) checks(inner *checks) *checks {
	if inner == nil || inner == never {
		return inner
	}
	var all *checks
	for _, item := range inner.items {
		if item.origin == nil {
			all = all.and(&checks{items: []check{item}})
			continue
		}
		if item.origin.Class != Given {
			continue
		}
		for _, t := range b.given(item.origin).Taints() {
			if marks := restated(item.marks&^b.irrelevant(), t.Marks); marks&^library.Excepted != 0 {
				trail := item.trail
				if trail != nil && b.callee.Name != "" {
					trail = (*Trail)(nil).then(b.step(Checked, b.passed.Node, b.callee.Name, marks)).followedBy(trail)
				}
				all = all.and(&checks{items: []check{{origin: t.Origin, marks: marks, trail: trail, equals: item.equals}}})
			}
		}
	}
	return all
}

// irrelevant returns the mark of a test that is not understood, if the callee's name says that it is about something else.
func (b *binding) irrelevant() library.Marks {
	name := b.callee.Name
	if promised, _ := b.promise(name); name == "" || promised != 0 || b.subjectOf(text.Words(name)) != 0 {
		return 0
	}
	return library.Tested
}

// restated says what a callee's check of its parameter proves about what the caller made that from.
func restated(proved, argument library.Marks) library.Marks {
	switch {
	case argument.Has(library.Hostname):
		return proved & (library.Host | library.Tested)
	case argument.Has(library.Relative) && proved.Has(library.NoParent):
		return confined(library.InsideAsWritten, argument)
	case argument.Has(library.Part|library.Derived) && proved&library.Listed == library.Listed:
		return 0
	}
	return confined(proved, argument)
}

// Events are kept to what a summary can carry cheaply. Every function logs, so logs are not carried far.
const (
	maxOpen     = 400
	maxLogDepth = 2
)

var speaking = []string{"log", "print", "trace", "error", "user"}

// arrive notes a value at a sink.
func (r *run) arrive(kind string, site Site, v *Value) {
	for _, t := range v.Taints() {
		r.record(Event{Taint: r.checks.apply(t), Site: site, Kind: kind})
	}
}

func (r *run) record(e Event) {
	if e.Case == nil {
		e.Case = r.matched()
	}
	isSpeech := slices.Contains(speaking, e.Kind)
	switch class := e.Origin.Class; {
	case class == Given && isSpeech && (e.Depth > maxLogDepth || e.Marks.Has(library.Derived|library.Part|library.Secret)):
		return
	case class == Given && len(r.Open) >= maxOpen && (isSpeech || e.Depth > 0):
		return
	case class != Given && isSpeech == (class == Outside || class.IsBulky()) && e.Kind != "child":
		return
	}
	type key struct {
		node   *syntax.Node
		kind   string
		origin *Origin
		marks  library.Marks
		tool   string
	}
	if !r.once(key{e.Node, e.Kind, e.Origin, e.Marks, strings.Join(e.Case, " ")}) {
		return
	}
	if e.Origin.Class == Given {
		r.Open = append(r.Open, e)
	} else {
		r.Complete = append(r.Complete, e)
	}
}
