package syntax

import (
	"cmp"
	"strings"
)

func (p *python) expression(r ref) *Node {
	switch p.kind(r) {
	case "identifier":
		return p.name(r)
	case "attribute":
		return p.member(r, p.lower(p.field(r, "object")), p.field(r, "attribute"))
	case "call":
		return p.call(r)
	case "keyword_argument":
		return p.pair(r, p.field(r, "name"), p.lower(p.field(r, "value")))
	case "string", "concatenated_string":
		return p.stringLiteral(r)
	case "integer", "float":
		return p.withText(Number, r, numberText(p.text(r)))
	case "true", "false":
		return p.withText(Bool, r, p.kind(r))
	case "none":
		return p.at(Null, r)
	case "await":
		return flagged(p.lower(p.first(r)), Awaited)
	case "parenthesized_expression", "parenthesized_list_splat", "type", "decorator":
		return p.lower(p.first(r))
	case "as_pattern_target":
		if p.first(r) == absent {
			return p.name(r)
		}
		return p.lower(p.first(r))
	case "case_pattern":
		return p.pattern(p.first(r))
	case "assignment", "augmented_assignment":
		n := p.infix(Assign, r, cmp.Or(p.text(p.field(r, "operator")), "="))
		n.Type = p.lower(p.field(r, "type"))
		return n
	case "named_expression":
		return p.operation(Assign, r, p.lower(p.field(r, "name")), "=", p.lower(p.field(r, "value")))
	case "dictionary":
		return p.entries(r, p.lower)
	case "pair":
		n := p.holding(Pair, r, p.lower(p.field(r, "value")))
		setKey(n, p.lower(p.field(r, "key")))
		return n
	case "list", "tuple", "set", "expression_list", "pattern_list", "tuple_pattern", "list_pattern":
		return p.container(List, r, p.lower)
	case "list_splat", "dictionary_splat", "list_splat_pattern", "dictionary_splat_pattern", "splat_type":
		return p.holding(Spread, r, p.lower(p.first(r)))
	case "subscript":
		n := p.operation(Index, r, p.lower(p.field(r, "value")), "", p.oneOrList(r, "subscript"))
		if p.childOfKind(r, "slice") != absent {
			n.Text = ":"
		}
		return n
	case "slice":
		return p.oneOrList(r, "")
	case "generic_type":
		return p.operation(Index, r, p.lower(p.first(r)), "", p.oneOrList(p.nth(r, 1), ""))
	case "union_type":
		return p.operation(Binary, r, p.lower(p.first(r)), "|", p.lower(p.nth(r, 1)))
	case "member_type":
		return p.member(r, p.lower(p.first(r)), p.nth(r, 1))
	case "dotted_name":
		return p.dottedName(r)
	case "binary_operator", "boolean_operator":
		return p.infix(Binary, r, p.operator(p.field(r, "operator")))
	case "comparison_operator":
		return p.comparison(r)
	case "not_operator":
		return p.unary(p.start(r), p.end(r), "!", p.lower(p.field(r, "argument")))
	case "unary_operator":
		return p.unary(p.start(r), p.end(r), p.text(p.field(r, "operator")), p.lower(p.field(r, "argument")))
	case "conditional_expression":
		n := p.at(If, r)
		n.Body = p.list(p.lower(p.first(r)))
		n.Target = p.lower(p.nth(r, 1))
		n.Else = p.list(p.lower(p.nth(r, 2)))
		return n
	case "lambda":
		n := p.at(Func, r)
		n.Items = p.each(p.field(r, "parameters"), p.param)
		n.Body = p.list(p.returned(p.lower(p.field(r, "body"))))
		return n
	case "yield":
		return p.operation(Return, r, nil, "yield", p.lower(p.first(r)))
	case "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression":
		return p.comprehension(r)
	}
	return p.compound(r)
}

func (p *python) call(r ref) *Node {
	n := p.at(Call, r)
	n.Target = p.lower(p.field(r, "function"))
	if arguments := p.field(r, "arguments"); p.kind(arguments) == "generator_expression" {
		n.Items = p.list(p.lower(arguments))
	} else {
		n.Items = p.each(arguments, p.lower)
	}
	return n
}

// oneOrList lowers the children in a role: one is itself, and several are a List.
func (p *python) oneOrList(r ref, role string) *Node {
	mark := p.mark()
	for child := range p.children(r) {
		if p.role(child) == role {
			p.push(p.lower(child))
		}
	}
	return p.oneOf(p.collect(mark))
}

func (p *python) dottedName(r ref) *Node {
	var n *Node
	depth := p.depth
	for part := range p.children(r) {
		if n == nil {
			n = p.name(part)
		} else if p.descend(p.start(r), p.end(r)) {
			n = p.member(part, n, part)
			n.Start = p.start(r)
		}
	}
	p.depth = depth
	return n
}

func (p *python) operator(r ref) string {
	switch text := p.text(r); {
	case text == "and":
		return "&&"
	case text == "or":
		return "||"
	case strings.HasPrefix(text, "not"):
		return "not in"
	case strings.HasPrefix(text, "is") && text != "is":
		return "is not"
	default:
		return text
	}
}

// comparison turns a < b < c into a < b && b < c.
func (p *python) comparison(r ref) *Node {
	var whole *Node
	var lowerLeft func() *Node
	left := absent
	operator := ""
	depth := p.depth
	for child := r + 1; child < p.rows[r].after; child = p.rows[child].after {
		switch {
		case p.role(child) == "operators":
			// "not in" and "is not" come as two tokens, each with the whole operator's name.
			if operator == "" {
				operator = p.operator(child)
			}
		case left == absent:
			left, lowerLeft = child, p.repeated(child)
		case operator != "" && p.kind(child) != "ERROR" && p.descend(p.start(r), p.end(r)):
			test := p.node(Binary, p.start(left), p.end(child))
			lowerRight := p.repeated(child)
			test.Text = operator
			test.Target, test.Value = lowerLeft(), lowerRight()
			if whole != nil {
				test = p.operation(Binary, r, whole, "&&", test)
			}
			whole = test
			left, lowerLeft = child, lowerRight
			operator = ""
		}
	}
	p.depth = depth
	if whole == nil {
		return p.at(Other, r)
	}
	return whole
}

// comprehension nests a Loop for each "for". The conditions after one are its Items.
func (p *python) comprehension(r ref) *Node {
	var outer, inner *Node
	depth := p.depth
	for clause := range p.children(r) {
		if p.kind(clause) == "for_in_clause" && p.descend(p.start(r), p.end(r)) {
			loop := p.operation(Loop, r, p.lower(p.field(clause, "left")), "for", p.oneOrList(clause, "right"))
			if outer == nil {
				outer = loop
			} else {
				inner.Body = p.list(loop)
			}
			inner = loop
		} else if p.kind(clause) == "if_clause" && inner != nil {
			inner.Items = append(inner.Items, p.list(p.lower(p.first(clause)))...)
		}
	}
	if inner != nil {
		inner.Body = p.list(p.lower(p.field(r, "body")))
	}
	p.depth = depth
	return outer
}
