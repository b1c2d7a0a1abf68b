package syntax

import "cmp"

// csharp lowers the tree of tree-sitter's C# grammar. This file has its declarations and statements.
type csharp struct{ classes }

func newCSharp(tree *concrete) language {
	s := &csharp{}
	s.classes = classes{typed: typed{concrete: tree}, decorators: s.attributes, param: s.parameter, catch: s.catchClause}
	return s
}

func (s *csharp) statement(r ref) {
	s.withHoisted(func() {
		switch s.kind(r) {
		case "using_directive":
			s.push(s.using(r))
		case "namespace_declaration", "file_scoped_namespace_declaration":
			// Code sees the names of its own namespace as it does those of one that it uses.
			s.push(s.imported(s.field(r, "name"), "", s.text(s.field(r, "name")), "*"))
			s.statement(s.field(r, "body"))
		case "field_declaration", "event_field_declaration":
			s.typedVariables(r, s.childOfKind(r, "variable_declaration"))
		case "variable_declaration":
			s.typedVariables(r, r)
		case "switch_statement":
			subject := s.subjectOf(s.field(r, "value"))
			s.push(s.cases(r, s.field(r, "body"), func(section ref) *Node { return s.arm(section, subject) }))
		case "preproc_if", "preproc_elif", "preproc_else":
			s.conditionalCode(r)
		case "modifier", "attribute_list", "global_attribute":
		default:
			s.commonStatement(r)
		}
	})
}

// compound lowers what is no expression.
func (s *csharp) compound(r ref) *Node {
	switch s.kind(r) {
	case "property_declaration":
		return s.property(r)
	case "foreach_statement":
		return s.loop(r, s.lower(s.field(r, "left")), "for", s.lower(s.field(r, "right")))
	case "using_statement":
		n := s.at(With, r)
		n.Items = s.body(s.first(r))
		n.Body = s.body(s.field(r, "body"))
		return n
	case "yield_statement":
		return s.operation(Return, r, nil, "yield", s.lower(s.first(r)))
	}
	return s.commonDeclaration(r)
}

func (s *csharp) using(r ref) *Node {
	alias, path := s.field(r, "name"), s.last(r)
	if alias == absent || alias == path {
		return s.imported(r, "", s.text(path), "*")
	}
	return s.imported(r, s.text(alias), s.text(s.field(path, "qualifier")), s.lower(path).LastName())
}

// conditionalCode keeps every branch of an #if, since any of them may be what is built.
func (s *csharp) conditionalCode(r ref) {
	for child := range s.children(r) {
		if s.role(child) != "condition" {
			s.statement(child)
		}
	}
}

func (s *csharp) typedVariables(whole, r ref) {
	mark := s.mark()
	s.variables(whole, r, func(declarator ref) ref { return s.nth(declarator, 1) })
	declaredType := s.repeated(s.field(r, "type"))
	for _, n := range s.pending[mark:] {
		nameCreation(n.Value, declaredType)
	}
}

// nameCreation gives a "new()" the type that its variable is declared with.
func nameCreation(value *Node, declaredType func() *Node) {
	if !value.Is(Call) || value.Text != "new" || value.Target.LastName() != "new" {
		return
	}
	made := declaredType()
	if made.Is(Binary) { // it may be null
		made = made.Target
	}
	value.Target = withoutTypeArguments(made)
}

// property is a field, unless it has a getter with statements, which is a method.
func (s *csharp) property(r ref) *Node {
	name, value := s.field(r, "name"), s.field(r, "value")
	for accessor := range s.children(s.field(r, "accessors")) {
		if s.text(s.field(accessor, "name")) == "get" {
			value = cmp.Or(s.field(accessor, "body"), value)
		}
	}
	declaredType := s.repeated(s.field(r, "type"))
	var n *Node
	if s.kind(value) == "block" {
		n = s.named(Func, r, name)
		n.Body = s.body(value)
	} else {
		n = s.declaration(r, s.name(name), s.lower(value))
		nameCreation(n.Value, declaredType)
	}
	n.Type = declaredType()
	n.Decorators = s.attributes(r)
	return n
}

func (s *csharp) attributes(r ref) (all []*Node) {
	for list := range s.children(r) {
		if s.kind(list) == "attribute_list" {
			all = append(all, s.eachOfKind(list, "attribute", s.lower)...)
		}
	}
	return all
}

func (s *csharp) parameter(r ref) *Node {
	if s.role(r) == "name" { // the grammar has no node around "params T[] name"
		n := s.named(Param, r, r)
		n.Text = "*"
		return n
	}
	if s.kind(r) != "parameter" {
		return nil
	}
	name := s.field(r, "name")
	n := s.named(Param, r, name)
	n.Type = s.lower(s.field(r, "type"))
	n.Decorators = s.attributes(r)
	if fallback := s.last(r); fallback != name {
		n.Value = s.lower(fallback)
	}
	return n
}

func (s *csharp) catchClause(r ref) *Node {
	caught := s.childOfKind(r, "catch_declaration")
	n := s.at(Catch, r)
	n.Name = s.text(s.field(caught, "name"))
	n.Type = s.lower(s.field(caught, "type"))
	n.Body = s.body(s.field(r, "body"))
	return n
}
