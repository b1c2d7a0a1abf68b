package syntax

import (
	"cmp"

	"github.com/septet/septet/internal/base/text"
)

func (s *rust) expression(r ref) *Node {
	switch s.kind(r) {
	case "identifier", "type_identifier", "crate":
		return s.pathStart(r)
	case "scoped_identifier", "scoped_type_identifier":
		return s.path(r)
	case "field_expression":
		return s.access(r)
	case "call_expression":
		return s.invocation(r)
	case "macro_invocation":
		return s.macro(r)
	case "attribute":
		return s.attribute(r)
	case "raw_string_literal":
		return s.withText(String, r, plainNewlines(s.text(s.first(r))))
	case "try_expression", "generic_function", "expression_statement":
		return s.lower(s.first(r))
	case "unary_expression":
		if operator := s.text(r)[:min(1, len(s.text(r)))]; operator != "*" {
			return s.unary(s.start(r), s.end(r), operator, s.lower(s.first(r)))
		}
		return s.lower(s.first(r))
	case "index_expression":
		if bounds := s.nth(r, 1); s.kind(bounds) == "range_expression" {
			return s.operation(Index, r, s.lower(s.first(r)), ":", s.oneOf(s.each(bounds, s.lower)))
		}
		return s.operation(Index, r, s.lower(s.first(r)), "", s.lower(s.nth(r, 1)))
	case "array_expression", "tuple_expression", "tuple_type":
		return s.container(List, r, s.lower)
	case "unit_expression":
		return s.at(Null, r)
	case "struct_expression":
		n := s.container(Object, s.field(r, "body"), s.initializer)
		n.Start, n.End = s.start(r), s.end(r)
		n.Type = withoutTypeArguments(s.lower(s.field(r, "name")))
		return n
	case "let_condition":
		return s.test(s.field(r, "pattern"), s.repeated(s.field(r, "value")))
	case "let_chain":
		return s.allOf(r)
	case "for_expression":
		return s.loop(r, s.pattern(s.field(r, "pattern")), "for", s.lower(s.field(r, "value")))
	case "block", "unsafe_block", "async_block", "if_expression", "match_expression":
		return s.calledAtOnce(r, func() { s.deliver(r, s.returned) })
	case "generic_type", "generic_type_with_turbofish":
		return s.generic(r, s.lower(s.field(r, "type")), s.field(r, "type_arguments"))
	case "reference_type", "pointer_type", "abstract_type", "dynamic_type":
		return s.lower(s.last(r))
	case "array_type":
		return s.arrayType(r, s.field(r, "element"))
	case "lifetime":
		return nil
	}
	return s.item(r)
}

func (s *rust) pathStart(r ref) *Node {
	switch name := s.text(r); {
	case name == "None":
		return s.at(Null, r)
	case name == "Self" && s.owner != "":
		return s.identifier(r, s.owner)
	}
	return s.name(r)
}

func (s *rust) path(r ref) *Node {
	owner, name := s.field(r, "path"), s.field(r, "name")
	switch {
	case owner == absent:
		return s.name(name)
	case s.text(name) == "ParentDir": // the standard library's word for this part of a path
		return s.withText(String, r, "..")
	}
	return s.member(r, withoutTypeArguments(s.lower(owner)), name)
}

func (s *rust) access(r ref) *Node {
	owner, name := s.lower(s.field(r, "value")), s.field(r, "field")
	if s.kind(name) == "integer_literal" {
		return s.operation(Index, r, owner, "", s.lower(name))
	}
	return s.member(r, owner, name)
}

var (
	// wrappingCalls give their one argument, and unwrappingMethods their receiver, as another type or with another owner.
	wrappingCalls     = text.SetOf(".Some .Ok Box.new Box.pin Arc.new Rc.new String.from Cow.Borrowed Cow.Owned Cow.from")
	unwrappingMethods = text.SetOf(`into to_string to_owned clone cloned copied as_str as_ref as_deref as_mut as_path to_path_buf
		as_slice to_vec into_owned iter into_iter unwrap expect unwrap_or_default map_err context with_context ok ok_or ok_or_else`)
)

func (s *rust) invocation(r ref) *Node {
	callee := s.lower(s.field(r, "function"))
	arguments := s.each(s.field(r, "arguments"), s.lower)
	isMethod := s.kind(s.field(r, "function")) == "field_expression"
	switch {
	case callee == nil:
	case isMethod && unwrappingMethods[callee.Name]:
		return callee.Target
	case len(arguments) == 1 && wrappingCalls[callee.Target.LastName()+"."+callee.Name]:
		return arguments[0]
	}
	return s.call(r, callee, arguments)
}

func (s *rust) initializer(r ref) *Node {
	switch s.kind(r) {
	case "shorthand_field_initializer":
		return s.pair(r, s.last(r), s.name(s.last(r)))
	case "field_initializer":
		return s.pair(r, s.field(r, "field"), s.lower(s.field(r, "value")))
	case "base_field_initializer":
		return s.holding(Spread, r, s.lower(s.first(r)))
	}
	return nil
}

// allOf joins the conditions of a chain.
func (s *rust) allOf(r ref) *Node {
	var all *Node
	depth := s.depth
	for part := range s.children(r) {
		if all == nil {
			all = s.lower(part)
		} else if s.descend(s.start(r), s.end(r)) {
			all = s.operation(Binary, r, all, "&&", cmp.Or(s.lower(part), s.at(Other, part)))
		}
	}
	s.depth = depth
	return all
}
