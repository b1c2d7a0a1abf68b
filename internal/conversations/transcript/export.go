package transcript

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/assemble"
	"github.com/septet/septet/internal/conversations/transcript/format"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
	"github.com/septet/septet/internal/conversations/transcript/logfile"
)

// Span is a span that a server has received without the rest of its trace, to be stored and joined later.
type Span struct {
	Trace string `json:"trace"`
	ID    string `json:"id"`
	// Session and Scope are not masked. Keys stand for them in a span that is stored.
	Session string `json:"session,omitzero"`
	Scope   string `json:"scope,omitzero"`
	message.Keys
	Start time.Time `json:"start,omitzero"`
	// HasMessages means that the span holds messages.
	HasMessages bool `json:"speaks,omitzero"`
	// Answer is the fingerprint of a model's reply, or 0.
	Answer uint64 `json:"answer,omitzero"`
	// Data is what Join needs, masked.
	Data json.RawMessage `json:"data"`
}

// Export is what one request of OTLP held.
type Export struct {
	Spans []Span
	// WithoutIDs counts the spans that were left out because they lack ids.
	WithoutIDs int
	// Warning is for an exporter whose calls to the model hold no messages, or some that are not read.
	Warning string
}

// ExportKind is what a request of OTLP holds.
type ExportKind struct {
	// Name is as in the route, and Item is what one of its records is called.
	Name, Item                 string
	request, field, protoField string
}

// The kinds of export that are read.
var (
	Traces = ExportKind{"traces", "span", "ExportTraceServiceRequest", "resourceSpans", "resource_spans"}
	Logs   = ExportKind{"logs", "log record", "ExportLogsServiceRequest", "resourceLogs", "resource_logs"}
)

// ReadExport reads OTLP's JSON. Of log records it keeps only those with messages. Its errors are *text.Error.
func ReadExport(document string, kind ExportKind) (*Export, error) {
	hint := "send one " + kind.request + ", which has the field " + kind.field
	document, _ = text.DecodePart(document) // OTLP is UTF-8, and a text that was cut inside a character must not cost its request
	v, rest, err := new(lazyjson.Parser).Parse(document)
	if err != nil {
		return nil, problem.New(err.Error(), hint)
	}
	isEmpty := v.IsObject()
	for key, member := range v.Members() {
		isEmpty = isEmpty && key == kind.field && !member.Exists()
	}
	export := &Export{}
	switch {
	case rest != "" || !isEmpty && !v.Get(kind.field, kind.protoField).IsArray():
		return nil, problem.New("this is no export of "+kind.Name, hint)
	case isEmpty:
		return export, nil
	}
	var hasCalls, hasMessages bool
	latest := map[string]time.Time{} // of each span's log records
	format.EachSpan(v, func(s *assemble.Span) {
		if s.Trace == "" || s.ID == "" {
			export.WithoutIDs++
			return
		}
		if s.Kind == assemble.FragmentSpan {
			// Once they are stored, only their times keep a call's messages in order, and some clocks count milliseconds.
			if before, ok := latest[s.ID]; ok && s.Step.Start.Truncate(time.Millisecond).Equal(before.Truncate(time.Millisecond)) {
				s.Step.Start = before.Add(time.Nanosecond)
			}
			latest[s.ID] = s.Step.Start
		}
		export.Spans = append(export.Spans, maskSpan(s))
		hasMessages = hasMessages || s.Step.HasContent()
		if s.Kind == assemble.ModelSpan || s.Kind == assemble.FragmentSpan {
			hasCalls = true
			call := message.Conversation{Messages: slices.Concat(s.Step.Prompt, s.Step.Reply)}
			if gap := call.Gap(); gap != nil {
				export.Warning = "a conversation will not be judged: " + gap.Dropped
			}
		}
	})
	if hasCalls && !hasMessages {
		export.Warning = assemble.NoContent + "; " + assemble.NoContentHint
	}
	return export, nil
}

// maskSpan masks s, and returns it ready to be stored.
// Its texts are masked together, since a prompt may show what a number in the reply is.
func maskSpan(s *assemble.Span) Span {
	step := &s.Step
	stored := Span{Trace: s.Trace, ID: s.ID, Session: s.Session, Scope: s.Scope, Start: step.Start}
	all := message.Conversation{
		ID: s.Session, Scope: s.Scope, Tools: step.Tools, Fields: s.Fields.Map(),
		Messages: slices.Concat(step.Prompt, step.Reply, []message.Message{{Text: s.Asked}}),
	}
	all.Mask()
	last := len(all.Messages) - 1
	step.Prompt, step.Reply = all.Messages[:len(step.Prompt)], all.Messages[len(step.Prompt):last]
	step.Kind = s.Kind
	s.Fields = nil
	for _, name := range slices.Sorted(maps.Keys(all.Fields)) {
		s.Fields.Set(name, all.Fields[name])
	}
	s.Asked = all.Messages[last].Text
	s.Session, s.Scope = all.ID, all.Scope
	stored.HasMessages = step.HasContent()
	stored.Answer = step.Answer()
	stored.Data, _ = json.Marshal(s)     // it is plain data
	if s.Kind == assemble.FragmentSpan { // it shares its id with its span, and with that call's other messages
		stored.ID += fmt.Sprintf("/%x", sha256.Sum256(stored.Data))
	}
	return stored
}

// MaskAgain masks the Data of a span that was stored with less masked, and works out its Answer again.
func MaskAgain(data []byte) (Span, error) {
	var s assemble.Span
	if err := json.Unmarshal(data, &s); err != nil {
		return Span{}, err
	}
	return maskSpan(&s), nil
}

// Join makes conversations of the Data of spans, as Read would have. Their file is called "traces".
// It asks answered whether a reply in their history is that of a span outside them.
func Join(ctx context.Context, spans iter.Seq2[[]byte, error], answered func(uint64) bool) ([]*message.Conversation, error) {
	file := &logfile.File{Path: "traces"}
	producer := &assemble.Producer{Context: ctx, Limits: usualLimits, Files: []*logfile.File{file}, Out: assemble.NewOutput(file)}
	producer.Limits.Chunk = math.MaxInt // so nothing is submitted, and all stays in Out
	assembler := assemble.New(producer)
	defer assembler.Close()
	assembler.AnsweredBefore = answered
	for data, err := range spans {
		var s assemble.Span
		if err := cmp.Or(err, json.Unmarshal(data, &s)); err != nil {
			return nil, err
		}
		out := assemble.NewOutput(file)
		out.HoldSpan(s.Trace, 0, &s)
		if err := assembler.Add(out); err != nil {
			return nil, err
		}
	}
	err := assembler.Join()
	return producer.Out.Conversations, err
}
