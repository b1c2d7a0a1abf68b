package assemble

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/field"
	"github.com/septet/septet/internal/conversations/transcript/logfile"
)

const (
	messageOverhead = 256 // bytes
	// A part begins with the last messages of the one before, cut to a length, as context.
	overlapMessages = 8
	overlapLength   = 8 << 10
)

// Builder puts a conversation together from many records, on the producer's goroutine.
// A huge one is passed on in parts with the same ID.
type Builder struct {
	Producer *Producer
	message.Conversation
	// Common takes the fields of each record.
	Common field.Common

	pairing chat.Pairing
	pauses  logfile.PauseChecker
	size    int
	turn    int
}

// Add appends the messages of one turn.
func (b *Builder) Add(messages ...message.Message) {
	if len(messages) == 0 {
		return
	}
	// A cut before a result would part it from its call, so that is put off.
	if limit := b.Producer.Limits.Part; b.size > limit && !messages[0].IsTool() || b.size > 2*limit {
		b.startNextPart()
	}
	for _, m := range messages {
		b.pauses.Check(&b.Producer.Out.Report, cmp.Or(m.File, b.File), &m)
		m.Turn = b.turn
		if m.File == b.File {
			m.File = ""
		}
		b.adopt(&m)
		b.Messages = append(b.Messages, m)
	}
	b.turn++
}

// Extend adds m's text and calls to the latest message. It reports false, and does nothing, if the part is full.
func (b *Builder) Extend(m *message.Message) bool {
	if b.size >= b.Producer.Limits.Part {
		return false
	}
	b.adopt(m)
	last := b.Last()
	last.Text = strings.TrimSpace(last.Text + "\n" + m.Text)
	last.Calls = append(last.Calls, m.Calls...)
	return true
}

// adopt counts and pairs m, and copies its strings, so that they do not keep alive a record that may hold images and more.
func (b *Builder) adopt(m *message.Message) {
	clone(&m.Text, &m.CallID, &m.ToolName, &m.Speaker)
	b.size += messageOverhead + len(m.Text)
	for i := range m.Calls {
		call := &m.Calls[i]
		clone(&call.ID, &call.Name, &call.Arguments)
		b.size += messageOverhead + len(call.Arguments)
	}
	b.pairing.Add(m)
}

func clone(fields ...*string) {
	for _, field := range fields {
		*field = strings.Clone(*field)
	}
}

// Last returns the latest message, or an empty one.
func (b *Builder) Last() *message.Message {
	if len(b.Messages) == 0 {
		return new(message.Message)
	}
	return &b.Messages[len(b.Messages)-1]
}

func (b *Builder) startNextPart() {
	overlap := slices.Clone(b.Messages[max(0, len(b.Messages)-overlapMessages):])
	for i := range overlap {
		m := &overlap[i]
		m.Dropped = ""
		m.Replayed = true
		if len(m.Text) > overlapLength {
			m.Text = strings.Clone(strings.ToValidUTF8(m.Text[:overlapLength], ""))
		}
	}
	live := b.Live
	b.Live = false // the reply to this part's last message is in the next
	b.Finish()
	b.Live = live
	b.Messages = overlap
	b.Usage = message.Usage{}
	b.Partial = true
}

// Finish passes the conversation on, unless all of it is history that another holds.
func (b *Builder) Finish() {
	out := b.Producer.Out
	if message.Any(b.Messages, func(m *message.Message) bool { return !m.Replayed }) {
		c := b.Conversation
		c.Tools = slices.Clip(c.Tools)
		c.Fields = b.Common.List().Map()
		c.Line = c.Messages[0].Line
		if c.Messages[0].File != "" {
			c.Line = 0
		}
		out.AddConversation(&c)
		out.Size += b.size
	}
	out.IsLog = out.IsLog || len(b.Messages) > 0
	b.Messages = nil
	b.size = 0
}
