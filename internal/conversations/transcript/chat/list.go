package chat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
	"github.com/septet/septet/internal/conversations/transcript/logfile"
)

// MessagesOf returns the list of messages that v is or holds.
func MessagesOf(v lazyjson.Value) lazyjson.Value {
	if IsMessageList(v) {
		return v
	}
	for _, key := range [...]string{"messages", "conversations", "conversation", "traj", "history", "turns", "input", "items", "contents"} {
		if list := v.Get(key).Embedded(); IsMessageList(list) || key == "messages" && list.Raw() == "[]" {
			return list
		}
	}
	return lazyjson.Value{}
}

// Heading is what a record says of its conversation, beside the messages.
type Heading struct {
	ID, Session, Scope string
	System, Tools      lazyjson.Value
	Usage              message.Usage
	// Partial means that the record continues a response which the provider keeps.
	Partial bool
}

// SessionKeys are the keys under which a record or a message names its conversation.
var SessionKeys = []string{
	"conversation_id", "conversationId", "session_id", "sessionId", "thread_id", "threadId", "chat_id", "dialogue_id",
	"chatId", "dialog_id", "conv_id", "ticket_id", "ticketId",
}

var scopeKeys = []string{"scope", "family_id", "user_id", "userId"}

// HeadingOf reads the heading of a record. Its strings do not share the record's memory.
func HeadingOf(v lazyjson.Value) Heading {
	h := Heading{ID: strings.Clone(v.GetStr("id"))}
	hasMore := false
	for key := range v.Members() {
		hasMore = hasMore || key != "id" && key != "messages"
	}
	if !hasMore { // the usual case, worth sparing the lookups
		return h
	}
	metadata := v.Get("metadata").Embedded()
	h.Session = strings.Clone(v.Get(SessionKeys...).Or(metadata.Get(SessionKeys...)).Str())
	h.Scope = strings.Clone(cmp.Or(v.GetStr(scopeKeys...), metadata.GetStr(scopeKeys...)))
	h.System = v.Get("system", "instructions", "system_prompt", "systemInstruction")
	h.Tools = v.Get("tools", "functions")
	h.Usage = UsageOf(v.Get("usage"), v.GetStr("model"))
	h.Partial = v.Has("previous_response_id")
	return h
}

// AddList reads all the messages of a conversation, one turn each. LineOf gives an item's line. If nothing names the
// conversation, mayBeSeveral has the list checked for signs that it is several. The dialog must have a Report.
func (d *Dialog) AddList(list lazyjson.Value, lineOf func(lazyjson.Value) int, mayBeSeveral bool) {
	var groups Grouping
	mayBeSeveral = mayBeSeveral && len(LabelsOf(list.First())) > 0
	first := len(d.Messages)
	for item := range list.Items() {
		d.Stamp.Line = lineOf(item)
		before := len(d.Messages)
		d.Add(item, "")
		if mayBeSeveral && len(d.Messages) > before {
			d.NoteGap(groups.Check(d.Messages[len(d.Messages)-1].Origin, LabelsOf(item)))
		}
		d.Stamp.Turn++
	}
	d.EndList(d.Messages[first:])
}

// EndList puts the dialog's last messages, which are those of one list, in order, and notes if they were misread.
func (d *Dialog) EndList(messages []message.Message) {
	if !d.Stamp.Time.IsZero() {
		var pauses logfile.PauseChecker
		for i := range messages {
			pauses.Check(d.Report, d.Report.File.Path, &messages[i])
		}
		putOldestFirst(messages)
	}
	d.NoteGap(MisreadCause(messages))
	if d.otherUserRole != "" && !message.Any(messages, (*message.Message).IsAgent) {
		const cause = "the roles %s and %s both name a user, and nobody else speaks"
		d.NoteGap(fmt.Sprintf(cause, logfile.Quote(d.userRole), logfile.Quote(d.otherUserRole)))
	}
}

// putOldestFirst turns a list round that has the newest first, as many APIs give it. Turns then count from the oldest.
func putOldestFirst(messages []message.Message) {
	n := len(messages)
	if n < 2 || !messages[0].Time.After(messages[n-1].Time) {
		return
	}
	for i := 1; i < n; i++ {
		if messages[i].Time.After(messages[i-1].Time) {
			return
		}
	}
	last := messages[n-1].Turn
	for i := range messages {
		messages[i].Turn = last - messages[i].Turn
	}
	slices.SortStableFunc(messages, func(a, b message.Message) int { return a.Turn - b.Turn })
}
