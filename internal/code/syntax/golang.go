package syntax

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"
)

// golang lowers the tree of go/parser. This file has its declarations.
type golang struct {
	*builder
	// The part of the source being lowered, and what turns its positions into offsets.
	from, to, shift int
	packages, types map[string]bool
}

// parseGo gives the declarations of the builder's source. After an error
// go/parser may lose its way for good, so from there each one is parsed alone.
func parseGo(b *builder) []*Node {
	g := &golang{builder: b, packages: map[string]bool{}, types: map[string]bool{}}
	mark := b.mark()
	decls, failure := g.parsePart("", 0, len(b.source))
	if failure < 0 {
		g.declarations(decls)
		return b.collect(mark)
	}
	b.gap(failure, nextDeclaration(b.source, failure))
	// The last declaration to begin before the error is the one that it may belong to.
	sound, from := 0, 0
	for i, decl := range decls {
		if start := g.offset(decl.Pos()); start < failure {
			sound, from = i, start
		}
	}
	from = commentsStart(b.source, 0, from)
	g.declarations(decls[:sound])
	for from < len(b.source) {
		to := nextDeclaration(b.source, from)
		decls, failure := g.parsePart("package p;", from, to)
		if failure >= 0 && from > 0 {
			b.gap(failure, to)
		}
		g.declarations(decls)
		from = to
	}
	return b.collect(mark)
}

// parsePart parses a part of the source after a preamble. Failure is the offset of the first error, or -1.
func (g *golang) parsePart(preamble string, from, to int) (decls []ast.Decl, failure int) {
	files := token.NewFileSet()
	g.from, g.to = from, to
	g.shift = from - len(preamble) - files.Base()
	// Without AllErrors the parser throws the file away at the tenth.
	const mode = parser.ParseComments | parser.SkipObjectResolution | parser.AllErrors
	file, err := parser.ParseFile(files, "", preamble+g.source[from:to], mode)
	var list scanner.ErrorList
	if !errors.As(err, &list) {
		return file.Decls, -1
	}
	failure = to
	for _, problem := range list {
		failure = min(failure, max(from, from+problem.Pos.Offset-len(preamble)))
	}
	return file.Decls, failure
}

// nextDeclaration finds where the declaration after the one at from begins, with
// its comment. It goes by keywords at the start of a line, as gofmt leaves them.
func nextDeclaration(source string, from int) int {
	offset := from
	for line := range strings.Lines(source[from:]) {
		switch keyword, _, _ := strings.Cut(line, " "); keyword {
		case "func", "type", "var", "const", "import":
			if start := commentsStart(source, from, offset); start > from {
				return start
			}
		}
		offset += len(line)
	}
	return len(source)
}

// commentsStart goes back from the start of a line over the line comments above it, as far as limit.
func commentsStart(source string, limit, offset int) int {
	for offset > limit && source[offset-1] == '\n' {
		above := limit + strings.LastIndexByte(source[limit:offset-1], '\n') + 1
		if !strings.HasPrefix(source[above:], "//") {
			break
		}
		offset = above
	}
	return offset
}

func (g *golang) offset(pos token.Pos) int { return min(max(int(pos)+g.shift, g.from), g.to) }

func (g *golang) at(kind Kind, n ast.Node) *Node {
	return g.node(kind, g.offset(n.Pos()), g.offset(n.End()))
}

func (g *golang) named(kind Kind, whole ast.Node, name *ast.Ident) *Node {
	n := g.at(kind, whole)
	n.Name, n.NameStart, n.NameEnd = name.Name, g.offset(name.Pos()), g.offset(name.End())
	return n
}

func commentText(group *ast.CommentGroup) string { return strings.TrimSpace(group.Text()) }

func (g *golang) declarations(decls []ast.Decl) {
	for _, decl := range decls {
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.TYPE {
			for _, spec := range group.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
					g.types[spec.Name.Name] = true
				}
			}
		}
	}
	for _, decl := range decls {
		g.declaration(decl)
	}
}

func (g *golang) declaration(decl ast.Decl) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		n := g.function(g.named(Func, decl, decl.Name), decl.Type, decl.Body)
		n.Doc = commentText(decl.Doc)
		if receivers := g.params(decl.Recv); len(receivers) > 0 {
			n.Target = receivers[0]
			if n.Target.Type != nil {
				n.Text = n.Target.Type.Name
			}
		}
		g.push(n)
	case *ast.GenDecl:
		// The comment above a group in parentheses is about none of its members.
		doc := decl.Doc
		if decl.Lparen.IsValid() {
			doc = nil
		}
		for _, spec := range decl.Specs {
			g.spec(spec, doc)
		}
	}
}

func (g *golang) spec(spec ast.Spec, doc *ast.CommentGroup) {
	switch spec := spec.(type) {
	case *ast.ImportSpec:
		n := g.at(Import, spec)
		n.Text = goString(spec.Path.Value)
		n.Name = packageName(n.Text)
		if spec.Name != nil {
			n.Name = spec.Name.Name
		}
		if n.Name == "." {
			n.Doc = "*"
		}
		g.packages[n.Name] = true
		g.push(n)
	case *ast.TypeSpec:
		g.types[spec.Name.Name] = true
		if fields, ok := spec.Type.(*ast.StructType); ok && g.descend(g.offset(spec.Pos()), g.offset(spec.End())) {
			n := g.structure(g.named(Class, spec, spec.Name), fields)
			n.Doc = commentText(cmp.Or(spec.Doc, doc))
			g.push(n)
			g.ascend()
		}
	case *ast.ValueSpec:
		targets := make([]ast.Expr, len(spec.Names))
		for i, name := range spec.Names {
			targets[i] = name
		}
		mark := g.mark()
		comment := commentText(cmp.Or(spec.Doc, doc))
		g.assignments(spec, targets, "=", spec.Values)
		for i, n := range g.pending[mark:] {
			n.Type = g.sharedType(spec.Type, i)
			n.Doc = comment
			n.Flags = Declares
		}
	}
}

// packageName guesses from an import path, passing over "/v2" and ".v2".
func packageName(path string) string {
	if i := strings.LastIndexAny(path, "/."); i > 0 {
		number, hasV := strings.CutPrefix(path[i+1:], "v")
		if hasV && number != "" && strings.Trim(number, "0123456789") == "" {
			path = path[:i]
		}
	}
	return path[strings.LastIndexByte(path, '/')+1:]
}

func (g *golang) function(n *Node, signature *ast.FuncType, body *ast.BlockStmt) *Node {
	n.Items = g.params(signature.Params)
	n.Body = g.block(body)
	mark := g.mark()
	for _, result := range fieldsOf(signature.Results) {
		for i := range max(1, len(result.Names)) {
			g.push(g.sharedType(result.Type, i))
		}
	}
	n.Type = g.oneOf(g.collect(mark))
	return n
}

func fieldsOf(list *ast.FieldList) []*ast.Field {
	if list == nil {
		return nil
	}
	return list.List
}

func (g *golang) params(list *ast.FieldList) []*Node {
	mark := g.mark()
	for _, field := range fieldsOf(list) {
		declared, stars := field.Type, ""
		if rest, ok := declared.(*ast.Ellipsis); ok {
			declared, stars = rest.Elt, "*"
		}
		for i := range max(1, len(field.Names)) {
			var n *Node
			if len(field.Names) > 0 {
				n = g.named(Param, field, field.Names[i])
			} else {
				n = g.at(Param, field)
			}
			n.Text = stars
			n.Type = g.sharedType(declared, i)
			g.push(n)
		}
	}
	return g.collect(mark)
}

// structure takes embedded fields for bases. A field's Doc is its tag or, if it has none, its comment.
func (g *golang) structure(n *Node, structure *ast.StructType) *Node {
	mark := g.mark()
	for _, field := range fieldsOf(structure.Fields) {
		if len(field.Names) == 0 {
			n.Items = append(n.Items, g.list(g.typeOf(field.Type))...)
		}
		doc := commentText(field.Doc)
		if field.Tag != nil {
			doc = goString(field.Tag.Value)
		}
		for i, name := range field.Names {
			member := g.at(Assign, field)
			member.Target = g.name(name)
			member.Text = "="
			member.Type = g.sharedType(field.Type, i)
			member.Doc = doc
			g.push(member)
		}
	}
	n.Body = g.collect(mark)
	return n
}
