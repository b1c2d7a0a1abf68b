package format

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/assemble"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
	"github.com/septet/septet/internal/conversations/transcript/logfile"
	"github.com/septet/septet/internal/conversations/transcript/timestamp"
)

const openHands = "openhands"

// A record is one event of OpenHands, or a run with the list of them.
// The SDK's events have a kind. Those from before version 1 are an action or an observation.
func init() {
	Register(Format{
		Names: []string{openHands},
		Claims: func(v lazyjson.Value) bool {
			return isOpenHandsEvent(v) || isOpenHandsEvent(openHandsEvents(v).First())
		},
		Decode: decodeOpenHands,
	})
}

func openHandsEvents(v lazyjson.Value) lazyjson.Value { return v.Inner("history", "events") }

func isOpenHandsEvent(v lazyjson.Value) bool {
	if source := v.GetStr("source"); source != "user" && source != "agent" && source != "environment" && source != "hook" {
		return false
	}
	kind := v.GetStr("kind")
	return strings.HasSuffix(kind, "Event") || kind == "UserRejectObservation" || strings.HasPrefix(kind, "Condensation") ||
		v.Get("action").IsString() && v.Has("args") || v.Get("observation").IsString() && v.Has("extras")
}

func decodeOpenHands(rec *Record, v lazyjson.Value) {
	session := newCodingRows(openHands, "", "")
	if !isOpenHandsEvent(v) {
		session.ID = rec.Place()
		for event := range openHandsEvents(v).Items() {
			holdOpenHandsEvent(rec, &session, event)
		}
		return
	}
	// Each event has a file of its own, in a folder that is named after the conversation.
	name := filepath.Base(rec.File.Path)
	isOwnFile := text.HasAnyPrefix(name, "event-", "event_") || logfile.IsDigits(strings.TrimSuffix(name, ".json"))
	if isOwnFile && rec.listLine == 0 {
		session.ID = filepath.Dir(rec.File.Path) + string(filepath.Separator) + "event*"
		if rec.File.Folder(1) == "events" && len(rec.File.Folder(2)) >= assemble.ShortID {
			session.ID = rec.File.Folder(2)
		}
	}
	holdOpenHandsEvent(rec, &session, v)
}

func holdOpenHandsEvent(rec *Record, session *codingRows, v lazyjson.Value) {
	d := turnAt(rec, v, v.GetStr("timestamp"))
	switch observation := v.GetStr("observation"); {
	case v.Has("kind"):
		addOpenHandsEvent(d, v)
	case v.Has("action"):
		addOpenHandsAction(d, v)
	case observation == "":
		d.Leave(chat.Leftover{Value: v, Words: chat.SpokenStrings})
	case v.GetStr("source") == "user" || openHandsBookkeeping[observation]:
	case observation == "error" && !v.Has("cause"): // of the run, and not of an action
		d.AddSystem(v.Get("content"))
	default:
		result := d.AddResult(v.GetStr("cause"), "", v.Get("content"), observation == "error" || observation == "user_rejected")
		noteExitCode(result, v.Get("extras").Inner("metadata").Get("exit_code").Int())
	}
	session.hold(rec.Output, d, v.GetStr("id"), timestamp.SortKey(d.Stamp.Time))
}

// openHandsBookkeeping are the actions and observations that do nothing outside the agent.
var openHandsBookkeeping = text.SetOf(`
	think finish null recall change_agent_state agent_state_changed condense condensation condensation_request`)

func addOpenHandsEvent(d *chat.Dialog, v lazyjson.Value) {
	id, tool := v.GetStr("tool_call_id"), v.GetStr("tool_name")
	switch kind := v.GetStr("kind"); {
	case kind == "SystemPromptEvent":
		d.AddSystem(v.Get("system_prompt"))
	case kind == "MessageEvent":
		d.AddSpoken(cmp.Or(chat.OriginOf(v.GetStr("source")), message.Harness), &chat.Fields{Content: v.Get("llm_message").Get("content")})
	case kind == "ActionEvent" && tool == "finish":
		d.Append(message.Agent, v.Get("action").GetStr("message"))
	case openHandsBookkeeping[tool]:
	case kind == "ActionEvent":
		d.AddSpoken(message.Agent, &chat.Fields{Content: v.Get("thought"), Calls: v.Get("tool_call")})
	case kind == "ObservationEvent":
		observation := v.Get("observation")
		result := d.AddResult(id, tool, observation.Inner("content", "output"), observation.Get("is_error").True())
		noteExitCode(result, observation.Get("exit_code").Int())
	case kind == "AgentErrorEvent" || kind == "UserRejectObservation":
		d.AddResult(id, tool, v.Get("error", "rejection_reason"), true)
	case kind == "ConversationErrorEvent":
		d.AddSystem(v.Get("detail"))
	case id != "":
		d.Leave(chat.Leftover{Key: kind, Value: v})
	}
}

func addOpenHandsAction(d *chat.Dialog, v lazyjson.Value) {
	args := v.Get("args")
	origin := cmp.Or(chat.OriginOf(v.GetStr("source")), message.Harness)
	switch action := v.GetStr("action"); {
	case action == "system":
		d.AddSystem(args.Get("content"))
	case action == "message":
		d.AddSpoken(origin, &chat.Fields{Content: args.Get("content")})
	case action == "finish":
		d.Append(message.Agent, cmp.Or(args.GetStr("final_thought", "thought"), v.GetStr("message")))
	case origin == message.Agent && !openHandsBookkeeping[action]:
		// The thought differs from call to call, and would hide a loop.
		given := map[string]json.RawMessage{}
		for key, member := range args.Inner("arguments").Members() {
			if key != "thought" {
				given[key] = json.RawMessage(member.Raw())
			}
		}
		name := cmp.Or(v.Get("tool_call_metadata").GetStr("function_name"), action)
		call := message.Call{ID: v.GetStr("id"), Name: name, Arguments: argumentsOf(given)}
		d.Append(message.Agent, args.GetStr("thought")).Calls = []message.Call{call}
	}
}
