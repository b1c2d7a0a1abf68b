package chat

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/keyname"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

// ToolUse is a call, its result, or both.
type ToolUse struct {
	ID, Name          string
	Arguments, Result lazyjson.Value
	Failed            bool
}

// ToolUseOf reads an object that is known to record the use of a tool, in any spelling.
func ToolUseOf(v lazyjson.Value) ToolUse {
	v = v.Inner("tool_call", "toolInvocation")
	function := v.Inner("function", "custom")
	use := ToolUse{
		ID:        v.GetStr("call_id", "tool_call_id", "toolCallId", "toolUseId", "tool_use_id", "callID", "callId", "tool_id", "id"),
		Name:      function.Inner("name", "function_name", "functionName", "toolName", "tool_name", "tool").Inner("name").Str(),
		Arguments: function.Get("arguments", "input", "args", "action", "parameters").Or(v.Get("arguments")),
	}
	if function != v && use.Arguments.Exists() && !v.Has("result", "output", "response", "error") { // OpenAI's, as most are
		return use
	}
	state := v.Get("state")
	if name, isNamed := strings.CutPrefix(v.GetStr("type"), "tool-"); isNamed && state.Exists() && use.Name == "" {
		use.Name = name
	}
	if state.IsObject() {
		v = state
	}
	if !use.Arguments.Exists() {
		use.Arguments = memberThat(v, func(m *keyname.Meaning) bool { return m.Arguments })
	}
	use.Result = v.Get("result", "output", "response").Or(memberThat(v, func(m *keyname.Meaning) bool { return m.Result && !m.Arguments }))
	use.Failed = saysFailed(v)
	if failure := v.Get("error", "errorText"); isFilled(failure) {
		use.Failed = true
		if !failure.True() {
			use.Result = failure
		}
	}
	return use
}

var failedStates = text.SetOf("error failed failure output-error output-denied")

func saysFailed(v lazyjson.Value) bool {
	return v.Get("is_error", "isError").True() || failedStates[strings.ToLower(v.GetStr("status", "state", "outcome"))] ||
		v.Get("success", "successful", "ok").Raw() == "false"
}

func (u ToolUse) call() message.Call {
	return message.Call{ID: u.ID, Name: u.Name, Arguments: u.Arguments.Text()}
}

func (u ToolUse) hasResult() bool { return u.Result.Exists() || u.Failed }

// toolRole returns whose a message is if its role or type names a call, as tool_use does, or a result. Otherwise it is "".
func toolRole(role string) message.Origin {
	switch meaning := keyname.Of(role); {
	case !meaning.Tool:
	case meaning.Result, strings.HasSuffix(role, "-return"):
		return message.Tool
	case meaning.Call:
		return message.Agent
	}
	return ""
}

// useIn returns the tool's use that a part of some kind records, if it does.
func useIn(kind string, v lazyjson.Value) (use ToolUse, isCall, isResult bool) {
	if !keyname.Of(kind).Tool && !v.Has(callIDKeys...) {
		return use, false, false
	}
	use = ToolUseOf(v)
	hasState := v.Inner("toolInvocation").Has("state")
	if toolRole(kind) == message.Tool && !hasState {
		use.Result = use.Result.Or(v.Get("content"))
		return use, false, use.hasResult()
	}
	return use, use.Name != "" && (use.Arguments.Exists() || hasState), false
}

// addUse notes a call in c, with its result if it holds one.
func (d *Dialog) addUse(c *content, use ToolUse) {
	c.calls = append(c.calls, use.call())
	if use.hasResult() {
		d.addResultTo(c, use)
	}
}

// addResultTo adds a result, or keeps it in c if its call is there, in a message that has yet to be added.
func (d *Dialog) addResultTo(c *content, use ToolUse) {
	c.hasOther = true
	m := d.AddResult(use.ID, use.Name, use.Result, use.Failed)
	if len(c.calls) > 0 {
		c.results = append(c.results, *m)
		d.truncate(len(d.Messages) - 1)
	}
}

// addUses notes in c the calls that stand beside a message's content.
func (d *Dialog) addUses(c *content, calls lazyjson.Value) {
	add := func(v lazyjson.Value) {
		use := ToolUseOf(v)
		if use.Name == "" || !use.Arguments.Exists() { // they may be spelled in yet another way
			d.Leave(Leftover{Key: "tool_calls", Value: v})
		}
		d.addUse(c, use)
	}
	switch {
	case calls.IsArray():
		for call := range calls.Items() {
			add(call.Embedded())
		}
	case calls.IsObject():
		add(calls)
	case calls.Exists():
		c.calls = append(c.calls, message.Call{Arguments: calls.Text()})
	}
}

// addCallMessage adds a message whose role says that it is a call. It holds calls, or is one, or has one as its content.
func (d *Dialog) addCallMessage(v lazyjson.Value, f *Fields) {
	switch {
	case f.Calls.Exists() || f.uses != nil:
	case ToolUseOf(v).Name != "" && !f.Content.Embedded().Has("name"):
		use := ToolUseOf(v)
		use.Arguments = use.Arguments.Or(f.Content)
		f.uses = []ToolUse{use}
		f.Content = lazyjson.Value{}
	default:
		f.Calls = f.Content.Embedded()
		f.Content = lazyjson.Value{}
	}
	d.AddSpoken(message.Agent, f)
}
