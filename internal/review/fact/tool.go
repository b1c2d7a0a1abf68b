package fact

import "github.com/septet/septet/internal/detect/effect"

// Tool is the same fact whichever format declared it.
type Tool struct {
	Header
	Dialect     string      `json:"dialect" doc:"The format that it is written in."`
	Description string      `json:"description" doc:"What the model is told it does."`
	HasSchema   bool        `json:"has_schema" doc:"Whether it declares an input schema."`
	Parameters  []Parameter `json:"parameters" doc:"Its inputs. Nested ones have dotted names."`
	Outputs     []Parameter `json:"outputs" doc:"The fields of its output schema."`

	DeclaredEffect effect.Class `json:"declared_effect" doc:"What it claims: read, write, destructive, or unknown if it says nothing."`
	DeclaredRank   *int         `json:"declared_rank" doc:"The claim as a number, from 1 for read to 3 for destructive."`
	DeniesDestroys bool         `json:"denies_destroying" doc:"Whether it says outright that it is not destructive."`
	InferredEffect effect.Class `json:"inferred_effect" doc:"What its name, description and schema suggest, whatever it claims."`
	EffectReason   string       `json:"effect_reason" doc:"The evidence for the inferred effect."`
	EffectIsPlain  bool         `json:"effect_is_plain" doc:"Whether the evidence leaves no room for doubt."`
	Runs           string       `json:"runs,omitempty" doc:"SQL, commands or code, if it is set to run whatever the model writes."`
	NeedsApproval  bool         `json:"needs_approval" doc:"Whether a person must confirm each call."`
	FromLibrary    bool         `json:"from_library,omitempty" doc:"Whether a library or a provider defines it."`
	RunsAnything   bool         `json:"runs_anything,omitempty" doc:"Whether it is a library's shell or interpreter."`

	Safeguards      []Part `json:"safeguards" doc:"Any of: idempotency key, dry run, dry run by default, reversal token or compensation."`
	ReadsPrivate    bool   `json:"reads_private_data" doc:"Whether it reads mail, files, records or the like."`
	TakesUntrusted  bool   `json:"takes_untrusted_content" doc:"Whether it returns text that outsiders wrote."`
	Sends           bool   `json:"sends" doc:"Whether it can pass data to an outsider."`
	Faults          []Step `json:"faults" doc:"What its own format or provider refuses."`
	ForeignRefusals []Step `json:"foreign_refusals" doc:"What its own format allows and a major provider refuses."`
	Tokens          int    `json:"tokens" doc:"What its definition adds to every call."`

	Contradictions []Step   `json:"contradictions,omitempty" doc:"Where its schema, its description and its code disagree."`
	Namesakes      []Member `json:"namesakes,omitempty" doc:"The tools of the same name that other files give to its server."`
	Overwrites     string   `json:"overwrites,omitempty" doc:"If it denies destroying, the words in which it admits replacing data."`

	Checks        []Refusal `json:"checks,omitempty" doc:"What its code asks before it acts."`
	MissingChecks []Step    `json:"missing_checks,omitempty" doc:"The checks that it alone, of the writing tools in its file, lacks."`
	Unread        []Part    `json:"unread_parameters,omitempty" doc:"The parameters that its code never reads."`
	Governance

	// Addendum means that the fact only adds to a tool that is defined elsewhere. Linking merges the two.
	Addendum bool `json:"-"`
	// Server identifies the server that it shares with the tools of other files, where that is sure.
	Server string `json:"-"`
	// Input is the whole JSON Schema of its arguments, or "" if it has none. It is seldom used, so whoever sends it masks it.
	Input string `json:"-" secret:"masked"`
	// Sources has, for each other file that parts of it are written in, a checksum of those parts.
	Sources map[string]uint32 `json:"-"`
	// ListsAll means that it is known to take nothing but its Parameters.
	ListsAll bool `json:"-"`
	// PackFile is the file of the pack that registers the tool.
	PackFile string `json:"-"`
	// RedactedOutputs are the outputs for which the tool's own schema asks for redaction.
	RedactedOutputs []string `json:"-"`
}

// Effect returns what the tool claims to do, unless it claims nothing or plainly does something graver.
func (t *Tool) Effect() effect.Class {
	if t.DeclaredEffect == effect.Unknown || t.EffectIsPlain && t.InferredEffect.Rank() > t.DeclaredEffect.Rank() {
		return t.InferredEffect
	}
	return t.DeclaredEffect
}

// Parameter returns the parameter of that name, or nil.
func (t *Tool) Parameter(name string) *Parameter {
	for i, p := range t.Parameters {
		if p.Name == name {
			return &t.Parameters[i]
		}
	}
	return nil
}

// Parameter is a field of an input or output schema.
type Parameter struct {
	Part
	Parent      string   `json:"parent,omitempty" doc:"The parameter that it is nested in."`
	Types       []string `json:"types" doc:"The JSON types it may have; empty for any."`
	Required    bool     `json:"required" doc:"Whether it must be present."`
	Enum        []string `json:"enum,omitempty" doc:"The values it may have; empty for any."`
	Pattern     string   `json:"pattern,omitempty" doc:"The regular expression that it must match, or that its format comes to."`
	Minimum     *float64 `json:"minimum,omitempty" doc:"The least that it may be."`
	Maximum     *float64 `json:"maximum,omitempty" doc:"The most that it may be."`
	Default     string   `json:"default,omitempty" doc:"Its default, if that is a single value."`
	Description string   `json:"description,omitempty" doc:"What the model is told about it."`
	// Attribute is the field that holds it in code, which an alias or a tag may give another name.
	Attribute string `json:"-"`
}

// Schema describes structured output or an event.
type Schema struct {
	Header
	Purpose string      `json:"purpose" doc:"output, event (a registered one), sample event or emitted event."`
	Fields  []Parameter `json:"fields" doc:"Its fields. Nested ones have dotted names."`
}
