package format

import (
	"cmp"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

const openCode = "opencode"

// A record is a session as "opencode export" writes it.
func init() {
	Register(Format{
		Names:  []string{openCode},
		Claims: func(v lazyjson.Value) bool { return v.Has("info") && v.Get("messages").First().Get("info").Has("role") },
		Decode: decodeOpenCode,
	})
}

// openCodeBookkeeping are the types of part that hold nothing which was said or done.
var openCodeBookkeeping = text.SetOf("reasoning step-start step-finish snapshot patch agent retry compaction subtask")

func decodeOpenCode(rec *Record, v lazyjson.Value) {
	heading := v.Get("info")
	session := newCodingRows(openCode, cmp.Or(heading.GetStr("id"), rec.Place()), projectOf(heading.GetStr("directory")))
	session.subagent = heading.Has("parentID")
	for item := range v.Get("messages").Items() {
		info := item.Get("info")
		d := turnAt(rec, item, info.Get("time").GetStr("created"))
		origin := chat.OriginOf(info.GetStr("role"))
		if origin == "" {
			d.NoteGap(chat.UnknownRole(info.GetStr("role")))
		} else if info.Get("summary").True() {
			origin = message.Harness
		}
		for part := range item.Get("parts").Items() {
			addOpenCodePart(d, origin, part)
		}
		d.AddSystem(info.Get("error").Get("data").Get("message"))
		if tokens := info.Get("tokens"); tokens.Exists() {
			d.Usage = chat.UsageOf(tokens, info.GetStr("modelID"))
			d.Usage.CachedTokens = tokens.Get("cache").Get("read").Int()
			d.Usage.InputTokens += d.Usage.CachedTokens + tokens.Get("cache").Get("write").Int()
		}
		session.hold(rec.Output, d, info.GetStr("id"), 0)
	}
}

func addOpenCodePart(d *chat.Dialog, origin message.Origin, part lazyjson.Value) {
	switch kind := part.GetStr("type"); {
	case openCodeBookkeeping[kind]:
	case kind == "text" && (part.Get("synthetic").True() || part.Get("ignored").True()):
		d.AddSystem(part.Get("text"))
	case kind == "text":
		if part.Has("text") {
			d.AddSpoken(origin, &chat.Fields{Content: part.Get("text")})
		}
	case kind == "file":
		if len(d.Messages) == 0 {
			d.Append(origin, "").Opaque = true
		}
	case kind == "tool":
		state := part.Get("state")
		call := message.Call{ID: part.GetStr("callID"), Name: part.GetStr("tool"), Arguments: state.Get("input").Text()}
		if n := len(d.Messages); n == 0 || !d.Messages[n-1].IsAgent() {
			d.Append(message.Agent, "")
		}
		reply := &d.Messages[len(d.Messages)-1]
		reply.Calls = append(reply.Calls, call)
		if status := state.GetStr("status"); status == "completed" || status == "error" {
			result := d.AddResult(call.ID, call.Name, state.Get("output", "error"), status == "error")
			noteExitCode(result, state.Get("metadata").Get("exit").Int())
		}
	default:
		d.Leave(chat.Leftover{Key: kind, Value: part, Words: chat.SpokenStrings})
	}
}
