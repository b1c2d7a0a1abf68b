package syntax

import (
	"go/ast"
	"go/token"
	"strconv"
	"strings"
)

// lower gives the one node for an expression, or nil for none.
func (g *golang) lower(e ast.Expr) *Node {
	if e == nil {
		return nil
	}
	if g.depth >= maxDepth {
		n := g.at(Other, e)
		g.gap(n.Start, n.End)
		return n
	}
	g.depth++
	n := g.expression(e)
	g.ascend()
	return n
}

func (g *golang) all(expressions ...ast.Expr) []*Node {
	mark := g.mark()
	for _, e := range expressions {
		g.push(g.lower(e))
	}
	return g.collect(mark)
}

func (g *golang) expression(expression ast.Expr) *Node {
	var n *Node
	switch e := expression.(type) {
	case *ast.Ident:
		n = g.identifier(e)
	case *ast.BasicLit:
		if e.Kind == token.STRING || e.Kind == token.CHAR {
			n = g.at(String, e)
			n.Text = goString(e.Value)
		} else {
			n = g.at(Number, e)
			n.Text = numberText(e.Value)
		}
	case *ast.SelectorExpr:
		n = g.named(Member, e, e.Sel)
		n.Target = g.lower(e.X)
	case *ast.CallExpr:
		n = g.call(e)
	case *ast.CompositeLit:
		n = g.composite(e, nil)
	case *ast.FuncLit:
		n = g.function(g.at(Func, e), e.Type, e.Body)
	case *ast.ParenExpr:
		n = g.lower(e.X)
	case *ast.StarExpr:
		n = g.lower(e.X)
	case *ast.TypeAssertExpr:
		n = g.lower(e.X)
	case *ast.IndexListExpr:
		n = g.lower(e.X)
	case *ast.UnaryExpr:
		n = g.lower(e.X)
		if e.Op != token.AND {
			n = g.unary(g.offset(e.Pos()), g.offset(e.End()), e.Op.String(), n)
		}
	case *ast.BinaryExpr:
		n = g.at(Binary, e)
		n.Target, n.Text, n.Value = g.lower(e.X), e.Op.String(), g.lower(e.Y)
	case *ast.IndexExpr:
		if g.isType(e.Index) {
			return g.lower(e.X)
		}
		n = g.at(Index, e)
		n.Target, n.Value = g.lower(e.X), g.lower(e.Index)
	case *ast.SliceExpr:
		n = g.at(Index, e)
		n.Target = g.lower(e.X)
		n.Text = ":"
		n.Value = g.oneOf(g.all(e.Low, e.High, e.Max))
	case *ast.ArrayType:
		n = g.at(List, e)
		n.Type = g.typeOf(e.Elt)
	case *ast.MapType:
		n = g.at(Object, e)
		n.Type = g.typeOf(e.Value)
	case *ast.StructType:
		n = g.structure(g.at(Class, e), e)
	default:
		n = g.at(Other, e)
	}
	return n
}

func (g *golang) name(e *ast.Ident) *Node {
	n := g.at(Name, e)
	n.Name = e.Name
	return n
}

func (g *golang) identifier(e *ast.Ident) *Node {
	switch e.Name {
	case "nil":
		return g.at(Null, e)
	case "true", "false":
		n := g.at(Bool, e)
		n.Text = e.Name
		return n
	}
	return g.name(e)
}

// goString decodes a literal, or only takes the quotes off a broken one.
func goString(literal string) string {
	if text, err := strconv.Unquote(literal); err == nil {
		return text
	}
	return strings.Trim(literal, "\"'`")
}

func (g *golang) call(e *ast.CallExpr) *Node {
	if len(e.Args) == 1 && g.isPlainType(e.Fun) {
		return g.lower(e.Args[0])
	}
	callee := e.Fun
	if generic, ok := callee.(*ast.IndexExpr); ok && g.isExported(generic.X) && g.isExported(generic.Index) {
		callee = generic.X
	}
	n := g.at(Call, e)
	n.Target = g.lower(callee)
	n.Items = g.all(e.Args...)
	if last := len(n.Items) - 1; last >= 0 && e.Ellipsis.IsValid() {
		spread := g.node(Spread, n.Items[last].Start, g.offset(e.Ellipsis+token.Pos(len("..."))))
		spread.Value = n.Items[last]
		n.Items[last] = spread
	}
	return n
}

// composite lowers a literal. One that leaves its type out has the type implied by the literal around it.
func (g *golang) composite(e *ast.CompositeLit, implied ast.Expr) *Node {
	n := g.at(Object, e)
	declared := e.Type
	if declared != nil {
		n.Type = g.typeOf(declared)
	} else {
		declared = implied
		n.Type = g.sharedType(implied, 1)
	}
	var element ast.Expr
	keysAreFields := false
	switch t := declared.(type) {
	case *ast.ArrayType:
		n.Kind = List
		element = t.Elt
	case *ast.MapType:
		element = t.Value
	default:
		keysAreFields = true
	}
	mark := g.mark()
	keyed := 0
	for _, item := range e.Elts {
		if entry, ok := item.(*ast.KeyValueExpr); ok {
			g.push(g.pair(entry, keysAreFields, element))
			keyed++
		} else {
			g.push(g.element(item, element))
		}
	}
	n.Items = g.collect(mark)
	if keyed < len(e.Elts) {
		n.Kind = List
	} else if keyed > 0 {
		n.Kind = Object
	}
	return n
}

func (g *golang) pair(entry *ast.KeyValueExpr, keyIsField bool, implied ast.Expr) *Node {
	var n *Node
	if field, ok := entry.Key.(*ast.Ident); ok && keyIsField {
		n = g.named(Pair, entry, field)
	} else {
		n = g.at(Pair, entry)
		setKey(n, g.lower(entry.Key))
	}
	n.Value = g.element(entry.Value, implied)
	return n
}

func (g *golang) element(e, implied ast.Expr) *Node {
	if literal, ok := e.(*ast.CompositeLit); ok && g.descend(g.offset(e.Pos()), g.offset(e.End())) {
		defer g.ascend()
		return g.composite(literal, implied)
	}
	return g.lower(e)
}
