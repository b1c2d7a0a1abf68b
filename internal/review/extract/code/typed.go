package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
)

// This file recognises the tools of Java, C# and Rust: annotated methods and structs, and what factories and builders make.

// recogniseTyped is recognise for these languages.
func (r *reader) recogniseTyped(v constant.Value, parents []*syntax.Node) bool {
	s := r.typedShape(v, parents)
	if s.name != "" {
		r.addTool(s)
	}
	return s.name != ""
}

func (r *reader) typedShape(v constant.Value, parents []*syntax.Node) shape {
	if v.Is(syntax.Call) || v.Is(syntax.Object) {
		return r.madeShape(v, parents)
	}
	if !v.Is(syntax.Func) && !v.Is(syntax.Class) {
		return shape{}
	}
	if v.Is(syntax.Func) && v.Language() == syntax.Rust && r.known.Dispatchers[v.Name] {
		r.addHandler(v, nil)
	}
	if v.Is(syntax.Class) && v.Language() != syntax.Rust {
		return r.commandShape(v)
	}
	if annotation := r.declarerOf(v); annotation.Node != nil && !r.runsTool(v) {
		return r.annotatedShape(v, annotation)
	}
	return shape{}
}

// declarerOf returns the annotation that makes a tool of a declaration, or an unknown.
func (r *reader) declarerOf(v constant.Value) constant.Value {
	if v.Node == nil {
		return v
	}
	for _, decorator := range v.Decorators {
		if annotation := v.With(decorator); r.isDeclarer(annotation.Callee()) {
			return annotation
		}
	}
	return constant.Value{}
}

// runsTool reports whether a method is the handler of the tool that its class is, which was found before it.
func (r *reader) runsTool(method constant.Value) bool {
	return len(r.handlers) > 0 && r.handlers[len(r.handlers)-1].Start == method.Start && method.Is(syntax.Func)
}

func (r *reader) annotatedShape(v, annotation constant.Value) shape {
	s := shape{name: defaultName(v, annotation.Callee()), anchor: nameOf(v), handler: v}
	if v.Is(syntax.Class) {
		s.schema = v
		s.handler = r.methodTakingSelf(v)
	}
	if v.Language() != syntax.Java {
		r.take(&s, annotation)
	} else {
		// In Java, the value that has no key is the description.
		s.description = cmp.Or(annotation.Argument(0), annotation.Get("value"))
		keyed := *annotation.Node
		keyed.Items = slices.DeleteFunc(slices.Clone(keyed.Items), func(n *syntax.Node) bool { return !n.Is(syntax.Pair) })
		r.take(&s, annotation.With(&keyed))
	}
	s.description = asLines(cmp.Or(s.description, descriptionOf(v)))
	return s
}

// defaultName is what a framework calls a tool whose annotation does not say.
func defaultName(fn constant.Value, declarer string) string {
	name := fn.Name
	if fn.Language() == syntax.CSharp && strings.HasSuffix(fn.Type.LastName(), "Task") {
		name = cmp.Or(strings.TrimSuffix(name, "Async"), name)
	}
	if strings.HasPrefix(declarer, "mcp_server_tool") {
		return text.Snake(name)
	}
	return name
}

// asLines makes one text of a list of lines. Any other value stays as it is.
func asLines(v constant.Value) constant.Value {
	if !v.Is(syntax.List) {
		return v
	}
	joined := &syntax.Node{Kind: syntax.Template, Start: v.Start, End: v.End}
	for _, line := range v.Items {
		joined.Items = append(joined.Items, line, &syntax.Node{Kind: syntax.String, Text: "\n", Start: line.End, End: line.End})
	}
	return v.With(joined)
}

// methodTakingSelf finds what runs a tool that is a struct of its arguments: the method that turns one into a tool's result.
func (r *reader) methodTakingSelf(class constant.Value) constant.Value {
	for _, fn := range class.File().Functions {
		takesSelf := fn.Self != nil || len(fn.Params) > 0 && fn.Params[0].Param().Type.LastName() == class.Name
		if fn.Node.Text != class.Name || !takesSelf {
			continue
		}
		method := class.With(fn.Node)
		if r.known.HandlerMethods[fn.Name] || method.Type != nil && strings.Contains(method.With(method.Type).Source(), "ToolResult") {
			return method
		}
	}
	return constant.Value{}
}

// madeShape recognises a tool that a constructor, a builder or a factory makes.
func (r *reader) madeShape(v constant.Value, parents []*syntax.Node) shape {
	if slices.Contains(parents[len(parents)-1].Decorators, v.Node) {
		return shape{}
	}
	isFactory := v.Target.Is(syntax.Member) && r.known.Declarers[text.Snake(v.Target.Target.LastName())+"_"+v.Callee()]
	isConstructor := v.Text == "new" && r.isDeclarer(v.Callee())
	if !isFactory && !isConstructor {
		return r.constructed(v, parents)
	}
	var s shape
	r.take(&s, v)
	for i, argument := range v.Positional() {
		switch resolved := argument.Resolve(); {
		case resolved.Is(syntax.Call) && resolved.Pair(r.known.NameKeys).Node != nil: // its options
			r.take(&s, resolved)
		case i > 0 && s.schema.Node == nil && isSchemaValue(argument):
			s.schema = argument
		}
	}
	if s.schema.Is(syntax.List) && len(s.schema.Items) > 0 { // a builder is given a parser, and then the schema
		s.schema = s.schema.With(s.schema.Items[len(s.schema.Items)-1])
	}
	if fn := s.handler.Resolve(); fn.Is(syntax.Func) {
		s.description = cmp.Or(s.description, descriptionOf(fn))
		if s.anchor.Node == nil && isFactory {
			s.name, s.anchor = defaultName(fn, text.Snake(v.Target.Target.LastName())), nameOf(fn)
		}
	}
	if s.handler.Node == nil {
		s.handler = r.registeredHandler(v)
	}
	if !identifier().MatchString(s.name) || cmp.Or(s.description, s.schema, s.handler).Node == nil {
		return shape{}
	}
	return s
}

func isSchemaValue(v constant.Value) bool {
	resolved := v.Resolve()
	isJSON := resolved.Is(syntax.String) && strings.HasPrefix(strings.TrimSpace(resolved.Text), "{")
	return isJSON || strings.Contains(v.Callee()+resolved.Callee(), "schema")
}

// registeredHandler returns the function that some call of the file is given together with a tool, as in Specification(tool, handler).
func (r *reader) registeredHandler(tool constant.Value) constant.Value {
	x := r.indexOf(tool.File())
	if x.handlerOf == nil {
		x.handlerOf = map[*syntax.Node]constant.Value{}
		x.addHandlers(tool.Evaluator.Top(tool.File()))
	}
	return x.handlerOf[tool.Node]
}

func (x *index) addHandlers(v constant.Value) {
	v.Spend(1)
	if v.Is(syntax.Call) && strings.Contains(v.Callee(), "tool") {
		tool := cmp.Or(v.Get("tool"), v.Argument(0)).Resolve()
		handler := cmp.Or(v.Get("call_handler"), v.Argument(len(v.Items)-min(len(v.Items), 1))).Resolve()
		if handler.Is(syntax.Func) {
			x.handlerOf[tool.Node] = handler
		}
	}
	if v.Function() != nil {
		v = v.Inside()
	}
	v.Each(func(child *syntax.Node) { x.addHandlers(v.With(child)) })
}
