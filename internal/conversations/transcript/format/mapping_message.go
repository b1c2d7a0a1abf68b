package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
	"github.com/septet/septet/internal/conversations/transcript/logfile"
)

// addMessage reads one of a record's messages, or a question with its answer.
func (m *mapping) addMessage(d *chat.Dialog, record, item lazyjson.Value) {
	if anyHolds(m.skip, item) {
		return
	}
	if written := m.time.textIn(item); written != "" {
		at, swapped := d.Report.Time(written, d.Stamp.Line)
		if at.IsZero() {
			d.Report.Doubt(d.Stamp.Line, logfile.Quote(written)+" is not a date and time", "check the time in the mapping "+m.Name)
		} else {
			d.Stamp.Time, d.Stamp.Swapped = at, swapped
		}
	}
	found := chat.Mapped{HasText: m.text != nil || m.user != nil || m.agent != nil, HasTime: m.time != nil, Complete: m.Complete}
	m.findToolUses(item, &found)
	if m.user != nil || m.agent != nil {
		m.addExchange(d, item, found)
		return
	}
	found.Role = m.role.textIn(item)

	if role, isListed := m.roles[strings.ToLower(found.Role)]; isListed {
		found.Role = role
	} else if found.Role != "" && chat.OriginOf(found.Role) == "" {
		found.Role = cmp.Or(m.roles["*"], found.Role)
	}
	found.Content = m.text.in(item)
	if m.text != nil && !found.Content.Exists() && found.Uses == nil && !m.Complete {
		if keys := unknownCallIn(item); keys.tool != "" {
			found.Loss = cmp.Or(found.Loss, chat.NotRead("a tool call", keys.tool))
		}
	}
	if m.adjust != nil {
		m.adjust(record, item, &found)
	}
	if found.Role != "skip" {
		d.AddMapped(item, found)
	}
}

func (m *mapping) addExchange(d *chat.Dialog, item lazyjson.Value, reply chat.Mapped) {
	question := m.user.in(item)
	if question.Exists() {
		d.AddSpoken(message.Human, &chat.Fields{Content: question})
	}
	reply.Role = "agent"
	reply.Content = m.agent.in(item)
	reply.Taken = append(reply.Taken, question)
	if m.agent.isIn(item) || reply.Uses != nil {
		d.AddMapped(item, reply)
	}
}

// findToolUses reads the calls of a message by their shape, and then by what the mapping says of them.
func (m *mapping) findToolUses(item lazyjson.Value, found *chat.Mapped) {
	calls := m.calls.in(item)
	if !calls.Exists() {
		if m.calls == nil && m.tool.in(item).Or(m.result.in(item)).Or(m.callID.in(item)).Exists() {
			found.Uses = []chat.ToolUse{m.toolUse(item, chat.ToolUse{})}
			found.Taken = []lazyjson.Value{m.arguments.in(item), m.result.in(item), m.tool.in(item)}
		}
		return
	}
	list := slices.Collect(calls.Embedded().Items())
	if calls.Embedded().IsObject() {
		list = append(list, calls.Embedded())
	}
	for _, call := range list {
		use := m.toolUse(call, chat.ToolUseOf(call))
		if use.Name == "" {
			found.Loss = chat.NotRead("a tool call's name", m.Calls)
		}
		found.Uses = append(found.Uses, use)
	}
	if list == nil && !chat.IsBlank(calls.Text()) {
		found.Loss = chat.NotRead("a tool call", m.Calls)
	}
	found.Taken = []lazyjson.Value{calls}
}

func (m *mapping) toolUse(v lazyjson.Value, use chat.ToolUse) chat.ToolUse {
	use.ID = cmp.Or(m.callID.textIn(v), use.ID)
	use.Name = cmp.Or(m.tool.textIn(v), use.Name)
	use.Arguments = m.arguments.in(v).Or(use.Arguments)
	use.Result = m.result.in(v).Or(use.Result)
	use.Failed = use.Failed || anyHolds(m.failed, v)
	return use
}
