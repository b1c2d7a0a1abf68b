package syntax

import (
	"cmp"
	"strings"
)

// classes lowers the declarations and statements that Java and C# write alike.
type classes struct {
	typed
	// decorators, param and catch are the parts that the two grammars shape differently.
	decorators   func(declaration ref) []*Node
	param, catch func(ref) *Node
}

func (c *classes) commonStatement(r ref) {
	switch c.kind(r) {
	case "program", "compilation_unit", "global_statement", "block", "ERROR", "expression_statement", "finally_clause",
		"class_body", "interface_body", "enum_body", "enum_body_declarations", "constructor_body",
		"declaration_list", "enum_member_declaration_list", "local_declaration_statement",
		"synchronized_statement", "lock_statement", "unsafe_statement", "checked_statement":
		c.statements(r)
	case "labeled_statement":
		c.language.statement(c.nth(r, 1))
	case "empty_statement":
	default:
		c.push(c.lower(r))
	}
}

func (c *classes) commonDeclaration(r ref) *Node {
	switch c.kind(r) {
	case "class_declaration", "struct_declaration", "record_declaration", "interface_declaration", "enum_declaration":
		return c.class(r)
	case "method_declaration", "local_function_statement", "lambda_expression", "anonymous_method_expression":
		return c.function(r)
	case "constructor_declaration", "compact_constructor_declaration":
		n := c.function(r)
		n.Name = "constructor"
		return n
	case "enum_constant", "enum_member_declaration":
		return c.declaration(r, c.name(c.field(r, "name")), nil)
	case "try_statement":
		return c.try(r)
	}
	return c.commonExpression(r)
}

// declared makes a node that has the name, decorators and comment of a declaration.
func (c *classes) declared(kind Kind, r ref) *Node {
	n := c.named(kind, r, c.field(r, "name"))
	n.Decorators = c.decorators(r)
	if n.Name != "" {
		n.Doc = c.commentAbove(n.Start)
	}
	return n
}

func (c *classes) class(r ref) *Node {
	n := c.declared(Class, r)
	if c.kind(r) == "enum_declaration" {
		n.Text = "enum"
	}
	n.Items = c.gather(func() { c.bases(r) })
	n.Body = c.gather(func() {
		// The parameters of a record or of a primary constructor are as good as fields.
		for _, field := range c.each(cmp.Or(c.field(r, "parameters"), c.childOfKind(r, "parameter_list")), c.param) {
			field.Target = c.node(Name, field.NameStart, field.NameEnd)
			field.Target.Name, field.Name = field.Name, ""
			field.Kind, field.Text = Assign, "="
			c.push(field)
		}
		c.language.statement(c.field(r, "body"))
	})
	return n
}

func (c *classes) bases(r ref) {
	for child := range c.children(r) {
		switch c.kind(child) {
		case "superclass", "super_interfaces", "extends_interfaces", "type_list", "base_list", "primary_constructor_base_type":
			c.bases(child)
		case "argument_list":
		default:
			if !strings.HasSuffix(c.kind(r), "_declaration") {
				c.push(c.lower(child))
			}
		}
	}
}

func (c *classes) function(r ref) *Node {
	n := c.declared(Func, r)
	n.Type = c.lower(cmp.Or(c.field(r, "returns"), c.field(r, "type")))
	if c.hasModifier(r, "async") {
		n.Flags = Async
	}
	switch params := c.field(r, "parameters"); c.kind(params) {
	case "identifier", "implicit_parameter":
		n.Items = c.list(c.named(Param, params, params))
	default:
		n.Items = c.each(params, c.param)
	}
	n.Body = c.functionBody(cmp.Or(c.field(r, "body"), c.childOfKind(r, "block")))
	return n
}

func (c *classes) functionBody(r ref) []*Node {
	if kind := c.kind(r); kind == "block" || kind == "constructor_body" {
		return c.body(r)
	}
	return c.gather(func() {
		c.withHoisted(func() { c.push(c.returned(c.lower(r))) })
	})
}

func (c *classes) hasModifier(r ref, word string) bool {
	for child := range c.children(r) {
		if c.kind(child) == "modifier" && c.text(child) == word {
			return true
		}
	}
	return false
}

// variables pushes an Assign for each variable that r declares. Its decorators and comment are those of whole.
func (c *classes) variables(whole, r ref, valueOf func(declarator ref) ref) {
	declaredType := c.repeated(c.field(r, "type"))
	isFirst := true
	for declarator := range c.children(r) {
		if c.kind(declarator) != "variable_declarator" {
			continue
		}
		n := c.declaration(declarator, c.lower(c.first(declarator)), c.lower(valueOf(declarator)))
		if c.text(c.field(r, "type")) != "var" {
			n.Type = declaredType()
		}
		if isFirst {
			n.Start = c.start(whole)
			n.Decorators = c.decorators(whole)
		}
		isFirst = false
		c.push(n)
	}
}

func (c *classes) try(r ref) *Node {
	n := c.at(Try, r)
	n.Body = c.body(c.field(r, "body"))
	n.Items = c.eachOfKind(r, "catch_clause", c.catch)
	n.Else = c.body(c.childOfKind(r, "finally_clause"))
	return n
}

// prefixed lowers an operator that stands before its operand, or ++ and -- on either side.
func (c *classes) prefixed(r, operand ref) *Node {
	start, end := c.start(r), c.end(r)
	value := c.lower(operand)
	if value == nil {
		return c.at(Other, r)
	}
	switch operator := strings.TrimSpace(c.source[start:c.start(operand)] + c.source[c.end(operand):end]); {
	case operator == "++" || operator == "--":
		return c.step(start, end, value, operator == "++")
	case c.start(operand) == start: // C#'s promise that it is not null
		return value
	default:
		return c.unary(start, end, operator, value)
	}
}
