package taint

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
)

// target is what a call or a member refers to.
type target struct {
	// own are the project's functions that it may run. With class, that is a constructor, if there is one.
	own   []*scope.Function
	class bool
	entry *library.Entry
	name  string
}

func (r *run) target(n *syntax.Node) *target {
	t := r.targets[n]
	if t == nil {
		t = r.resolveTarget(r.node(n))
		r.targets[n] = t
	}
	return t
}

func (r *run) resolveTarget(v constant.Value) *target {
	callee := v
	switch v.Kind {
	case syntax.Call:
		callee = v.With(v.Target)
		if t := r.ownTarget(v.Overload(callee.Resolve())); t != nil {
			return t
		}
	case syntax.Object:
		callee = v.With(v.Type)
	default:
	}
	qualified := callee.Qualified()
	t := &target{entry: r.Library.Lookup(v.Language(), qualified), name: shortName(qualified)}
	if qualified[0] != '?' {
		return t
	}
	t.name = v.LastName()
	if v.Is(syntax.Call) && (t.entry == nil || isOnlyRoute(t.entry)) {
		for _, method := range v.Implementations() {
			t.own = append(t.own, method.Function())
		}
	}
	return t
}

// isOnlyRoute reports whether all that is known of a method is a guess from its name, so that it may be the project's own.
func isOnlyRoute(entry *library.Entry) bool {
	return entry.Carrier == nil && len(entry.Sinks) == 1 && entry.Sinks[0].Kind == "route"
}

// shortName leaves the middle out of a chain of calls: pathlib.Path().resolve().read_text is pathlib.Path.read_text.
func shortName(qualified string) string {
	parts := strings.Split(qualified, "()")
	if len(parts) == 1 {
		return qualified
	}
	return parts[0] + parts[len(parts)-1]
}

func (r *run) ownTarget(callee constant.Value) *target {
	t := &target{class: callee.Is(syntax.Class)}
	if t.class {
		class := callee
		callee = class.Attribute("__init__")
		if callee.Node == nil {
			callee = class.Attribute("constructor")
		}
	}
	fn := callee.Function()
	switch {
	case fn != nil && isAbstract(fn):
		return nil
	case fn != nil:
		t.own, t.name = []*scope.Function{fn}, fn.Name
		t.entry = r.Library.Own(fn.File.Language, fn.Name)
	case !t.class:
		return nil
	}
	return t
}

// isAbstract reports whether a method only stands in for those of its subclasses.
func isAbstract(fn *scope.Function) bool {
	body := fn.Node.Body
	isStub := len(body) == 1 && (body[0].Is(syntax.Other) || body[0].Is(syntax.Raise) && body[0].Value.LastName() == "NotImplementedError")
	return fn.Self != nil && (len(body) == 0 || isStub)
}

// classOf returns the class of a call of a library, or "".
func (r *run) classOf(n *syntax.Node) string {
	if !n.Is(syntax.Call) {
		return ""
	}
	if entry := r.target(n).entry; entry != nil && entry.Call != nil {
		return entry.Call.Class
	}
	return ""
}

type argument struct {
	node  *syntax.Node
	value *Value
}

// invocation is a call with its arguments worked out.
type invocation struct {
	node       *syntax.Node
	receiver   argument
	positional []argument
	named      map[string]*Value
	// unpacked is what ** or ... hands over.
	unpacked  *Value
	callbacks []*syntax.Node
}

// at returns the argument that a model names. A keyword may also be a key of an object of options.
func (c *invocation) at(place string) argument {
	if index, err := strconv.Atoi(place); err == nil {
		if index < len(c.positional) {
			return c.positional[index]
		}
		return argument{}
	}
	if place == "self" {
		return c.receiver
	}
	if v := c.named[place]; v != nil {
		return argument{value: v}
	}
	for _, options := range c.positional {
		if v := options.value.fields[place]; v != nil {
			return argument{value: v}
		}
	}
	return argument{}
}

// each returns the arguments at some places. With none, that is the first.
func (c *invocation) each(places []string) (found []argument) {
	if len(places) == 0 {
		places = []string{"0"}
	}
	for _, place := range places {
		switch given := c.at(place); {
		case place == "all":
			found = append(found, c.positional...)
			if len(c.named) > 0 {
				found = append(found, argument{value: &Value{fields: c.named}})
			}
		case place == "rest" && len(c.positional) > 0:
			found = append(found, c.positional[1:]...)
		case given.value != nil:
			found = append(found, given)
		}
	}
	return found
}

func (c *invocation) first(places []string) argument {
	if found := c.each(places); len(found) > 0 {
		return found[0]
	}
	return argument{}
}

func flatten(arguments []argument) *Value {
	v := &Value{plain: len(arguments) > 0}
	for _, given := range arguments {
		v.taints, v.plain = merged(v.taints, given.value.Taints()), v.plain && given.value.plain
	}
	return v
}

func (r *run) invocation(n *syntax.Node) *invocation {
	c := &invocation{node: n}
	if n.Target.Is(syntax.Member) {
		c.receiver = argument{n.Target.Target, r.eval(n.Target.Target).under(r.checks)}
	} else if n.Target.Is(syntax.Call) {
		r.eval(n.Target)
	}
	for _, item := range n.Items {
		if given := item; r.isFunction(given) || item.Is(syntax.Pair) && r.isFunction(item.Value) {
			if item.Is(syntax.Pair) {
				given = item.Value
			}
			c.callbacks = append(c.callbacks, given)
		}
		v := r.eval(item).under(r.checks)
		switch {
		case item.Is(syntax.Pair):
			if c.named == nil {
				c.named = map[string]*Value{}
			}
			c.named[item.Name] = v
		case item.Is(syntax.Spread) && strings.HasPrefix(r.Function.File.Source(item), "**"):
			c.unpacked = v
		default:
			c.positional = append(c.positional, argument{item, v})
		}
	}
	return c
}

func (r *run) isFunction(n *syntax.Node) bool {
	if symbol := r.Function.File.Symbol(n); n.Is(syntax.Name) && symbol != nil && len(symbol.Definitions) > 0 {
		return symbol.Definitions[0].Value.Is(syntax.Func)
	}
	return n.Is(syntax.Func)
}

func (r *run) call(n *syntax.Node) *Value {
	if n.Target == nil {
		return unknown
	}
	if symbol := r.Function.File.Symbol(n.Target); isResolver(symbol) && len(n.Items) > 0 {
		r.store(symbol, r.join(r.load(symbol), r.eval(n.Items[0]).under(r.checks)))
		return unknown
	}
	if r.node(n).IsAccessor() {
		return r.eval(n.Target)
	}
	t := r.target(n)
	r.noteUse(n, t)
	// A deadline or another thread holds for the calls among the arguments too.
	switch r.classOf(n) {
	case "deadline":
		r.deadline++
		defer func() { r.deadline-- }()
	case "offload":
		r.offloaded++
		defer func() { r.offloaded-- }()
		return r.handedOff(r.invocation(n))
	}
	c := r.invocation(n)
	var v *Value
	switch {
	case t.entry != nil:
		v = r.modelledCall(c, t)
	case len(t.own) > 0 || t.class:
		v = r.ownCall(c, t)
	default:
		v = r.unknownCall(c)
	}
	if t.entry == nil || t.entry.Carrier == nil || t.entry.Carrier.As != "each" {
		for _, callback := range c.callbacks {
			result := r.callback(n, callback, nil)
			if n.LastName() == "Promise" {
				return result
			}
			v = r.join(v, result.flat())
		}
	}
	return v
}

// handedOff runs the first function among the arguments, with those that follow it.
func (r *run) handedOff(c *invocation) *Value {
	for i, given := range c.positional {
		if r.node(given.node).Resolve().Is(syntax.Func) {
			return r.callback(c.node, given.node, c.positional[i+1:])
		}
		if given.node.Is(syntax.Member) || given.node.Is(syntax.Name) && len(given.value.taints) == 0 {
			call := &syntax.Node{Kind: syntax.Call, Target: given.node, Items: c.node.Items[i+1:], Start: c.node.Start, End: c.node.End}
			return r.call(call)
		}
	}
	return unknown
}

// callback runs a function that is handed to a call or kept in an object.
func (r *run) callback(at, n *syntax.Node, arguments []argument) *Value {
	fn := r.node(n).Resolve().Function()
	if fn == nil {
		return unknown
	}
	c := &invocation{node: at, positional: arguments}
	if n.Is(syntax.Member) {
		c.receiver = argument{n.Target, r.eval(n.Target)}
	}
	return r.apply(c, fn, true).result
}

func (r *run) ownCall(c *invocation, t *target) *Value {
	if t.class {
		return r.construct(c, t)
	}
	var v *Value
	var returned *checks
	doubtful := &Value{}
	for i, fn := range t.own {
		outcome := r.apply(c, fn, false)
		v, doubtful = r.join(v, outcome.result), r.join(doubtful, outcome.doubtful)
		if i == 0 {
			returned = outcome.returned
		} else {
			returned = returned.or(outcome.returned)
		}
	}
	r.checks = r.checks.and(returned)
	// Its code decides what it proves. Its name speaks only for a test in it that is not understood.
	return r.byCallee(c, r.trusted(c, v, doubtful))
}

// construct makes an instance. A class with no constructor of its own keeps its arguments as fields.
func (r *run) construct(c *invocation, t *target) *Value {
	v := &Value{whenFalse: never}
	if len(t.own) > 0 {
		c.receiver = argument{value: v}
		made := cmp.Or(r.apply(c, t.own[0], false).self, v)
		if r.Function.File.Language == syntax.Python {
			return made.marked(library.Secret, Step{}) // printing it does not show its fields
		}
		return made
	}
	if c.unpacked != nil {
		v.taints = c.unpacked.taints
	}
	v.taints = merged(v.taints, flatten(c.positional).taints)
	for _, name := range (&Value{fields: c.named}).fieldNames() {
		field := c.named[name]
		if hidesField(r.node(c.node).Class(), name) {
			field = field.marked(library.Secret, Step{})
		}
		v.set(name, field)
	}
	return v
}

// unknownCall keeps what an unknown method makes of its receiver, and nothing of its arguments.
func (r *run) unknownCall(c *invocation) *Value {
	name := c.node.LastName()
	if r.isLog(c.node) {
		kind := "log"
		if name == "print" { // a console, which is for the person at it
			kind = "print"
		}
		r.arrive(kind, Site{r.Function, c.node, kind}, flatten(c.each([]string{"all"})))
		return unknown
	}
	given := flatten(c.each([]string{"all"}))
	switch {
	case name == "any" || name == "all":
		if len(c.positional) == 1 {
			return &Value{plain: true, whenTrue: c.positional[0].value.whenTrue, whenFalse: c.positional[0].value.whenFalse}
		}
	case strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Exception"):
		return &Value{taints: given.taints, whenFalse: never}
	}
	v := unknown
	if c.receiver.value != nil {
		v = c.receiver.value.flat().mapped(func(t Taint) (Taint, bool) {
			t.Marks |= library.Derived
			return t, !t.Origin.Class.isWhole()
		})
	}
	if marks, _ := r.promise(name); marks != 0 || r.hides(name) != 0 {
		v = r.trusted(c, valueOf(given.taints), given)
	} else if first, _, _ := strings.Cut(text.Snake(name), "_"); asking[first] {
		asked := r.proves(c.node, name, given, library.Tested)
		return &Value{whenTrue: asked, whenFalse: asked}
	}
	return r.byCallee(c, valueOf(v.taints).withTruthOf(v))
}

func (v *Value) withTruthOf(other *Value) *Value {
	if other.whenTrue == nil && other.whenFalse == nil {
		return v
	}
	out := *v
	out.whenTrue, out.whenFalse = other.whenTrue, other.whenFalse
	return &out
}

var (
	fetching = text.SetOf("get load read fetch retrieve resolve")
	asking   = text.SetOf("is has match matches fnmatch minimatch contains")
)

// byCallee applies what a function's name says of its result.
func (r *run) byCallee(c *invocation, v *Value) *Value {
	name := c.node.LastName()
	if marks := r.hides(name); marks != 0 {
		// What goes inward is as the function's code leaves it.
		goesOutward := func(t Taint) (Taint, bool) { return t, t.Origin.Class != Given && t.Origin.Class != Outside }
		out := *r.join(v, flatten(c.positional).mapped(goesOutward)).marked(marks, r.step(Cleaned, c.node, name, marks))
		out.plain = true
		return &out
	}
	first, rest, _ := strings.Cut(text.Snake(name), "_")
	if fetching[first] && r.classify(rest) == Credential && len(v.fields) == 0 {
		return r.source(c.node, Credential, v)
	}
	return v
}

func (r *run) isLog(call *syntax.Node) bool {
	if !call.Target.Is(syntax.Member) {
		return false
	}
	method, words := text.Words(call.Target.Name), text.Words(call.Target.Target.LastName())
	if len(words) == 0 || len(method) == 0 || !r.Library.Words("loggers")[words[len(words)-1]] {
		return false
	}
	return r.Library.Words("log_levels").Any([]string{strings.Join(method, "_"), method[0]})
}

func (r *run) noteUse(n *syntax.Node, t *target) {
	if t.entry != nil && t.entry.Call != nil && r.once(n) {
		model := t.entry.Call
		r.Uses = append(r.Uses, Use{Site: Site{r.Function, n, t.name}, Class: model.Class, Model: model, Context: r.context()})
	}
}
