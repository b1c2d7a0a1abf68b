package flow

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/code/taint"
	"github.com/septet/septet/internal/review/extract/code"
)

// This file reads an agent's calls of an MCP server's tools.

var readsErrorMark = text.Pattern(`\.[iI]s_?[eE]rror\b|["']is_?[eE]rror["']\s*[,)\]]|[{,]\s*isError\s*[,}]`)

// unreadErrorMark finds a client that takes the content of a tool's result, in a file that never asks whether the tool failed.
// The SDKs raise only if the request itself fails. FastMCP's client raises for a tool's failure too.
func (r *reader) unreadErrorMark(fn *scope.Function) {
	file := fn.File
	own(fn.Node.Body, func(n *syntax.Node) {
		if !n.Is(syntax.Assign) || n.Value == nil {
			return
		}
		call := toolCallIn(n.Value)
		if call == nil || !speaksMCP(file) || code.IsScript(file.Path) || !takesOnlyContent(fn, n.Target) {
			return
		}
		if !readsErrorMark().MatchString(file.Text) && !text.ContainsAny(file.Text, "from fastmcp", "import fastmcp") {
			r.lapse(taint.Site{In: fn, Node: call, Name: call.LastName()}, "error_mark_unread", "", nil)
		}
	})
}

func toolCallIn(value *syntax.Node) (call *syntax.Node) {
	own([]*syntax.Node{value}, func(n *syntax.Node) {
		if n.Is(syntax.Call) && n.Target.Is(syntax.Member) && text.Snake(n.Target.Name) == "call_tool" {
			call = n
		}
	})
	return call
}

// takesOnlyContent reports whether a function or its helper reads the content of a result, and does not return the result whole.
func takesOnlyContent(fn *scope.Function, result *syntax.Node) bool {
	if result.Is(syntax.List) && len(result.Items) > 0 { // beside Go's error
		result = result.Items[0]
	}
	isResult := func(n *syntax.Node) bool { return n.Is(syntax.Name) && result.Is(syntax.Name) && n.Name == result.Name }
	readsContent := func(call *syntax.Node) bool {
		return slices.ContainsFunc(fn.File.Functions, func(helper *scope.Function) bool {
			return helper.Name == call.LastName() && strings.Contains(text.Lower(fn.File.Source(helper.Node)), ".content")
		})
	}
	takes, returns := false, false
	own(fn.Node.Body, func(n *syntax.Node) {
		switch n.Kind {
		case syntax.Member:
			takes = takes || text.Lower(n.Name) == "content" && isResult(n.Target)
		case syntax.Call:
			takes = takes || slices.ContainsFunc(n.Items, isResult) && readsContent(n)
		case syntax.Return:
			returns = returns || isResult(n.Value) || n.Value.Is(syntax.List) && slices.ContainsFunc(n.Value.Items, isResult)
		default:
		}
	})
	return takes && !returns
}
