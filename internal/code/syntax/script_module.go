package syntax

import "strings"

// exportName is the name in an import or export, which may be written as a string.
func (s *script) exportName(r ref) string {
	if s.kind(r) == "string" {
		return s.stringValue(r)
	}
	return s.text(r)
}

// specifier reads "name" or "name as alias".
func (s *script) specifier(r ref) (name, alias string) {
	name = s.exportName(s.field(r, "name"))
	if renamed := s.field(r, "alias"); renamed != absent {
		return name, s.exportName(renamed)
	}
	return name, name
}

// specifiers pushes an Import for each name between braces.
func (s *script) specifiers(statement, braces ref, module string) {
	for child := range s.children(braces) {
		if name, alias := s.specifier(child); name != "" {
			s.push(s.imported(statement, alias, module, name))
		}
	}
}

func (s *script) imports(r ref) {
	if clause := s.childOfKind(r, "import_require_clause"); clause != absent {
		s.push(s.imported(r, s.text(s.first(clause)), s.stringValue(s.field(clause, "source")), ""))
		return
	}
	module := s.stringValue(s.field(r, "source"))
	mark := s.mark()
	for child := range s.children(s.childOfKind(r, "import_clause")) {
		switch s.kind(child) {
		case "identifier":
			s.push(s.imported(r, s.text(child), module, "default"))
		case "namespace_import":
			s.push(s.imported(r, s.text(s.first(child)), module, ""))
		case "named_imports":
			s.specifiers(r, child, module)
		}
	}
	if s.mark() == mark {
		s.push(s.imported(r, "", module, ""))
	}
}

func (s *script) exports(r ref) {
	clause := s.childOfKind(r, "export_clause")
	source := s.field(r, "source")
	declaration := s.field(r, "declaration")
	mark := s.mark()
	switch {
	case source != absent:
		s.reexports(r, clause, s.stringValue(source))
		return
	case clause != absent:
		for child := range s.children(clause) {
			if name, alias := s.specifier(child); name != alias {
				s.push(s.exportAs(child, alias, s.name(s.field(child, "name"))))
			}
		}
		return
	case declaration != absent:
		s.statement(declaration)
		s.exportedDeclaration(r, declaration, mark)
	case s.field(r, "value") != absent:
		s.push(s.exportAs(r, "default", s.lower(s.field(r, "value"))))
	default: // export = value
		s.push(s.exportAs(r, "default", s.lower(s.first(r))))
	}
	s.document(mark, s.start(r))
}

// exportedDeclaration adds what stands before a function or class that was pushed at mark.
// One that is the default keeps its own name too, so the Assign only refers to it.
func (s *script) exportedDeclaration(r, declaration ref, mark int) {
	name := s.field(declaration, "name")
	if name == absent || s.mark() != mark+1 || s.pending[mark].NameStart != s.start(name) {
		return
	}
	if decorators := s.decorators(r); decorators != nil {
		n := s.pending[mark]
		n.Decorators = append(decorators, n.Decorators...)
		n.Start = s.start(r)
	}
	end, _ := spaceBefore(s.source, s.start(declaration))
	if strings.HasSuffix(s.source[:end], "default") {
		s.push(s.exportAs(r, "default", s.name(name)))
	}
}

func (s *script) exportAs(r ref, name string, value *Node) *Node {
	return s.declaration(r, s.identifier(r, name), value)
}

func (s *script) reexports(r, clause ref, module string) {
	switch namespace := s.childOfKind(r, "namespace_export"); {
	case clause != absent:
		s.specifiers(r, clause, module)
	case namespace != absent:
		s.push(s.imported(r, s.exportName(s.first(namespace)), module, ""))
	default:
		s.push(s.imported(r, "", module, "*"))
	}
}

// declarator pushes an Assign, or Imports if the value is a module.
func (s *script) declarator(r ref) {
	target, value := s.lower(s.field(r, "name")), s.lower(s.field(r, "value"))
	module, taken, isModule := required(value)
	switch {
	case isModule && target.Is(Name):
		s.push(s.imported(r, target.Name, module, taken))
	case isModule && taken == "" && bindsPlainNames(target):
		for _, pair := range target.Items {
			s.push(s.imported(r, pair.Value.Name, module, pair.Name))
		}
	default:
		n := s.declaration(r, target, value)
		n.Type = s.lower(s.field(r, "type"))
		s.push(n)
	}
}

// required recognises require("module"), import("module") and a member of either.
func required(n *Node) (module, taken string, ok bool) {
	if n.Is(Member) {
		n, taken = n.Target, n.Name
	}
	if !n.Is(Call) || len(n.Items) != 1 || n.Items[0].Kind != String || !n.Target.Is(Name) {
		return "", "", false
	}
	return n.Items[0].Text, taken, n.Target.Name == "require" || n.Target.Name == "import"
}

func bindsPlainNames(pattern *Node) bool {
	if !pattern.Is(Object) {
		return false
	}
	for _, item := range pattern.Items {
		if item.Name == "" || !item.Value.Is(Name) {
			return false
		}
	}
	return true
}
