// Package chat reads messages in the dialects of the models' APIs and the agent frameworks, and notices what it could not
// read. Most log formats hold such messages, and leave them to a Dialog. Start there.
package chat

import (
	"cmp"
	"strings"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
	"github.com/septet/septet/internal/conversations/transcript/logfile"
)

// The dialects.
const (
	OpenAIChat      = "openai-chat"
	OpenAIResponses = "openai-responses"
	Anthropic       = "anthropic"
	ShareGPT        = "sharegpt"
	PydanticAI      = "pydantic-ai"
	VercelAI        = "vercel-ai"
)

// Dialog turns the messages of any dialect into Messages. Logs mix the dialects, even within a record, so there is one
// reader for them all. The zero Dialog is ready to use. Call Finish after the last message.
type Dialog struct {
	Messages []message.Message
	Tools    []message.ToolDefinition
	Usage    message.Usage
	// Dialect is the first that was recognised, or "".
	Dialect string
	// Stamp holds the Turn, Line and Time that the next messages get.
	Stamp message.Message
	// Report, if set, is used to read the messages' own times.
	Report *logfile.Report

	// userRole is the first role that names a user, and otherUserRole a different one.
	userRole, otherUserRole string
	// leftovers and gap wait for Finish.
	leftovers []Leftover
	gap       message.Message
}

// Add reads one message. If the message gives no role, it has defaultRole.
func (d *Dialog) Add(v lazyjson.Value, defaultRole string) {
	if d.addPlain(v) {
		return
	}
	var f Fields
	d.readFields(v, &f)
	if f.hasMore {
		d.stampFrom(v)
	}
	if !f.isPlain && f.role == "" {
		if isPydantic(v) {
			d.addPydantic(v)
			return
		}
		if inner := unwrapped(v); inner != v {
			d.Add(inner, defaultRole)
			return
		}
		if d.addItem(v, &f) {
			return
		}
		if OriginOf(f.kind) != "" || isToolItem(v, f.kind) {
			f.role = f.kind
		}
	}
	d.addAs(cmp.Or(f.role, defaultRole), v, &f)
}

// stampFrom takes the time of the next messages from v, if it has one.
func (d *Dialog) stampFrom(v lazyjson.Value) {
	if d.Report == nil {
		return
	}
	if at, swapped := d.Report.TimeIn(v, d.Stamp.Line); !at.IsZero() {
		d.Stamp.Time, d.Stamp.Swapped = at, swapped
	}
}

// addPlain is a short cut for a message that is only a role and a text, as most are. It reports whether v is one.
func (d *Dialog) addPlain(v lazyjson.Value) bool {
	role, said, ok := v.Pair("role", "content")
	switch {
	case !ok || said == redacted || strings.HasPrefix(said, "[{"):
		return false
	case role == "user":
		d.noteUserRole(role)
		d.AddHuman(said, false)
	case role == "assistant":
		d.Append(message.Agent, said)
	default:
		return false
	}
	return true
}

// addAs adds the message v, whose fields have been read and whose role is settled.
func (d *Dialog) addAs(role string, v lazyjson.Value, f *Fields) {
	origin := OriginOf(role)
	isCall := role == "function_call" || role == "tool_call"
	if origin == "" {
		origin = toolRole(role)
		isCall = origin == message.Agent
	}
	first := len(d.Messages)
	switch {
	case origin == "" && (f.Content.Exists() || f.Calls.Exists() || f.uses != nil):
		d.NoteGap(UnknownRole(cmp.Or(role, f.kind)))
		return
	case role == "":
		d.Leave(Leftover{Value: v, Words: SpokenStrings})
		return
	case origin == "":
	case isCall:
		d.addCallMessage(v, f)
	case origin == message.Tool && f.uses != nil:
		d.addToolRow(f)
	case origin == message.Tool:
		d.AddToolMessage(f)
	default:
		if origin == message.Human {
			d.noteUserRole(role)
		}
		d.AddSpoken(origin, f)
	}
	if f.isPlain || f.complete || origin == message.Harness && !f.Calls.Exists() {
		return
	}
	// There may be more to the message than what was read.
	l := Leftover{Value: v, Taken: f.Content, Mapped: f.mapped, WasRead: true, IsMessage: true, Unanswered: origin == message.Human}
	if !message.Any(d.Messages[first:], func(m *message.Message) bool { return m.Text != "" || m.HasCalls() }) {
		l.Words = AllSentences
	} else if !f.hasMore || origin == message.Tool {
		return
	}
	d.Leave(l)
}

func (d *Dialog) noteUserRole(role string) {
	if d.userRole == "" {
		d.userRole = role
	} else if role != d.userRole && !strings.EqualFold(role, d.userRole) {
		d.otherUserRole = role
	}
}

// Append adds a message with the present stamp, and returns it for the caller to complete.
func (d *Dialog) Append(origin message.Origin, said string) *message.Message {
	n := len(d.Messages)
	if n < cap(d.Messages) {
		d.Messages = d.Messages[:n+1] // still zero, which saves copying a large struct
	} else {
		d.Messages = append(d.Messages, message.Message{})
	}
	m := &d.Messages[n]
	m.Origin = origin
	m.Text = said
	m.Turn, m.Line = d.Stamp.Turn, d.Stamp.Line
	if !d.Stamp.Time.IsZero() {
		m.Time, m.Swapped = d.Stamp.Time, d.Stamp.Swapped
	}
	return m
}

// AddSpoken adds a message that is no tool's result, from its content and its calls.
func (d *Dialog) AddSpoken(origin message.Origin, f *Fields) {
	var said content
	if parts := partsIn(f.Content); parts.IsString() {
		said.text = parts.Str()
	} else {
		d.readContent(&said, parts)
	}
	said.opaque = said.opaque || f.opaque || said.text == redacted
	if said.text == redacted {
		said.text = ""
	}
	calls := f.Calls.Or(f.extra.Get("tool_calls", "function_call"))
	hasCalls := len(said.calls) > 0 || calls.Exists() || f.uses != nil
	switch {
	case said.hasOther && said.text == "" && !said.opaque && !hasCalls: // only results or reasoning
	case origin == message.Human:
		if m := d.AddHuman(said.text, said.opaque); m != nil {
			m.Speaker = f.name
		}
		if hasCalls {
			d.NoteGap("a tool call in the user's message was not read")
		}
	default:
		if len(said.calls) == 0 {
			d.addCallsBeside(&said, calls, f.uses)
		} else if calls.Exists() { // as a rule, the same calls again
			d.Leave(Leftover{Key: "tool_calls", Value: calls})
		}
		m := d.Append(origin, said.text)
		m.Calls = said.calls
		m.Opaque = said.opaque
		m.Interim = f.interim
	}
	d.Messages = append(d.Messages, said.results...)
	if said.after != "" {
		d.Append(origin, said.after)
	}
}

// addCallsBeside adds the calls that stand beside a text. If they hold their results, the text was written after them.
func (d *Dialog) addCallsBeside(said *content, calls lazyjson.Value, uses []ToolUse) {
	d.addUses(said, calls)
	for _, use := range uses {
		d.addUse(said, use)
	}
	if said.results != nil {
		said.text, said.after = "", said.text
	}
}

// addToolRow adds a tool's message that a mapping has read. One that has arguments records the call too.
func (d *Dialog) addToolRow(f *Fields) {
	for _, use := range f.uses {
		if use.Arguments.Exists() {
			d.Append(message.Agent, "").Calls = []message.Call{use.call()}
		}
		d.AddResult(cmp.Or(use.ID, f.CallID), cmp.Or(use.Name, f.name), use.Result.Or(f.Content), use.Failed || f.failed)
	}
}

// AddHuman adds a text that stands in the user's place. It returns the part that a person wrote, or nil if there is none.
func (d *Dialog) AddHuman(said string, opaque bool) *message.Message {
	if result, ok := strings.CutPrefix(said, "<tool_response>"); ok {
		d.Append(message.Tool, strings.TrimSpace(strings.TrimSuffix(result, "</tool_response>")))
		return nil
	}
	own, injected := splitInjected(said)
	if injected != "" {
		d.Append(message.Harness, injected)
		if own == "" && !opaque {
			return nil
		}
	}
	m := d.Append(message.Human, own)
	m.Opaque = opaque
	return m
}

// AddSystem adds a system prompt that is kept apart from the messages, if v holds one.
func (d *Dialog) AddSystem(v lazyjson.Value) {
	var said content
	d.readContent(&said, v)
	if said.text != "" {
		d.Append(message.Harness, said.text)
	}
}

// AddToolMessage adds a message that has the role of a tool.
func (d *Dialog) AddToolMessage(f *Fields) {
	switch {
	// Langfuse lists a LangChain model's tools among its messages.
	case f.CallID == "" && f.Content.Get("function").Has("parameters", "description"):
		d.Tools = append(d.Tools, ToolOf(f.Content))
	case isResultPart(f.Content.First().GetStr("type")):
		d.readContent(new(content), f.Content)
	case f.lacksContent():
		d.AddResult(f.CallID, f.name, f.result.Or(f.Content), f.failed)
	default:
		d.AddResult(f.CallID, f.name, f.Content, f.failed)
	}
}

// AddResult adds v as the result of the call with an id, or else of a tool with a name. Either may be "".
func (d *Dialog) AddResult(id, name string, v lazyjson.Value, failed bool) *message.Message {
	said, opaque := resultText(v)
	m := d.Append(message.Tool, said)
	m.CallID, m.ToolName = id, name
	m.Opaque = opaque
	m.Failed = failed || v.Get("isError", "is_error").True()
	return m
}

// EndsWithUser reports whether the latest message is the user's.
func (d *Dialog) EndsWithUser() bool {
	return len(d.Messages) > 0 && d.Messages[len(d.Messages)-1].IsHuman()
}
