package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/assemble"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/field"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

const claudeCode = "claude-code"

// A record is one line of a Claude Code session: a message, a block of a reply, or bookkeeping.
func init() {
	Register(Format{
		Names:  []string{claudeCode},
		Claims: isClaudeLine,
		Follow: func(r *Reader) Follower { return &claudeFile{reader: r, history: State[codingHistory](r)} },
	})
}

var claudeBookkeeping = text.SetOf("queue-operation permission-mode mode agent-name custom-title ai-title last-prompt progress attachment")

func isClaudeLine(v lazyjson.Value) bool {
	switch kind := v.GetStr("type"); kind {
	case "":
		return false
	case "user", "assistant":
		return v.Get("message").IsObject()
	case "system":
		return v.Has("subtype")
	case "summary":
		return v.Has("leafUuid")
	case "file-history-snapshot":
		return true
	default:
		return claudeBookkeeping[kind] && v.Has("sessionId", "attachment")
	}
}

// maxOpenThreads bounds how many sessions and subagents of one file are held at once.
const maxOpenThreads = 8

type claudeFile struct {
	reader  *Reader
	history *codingHistory
	session string
	threads []*claudeThread // the latest last
}

// claudeThread is a session, or one of its subagents.
type claudeThread struct {
	assemble.Builder
	// replyID is that of the latest reply, whose blocks come on lines of their own.
	replyID string
	// counted is what has been added to Usage for that reply. Each line repeats the usage so far.
	counted message.Usage
}

func (f *claudeFile) Decode(rec *Record, v lazyjson.Value) {
	kind := v.GetStr("type")
	body := v.Get("message")
	byPerson := !v.Get("isMeta").True() && !v.Get("isCompactSummary").True() && v.GetStr("promptSource") != "system"
	origin := v.Get("origin")
	d := codingDialog(rec, v)
	switch attachment := v.Get("attachment"); {
	case kind == "attachment" && attachment.GetStr("type") == "queued_command":
		d.AddSpoken(message.Human, &chat.Fields{Content: attachment.Get("prompt")})
		origin = attachment.Get("origin")
		byPerson = byPerson && !attachment.Get("isMeta").True() && cmp.Or(attachment.GetStr("commandMode"), "prompt") == "prompt"
	case kind != "user" && kind != "assistant":
		if kind == "system" || claudeBookkeeping[kind] || !chat.LooksLikeToolUse(v) && !chat.IsMessage(v) {
			return
		}
		d.Leave(chat.Leftover{Key: kind, Value: v, Words: chat.SpokenStrings})
	case body.Has("content"):
		d.AddSpoken(chat.OriginOf(kind), &chat.Fields{Content: body.Get("content")})
	case hasKey(body, "content"):
		d.Append(chat.OriginOf(kind), "")
	default:
		rec.Fault(rec.Line, "the message has no content", repairHint)
		if !body.IsObject() || v.Has("toolUseResult") { // then nobody's words are lost
			return
		}
		d.Leave(chat.Leftover{Key: "message", Value: body, Words: chat.AllSentences})
	}
	d.Finish()
	sidechain := v.Get("isSidechain").True() || v.Has("parent_tool_use_id")
	byPerson = byPerson && !sidechain && slices.Contains([]string{"", "human", "user", "cli"}, origin.GetStr("kind"))
	synthetic := body.GetStr("model") == "<synthetic>" || v.Get("isApiErrorMessage").True()
	replayed := f.isReplayed(v, d.Messages)
	for i := range d.Messages {
		m := &d.Messages[i]
		m.Replayed = replayed
		if m.IsHuman() && !byPerson || m.IsAgent() && synthetic {
			m.Origin = message.Harness
		}
	}
	t := f.thread(v, sidechain)
	if kind == "user" {
		t.Common.Add(field.List{{Name: "version", Value: v.GetStr("version")}, {Name: "branch", Value: v.GetStr("gitBranch")}})
	}
	if kind == "assistant" && !synthetic {
		t.addReply(body, d.Messages, replayed)
	} else {
		t.Add(d.Messages...)
	}
}

// hasKey reports whether an object has a key. Unlike Has, it counts one with an empty value.
func hasKey(v lazyjson.Value, key string) bool {
	for name := range v.Members() {
		if name == key {
			return true
		}
	}
	return false
}

// isReplayed reports whether a fork or a subagent has copied the line. Text
// only guards against ids that are not unique, and never makes a duplicate alone.
func (f *claudeFile) isReplayed(v lazyjson.Value, messages []message.Message) bool {
	const uniqueLength = 20
	id := v.Get("message").GetStr("id")
	if len(id) < uniqueLength || len(messages) == 0 {
		id = v.GetStr("uuid")
	}
	if len(id) < uniqueLength {
		id += v.GetStr("timestamp")
	}
	return id != "" && f.history.add(messages, id)
}

// thread returns the thread that a line belongs to, and makes it the latest.
func (f *claudeFile) thread(v lazyjson.Value, sidechain bool) *claudeThread {
	file := f.reader.Out.File
	if session := v.GetStr("sessionId", "session_id"); session != "" && session != f.session {
		f.session = strings.Clone(session)
	}
	id := cmp.Or(f.session, file.Path)
	if sidechain {
		id += "/" + cmp.Or(v.GetStr("agentId", "parent_tool_use_id"), "subagent")
	}
	var t *claudeThread
	if i := slices.IndexFunc(f.threads, func(t *claudeThread) bool { return t.ID == id }); i >= 0 {
		t = f.threads[i]
		f.threads = slices.Delete(f.threads, i, i+1)
	} else {
		t = &claudeThread{Builder: codingSession(f.reader, claudeCode, id)}
	}
	f.threads = append(f.threads, t)
	if len(f.threads) > maxOpenThreads {
		f.threads[0].Finish()
		f.threads = f.threads[1:]
	}
	if t.Scope == "" {
		t.Scope = projectOf(v.GetStr("cwd"))
	}
	if t.Scope == "" && file.Folder(2) == "projects" {
		t.Scope = file.Folder(1)
	}
	return t
}

func (t *claudeThread) addReply(body lazyjson.Value, blocks []message.Message, replayed bool) {
	id := body.GetStr("id")
	continues := id != "" && id == t.replyID
	if !continues {
		t.replyID = strings.Clone(id)
		t.counted = message.Usage{}
	}
	extendsLast := continues && len(blocks) == 1 && t.Last().IsAgent() && t.Last().Replayed == replayed
	if !extendsLast || !t.Extend(&blocks[0]) {
		t.Add(blocks...)
	}
	if now := chat.UsageOf(body.Get("usage"), body.GetStr("model")); !replayed && now.Calls >= t.counted.Calls {
		t.Usage.Add(usageSince(t.counted, now))
		t.counted = now
	}
}

func (f *claudeFile) Finish() {
	for _, t := range f.threads {
		t.Finish()
	}
}
