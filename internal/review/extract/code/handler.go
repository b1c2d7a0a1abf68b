package code

import (
	"slices"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
)

// This file finds the function that runs a tool.

// functionOf returns the function that a value stands for: itself, the one that it wraps, or the one that it makes.
func functionOf(v constant.Value) constant.Value {
	if !v.Begin(unwrapping) {
		return constant.Value{}
	}
	defer v.Done()
	resolved := v.Resolve()
	if resolved.Is(syntax.Call) {
		for _, argument := range resolved.Positional() {
			if wrapped := functionOf(argument); wrapped.Node != nil {
				return wrapped
			}
		}
		resolved = resolved.Evaluate()
	}
	if !resolved.Is(syntax.Func) {
		return constant.Value{}
	}
	return resolved
}

// handlerBeside returns the function that is registered or returned together with a definition, as in AddTool(tool, handler).
// The definition may have been put in a variable first.
func (r *reader) handlerBeside(definition constant.Value, parents []*syntax.Node) constant.Value {
	parent := parents[len(parents)-1]
	switch {
	case parent.Is(syntax.Assign) && parent.Target.Is(syntax.Name):
		for _, use := range r.indexOf(definition.File()).handedOn[definition.With(parent.Target).Symbol()] {
			if handler := r.handlerAfter(use.node, definition.With(use.holder).Within(use.in)); handler.Node != nil {
				return handler
			}
		}
		return constant.Value{}
	case parent.Is(syntax.Pair) && len(parents) > 1:
		return r.handlerAfter(parent, definition.With(parents[len(parents)-2]))
	}
	return r.handlerAfter(definition.Node, definition.With(parent))
}

// handlerAfter looks among the items of a call, an object or a function's results, one of which is a definition.
func (r *reader) handlerAfter(definition *syntax.Node, holder constant.Value) constant.Value {
	if pair := holder.Pair(r.known.HandlerKeys); pair.Node != nil {
		return functionOf(pair.With(pair.Value))
	}
	isResults := holder.Is(syntax.List) && holder.Language() == syntax.Go && holder.Type == nil
	if !holder.Is(syntax.Call) && !isResults {
		return constant.Value{}
	}
	for _, sibling := range holder.Positional() {
		// Another call may be another tool.
		isOtherTool := sibling.Resolve().Is(syntax.Call) && r.isDeclarer(sibling.Resolve().Callee())
		if sibling.Start > definition.Start && !isOtherTool {
			if handler := functionOf(sibling); handler.Node != nil {
				return handler
			}
		}
	}
	return constant.Value{}
}

// otherHandlers returns the methods that run a tool besides its main one, such as the async twin.
func (r *reader) otherHandlers(class, main constant.Value) (methods []constant.Value) {
	for _, member := range class.Body {
		isHandler := member.Is(syntax.Func) && r.known.HandlerMethods[text.Snake(member.Name)]
		if isHandler && member != main.Node && member.Has(syntax.Async) != main.Has(syntax.Async) {
			methods = append(methods, class.With(member))
		}
	}
	return slices.Clip(methods)
}
