package flow

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/code/taint"
	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/review/fact"
)

// This file follows a tool's arguments inward.

var (
	// containers hold a tool's arguments, and are none themselves.
	containers = text.SetOf(`arguments args params input inputs kwargs request req tool tool_input tool_use context data payload
		in raw parameters action`)
	// surroundings are what a framework hands to a tool beside its arguments.
	surroundings = text.SetOf("ctx extra deps session client meta header headers tool_use_id agent")
)

// wholeInput names all of a tool's arguments at once.
const wholeInput = "arguments"

// argumentOf returns the argument that an origin is, or "".
func (r *reader) argumentOf(e entry, tool *fact.Tool, origin *taint.Origin) string {
	index := slices.Index(e.fn.Params, origin.Symbol)
	isReceived := origin.Symbol == e.fn.Self && e.receivesArguments()
	if !isReceived && (index < 0 || !r.takesArguments(e, index)) {
		return ""
	}
	path := append([]string{origin.Symbol.Name}, origin.Fields()...)
	isKnown := tool != nil && len(tool.Parameters) > 0 && !slices.Contains(tool.Unresolved, "parameters")
	for i, step := range path {
		name := text.Snake(step)
		if p := parameterOf(tool, path[i:]); p != nil {
			isText := slices.Equal(p.Types, []string{"string"}) && p.Parent == ""
			if isText && i < len(path)-1 {
				return "" // text has no fields, so this is a field of something that was made with it
			}
			return p.Name
		}
		if surroundings[name] || e.tool == nil && name == "name" && i == len(path)-1 && !slices.Contains(path, wholeInput) {
			return ""
		}
		isOnlyWay := i == 0 && (e.fn.File.Language != syntax.Python || len(path) > 1)
		if !containers[name] && !isOnlyWay && step[0] >= ' ' {
			if isKnown {
				return ""
			}
			return step
		}
	}
	return wholeInput
}

func (r *reader) takesArguments(e entry, index int) bool {
	param := r.At(e.fn, e.fn.Params[index].Param())
	switch e.fn.File.Language {
	case syntax.Python:
		return code.IsArgument(param) || param.Text == "**"
	case syntax.Script:
		return index == 0 || containers[text.Snake(param.Name)] && param.Name != "context"
	case syntax.Java, syntax.CSharp, syntax.Rust:
		return code.IsArgument(param)
	default:
		return !text.ContainsAny(param.Type.LastName(), "Context", "Dependencies", "Session", "Client")
	}
}

// parameterOf returns the deepest parameter that a path of fields leads to, or nil.
func parameterOf(tool *fact.Tool, path []string) (found *fact.Parameter) {
	if tool == nil {
		return nil
	}
	parent := ""
	for _, step := range path {
		i := slices.IndexFunc(tool.Parameters, func(p fact.Parameter) bool {
			name := strings.TrimPrefix(p.Name, parent)
			return p.Parent == parent && (p.Attribute == step || strings.EqualFold(text.Snake(name), text.Snake(step)))
		})
		if i < 0 || step == "" {
			break
		}
		found = &tool.Parameters[i]
		parent = found.Name
	}
	return found
}

// declared returns what a parameter's schema makes it safe for, and false if it can hold no text at all.
func declared(tool *fact.Tool, name string) (marks library.Marks, isText bool) {
	if tool == nil {
		return 0, true
	}
	i := slices.IndexFunc(tool.Parameters, func(p fact.Parameter) bool { return p.Name == name })
	if i < 0 {
		return 0, true
	}
	p := tool.Parameters[i]
	switch {
	case len(p.Enum) > 0:
		marks = library.Listed.Implied()
	case strings.HasSuffix(p.Pattern, "$"):
		marks = taint.SafeWithin(p.Pattern).Implied()
	}
	holdsText := func(kind string) bool { return kind == "string" || kind == "array" || kind == "object" }
	return marks, len(p.Types) == 0 || slices.ContainsFunc(p.Types, holdsText)
}

func (r *reader) arguments(e entry, s *taint.Summary) {
	var found gathered
	for _, event := range s.Open {
		for _, by := range r.owners(e, event.Case) {
			name := r.argumentOf(e, by.tool, event.Origin)
			marks, isText := declared(by.tool, name)
			if name == "" || !isText {
				continue
			}
			r.effectOnFile(by.tool, event)
			arrived := event
			arrived.Marks |= marks
			if a, ok := assess(arrived); ok && !mayBeNumber(a, by.tool, name) && !a.isFarFetched() {
				r.choosesFile[by.name] = r.choosesFile[by.name] || a.kind == "path"
				a.owner, a.source, a.name, a.bySchema = by, "argument", name, marks.Has(a.needs)
				r.noteRedirects(&a)
				a.start = r.step(e.fn, event.Origin.Symbol.Param(), name, "the model chooses "+name)
				found.add(a)
			}
		}
	}
	r.addFlows(found)
}

var redirectKeys = text.SetOf("follow_redirects allow_redirects max_redirects redirect check_redirect event_hooks transport")

// noteRedirects finds a host that is checked once, before a request that goes wherever it is sent on to.
// A host from a list is trusted not to do that, unless the code asks for redirects.
func (r *reader) noteRedirects(a *arrival) {
	if a.kind != "host" || !a.protected || a.Marks.Has(library.Shell|library.Optional) {
		return
	}
	steps := a.Trail.Steps()
	if !slices.ContainsFunc(steps, func(s taint.Step) bool { return s.Role == taint.Checked }) {
		return
	}
	isListed := slices.ContainsFunc(steps, func(s taint.Step) bool { return s.Name == taint.ListCheck || s.Name == taint.PrefixCheck })
	follows := !isListed && slices.ContainsFunc(r.Known(a.In).Uses, func(u taint.Use) bool {
		return u.Node == a.Node && u.Model != nil && u.Model.Redirects
	})
	holders, unknown := holdersOf(r.At(a.In, a.Node))
	for _, holder := range holders {
		if pair := holder.Pair(redirectKeys); pair.Node != nil {
			unknown = unknown || pair.Value.Text != "true" && pair.Value.Text != "follow"
			follows = true
		}
	}
	if follows && !unknown {
		a.protected, a.gap = false, "redirect"
	}
}

// mayBeNumber reports whether an argument in a URL has a schema that could not be read. Most such are numbers.
func mayBeNumber(a arrival, tool *fact.Tool, name string) bool {
	if a.kind != "url_part" || tool == nil || !slices.Contains(tool.Unresolved, "parameters") {
		return false
	}
	p := parameterOf(tool, []string{name})
	return p == nil || len(p.Types) == 0
}
