package code

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
)

// This file tells which decorators make a tool of a function.

func (r *reader) isDecoratedAsTool(fn constant.Value) bool {
	return slices.ContainsFunc(fn.Decorators, func(d *syntax.Node) bool { return r.makesTool(fn.With(d)) })
}

func (r *reader) makesTool(decorator constant.Value) bool {
	if name := decorator.Callee(); r.isDeclarer(name) {
		return name != "from_function"
	}
	return r.isRegistrys(decorator) || r.wrapsDeclarer(decorator)
}

// isRegistrys recognises a registry's decorator under any name: by whose it is, or by its being given a description and a schema.
func (r *reader) isRegistrys(decorator constant.Value) bool {
	if !decorator.Is(syntax.Call) || strings.HasPrefix(decorator.Argument(0).AsName(), "/") { // a route
		return false
	}
	if decorator.Pair(r.known.DescriptionKeys).Node != nil && decorator.Pair(r.known.SchemaKeys).Node != nil {
		return true
	}
	if !decorator.Target.Is(syntax.Member) || !r.library.Words("registering")[decorator.Callee()] {
		return false
	}
	// Plenty of registries hold something else, and none of those tells its members what they are for.
	registry := decorator.Target.Target.LastName()
	isDescribed := decorator.Callee() == "action" || decorator.Pair(r.known.DescriptionKeys).Node != nil
	return r.library.Says("tool_registries", registry) || isDescribed && r.library.Says("registries", registry)
}

// wrapsDeclarer recognises the project's own decorator that hands its function to a framework's.
func (r *reader) wrapsDeclarer(decorator constant.Value) (wraps bool) {
	if decorator.Is(syntax.Call) {
		decorator = decorator.With(decorator.Target)
	}
	// Only one of the same file is looked into, since most decorators are a library's and parsing is dear.
	if symbol := decorator.Symbol(); symbol == nil || len(symbol.Definitions) != 1 || !symbol.Definitions[0].By.Is(syntax.Func) {
		return false
	}
	own := decorator.Resolve()
	own.Walk(func(n *syntax.Node) bool {
		own.Spend(1)
		isApplied := n.Is(syntax.Call) && n.Target.Is(syntax.Call) && r.isDeclarer(own.With(n).Callee())
		wraps = wraps || isApplied || n.Is(syntax.Func) && n != own.Node && slices.ContainsFunc(n.Decorators, func(d *syntax.Node) bool {
			return r.isDeclarer(own.With(d).Callee())
		})
		return !wraps
	})
	return wraps
}
