package format

import (
	"cmp"
	"strings"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

const copilotCLI = "copilot-cli"

// A record is one event of a session of GitHub Copilot CLI.
func init() {
	Register(Format{
		Names: []string{copilotCLI},
		Claims: func(v lazyjson.Value) bool {
			data := v.Get("data")
			kind := v.GetStr("type")
			return kind == "session.start" && data.Has("sessionId") || kind == "user.message" && data.Has("content")
		},
		Follow: func(*Reader) Follower { return &copilotFile{session: newCodingRows(copilotCLI, "", "")} },
	})
}

type copilotFile struct{ session codingRows }

func (f *copilotFile) Decode(rec *Record, v lazyjson.Value) {
	data := v.Get("data")
	d := turnAt(rec, v, v.GetStr("timestamp"))
	switch kind := v.GetStr("type"); kind {
	case "session.start":
		f.session = newCodingRows(copilotCLI, data.GetStr("sessionId"), projectOf(data.Get("context").GetStr("gitRoot", "cwd")))
	case "user.message":
		origin := message.Human
		if source := data.GetStr("source"); source != "" && source != "user" { // such as a skill
			origin = message.Harness
		}
		d.AddSpoken(origin, &chat.Fields{Content: data.Get("content")})
	case "assistant.message":
		if data.Has("content") || data.Get("toolRequests").Len() > 0 {
			d.AddSpoken(message.Agent, &chat.Fields{Content: data.Get("content"), Calls: data.Get("toolRequests")})
		}
		d.Usage = message.Usage{Calls: 1, OutputTokens: data.Get("outputTokens").Int(), Model: data.GetStr("model")}
	case "tool.execution_complete":
		result := data.Get("error").Inner("message").Or(data.Get("result").Inner("content"))
		if !data.Get("isUserRequested").True() {
			d.AddResult(data.GetStr("toolCallId"), "", result, data.Get("success").Raw() == "false")
		}
	case "system.message", "session.error":
		d.AddSystem(data.Get("content", "message"))
	default:
		if !data.Exists() && !strings.Contains(kind, ".") { // then it is no event
			d.Leave(chat.Leftover{Key: kind, Value: v, Words: chat.SpokenStrings})
		}
	}
	session := f.session
	if agent := cmp.Or(v.GetStr("agentId"), data.GetStr("parentToolCallId")); agent != "" {
		session.ID = cmp.Or(session.ID, rec.File.Path) + "/" + agent
		session.subagent = true
	}
	session.hold(rec.Output, d, v.GetStr("id"), 0)
}

func (*copilotFile) Finish() {}
