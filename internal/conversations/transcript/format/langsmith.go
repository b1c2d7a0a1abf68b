package format

import (
	"cmp"
	"slices"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/assemble"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
	"github.com/septet/septet/internal/conversations/transcript/timestamp"
)

const langsmith = "langsmith"

// A record is a run, perhaps with the runs below it.
func init() {
	Register(Format{
		Names: []string{langsmith},
		Claims: func(v lazyjson.Value) bool {
			return v.Has("run_type") && v.Has("id") && v.Has("inputs", "outputs", "trace_id")
		},
		Decode: func(rec *Record, v lazyjson.Value) { decodeRun(rec, v, v.GetStr("id")) },
	})
}

func decodeRun(rec *Record, v lazyjson.Value, trace string) {
	metadata := v.Get("extra").Embedded().Get("metadata")
	s := &assemble.Span{Trace: cmp.Or(v.GetStr("trace_id"), trace), Outline: assemble.Outline{
		ID:      v.GetStr("id"),
		Parent:  v.GetStr("parent_run_id"),
		Session: cmp.Or(v.GetStr("thread_id"), metadata.GetStr(chat.SessionKeys...)), // a run's own session_id is its project
		Scope:   metadata.GetStr("user_id"),
		To:      timestamp.SortKey(timestamp.Parse(v.GetStr("end_time"))),
	}}
	s.Fields.AddMembers(v.Get("feedback_stats").Embedded())
	if s.Parent == "" {
		s.Fields.AddMembers(metadata)
	}
	s.Step.Format = langsmith
	s.Step.Start, s.Step.Swapped = rec.Time(v.GetStr("start_time"), rec.Line)
	inputs, outputs := v.Get("inputs").Embedded(), v.Get("outputs").Embedded()
	switch v.GetStr("run_type") {
	case "llm":
		s.Kind = assemble.ModelSpan
		if batch := inputs.Get("messages"); batch.First().IsArray() {
			inputs = batch
		}
		s.ReadExchange(inputs, outputs)
		s.Step.Tools = append(s.Step.Tools, chat.ToolsOf(v.Get("extra").Get("invocation_params").Get("tools"))...)
		s.Step.Usage = chat.UsageOf(v, metadata.GetStr("ls_model_name"))
	case "tool":
		s.Kind = assemble.ToolSpan
		result := outputs.Inner("output").Inner("kwargs")
		failed := v.Has("error") || result.GetStr("status") == "error"
		call := message.Call{ID: result.GetStr("tool_call_id"), Name: v.GetStr("name"), Arguments: inputs.Inner("input").Text()}
		if call.ID != "" { // LangChain records the whole message
			result = result.Get("content")
		}
		s.SetToolUse(call, result, failed, v.GetStr("error"))
	default:
		if s.Parent == "" {
			readGraphState(&s.Step, outputs)
		}
		s.ReadExchange(inputs, outputs)
	}
	rec.AddSpan(s)
	for child := range v.Get("child_runs").Items() {
		rec.Line = rec.LineOf(child)
		decodeRun(rec, child, s.Trace)
	}
}

// readGraphState takes a step's prompt from the output of a graph, which has the history that its input lacks.
func readGraphState(step *assemble.Step, state lazyjson.Value) {
	if !chat.IsMessageList(state.Get("messages")) {
		return
	}
	var d chat.Dialog
	d.AddRequest(state)
	d.Finish()
	for i, m := range slices.Backward(d.Messages) {
		if m.IsHuman() {
			step.Prompt, step.Reply = slices.Clip(d.Messages[:i+1]), d.Messages[i+1:]
			return
		}
	}
}
