package format

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/conversations/transcript/assemble"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
	"github.com/septet/septet/internal/conversations/transcript/stream"
)

// UnknownRecord is the cause of the fault for a record that no format claims.
const UnknownRecord = "the record is in no known format"

const repairHint = "repair or remove the record"

// Record says where the JSON being decoded stands in its file, and takes what comes of it. It is reused for the next.
type Record struct {
	*assemble.Output
	// Line is that of the value being decoded.
	Line int
	// listLine is that of the top-level array around the value, or 0.
	listLine int
	// nth tells apart the conversations that share a line.
	nth int

	parser lazyjson.Parser
	text   string
	// multiline means that text has several lines. They were last counted up to offset, which is on offsetLine.
	multiline          bool
	offset, offsetLine int

	// own are the formats of a team's mappings.
	own []*Format
	// isPastFirst means that the file's first record has been read. A mapping is drafted only from that.
	isPastFirst bool
	// formatKnown means that some record of the file has been claimed.
	formatKnown bool
	// reader is set only on the producer's goroutine, where a follower can be started.
	reader   *Reader
	follower Follower
	followed *Format
	// takeSpan, if set, gets each span in place of the output.
	takeSpan func(*assemble.Span)
}

// read decodes the JSON values of a piece.
func (rec *Record) read(p stream.Piece) {
	decoded, ok := rec.Decode(p)
	if !ok {
		return
	}
	rec.listLine, rec.nth = p.List, p.Nth
	for rec.text = strings.Trim(decoded, " \t\n\x00\x1e"); rec.text != ""; rec.nth++ {
		rec.Line = p.Line
		rec.offset, rec.offsetLine = 0, p.Line
		rec.multiline = strings.Contains(rec.text, "\n")
		v, rest, err := rec.parser.Parse(rec.text)
		switch {
		case errors.Is(err, lazyjson.ErrCutOff):
			rec.Fault(p.Line, err.Error(), "if the log is still being written, read it again later")
			return
		case err != nil:
			rec.Fault(p.Line, err.Error(), repairHint)
			return
		case !rec.dispatch(v.Embedded(), 0):
			rec.reportUnknown(v.Embedded(), p.Line)
			return
		}
		rec.text = strings.TrimLeft(rest, ", ")
	}
}

// dispatch gives v to the format that claims it, or else looks for records inside it. It reports whether it found any.
func (rec *Record) dispatch(v lazyjson.Value, depth int) bool {
	f := formatOf(v, rec.own...)
	// A session holds many types of bookkeeping, and each release adds more.
	if rec.follower != nil && (f == nil || f.Evidence == Weak) && v.Has(cmp.Or(rec.followed.LaterKey, "type")) {
		f = rec.followed
	}
	if f == nil {
		return depth < maxEnvelopes && rec.unwrap(v, depth)
	}
	if f.Follow != nil && !rec.formatKnown {
		rec.follower = f.Follow(rec.reader)
		rec.followed = f
	}
	rec.formatKnown = true
	rec.Line = rec.LineOf(v)
	unreadable := rec.Unreadable
	switch {
	case f.Follow == nil:
		f.Decode(rec, v)
	case f == rec.followed:
		rec.follower.Decode(rec, v)
	default:
		rec.Fault(rec.Line, "a "+f.Names[0]+" record in a file of another format", "keep sessions in files of their own")
	}
	if rec.Unreadable == unreadable {
		rec.Records++
	}
	rec.Claimed = cmp.Or(rec.Claimed, f.Names[0])
	return true
}

// LineOf returns the line on which a part of the record starts.
func (rec *Record) LineOf(v lazyjson.Value) int {
	if !rec.multiline || !v.IsFrom(&rec.parser) {
		return rec.Line
	}
	at := v.Offset()
	if at >= rec.offset {
		rec.offsetLine += strings.Count(rec.text[rec.offset:at], "\n")
	} else {
		rec.offsetLine -= strings.Count(rec.text[at:rec.offset], "\n")
	}
	rec.offset = at
	return rec.offsetLine
}

// Place names a conversation that has no id by where the record stands.
func (rec *Record) Place() string {
	place := rec.File.Path + ":" + strconv.Itoa(rec.Line)
	if rec.nth > 0 && !rec.multiline {
		place += "#" + strconv.Itoa(rec.nth+1)
	}
	return place
}

// AddSpan passes on a span that was read from the record.
func (rec *Record) AddSpan(s *assemble.Span) {
	if rec.takeSpan != nil {
		rec.takeSpan(s)
	} else {
		rec.HoldSpan(cmp.Or(s.Trace, s.Session, rec.Place()), rec.Line, s)
	}
}
