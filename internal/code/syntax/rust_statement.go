package syntax

import (
	"strings"
	"unicode"
)

// This file turns Rust's blocks, which are expressions, into statements.

// use makes the statement that does something with the value of a block.
type use func(value *Node) *Node

func discard(value *Node) *Node { return value }

func (s *rust) delivered(r ref, to use) []*Node {
	return s.gather(func() { s.deliver(r, to) })
}

// deliver pushes the statements for r. Each of its branches ends by using its own value, and one that gives an Err raises.
func (s *rust) deliver(r ref, to use) {
	if r == absent || !s.descend(s.start(r), s.end(r)) {
		return
	}
	defer s.ascend()
	switch s.kind(r) {
	case "block":
		s.block(r, to)
	case "unsafe_block", "async_block", "else_clause", "expression_statement":
		s.deliver(s.first(r), to)
	case "if_expression":
		n := s.at(If, r)
		n.Target = s.lower(s.field(r, "condition"))
		n.Body = s.delivered(s.field(r, "consequence"), to)
		n.Else = s.delivered(s.field(r, "alternative"), to)
		s.push(n)
	case "match_expression":
		s.match(r, to)
	case "return_expression":
		s.leave(r)
	default:
		s.push(finished(s.lower(r), to))
	}
}

func finished(value *Node, to use) *Node {
	if value == nil {
		return nil
	}
	if value.Is(Call) && value.Target.Is(Name) && value.Target.Name == "Err" && len(value.Items) == 1 {
		*value = Node{Kind: Raise, Value: value.Items[0], Start: value.Start, End: value.End}
	}
	switch value.Kind {
	case Raise, Jump, Loop, Assign, If, Class:
		return value
	default:
		return to(value)
	}
}

func (s *rust) block(r ref, to use) {
	last := s.last(r)
	for child := range s.children(r) {
		isValue := child == last && !strings.HasSuffix(s.text(child), ";") && !strings.HasSuffix(s.kind(child), "_item")
		if isValue {
			s.deliver(child, to)
		} else {
			s.statement(child)
		}
	}
}

func (s *rust) leave(r ref) {
	if value := s.first(r); value != absent {
		s.deliver(value, s.returned)
	} else {
		s.push(s.at(Return, r))
	}
}

func (s *rust) let(r ref) {
	var value *Node
	switch written := s.field(r, "value"); s.kind(written) {
	case "block", "if_expression", "match_expression":
		// The branches may still read an older variable of the same name, so they fill another first.
		const holder = "(value)"
		s.push(s.declaration(written, s.identifier(written, holder), nil))
		s.deliver(written, func(result *Node) *Node {
			return s.operation(Assign, written, s.identifier(written, holder), "=", result)
		})
		value = s.identifier(written, holder)
	default:
		value = s.lower(written)
	}
	n := s.declaration(r, s.pattern(s.field(r, "pattern")), value)
	n.Type = s.lower(s.field(r, "type"))
	s.push(n)
	if otherwise := s.field(r, "alternative"); otherwise != absent {
		mismatch := s.at(If, otherwise)
		mismatch.Target = s.at(Other, otherwise)
		mismatch.Body = s.body(otherwise)
		s.push(mismatch)
	}
}

func (s *rust) match(r ref, to use) {
	subject := s.subjectOf(s.field(r, "value"))
	arms := s.field(r, "body")
	last := s.last(arms)
	s.push(s.cases(r, arms, func(arm ref) *Node {
		if s.kind(arm) != "match_arm" {
			return nil
		}
		pattern := s.field(arm, "pattern")
		n := s.at(Case, arm)
		n.Items = s.guardedBy(s.field(pattern, "condition"), s.list(s.test(s.first(pattern), subject)))
		n.Body = s.delivered(s.field(arm, "value"), to)
		// A match is exhaustive, so its last arm takes whatever is left.
		if arm == last && len(n.Items) == 1 && n.Items[0].Is(Assign) {
			n.Items, n.Body = nil, append(n.Items, n.Body...)
		}
		return n
	}))
}

// test returns the condition under which a subject matches a pattern, or nil if it always does.
// For a pattern that binds names, that is the Assign which declares them.
func (s *rust) test(r ref, subject func() *Node) *Node {
	if r == absent || s.role(r) == "condition" || !s.descend(s.start(r), s.end(r)) {
		return nil
	}
	defer s.ascend()
	switch kind := s.kind(r); {
	case kind == "or_pattern":
		return s.operation(Binary, r, s.test(s.first(r), subject), "||", s.test(s.nth(r, 1), subject))
	case strings.HasSuffix(kind, "_literal"), kind == "scoped_identifier", s.isConstant(r):
		return s.operation(Binary, r, subject(), "==", s.lower(r))
	case s.text(s.field(r, "type")) == "Err": // the error is no part of the value
		failed := s.unary(s.start(r), s.end(r), "!", subject())
		return s.declaration(r, s.pattern(r), failed)
	}
	return s.declaration(r, s.pattern(r), subject())
}

func (s *rust) isConstant(r ref) bool {
	return s.kind(r) == "identifier" && strings.IndexFunc(s.text(r), unicode.IsUpper) == 0
}

// pattern returns the names that a pattern binds. One that only unwraps a value, as Some(x) does, is what is inside it.
func (s *rust) pattern(r ref) *Node {
	if !s.descend(s.start(r), s.end(r)) {
		return s.at(Other, r)
	}
	defer s.ascend()
	parts := func(part ref) *Node {
		if s.role(part) == "type" || s.kind(part) == "remaining_field_pattern" {
			return nil
		}
		return s.pattern(part)
	}
	switch kind := s.kind(r); {
	case kind == "identifier" && !s.isConstant(r), kind == "self":
		return s.name(r)
	case kind == "ref_pattern", kind == "mut_pattern", kind == "reference_pattern":
		return s.pattern(s.last(r))
	case kind == "tuple_struct_pattern":
		return s.oneOf(s.each(r, parts))
	case kind == "tuple_pattern", kind == "slice_pattern":
		return s.container(List, r, parts)
	case kind == "struct_pattern":
		return s.container(Object, r, parts)
	case kind == "field_pattern" && s.field(r, "pattern") != absent:
		return s.pair(r, s.field(r, "name"), s.pattern(s.field(r, "pattern")))
	case kind == "field_pattern":
		return s.pair(r, s.field(r, "name"), s.name(s.field(r, "name")))
	}
	return s.at(Other, r)
}
