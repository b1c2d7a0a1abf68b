package syntax

import (
	"go/ast"
	"go/token"
)

func (g *golang) block(block *ast.BlockStmt) []*Node {
	if block == nil {
		return nil
	}
	return g.body(block.List...)
}

func (g *golang) body(statements ...ast.Stmt) []*Node {
	mark := g.mark()
	for _, statement := range statements {
		g.statement(statement)
	}
	return g.collect(mark)
}

// statement pushes the nodes that a statement gives, which may be none or several.
func (g *golang) statement(statement ast.Stmt) {
	if statement == nil || !g.descend(g.offset(statement.Pos()), g.offset(statement.End())) {
		return
	}
	switch s := statement.(type) {
	case *ast.BlockStmt:
		for _, inner := range s.List {
			g.statement(inner)
		}
	case *ast.LabeledStmt:
		g.statement(s.Stmt)
	case *ast.DeclStmt:
		g.declaration(s.Decl)
	case *ast.AssignStmt:
		operator := s.Tok.String()
		if s.Tok == token.DEFINE {
			operator = "="
		}
		mark := g.mark()
		g.assignments(s, s.Lhs, operator, s.Rhs)
		if s.Tok == token.DEFINE {
			for _, n := range g.pending[mark:] {
				n.Flags = Declares
			}
		}
	case *ast.SwitchStmt:
		g.statement(s.Init)
		g.push(g.cases(s, g.lower(s.Tag), s.Body))
	case *ast.TypeSwitchStmt:
		g.statement(s.Init)
		g.push(g.cases(s, g.oneOf(g.body(s.Assign)), s.Body))
	default:
		g.push(g.single(s))
	}
	g.ascend()
}

// single lowers a statement that gives one node at most.
func (g *golang) single(statement ast.Stmt) *Node {
	var n *Node
	switch s := statement.(type) {
	case *ast.ExprStmt:
		n = g.lower(s.X)
	case *ast.GoStmt:
		n = flagged(g.lower(s.Call), Later)
	case *ast.DeferStmt:
		n = flagged(g.lower(s.Call), Later)
	case *ast.IncDecStmt:
		n = g.step(g.offset(s.Pos()), g.offset(s.End()), g.lower(s.X), s.Tok == token.INC)
	case *ast.SendStmt:
		n = g.at(Binary, s)
		n.Target, n.Text, n.Value = g.lower(s.Chan), "<-", g.lower(s.Value)
	case *ast.ReturnStmt:
		n = g.at(Return, s)
		n.Value = g.oneOf(g.all(s.Results...))
	case *ast.BranchStmt:
		if s.Tok != token.BREAK && s.Tok != token.CONTINUE {
			return g.at(Other, s)
		}
		n = g.at(Jump, s)
		n.Text = s.Tok.String()
	case *ast.IfStmt:
		n = g.at(If, s)
		n.Items = g.body(s.Init)
		n.Target = g.lower(s.Cond)
		n.Body = g.block(s.Body)
		n.Else = g.body(s.Else)
	case *ast.ForStmt:
		n = g.at(Loop, s)
		n.Text = "while"
		n.Value = g.lower(s.Cond)
		n.Items = g.body(s.Init, s.Post)
		n.Body = g.block(s.Body)
	case *ast.RangeStmt:
		n = g.at(Loop, s)
		n.Text = "for"
		n.Target = g.oneOf(g.all(s.Key, s.Value))
		n.Value = g.lower(s.X)
		n.Body = g.block(s.Body)
	case *ast.SelectStmt:
		n = g.cases(s, nil, s.Body)
	case *ast.CaseClause:
		n = g.at(Case, s)
		n.Items, n.Body = g.all(s.List...), g.body(s.Body...)
	case *ast.CommClause:
		n = g.at(Case, s)
		n.Items, n.Body = g.body(s.Comm), g.body(s.Body...)
	}
	return n
}

func (g *golang) cases(statement ast.Stmt, subject *Node, clauses *ast.BlockStmt) *Node {
	n := g.at(Switch, statement)
	n.Target, n.Items = subject, g.block(clauses)
	return n
}

// assignments pushes an Assign for each target, or one for all if they share a value.
func (g *golang) assignments(whole ast.Node, targets []ast.Expr, operator string, values []ast.Expr) {
	if len(values) > 0 && len(values) != len(targets) {
		n := g.at(Assign, whole)
		n.Target, n.Text, n.Value = g.oneOf(g.all(targets...)), operator, g.oneOf(g.all(values...))
		g.push(n)
		return
	}
	start, end := g.offset(whole.Pos()), g.offset(whole.End())
	for i, target := range targets {
		n := g.node(Assign, start, end)
		n.Target, n.Text = g.lower(target), operator
		if len(values) > 0 {
			n.Value = g.lower(values[i])
		}
		g.push(n)
	}
}
