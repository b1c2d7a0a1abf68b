package format

import (
	"path/filepath"
	"strings"

	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

const cursor = "cursor"

// A record is one message of a transcript of Cursor's agent, or the end of a turn. Cursor writes no tool's result.
func init() {
	Register(Format{Names: []string{cursor}, Claims: isCursorLine, Decode: decodeCursorLine})
}

func isCursorLine(v lazyjson.Value) bool {
	if !v.Get("message").Has("content") {
		return v.GetStr("type") == "turn_ended"
	}
	for key := range v.Members() {
		if key != "role" && key != "message" {
			return false
		}
	}
	return v.Has("role") && !v.Get("message").Has("role")
}

func decodeCursorLine(rec *Record, v lazyjson.Value) {
	session := newCodingRows(cursor, "", "")
	session.Partial = true
	session.subagent = rec.File.Folder(1) == "subagents"
	for level := 1; level <= 3; level++ {
		if rec.File.Folder(level) == "agent-transcripts" {
			session.ID, _, _ = strings.Cut(filepath.Base(rec.File.Path), ".")
			session.Scope = rec.File.Folder(level + 1)
		}
	}
	read := turnAt(rec, v, "")
	if origin := chat.OriginOf(v.GetStr("role")); origin != "" {
		read.AddSpoken(origin, &chat.Fields{Content: v.Get("message").Get("content")})
	} else if v.Has("role") {
		read.NoteGap(chat.UnknownRole(v.GetStr("role")))
	}
	read.Finish()
	d := &chat.Dialog{Stamp: read.Stamp}
	for _, m := range read.Messages {
		if m.IsHuman() && addWrapped(d, m.Text, "user_query") {
			continue
		}
		if said, hidden := strings.CutSuffix(m.Text, "[REDACTED]"); hidden && m.IsAgent() { // in place of its reasoning
			m.Text = strings.TrimSpace(said)
			m.Opaque = m.Text == ""
		}
		d.Messages = append(d.Messages, m)
	}
	session.hold(rec.Output, d, "", 0)
}
