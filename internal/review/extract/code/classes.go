package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
)

// This file recognises tools that are written as classes, or as Go types with methods.

// descendsFromTool reports whether a class is a kind of tool, by its bases' names or theirs.
func (r *reader) descendsFromTool(class constant.Value) bool {
	if !class.Begin(listing) {
		return false
	}
	defer class.Done()
	return slices.ContainsFunc(class.Items, func(base *syntax.Node) bool {
		name := strings.TrimRight(text.Snake(base.LastName()), "0123456789_")
		if r.known.Declarers[name] || name == "tool" || strings.HasSuffix(name, "_tool") || strings.HasSuffix(name, "tool_base") {
			return true
		}
		return strings.Contains(name, "tool") && slices.ContainsFunc(class.Bases(), r.descendsFromTool)
	})
}

func (r *reader) classShape(class constant.Value) shape {
	isSubclass := r.descendsFromTool(class)
	if !isSubclass && !strings.Contains(class.Name, "Tool") && class.Language() != syntax.Go {
		return shape{}
	}
	var s shape
	if class.Language() == syntax.Go {
		s = r.methodsShape(class)
	} else {
		r.takeSuperCall(&s, class)
		r.take(&s, r.membersOf(class))
	}
	makesItself := isSubclass && r.takeOwnInstance(&s, class)
	hasOwnHandler := s.handler.Node != nil
	if !hasOwnHandler {
		s.handler = r.inheritedHandler(class)
	}
	s.otherHandlers = r.otherHandlers(class, s.handler)
	if !isSubclass {
		// Without a base to say so, only all three parts together make it a tool.
		if s.description.Node == nil || !s.handler.Resolve().Is(syntax.Func) {
			return shape{}
		}
		return s
	}
	switch inherited := class.Attribute("name"); {
	case s.anchor.Node != nil:
	case inherited.Is(syntax.String) && inherited.Text != "":
		s.name, s.anchor = inherited.Text, inherited
	case makesItself && strings.HasSuffix(class.Name, "Tool"), hasOwnHandler && isNamedAfterClass(class, s.handler):
		s.name, s.anchor = text.Snake(strings.TrimSuffix(class.Name, "Tool")), nameOf(class)
		return s
	}
	if s.description.Node == nil && s.schema.Node == nil && s.handler.Node == nil && isOnlyNamedTool(class) {
		return shape{}
	}
	if s.description.Node == nil {
		s.description = cmp.Or(class.Attribute("description"), nameOf(class)) // or else it is set where it cannot be seen
	}
	return s
}

// isNamedAfterClass reports whether a subclass that states no name is a tool all the same: it tells the model what it does.
func isNamedAfterClass(class, handler constant.Value) bool {
	isBase := text.ContainsAny(class.Name, "Base", "Abstract") || slices.ContainsFunc(handler.Decorators, func(d *syntax.Node) bool {
		return d.LastName() == "abstractmethod"
	})
	return !isBase && strings.HasSuffix(class.Name, "Tool") && class.Name != "Tool" && handler.Doc != ""
}

// isOnlyNamedTool reports whether all of a class's bases can be seen, and none has a description: it is a tool in another sense.
func isOnlyNamedTool(class constant.Value) bool {
	bases := class.Bases()
	mayInherit := func(base constant.Value) bool {
		return len(base.Items) > 0 || strings.Contains(text.Lower(base.Source()), "description")
	}
	return len(bases) == len(class.Items) && !slices.ContainsFunc(bases, mayInherit)
}

// keyOfMember returns the key of a definition that a field or a method stands for.
func (r *reader) keyOfMember(name string, isMethod bool) string {
	key := strings.TrimPrefix(text.Snake(name), "get_")
	switch {
	case isMethod && r.known.HandlerMethods[key]:
		return "run"
	case key == "tool_name":
		return "name"
	case key == "args_shape":
		return "schema"
	case isMethod:
		return key
	}
	return name
}

// membersOf restates a class as an object. A method that takes nothing stands for what it returns.
func (r *reader) membersOf(class constant.Value) constant.Value {
	object := &syntax.Node{Kind: syntax.Object, Start: class.Start, End: class.End}
	for _, member := range class.Body {
		pair := &syntax.Node{Kind: syntax.Pair, Start: member.Start, End: member.End, NameStart: member.Start, NameEnd: member.Start}
		switch {
		case member.Is(syntax.Assign) && member.Value != nil:
			pair.Name = r.keyOfMember(member.Target.LastName(), member.Value.Is(syntax.Func))
			pair.Value, pair.NameEnd = member.Value, member.Target.End
		case member.Is(syntax.Func):
			pair.Name, pair.Value = r.keyOfMember(member.Name, true), member
			if !r.known.HandlerKeys[pair.Name] {
				pair.Value = class.With(member).Result().Node
			}
		}
		if pair.Name != "" && pair.Value != nil {
			object.Items = append(object.Items, pair)
		}
	}
	return class.With(object)
}

// takeSuperCall reads the definition that a constructor hands to its base.
func (r *reader) takeSuperCall(s *shape, class constant.Value) {
	constructor := cmp.Or(class.Attribute("__init__"), class.Attribute("constructor"))
	if !constructor.Is(syntax.Func) || !slices.Contains(class.Body, constructor.Node) {
		return
	}
	for _, statement := range constructor.Body {
		call := constructor.Inside().With(statement)
		if call.Is(syntax.Call) && strings.HasPrefix(call.Source(), "super") {
			r.take(s, call)
		}
	}
	if s.name == "" {
		*s = shape{}
	}
}

// takeOwnInstance reads a generic tool, whose first type argument is its input and which makes itself with cls(…).
// It reports whether the class is one.
func (r *reader) takeOwnInstance(s *shape, class constant.Value) (makesItself bool) {
	for _, base := range class.Items {
		if base.Is(syntax.Index) && s.schema.Node == nil {
			input := cmp.Or(class.With(base.Value).Argument(0), class.With(base.Value))
			if input.Resolve().Is(syntax.Class) {
				s.schema = input
			}
		}
	}
	for _, method := range class.Body {
		if !method.Is(syntax.Func) {
			continue
		}
		method.Walk(func(n *syntax.Node) bool {
			made := class.With(method).Inside().With(n)
			isOwn := n.Is(syntax.Call) && (n.LastName() == "cls" || n.LastName() == class.Name)
			if isOwn && !makesItself && made.Pair(r.known.DescriptionKeys).Node != nil && s.schema.Node != nil {
				makesItself = true
				r.take(s, made)
				s.handler = cmp.Or(s.handler, executorOf(made, s.schema))
			}
			return true
		})
	}
	return makesItself
}

// executorOf returns the __call__ of an object that a tool is given, if that takes the tool's own input.
func executorOf(made, input constant.Value) constant.Value {
	for _, item := range made.Items {
		call := made.With(item.Value).Resolve().Class().Attribute("__call__")
		if call.Is(syntax.Func) && len(call.Items) > 1 && call.Items[1].Type.LastName() == input.LastName() {
			return call
		}
	}
	return constant.Value{}
}

func (r *reader) inheritedHandler(class constant.Value) constant.Value {
	for _, base := range class.Bases() {
		for _, member := range base.Body {
			if member.Is(syntax.Func) && r.known.HandlerMethods[text.Snake(member.Name)] && len(member.Body) > 1 {
				return base.With(member)
			}
		}
	}
	return constant.Value{}
}

// methodsShape reads a Go type whose methods give its name, its description and its schema.
func (r *reader) methodsShape(class constant.Value) (s shape) {
	if class.File().Global(class.Name+".Description") == nil {
		return s
	}
	for _, fn := range class.File().Functions {
		if fn.Node.Text != class.Name {
			continue
		}
		method := class.With(fn.Node)
		switch key := r.keyOfMember(fn.Name, true); {
		case key == "run":
			s.handler = cmp.Or(s.handler, method)
		case r.known.NameKeys[key] && key != "id":
			s.anchor = method.Result()
			s.name = toolName(s.anchor)
		case r.known.DescriptionKeys[key]:
			s.description = method.Result()
		case r.known.SchemaKeys[key]:
			s.schema = method.Result()
		}
	}
	if s.schema.Node == nil && !strings.Contains(text.Lower(class.Name+class.File().Path), "tool") {
		return shape{} // a command or a check
	}
	return s
}
