package syntax

// script lowers the tree of tree-sitter's TypeScript and TSX grammars. This file has their statements.
type script struct{ *concrete }

func newScript(tree *concrete) language { return &script{tree} }

func (s *script) statement(r ref) {
	switch s.kind(r) {
	case "program", "statement_block", "ERROR", "else_clause", "finally_clause", "ambient_declaration",
		"expression_statement", "sequence_expression":
		s.statements(r)
	case "labeled_statement", "internal_module", "module", "class_static_block":
		s.statement(s.field(r, "body"))
	case "import_statement":
		s.imports(r)
	case "export_statement":
		s.exports(r)
	case "lexical_declaration", "variable_declaration":
		mark := s.mark()
		s.statements(r)
		s.document(mark, s.start(r))
	case "variable_declarator":
		s.declarator(r)
	case "function_declaration", "generator_function_declaration", "class_declaration",
		"abstract_class_declaration", "enum_declaration":
		mark := s.mark()
		s.push(s.lower(r))
		s.document(mark, s.start(r))
	case "interface_declaration", "type_alias_declaration", "function_signature", "empty_statement",
		"hash_bang_line", "debugger_statement", "method_signature", "abstract_method_signature", "index_signature":
	default:
		n := s.lower(r)
		if module, taken, ok := required(n); ok {
			n = s.imported(r, "", module, taken)
		}
		s.push(n)
	}
}

// document gives the comment above offset to what was pushed first after mark,
// and to a function or class that is its value.
func (s *script) document(mark, offset int) {
	if s.mark() == mark || s.pending[mark].Kind == Import {
		return
	}
	n := s.pending[mark]
	if doc := s.commentAbove(offset); doc != "" {
		n.Doc = doc
		if n.Value.Is(Func) || n.Value.Is(Class) {
			n.Value.Doc = doc
		}
	}
}

// compound lowers what is no expression.
func (s *script) compound(r ref) *Node {
	switch s.kind(r) {
	case "return_statement":
		return s.holding(Return, r, s.lower(s.first(r)))
	case "throw_statement":
		return s.holding(Raise, r, s.lower(s.first(r)))
	case "break_statement":
		return s.withText(Jump, r, "break")
	case "continue_statement":
		return s.withText(Jump, r, "continue")
	case "if_statement", "ternary_expression":
		return s.branch(r)
	case "for_in_statement":
		return s.loop(r, s.lower(s.field(r, "left")), "for", s.lower(s.field(r, "right")))
	case "while_statement", "do_statement":
		return s.loop(r, nil, "while", s.lower(s.field(r, "condition")))
	case "for_statement":
		n := s.loop(r, nil, "while", s.lower(s.field(r, "condition")))
		mark := s.mark()
		s.statement(s.field(r, "initializer"))
		s.statement(s.field(r, "increment"))
		n.Items = s.collect(mark)
		return n
	case "switch_statement":
		n := s.at(Switch, r)
		n.Target = s.lower(s.field(r, "value"))
		n.Items = s.cases(s.field(r, "body"))
		return n
	case "try_statement":
		n := s.at(Try, r)
		n.Body, n.Else = s.body(s.field(r, "body")), s.body(s.field(r, "finalizer"))
		n.Items = s.list(s.lower(s.field(r, "handler")))
		return n
	case "catch_clause":
		n := s.at(Catch, r)
		if variable := s.field(r, "parameter"); s.kind(variable) == "identifier" {
			n.Name = s.text(variable)
		}
		n.Type = s.lower(s.field(r, "type"))
		n.Body = s.body(s.field(r, "body"))
		return n
	}
	return s.other(r)
}

// cases joins labels that share a body into one Case, as the other languages write them.
func (s *script) cases(r ref) []*Node {
	var last *Node
	return s.each(r, func(label ref) *Node {
		if s.kind(label) == "ERROR" {
			return nil
		}
		mark := s.mark()
		for child := range s.children(label) {
			if s.role(child) != "value" {
				s.statement(child)
			}
		}
		body := s.collect(mark)
		values := s.list(s.lower(s.field(label, "value")))
		if last != nil && last.Items != nil && last.Body == nil && values != nil {
			last.Items = append(last.Items, values...)
			last.Body = body
			last.End = s.end(label)
			return nil
		}
		last = s.at(Case, label)
		last.Items, last.Body = values, body
		return last
	})
}
