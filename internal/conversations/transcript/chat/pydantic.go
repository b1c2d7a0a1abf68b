package chat

import (
	"cmp"
	"strings"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

// isPydantic reports whether v is one of Pydantic AI's messages, in which each part of a request has a role of its own.
func isPydantic(v lazyjson.Value) bool { return v.Get("parts").First().Has("part_kind") }

func (d *Dialog) addPydantic(v lazyjson.Value) {
	d.Dialect = cmp.Or(d.Dialect, PydanticAI)
	if v.GetStr("kind") == "response" {
		d.Usage.Model = cmp.Or(strings.Clone(v.GetStr("model_name")), d.Usage.Model)
		d.AddSpoken(message.Agent, &Fields{Content: v.Get("parts")})
		return
	}
	for part := range v.Get("parts").Items() {
		d.stampFrom(part)
		switch kind := part.GetStr("part_kind"); {
		case kind == "user-prompt":
			d.AddSpoken(message.Human, &Fields{Content: part.Get("content")})
		case kind == "speech":
			d.AddHuman(part.GetStr("transcript"), !part.Has("transcript"))
		case part.Has("tool_name"):
			failed := kind == "retry-prompt" || cmp.Or(part.GetStr("outcome"), "success") != "success"
			d.AddResult(part.GetStr("tool_call_id"), part.GetStr("tool_name"), part.Get("content"), failed)
		case part.Get("content").IsString():
			d.AddSystem(part.Get("content"))
		}
	}
}
