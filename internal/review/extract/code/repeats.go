package code

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
)

// This file finds two tools of one name in one server. Registrations that may be alternatives are left alone.

// registration is a statement or a decorator that hands a tool to a server.
type registration struct {
	// block is the first of the statements that run together with it.
	block *syntax.Node
	// by is what it calls, as in server.tool.
	by constant.Value
}

// registrations are those of one file.
type registrations struct {
	of map[*syntax.Node]registration
	// conditional holds the calls and objects that are in a branch of their function.
	conditional map[*syntax.Node]bool
	// alternatives holds the functions that are defined in a branch, and their decorators.
	alternatives map[*syntax.Node]bool
	// loops are those of each function that skip nothing.
	loops map[*scope.Function][]constant.Value
}

func (r *reader) registrationsOf(v constant.Value) *registrations {
	x := r.indexOf(v.File())
	if x.registrations == nil {
		x.registrations = &registrations{
			of: map[*syntax.Node]registration{}, conditional: map[*syntax.Node]bool{}, loops: map[*scope.Function][]constant.Value{},
			alternatives: map[*syntax.Node]bool{},
		}
		x.registrations.add(v.Evaluator.Top(v.File()), false)
	}
	return x.registrations
}

func (x *registrations) add(v constant.Value, inBranch bool) {
	if v.Function() != nil {
		for _, n := range append([]*syntax.Node{v.Node}, v.Decorators...) {
			x.alternatives[n] = inBranch
		}
		v, inBranch = v.Inside(), false
	}
	switch {
	case inBranch && (v.Is(syntax.Call) || v.Is(syntax.Object)):
		x.conditional[v.Node] = true
	case !inBranch && v.Is(syntax.Loop) && !holds(v.Node, func(n *syntax.Node) bool { return n.Is(syntax.If) }):
		x.loops[v.In] = append(x.loops[v.In], v)
	}
	for _, block := range [][]*syntax.Node{v.Body, v.Else} {
		for _, statement := range block {
			x.addStatement(v.With(statement), block[0])
		}
	}
	v.Each(func(child *syntax.Node) {
		x.add(v.With(child), inBranch || v.Is(syntax.If) || v.Is(syntax.Try) || v.Is(syntax.Case))
	})
}

func (x *registrations) addStatement(statement constant.Value, block *syntax.Node) {
	for _, decorator := range statement.Decorators {
		by := decorator
		if decorator.Is(syntax.Call) {
			by = decorator.Target
		}
		if strings.Contains(text.Lower(by.LastName()), "tool") && (by.Is(syntax.Member) || statement.Language().IsTyped()) {
			x.of[decorator] = registration{block, statement.With(by)}
			x.of[statement.Node] = x.of[decorator]
		}
	}
	if statement.Is(syntax.Call) && statement.Target.Is(syntax.Member) && registering[statement.Callee()] {
		x.of[statement.Node] = registration{block, statement.With(statement.Target)}
		if len(statement.Items) > 0 {
			x.of[statement.Items[0]] = x.of[statement.Node]
		}
	}
}

var registering = text.SetOf("tool register_tool add_tool")

func holds(root *syntax.Node, isWanted func(*syntax.Node) bool) (found bool) {
	root.Walk(func(n *syntax.Node) bool {
		found = found || isWanted(n)
		return !found
	})
	return found
}

// written returns the call, object or function that defines a tool, if that is where its name is.
func (s shape) written() constant.Value {
	v := s.handler
	if len(s.settings) > 0 {
		v = s.settings[0]
	}
	if v.Node == nil || v.File() != s.anchor.File() || !v.IsDirect() {
		return constant.Value{}
	}
	return v
}

// isRepeat reports whether two tools are in one literal list, or are registered with one server in one block.
func (r *reader) isRepeat(earlier, later constant.Value) bool {
	if earlier.Node == nil || later.Node == nil || earlier.Node == later.Node {
		return false
	}
	lists := r.indexOf(later.File()).listOf
	if lists[later.Node] != nil {
		return lists[later.Node] == lists[earlier.Node]
	}
	all := r.registrationsOf(later).of
	first, second := all[earlier.Node], all[later.Node]
	if first.block == nil || first.block != second.block || first.by.Node == second.by.Node {
		return false
	}
	if later.Language().IsTyped() && !first.by.Is(syntax.Member) {
		// Rust keeps the methods of all its types in one block, and may compile only one of two.
		file := later.File()
		return receiverAt(file, earlier.Start) == receiverAt(file, later.Start) && !strings.Contains(file.Text, "#[cfg(")
	}
	server, other := first.by.With(first.by.Target), second.by.With(second.by.Target)
	return server.Node != nil && other.Node != nil && server.Source() == other.Source() && server.Resolve().Node == other.Resolve().Node
}

// isAlternative reports whether a tool is defined again further down, in a branch, so that the model may be given either.
func (r *reader) isAlternative(earlier, later constant.Value) bool {
	if earlier.Node == nil || later.Node == nil || later.Start < earlier.End {
		return false
	}
	all := r.registrationsOf(later)
	return all.alternatives[earlier.Node] && all.alternatives[later.Node]
}

// receiverAt returns the type whose method holds a position, or "".
func receiverAt(file *scope.File, position int) string {
	for _, fn := range file.Functions {
		if position < fn.Node.End {
			return fn.Node.Text
		}
	}
	return ""
}

// serverOf identifies the server that a tool surely joins, together with those of other files. Otherwise it returns "".
func (r *reader) serverOf(s shape) string {
	v := s.written()
	if v.Node == nil || IsScript(v.File().Path) {
		return ""
	}
	all := r.registrationsOf(v)
	by, folder := all.of[v.Node].by, path.Dir(v.File().Path)
	isToolsFolder := strings.HasSuffix(text.Lower(folder), "tools")
	switch {
	case by.Node == nil || all.conditional[v.Node]:
		return ""
	case v.Language().IsTyped() && isToolsFolder && strings.Contains(by.Callee(), "mcp"):
		return folder
	case !by.Is(syntax.Member):
		return ""
	}
	switch server := by.With(by.Target).Resolve(); {
	case server.Is(syntax.Call) && server.In == server.File().Top && v.In == v.File().Top:
		return server.File().Path + " " + by.With(by.Target).LastName()
	case server.Is(syntax.Param) && isToolsFolder:
		return folder
	}
	return ""
}

// registryWith returns the name of a registry that already holds a tool of this name, and that is listed together with it.
func (r *reader) registryWith(s shape) string {
	v := s.written()
	if !v.Is(syntax.Call) && !v.Is(syntax.Object) {
		return ""
	}
	for _, registry := range r.listedWith(v) {
		isView := registry.Callee() == "values" || registry.Callee() == "items"
		if isView && registry.Is(syntax.Call) && registry.Target.Is(syntax.Member) {
			registry = cmp.Or(registry.Argument(0), registry.With(registry.Target.Target))
		}
		members := registry.Resolve()
		isNamesake := func(member *syntax.Node) bool { return registeredName(members.With(member)) == s.name }
		if (members.Is(syntax.List) || members.Is(syntax.Object)) && slices.ContainsFunc(members.Items, isNamesake) {
			return registry.Source()
		}
	}
	return ""
}

// listedWith returns what is spread into a tool's list, and what its function makes other tools of in a loop.
func (r *reader) listedWith(v constant.Value) (registries []constant.Value) {
	if list := r.indexOf(v.File()).listOf[v.Node]; list != nil {
		for _, item := range list.Items {
			if item.Is(syntax.Spread) {
				registries = append(registries, v.With(item.Value))
			}
		}
	}
	if all := r.registrationsOf(v); !all.conditional[v.Node] && v.Is(syntax.Call) {
		makesTool := func(n *syntax.Node) bool { return n.Is(syntax.Call) && v.With(n).Callee() == v.Callee() }
		for _, loop := range all.loops[v.In] {
			if !loop.Holds(v) && holds(loop.Node, makesTool) {
				registries = append(registries, loop.With(loop.Value))
			}
		}
	}
	return registries
}

// registeredName returns the name of a tool in a registry: its own, or else its key.
func registeredName(member constant.Value) string {
	key := ""
	if member.Is(syntax.Pair) {
		key, member = member.Name, member.With(member.Value)
	}
	member = member.Resolve()
	return cmp.Or(member.Get("name").AsName(), member.Member("name").AsName(), key)
}
