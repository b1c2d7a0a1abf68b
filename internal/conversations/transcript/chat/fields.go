package chat

import (
	"cmp"
	"strings"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/keyname"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

// Fields are a message's members, by meaning. A format that spells messages in its own way fills in the exported ones.
type Fields struct {
	Content, Calls lazyjson.Value
	CallID         string

	role, kind, name string
	// extra holds LangChain's additional_kwargs.
	extra, result           lazyjson.Value
	failed, interim, opaque bool
	// isPlain means that there is only a role and content.
	isPlain bool
	// hasMore means that there is a member which may hold more than was read.
	hasMore bool
	// uses, mapped and complete are as a Mapped has them.
	uses     []ToolUse
	mapped   []lazyjson.Value
	complete bool
}

func (f *Fields) lacksContent() bool { return !f.Content.Exists() || f.Content.Raw() == `""` }

func (d *Dialog) readFields(v lazyjson.Value, f *Fields) {
	f.isPlain = true
	if !v.IsObject() {
		f.Content = v
	}
	for key, member := range v.Members() {
		switch {
		case key == "role":
			f.role = member.Str()
		case key == "content":
			f.hasMore = f.hasMore || f.Content.Exists()
			if member.Raw() != `""` || !f.Content.Exists() {
				f.Content = member.Or(f.Content)
			}
		case member.Exists():
			f.isPlain = false
			d.readField(key, member, f)
		}
	}
}

func (d *Dialog) readField(key string, v lazyjson.Value, f *Fields) {
	switch key {
	case "from":
		f.role = cmp.Or(f.role, v.Str())
		d.Dialect = cmp.Or(d.Dialect, ShareGPT)
	case "speaker", "sender", "author":
		f.role = cmp.Or(f.role, roleIn(v))
	case "type":
		f.kind = v.Str()
	case "value", "text", "parts", "contents", "message", "utterance", "body", "refusal":
		if f.lacksContent() || key == "parts" && v.First().Has("type") && f.Content.IsString() { // the text is then a copy of the parts'
			f.hasMore = f.hasMore || !f.lacksContent()
			f.Content = v
		} else {
			f.hasMore = true
		}
	case "result", "output", "response":
		f.result = v
		f.hasMore = true
	case "tool_calls", "toolCalls", "function_call", "toolInvocations":
		if v.Raw() != "[]" {
			f.Calls = v.Embedded()
		}
	case "tool_call_id", "toolCallId", "call_id", "tool_use_id":
		f.CallID = v.Str()
	case "name", "tool_name":
		f.name = v.Str()
	case "is_error", "isError", "error":
		f.failed = v.True() || key == "error" && isFilled(v)
		if f.failed && !v.True() {
			f.result = f.result.Or(v)
		}
	case "success", "successful":
		f.failed = f.failed || v.Raw() == "false"
	case "status":
		f.failed = f.failed || v.Str() == "error" || v.Str() == "failed"
	case "phase", "channel":
		f.interim = v.Str() == "commentary" || v.Str() == "analysis"
	case "audio", "attachments", "images":
		f.opaque = f.opaque || v.Raw() != "[]"
		if v.Has("transcript") {
			f.Content = f.Content.Or(v.Get("transcript"))
		}
	case "additional_kwargs":
		f.extra = v
		f.hasMore = true
	case "usage", "usage_metadata":
		d.Usage.Add(UsageOf(v, ""))
	case "model":
		d.Usage.Model = strings.Clone(v.Str())
	case "id":
	default:
		f.hasMore = true
		if v.Kind() > lazyjson.String && !f.Calls.Exists() && toolRole(key) == message.Agent && ToolUseOf(v.First().Or(v)).Name != "" &&
			!keyname.Of(key).Ancillary && !strings.HasPrefix(key, "invalid") {
			f.Calls = v
		}
	}
}

// roleIn returns the role of an author who is given as a role or as an object.
func roleIn(author lazyjson.Value) string { return author.Inner("role", "type").Str() }

// unwrapped returns the message in one of LangChain's envelopes, or v.
func unwrapped(v lazyjson.Value) lazyjson.Value {
	if inner := v.Get("kwargs", "data", "message"); inner.Has("role", "type") && !v.Has("role", "content") {
		return inner
	}
	return v
}

// IsMessage reports whether v is a message, or one of the Responses API's items.
func IsMessage(v lazyjson.Value) bool {
	v = unwrapped(v)
	if role := v.Get("role"); role.Exists() {
		return v.Has("content", "parts") || OriginOf(role.Str()) != "" || toolRole(role.Str()) != ""
	}
	kind := v.GetStr("type")
	if isCallItem(kind) || isResultItem(kind) || kind == "reasoning" || isToolItem(v, kind) || isPydantic(v) {
		return true
	}
	role := roleIn(v.Get("from", "speaker", "sender", "author", "type"))
	return OriginOf(role) != "" && v.Has("content", "value", "text", "message", "utterance", "body", "tool_calls")
}

// isToolItem reports whether v, which has a type and no role, is a call or a result.
func isToolItem(v lazyjson.Value, kind string) bool {
	if kind == "" || toolRole(kind) == "" {
		return false
	}
	_, isCall, isResult := useIn(kind, v)
	return isCall || isResult
}

// IsMessageList reports whether v is a list with a message among its first three items.
func IsMessageList(v lazyjson.Value) bool {
	tries := 0
	for item := range v.Items() {
		if IsMessage(item) {
			return true
		}
		tries++
		if tries == 3 {
			break
		}
	}
	return false
}
