package format

import (
	"cmp"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

const sweAgent = "swe-agent"

// A record is one run of SWE-agent or mini-swe-agent. An action is a call, or a block of code in the reply's text.
// What it printed then stands in the user's place.
func init() {
	Register(Format{
		Names:  []string{sweAgent},
		Claims: func(v lazyjson.Value) bool { return sweAgentHistory(v).IsArray() },
		Decode: decodeSWEAgent,
	})
}

func sweAgentHistory(v lazyjson.Value) lazyjson.Value {
	switch first := v.Get("history").First(); {
	case first.Has("role") && first.Has("agent") && (v.Has("trajectory") || first.Has("message_type")):
		return v.Get("history")
	case strings.HasPrefix(v.GetStr("trajectory_format"), "mini-swe-agent"):
		return v.Get("messages")
	case v.Has("instance_id") && v.Get("trajectory").First().Has("system_prompt"): // as data sets have it
		return v.Get("trajectory")
	}
	return lazyjson.Value{}
}

func decodeSWEAgent(rec *Record, v lazyjson.Value) {
	c := &message.Conversation{ID: rec.Place(), File: rec.File.Path, Line: rec.Line, Format: sweAgent, Channel: message.Coding}
	var d chat.Dialog
	hasActed := false
	for item := range sweAgentHistory(v).Items() {
		d.Stamp.Line = rec.LineOf(item)
		content := item.Get("content", "text", "system_prompt")
		role := item.GetStr("role")
		switch origin := chat.OriginOf(role); {
		case item.Get("is_demo").True() || role == "exit":
		case origin == "":
			d.NoteGap(chat.UnknownRole(role))
		case origin == message.Agent:
			addSWEAgentStep(&d, item, content)
			hasActed = true
		case origin == message.Tool || origin == message.Human && len(d.Messages) > 0 && d.Messages[len(d.Messages)-1].HasCalls():
			result := d.AddResult(item.Get("tool_call_id").Or(item.Get("tool_call_ids").First()).Str(), "", content, false)
			result.Text = strings.TrimPrefix(result.Text, "OBSERVATION:\n")
			if code, rest, ok := cutTag(result.Text, "returncode"); ok && strings.HasPrefix(result.Text, "<returncode>") {
				result.Text, _, _ = cutTag(rest, "output")
				result.Text = cmp.Or(result.Text, rest)
				noteExitCode(result, lazyjson.Of(code).Int())
			}
		case origin == message.Human && !hasActed:
			d.AddSpoken(origin, &chat.Fields{Content: content})
		default:
			d.AddSystem(content)
		}
		d.Stamp.Turn++
	}
	d.Finish()
	if len(d.Messages) == 0 {
		rec.Fault(rec.Line, noMessages, repairHint)
		return
	}
	endWithReply(d.Messages)
	chat.PairCalls(d.Messages)
	c.Messages = d.Messages
	info := v.Inner("info")
	stats := info.Get("model_stats")
	c.Usage = message.Usage{
		Calls: stats.Get("api_calls").Int(), InputTokens: stats.Get("tokens_sent").Int(), OutputTokens: stats.Get("tokens_received").Int(),
	}
	// To submit is not to succeed. Any other status is a limit or an error that ended the run.
	if status := strings.Clone(info.GetStr("exit_status")); status != "" {
		c.Outcome = &message.Outcome{Text: "exit_status " + status, Failed: !strings.EqualFold(status, "submitted")}
	}
	rec.AddConversation(c)
}

// sweAgentBlock matches a block of code whose fences start their lines.
var sweAgentBlock = text.Pattern("(?ms)^```\\w*[ \t]*\n(.*?)^```")

func addSWEAgentStep(d *chat.Dialog, item, content lazyjson.Value) {
	first := len(d.Messages)
	d.AddSpoken(message.Agent, &chat.Fields{Content: content, Calls: item.Get("tool_calls")})
	if len(d.Messages) == first {
		return
	}
	m := &d.Messages[first]
	action := item.GetStr("action")
	if !m.HasCalls() {
		if blocks := sweAgentBlock().FindAllStringSubmatchIndex(m.Text, -1); blocks != nil {
			last := blocks[len(blocks)-1]
			action = cmp.Or(action, m.Text[last[2]:last[3]])
			m.Text = strings.TrimSpace(m.Text[:last[0]] + m.Text[last[1]:])
		}
		m.Text = cmp.Or(item.GetStr("thought"), m.Text)
		if action = strings.TrimSpace(action); action != "" {
			m.Calls = []message.Call{{Name: "bash", Arguments: argumentsOf(map[string]string{"command": action})}}
		}
	}
	m.Interim = m.HasCalls() // until it submits, the agent only thinks aloud
}

// endWithReply makes a reply of the last step, if all that it does is to submit the work.
func endWithReply(messages []message.Message) {
	last := len(messages) - 1
	for last > 0 && !messages[last].IsAgent() {
		last--
	}
	m := &messages[last]
	if len(m.Calls) != 1 {
		return
	}
	command := lazyjson.Of(m.Calls[0].Arguments).GetStr("command")
	if m.Calls[0].Name != "submit" && command != "submit" && !strings.Contains(command, "_FINAL_OUTPUT") {
		return
	}
	m.Calls, m.Interim = nil, false
	for i := last + 1; i < len(messages); i++ {
		if result := &messages[i]; result.IsTool() {
			result.Origin, result.CallID, result.Failed = message.Harness, "", false
		}
	}
}
