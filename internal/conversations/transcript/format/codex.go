package format

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/assemble"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/field"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

const codex = "codex"

var codexLines = text.SetOf("session_meta response_item event_msg turn_context compacted")

// A record is one line of a Codex rollout. Most messages are written twice: as an item sent to the model, and as an event
// shown to the user.
func init() {
	Register(Format{
		Names:  []string{codex},
		Claims: func(v lazyjson.Value) bool { return v.Has("payload") && codexLines[v.GetStr("type")] },
		Follow: func(r *Reader) Follower {
			return &codexFile{Builder: codingSession(r, codex, r.Out.File.Path), history: State[codingHistory](r)}
		},
	})
}

type codexFile struct {
	assemble.Builder
	history *codingHistory
	// root is the id of the session from which this one stems, or its own.
	root     string
	subagent bool
	turnID   string
	// A fork gives a message a new time, so it is known by its turn and its place there. The latest is the nth of countedTurn.
	countedTurn string
	nth         int

	// prompts are the user's items and events since the agent last acted.
	prompts   []codexMessage
	hasEvents bool
	// unpaired is the latest reply, while it has been seen only as an item or only as an event.
	unpaired codexMessage
	total    message.Usage
}

type codexMessage struct {
	message.Message
	isEvent bool
	turnID  string
}

// isCopyOf reports whether one of the two is the item and the other the event of one text.
func (m *codexMessage) isCopyOf(other codexMessage) bool {
	return m.isEvent != other.isEvent && strings.TrimSpace(m.Text) == strings.TrimSpace(other.Text)
}

func (f *codexFile) Decode(rec *Record, v lazyjson.Value) {
	payload := v.Get("payload")
	d := codingDialog(rec, v)
	kind := v.GetStr("type")
	switch kind {
	case "session_meta":
		f.readHeading(payload)
	case "turn_context":
		f.enterTurn(payload)
		f.Usage.Model = cmp.Or(strings.Clone(payload.GetStr("model")), f.Usage.Model)
	case "response_item":
		if payload.GetStr("type") == "agent_message" { // from another agent
			d.AddSystem(payload.Get("content"))
		} else {
			d.Add(payload, "")
		}
	case "event_msg":
		f.readEvent(&d, payload)
	default:
		if chat.IsMessage(v) || chat.IsMessage(payload) {
			d.Leave(chat.Leftover{Key: kind, Value: payload.Or(v), Words: chat.SpokenStrings})
		}
	}
	for _, m := range d.Messages {
		f.take(codexMessage{Message: m, isEvent: kind == "event_msg", turnID: f.turnID}, payload)
	}
	taken := len(d.Messages)
	d.Finish()
	f.Add(d.Messages[taken:]...) // a gap, if there is one
}

func (f *codexFile) readHeading(meta lazyjson.Value) {
	id := strings.Clone(meta.GetStr("id", "session_id"))
	if f.root != "" || id == "" { // a fork repeats its parent's heading
		return
	}
	spawn := meta.Get("source").Get("subagent")
	parent := strings.Clone(meta.Get("forked_from_id", "parent_thread_id").Or(spawn.Get("thread_spawn").Get("parent_thread_id")).Str())
	f.ID = id
	f.Scope = projectOf(meta.GetStr("cwd"))
	f.Common.Add(field.List{
		{Name: "version", Value: meta.GetStr("cli_version")},
		{Name: "branch", Value: meta.Get("git").GetStr("branch")},
		{Name: "commit", Value: meta.Get("git").GetStr("commit_hash")},
	})
	f.subagent = spawn.Exists()
	f.root = cmp.Or(f.history.roots[parent], parent, id)
	if f.history.roots == nil {
		f.history.roots = map[string]string{}
	}
	if parent != "" {
		f.history.roots[id] = f.root
	}
}

func (f *codexFile) enterTurn(v lazyjson.Value) {
	f.turnID = cmp.Or(strings.Clone(v.GetStr("turn_id")), f.turnID)
}

func (f *codexFile) readEvent(d *chat.Dialog, payload lazyjson.Value) {
	switch payload.GetStr("type") {
	case "user_message":
		d.AddHuman(payload.GetStr("message"), payload.Get("images").First().Or(payload.Get("local_images").First()).Exists())
	case "agent_message":
		d.Add(payload, "assistant")
	case "item_completed":
		switch item := payload.Get("item"); item.GetStr("type") {
		case "UserMessage":
			d.Add(item, "user")
		case "AgentMessage":
			d.Add(item, "assistant")
		}
	case "task_started":
		f.enterTurn(payload)
	case "task_complete", "turn_aborted":
		f.addPrompts()
	case "token_count":
		f.countUsage(chat.UsageOf(payload.Get("info").Get("total_token_usage"), ""))
	}
}

// countUsage takes a running total, which is repeated whenever the rate limits change.
func (f *codexFile) countUsage(total message.Usage) {
	if total.InputTokens == 0 || total == f.total {
		return
	}
	if !f.Last().Replayed {
		call := usageSince(f.total, total)
		call.Calls = 1
		f.Usage.Add(call)
	}
	f.total = total
}

// take adds a message unless it is the second copy of a reply. A prompt waits until its copy may have come.
func (f *codexFile) take(m codexMessage, payload lazyjson.Value) {
	const maxPrompts = 64
	if m.IsHuman() || m.IsHarness() {
		if _, request, found := strings.Cut(m.Text, "## My request for Codex:"); found && strings.HasPrefix(m.Text, "#") {
			m.Text = strings.TrimSpace(request) // the rest is from the editor
		}
		f.hasEvents = f.hasEvents || m.isEvent
		f.unpaired = codexMessage{}
		f.prompts = append(f.prompts, m)
		if len(f.prompts) > maxPrompts {
			f.addPrompts()
		}
		return
	}
	f.addPrompts()
	switch {
	case m.IsTool():
		m.Failed = m.Failed || commandFailed(payload.Get("output", "result"), m.Text)
	case m.HasCalls():
	case f.unpaired.Origin != "" && m.isCopyOf(f.unpaired):
		if m.Interim && f.Last().Text == f.unpaired.Text {
			f.Last().Interim = true
		}
		f.unpaired = codexMessage{}
		return
	default:
		f.unpaired = m
	}
	f.addMessage(m)
}

// addPrompts adds the waiting prompts, each once. Events are what the user
// typed, so where they are written, an item that has none was injected.
func (f *codexFile) addPrompts() {
	hasTyped := slices.ContainsFunc(f.prompts, func(p codexMessage) bool { return p.isEvent })
	isMidTurn := f.hasEvents && f.Last().IsTool()
	for _, p := range f.prompts {
		if !p.isEvent && slices.ContainsFunc(f.prompts, p.isCopyOf) {
			continue
		}
		if f.subagent || !p.isEvent && (hasTyped || isMidTurn || isOneElement(p.Text)) {
			p.Origin = message.Harness
		}
		f.addMessage(p)
	}
	f.prompts = nil
}

// isOneElement reports whether s is wrapped in a tag, as everything that Codex injects is.
func isOneElement(s string) bool {
	s = strings.TrimSpace(s)
	tag := chat.TagAt(s)
	return tag != "" && strings.HasSuffix(s, "</"+tag+">")
}

// addMessage adds a message, as replayed if a session with the same root had it in the same place.
func (f *codexFile) addMessage(m codexMessage) {
	if f.root != "" && !m.IsHarness() {
		if m.turnID != f.countedTurn {
			f.countedTurn = m.turnID
			f.nth = 0
		}
		f.nth++
		m.Replayed = f.history.add([]message.Message{m.Message}, f.root, m.turnID, strconv.Itoa(f.nth))
	}
	f.Add(m.Message)
}

var exitLine = text.Pattern(`(?m)^(?:Process exited with code|Exit code:) (-?\d+)$`)

func commandFailed(output lazyjson.Value, result string) bool {
	if strings.HasPrefix(result, "{") {
		output = output.Embedded()
		return output.Inner("metadata").Get("exit_code", "exitCode").Int() != 0 || output.Get("success").Raw() == "false"
	}
	heading, _, _ := strings.Cut(text.Head(result, 300), "Output:")
	code := exitLine().FindStringSubmatch(heading)
	return code != nil && code[1] != "0"
}

func (f *codexFile) Finish() {
	f.addPrompts()
	f.Builder.Finish()
}
