package format

import (
	"cmp"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/field"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

// A record holds a whole conversation, as a list of messages in any dialect.
func init() {
	Register(Format{
		Names:    []string{chat.OpenAIChat, chat.OpenAIResponses, chat.Anthropic, chat.ShareGPT, chat.PydanticAI, chat.VercelAI},
		Evidence: Likely,
		Claims:   func(v lazyjson.Value) bool { return chat.MessagesOf(v).Exists() },
		Decode:   func(rec *Record, v lazyjson.Value) { decodeChat(rec, chat.MessagesOf(v), v) },
	})
}

// decodeChat reads a list of messages. Its holders are the objects around it, from the innermost out.
func decodeChat(rec *Record, list lazyjson.Value, holders ...lazyjson.Value) {
	h := chat.HeadingOf(holders[0])
	for _, holder := range holders[1:] {
		outer := chat.HeadingOf(holder)
		h.ID = cmp.Or(h.ID, outer.ID)
		h.Session = cmp.Or(h.Session, outer.Session)
		h.Scope = cmp.Or(h.Scope, outer.Scope)
	}
	d := chat.Dialog{Report: &rec.Report, Messages: make([]message.Message, 0, min(list.Len(), 1<<12))}
	for i := 0; i < len(holders) && d.Stamp.Time.IsZero(); i++ {
		d.Stamp.Time, d.Stamp.Swapped = rec.RecordTime(holders[i], rec.Line)
	}
	id := cmp.Or(h.ID, h.Session)
	if id == "" && mixesSessions(list) {
		for item := range list.Items() {
			rec.Line = rec.LineOf(item)
			decodeMessageLine(rec, item)
		}
		return
	}
	d.Stamp.Line = rec.Line
	d.AddSystem(h.System)
	first := len(d.Messages)
	d.AddList(list, rec.LineOf, id == "")
	d.Leave(chat.Leftover{Value: holders[len(holders)-1], Line: rec.Line, Taken: list, WasRead: true, Unanswered: d.EndsWithUser()})
	d.Finish()
	if len(d.Messages) == first {
		rec.Fault(rec.Line, noMessages, repairHint)
		return
	}
	chat.PairCalls(d.Messages)
	if d.Dialect == "" && holders[0].Has("system") {
		d.Dialect = chat.Anthropic
	}
	if d.Usage.Calls == 0 {
		h.Usage.Calls = 0 // the record's total does not say of how many calls
		d.Usage.Add(h.Usage)
	}
	if id == "" {
		id = rec.Place()
	}
	var fields field.List
	fields.AddRecord(holders[0])
	for _, envelope := range holders[1:] {
		fields.AddRecord(envelope, "success") // which is that of the request for the record
	}
	rec.AddConversation(&message.Conversation{
		ID: id, File: rec.File.Path, Line: rec.Line, Format: cmp.Or(d.Dialect, chat.OpenAIChat), Channel: message.Chat,
		Scope: h.Scope, Messages: d.Messages, Tools: append(chat.ToolsOf(h.Tools), d.Tools...), Usage: d.Usage, Partial: h.Partial,
		Fields: fields.Map(),
	})
}

const noMessages = "the record has no messages"

// mixesSessions reports whether a list is a table of messages from several conversations.
func mixesSessions(list lazyjson.Value) bool {
	first := list.First().GetStr(chat.SessionKeys...)
	if first == "" {
		return false
	}
	for item := range list.Items() {
		if session := item.GetStr(chat.SessionKeys...); session != "" && session != first {
			return true
		}
	}
	return false
}
