package syntax

import (
	"cmp"
	"strings"
)

// python lowers the tree of tree-sitter's Python grammar. This file has its statements.
type python struct{ *concrete }

func newPython(tree *concrete) language { return &python{tree} }

// takeDocstring moves the string that opens a module, class or function from its Body to its Doc.
func takeDocstring(n *Node) {
	if len(n.Body) > 0 && n.Body[0].Kind == String {
		n.Doc, n.Body = dedent(n.Body[0].Text), n.Body[1:]
	}
}

func (p *python) statement(r ref) {
	switch p.kind(r) {
	case "module", "block", "ERROR", "else_clause", "finally_clause":
		p.statements(r)
	case "import_statement", "import_from_statement", "future_import_statement":
		p.imports(r)
	case "expression_statement":
		p.push(p.oneOrList(r, ""))
	case "pass_statement":
	default:
		p.push(p.lower(r))
	}
}

// compound lowers what is no expression.
func (p *python) compound(r ref) *Node {
	switch p.kind(r) {
	case "function_definition":
		n := p.named(Func, r, p.field(r, "name"))
		n.Items = p.each(p.field(r, "parameters"), p.param)
		n.Type = p.lower(p.field(r, "return_type"))
		if strings.HasPrefix(p.text(r), "async") {
			n.Flags = Async
		}
		n.Body = p.body(p.field(r, "body"))
		takeDocstring(n)
		return n
	case "class_definition":
		n := p.named(Class, r, p.field(r, "name"))
		n.Items = p.each(p.field(r, "superclasses"), p.lower)
		n.Body = p.body(p.field(r, "body"))
		takeDocstring(n)
		return n
	case "decorated_definition":
		return p.decorated(r)
	case "return_statement":
		return p.holding(Return, r, p.lower(p.first(r)))
	case "raise_statement":
		return p.holding(Raise, r, p.lower(p.first(r)))
	case "assert_statement":
		return p.assertion(r, p.lower(p.first(r)), p.lower(p.nth(r, 1)))
	case "global_statement", "nonlocal_statement":
		n := p.container(Other, r, p.lower)
		n.Text = "global"
		return n
	case "delete_statement":
		n := p.container(Other, r, p.lower)
		n.Text = "del"
		return n
	case "break_statement", "continue_statement":
		return p.withText(Jump, r, p.text(r))
	case "if_statement":
		return p.ifChain(r)
	case "for_statement":
		return p.loop(r, p.lower(p.field(r, "left")), "for", p.lower(p.field(r, "right")))
	case "while_statement":
		return p.loop(r, nil, "while", p.lower(p.field(r, "condition")))
	case "try_statement":
		return p.try(r)
	case "with_statement":
		n := p.at(With, r)
		n.Items = p.each(p.childOfKind(r, "with_clause"), p.withItem)
		n.Body = p.body(p.field(r, "body"))
		return n
	case "match_statement":
		n := p.at(Switch, r)
		n.Target = p.oneOrList(r, "subject")
		n.Items = p.each(p.field(r, "body"), p.matchCase)
		return n
	}
	return p.other(r)
}

func (p *python) imports(r ref) {
	module := p.text(p.field(r, "module_name"))
	if p.kind(r) == "future_import_statement" {
		module = "__future__"
	}
	for child := range p.children(r) {
		if p.kind(child) == "wildcard_import" {
			p.push(p.imported(r, "", module, "*"))
		}
		if p.role(child) == "name" {
			p.push(p.importOf(r, child, module))
		}
	}
}

// importOf lowers one of the names in a statement. module is what follows "from", if anything does.
func (p *python) importOf(statement, r ref, module string) *Node {
	name := p.text(r)
	alias := p.text(p.field(r, "alias"))
	if alias != "" {
		name = p.text(p.field(r, "name"))
	}
	if module != "" {
		return p.imported(statement, cmp.Or(alias, name), module, name)
	}
	if alias != "" {
		return p.imported(statement, alias, name, "")
	}
	first, _, isDotted := strings.Cut(name, ".")
	n := p.imported(statement, first, first, "")
	if isDotted {
		n.Value = p.withText(String, r, name)
	}
	return n
}

func (p *python) decorated(r ref) *Node {
	n := p.compound(p.field(r, "definition"))
	n.Start, n.End = p.start(r), p.end(r)
	n.Decorators = p.eachOfKind(r, "decorator", p.lower)
	return n
}

// param gives nil for the bare * and /.
func (p *python) param(r ref) *Node {
	name := r
	switch p.kind(r) {
	case "keyword_separator", "positional_separator", "ERROR":
		return nil
	case "typed_parameter", "default_parameter", "typed_default_parameter":
		name = p.first(r)
	}
	stars := ""
	switch p.kind(name) {
	case "list_splat_pattern":
		stars, name = "*", p.first(name)
	case "dictionary_splat_pattern":
		stars, name = "**", p.first(name)
	}
	n := p.named(Param, r, name)
	n.Text = stars
	n.Type = p.lower(p.field(r, "type"))
	n.Value = p.lower(p.field(r, "value"))
	return n
}

// clause lowers an if or an elif, without what follows it.
func (p *python) clause(r ref) *Node {
	n := p.at(If, r)
	n.Target = p.lower(p.field(r, "condition"))
	n.Body = p.body(p.field(r, "consequence"))
	return n
}

// ifChain nests the elifs, which the grammar lists side by side.
func (p *python) ifChain(r ref) *Node {
	depth := p.depth
	first := p.clause(r)
	last := first
	for child := range p.children(r) {
		if p.kind(child) == "else_clause" {
			last.Else = p.body(child)
		} else if p.kind(child) == "elif_clause" {
			if !p.descend(p.start(child), p.end(child)) {
				break
			}
			next := p.clause(child)
			next.End = first.End
			last.Else = p.list(next)
			last = next
		}
	}
	p.depth = depth
	return first
}

func (p *python) try(r ref) *Node {
	n := p.at(Try, r)
	n.Body = p.body(p.field(r, "body"))
	n.Items = p.each(r, p.catch)
	mark := p.mark()
	p.statement(p.childOfKind(r, "else_clause"))
	p.statement(p.childOfKind(r, "finally_clause"))
	n.Else = p.collect(mark)
	return n
}

func (p *python) catch(r ref) *Node {
	if kind := p.kind(r); kind != "except_clause" && kind != "except_group_clause" {
		return nil
	}
	n := p.at(Catch, r)
	if caught := p.first(r); p.kind(caught) != "block" {
		value, alias := p.splitAs(caught)
		n.Type, n.Name = p.lower(value), p.text(alias)
	}
	n.Body = p.body(p.childOfKind(r, "block"))
	return n
}

// splitAs takes "value as alias" apart. Anything else is a value without an alias.
func (p *python) splitAs(r ref) (value, alias ref) {
	for p.kind(r) == "parenthesized_expression" {
		r = p.first(r)
	}
	if p.kind(r) == "as_pattern" {
		return p.first(r), p.nth(r, 1)
	}
	return r, absent
}

func (p *python) withItem(r ref) *Node {
	value, alias := p.splitAs(p.first(r))
	return p.operation(Assign, r, p.lower(alias), "=", p.lower(value))
}

// matchCase turns a guard into an If around the body.
func (p *python) matchCase(r ref) *Node {
	if p.kind(r) != "case_clause" {
		return nil
	}
	n := p.at(Case, r)
	mark := p.mark()
	for child := range p.children(r) {
		if p.kind(child) != "case_pattern" {
			continue
		}
		if union := p.first(child); p.kind(union) == "union_pattern" {
			for option := range p.children(union) {
				p.push(p.pattern(option))
			}
		} else {
			p.push(p.lower(child))
		}
	}
	n.Items = p.collect(mark)
	n.Body = p.body(p.field(r, "consequence"))
	if guard := p.field(r, "guard"); guard != absent {
		guarded := p.node(If, p.start(guard), n.End)
		guarded.Target = p.lower(p.first(guard))
		guarded.Body = n.Body
		n.Body = p.list(guarded)
	}
	return n
}

// pattern restores a number's sign, which is no node in a pattern.
func (p *python) pattern(r ref) *Node {
	n := p.lower(r)
	if n.Is(Number) && strings.HasSuffix(p.source[:n.Start], "-") {
		return p.unary(n.Start-1, n.End, "-", n)
	}
	return n
}
