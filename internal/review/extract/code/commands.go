package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
)

// This file recognises a class in Java or C# that is a tool or a command: it has a name, a description and a method that runs it.

var hintKeys = text.SetOf("read_only destructive read_only_hint destructive_hint")

func (r *reader) commandShape(class constant.Value) shape {
	members := r.membersOf(class)
	if members.Pair(r.known.DescriptionKeys).Node == nil {
		return shape{}
	}
	var s shape
	r.take(&s, members)
	s.settings = nil // its other members are its own business
	if annotation := r.declarerOf(s.handler); annotation.Node != nil {
		s.settings = append(s.settings, annotation)
	}
	// These come last and so count, since a class keeps hints of its own only for a loader that reads them.
	for _, member := range members.Items {
		if hints := members.With(member.Value); hints.Pair(hintKeys).Node != nil {
			s.settings = append(s.settings, hints)
		}
	}
	isTool := s.settings != nil || strings.Contains(class.Name, "Tool") || r.descendsFromTool(class)
	if !isTool || s.name == "" || !s.handler.Resolve().Is(syntax.Func) {
		return shape{}
	}
	if s.schema.Node == nil {
		s.options = optionsOf(class)
	}
	// A command of one word is told from its namesakes by the groups that it is in, or else by its class.
	if path := registeredPath(class); len(path) > 1 {
		s.name = strings.Join(path, "_")
	} else if own := text.Snake(strings.TrimSuffix(class.Name, "Command")); strings.HasSuffix(own, "_"+s.name) {
		s.name = own
	}
	return s
}

// registeredPath returns the names that lead to a command, given group.Add("name", new Command()) and outer.Add(group).
func registeredPath(class constant.Value) []string {
	for _, top := range class.Mentioning(scope.Constructs, class.Name) {
		for _, fn := range top.File().Functions {
			if path := pathIn(constant.Value{Node: fn.Node, In: fn, Evaluator: class.Evaluator}, class); path != nil {
				return path
			}
		}
	}
	return nil
}

func pathIn(fn, class constant.Value) (path []string) {
	var group constant.Value
	outerOf := map[*syntax.Node]constant.Value{}
	for _, statement := range fn.Body {
		call := fn.With(statement)
		if !call.Is(syntax.Call) || !call.Target.Is(syntax.Member) {
			continue
		}
		switch holder := call.With(call.Target.Target); len(call.Items) {
		case 1:
			outerOf[call.Argument(0).Resolve().Node] = holder.Resolve()
		case 2:
			made := call.Argument(1).Resolve()
			if made.LastName() == class.Name && made.Class().Node == class.Node && call.Argument(0).AsName() != "" {
				path = []string{call.Argument(0).AsName()}
				group = holder.Resolve()
			}
		}
	}
	for group.Is(syntax.Call) && group.Argument(0).AsName() != "" && len(path) <= len(outerOf) {
		path = slices.Insert(path, 0, group.Argument(0).AsName())
		group = outerOf[group.Node]
	}
	return path
}

// optionsOf returns the options that a command adds to the command line which it is handed, itself or through its bases.
func optionsOf(class constant.Value) []constant.Value {
	var search optionSearch
	const maxBases = 10
	for owner, depth := class, 0; owner.Node != nil && depth < maxBases; depth++ {
		for _, member := range owner.Body {
			if member.Is(syntax.Func) && len(member.Items) == 1 && member.Items[0].Type.LastName() == "Command" {
				search.in(owner.With(member))
				return search.found
			}
		}
		owner = cmp.Or(owner.Bases()...)
	}
	return nil
}

type optionSearch struct{ found []constant.Value }

// in looks through a method, and those of the same object that it calls.
func (s *optionSearch) in(method constant.Value) {
	if !method.Is(syntax.Func) || !method.Begin(listing) {
		return
	}
	defer method.Done()
	inside := method.Inside()
	method.Walk(func(n *syntax.Node) bool {
		inside.Spend(1)
		call := inside.With(n)
		if !call.Is(syntax.Call) {
			return true
		}
		if addsOption(call) {
			s.found = append(s.found, call.Argument(0))
		} else if n.Target.Is(syntax.Name) || n.Target.Is(syntax.Member) && ownReceivers[n.Target.Target.LastName()] {
			s.in(call.With(n.Target).Resolve())
		}
		return true
	})
}

// addsOption recognises command.AddOption(option) and command.Options.Add(option).
func addsOption(call constant.Value) bool {
	isList := call.Callee() == "add" && call.Target.Target.LastName() == "Options"
	return len(call.Items) == 1 && (isList || call.Callee() == "add_option")
}

var ownReceivers = text.SetOf("this super")

// optionsSchema translates options such as new Option<T>("--name", "description") { IsRequired = true }.
func (t *translator) optionsSchema(s shape) *document.Node {
	b := t.object(s.anchor)
	for _, written := range s.options {
		name, option := written.OptionName(), written.Resolve()
		if name == "" {
			t.partial = true
			continue
		}
		if b.Get("properties").Has(name) {
			continue
		}
		schema := t.typedField(optionType(written))
		described := option.Get("description")
		for _, argument := range option.Positional()[1:] {
			if !argument.Is(syntax.Func) {
				described = cmp.Or(described, argument)
			}
		}
		t.describe(schema, described)
		required := cmp.Or(option.Get("is_required"), option.Get("required"))
		b.add(name, schema, required.Is(syntax.Bool) && required.Text == "true", written)
	}
	return b.Node
}

// optionType returns the T of a field that is declared as an Option<T>, or an unknown.
func optionType(field constant.Value) constant.Value {
	var definitions []scope.Definition
	if symbol := field.Symbol(); symbol != nil {
		definitions = symbol.Definitions
	} else if field.Is(syntax.Member) {
		owner := field.With(field.Target).Resolve()
		if owner.Is(syntax.Class) {
			field, definitions = owner, owner.File().Class(owner.Node).Members[field.Name]
		}
	}
	if len(definitions) == 0 || !definitions[0].By.Type.Is(syntax.Index) {
		return constant.Value{}
	}
	return field.With(definitions[0].By.Type.Value)
}
