package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/fact"
)

var (
	// retryDecorators never give up unless they are given one of these.
	retryDecorators = map[string]text.Set{
		"tenacity.retry":       text.SetOf("stop"),
		"backoff.on_exception": text.SetOf("max_tries max_time giveup"),
		"retrying.retry":       text.SetOf("stop_max_attempt_number stop_max_delay stop_func"),
	}
	passingFaults = strings.Fields("ratelimit rate_limit timeout connection http request apierror overloaded unavailable 429")
	// progress are calls whose result differs each time round, and names of what counts or runs out.
	progress = text.SetOf(`time now monotonic since next pop shift deadline elapsed remaining attempt attempts tries retries count depth
		limit max aborted cancelled`)
)

// retries adds a limit for each way in which a function tries again without end.
func (r *reader) retries(fn *scope.Function) {
	if !fn.Node.Is(syntax.Func) {
		return
	}
	unlimited := func(at *syntax.Node, how string) {
		f := r.fileOf(fn)
		if named := fn.Named(); named != nil {
			f = f.Inside("function", named.Name)
		}
		f.Add(&fact.Limit{Measure: "retries", Unlimited: true}, how+" "+fn.Node.Name, cmp.Or(fn.Node.Name, "this function"), r.span(fn, at))
	}
	for _, node := range fn.Node.Decorators {
		if neverStops(r.At(fn.Outer, node)) {
			unlimited(node, "decorator")
		}
	}
	own(fn.Node.Body, func(n *syntax.Node) {
		switch v := r.At(fn, n); {
		case n.Is(syntax.Catch):
			if again := recursion(v); again != nil && waitsOut(v) && !isCounted(fn.Node.Body) {
				unlimited(again, "recursion")
			}
		case n.Is(syntax.Loop) && n.Text == "while" && (n.Value == nil || n.Value.Is(syntax.Bool)):
			if goesRoundOnFailure(v) && !isCounted(slices.Concat(n.Items, n.Body)) {
				unlimited(n, "loop")
			}
		}
	})
}

func neverStops(decorator constant.Value) bool {
	name := decorator
	if decorator.Is(syntax.Call) {
		name = decorator.With(decorator.Target)
	}
	if !slices.Contains([]string{"retry", "on_exception"}, name.LastName()) {
		return false
	}
	stops, known := retryDecorators[name.Qualified()]
	return known && decorator.Pair(stops).Node == nil && !slices.ContainsFunc(decorator.Items, isSpread)
}

// recursion returns a handler's call of its own function, unless an argument makes progress.
func recursion(handler constant.Value) (again *syntax.Node) {
	own(handler.Body, func(n *syntax.Node) {
		if !n.Is(syntax.Call) || n.LastName() != handler.In.Name || handler.With(n.Target).Resolve().Node != handler.In.Node {
			return
		}
		differs := false
		own(n.Items, func(part *syntax.Node) {
			differs = differs || part.Is(syntax.Binary) || part.Is(syntax.Bool) || part.Is(syntax.Index)
		})
		if !differs {
			again = n
		}
	})
	return again
}

// isCounted reports whether some test depends on what changes with each try: a counter, a clock, or what is looked up by one.
func isCounted(statements []*syntax.Node) bool {
	changing := map[string]bool{}
	depends := func(n *syntax.Node) bool {
		return n != nil && slices.ContainsFunc(namesIn([]*syntax.Node{n}), func(name string) bool {
			return changing[name] || progress.Any(text.Words(name)) && !text.ContainsAny(text.Lower(name), "rate", "after")
		})
	}
	counted := false
	for range 2 { // a counter may be raised below where it is used
		own(statements, func(n *syntax.Node) {
			switch {
			case n.Is(syntax.Assign):
				name := n.Target.LastName()
				feedsItself := n.Value.Is(syntax.Binary) && slices.Contains(namesIn([]*syntax.Node{n.Value}), name)
				isLookedUp := !n.Value.Is(syntax.Call) || slices.Contains([]string{"next", "shift", "pop"}, n.Value.LastName())
				changing[name] = changing[name] || n.Text != "=" || feedsItself || isLookedUp && depends(n.Value)
			case n.Is(syntax.If):
				counted = counted || depends(n.Target)
			}
		})
	}
	return counted
}

// waitsOut reports whether a handler treats the failure as one that will pass.
func waitsOut(handler constant.Value) bool {
	return text.ContainsAny(text.Lower(handler.Source()), "sleep(", "settimeout(", "delay(", "retry") || isForOutage(handler)
}

// goesRoundOnFailure recognises a loop that ends on success. One that serves or polls does not.
func goesRoundOnFailure(loop constant.Value) bool {
	has := func(statements []*syntax.Node, kind syntax.Kind, word string) bool {
		return slices.ContainsFunc(statements, func(n *syntax.Node) bool { return n.Is(kind) && n.Text == word })
	}
	ends := func(statements []*syntax.Node) bool {
		return has(statements, syntax.Return, "") || has(statements, syntax.Jump, "break")
	}
	return slices.ContainsFunc(loop.Body, func(n *syntax.Node) bool {
		if n.Is(syntax.If) && n.Target != nil { // if the answer is 429, wait and go round
			isThrottled := text.ContainsAny(loop.With(n.Target).Source(), "429", "TooManyRequests")
			return isThrottled && ends(loop.Body) && has(n.Body, syntax.Jump, "continue")
		}
		return n.Is(syntax.Try) && (ends(n.Body) || ends(n.Else)) && slices.ContainsFunc(n.Items, func(handler *syntax.Node) bool {
			return !ends(handler.Body) && !has(handler.Body, syntax.Raise, "") && waitsOut(loop.With(handler))
		})
	})
}
