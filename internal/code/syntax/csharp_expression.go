package syntax

import (
	"cmp"
	"strings"
)

func (s *csharp) expression(r ref) *Node {
	switch s.kind(r) {
	case "": // a keyword that stands for a value
		return s.identifier(r, strings.Replace(s.text(r), "base", "super", 1))
	case "member_access_expression":
		return s.access(r, s.field(r, "expression"), s.field(r, "name"))
	case "qualified_name":
		return s.access(r, s.field(r, "qualifier"), s.field(r, "name"))
	case "conditional_access_expression":
		return s.conditionalAccess(r)
	case "element_access_expression":
		return s.index(r, s.field(r, "expression"), s.field(r, "subscript"))
	case "invocation_expression":
		return s.invocation(r)
	case "attribute":
		return s.call(r, s.lower(s.field(r, "name")), s.each(s.childOfKind(r, "attribute_argument_list"), s.lower))
	case "argument", "attribute_argument":
		return s.argument(r)
	case "declaration_expression":
		return s.hoist(s.field(r, "name"))
	case "object_creation_expression", "implicit_object_creation_expression":
		return s.creation(r)
	case "anonymous_object_creation_expression":
		return s.anonymousObject(r)
	case "array_creation_expression", "implicit_array_creation_expression":
		n := s.at(List, r)
		n.Items = s.each(s.childOfKind(r, "initializer_expression"), s.lower)
		return n
	case "initializer_expression", "element_binding_expression", "collection_expression", "tuple_expression", "tuple_pattern", "tuple_type":
		return s.container(List, r, s.lower)
	case "range_expression": // outside an index, it spreads a collection
		return s.holding(Spread, r, s.lower(s.first(r)))
	case "verbatim_string_literal", "raw_string_literal", "interpolated_string_expression":
		return s.stringLiteral(r)
	case "arrow_expression_clause", "as_expression", "typeof_expression", "tuple_element", "with_expression", "checked_expression":
		return s.lower(s.first(r))
	case "prefix_unary_expression", "postfix_unary_expression":
		return s.prefixed(r, s.first(r))
	case "binary_expression":
		if s.kind(s.field(r, "right")) == "throw_expression" { // "a ?? throw" is a, wherever the code goes on
			return s.lower(s.field(r, "left"))
		}
	case "string_literal":
		if s.text(r) == "[]" { // it was respelled for the grammar
			return s.at(List, r)
		}
	case "default_expression":
		return s.at(Null, r)
	case "generic_name":
		return s.generic(r, s.name(s.first(r)), s.nth(r, 1))
	case "nullable_type":
		return s.operation(Binary, r, s.lower(s.first(r)), "|", s.at(Null, r))
	case "array_type":
		return s.arrayType(r, s.field(r, "type"))
	case "is_pattern_expression":
		return s.test(s.field(r, "pattern"), s.repeated(s.field(r, "expression")), true)
	case "switch_expression":
		return s.calledAtOnce(r, func() {
			subject := s.subjectOf(s.first(r))
			s.push(s.cases(r, r, func(arm ref) *Node { return s.arm(arm, subject) }))
		})
	}
	return s.compound(r)
}

// access is a Member, within an Index if it has type arguments.
func (s *csharp) access(r, owner, name ref) *Node {
	if s.kind(name) != "generic_name" {
		return s.member(r, s.lower(owner), name)
	}
	return s.generic(r, s.member(r, s.lower(owner), s.first(name)), s.nth(name, 1))
}

func (s *csharp) conditionalAccess(r ref) *Node {
	owner, binding := s.field(r, "condition"), s.last(r)
	if s.kind(binding) == "member_binding_expression" {
		return s.access(r, owner, s.field(binding, "name"))
	}
	return s.index(r, owner, binding)
}

func (s *csharp) index(r, owner, subscripts ref) *Node {
	if bounds := s.childOfKind(s.first(subscripts), "range_expression"); bounds != absent {
		return s.operation(Index, r, s.lower(owner), ":", s.oneOf(s.each(bounds, s.lower)))
	}
	return s.operation(Index, r, s.lower(owner), "", s.oneOf(s.each(subscripts, s.lower)))
}

func (s *csharp) invocation(r ref) *Node {
	callee := s.lower(s.field(r, "function"))
	arguments := s.each(s.field(r, "arguments"), s.lower)
	isGeneric := callee.Is(Index) && strings.HasSuffix(s.text(s.field(r, "function")), ">")
	if isGeneric && len(arguments) == 0 { // GetService<T>() asks for a T, as getBean(T.class) does
		arguments = s.list(callee.Value)
	}
	if isGeneric {
		callee = callee.Target
	}
	switch {
	case callee.Is(Name) && callee.Name == "nameof" && len(arguments) == 1:
		return s.withText(String, r, arguments[0].LastName())
	case callee.Is(Member) && callee.Name == "ConfigureAwait":
		return callee.Target
	}
	return s.call(r, callee, arguments)
}

// argument is a Pair if it is given by name, with a colon or, in an attribute, an equals sign.
func (s *csharp) argument(r ref) *Node {
	first, value := s.first(r), s.last(r)
	switch {
	case value == absent: // "this"
		return s.name(r)
	case first != value:
		return s.pair(r, first, s.lower(value))
	case s.kind(r) == "attribute_argument":
		return s.initializer(value)
	}
	return s.lower(value)
}

// initializer makes a Pair of "Name = value", "[key] = value" and "{key, value}". Anything else is itself.
func (s *csharp) initializer(r ref) *Node {
	n := s.lower(r)
	switch {
	case n.Is(Assign) && n.Target.Is(Name):
		return s.pair(r, s.field(r, "left"), n.Value)
	case n.Is(Assign) && n.Target.Is(List) && len(n.Target.Items) == 1 && n.Value != nil:
		return s.keyed(n.Target.Items[0], n.Value)
	case s.kind(r) == "initializer_expression" && len(n.Items) == 2:
		return s.keyed(n.Items[0], n.Items[1])
	}
	return n
}

// creation passes the properties that an initializer sets as keyword arguments. One that fills a collection is a List or an Object.
func (s *csharp) creation(r ref) *Node {
	n := s.withText(Call, r, "new")
	initializer := s.childOfKind(r, "initializer_expression")
	entries := s.each(initializer, s.initializer)
	setsProperties := s.kind(s.field(s.first(initializer), "left")) == "identifier"
	if len(entries) > 0 && !setsProperties {
		n.Kind, n.Text, n.Items = List, "", entries
		if entries[0].Is(Pair) {
			n.Kind = Object
		}
		return n
	}
	n.Target = cmp.Or(withoutTypeArguments(s.lower(s.field(r, "type"))), s.identifier(r, "new"))
	n.Items = append(s.each(s.childOfKind(r, "argument_list"), s.lower), entries...)
	return n
}

func (s *csharp) anonymousObject(r ref) *Node {
	key := absent
	return s.container(Object, r, func(part ref) *Node {
		if strings.HasPrefix(strings.TrimLeft(s.source[s.end(part):], " \t"), "=") {
			key = part
			return nil
		}
		n := s.pair(part, key, s.lower(part))
		if key == absent {
			n.Name = n.Value.LastName()
		}
		key = absent
		return n
	})
}

func (s *csharp) stringLiteral(r ref) *Node {
	written := s.text(r)
	prefix, _, _ := strings.Cut(written, `"`)
	isRaw := !strings.Contains(prefix, "@") && strings.HasPrefix(written[len(prefix):], `"""`)
	switch {
	case s.kind(r) == "raw_string_literal":
		return s.withText(String, r, dedent(plainNewlines(s.text(s.childOfKind(r, "raw_string_content")))))
	case s.kind(r) == "verbatim_string_literal":
		return s.withText(String, r, verbatimText(betweenQuotes(written, `"`)))
	}
	return s.container(Template, r, func(part ref) *Node {
		content := s.text(part)
		switch kind := s.kind(part); {
		case kind == "interpolation":
			return s.lower(s.nth(part, 1))
		case kind != "string_content" && kind != "escape_sequence":
			return nil
		case isRaw:
			return s.withText(String, part, plainNewlines(content))
		case strings.Contains(prefix, "@"):
			return s.withText(String, part, singleBraces(verbatimText(content)))
		}
		return s.withText(String, part, singleBraces(scriptEscapes.decode(content)))
	})
}

func verbatimText(content string) string {
	return strings.ReplaceAll(plainNewlines(content), `""`, `"`)
}
