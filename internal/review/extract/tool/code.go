package tool

import (
	"slices"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// Code is a tool that source code defines.
type Code struct {
	Name string
	Span text.Span
	// Body restates it as JSON would have it.
	Body       *document.Node
	Unresolved []string
	// Repeated means that an earlier tool of the same server has its name.
	Repeated bool
	// Served means that an MCP server offers it, so that any provider may be sent it.
	Served bool
	// ForOpenAI means that its schema is written out under OpenAI's key, so that no library adjusts it for strict mode.
	ForOpenAI bool
	// Vague holds the nodes that may have more members than could be worked out.
	Vague map[*document.Node]bool
	// Unwritable holds the nodes of which the library cannot make a schema, with the reason.
	Unwritable map[*document.Node]string
	// Attributes holds, for the schema of each field of a model or a struct, the field's own name.
	Attributes map[*document.Node]string
	// Filled are the names of all its function's parameters, among them those that the framework fills in.
	Filled []string
	// Elsewhere returns the place of a node that is written in another file than the tool.
	Elsewhere func(*document.Node) (fact.Member, bool)
}

// ReadCode adds a tool that source code defines.
func ReadCode(f source.File, code Code) *fact.Tool {
	d := define(f, code.Body, fact.CodeDialect)
	d.name, d.nameSpan, d.code = code.Name, code.Span, code
	t := add(f, d, code.Repeated)
	t.Unresolved = code.Unresolved
	return t
}

// provider returns the dialect whose rules the tool must meet.
func (d definition) provider() string {
	switch {
	case d.code.Served:
		return mcp
	case d.code.ForOpenAI && d.body.Get("strict").True():
		return openAI
	}
	return d.dialect
}

// listsAll reports whether the tool is known to take no parameter besides those of its schema.
func (d definition) listsAll() bool {
	isOpen := d.input.Has("additionalProperties") && !d.input.Get("additionalProperties").False()
	isVague := d.code.Vague[d.input] || d.code.Vague[d.input.Get("properties")] || slices.Contains(d.code.Unresolved, "parameters")
	return d.input.Has("properties") && !isOpen && !isVague
}

// note returns an observation about a node, placed where that is written.
func (d definition) note(f source.File, name string, n *document.Node, observation string) fact.Step {
	place := fact.Member{Part: fact.Part{Span: f.Entry(n)}, File: f.Path}
	if d.code.Elsewhere != nil {
		if other, isElsewhere := d.code.Elsewhere(n); isElsewhere {
			place = other
		}
	}
	place.Name = name
	return fact.Step{Member: place, Text: observation}
}

// NoteOnName returns an observation that stands at a tool's name.
func NoteOnName(f source.File, span text.Span, name, observation string) fact.Step {
	return fact.Step{Member: fact.Member{Part: fact.Part{Name: name, Span: span}, File: f.Path}, Text: observation}
}
