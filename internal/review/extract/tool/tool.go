package tool

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/effect"
	"github.com/septet/septet/internal/detect/prose"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// add makes the fact for a definition, and those for what is inside it.
func add(f source.File, d definition, repeated bool) *fact.Tool {
	runsCommand := d.dialect == function && commandOf(d.body) != nil
	if runsCommand {
		d = withCommand(d)
	}
	t := &fact.Tool{
		Dialect:     d.dialect,
		Description: strings.TrimSpace(d.description.Str()),
		HasSchema:   d.input != nil || len(d.arguments) > 0,
	}
	if looseDialects[d.dialect] && d.dialect != fact.CodeDialect {
		d.output = asSchema(d.output)
	}
	inputs := flatten(f, cmp.Or(d.root, d.input), d.input, d.arguments)
	for i, schema := range inputs.schemas {
		inputs.fields[i].Attribute = d.code.Attributes[schema]
	}
	t.Parameters = inputs.fields
	t.Input = inputSchema(d)
	t.Outputs = flatten(f, cmp.Or(d.root, d.output), d.output, nil).fields
	f.MarkKey(t, "description", d.description)
	f.MarkKey(t, "parameters", d.input)
	f.MarkKey(t, "outputs", d.output)
	readClaims(f, t, d.body)
	Infer(t, d.name, d.method)
	s := settingsOf(d)
	readGovernance(f, t, d, s)
	// A manifest may pin or name a schema that is kept elsewhere.
	t.HasSchema = t.HasSchema || s.get("input_schema_ref", "schema_ref", "capability_ref", "upstream_tool_digest") != nil
	t.Safeguards = safeguards(f, t, s)
	outputIsElsewhere := s.get("output_schema_ref") != nil || d.output.Has("$ref")
	if t.Governed && outputIsElsewhere && len(t.Outputs) == 0 {
		t.MarkUnresolved("unredacted")
	}
	t.Faults, t.ForeignRefusals = check(f, d)
	if repeated {
		t.Faults = append(t.Faults, NoteOnName(f, d.nameSpan, "repeated", "an earlier tool in the same list has this name"))
	}
	t.ListsAll = d.listsAll()
	t.Contradictions = contradictions(f, d, t, inputs)
	if t.DeniesDestroys {
		t.Overwrites = overwrites(d.name, t.Description)
	}
	if !d.body.Get("defer_loading").True() && d.dialect != fact.PackDialect {
		f.CountLater(&t.Tokens, asSent(d, t))
	}
	f.Add(t, d.name, d.name, d.nameSpan)
	if runsCommand {
		readCommand(f, t, commandOf(d.body))
	}

	f = f.Inside("tool", d.name)
	for _, description := range append(inputs.descriptions, d.description, d.body.Get("title", "summary")) {
		if description.Is(document.String) {
			f.AddHidden(source.QuoteOf(description), prose.Covert)
		}
	}
	if t.Governed {
		addReferences(f, s, t)
	} else if timeout := source.Member(d.body, "timeout", "timeout_ms", "timeout_seconds"); timeout.Float() != nil {
		f.Add(&fact.Limit{Measure: "timeout", Value: timeout.Float()}, f.Local("timeout"), timeout.Key, f.Entry(timeout))
	}
	return t
}

// ApprovalKeys say that a person confirms a call.
var ApprovalKeys = strings.Fields(`needs_approval require_approval requires_approval approval_required require_confirmation
	requires_confirmation needs_confirmation confirmation_required confirm human_approval human_in_the_loop interrupt_on
	interrupt_before x_openai_is_consequential`)

var asks = text.SetOf("true yes always required enabled")

// readClaims reads what the tool says of itself, in any spelling.
func readClaims(f source.File, t *fact.Tool, body *document.Node) {
	setting := func(keys ...string) *document.Node {
		return cmp.Or(source.Member(body.Get("annotations"), keys...), source.Member(body, keys...))
	}
	readOnly := setting("read_only_hint", "read_only", "readonly")
	destructive := setting("destructive_hint", "destructive")
	claim := func(class effect.Class, at *document.Node) {
		t.DeclaredEffect, t.DeclaredRank = class, new(class.Rank())
		f.MarkEntry(t, "declared_effect", at)
	}
	switch {
	case readOnly.True():
		claim(effect.Read, readOnly)
	case destructive.True():
		claim(effect.Destructive, destructive)
	case destructive.False():
		claim(effect.Write, destructive)
		t.DeniesDestroys = true
	case readOnly.False():
		claim(effect.Write, readOnly)
	default:
		t.DeclaredEffect = effect.Unknown
	}
	approval := setting(ApprovalKeys...)
	t.NeedsApproval = asks[text.Lower(approval.Str())]
	f.MarkEntry(t, "needs_approval", approval)
}

// Infer fills in what a tool's name, description and parameters suggest.
func Infer(t *fact.Tool, name, httpMethod string) {
	subject := effect.Tool{Name: name, Description: t.Description, HTTPMethod: httpMethod}
	for _, p := range t.Parameters {
		if p.Parent == "" {
			subject.Parameters = append(subject.Parameters, effect.Parameter{Name: p.Name, Description: p.Description, Enum: p.Enum})
		}
	}
	inferred := effect.Infer(subject)
	t.InferredEffect, t.EffectReason, t.EffectIsPlain = inferred.Class, inferred.Reason, inferred.Plain
	reach := effect.ReachOf(subject, t.Effect())
	t.ReadsPrivate, t.TakesUntrusted, t.Sends = reach.PrivateData, reach.UntrustedContent, reach.Sends
}

// asSent approximates the text that a provider makes of a definition.
func asSent(d definition, t *fact.Tool) string {
	var sent strings.Builder
	fmt.Fprintln(&sent, d.name, t.Description)
	if d.dialect == openAPI || len(d.arguments) > 0 {
		for _, p := range t.Parameters {
			fmt.Fprintln(&sent, p.Name, p.Types, p.Enum, p.Description)
		}
	} else if d.input != nil {
		encoder := json.NewEncoder(&sent)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(d.input.Value()) // only a number such as .inf fails, and adds no tokens
	}
	return sent.String()
}

// Fields lists the fields of a JSON Schema.
func Fields(f source.File, schema *document.Node) []fact.Parameter {
	return flatten(f, schema, schema, nil).fields
}

// ReadSchema adds the shape of an agent's output or of an event.
func ReadSchema(f source.File, name, purpose string, schema *document.Node) {
	f.Add(&fact.Schema{Purpose: purpose, Fields: Fields(f, schema)}, f.Local(name), name, f.Key(schema))
}
