package syntax

import "strings"

// This file restates the patterns of C# as conditions.

// arm lowers a section of a switch statement, or an arm of a switch expression.
func (s *csharp) arm(r ref, subject func() *Node) *Node {
	givesValue := s.kind(r) == "switch_expression_arm"
	if !givesValue && s.kind(r) != "switch_section" {
		return nil
	}
	n := s.at(Case, r)
	n.Body = s.gather(func() {
		for part := range s.children(r) {
			switch kind := s.kind(part); {
			case kind == "discard":
			case kind == "when_clause":
				n.Items = s.guardedBy(s.first(part), n.Items)
			case strings.HasSuffix(kind, "_pattern"):
				n.Items = append(n.Items, s.test(part, subject, true))
			case givesValue:
				s.push(s.returned(s.lower(part)))
			default:
				s.statement(part)
			}
		}
	})
	return n
}

// test returns the condition under which a subject matches a pattern or, without matches, does not.
func (s *csharp) test(r ref, subject func() *Node, matches bool) *Node {
	if !s.descend(s.start(r), s.end(r)) {
		return s.at(Other, r)
	}
	defer s.ascend()
	switch kind := s.kind(r); kind {
	case "parenthesized_pattern":
		return s.test(s.first(r), subject, matches)
	case "negated_pattern":
		return s.test(s.first(r), subject, !matches)
	case "or_pattern", "and_pattern":
		operator := "&&"
		if (kind == "or_pattern") == matches {
			operator = "||"
		}
		return s.operation(Binary, r, s.test(s.field(r, "left"), subject, matches), operator, s.test(s.field(r, "right"), subject, matches))
	case "constant_pattern":
		return s.comparison(r, subject(), matches)
	}
	value := subject()
	if name := s.field(r, "name"); name != absent {
		value = s.operation(Assign, r, s.hoist(name), "=", value)
	}
	return s.operation(Binary, r, value, "instanceof", s.at(Other, r))
}

// comparison mends the grammar, which reads "a is null || b" as "a is (null || b)".
func (s *csharp) comparison(pattern ref, subject *Node, equal bool) *Node {
	whole := s.lower(s.first(pattern))
	constant := &whole
	for (*constant).Is(Binary) && ((*constant).Text == "&&" || (*constant).Text == "||") {
		constant = &(*constant).Target
	}
	operator := "!="
	if equal {
		operator = "=="
	}
	*constant = s.operation(Binary, pattern, subject, operator, *constant)
	return whole
}
