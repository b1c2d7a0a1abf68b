package format

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/field"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

const atif = "atif"

// A record is one trajectory, in the Agent Trajectory Interchange Format.
func init() {
	Register(Format{
		Names:  []string{atif},
		Claims: isTrajectory,
		Decode: func(rec *Record, v lazyjson.Value) { decodeTrajectory(rec, v, rec.Place(), false) },
	})
}

func isTrajectory(v lazyjson.Value) bool {
	steps := v.Get("steps")
	return steps.Exists() && (strings.HasPrefix(v.GetStr("schema_version"), "ATIF") || steps.First().Has("step_id") && v.Has("agent"))
}

// decodeTrajectory reads embedded subagents too. Those in other files are read when the walk reaches them.
func decodeTrajectory(rec *Record, v lazyjson.Value, defaultID string, subagent bool) {
	agent := v.Get("agent")
	c := &message.Conversation{
		ID: cmp.Or(strings.Clone(v.GetStr("trajectory_id", "session_id")), defaultID), File: rec.File.Path, Line: rec.LineOf(v),
		Format: atif, Channel: message.Coding, Tools: chat.ToolsOf(agent.Get("tool_definitions")),
	}
	var fields field.List
	fields.Set("agent", agent.GetStr("name"))
	fields.Set("version", agent.GetStr("version"))
	fields.AddRecord(v, "schema_version", "trajectory_id")
	fields.AddMembers(v.Get("extra"))
	fields.AddMembers(v.Get("final_metrics").Get("extra"))
	c.Fields = fields.Map()
	var d chat.Dialog
	d.Usage.Model = agent.GetStr("model_name")
	afterSummary := false
	for step := range v.Get("steps").Items() {
		d.Stamp.Line = rec.LineOf(step)
		d.Stamp.Time, d.Stamp.Swapped = rec.Time(step.GetStr("timestamp"), d.Stamp.Line)
		origin := chat.OriginOf(step.GetStr("source"))
		if origin == "" {
			d.NoteGap(chat.UnknownRole(step.GetStr("source")))
		}
		// After a summary, the next prompt is the harness's hand-over.
		if origin == "" || origin == message.Human && (subagent || afterSummary) {
			origin = message.Harness
		}
		afterSummary = origin == message.Harness && isSummaryStep(step)
		addTrajectoryStep(&d, origin, step)
		d.Stamp.Turn++
	}
	d.Finish()
	chat.PairCalls(d.Messages)
	if len(d.Messages) > 0 {
		c.Messages = d.Messages
		c.Usage = d.Usage
		rec.AddConversation(c)
	}
	n := 0
	for inner := range v.Get("subagent_trajectories").Items() {
		n++
		decodeTrajectory(rec, inner, c.ID+"/"+strconv.Itoa(n), true)
	}
}

func isSummaryStep(step lazyjson.Value) bool {
	return step.Get("extra").Has("context_management") || step.Get("observation").Get("results").First().Has("subagent_trajectory_ref")
}

func addTrajectoryStep(d *chat.Dialog, origin message.Origin, step lazyjson.Value) {
	first := len(d.Messages)
	d.AddSpoken(origin, &chat.Fields{Content: step.Get("message"), Calls: step.Get("tool_calls")})
	results := step.Get("observation").Get("results")
	for result := range results.Items() {
		if result.Has("content", "source_call_id") {
			d.AddResult(result.GetStr("source_call_id"), "", result.Get("content"), result.Get("extra").Get("is_error").True())
		}
	}
	if !step.Has("message", "tool_calls") || step.Has("observation") && !results.Exists() {
		d.Leave(chat.Leftover{Value: step, Taken: step.Get("message"), Words: chat.AllSentences, WasRead: true, IsMessage: true})
	}
	if step.Get("is_copied_context").True() {
		for i := first; i < len(d.Messages); i++ {
			d.Messages[i].Replayed = true
		}
	} else {
		d.Usage.Add(chat.UsageOf(step.Get("metrics"), step.GetStr("model_name")))
	}
}
