package syntax

import "strings"

func (s *script) expression(r ref) *Node {
	switch s.kind(r) {
	case "identifier", "this", "super", "import", "property_identifier", "private_property_identifier",
		"type_identifier", "predefined_type", "this_type":
		return s.name(r)
	case "member_expression":
		return s.member(r, s.lower(s.field(r, "object")), s.field(r, "property"))
	case "nested_identifier", "nested_type_identifier":
		return s.member(r, s.lower(s.first(r)), s.nth(r, 1))
	case "meta_property":
		return s.metaProperty(r)
	case "call_expression":
		return s.call(r, s.field(r, "function"), "")
	case "new_expression":
		return s.call(r, s.field(r, "constructor"), "new")
	case "string":
		return s.withText(String, r, s.stringValue(r))
	case "template_string":
		return s.template(r)
	case "number":
		return s.withText(Number, r, numberText(s.text(r)))
	case "true", "false":
		return s.withText(Bool, r, s.kind(r))
	case "null", "undefined":
		return s.at(Null, r)
	case "await_expression":
		return flagged(s.lower(s.first(r)), Awaited)
	case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression",
		"instantiation_expression", "computed_property_name", "decorator", "expression_statement", "jsx_expression",
		"type_annotation", "generic_type", "literal_type", "parenthesized_type", "readonly_type",
		"assignment_pattern", "object_assignment_pattern":
		return s.lower(s.first(r))
	case "type_assertion":
		return s.lower(s.nth(r, 1))
	case "object", "object_pattern", "object_type":
		return s.entries(r, s.lower)
	case "pair", "pair_pattern", "method_definition", "property_signature",
		"shorthand_property_identifier", "shorthand_property_identifier_pattern":
		return s.entry(r)
	case "array", "array_pattern", "tuple_type":
		return s.container(List, r, s.lower)
	case "array_type":
		return s.arrayType(r, s.first(r))
	case "spread_element", "rest_pattern":
		return s.holding(Spread, r, s.lower(s.first(r)))
	case "subscript_expression":
		return s.operation(Index, r, s.lower(s.field(r, "object")), "", s.lower(s.field(r, "index")))
	case "lookup_type":
		return s.operation(Index, r, s.lower(s.first(r)), "", s.lower(s.nth(r, 1)))
	case "assignment_expression":
		return s.infix(Assign, r, "=")
	case "augmented_assignment_expression":
		return s.infix(Assign, r, s.text(s.field(r, "operator")))
	case "binary_expression":
		return s.infix(Binary, r, s.text(s.field(r, "operator")))
	case "union_type":
		return s.typeOperation(r, "|")
	case "intersection_type":
		return s.typeOperation(r, "&")
	case "unary_expression":
		return s.unary(s.start(r), s.end(r), s.text(s.field(r, "operator")), s.lower(s.field(r, "argument")))
	case "update_expression":
		return s.step(s.start(r), s.end(r), s.lower(s.field(r, "argument")), s.text(s.field(r, "operator")) == "++")
	case "yield_expression":
		return s.operation(Return, r, nil, "yield", s.lower(s.first(r)))
	case "arrow_function", "function_expression", "generator_function", "function_declaration", "generator_function_declaration":
		return s.function(r)
	case "class", "class_declaration", "abstract_class_declaration", "enum_declaration":
		return s.class(r)
	case "jsx_element", "jsx_self_closing_element":
		n := s.at(Other, r)
		n.Items = s.gather(func() { s.jsxExpressions(r) })
		return n
	case "regex":
		return s.withText(Other, r, "regex")
	case "function_type", "constructor_type", "template_literal_type":
		return s.at(Other, r)
	case "empty_statement", "type_arguments", "type_parameters":
		return nil
	}
	return s.compound(r)
}

// typeOperation allows for the operator that may stand before the first type.
func (s *script) typeOperation(r ref, operator string) *Node {
	if s.nth(r, 1) == absent {
		return s.lower(s.first(r))
	}
	return s.operation(Binary, r, s.lower(s.first(r)), operator, s.lower(s.nth(r, 1)))
}

// metaProperty is import.meta or new.target.
func (s *script) metaProperty(r ref) *Node {
	keyword, property, _ := strings.Cut(s.text(r), ".")
	n := s.at(Member, r)
	n.Name, n.NameStart, n.NameEnd = property, n.End-len(property), n.End
	n.Target = s.node(Name, n.Start, n.Start+len(keyword))
	n.Target.Name = keyword
	return n
}

func (s *script) call(r, callee ref, keyword string) *Node {
	arguments := s.field(r, "arguments")
	if s.kind(arguments) == "template_string" {
		n := s.template(arguments)
		n.Target = s.lower(callee)
		n.Start = s.start(r)
		return n
	}
	n := s.withText(Call, r, keyword)
	n.Target = s.lower(callee)
	n.Items = s.each(arguments, s.lower)
	return n
}

func (s *script) stringValue(r ref) string {
	text := s.text(r)
	if text == "" {
		return ""
	}
	return scriptEscapes.decode(strings.TrimSuffix(text[1:], text[:1]))
}

func (s *script) template(r ref) *Node {
	n := s.at(Template, r)
	mark := s.mark()
	from := s.start(r) + len("`")
	pushUpTo := func(to int) {
		if from < to {
			s.pushText(from, to, scriptEscapes.decode(s.source[from:to]))
		}
	}
	for part := range s.children(r) {
		if s.kind(part) == "template_substitution" {
			pushUpTo(s.start(part))
			s.push(s.lower(s.first(part)))
			from = s.end(part)
		}
	}
	pushUpTo(len(strings.TrimSuffix(s.source[:n.End], "`")))
	n.Items = s.collect(mark)
	return n
}

// jsxExpressions pushes what stands between braces, in the element and those within it.
func (s *script) jsxExpressions(r ref) {
	for child := range s.children(r) {
		if s.kind(child) == "jsx_expression" {
			s.push(s.lower(child))
		} else {
			s.jsxExpressions(child)
		}
	}
}
