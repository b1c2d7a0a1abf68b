package format

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/assemble"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/logfile"
	"github.com/septet/septet/internal/conversations/transcript/stream"
)

const csv = "csv"

// A table has one message in each row.
func init() {
	Register(Format{
		Names:    []string{csv},
		Evidence: Likely,
		Opens:    func(head string) bool { return layoutOf(head) != nil },
		Read:     readTable,
		NearMiss: missingColumn,
	})
}

type table struct {
	*layout
	*Reader
	// lastID is the latest conversation id, which merged cells leave out of the rows below.
	lastID string
	// unread are the columns that would hold words or calls, but are not read.
	unread []unreadColumn
}

func readTable(r *Reader, s *stream.Stream) {
	t := table{layout: layoutOf(s.Head), Reader: r}
	t.learnFromRows(s.Head)
	t.findUnreadColumns()
	r.Out.Format = csv
	if t.twilio {
		r.Out.Format = twilio
	}
	body := func(yield func(int, string) bool) {
		for number, line := range r.Lines(s) {
			if number > t.headerLine && !yield(number, line) {
				return
			}
		}
	}
	for row := range tableRows(body, t.separator) {
		t.readRow(row)
	}
}

func (t *table) readRow(row tableRow) {
	filled := len(row.cells)
	for filled > 0 && row.at(filled-1) == "" {
		filled--
	}
	lastNeeded := max(t.index[textColumn], t.index[speakerColumn])
	if t.twilio {
		lastNeeded = max(lastNeeded, t.index[toColumn], t.index[directionColumn])
	}
	width := len(t.header.cells)
	switch {
	case row.unclosed:
		t.brokenRow(row, unclosedQuote, unclosedQuoteHint)
	case filled == 0, t.repeatsHeader(row):
	case filled > width:
		cause := fmt.Sprintf("the row has %d cells and the header %d", filled, width)
		t.brokenRow(row, cause, "put quotes around text that holds the separator")
	case len(row.cells) <= lastNeeded:
		cause := fmt.Sprintf("the row has %s and the header %d", text.Count(len(row.cells), "cell"), width)
		t.brokenRow(row, cause, "the row is cut off, or is not part of the table")
	case t.twilio:
		t.readTwilioRow(row)
	default:
		t.readMessageRow(row)
	}
}

func (t *table) repeatsHeader(row tableRow) bool {
	return t.cell(row, textColumn) == t.cell(t.header, textColumn) && t.cell(row, speakerColumn) == t.cell(t.header, speakerColumn)
}

func (t *table) readTwilioRow(row tableRow) {
	m := twilioMessage{
		from: t.cell(row, fromColumn), to: t.cell(row, toColumn), direction: t.cell(row, directionColumn),
		status: t.cell(row, statusColumn), sid: t.cell(row, sidColumn), media: t.cell(row, mediaColumn),
	}
	m.Text = t.cell(row, textColumn)
	m.Line = row.line
	m.Time, m.Swapped = t.timeOf(row)
	if m.hold(t.Out) {
		t.Out.Records++
	}
}

func (t *table) readMessageRow(row tableRow) {
	speaker, said := t.cell(row, speakerColumn), t.cell(row, textColumn)
	role := speakerOrigin(speaker)
	origin := cmp.Or(role, t.namedSpeaker)
	if origin == "" || speaker == "" {
		cause := "cannot tell whether the speaker " + logfile.Quote(speaker) + " is the user or the agent"
		t.Out.Fault(row.line, cause, "write user or assistant in the speaker column")
		isNoFooter := speaker != "" || t.cell(row, conversationColumn) != "" || !t.has(conversationColumn) && t.timeCells(row) != nil
		if said != "" && isNoFooter {
			t.holdGap(row, cause)
		}
		return
	}
	var d chat.Dialog
	d.Stamp.Line = row.line
	d.Stamp.Time, d.Stamp.Swapped = t.timeOf(row)
	switch origin {
	case message.Human:
		if m := d.AddHuman(said, false); m != nil && role == "" {
			m.Speaker = speaker
		}
	case message.Tool:
		d.Append(origin, said).ToolName = t.cell(row, toolColumn)
	default:
		d.Append(origin, said)
	}
	d.NoteGap(t.lossIn(row, origin))
	d.Finish()
	t.lastID = t.conversationID(row)
	t.Out.Records++
	t.Out.HoldRow(t.place(row, d.Messages...))
}

// conversationID undoes the ".0" that a spreadsheet adds to a number.
func (t *table) conversationID(row tableRow) string {
	return cmp.Or(strings.TrimSuffix(t.cell(row, conversationColumn), ".0"), t.lastID)
}

// place puts a row's messages in their conversation, and returns the arguments for holding them.
func (t *table) place(row tableRow, messages ...message.Message) (key string, order int64, r *assemble.Row) {
	conversation := t.conversationID(row)
	r = &assemble.Row{Messages: messages, Format: csv, Channel: message.Chat, Scope: t.cell(row, scopeColumn), Endless: conversation == ""}
	id := cmp.Or(conversation, r.Scope)
	r.ID = cmp.Or(id, t.Out.File.Path)
	order = r.TimeOrder()
	if turn, err := strconv.Atoi(t.cell(row, turnColumn)); err == nil && conversation != "" {
		order = int64(turn) + 1
	}
	for _, columns := range [...][]int{t.others, t.labels, t.index[statusColumn : statusColumn+1]} {
		for _, i := range columns {
			r.Fields.Add(t.header.at(i), row.at(i))
		}
	}
	for _, i := range t.labels {
		if id == "" && row.at(i) != "" {
			r.Labels = append(r.Labels, chat.Label{Name: t.header.at(i), Value: row.at(i)})
		}
	}
	return t.Out.Key(id), order, r
}

func (t *table) timeCells(row tableRow) (written []string) {
	for _, i := range t.times {
		if cell := row.at(i); cell != "" {
			written = append(written, cell)
		}
	}
	return written
}

func (t *table) timeOf(row tableRow) (time.Time, time.Duration) {
	written := t.timeCells(row)
	at, swapped := t.Out.FirstTime(written, row.line)
	if at.IsZero() && len(written) > 0 {
		cause := logfile.Quote(written[0]) + " is not a date and time, so the row keeps its place and has none"
		t.Out.Doubt(row.line, cause, "write times as 2026-03-04 15:02:11")
	}
	return at, swapped
}
