package assemble

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/field"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
	"github.com/septet/septet/internal/conversations/transcript/spill"
	"github.com/septet/septet/internal/conversations/transcript/timestamp"
)

// SpanKind is what a span did, whichever convention it follows. A team's server stores these numbers.
type SpanKind int

// The kinds of span.
const (
	OtherSpan SpanKind = iota
	ModelSpan
	ToolSpan
	// JudgeSpan is an evaluator or a guardrail, under which nothing is part of the conversation.
	JudgeSpan
	// FragmentSpan is one message of a call, or all of them, logged as an event. It has the id of the call's span.
	FragmentSpan
)

// Span is one record of a trace. A team's server stores its JSON.
type Span struct {
	Trace   string `json:"trace"`
	Outline `json:"outline"`
	Step    Step `json:"step"`
}

// Outline is a span's place in its trace. A trace's outlines are all held in memory, and its steps are not.
type Outline struct {
	ID      string   `json:"id,omitzero"`
	Parent  string   `json:"parent,omitzero"`
	Kind    SpanKind `json:"kind,omitzero"`
	Session string   `json:"session,omitzero"`
	Scope   string   `json:"scope,omitzero"`
	// Agent means that the span is an agent's whole run. From and To are when it ran, or 0.
	Agent bool  `json:"agent,omitzero"`
	From  int64 `json:"from,omitzero"`
	To    int64 `json:"to,omitzero"`
	// HasMessages means that the span's step has content.
	HasMessages bool `json:"speaks,omitzero"`
	// Asked is the plain text that the span was given, if it is short.
	Asked  string     `json:"asked,omitzero"`
	Fields field.List `json:"fields,omitzero"`
}

// Step is what a span adds to a conversation. HoldSpan fills in Span, Kind, File and Line.
type Step struct {
	Span    string                   `json:"span,omitzero"`
	Kind    SpanKind                 `json:"kind,omitzero"`
	Format  string                   `json:"format,omitzero"`
	File    int                      `json:"input,omitzero"` // the file's index
	Line    int                      `json:"line,omitzero"`
	Start   time.Time                `json:"start,omitzero"`
	Swapped time.Duration            `json:"-"`
	Prompt  []message.Message        `json:"prompt,omitzero"`
	Reply   []message.Message        `json:"reply,omitzero"`
	Tools   []message.ToolDefinition `json:"tools,omitzero"`
	Usage   message.Usage            `json:"usage,omitzero"`
	Partial bool                     `json:"partial,omitzero"`

	// These are known once the whole trace is.
	trace, conversation, scope, asked string
	subagent                          bool
	fields                            field.List
}

// traceEntry is an entry in the sort of traces. It holds an outline or a step.
type traceEntry struct {
	outline *Outline
	step    *Step
}

func (o *Outline) code(c *codec) {
	codeStrings(c, &o.ID, &o.Parent, &o.Session, &o.Scope, &o.Asked)
	codeInts(c, &o.Kind)
	codeInts(c, &o.From, &o.To)
	c.flags(&o.Agent, &o.HasMessages)
	c.fields(&o.Fields)
}

func (s *Step) code(c *codec) {
	codeStrings(c, &s.Span, &s.Format, &s.trace, &s.conversation, &s.scope, &s.asked)
	codeInts(c, &s.Kind)
	codeInts(c, &s.File, &s.Line)
	c.time(&s.Start)
	codeInts(c, &s.Swapped)
	codeList(c, &s.Prompt, c.message)
	codeList(c, &s.Reply, c.message)
	codeList(c, &s.Tools, func(t *message.ToolDefinition) { codeStrings(c, &t.Name, &t.Description, &t.Schema) })
	c.usage(&s.Usage)
	c.fields(&s.fields)
	c.flags(&s.Partial, &s.subagent)
}

func (t *traceEntry) code(c *codec) {
	hasOutline, hasStep := t.outline != nil, t.step != nil
	c.flags(&hasOutline, &hasStep)
	if hasOutline {
		t.outline = cmp.Or(t.outline, new(Outline))
		t.outline.code(c)
	}
	if hasStep {
		t.step = cmp.Or(t.step, new(Step))
		t.step.code(c)
	}
}

// What to tell a user whose spans hold no messages.
const (
	NoContent     = "no conversation: the trace holds no message content, so content capture is off"
	NoContentHint = "where the trace is made, set OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY and " +
		"OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental, or the SDK's own option to record inputs and outputs; " +
		"if the messages are in log records, export those too"
)

func hasContent(m *message.Message) bool {
	return m.Text != "" || m.IsGap() || m.HasCalls() && m.Calls[0].Arguments != ""
}

// HasContent reports whether the step's messages were recorded, and not only their roles.
func (s *Step) HasContent() bool {
	return message.Any(s.Prompt, hasContent) || message.Any(s.Reply, hasContent)
}

// HoldSpan keeps a span that starts on a line until the last file has been read. Spans with one key are one trace.
func (o *Output) HoldSpan(key string, line int, s *Span) {
	step := &s.Step
	step.Span, step.Kind = s.ID, s.Kind
	step.File, step.Line = o.File.Index, line
	s.From = timestamp.SortKey(step.Start)
	s.HasMessages = step.HasContent()
	if s.HasMessages {
		o.Found(step.Format)
	} else {
		o.Explain(NoContent, NoContentHint)
	}
	// Outlines sort before all steps.
	o.hold(heldEntry{sort: traceSort, Entry: spill.Entry{Key: key, Order: math.MinInt64}}, &traceEntry{outline: &s.Outline})
	if s.HasMessages || s.Kind == ModelSpan || s.Kind == ToolSpan {
		o.hold(heldEntry{sort: traceSort, Entry: spill.Entry{Key: key, Order: s.From}, answer: step.Answer()}, &traceEntry{step: step})
	}
}

// Answer returns the fingerprint by which a later call's history is known to be this call's reply, or 0 if it has none.
func (s *Step) Answer() uint64 {
	for i, m := range slices.Backward(s.Reply) {
		if s.Kind == ModelSpan && m.IsAgent() {
			return answerTo(s.Prompt, &s.Reply[i])
		}
	}
	return 0
}

func answerTo(prompt []message.Message, reply *message.Message) uint64 {
	asked := ""
	for _, m := range prompt {
		if m.IsHuman() {
			asked = m.Text
		}
	}
	return Fingerprint(asked, replyKey(reply))
}

// replyKey is the same for an agent's message and for its copy in a later prompt.
func replyKey(m *message.Message) string {
	if m.HasCalls() {
		return callKey(m.Calls[len(m.Calls)-1])
	}
	return strings.TrimSpace(m.Text)
}

// callKey leaves out the id, since some libraries give the copy another, and the spacing, which they redo.
func callKey(c message.Call) string {
	return "\x00" + c.Name + "\x00" + strings.Join(strings.Fields(c.Arguments), "")
}

// ReadExchange fills a span from its input and output, as far as it has no messages yet.
func (s *Span) ReadExchange(input, output lazyjson.Value) {
	if s.Kind != ModelSpan {
		const maxAsked = 2 << 10
		if len(input.Raw()) < maxAsked && input.Embedded().IsString() {
			s.Asked = strings.TrimSpace(input.Embedded().Str())
		}
		// The spans at the top say what the user asked and got, should no call below have its messages.
		if s.Parent != "" && !s.Agent {
			return
		}
	}
	step := &s.Step
	if len(step.Prompt) == 0 {
		var d chat.Dialog
		d.AddRequest(input)
		d.Finish()
		step.Prompt = d.Messages
		step.Tools = append(step.Tools, d.Tools...)
	}
	if len(step.Reply) == 0 {
		var d chat.Dialog
		d.AddResponse(output)
		d.Finish(step.Prompt...)
		step.Reply = d.Messages
	}
}

// SetToolUse fills a tool's span: the call is its prompt, and the result its reply. Failure stands in for an empty result.
func (s *Span) SetToolUse(call message.Call, result lazyjson.Value, failed bool, failure string) {
	var d chat.Dialog
	m := d.AddResult(call.ID, call.Name, result, failed)
	m.Text = cmp.Or(m.Text, failure)
	m.Opaque = m.Opaque || m.Text == ""
	s.Step.Prompt = []message.Message{{Origin: message.Agent, Calls: []message.Call{call}}}
	s.Step.Reply = d.Messages
}
