package tool

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/effect"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// Declared is a tool that a file describes by what it does, and whose arguments are the gaps in that.
type Declared struct {
	Name        string
	At          *document.Node // where it is named
	Description *document.Node
	Schema      *document.Node // a JSON Schema, which may be stored as a string
	Arguments   []Argument
	// Action is the operation that it is set to, which says more of its effect than a name that anyone chose.
	Action     string
	HTTPMethod string
}

// Argument is a value that the model fills in.
type Argument struct {
	Name, Type, Description string
	Optional                bool
	At                      *document.Node
}

// ReadDeclared adds a tool of a workflow.
func ReadDeclared(f source.File, declared Declared) *fact.Tool {
	d := definition{
		dialect: workflow, name: declared.Name, nameSpan: f.Value(declared.At),
		description: declared.Description, method: declared.HTTPMethod, arguments: listed(declared.Arguments),
	}
	if declared.Schema != nil {
		if schema := embedded(declared.Schema); schema.Is(document.Object) {
			d.input = schema
		}
	}
	t := add(f, d, false)
	if stated := effect.Infer(effect.Tool{Name: declared.Action}); stated.Class != effect.Unknown {
		t.InferredEffect, t.EffectIsPlain = stated.Class, stated.Plain
		t.EffectReason = fmt.Sprintf("its operation is %q", declared.Action)
	}
	return t
}

// listed restates arguments as a list of parameters, with each name once.
func listed(arguments []Argument) []*document.Node {
	var list []*document.Node
	seen := text.Set{}
	for _, a := range arguments {
		if seen[a.Name] {
			continue
		}
		seen[a.Name] = true
		member := func(kind document.Kind, key, value string) *document.Node {
			return &document.Node{Kind: kind, Key: key, Text: value, Start: a.At.Start, End: a.At.End}
		}
		entry := member(document.Object, "", "")
		entry.Children = []*document.Node{
			member(document.String, "name", a.Name),
			member(document.String, "type", cmp.Or(a.Type, "string")),
			member(document.String, "description", a.Description),
			member(document.Bool, "required", strconv.FormatBool(!a.Optional)),
		}
		list = append(list, entry)
	}
	return list
}

// Gap is the place in a template that an argument is put into.
type Gap struct {
	Argument   string
	Template   *document.Node
	Start, End int // in the template's text
	// Safe means that the value is escaped, or is not text. Unsure means that whatever runs the template may escape it.
	Safe, Unsure bool
}

// IsWhole reports whether the argument is all of the template. An equals sign may mark that as an expression.
func (g Gap) IsWhole() bool {
	return strings.Trim(g.Template.Text[:g.Start]+g.Template.Text[g.End:], "=; \t\n") == ""
}

// URLSink returns the kind of sink that a gap in an address is, or "" if it is in the query.
func (g Gap) URLSink() string {
	before := strings.Replace(strings.TrimPrefix(g.Template.Text[:g.Start], "="), "://", "", 1)
	switch {
	case strings.ContainsAny(before, "?"):
		return ""
	case strings.Contains(before, "/"), strings.HasSuffix(before, "}}"): // after a base address that is set elsewhere
		return "url_part"
	}
	return "host"
}

var sinkWords = map[string]string{"sql": "SQL", "shell": "commands", "eval": "code"}

// AddFlows adds a flow for each argument that reaches a kind of sink, at the least protected of its gaps.
func AddFlows(f source.File, t *fact.Tool, gaps []Gap, sinkOf func(Gap) string) []*fact.Flow {
	f = f.Inside("tool", t.Name)
	var flows []*fact.Flow
	seen := text.Set{}
	isBare := func(g Gap) bool { return !g.Safe && !g.Unsure }
	for _, g := range slices.Concat(slices.DeleteFunc(slices.Clone(gaps), func(g Gap) bool { return !isBare(g) }), gaps) {
		kind := sinkOf(g)
		id := f.Local(g.Argument + " " + kind)
		if kind == "" || seen[id] {
			continue
		}
		seen[id] = true
		flow := &fact.Flow{
			Tool: t.Name, ToolDescription: text.Clip(t.Description, 300), Source: "argument", SinkKind: kind, Sink: g.Template.Key,
			Whole: g.IsWhole(), Protected: g.Safe, Tested: g.Unsure,
		}
		if flow.Whole && sinkWords[kind] != "" {
			t.Runs = sinkWords[kind]
			t.InferredEffect, t.EffectReason = effect.Destructive, "the model writes the "+t.Runs+" that it runs"
		}
		f.Add(flow, id, g.Argument, f.Within(source.QuoteOf(g.Template), g.Start, g.End))
		flows = append(flows, flow)
	}
	return flows
}
