package format

import (
	"strings"

	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

// modelCall gathers the messages of a span, from its events or else from its attributes.
type modelCall struct{ prompt, reply chat.Dialog }

// eventBody makes an object of an event's attributes.
func eventBody(v lazyjson.Value) lazyjson.Value {
	if !v.IsArray() {
		return v
	}
	return anyValue(lazyjson.Of(`{"kvlistValue":{"values":` + v.Raw() + `}}`))
}

// addEvent reads one of the events that held a message each before version 1.37 of the conventions.
// It reports whether the name is that of such an event.
func (c *modelCall) addEvent(name string, body lazyjson.Value) bool {
	role, isMessage := strings.CutSuffix(strings.TrimPrefix(name, "gen_ai."), ".message")
	body = body.Inner("gen_ai.event.content").Embedded()
	switch {
	case name == "gen_ai.choice":
		if body.Get("index").Int() == 0 {
			addEventMessage(&c.reply, body.Inner("message"), "assistant")
		}
	case isMessage && strings.HasPrefix(name, "gen_ai.") && chat.OriginOf(role) != "":
		addEventMessage(&c.prompt, body, role)
	default:
		return false
	}
	return true
}

func addEventMessage(d *chat.Dialog, v lazyjson.Value, role string) {
	f := chat.Fields{Content: v.Inner("content"), Calls: v.Get("tool_calls").Embedded(), CallID: v.GetStr("id")}
	if parts := f.Content.Embedded(); parts.First().IsObject() && role != "tool" {
		f.Content = parts
	}
	if f.Content.IsObject() && (f.Calls.Exists() || isBare(v)) {
		f.Content = lazyjson.Value{}
	}
	if role == "tool" {
		d.AddToolMessage(&f)
	} else {
		d.AddSpoken(chat.OriginOf(role), &f)
	}
}

// isBare reports whether an event's message has only what is written with content capture off.
func isBare(v lazyjson.Value) bool {
	for key := range v.Members() {
		if key != "role" && key != "id" {
			return false
		}
	}
	return v.IsObject()
}

// addAttributes reads each side that no event has given, and finishes both.
func (c *modelCall) addAttributes(a attributes) {
	if len(c.prompt.Messages) == 0 {
		c.prompt.AddSystem(a.get("gen_ai.system_instructions").Embedded())
		request := a.list("gen_ai.input.messages").Or(a.list("llm.input_messages")).Or(a.list("gen_ai.prompt"))
		c.prompt.AddRequest(request.Or(a.get("ai.prompt.messages")))
	}
	if len(c.reply.Messages) == 0 {
		candidates := a.list("gen_ai.output.messages").Or(a.list("gen_ai.completion"))
		c.reply.AddResponse(firstCandidate(candidates).Or(a.list("llm.output_messages")))
	}
	if len(c.reply.Messages) == 0 && a.has("ai.prompt.messages") {
		addVercelReply(&c.reply, a)
	}
	c.prompt.Finish()
	c.reply.Finish(c.prompt.Messages...)
}

// firstCandidate drops the alternatives to a reply, but not the text and calls that some libraries list apart.
func firstCandidate(v lazyjson.Value) lazyjson.Value {
	v = v.Embedded()
	if first := v.First(); first.Get("parts").First().GetStr("type") == "text" && !strings.Contains(v.Raw(), `"tool_call"`) {
		return first
	}
	return v
}
