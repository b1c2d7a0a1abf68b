package chat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
	"github.com/septet/septet/internal/conversations/transcript/logfile"
)

// Leftover is a value of which a reader took only a part, or nothing. If it turns out to hold words, a call or a result
// that were not read, the conversation gets a gap, and is not judged.
type Leftover struct {
	// Key is the name under which the value stands, if it has one.
	Key   string
	Value lazyjson.Value
	Line  int
	// Taken is the member that was read.
	Taken lazyjson.Value
	// Mapped are the other values, at any depth, that a mapping has read.
	Mapped []lazyjson.Value
	// Words says which of the value's strings would be words of the conversation.
	Words Words
	// WasRead means that the value is a record or a message that was read, so only its other members can be a loss.
	// IsMessage tells which of the two it is.
	WasRead, IsMessage bool
	// Unanswered means that what was read ends with the user's words, so a reply may stand beside them.
	Unanswered bool
}

// Words says which strings in a leftover count as words of the conversation.
type Words int

// Each choice includes the one before.
const (
	// AttributedStrings are only those that something gives a speaker.
	AttributedStrings Words = iota
	// SpokenStrings are also those under a key such as text.
	SpokenStrings
	// AllSentences is for a message of which no word was read.
	AllSentences
)

// Loss returns the cause of the gap that the value leaves if none of it is read, or "".
func (l Leftover) Loss() string { return new(audit).check(l) }

// Leave puts a value aside, for Finish to search.
func (d *Dialog) Leave(l Leftover) {
	l.Line = cmp.Or(l.Line, d.Stamp.Line)
	d.leftovers = append(d.leftovers, l)
}

// NoteGap notes the cause of a gap, unless it is "". The first cause stands.
func (d *Dialog) NoteGap(cause string) {
	if !d.gap.IsGap() && cause != "" {
		d.gap = Gap(d.Stamp.Line, cause)
	}
}

// Gap returns a message that stands for something that was not read.
func Gap(line int, cause string) message.Message {
	return message.Message{Origin: message.Harness, Line: line, Dropped: cause}
}

// UnknownRole returns the cause of the gap that a message with such a role leaves.
func UnknownRole(role string) string {
	if role == "" {
		return "a message does not say who wrote it"
	}
	return "the role " + logfile.Quote(role) + " is not known"
}

// Finish searches the leftovers, and ends the messages with a gap if anything was lost.
// Others are messages of the same record that another dialog has read.
func (d *Dialog) Finish(others ...message.Message) {
	a := audit{read: d.Messages}
	if len(others) > 0 && len(d.leftovers) > 0 {
		a.read = slices.Concat(others, d.Messages)
	}
	for i := 0; i < len(d.leftovers) && !d.gap.IsGap(); i++ {
		if cause := a.check(d.leftovers[i]); cause != "" {
			d.gap = Gap(d.leftovers[i].Line, cause)
		}
	}
	if d.gap.IsGap() {
		d.gap.Turn = d.Stamp.Turn
		d.Messages = append(d.Messages, d.gap)
	}
	d.leftovers = nil
	d.gap = message.Message{}
}

// MisreadCause returns the cause of a gap that shows only in a whole conversation, or "".
func MisreadCause(messages []message.Message) string {
	switch {
	case isAgentTakenForHarness(messages):
		return `only the role "system" answers the user, so it may be the agent`
	case !message.Any(messages, (*message.Message).HasCalls) && message.Any(messages, hasCallInText):
		return "a tool call in the text of a reply was not read"
	}
	return ""
}

func isAgentTakenForHarness(messages []message.Message) bool {
	answers := 0
	for i := range messages {
		m := &messages[i]
		if m.IsAgent() {
			return false
		}
		if i > 0 && m.IsHarness() && messages[i-1].IsHuman() {
			if own, _ := splitInjected(m.Text); own != "" {
				answers++
			}
		}
	}
	return answers >= 2 // one may be a notice that the session has ended
}

// hasCallInText reports whether a message is a reply with a call in the tags that some models write.
func hasCallInText(m *message.Message) bool {
	if !m.IsAgent() {
		return false
	}
	before, after, found := strings.Cut(m.Text, "<tool_call>")
	startsLine := before == "" || strings.HasSuffix(before, "\n")
	return found && startsLine && !strings.Contains(before, "```") && strings.HasPrefix(strings.TrimSpace(after), "{")
}
