package constant

import (
	"cmp"
	"path"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
)

var resolving, exporting, evaluating = new(Question), new(Question), new(Question)

// Resolve follows names, members and calls that only dress a value up, as far as it can.
func (v Value) Resolve() Value {
	if v.Node == nil || v.IsLiteral() || !v.Begin(resolving) {
		return v
	}
	defer v.Done()
	if next := v.step(); next.Node != nil && next.Node != v.Node {
		return next.Resolve()
	}
	return v
}

// CallOf returns the call of a function by some name that a value leads to, even one that Resolve sees through, or an unknown.
func (v Value) CallOf(callee string) Value {
	if v.Is(syntax.Call) && v.Callee() == callee {
		return v
	}
	if v.Node == nil || !v.Begin(resolving) {
		return Value{}
	}
	defer v.Done()
	return v.step().CallOf(callee)
}

// step takes one step, or returns an unknown.
func (v Value) step() Value {
	switch v.Kind {
	case syntax.Name:
		return v.definition()
	case syntax.Param:
		return v.given()
	case syntax.Import:
		return v.imported()
	case syntax.Member:
		return v.With(v.Target).Resolve().Member(v.Name)
	case syntax.Call:
		return v.unwrap()
	case syntax.Binary:
		return v.fallback()
	default:
		return Value{}
	}
}

// Symbol returns the variable that a name refers to, or nil.
func (v Value) Symbol() *scope.Symbol {
	if v.Node == nil {
		return nil
	}
	return v.File().Symbol(v.Node)
}

// definition returns what a name was last given before it is used.
func (v Value) definition() Value {
	if symbol := v.Symbol(); symbol != nil {
		return v.choose(symbol.Definitions)
	}
	if v.Language() == syntax.Go {
		return v.inPackage(path.Dir(v.File().Path), v.Name)
	}
	if v.Language().IsTyped() {
		return v.undeclared()
	}
	return v.starred(v.Name)
}

// choose takes the last definition before the use, or the last of all in another function. One that
// gives null is only a stand-in, and an addition does not replace what was there.
func (v Value) choose(definitions []scope.Definition) Value {
	v.Spend(1 + len(definitions)/8)
	var chosen scope.Definition
	for _, d := range definitions {
		comesBefore := d.In != v.In || d.By.End <= v.Start
		replaces := comesBefore && d.Value != nil && !d.Value.Is(syntax.Null) && (!d.By.Is(syntax.Assign) || d.By.Text == "=")
		if chosen.By == nil || replaces && (d.In == v.In || !chosen.By.Is(syntax.Param)) {
			chosen = d
		}
	}
	if chosen.By == nil || chosen.By.Is(syntax.Loop) {
		return Value{}
	}
	v.In = chosen.In
	if chosen.By.Is(syntax.Assign) && chosen.By.Type != nil && chosen.Value.Is(syntax.Null) {
		return v.With(chosen.By) // its type says more
	}
	return v.With(cmp.Or(chosen.Value, chosen.By))
}

// given returns the argument of a parameter, in a call that is being followed.
func (v Value) given() Value {
	for f := v.frames; f != nil; f = f.outer {
		if f.fn != v.In {
			continue
		}
		if argument, isGiven := f.arguments[v.Name]; isGiven {
			return argument
		}
		if !f.open {
			return v.With(v.Value)
		}
	}
	return Value{}
}

// fallback takes "a or b" for b, unless a is known.
func (v Value) fallback() Value {
	if v.Text != "??" && v.Text != "||" {
		return Value{}
	}
	if first := v.With(v.Target).Resolve(); first.IsLiteral() && !first.Is(syntax.Null) {
		return first
	}
	return v.With(v.Value)
}

var goBuiltins = text.SetOf("string int int64 float64 bool byte error any len cap make new append min max delete panic copy _")

func (v Value) inPackage(dir, name string) Value {
	if goBuiltins[name] {
		return Value{}
	}
	return v.file(v.Evaluator.Declaring(dir, name)).global(name)
}

// file returns the top of another file, or an unknown.
func (v Value) file(name string) Value {
	if f := v.Evaluator.Load(name); f != nil {
		return Value{Node: f.Root, In: f.Top, Evaluator: v.Evaluator}
	}
	return Value{}
}

// global looks a name up at the top of the value's file.
func (v Value) global(name string) Value {
	if v.Node == nil {
		return Value{}
	}
	if symbol := v.File().Global(name); symbol != nil {
		return Value{Node: v.Node, Evaluator: v.Evaluator}.choose(symbol.Definitions)
	}
	return v.starred(name)
}

// starred looks for a name in the modules that a file takes whole.
func (v Value) starred(name string) Value {
	for _, n := range v.File().Imports {
		if n.Doc != "*" || n.Name != "" || !v.With(n).Begin(exporting) {
			continue
		}
		found := v.module(n.Text).global(name)
		v.Done()
		if found.Node != nil {
			return found
		}
	}
	return Value{}
}

func (v Value) module(name string) Value { return v.file(v.Evaluator.Module(v.File(), name)) }

func (v Value) imported() Value {
	if v.Language() == syntax.Go {
		return Value{}
	}
	if v.Language().IsTyped() {
		return v.importedByName()
	}
	module := v.module(v.Text)
	if v.Doc == "" || v.Doc == "*" {
		return module
	}
	if found := module.global(v.Doc); found.Node != nil && found.Node != v.Node {
		return found
	}
	if v.Language() == syntax.Python { // "from package import module"
		return v.module(strings.TrimSuffix(v.Text, ".") + "." + v.Doc)
	}
	return Value{}
}

var (
	// These return their argument, or near enough.
	transparent = text.SetOf(`ptr to to_ptr to_bool_ptr bool_ptr bool string str dedent cleandoc raw_message promisify freeze
		int float number trim_space`)
	// These return the value that they are called on, or near enough.
	trimming = text.SetOf("strip lstrip rstrip trim format formatted strip_indent bind")
)

// unwrap sees through a call that only dresses its argument up.
func (v Value) unwrap() Value {
	name, arguments := v.Callee(), v.Positional()
	switch {
	case trimming[name] && v.Target.Is(syntax.Member):
		return v.With(v.Target.Target)
	case v.Language() == syntax.Script && v.Target.Is(syntax.Member) && (name == "string" || name == "number" || name == "int"):
		return Value{} // a schema's builder with its options, and no conversion
	case transparent[name] && len(arguments) == 1:
		return arguments[0]
	case name == "field" && v.Get("default").Node != nil:
		return v.Get("default")
	case name == "cast" && len(arguments) == 2:
		return arguments[1]
	case len(arguments) != 2:
		return Value{}
	}
	// A translation, or a setting from the environment: a key in capitals, then the fallback.
	key := arguments[0]
	isSetting := key.Is(syntax.String) && key.Text == strings.ToUpper(key.Text) && text.ContainsAny(name, "get", "env", "flag")
	if name == "t" || name == "getenv" || isSetting {
		return arguments[1]
	}
	return Value{}
}

// Enter returns the project's own function that a call runs, with its arguments bound.
func (v Value) Enter() Value { return v.EnterInto(v.Overload(v.With(v.Target).Resolve())) }

// EnterInto is Enter for a function that is already known.
func (v Value) EnterInto(callee Value) Value {
	fn := callee.Function()
	if fn == nil {
		return Value{}
	}
	f := &frame{fn: fn, arguments: map[string]Value{}, outer: callee.frames}
	for i, argument := range v.Items {
		switch {
		case argument.Kind == syntax.Spread:
			f.open = true
		case argument.Kind == syntax.Pair:
			f.arguments[argument.Name] = v.With(argument.Value)
		case i < len(fn.Params):
			f.arguments[fn.Params[i].Name] = v.With(argument)
		}
	}
	callee.frames = f
	return callee
}

// Result returns what a function returns last.
func (v Value) Result() Value {
	if !v.Is(syntax.Func) {
		return Value{}
	}
	return v.Inside().With(lastReturned(v.Body))
}

func lastReturned(statements []*syntax.Node) *syntax.Node {
	for i := len(statements) - 1; i >= 0; i-- {
		switch n := statements[i]; n.Kind {
		case syntax.Return:
			return n.Value
		case syntax.With, syntax.Try:
			if returned := lastReturned(n.Body); returned != nil {
				return returned
			}
		default:
		}
	}
	return nil
}

// Evaluate is Resolve that also goes into the project's own functions.
func (v Value) Evaluate() Value {
	v = v.Resolve()
	if !v.Is(syntax.Call) || !v.Begin(evaluating) {
		return v
	}
	defer v.Done()
	if result := v.Enter().Result(); result.Node != nil {
		return result.Evaluate()
	}
	return v
}
