package format

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

const geminiCLI = "gemini-cli"

// A record is a whole session of Gemini CLI, or one of its lines: the heading, a message, or a change to what came before.
func init() {
	Register(Format{
		Names: []string{geminiCLI},
		Claims: func(v lazyjson.Value) bool {
			return v.Has("projectHash") && v.Has("sessionId") || v.Has("$rewindTo") || v.Get("$set").Has(geminiHeadingKeys...)
		},
		Follow: func(r *Reader) Follower { return &geminiFile{reader: r, session: newCodingRows(geminiCLI, "", "")} },
	})
}

var geminiHeadingKeys = []string{"lastUpdated", "sessionId", "messages", "summary", "directories", "memoryScratchpad"}

type geminiFile struct {
	reader  *Reader
	session codingRows
	// latest is held back, since a message is written again under its id as its calls and their results come in.
	latest   *chat.Dialog
	latestID string
}

// Decode keeps the messages that a rewind took back, since they did happen.
func (f *geminiFile) Decode(rec *Record, v lazyjson.Value) {
	if v.Has("projectHash") {
		f.Finish()
		project := strings.Clone(text.Head(v.GetStr("projectHash"), 12))
		if rec.File.Folder(1) == "chats" {
			project = rec.File.Folder(2)
		}
		f.session = newCodingRows(geminiCLI, v.GetStr("sessionId"), project)
		f.session.subagent = v.GetStr("kind") == "subagent"
	}
	if v.Has("type") {
		f.addMessage(rec, v)
	}
	for item := range v.Inner("$set").Get("messages").Items() {
		f.addMessage(rec, item)
	}
}

func (f *geminiFile) addMessage(rec *Record, v lazyjson.Value) {
	id := v.GetStr("id")
	if id == "" || id != f.latestID {
		f.Finish()
	}
	d := turnAt(rec, v, v.GetStr("timestamp"))
	switch kind := v.GetStr("type"); kind {
	case "user":
		// What was typed is set apart when the content has the text of the files that it names.
		typed := v.Get("displayContent", "content")
		if !typed.First().Has("functionResponse") { // that is a copy of the result in a call's own record
			d.AddSpoken(message.Human, &chat.Fields{Content: typed})
		}
	case "gemini":
		addGeminiReply(d, v)
	case "info", "warning", "error":
		d.AddSystem(v.Get("content"))
	default:
		d.NoteGap(chat.UnknownRole(kind))
	}
	d.Finish() // now, while its record is still parsed
	f.latest, f.latestID = d, id
}

func addGeminiReply(d *chat.Dialog, v lazyjson.Value) {
	d.AddSpoken(message.Agent, &chat.Fields{Content: v.Get("content")})
	for use := range v.Get("toolCalls").Items() {
		call := message.Call{ID: use.GetStr("id"), Name: use.GetStr("name"), Arguments: use.Get("args").Text()}
		isInContent := func(m *message.Message) bool {
			return slices.ContainsFunc(m.Calls, func(c message.Call) bool { return c.ID == call.ID })
		}
		if len(d.Messages) == 0 {
			d.Append(message.Agent, "")
		}
		if call.ID == "" || !message.Any(d.Messages, isInContent) {
			d.Messages[0].Calls = append(d.Messages[0].Calls, call)
		}
		parts := use.Get("result")
		response := parts.First().Or(parts).Get("functionResponse").Get("response")
		result := response.Inner("error", "output").Or(parts).Or(use.Get("resultDisplay"))
		status := use.GetStr("status")
		if failed := status == "error" || status == "cancelled" || response.Has("error"); failed || result.Exists() {
			d.AddResult(call.ID, call.Name, result, failed)
		}
	}
	d.Usage = chat.UsageOf(v.Get("tokens"), v.GetStr("model"))
	d.Usage.CachedTokens = v.Get("tokens").Get("cached").Int()
}

// Finish passes on the message that was held back.
func (f *geminiFile) Finish() {
	if f.latest != nil {
		f.session.hold(f.reader.Out, f.latest, f.latestID, 0)
	}
	f.latest = nil
}
