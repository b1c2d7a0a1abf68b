package flow

import (
	"slices"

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

// takesOnlyContent reports whether a function reads the content of a result, and does not return the result whole.
func takesOnlyContent(fn *scope.Function, result *syntax.Node) bool {
	if result.Is(syntax.List) && len(result.Items) > 0 { // beside Go's error
		result = result.Items[0]
	}
	isResult := func(n *syntax.Node) bool { return n.Is(syntax.Name) && result.Is(syntax.Name) && n.Name == result.Name }
	takes, returns := false, false
	own(fn.Node.Body, func(n *syntax.Node) {
		takes = takes || n.Is(syntax.Member) && text.Lower(n.Name) == "content" && isResult(n.Target)
		returns = returns || n.Is(syntax.Return) && (isResult(n.Value) || n.Value.Is(syntax.List) && slices.ContainsFunc(n.Value.Items, isResult))
	})
	return takes && !returns
}
