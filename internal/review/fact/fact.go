// Package fact defines what Septet knows about an agent. Each kind of fact is one struct, listed in kinds.
// A Change pairs the facts of two trees, and is all that reviewers see.
//
// A struct's tags are its only definition. "json" names a field for policies, and "doc" describes it in the
// reference. "place" marks a field that says where the fact stands or what lies around it, which Equal ignores.
package fact

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/septet/septet/internal/base/text"
)

// Fact is a pointer to one of the structs in kinds.
type Fact interface{ Head() *Header }

// Header is what every fact has.
type Header struct {
	Kind     string `json:"kind" doc:"The kind of fact."`
	ID       string `json:"id" doc:"Identifies the fact within its kind. It holds no path or line, so it survives moves."`
	Site     string `json:"site,omitempty" place:"" doc:"For code, what tells it from others with its id: its function, or else its text."`
	Name     string `json:"name" doc:"What people call it."`
	File     string `json:"file" place:"" doc:"Its file, relative to the reviewed root."`
	Line     int    `json:"line" place:"" doc:"Where it starts."`
	Column   int    `json:"column" place:"" doc:"Where it starts, in characters."`
	Owner    string `json:"owner,omitempty" doc:"The server, skill, tool or agent that it is part of; empty if only its file."`
	Agent    string `json:"agent,omitempty" place:"" doc:"The id of the agent that it counts towards."`
	Governed bool   `json:"governed,omitempty" doc:"Whether the governed profile applies to it."`

	Spans      map[string]text.Span `json:"spans" place:"" doc:"Source ranges by field name; \"self\" is the fact's own."`
	Unresolved []string             `json:"unresolved,omitempty" doc:"Fields whose value could not be worked out."`

	Wants map[string]string `json:"wants,omitempty" place:"" doc:"For an unresolved field, what to add to the repository to resolve it."`
}

// Definition is the key among the Spans of a tool in code for all the text that defines it.
const Definition = "definition"

// Head implements Fact.
func (h *Header) Head() *Header { return h }

// Mark records where a field stands.
func (h *Header) Mark(field string, span text.Span) {
	if h.Spans == nil {
		h.Spans = map[string]text.Span{}
	}
	h.Spans[field] = span
	if field == "self" {
		h.Line, h.Column = span.Line, span.Column
	}
}

// MarkUnresolved records that the value of a field could not be worked out.
func (h *Header) MarkUnresolved(field string) {
	h.Unresolved = append(slices.Clip(h.Unresolved), field) // a copy of the fact may share the list
}

// SpanOf returns where a field stands, or else where the fact does.
func (h *Header) SpanOf(field string) text.Span {
	if span, ok := h.Spans[field]; ok {
		return span
	}
	return h.Spans["self"]
}

// Part is embedded in every member of a list in a fact.
type Part struct {
	Name string    `json:"name" doc:"Identifies the member within its list."`
	Span text.Span `json:"span" place:"" doc:"Where it stands."`
}

// Note is an observation about a fact, such as a fault in a schema.
type Note struct {
	Part
	Text string `json:"text" doc:"The observation, in words."`
}

// kind holds an empty fact, for its type, and the sentence that describes the kind in the reference.
type kind struct {
	zero Fact
	doc  string
}

var kinds = map[string]kind{
	"agent":          {&Agent{}, "Totals for one agent: the nearest declaration or package, else the repository."},
	"call":           {&Call{}, "A call out of the program: over the network, to a process or to a database."},
	"cut":            {&Cut{}, "Code that a change takes out with nothing in its place, or disables."},
	"check":          {&Check{}, "Something in code that a change could take away, such as a guardrail or a deny list."},
	"component":      {&Component{}, "A command, sub-agent, rule, plugin or marketplace, as its client loads it."},
	"flow":           {&Flow{}, "Data on its way from a source to a sink, with what protects it."},
	"lapse":          {&Lapse{}, "Code or a template that does something which is seldom meant."},
	"opening":        {&Opening{}, "Something about the model that a request gets to choose."},
	"statement":      {&Statement{}, "Code that logs, raises or returns something of note."},
	"grant":          {&Grant{}, "One entry of an allow, ask or deny list, or a mode that governs them."},
	"hazard":         {&Hazard{}, "A command that escapes the usual limits."},
	"hidden_text":    {&HiddenText{}, "Text that a model reads and a person would miss."},
	"hook":           {&Hook{}, "A command that a coding agent runs by itself."},
	"limit":          {&Limit{}, "A number that bounds the agent's work."},
	"mention":        {&Mention{}, "A name in a prompt, a description or an agent's list."},
	"model":          {&Model{}, "A choice of language model."},
	"option":         {&Option{}, "A default, a constant or an argument in code. Only those whose value a change alters are listed."},
	"prompt":         {&Prompt{}, "Text written for a model."},
	"reply":          {&Reply{}, "A template for what the end user is told."},
	"review_setting": {&ReviewSetting{}, "An entry of septet.yaml, of a team's model or of an eval, that decides how strict reviews are."},
	"schema":         {&Schema{}, "The shape of an agent's output or of an event."},
	"secret":         {&Secret{}, "A credential written out in a file. Its value is never kept."},
	"server":         {&Server{}, "An MCP server or remote API that the agent is connected to."},
	"setting":        {&Setting{}, "A key of a client's file that no other kind of fact accounts for."},
	"skill":          {&Skill{}, "The front matter of a SKILL.md. Its body is a prompt."},
	"stated_rule":    {&StatedRule{}, "A sentence that holds the agent back. Only those that a change drops or loosens are listed."},
	"switch":         {&Switch{}, "A setting that turns tracing or prompt caching on or off."},
	"tool": {&Tool{}, "Something that the model can call. Its dialect is mcp, openai, anthropic, gemini, bedrock, openapi, " +
		"a2a, function, builtin, workflow or code; in a harness, capability, adapter, manifest or pack."},

	"audit_policy":  {&AuditPolicy{}, "What is audited for every governed tool."},
	"budget":        {&Budget{}, "A run budget."},
	"control":       {&Control{}, "One of the team's own controls."},
	"decision":      {&Decision{}, "A decision spec."},
	"economics":     {&Economics{}, "A declared or measured cost per decision."},
	"envelope":      {&Envelope{}, "A tool call, tool result or response, or the schema of one."},
	"gate":          {&ApprovalGate{}, "An approval gate."},
	"guardrail":     {&Guardrail{}, "A release gate on cost."},
	"intent":        {&Intent{}, "An entry of the intent catalog."},
	"model_profile": {&ModelProfile{}, "A model profile or tier, with the risk classes that it may serve."},
	"pack":          {&Pack{}, "A context pack."},
	"playbook":      {&Playbook{}, "What is done about one typed verdict."},
	"promotion":     {&Promotion{}, "A proposal to promote a memory."},
	"record":        {&Record{}, "A decision record."},
	"reference":     {&Reference{}, "A name that should resolve to something else in the harness."},
	"reviewer":      {&Reviewer{}, "A team's own reviewer, or its extension of a built-in one."},
	"role":          {&Role{}, "A planner, executor or critic skill."},
	"rule":          {&Rule{}, "A rule of a policy bundle."},
	"sandbox":       {&Sandbox{}, "A sandbox profile."},
}

// Kinds returns the names of the kinds, sorted.
func Kinds() []string { return slices.Sorted(maps.Keys(kinds)) }

var kindNames = sync.OnceValue(func() map[reflect.Type]string {
	names := map[reflect.Type]string{}
	for name, k := range kinds {
		names[reflect.TypeOf(k.zero)] = name
	}
	return names
})

// KindOf returns the name of a fact's kind.
func KindOf(f Fact) string { return kindNames()[reflect.TypeOf(f)] }

// Only returns the facts of one type.
func Only[T Fact](facts []Fact) []T {
	var only []T
	for _, f := range facts {
		if typed, ok := f.(T); ok {
			only = append(only, typed)
		}
	}
	return only
}

// ByPlace orders facts as they stand in their files.
func ByPlace(a, b Fact) int {
	x, y := a.Head(), b.Head()
	return cmp.Or(cmp.Compare(x.File, y.File), x.Line-y.Line, x.Column-y.Column)
}

// OwnerName returns what the parts of a thing have as their Owner, such as `server "files"`.
func OwnerName(noun, name string) string { return noun + ` "` + name + `"` }
