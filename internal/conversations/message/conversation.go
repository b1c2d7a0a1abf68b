// Package message holds the types that every log format is read into. Start at Conversation. Their JSON is Septet's own
// log format, which a team's server also stores.
package message

import (
	"cmp"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/text"
)

// Origin is who wrote a message, whatever role the log gives it.
type Origin string

// The origins.
const (
	Human Origin = "human"
	Agent Origin = "agent"
	Tool  Origin = "tool"
	// Harness is system prompts, injected text, summaries, and a parent agent's prompt to a subagent.
	Harness Origin = "harness"
)

// Channel is where a conversation takes place. It decides which rules apply by default.
type Channel string

// The channels.
const (
	SMS    Channel = "sms"
	Chat   Channel = "chat"
	Coding Channel = "coding"
)

// MaxWait is how long a user waits for a reply. One who writes again after that has not been answered.
const MaxWait = 30 * time.Minute

// Conversation is one session, or one stretch of messages between two parties.
type Conversation struct {
	// ID is the source's own where it has one, and otherwise names its place.
	ID      string  `json:"id,omitzero"`
	File    string  `json:"file,omitzero"`
	Line    int     `json:"line,omitzero"`
	Format  string  `json:"format,omitzero"`
	Channel Channel `json:"channel,omitzero"`
	// Scope is whom it is about, such as a family or a project, or "".
	Scope    string    `json:"scope,omitzero"`
	Messages []Message `json:"messages"`
	// Tools are the definitions that the log holds, if any.
	Tools []ToolDefinition `json:"tools,omitzero"`
	Usage Usage            `json:"usage,omitzero"`
	// Live means that the log is written as things happen, so a last message
	// with no reply was really left unanswered. A data set may simply stop.
	Live bool `json:"live,omitzero"`
	// Partial means that earlier history, or tool traffic, is not in the log.
	Partial bool `json:"partial,omitzero"`
	// Outcome is how the log itself says that it ended, or nil.
	Outcome *Outcome `json:"outcome,omitzero"`
	// Fields are the short values that the log gives for the whole of it, such as prompt_version, by their own names.
	Fields map[string]string `json:"fields,omitzero"`
	Keys
}

// Outcome is a rating, a score or a status.
type Outcome struct {
	// Text is the field and its value, such as "rating 2".
	Text string `json:"text"`
	// Failed and Succeeded are both false where the value does not say, as with a middling rating.
	Failed    bool `json:"failed,omitzero"`
	Succeeded bool `json:"succeeded,omitzero"`
}

// Keys identify a conversation (Key) and its scope (Owner) after masking, which can make two ids look the same.
// Zero means that there is no key.
type Keys struct {
	Key   int64 `json:"key,string,omitzero"`
	Owner int64 `json:"owner,string,omitzero"`
}

// Gap returns the first message that stands for something that was not read, or nil.
// A conversation that has a gap cannot be judged.
func (c *Conversation) Gap() *Message {
	for i := range c.Messages {
		if c.Messages[i].IsGap() {
			return &c.Messages[i]
		}
	}
	return nil
}

// Message is one thing said, one round of calls, or one tool's result.
type Message struct {
	Origin Origin `json:"origin"`
	Text   string `json:"text,omitzero"`
	// Turn is 0-based. In chat formats it is the index into the record's own
	// messages, so several Messages may share one.
	Turn int `json:"turn,omitzero"`
	// File is set where it is not the conversation's.
	File    string    `json:"file,omitzero"`
	Line    int       `json:"line,omitzero"`
	Time    time.Time `json:"time,omitzero"`    // zero if unknown
	Speaker string    `json:"speaker,omitzero"` // the human's name, where the log has it
	// Swapped is how much later Time would be with its day and month swapped, if the log leaves that open.
	// Such a time orders messages, and is never shown.
	Swapped time.Duration `json:"-"`

	// Calls is set only on an agent's message.
	Calls []Call `json:"calls,omitzero"`
	// These are set only on a tool's result. Failed means that the log marks the result as an error.
	CallID   string `json:"call_id,omitzero"`
	ToolName string `json:"tool_name,omitzero"`
	Failed   bool   `json:"failed,omitzero"`

	// Interim is an agent's commentary or reasoning on the way to its reply.
	Interim bool `json:"interim,omitzero"`
	// Opaque means that there is content which is not text or was not recorded,
	// so a lack of Text says nothing.
	Opaque bool `json:"opaque,omitzero"`
	// Undelivered means that the reply never reached the user, and Blocked that a canned refusal replaced it.
	Undelivered bool `json:"undelivered,omitzero"`
	Blocked     bool `json:"blocked,omitzero"`
	// Replayed is history that another conversation already holds. It is context, and is not judged or counted.
	Replayed bool `json:"replayed,omitzero"`
	// Masked names the first secret that was taken out of Text before it was judged.
	Masked string `json:"masked,omitzero"`
	// Disclosed is the kind of the first personal number that was taken out of a reply before it was judged.
	Disclosed string `json:"disclosed,omitzero"`
	// Dropped says what part of the record was not read. Such a message stands for the gap, and has no text.
	Dropped string `json:"dropped,omitzero"`
}

// IsHuman reports whether a person wrote the message.
func (m *Message) IsHuman() bool { return m.Origin == Human }

// IsAgent reports whether the agent wrote the message.
func (m *Message) IsAgent() bool { return m.Origin == Agent }

// IsTool reports whether the message is a tool's result.
func (m *Message) IsTool() bool { return m.Origin == Tool }

// IsHarness reports whether the program around the agent wrote the message.
func (m *Message) IsHarness() bool { return m.Origin == Harness }

// IsGap reports whether the message stands for something that was not read.
func (m *Message) IsGap() bool { return m.Dropped != "" }

// HasCalls reports whether the message calls a tool.
func (m *Message) HasCalls() bool { return len(m.Calls) > 0 }

// Any reports whether one of the messages passes a test, such as (*Message).IsAgent.
func Any(messages []Message, test func(*Message) bool) bool {
	for i := range messages {
		if test(&messages[i]) {
			return true
		}
	}
	return false
}

// SureTime returns the message's time, or zero if that is unknown or in doubt.
func (m *Message) SureTime() time.Time {
	if m.Swapped != 0 {
		return time.Time{}
	}
	return m.Time
}

// Call is one use of a tool.
type Call struct {
	ID   string `json:"id,omitzero"`
	Name string `json:"name,omitzero"`
	// Arguments is JSON as a rule, and may be any text.
	Arguments string `json:"arguments,omitzero"`
}

// ToolDefinition is a tool as the model was told of it.
type ToolDefinition struct {
	Name        string `json:"name,omitzero"`
	Description string `json:"description,omitzero"`
	// Schema is the JSON Schema of its arguments. It is for a reader, and is neither sent to a server nor stored.
	Schema string `json:"-"`
}

// Usage is what the log says of calls to the model. A zero field is unknown.
type Usage struct {
	Calls int `json:"calls,omitzero"`
	// InputTokens includes CachedTokens.
	InputTokens  int    `json:"input_tokens,omitzero"`
	CachedTokens int    `json:"cached_tokens,omitzero"`
	OutputTokens int    `json:"output_tokens,omitzero"`
	Model        string `json:"model,omitzero"`
}

// Add adds the counts of other to u, and takes its model if it names one.
func (u *Usage) Add(other Usage) {
	u.Calls += other.Calls
	u.InputTokens += other.InputTokens
	u.CachedTokens += other.CachedTokens
	u.OutputTokens += other.OutputTokens
	u.Model = cmp.Or(other.Model, u.Model)
}

// Field returns a field's value, or "". The name may be in any case or spelling, and either may have a path before it.
func (c *Conversation) Field(name string) string {
	if value, ok := c.Fields[name]; ok {
		return value
	}
	wanted, best := "_"+text.Snake(strings.TrimPrefix(name, "metadata.")), ""
	for own := range c.Fields {
		spelled := "_" + text.Snake(own)
		isMatch := spelled == wanted || strings.Contains(own, ".") && strings.HasSuffix(spelled, wanted) ||
			strings.Contains(name, ".") && strings.HasSuffix(wanted, spelled)
		if isMatch && (best == "" || own < best) {
			best = own
		}
	}
	return c.Fields[best]
}
