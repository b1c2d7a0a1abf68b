package codeedit

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/extract/flow"
)

// hiddenFailures returns the statements with which a handler that told of a failure now gives an ordinary answer.
func (f File) hiddenFailures(was, now *body) (statements []*syntax.Node) {
	if len(was.handlers) != len(now.handlers) {
		return nil // there is no telling which became which
	}
	for i, handler := range now.handlers {
		before, after := endOf(was.handlers[i]), endOf(handler)
		told := before.Is(syntax.Raise) || before.Is(syntax.Return) && flow.TellsOfFailure(f.Was.Source(before))
		if told && after.Is(syntax.Return) && isOrdinaryAnswer(f.Now, after, handler) && f.HasFewer(f.Was.Source(before)) {
			statements = append(statements, after)
		}
	}
	return statements
}

// refuses reports whether a statement ends a function with a failure, as a raise does.
func refuses(file *scope.File, statement *syntax.Node) (found bool) {
	if !statement.Is(syntax.Return) {
		return statement.Is(syntax.Raise)
	}
	statement.Walk(func(n *syntax.Node) bool {
		isMarked := n.Is(syntax.Pair) && text.Snake(n.Name) == "is_error" && file.Source(n.Value) == "true"
		isMade := n.Is(syntax.Call) && strings.Contains(text.Lower(file.Source(n.Target)), "error")
		found = found || isMarked || isMade || n.Is(syntax.Name) && n.Name == "err"
		return !found && !n.Is(syntax.Func)
	})
	return found
}

// noteTestedCalls records, for each "if err != nil" among some statements, the call whose error it tests.
func (b *body) noteTestedCalls(statements []*syntax.Node) {
	var previous *syntax.Node
	for _, n := range statements {
		if n.Is(syntax.If) && flow.IsFailureBranch(n) {
			if len(n.Items) > 0 {
				previous = n.Items[0]
			}
			callee := ""
			if previous.Is(syntax.Assign) && previous.Value.Is(syntax.Call) {
				callee = previous.Value.LastName()
			}
			b.tested[n.Target] = callee
		}
		previous = n
	}
}

func endOf(handler *syntax.Node) *syntax.Node {
	if len(handler.Body) == 0 {
		return nil
	}
	return handler.Body[len(handler.Body)-1]
}

// isOrdinaryAnswer reports whether a return has words of its own, and neither they nor its values tell of the error.
// One that gives only a variable, or nothing, may well be a fallback.
func isOrdinaryAnswer(file *scope.File, statement, handler *syntax.Node) bool {
	hasWords, hasError := false, flow.TellsOfFailure(file.Source(statement))
	statement.Walk(func(n *syntax.Node) bool {
		hasWords = hasWords || n.Is(syntax.Template) || n.Is(syntax.String) && n.Text != ""
		hasWords = hasWords || n.Is(syntax.Call) && strings.Contains(text.Lower(n.LastName()), "success")
		hasError = hasError || n.Is(syntax.Name) && (n.Name == handler.Name || n.Name == "err")
		return true
	})
	return hasWords && !hasError
}
