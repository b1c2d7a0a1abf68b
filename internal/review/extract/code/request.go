package code

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/fact"
)

// This file finds what an HTTP request gets to choose about the model.

func (r *reader) chosenModel(pair constant.Value) {
	field := fromRequest(pair.With(pair.Value))
	if !strings.Contains(text.Lower(field), "model") || r.tools["model "+field] {
		return
	}
	r.tools["model "+field] = true
	opening, f := &fact.Opening{Class: "model"}, r.main
	if fn := pair.In.Named(); fn != nil {
		f = f.Inside("function", fn.Name)
	}
	f.Add(opening, "model "+field, field, r.span(pair))
	opening.Site = f.Owner
}

// fromRequest returns the field of a request's body that a value comes from unchecked, or "".
func fromRequest(v constant.Value) string {
	if !v.Begin(copying) {
		return ""
	}
	defer v.Done()
	switch {
	case v.Is(syntax.Name) && v.Symbol() != nil && !isTested(v):
		for _, d := range v.Symbol().Definitions {
			if field := fromRequest(v.With(d.Value)); field != "" && d.In == v.In {
				return field
			}
		}
	case v.Is(syntax.Member) && isBody(v.With(v.Target).Resolve(), v.Name):
		return v.Name
	case v.Is(syntax.Index) && v.Value.Is(syntax.String) && isBody(v.With(v.Target).Resolve(), v.Value.Text):
		return v.Value.Text
	case v.Is(syntax.Call) && v.Callee() == "get" && isBody(v.With(v.Target.Target).Resolve(), ""):
		return v.Argument(0).AsName()
	case v.Is(syntax.Call):
		return fromRequest(v.Argument(0))
	case v.Is(syntax.Binary):
		return fromRequest(v.With(v.Target))
	}
	return ""
}

// isTested reports whether a condition before it looks the name up in something.
func isTested(name constant.Value) (tested bool) {
	name.In.Node.Walk(func(n *syntax.Node) bool {
		name.Spend(1)
		if n.Is(syntax.If) && n.Target != nil && n.Target.End <= name.Start {
			test := name.With(n.Target).Source()
			tested = tested || strings.Contains(test, name.Name) && text.ContainsAny(test, " in ", ".includes(", ".has(", "valid", "llowed")
		}
		return !tested
	})
	return tested
}

// isBody reports whether a value is a request's body, in which no schema limits the field to a list.
func isBody(v constant.Value, field string) bool {
	if v.Is(syntax.Call) && v.Callee() == "parse" && len(v.Items) == 1 && v.Target.Is(syntax.Member) {
		t := newTranslator(v)
		property := t.schema(v.With(v.Target.Target)).At("properties", field)
		isOpen := property.Get("type").Str() == "string" && property.Get("enum", "pattern") == nil && !t.refined
		return isOpen && isBody(v.With(v.Items[0]).Resolve(), field)
	}
	member := v.Node
	if v.Is(syntax.Call) {
		member = v.Target
	}
	return member.Is(syntax.Member) && slices.Contains([]string{"json", "body", "get_json"}, member.Name) &&
		slices.Contains([]string{"request", "req"}, member.Target.LastName())
}

// roles notes a request schema that lets the caller speak as the system.
func (r *reader) roles(pair constant.Value, parents []*syntax.Node) {
	given := pair.With(pair.Value)
	holder := text.Lower(holderName(parents[:max(len(parents)-2, 0)]))
	if !given.Is(syntax.Call) || !text.ContainsAny(r.main.Path, "api/", "route") && !text.ContainsAny(holder, "request", "body") {
		return
	}
	schema, _ := (newTranslator(pair)).zod(given)
	if slices.Contains(schema.Get("enum").Strings(), "system") || schema.Get("type").Str() == "string" && !schema.Has("enum") {
		opening := &fact.Opening{Class: "system_role"}
		r.main.Add(opening, "role", "role", r.span(pair))
		opening.Site = holderName(parents[:min(len(parents), 2)])
	}
}
