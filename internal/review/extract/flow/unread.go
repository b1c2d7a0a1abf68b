package flow

import (
	"slices"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/fact"
)

// This file finds the parameters that a tool declares and its code never reads.

// forTheModel are parameters that are there to make the model think or explain itself, and that nothing need read.
var forTheModel = text.SetOf(`reason reasoning thought thoughts explanation rationale intent purpose justification prompt goal summary
	dummy random unused`)

// maxHandedOn is how many calls deep a tool's arguments are followed, when they are handed on whole.
const maxHandedOn = 3

// mentions collects the names that a handler uses, and those of the functions that it hands all its arguments to.
type mentions struct {
	*reader
	tool  *fact.Tool
	names text.Set
	// logged are the names that it writes to a log, and keys the strings by which it picks one of the arguments.
	logged, keys text.Set
	// escapes means that the arguments go somewhere that cannot be seen, where any of them may be read.
	escapes bool
}

func (r *reader) unreadParameters(e entry, tool *fact.Tool) (unread []fact.Part) {
	if len(e.fn.Node.Body) == 0 || len(tool.Parameters) == 0 || isStub(e.fn) {
		return nil
	}
	m := &mentions{reader: r, tool: tool, names: text.Set{}, logged: text.Set{}, keys: text.Set{}}
	var whole []*scope.Symbol
	for i, symbol := range e.fn.Params {
		if r.takesArguments(e, i) && parameterOf(tool, []string{symbol.Name}) == nil {
			whole = append(whole, symbol)
		}
	}
	if e.receivesArguments() {
		whole = append(whole, e.fn.Self)
	}
	m.collect(e.fn, whole, 0)
	if m.escapes || m.names["locals"] {
		return nil
	}
	if slices.ContainsFunc(e.fn.Params, func(s *scope.Symbol) bool { return parameterOf(tool, []string{s.Name}) != nil }) {
		clear(m.keys) // the arguments arrive by name, and a key is only another way in
	}
	for _, p := range tool.Parameters {
		name := text.Snake(p.Name)
		needsReading := p.Parent == "" && len(p.Enum) != 1 && p.Name[0] != '_' && !forTheModel.Any(text.Words(name))
		isAdmitted := text.ContainsAny(text.Lower(p.Description), "ignored", "unused", "deprecated", "no effect")
		if needsReading && !isAdmitted && !m.reads(p) {
			unread = append(unread, p.Part)
		}
	}
	return unread
}

func (m *mentions) reads(p fact.Parameter) bool {
	name := text.Snake(p.Name)
	for key := range m.keys {
		isDeclared := slices.ContainsFunc(m.tool.Parameters, func(other fact.Parameter) bool { return other.Name == key })
		if text.Snake(key) == name && !m.keys[p.Name] && !isDeclared {
			return false // it asks for another spelling, and gets nothing
		}
	}
	// Text may be meant for the log. A number or a switch is meant to do something.
	isSetting := slices.ContainsFunc(p.Types, func(kind string) bool { return kind == "integer" || kind == "number" || kind == "boolean" })
	isReadAsAttribute := p.Attribute != "" && m.names[text.Snake(p.Attribute)]
	return m.names[name] || isReadAsAttribute || m.logged[name] && !isSetting
}

// noteKey notes the string in args["name"], args.get("name") or Required(request, "name").
func (m *mentions) noteKey(n *syntax.Node, isAll func(*syntax.Node) bool) {
	key := n.Value
	switch {
	case n.Is(syntax.Index) && isAll(n.Target):
	case n.Is(syntax.Call) && len(n.Items) > 0 && n.Target.Is(syntax.Member) && isAll(n.Target.Target):
		key = n.Items[0]
	case n.Is(syntax.Call) && len(n.Items) > 1 && isAll(n.Items[0]):
		key = n.Items[1]
	default:
		return
	}
	if key.Is(syntax.String) {
		m.keys[key.Text] = true
	}
}

// isStub reports whether a function does nothing yet, or only stands for a tool that runs elsewhere.
func isStub(fn *scope.Function) bool {
	calls := false
	own(fn.Node.Body, func(n *syntax.Node) { calls = calls || n.Is(syntax.Call) })
	return len(fn.Node.Body) == 1 && fn.Node.Body[0].Is(syntax.Raise) || !calls
}

// collect reads a function, in which the variables of whole hold all the arguments.
func (m *mentions) collect(fn *scope.Function, whole []*scope.Symbol, depth int) {
	for _, symbol := range whole {
		m.escapes = m.escapes || renamesAny(symbol.Param().Target)
	}
	isAll := func(n *syntax.Node) bool {
		// In Go, a field that is no parameter is a struct that is embedded, and holds several.
		isEmbedded := n.Is(syntax.Member) && fn.File.Language == syntax.Go && parameterOf(m.tool, []string{n.Name}) == nil
		if isEmbedded && n.Target.Is(syntax.Name) {
			n = n.Target
		}
		for n.Is(syntax.Call) && len(n.Items) == 0 || n.Is(syntax.Member) && holdsAll(n.Name) {
			n = n.Target
		}
		return n.Is(syntax.Name) && slices.Contains(whole, fn.File.Symbol(n))
	}
	ignored := map[*syntax.Node]bool{}
	for _, statement := range fn.Node.Body {
		statement.Walk(func(n *syntax.Node) bool {
			m.At(fn, n).Spend(1)
			m.noteKey(n, isAll)
			switch {
			case ignored[n]:
			case isLogging(n):
				m.noteLogged(n)
				return false
			case n.Is(syntax.String):
				m.names[text.Snake(n.Text)] = true
			case n.Is(syntax.Name), n.Is(syntax.Member), n.Is(syntax.Pair) && fn.File.Language == syntax.Script:
				m.names[text.Snake(n.Name)] = true
				m.escapes = m.escapes || n.Is(syntax.Pair) && (isAll(n.Value) || holdsAll(n.Name) && n.Value.Is(syntax.Name))
			case n.Is(syntax.Call):
				m.call(fn, n, isAll, ignored, depth)
			default:
				m.escapes = m.escapes || usesAll(n, isAll)
			}
			return true
		})
	}
}

func (m *mentions) noteLogged(call *syntax.Node) {
	for _, name := range namesIn(call.Items) {
		m.logged[text.Snake(name)] = true
	}
}

// renamesAny reports whether a pattern that takes the arguments apart gives one of them another name.
func renamesAny(pattern *syntax.Node) bool {
	return pattern != nil && slices.ContainsFunc(pattern.Items, func(item *syntax.Node) bool { return item.Name != item.Value.LastName() })
}

func holdsAll(member string) bool {
	return containers[text.Snake(member)] || member == "GetArguments" || member == "model_dump"
}

// call follows the arguments that are handed on whole, and notes in ignored those that the callee never reads.
func (m *mentions) call(fn *scope.Function, n *syntax.Node, isAll func(*syntax.Node) bool, ignored map[*syntax.Node]bool, depth int) {
	namesOne := slices.ContainsFunc(n.Items, func(item *syntax.Node) bool { return item.Is(syntax.String) })
	if namesOne && n.Target.Is(syntax.Member) && isAll(n.Target.Target) {
		return // args.get("name")
	}
	m.escapes = m.escapes || n.Target.Is(syntax.Member) && isAll(n.Target.Target)
	callee := m.At(fn, n.Target).Resolve().Function()
	isKnown := callee != nil && depth < maxHandedOn && len(callee.Node.Body) > 0 && !isStub(callee) && len(callee.Node.Decorators) == 0
	for i, item := range n.Items {
		isPlain := isKnown && i < len(callee.Params) && callee.Params[i].Param().Text == ""
		switch {
		case isAll(item) && isPlain && parametersReadBy(callee)(callee.Params[i]): // one that reads none stands in for another
			m.collect(callee, callee.Params[i:i+1], depth+1)
		case isAll(item):
			m.escapes = m.escapes || !m.namesParameter(n)
		case item.Is(syntax.Name) && isPlain && callee.Params[i].Name != "":
			ignored[item] = !parametersReadBy(callee)(callee.Params[i])
		}
	}
}

// namesParameter reports whether a call picks one argument by its name, as RequiredParam(request, "name") does.
func (m *mentions) namesParameter(call *syntax.Node) bool {
	return slices.ContainsFunc(call.Items, func(item *syntax.Node) bool {
		return item.Is(syntax.String) && parameterOf(m.tool, []string{item.Text}) != nil
	})
}

// usesAll reports whether a node uses all of a tool's arguments at once, and not one of them by name.
func usesAll(n *syntax.Node, isAll func(*syntax.Node) bool) bool {
	switch n.Kind {
	case syntax.Assign:
		if n.Target.Is(syntax.Object) {
			return slices.ContainsFunc(n.Target.Items, isSpread)
		}
		return isAll(n.Value)
	case syntax.Spread, syntax.Pair, syntax.Return, syntax.Loop:
		return isAll(n.Value)
	case syntax.Binary:
		return (n.Text == "||" || n.Text == "??") && isAll(n.Target)
	case syntax.Index:
		return isAll(n.Target) && !n.Value.Is(syntax.String)
	default:
		return false
	}
}

// parametersReadBy returns a test of whether a function reads one of its parameters.
func parametersReadBy(fn *scope.Function) func(*scope.Symbol) bool {
	isRead := map[*scope.Symbol]bool{}
	readsAll := fn.Name == "constructor" // its parameters may be fields
	for _, statement := range fn.Node.Body {
		statement.Walk(func(n *syntax.Node) bool {
			isRead[fn.File.Symbol(n)] = true
			readsAll = readsAll || n.Is(syntax.Name) && (n.Name == "locals" || n.Name == "arguments" && n.Ref == 0)
			return true
		})
	}
	return func(param *scope.Symbol) bool { return readsAll || isRead[param] }
}
