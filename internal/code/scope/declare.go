package scope

import (
	"cmp"
	"slices"

	"github.com/septet/septet/internal/code/syntax"
)

// function resolves a signature now, and the body later. class is set for a method.
func (r *resolver) function(n *syntax.Node, holder string, class *Class) {
	around := r.block
	fn := &Function{Node: n, File: r.file, Outer: around.fn, Class: cmp.Or(class, around.fn.Class), Name: cmp.Or(n.Name, holder)}
	r.file.functions[n] = fn
	r.file.Functions = append(r.file.Functions, fn)
	for _, decorator := range n.Decorators {
		r.visit(decorator, "")
	}
	r.waiting = append(r.waiting, func() {
		r.block = around
		r.visit(n.Type, "")
		for _, param := range append([]*syntax.Node{n.Target}, n.Items...) {
			if param != nil {
				for _, part := range append([]*syntax.Node{param.Type, param.Value}, param.Decorators...) {
					r.visit(part, "")
				}
			}
		}
		r.block = &block{outer: around, fn: fn, names: map[string]int32{}}
		r.parameters(fn, class != nil)
		r.body(n.Body)
	})
}

func (r *resolver) parameters(fn *Function, isMethod bool) {
	params := fn.Node.Items
	switch {
	case fn.Node.Target.Is(syntax.Param):
		fn.Self = r.parameter(fn.Node.Target)
	case isMethod && !r.isPython():
		fn.Self = r.parameter(&syntax.Node{Kind: syntax.Param, Name: "this", Start: fn.Node.Start, End: fn.Node.Start})
	case isMethod && len(params) > 0 && !isDecorated(fn.Node, "staticmethod"):
		fn.Self, params = r.parameter(params[0]), params[1:]
	}
	for _, param := range params {
		fn.Params = append(fn.Params, r.parameter(param))
		r.bind(param, param.Target, param, true)
		if fn.Name == "constructor" && fn.Class != nil && param.Type != nil {
			// TypeScript makes a field of a parameter that has a modifier.
			fn.Class.Members[param.Name] = append(fn.Class.Members[param.Name], Definition{By: param, Value: param, In: fn})
		}
	}
}

// parameter gives each its own symbol, also one that has no name or shares the name "_".
func (r *resolver) parameter(param *syntax.Node) *Symbol {
	delete(r.block.names, param.Name)
	param.Ref = r.declare(param.Name)
	r.define(param.Ref, param, param)
	return r.file.Symbol(param)
}

func isDecorated(fn *syntax.Node, name string) bool {
	return slices.ContainsFunc(fn.Decorators, func(decorator *syntax.Node) bool { return decorator.LastName() == name })
}

// class resolves a class's body. Only in Java and C# do its methods see its members by their bare names.
func (r *resolver) class(n *syntax.Node) {
	class := &Class{Node: n, In: r.block.fn, Members: map[string][]Definition{}}
	r.file.classes[n] = class
	r.file.Classes = append(r.file.Classes, class)
	defer r.enterClass(n)()
	for _, part := range slices.Concat(n.Decorators, n.Items) {
		r.visit(part, "")
	}
	add := func(name string, by, value *syntax.Node) {
		class.Members[name] = append(class.Members[name], Definition{By: by, Value: value, In: class.In})
	}
	for _, member := range n.Body {
		switch {
		case member.Is(syntax.Func):
			add(member.Name, member, member)
			r.function(member, "", class)
		case member.Is(syntax.Class):
			add(member.Name, member, member)
			r.class(member)
		case member.Is(syntax.Assign) && member.Value.Is(syntax.Func):
			add(member.Target.LastName(), member, member.Value)
			r.function(member.Value, member.Target.LastName(), class)
		case member.Is(syntax.Assign):
			add(member.Target.LastName(), member, member.Value)
			for _, part := range append([]*syntax.Node{member.Value, member.Type}, member.Decorators...) {
				r.visit(part, "")
			}
		default:
			r.visit(member, "")
		}
	}
}

// Param returns the node that declares a parameter.
func (s *Symbol) Param() *syntax.Node {
	if len(s.Definitions) > 0 && s.Definitions[0].By.Is(syntax.Param) {
		return s.Definitions[0].By
	}
	return nil
}
