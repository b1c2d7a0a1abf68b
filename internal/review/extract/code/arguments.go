package code

import (
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/extract/tool"
	"github.com/septet/septet/internal/review/fact"
)

// This file compares what a handler takes from its arguments with what its tool declares.

var (
	// argumentBags are the names under which a handler gets all its arguments.
	argumentBags = text.SetOf("arguments args params kwargs tool_input tool_args")
	// requiring matches Go's helpers that fail without an argument.
	requiring = text.Pattern(`^required?_(?:param|string|int|big_int|float|bool)`)
)

// compareHandlers does so for the handlers of the main file.
func (r *reader) compareHandlers(root constant.Value) {
	functions := map[int]constant.Value{}
	for _, fn := range root.File().Functions {
		functions[fn.Node.Start] = root.With(fn.Node).Within(fn)
	}
	for _, handler := range r.handlers {
		fn := functions[handler.Start]
		switch {
		case handler.Path != r.main.Path || fn.Node == nil:
		case handler.Tool == nil:
			r.compareBranches(fn)
		default:
			r.compareSignature(handler.Tool, fn)
			r.compareReads(handler.Tool, fn, fn.Body)
		}
	}
}

// compareBranches takes each branch of a dispatcher that is for one tool as that tool's handler.
func (r *reader) compareBranches(dispatcher constant.Value) {
	tools := fact.Only[*fact.Tool](r.main.Facts)
	dispatcher.Walk(func(n *syntax.Node) bool {
		name := dispatcher.With(branchValue(n)).AsName()
		if name == "" {
			return true
		}
		for _, t := range tools {
			if t.Name == name {
				r.compareReads(t, dispatcher, n.Body)
			}
		}
		return true
	})
}

// branchValue returns the x of "case x" and of "if name == x", or nil.
func branchValue(n *syntax.Node) *syntax.Node {
	switch {
	case n.Is(syntax.Case) && len(n.Items) == 1:
		return n.Items[0]
	case n.Is(syntax.If) && n.Target.Is(syntax.Binary) && strings.HasPrefix(n.Target.Text, "==") && n.Target.Target.LastName() == "name":
		return n.Target.Value
	}
	return nil
}

// compareSignature is for a Python function that is given, by name, the arguments of a schema written elsewhere.
func (r *reader) compareSignature(t *fact.Tool, fn constant.Value) {
	isDeclared := func(parameter *syntax.Node) bool { return t.Parameter(parameter.Name) != nil }
	if fn.Language() != syntax.Python || !slices.ContainsFunc(fn.Items, isDeclared) {
		return
	}
	for _, parameter := range fn.Items {
		isItsField := func(p fact.Parameter) bool { return p.Attribute == parameter.Name }
		if !isDeclared(parameter) && slices.ContainsFunc(t.Parameters, isItsField) {
			continue // it is published under an alias
		}
		if parameter.Value != nil {
			r.compareDefault(t, parameter.Name, fn.With(parameter.Value))
		} else if IsArgument(fn.With(parameter)) && (parameter.Type == nil || jsonTypes[text.Lower(parameter.Type.LastName())] != "") {
			r.compareRequired(t, parameter.Name, fn.With(parameter))
		}
	}
}

func (r *reader) compareReads(t *fact.Tool, fn constant.Value, body []*syntax.Node) {
	isBag := func(n *syntax.Node) bool {
		return n.Is(syntax.Name) && argumentBags[n.Name] && fn.With(n).Resolve().Is(syntax.Param)
	}
	var required []constant.Value
	// A key that is tested, set or read with a fallback need not be given.
	optional := text.Set{}
	block := &syntax.Node{Body: body}
	block.Walk(func(n *syntax.Node) bool {
		v := fn.With(n)
		v.Spend(1)
		switch {
		case n.Is(syntax.Assign) && n.Target.Is(syntax.Index):
			optional[v.With(n.Target.Value).AsName()] = true
		case n.Is(syntax.Binary) && strings.HasSuffix(n.Text, "in"):
			optional[v.With(n.Target).AsName()] = true
		case n.Is(syntax.Binary) && (n.Text == "??" || n.Text == "||") && n.Target.Is(syntax.Member) && isBag(n.Target.Target):
			r.compareDefault(t, n.Target.Name, v.With(n.Value))
		case n.Is(syntax.Index) && fn.Language() == syntax.Python && isBag(n.Target):
			required = append(required, v.With(n.Value))
		case !n.Is(syntax.Call):
		case n.Target.Is(syntax.Member) && isBag(n.Target.Target):
			optional[v.Argument(0).AsName()] = true
			if v.Callee() == "get" {
				r.compareDefault(t, v.Argument(0).AsName(), v.Argument(1))
			}
		case fn.Language() == syntax.Go && requiring().MatchString(v.Callee()) && len(n.Items) > 0:
			required = append(required, v.With(n.Items[len(n.Items)-1]))
		}
		return true
	})
	for _, key := range required {
		if name := key.AsName(); name != "" && !optional[name] {
			r.compareRequired(t, name, key)
		}
	}
}

func (r *reader) compareRequired(t *fact.Tool, name string, at constant.Value) {
	if t.ListsAll && t.Parameter(name) == nil && !strings.HasPrefix(name, "_") {
		r.contradict(t, "undeclared "+name, at, fmt.Sprintf("its code requires %q, which its schema does not declare", name))
	}
}

func (r *reader) compareDefault(t *fact.Tool, name string, fallback constant.Value) {
	value, parameter := fallback.Resolve(), t.Parameter(name)
	if parameter == nil || !value.Is(syntax.Bool) && !value.Is(syntax.Number) && !value.Is(syntax.String) {
		return
	}
	if promised := tool.OtherDefault(*parameter, value.Text); promised != "" {
		observation := fmt.Sprintf("%q is said to default to %s, and its code uses %s", name, promised, value.Text)
		r.contradict(t, "default "+name, fallback, observation)
	}
}

func (r *reader) contradict(t *fact.Tool, name string, at constant.Value, observation string) {
	if !slices.ContainsFunc(t.Contradictions, func(known fact.Step) bool { return known.Name == name }) {
		place := fact.Member{Part: fact.Part{Name: name, Span: r.span(at)}, File: at.File().Path}
		t.Contradictions = append(t.Contradictions, fact.Step{Member: place, Text: observation})
	}
}
