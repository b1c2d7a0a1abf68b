package constant

import (
	"path"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
)

var inheriting, typing = new(Question), new(Question)

// Member looks a name up in a resolved module, object, class or instance.
func (v Value) Member(name string) Value {
	switch {
	case v.Node == nil:
		return Value{}
	case v.isRustModule():
		return v.inRustModule(name)
	case v.Is(syntax.Module):
		return v.inModule(name)
	case v.Is(syntax.Import) && v.Language() == syntax.Go:
		if dir := v.Evaluator.Package(v.File(), v.Text); dir != "" {
			return v.inPackage(dir, name)
		}
		return Value{}
	case v.Is(syntax.String) && name == "value": // of an enum's member
		return v
	case v.Is(syntax.Object) && v.Get(name).Node != nil:
		return v.Get(name)
	case v.LastName() == "super" && v.In.Class != nil:
		return v.classValue(v.In.Class).inherited(name)
	}
	return v.Class().Attribute(name)
}

func (v Value) inModule(name string) Value {
	found := v.global(name)
	if found.Node == nil && path.Base(v.File().Path) == "__init__.py" {
		return v.module("." + name)
	}
	return found
}

func (v Value) classValue(class *scope.Class) Value {
	return Value{Node: class.Node, In: class.In, Evaluator: v.Evaluator}
}

// Class returns the project's own class that a resolved value is, or is an instance of.
func (v Value) Class() Value {
	if v.Is(syntax.Class) {
		return v
	}
	if !v.Begin(typing) {
		return Value{}
	}
	defer v.Done()
	if symbol := v.Symbol(); v.Is(syntax.Param) && symbol != nil && symbol == v.In.Self && v.In.Class != nil {
		return v.classValue(v.In.Class)
	}
	maker := v
	if v.Is(syntax.Call) {
		maker = v.With(v.Target).Resolve()
	}
	if maker.Is(syntax.Class) {
		return maker
	}
	if maker.Is(syntax.Param) && v.Is(syntax.Call) { // cls()
		return maker.Class()
	}
	if declared := maker.DeclaredType().Resolve(); declared.Is(syntax.Class) {
		return declared
	}
	if v.Is(syntax.Param) && v.Value.Is(syntax.Call) {
		return v.With(v.Value).Class()
	}
	if made := maker.Result().Resolve().Class(); made.Node != nil || !v.Is(syntax.Call) || len(v.Items) != 1 {
		return made
	}
	// A registry is asked for an instance by its class, as in get_tool(DeleteTool).
	if asked := v.Argument(0).Resolve(); asked.Is(syntax.Class) {
		return asked
	}
	return Value{}
}

// Wrappers around a type that leave it what it was.
var typeWrappers = text.SetOf(`Optional Annotated Type type Final ClassVar Iterator AsyncIterator Generator AsyncGenerator Awaitable
	Task ValueTask Option Result Box Arc Rc Parameters`)

// DeclaredType returns the type that a parameter, field or Go literal is declared with, or that a function returns.
func (v Value) DeclaredType() Value {
	// A Go literal with no keys is a struct's, unless its type is a slice.
	if v.Node == nil || v.Is(syntax.List) && (len(v.Items) == 0 || v.Type.Is(syntax.List)) {
		return Value{}
	}
	declared := v.Type
	for declared != nil {
		switch {
		case declared.Is(syntax.Binary): // Client | None
			declared = declared.Target
		case declared.Is(syntax.List) && len(declared.Items) > 0: // Go's results
			declared = declared.Items[0]
		case declared.Is(syntax.Index) && typeWrappers[declared.LastName()]:
			declared = declared.Value
		case declared.Is(syntax.Index):
			declared = declared.Target
		case declared.Is(syntax.String): // a forward reference
			name, _, _ := strings.Cut(declared.Text, " |")
			return v.global(name)
		default:
			return v.With(declared)
		}
	}
	return Value{}
}

// Attribute looks in a class, then in its bases.
func (v Value) Attribute(name string) Value {
	if !v.Is(syntax.Class) || !v.Begin(inheriting) {
		return Value{}
	}
	defer v.Done()
	if found := v.own(name); found.Node != nil {
		return found
	}
	return v.inherited(name)
}

func (v Value) own(name string) Value {
	var definitions []scope.Definition
	if class := v.File().Class(v.Node); class != nil {
		definitions = class.Members[name]
	}
	if len(definitions) == 0 && v.Language() == syntax.Go {
		return v.inPackage(path.Dir(v.File().Path), v.Name+"."+name)
	}
	if len(definitions) == 0 && v.Language().IsTyped() {
		return v.extended(name)
	}
	// What the class itself says comes first, then what its constructor assigns.
	var typed Value
	for _, d := range definitions {
		at := Value{Node: d.By, In: d.In, Evaluator: v.Evaluator}
		if d.Value != nil && !d.Value.Is(syntax.Null) {
			if typed.Node != nil && at.With(d.Value).isOpaque() {
				break
			}
			return at.With(d.Value)
		}
		if d.By.Type != nil {
			typed = at
		}
	}
	return typed
}

// isOpaque reports whether a value says less about a field than its type does.
func (v Value) isOpaque() bool {
	resolved := v.Resolve()
	return resolved.Is(syntax.Param) && resolved.Type == nil || resolved.Is(syntax.Member)
}

func (v Value) inherited(name string) Value {
	for _, base := range v.Bases() {
		if found := base.Attribute(name); found.Node != nil {
			return found
		}
	}
	return Value{}
}

// Bases returns the project's own classes that a class descends from directly.
func (v Value) Bases() (bases []Value) {
	for _, base := range v.Items {
		for base.Is(syntax.Index) { // Base[T]
			base = base.Target
		}
		if parent := v.With(base).Resolve(); parent.Is(syntax.Class) {
			bases = append(bases, parent)
		}
	}
	return bases
}

// maxImplementations is how many methods of one name a call is taken to reach when its receiver's class is unknown.
const maxImplementations = 5

// Implementations returns the project's methods that a call may run, going by its name alone.
func (v Value) Implementations() (methods []Value) {
	if !v.Target.Is(syntax.Member) {
		return nil
	}
	files := v.implementingFiles()
	if len(files) > maxImplementations {
		return nil
	}
	for _, name := range files {
		top := v.file(name)
		if top.Node == nil {
			continue
		}
		for _, fn := range top.File().Functions {
			isSignature := len(fn.Node.Body) == 0 && v.Language().IsTyped()
			if fn.Name == v.Target.Name && fn.Self != nil && fn != v.In && !isSignature && len(v.Positional()) <= len(fn.Params) {
				methods = append(methods, Value{Node: fn.Node, In: fn.Outer, Evaluator: v.Evaluator})
			}
		}
	}
	if len(methods) > maxImplementations {
		return nil
	}
	return methods
}
