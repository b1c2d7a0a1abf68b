package format

import (
	"cmp"
	"strconv"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/assemble"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

const messageLines = "message-lines"

// A record is one message.
func init() {
	Register(Format{Names: []string{messageLines}, Evidence: Weak, Claims: chat.IsMessage, Decode: decodeMessageLine})
}

func decodeMessageLine(rec *Record, v lazyjson.Value) {
	d := chat.Dialog{Report: &rec.Report}
	d.Stamp.Line = rec.Line
	d.Stamp.Time, d.Stamp.Swapped = rec.RecordTime(v, rec.Line)
	d.Add(v, "")
	d.Finish()
	if len(d.Messages) == 0 {
		return
	}
	h := chat.HeadingOf(v)
	row, key := rec.rowFor(h)
	row.Messages = d.Messages
	row.Usage = d.Usage
	row.Fields.AddRecord(v, "role", "content")
	if h.Scope == "" && h.Session == "" {
		row.Format = cmp.Or(d.Dialect, row.Format)
		row.Labels = chat.LabelsOf(v)
	}
	rec.HoldRow(key, row.TimeOrder(), row)
}

// rowFor returns an empty row for a message with a heading, and its key. Without an id, the message's conversation is
// that of its user, or else its whole list or file.
func (rec *Record) rowFor(h chat.Heading) (row *assemble.Row, key string) {
	row = &assemble.Row{Format: messageLines, Channel: message.Chat, Scope: h.Scope, ID: cmp.Or(h.Session, h.Scope)}
	if row.ID != "" {
		row.Endless = h.Session == ""
		return row, rec.Key(row.ID)
	}
	row.ID = rec.File.Path + ":" + strconv.Itoa(max(1, rec.listLine))
	return row, rec.FileKey(strconv.Itoa(rec.listLine))
}
