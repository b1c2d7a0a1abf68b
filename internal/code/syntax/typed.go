package syntax

import (
	"slices"
	"strings"
)

// typed lowers what the grammars of Java, C# and Rust have in common. Each of those languages
// embeds it, and passes on the kinds of node that it does not know better itself.
type typed struct {
	*concrete
	// hoisted declares the variables that patterns have bound in the statement being lowered.
	hoisted []*Node
}

func (t *typed) commonExpression(r ref) *Node {
	switch t.kind(r) {
	case "identifier", "type_identifier", "this", "self", "super", "primitive_type", "predefined_type",
		"integral_type", "floating_point_type", "boolean_type", "void_type":
		return t.name(r)
	case "true", "false", "boolean_literal":
		return t.withText(Bool, r, t.text(r))
	case "null_literal":
		return t.at(Null, r)
	case "integer_literal", "float_literal", "real_literal", "decimal_integer_literal", "hex_integer_literal",
		"octal_integer_literal", "binary_integer_literal", "decimal_floating_point_literal":
		return t.withText(Number, r, numberText(withoutNumberType(t.text(r))))
	case "string_literal", "character_literal", "char_literal":
		return t.withText(String, r, quotedText(t.text(r)))
	case "parenthesized_expression":
		return t.lower(t.first(r))
	case "await_expression":
		return flagged(t.lower(t.first(r)), Awaited)
	case "cast_expression", "type_cast_expression", "reference_expression":
		return t.lower(t.field(r, "value"))
	case "assignment_expression", "compound_assignment_expr":
		return t.assignment(r)
	case "binary_expression":
		return t.infix(Binary, r, t.text(t.field(r, "operator")))
	case "if_statement", "ternary_expression", "conditional_expression":
		return t.branch(r)
	case "while_statement", "do_statement", "while_expression", "loop_expression":
		return t.loop(r, nil, "while", t.lower(t.field(r, "condition")))
	case "for_statement":
		return t.countingLoop(r)
	case "return_statement", "return_expression":
		return t.holding(Return, r, t.lower(t.first(r)))
	case "throw_statement", "throw_expression":
		return t.holding(Raise, r, t.lower(t.first(r)))
	case "break_statement", "break_expression":
		return t.withText(Jump, r, "break")
	case "continue_statement", "continue_expression":
		return t.withText(Jump, r, "continue")
	case "type_arguments", "type_argument_list":
		return t.oneOf(t.each(r, t.lower))
	}
	return t.container(Other, r, t.lower)
}

func (t *typed) assignment(r ref) *Node {
	n := t.infix(Assign, r, t.text(t.field(r, "operator")))
	if n.Text == "" {
		n.Text = "="
	}
	return n
}

// countingLoop is a for with three parts, of which the first and the last may repeat.
func (t *typed) countingLoop(r ref) *Node {
	mark := t.mark()
	for part := range t.children(r) {
		if role := t.role(part); role != "condition" && role != "body" {
			t.language.statement(part)
		}
	}
	parts := t.collect(mark)
	n := t.loop(r, nil, "while", t.lower(t.field(r, "condition")))
	n.Items = parts
	return n
}

// generic is a type with its arguments. Without any, it is the type alone.
func (t *typed) generic(r ref, base *Node, arguments ref) *Node {
	if t.first(arguments) == absent {
		return base
	}
	return t.operation(Index, r, base, "", t.lower(arguments))
}

func withoutTypeArguments(n *Node) *Node {
	if n.Is(Index) {
		return n.Target
	}
	return n
}

// calledAtOnce turns statements that stand where a value is wanted into a function that is called on the spot.
func (t *typed) calledAtOnce(r ref, pushStatements func()) *Node {
	n := t.at(Call, r)
	n.Target = t.at(Func, r)
	if t.descend(n.Start, n.End) {
		n.Target.Body = t.gather(pushStatements)
		t.ascend()
	}
	return n
}

// hoist declares a variable before the present statement, and returns its name.
// In Java and C#, what a condition binds can still be used after the statement.
func (t *typed) hoist(name ref) *Node {
	t.hoisted = append(t.hoisted, t.declaration(name, t.name(name), nil))
	return t.name(name)
}

// withHoisted runs what pushes one statement, and puts the declarations that it hoisted in front.
func (t *typed) withHoisted(pushStatement func()) {
	outer := t.hoisted
	t.hoisted = nil
	mark := t.mark()
	pushStatement()
	t.pending = slices.Insert(t.pending, mark, t.hoisted...)
	t.hoisted = outer
}

// subjectOf returns a function that gives the subject of a switch, once for each test of it.
// Unless the subject is a variable already, it pushes the declaration of one that holds it.
func (t *typed) subjectOf(r ref) func() *Node {
	value := t.lower(r)
	if value.Is(Name) {
		return func() *Node { return t.identifier(r, value.Name) }
	}
	const holder = "(subject)"
	t.push(t.declaration(r, t.identifier(r, holder), value))
	return func() *Node { return t.identifier(r, holder) }
}

// cases makes a Switch with no subject, whose Cases hold conditions. One that has no body shares that of the next.
func (t *typed) cases(r, arms ref, lowerArm func(ref) *Node) *Node {
	n := t.at(Switch, r)
	if !t.descend(n.Start, n.End) {
		return n
	}
	defer t.ascend()
	var waiting *Node
	n.Items = t.each(arms, func(r ref) *Node {
		arm := lowerArm(r)
		if arm == nil {
			return nil
		}
		if waiting != nil && waiting.Items != nil && arm.Items != nil {
			arm.Items = append(waiting.Items, arm.Items...)
		} else if waiting != nil {
			arm.Items = nil
		}
		waiting = nil
		if arm.Body == nil && strings.HasSuffix(t.text(r), ":") {
			waiting = arm
			return nil
		}
		return arm
	})
	return n
}

// guardedBy adds a case's guard, if it has one, to its tests.
func (t *typed) guardedBy(guard ref, tests []*Node) []*Node {
	condition := t.lower(guard)
	switch {
	case condition == nil:
		return tests
	case len(tests) == 0:
		return t.list(condition)
	}
	last := len(tests) - 1
	tests[last] = t.operation(Binary, guard, tests[last], "&&", condition)
	return tests
}
