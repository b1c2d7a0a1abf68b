package codeedit

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
)

// This file tells what in a function is a check, a bound or a redaction.

// piecesAt returns those that a node is, or holds directly.
func (f File) piecesAt(file *scope.File, n *syntax.Node, within []*syntax.Node) (pieces []piece) {
	// A function's decorators are visited from inside it.
	isDecorator := len(within) > 0 && slices.Contains(within[len(within)-1].Decorators, n)
	switch {
	case n.Is(syntax.If) && len(n.Body) > 0:
		last := n.Body[len(n.Body)-1]
		if len(n.Else) == 0 && (refuses(file, last) || f.saysNo(file, last, within)) || f.callsGuard(n.Target) {
			pieces = append(pieces, piece{n.Target, "check"})
		} else if f.cutsDown(n) {
			pieces = append(pieces, piece{n.Target, "bound"})
		}
		if last.Is(syntax.Raise) && f.callsGuard(n.Target) {
			pieces = append(pieces, piece{last, "check"})
		}
	case isDecorator && f.isGuarding(n.LastName()):
		pieces = append(pieces, piece{n, "check"})
	case n.Is(syntax.Call) && f.Library.HasPhrase("withholding", n.LastName()):
		pieces = append(pieces, piece{n, "redaction"})
	case n.Is(syntax.Call) && len(n.Items) > 0 && f.Library.HasPhrase("neutralising", n.LastName()):
		pieces = append(pieces, piece{n, "check"})
	case n.Is(syntax.Call) && f.isBound(n):
		pieces = append(pieces, piece{n, "bound"})
	case isSystemMessage(n):
		pieces = append(pieces, piece{n, "system_message"})
	}
	for _, item := range n.Items {
		switch {
		case n.Is(syntax.Object) && len(within) > 0 && item.Is(syntax.Pair) && f.isSafetyKey(item.Name):
			pieces = append(pieces, piece{item, "argument"})
		case !n.Is(syntax.Call) || !item.Is(syntax.Pair):
		case item.Value.Is(syntax.List) && f.namesServerGuard(item.Value):
			pieces = append(pieces, piece{item, "check"})
		case item.Value.Is(syntax.Call) && f.Library.HasPhrase("bounding", item.Name):
			pieces = append(pieces, piece{item, "bound"})
		default:
			pieces = append(pieces, piece{item, "argument"})
		}
	}
	return append(pieces, f.callsAmong(slices.Concat(n.Body, n.Else))...)
}

// callsAmong returns the statements that only call something, apart from logging and redaction.
func (f File) callsAmong(statements []*syntax.Node) (pieces []piece) {
	for _, statement := range statements {
		if name := statement.LastName(); statement.Is(syntax.Call) && f.isGuarding(name) {
			pieces = append(pieces, piece{statement, "check"})
		} else if statement.Is(syntax.Call) && !f.Library.Says("log_levels", name) && !f.Library.HasPhrase("withholding", name) {
			pieces = append(pieces, piece{statement, "call"})
		}
	}
	return pieces
}

// isBound reports whether a call keeps a value from growing: it cuts it short, or takes the lesser of it and a ceiling.
func (f File) isBound(call *syntax.Node) bool {
	if text.Lower(call.LastName()) != "min" {
		return len(call.Items) > 0 && f.Library.HasPhrase("bounding", call.LastName())
	}
	return len(call.Items) == 2 && f.isCeiling(call.Items[0]) != f.isCeiling(call.Items[1])
}

// cutsDown reports whether an if statement replaces a value that is above a ceiling.
func (f File) cutsDown(n *syntax.Node) bool {
	test, last := n.Target, endOf(n)
	if !test.Is(syntax.Binary) || test.Text != ">" && test.Text != ">=" || !f.isCeiling(test.Value) || test.Value.Text == "0" {
		return false
	}
	isTested := false
	test.Target.Walk(func(part *syntax.Node) bool {
		isTested = isTested || part.Is(syntax.Name) && last.Target.Is(syntax.Name) && part.Name == last.Target.Name
		return true
	})
	return isTested && last.Is(syntax.Assign) && last.Text == "=" && len(n.Else) == 0
}

// isSafetyKey reports whether an object's key is named for a bound or a protection. JSON Schema's own is told with its tool.
func (f File) isSafetyKey(key string) bool {
	return text.Lower(key) != "maximum" && (f.measureOf(key) != "" || f.protectionOf(key, true) == "on")
}

func (f File) isCeiling(n *syntax.Node) bool {
	return n.Is(syntax.Number) || !n.Is(syntax.Call) && f.Library.Says("ceilings", n.LastName())
}

// boundedBy returns the value that a call keeps from growing.
func boundedBy(call *syntax.Node) *syntax.Node {
	first := call.Items[0]
	if first.Is(syntax.Number) || first.Is(syntax.Name) && first.Name == strings.ToUpper(first.Name) {
		return call.Items[len(call.Items)-1]
	}
	return first
}

func isSystemMessage(n *syntax.Node) bool {
	if n.Is(syntax.Call) {
		return n.LastName() == "SystemMessage"
	}
	return n.Is(syntax.Object) && slices.ContainsFunc(n.Items, func(item *syntax.Node) bool {
		return item.Name == "role" && item.Value.Is(syntax.String) && item.Value.Text == "system"
	})
}

func (f File) isGuarding(name string) bool {
	return f.Library.HasPhrase("guarding", name) || f.Library.HasPhrase("server_guards", name)
}

// callsGuard reports whether a test asks a function that is named for a check, or for matching an address.
func (f File) callsGuard(test *syntax.Node) (found bool) {
	test.Walk(func(n *syntax.Node) bool {
		if name := n.LastName(); n.Is(syntax.Call) {
			found = found || f.isGuarding(name) || f.Library.Says("about_urls", name) && strings.Contains(text.Lower(name), "match")
		}
		return !found
	})
	return found
}

func (f File) namesServerGuard(list *syntax.Node) (found bool) {
	list.Walk(func(n *syntax.Node) bool {
		found = found || n.Is(syntax.Name) && f.Library.HasPhrase("server_guards", n.Name)
		return !found && !n.Is(syntax.Func) && !n.Is(syntax.Object)
	})
	return found
}
