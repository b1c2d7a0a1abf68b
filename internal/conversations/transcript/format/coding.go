package format

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/assemble"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
	"github.com/septet/septet/internal/conversations/transcript/timestamp"
)

// This file has what the sessions of coding agents have in common.

// codingHistory is what the sessions read so far have held. A fork or a subagent starts with a copy of its parent's messages.
type codingHistory struct {
	messages assemble.RecentSet
	// roots has, for the id of each fork, that of the session which it stems from.
	roots map[string]string
}

// add notes messages that stand at a place which ids name, and reports whether they have been read before.
func (h *codingHistory) add(messages []message.Message, ids ...string) bool {
	var parts []string
	for _, m := range messages {
		parts = append(parts, m.Text, m.CallID)
		for _, call := range m.Calls {
			parts = append(parts, call.ID, call.Name)
		}
	}
	return h.messages.Add(assemble.Fingerprint(append(parts, ids...)...))
}

func codingSession(r *Reader, format, id string) assemble.Builder {
	c := message.Conversation{ID: id, File: r.Out.File.Path, Format: format, Channel: message.Coding, Live: true}
	return assemble.Builder{Producer: r.Producer, Conversation: c}
}

// codingDialog returns a dialog for one line of a session.
func codingDialog(rec *Record, v lazyjson.Value) chat.Dialog {
	return chat.Dialog{Stamp: message.Message{Line: rec.Line, Time: timestamp.Parse(v.GetStr("timestamp"))}}
}

// codingRows passes on the turns of a session one by one, to be joined after the last file.
// It suits a log whose sessions are spread over files, are mixed in one, or are written twice.
type codingRows struct {
	// Row has what the session's rows share. If ID is "", the session is named by its file.
	assemble.Row
	// subagent means that another agent writes in the user's place.
	subagent bool
}

func newCodingRows(format, id, scope string) codingRows {
	return codingRows{Row: assemble.Row{Format: format, Channel: message.Coding, ID: strings.Clone(id), Scope: scope}}
}

// hold finishes a turn, and passes it on. Turns with the same id count once. With an order of 0 they stay as they were read.
func (s *codingRows) hold(out *assemble.Output, d *chat.Dialog, id string, order int64) {
	out.Found(s.Format)
	d.Finish()
	if len(d.Messages) == 0 {
		return
	}
	for i := range d.Messages {
		if m := &d.Messages[i]; s.subagent && m.IsHuman() {
			m.Origin = message.Harness
		}
	}
	row := s.Row
	row.Messages, row.Usage, row.Unique = d.Messages, d.Usage, id
	key := out.Key(row.ID)
	row.ID = cmp.Or(row.ID, out.File.Path)
	out.HoldRow(key, order, &row)
}

// turnAt returns a dialog for the turn v, which may be a part of its record.
func turnAt(rec *Record, v lazyjson.Value, at string) *chat.Dialog {
	d := new(chat.Dialog)
	d.Stamp.Line = rec.LineOf(v)
	d.Stamp.Time, d.Stamp.Swapped = rec.Time(at, d.Stamp.Line)
	return d
}

// cutTag returns what stands between the first opening of a tag and its last closing, and the text around them.
func cutTag(s, tag string) (inside, around string, found bool) {
	before, rest, found := strings.Cut(s, "<"+tag+">")
	end := strings.LastIndex(rest, "</"+tag+">")
	if !found || end < 0 {
		return "", s, false
	}
	return strings.TrimSpace(rest[:end]), strings.TrimSpace(before + rest[end+len("</>")+len(tag):]), true
}

// addWrapped adds a text of which the user wrote only what is in one of some tags. It does nothing if there is no such tag.
func addWrapped(d *chat.Dialog, s string, tags ...string) (found bool) {
	for _, tag := range tags {
		if own, around, found := cutTag(s, tag); found {
			if around != "" {
				d.Append(message.Harness, around)
			}
			d.Append(message.Human, own).Opaque = own == ""
			return true
		}
	}
	return false
}

// noteExitCode marks the result of a command that ran and failed, in the words that other agents' logs have for it.
func noteExitCode(result *message.Message, code int) {
	if code > 0 {
		result.Text = "Exit code " + strconv.Itoa(code) + "\n" + result.Text
		result.Failed = true
	}
}

// argumentsOf writes as JSON the arguments of a call that a log has in another form.
func argumentsOf[T string | json.RawMessage](arguments map[string]T) string {
	var written strings.Builder
	encoder := json.NewEncoder(&written)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(arguments) // they are texts, or JSON that has been parsed
	return strings.TrimSpace(written.String())
}

// projectOf returns the last name in a path from any system.
func projectOf(folder string) string {
	folder = strings.TrimRight(folder, `/\`)
	return strings.Clone(folder[strings.LastIndexAny(folder, `/\`)+1:])
}

// usageSince returns by how much a running total has grown.
func usageSince(before, now message.Usage) message.Usage {
	now.Calls = max(0, now.Calls-before.Calls)
	now.InputTokens = max(0, now.InputTokens-before.InputTokens)
	now.CachedTokens = max(0, now.CachedTokens-before.CachedTokens)
	now.OutputTokens = max(0, now.OutputTokens-before.OutputTokens)
	return now
}
