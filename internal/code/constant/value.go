// Package constant works out what an expression stands for without running it: the literal,
// function or class behind a name, across imports, and the library that a call goes to.
package constant

import (
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
)

// Evaluator is one walk of a program. It is for one goroutine.
type Evaluator struct {
	*scope.Program
	// Path holds the budget, which may be replaced between walks.
	Path  work.Path[Visit]
	files map[string]*scope.File
}

// NewEvaluator starts a walk.
func NewEvaluator(program *scope.Program, budget *work.Budget) *Evaluator {
	return &Evaluator{Program: program, Path: work.Path[Visit]{Budget: budget}, files: map[string]*scope.File{}}
}

// Load returns a file, or nil. It is the same one for the whole walk.
func (e *Evaluator) Load(name string) *scope.File {
	f, known := e.files[name]
	if !known && name != "" {
		f = e.File(name)
		e.files[name] = f
	}
	return f
}

// Top returns the value of a whole file.
func (e *Evaluator) Top(f *scope.File) Value {
	e.files[f.Path] = f
	return Value{Node: f.Root, In: f.Top, Evaluator: e}
}

// Visit is a question that is being answered about a node. To meet it again is a cycle, which ends as an unknown.
type Visit struct {
	question *Question
	node     *syntax.Node
}

// Question names one kind of recursive walk. Only its address matters.
type Question struct{ _ byte }

// Value is a node together with all that is needed to know what its names mean. Without a node it is unknown.
type Value struct {
	*syntax.Node
	In        *scope.Function
	Evaluator *Evaluator
	frames    *frame
}

// frame holds the arguments of a call that is being followed.
type frame struct {
	fn        *scope.Function
	arguments map[string]Value
	// open means that the arguments are not all known, so a default may not apply.
	open  bool
	outer *frame
}

// Begin notes that a question is being answered. If it reports true, Done must follow.
func (v Value) Begin(q *Question) bool {
	return v.Node != nil && v.Evaluator.Path.Enter(Visit{q, v.Node})
}

// Done ends what Begin began.
func (v Value) Done() { v.Evaluator.Path.Leave() }

// Spend uses up some of the budget.
func (v Value) Spend(steps int) { v.Evaluator.Path.Budget.Spend(steps) }

// With returns another node of the same function.
func (v Value) With(n *syntax.Node) Value {
	v.Node = n
	return v
}

// Within returns the node as one of another function in the same file.
func (v Value) Within(fn *scope.Function) Value {
	return Value{Node: v.Node, In: fn, Evaluator: v.Evaluator}
}

// IsWithout reports whether the call that is being followed is known to pass no argument of that name.
func (v Value) IsWithout(name string) bool {
	if v.frames == nil || v.frames.fn != v.In || v.frames.open {
		return false
	}
	_, isGiven := v.frames.arguments[name]
	return !isGiven
}

// Inside returns a function as the place in which its own nodes are read.
func (v Value) Inside() Value {
	v.In = v.Function()
	return v
}

// Function returns the function that the value is, or nil.
func (v Value) Function() *scope.Function {
	if !v.Is(syntax.Func) {
		return nil
	}
	return v.File().Function(v.Node)
}

// File returns the file that the value is written in, or nil if it is unknown.
func (v Value) File() *scope.File {
	if v.In == nil {
		return nil
	}
	return v.In.File
}

// Language returns that of the value's file.
func (v Value) Language() syntax.Language { return v.File().Language }

// Source returns the value as it is written.
func (v Value) Source() string { return v.File().Source(v.Node) }

// Holds reports whether another value is written within this one.
func (v Value) Holds(inner Value) bool {
	return inner.File() == v.File() && inner.Start >= v.Start && inner.End <= v.End
}

// IsDirect reports whether the value was reached without going into a call.
func (v Value) IsDirect() bool { return v.frames == nil }

// IsLiteral reports whether the value is written out.
func (v Value) IsLiteral() bool {
	return v.Node != nil && (v.Kind >= syntax.List && v.Kind <= syntax.Null || v.Kind == syntax.Object)
}

// Callee returns the name of what a call or a Go literal makes, in snake case.
func (v Value) Callee() string {
	if v.Is(syntax.Object) {
		return text.Snake(v.Type.LastName())
	}
	return text.Snake(v.LastName())
}

// Positional returns the arguments or items that have no key.
func (v Value) Positional() []Value {
	if v.Node == nil {
		return nil
	}
	var arguments []Value
	for _, item := range v.Items {
		if item.Kind != syntax.Pair && item.Kind != syntax.Spread {
			arguments = append(arguments, v.With(item))
		}
	}
	return arguments
}

// Argument returns the positional one at an index, or an unknown.
func (v Value) Argument(index int) Value {
	if all := v.Positional(); index < len(all) {
		return all[index]
	}
	return Value{}
}

// Get returns the value of a keyword argument or of an object's key, given in snake case, however it is spelled.
func (v Value) Get(key string) Value {
	if v.Node == nil {
		return Value{}
	}
	for _, item := range v.Items {
		if item.Kind == syntax.Pair && (item.Name == key || len(item.Name) <= len(key) && text.Snake(item.Name) == key) {
			return v.With(item.Value)
		}
	}
	return Value{}
}

// Pair returns the first pair that has one of the keys.
func (v Value) Pair(keys text.Set) Value {
	if v.Node == nil {
		return Value{}
	}
	for _, item := range v.Items {
		if item.Kind == syntax.Pair && keys[text.Snake(item.Name)] {
			return v.With(item)
		}
	}
	return Value{}
}
