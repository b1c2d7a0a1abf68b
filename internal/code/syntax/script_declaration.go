package syntax

import "strings"

// declared makes a Func, Class or Pair that is called after key.
func (s *script) declared(kind Kind, r, key ref) *Node {
	switch s.kind(key) {
	case "string", "number", "computed_property_name":
		n := s.at(kind, r)
		setKey(n, s.lower(key))
		if kind != Pair {
			n.Target = nil
		}
		return n
	}
	return s.named(kind, r, key)
}

func (s *script) decorators(r ref) []*Node {
	return s.eachOfKind(r, "decorator", s.lower)
}

func (s *script) function(r ref) *Node {
	n := s.declared(Func, r, s.field(r, "name"))
	if only := s.field(r, "parameter"); only != absent {
		n.Items = s.list(s.named(Param, only, only))
	} else {
		n.Items = s.each(s.field(r, "parameters"), s.param)
	}
	n.Type = s.lower(s.field(r, "return_type"))
	modifiers := s.source[n.Start:max(n.Start, n.NameStart)]
	if strings.HasPrefix(s.text(r), "async") || strings.Contains(modifiers, "async ") {
		n.Flags = Async
	}
	if body := s.field(r, "body"); s.kind(body) == "statement_block" {
		n.Body = s.body(body)
	} else {
		n.Body = s.list(s.returned(s.lower(body)))
	}
	return n
}

// param gives nil for "this", which only declares a type and takes no argument.
func (s *script) param(r ref) *Node {
	pattern := s.field(r, "pattern")
	stars := ""
	if s.kind(pattern) == "rest_pattern" {
		pattern, stars = s.first(pattern), "*"
	}
	var n *Node
	switch s.kind(pattern) {
	case "", "this":
		return nil
	case "identifier":
		n = s.named(Param, r, pattern)
	default:
		n = s.at(Param, r)
		n.Target = s.lower(pattern)
	}
	n.Text = stars
	n.Type = s.lower(s.field(r, "type"))
	n.Value = s.lower(s.field(r, "value"))
	return n
}

func (s *script) class(r ref) *Node {
	n := s.named(Class, r, s.field(r, "name"))
	n.Decorators = s.decorators(r)
	n.Items = s.each(s.childOfKind(s.childOfKind(r, "class_heritage"), "extends_clause"), func(base ref) *Node {
		if s.role(base) != "value" {
			return nil
		}
		return s.lower(base)
	})
	n.Body = s.gather(func() { s.members(s.field(r, "body")) })
	return n
}

// members pushes what is in the body of a class or enum.
func (s *script) members(body ref) {
	// A method's decorators stand beside it, and a field's within it.
	var decorators []*Node
	start := -1
	for r := range s.children(body) {
		if start < 0 {
			start = s.start(r)
		}
		mark := s.mark()
		switch s.kind(r) {
		case "decorator":
			decorators = append(decorators, s.list(s.lower(r))...)
			continue
		case "method_definition":
			method := s.function(r)
			method.Decorators = decorators
			method.Start = start
			s.push(method)
		case "public_field_definition", "enum_assignment":
			s.push(s.property(r, s.field(r, "name")))
		case "property_identifier", "string":
			s.push(s.property(r, r))
		default:
			s.statement(r)
		}
		if s.kind(r) != "ERROR" && s.kind(r) != "class_static_block" {
			s.document(mark, start)
		}
		decorators, start = nil, -1
	}
}

func (s *script) property(r, key ref) *Node {
	n := s.operation(Assign, r, s.lower(key), "=", s.lower(s.field(r, "value")))
	n.Type = s.lower(s.field(r, "type"))
	n.Decorators = s.decorators(r)
	if n.Target.Is(String) {
		n.Target = s.identifier(key, n.Target.Text)
	}
	return n
}

// entry lowers what is in an object, an object pattern or an object type.
func (s *script) entry(r ref) *Node {
	var n *Node
	switch s.kind(r) {
	case "pair", "pair_pattern":
		n = s.declared(Pair, r, s.field(r, "key"))
		n.Value = s.lower(s.field(r, "value"))
		if n.Value.Is(Func) {
			n.Value.Doc = s.commentAbove(n.Start)
		}
	case "method_definition":
		n = s.declared(Pair, r, s.field(r, "name"))
		n.Value = s.function(r)
		n.Value.Doc = s.commentAbove(n.Start)
	case "property_signature":
		n = s.declared(Pair, r, s.field(r, "name"))
		n.Value = s.lower(s.field(r, "type"))
	case "shorthand_property_identifier", "shorthand_property_identifier_pattern":
		n = s.pair(r, r, s.name(r))
	}
	return n
}
