package format

import (
	"cmp"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/assemble"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
	"github.com/septet/septet/internal/conversations/transcript/timestamp"
)

const langfuse = "langfuse"

// A record is an observation, or a trace with or without its observations.
func init() {
	Register(Format{
		Names: []string{langfuse},
		Claims: func(v lazyjson.Value) bool {
			return isObservation(v) || isLangfuseTrace(v) || isObservation(v.Get("observations").First())
		},
		Decode: decodeLangfuse,
	})
}

var observationTypes = text.SetOf("GENERATION SPAN EVENT AGENT TOOL CHAIN RETRIEVER EVALUATOR EMBEDDING GUARDRAIL")

func isObservation(v lazyjson.Value) bool {
	return observationTypes[v.GetStr("type")] && v.Has("trace_id", "traceId")
}

func isLangfuseTrace(v lazyjson.Value) bool {
	return v.Has("project_id", "projectId", "htmlPath") && v.Has("timestamp") && v.Has("id") &&
		v.Has("tags", "bookmarked", "public") && !v.Has("messages")
}

func decodeLangfuse(rec *Record, v lazyjson.Value) {
	if isObservation(v) {
		decodeObservation(rec, v)
		return
	}
	trace := v.Inner("trace")
	if id := trace.GetStr("id"); id != "" {
		s := langfuseSpan(rec, trace)
		s.Trace = id
		s.ID = "" // so the trace's row stands above the observations that have no parent
		s.ReadExchange(trace.Get("input"), trace.Get("output"))
		rec.AddSpan(s)
	}
	for observation := range v.Get("observations").Or(trace.Get("observations")).Items() {
		rec.Line = rec.LineOf(observation)
		if isObservation(observation) {
			decodeObservation(rec, observation)
		}
	}
}

func langfuseSpan(rec *Record, v lazyjson.Value) *assemble.Span {
	s := &assemble.Span{Trace: v.GetStr("trace_id", "traceId"), Outline: assemble.Outline{
		ID:      v.GetStr("id"),
		Parent:  v.GetStr("parent_observation_id", "parentObservationId"),
		Session: v.GetStr("session_id", "sessionId"),
		Scope:   v.GetStr("user_id", "userId"),
		Agent:   v.GetStr("type") == "AGENT",
		To:      timestamp.SortKey(timestamp.Parse(v.GetStr("end_time", "endTime"))),
	}}
	for _, name := range [...]string{"version", "release", "environment", "prompt_name", "promptName", "prompt_version", "promptVersion"} {
		s.Fields.AddValue(name, v.Get(name))
	}
	for score := range v.Get("scores").Items() {
		s.Fields.AddValue(score.GetStr("name"), score.Get("stringValue", "string_value", "value"))
	}
	s.Fields.AddMembers(v.Get("metadata").Embedded())
	s.Step.Format = langfuse
	s.Step.Start, s.Step.Swapped = rec.Time(v.GetStr("start_time", "startTime", "timestamp"), rec.Line)
	return s
}

func decodeObservation(rec *Record, v lazyjson.Value) {
	s := langfuseSpan(rec, v)
	input, output := v.Get("input"), v.Get("output")
	switch v.GetStr("type") {
	case "GENERATION":
		s.Kind = assemble.ModelSpan
		s.ReadExchange(input, output)
		addCallsColumn(&s.Step, v.Get("tool_calls", "toolCalls"))
		s.Step.Usage = chat.UsageOf(v.Get("usage_details", "usageDetails", "usage").Embedded(), v.GetStr("model", "provided_model_name"))
		s.Step.Usage.Calls = 1
	case "TOOL":
		s.Kind = assemble.ToolSpan
		result := output.Embedded()
		call := message.Call{ID: result.GetStr("tool_call_id"), Name: v.GetStr("name"), Arguments: input.Embedded().Text()}
		if call.ID != "" { // LangChain records the whole message
			result = result.Get("content")
		}
		s.SetToolUse(call, result, v.GetStr("level") == "ERROR", v.GetStr("status_message", "statusMessage"))
	case "EVALUATOR", "GUARDRAIL":
		s.Kind = assemble.JudgeSpan
	default:
		s.ReadExchange(input, output)
	}
	rec.AddSpan(s)
}

// addCallsColumn takes a reply's calls from their own column, if the output did not hold them.
func addCallsColumn(step *assemble.Step, column lazyjson.Value) {
	m := message.Message{Origin: message.Agent}
	new(chat.Dialog).AddCalls(&m, column.Embedded())
	for _, reply := range step.Reply {
		if reply.HasCalls() || reply.IsGap() {
			return
		}
		m.Text = cmp.Or(m.Text, reply.Text)
	}
	if m.HasCalls() {
		step.Reply = []message.Message{m}
	}
}
