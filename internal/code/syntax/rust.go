package syntax

import (
	"cmp"
	"slices"
	"strings"
)

// rust lowers the tree of tree-sitter's Rust grammar. This file has its items.
type rust struct {
	typed
	// owner is the type that the present impl is for, which Self stands for.
	owner string
	// macroDepth counts the macros whose arguments are being parsed, one within another.
	macroDepth int
}

func newRust(tree *concrete) language { return &rust{typed: typed{concrete: tree}} }

func (s *rust) statement(r ref) {
	switch s.kind(r) {
	case "source_file", "declaration_list", "ERROR", "field_declaration_list", "enum_variant_list":
		s.attributed(r, s.statement)
	case "use_declaration":
		s.uses(r, s.field(r, "argument"), "")
	case "mod_item":
		s.module(r)
	case "impl_item":
		outer := s.owner
		s.owner = s.lower(s.field(r, "type")).LastName()
		s.statement(s.field(r, "body"))
		s.owner = outer
	case "let_declaration":
		s.let(r)
	case "empty_statement", "attribute_item", "inner_attribute_item", "macro_definition", "type_item", "associated_type",
		"extern_crate_declaration", "label":
	default:
		s.deliver(r, discard)
	}
}

// attributed runs push on each child of r, and gives what it pushes the attributes and the comment above that child.
// What is compiled only for tests is left out.
func (s *rust) attributed(r ref, push func(ref)) {
	var attributes []ref
	for child := range s.children(r) {
		if s.kind(child) == "attribute_item" {
			attributes = append(attributes, child)
			continue
		}
		mark := s.mark()
		if !slices.ContainsFunc(attributes, func(attribute ref) bool { return s.text(attribute) == "#[cfg(test)]" }) {
			push(child)
		}
		holdsOthers := s.kind(child) == "impl_item" || s.kind(child) == "mod_item"
		if s.mark() == mark+1 && !holdsOthers && !s.pending[mark].Is(Import) {
			s.decorate(s.pending[mark], attributes, child)
		}
		attributes = nil
	}
}

func (s *rust) decorate(n *Node, attributes []ref, item ref) {
	n.Doc = s.commentAbove(s.start(item))
	for _, attribute := range attributes {
		n.Decorators = append(n.Decorators, s.list(s.lower(s.first(attribute)))...)
		n.Doc = cmp.Or(n.Doc, s.commentAbove(s.start(attribute)))
		n.Start = min(n.Start, s.start(attribute))
	}
}

// uses pushes an Import for each name in a tree of them. Modules are spelled with dots.
func (s *rust) uses(whole, r ref, prefix string) {
	pathTo := func(r ref) string { return strings.Trim(prefix+"."+strings.ReplaceAll(s.text(r), "::", "."), ".") }
	switch s.kind(r) {
	case "scoped_use_list":
		s.uses(whole, s.field(r, "list"), pathTo(s.field(r, "path")))
	case "use_list":
		for child := range s.children(r) {
			s.uses(whole, child, prefix)
		}
	case "use_wildcard":
		s.push(s.imported(whole, "", pathTo(s.first(r)), "*"))
	default:
		module, name := "", strings.TrimSuffix(pathTo(cmp.Or(s.childInRole(r, "use_as_clause", "path"), r)), ".self")
		if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
			module, name = name[:dot], name[dot+1:]
		}
		local := cmp.Or(s.text(s.field(r, "alias")), name)
		if module == "" {
			module, name = name, ""
		}
		s.push(s.imported(whole, local, module, name))
	}
}

// childInRole is field for a node of one kind only.
func (s *rust) childInRole(r ref, kind, role string) ref {
	if s.kind(r) != kind {
		return absent
	}
	return s.field(r, role)
}

// module imports one that is in a file of its own. The items of any other count as this file's.
func (s *rust) module(r ref) {
	if body := s.field(r, "body"); body != absent {
		s.statement(body)
		return
	}
	name := s.text(s.field(r, "name"))
	s.push(s.imported(r, name, "self", name))
}

// item lowers what declares one thing.
func (s *rust) item(r ref) *Node {
	switch s.kind(r) {
	case "function_item", "function_signature_item", "closure_expression":
		return s.function(r)
	case "struct_item", "enum_item", "trait_item":
		return s.class(r)
	case "field_declaration", "enum_variant", "const_item", "static_item":
		n := s.declaration(r, s.name(s.field(r, "name")), s.lower(s.field(r, "value")))
		n.Type = s.lower(s.field(r, "type"))
		if s.owner != "" {
			n.Target.Name = s.owner + "." + n.Target.Name
		}
		return n
	}
	return s.commonExpression(r)
}

func (s *rust) class(r ref) *Node {
	n := s.named(Class, r, s.field(r, "name"))
	if s.kind(r) == "enum_item" {
		n.Text = "enum"
	}
	if body := s.field(r, "body"); s.kind(body) != "ordered_field_declaration_list" {
		n.Body = s.body(body)
	}
	return n
}

func (s *rust) function(r ref) *Node {
	n := s.named(Func, r, s.field(r, "name"))
	if s.kind(r) == "function_item" {
		n.Text = s.owner
	}
	if strings.Contains(s.text(s.childOfKind(r, "function_modifiers")), "async") {
		n.Flags = Async
	}
	n.Items = s.gather(func() {
		s.attributed(s.field(r, "parameters"), func(param ref) { s.push(s.parameter(param)) })
	})
	if len(n.Items) > 0 && n.Items[0].Name == "self" {
		n.Target, n.Items = n.Items[0], n.Items[1:]
	}
	n.Type = s.lower(s.field(r, "return_type"))
	n.Body = s.delivered(s.field(r, "body"), s.returned)
	return n
}

func (s *rust) parameter(r ref) *Node {
	n := s.at(Param, r)
	pattern := r
	switch s.kind(r) {
	case "self_parameter":
		pattern = s.last(r)
		n.Type = s.identifier(r, s.owner)
	case "parameter":
		pattern = s.field(r, "pattern")
		n.Type = s.lower(s.field(r, "type"))
	}
	if bound := s.pattern(pattern); bound.Is(Name) {
		n.Name, n.NameStart, n.NameEnd = bound.Name, bound.Start, bound.End
	} else {
		n.Target = bound
	}
	return n
}
