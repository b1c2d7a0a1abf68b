package format

import (
	"iter"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/transcript/assemble"
	"github.com/septet/septet/internal/conversations/transcript/stream"
)

// Reader reads the files of one run, one after the other. The present file is Out.File.
type Reader struct {
	*assemble.Producer
	// OnlyScope, if set, is the one scope that the run is about. A format may use it to spare itself work.
	OnlyScope string

	// mappings are a team's, and own has their formats.
	mappings []*mapping
	own      []*Format
	state    map[any]any
}

// State returns the one value of type T in which a format keeps what it learns from file to file. It starts as zero.
func State[T any](r *Reader) *T {
	if r.state == nil {
		r.state = map[any]any{}
	}
	key := (*T)(nil) // equal only for equal types
	if r.state[key] == nil {
		r.state[key] = new(T)
	}
	return r.state[key].(*T)
}

// ExportHint is the next step for a file of columns.
const ExportHint = "export it as JSON Lines instead"

// unreadKinds are the files that people take for logs, by their first bytes.
var unreadKinds = []struct{ magic, kind, hint string }{
	{"PAR1", "a Parquet file", ExportHint},
	{"ARROW1", "an Arrow file", ExportHint},
	{"SQLite format 3", "a SQLite database", "export its messages as JSON Lines or CSV"},
	{"PK\x03\x04", "a zip archive or a workbook", "unpack it, or save the sheet as CSV"},
	{"\xd0\xcf\x11\xe0", "an Excel workbook", "save the sheet as CSV"},
	{"BZh9", "compressed with bzip2", "pipe it through bzcat"},
	{"\xfd7zXZ", "compressed with xz", "pipe it through xzcat"},
	{"version https://git-lfs", "a Git LFS pointer", "run git lfs pull"},
}

// Read tells the format of the present file from its text, and reads it.
func (r *Reader) Read(s *stream.Stream) {
	const cannotRead = "no conversation can be read: "
	head := strings.TrimSpace(s.Head)
	for _, k := range unreadKinds {
		if strings.HasPrefix(head, k.magic) {
			r.Out.Explain(cannotRead+"this is "+k.kind, k.hint)
			return
		}
	}
	switch {
	case len(s.Head) > 262 && s.Head[256:262] == "\x00ustar":
		r.Out.Explain(cannotRead+"this is a tar archive", "unpack it, and name the folder")
		return
	case head == "" || head == "[]" || head == "{}":
		r.Out.File.Blank = s.Err == nil
		return
	case strings.Contains(head, "\x00"): // reading goes on, since a crash may have padded a log
		r.Out.Explain(cannotRead+text.ErrBinary.Error(), text.EncodingHint)
	}
	for _, m := range r.mappings {
		if l := m.layoutIn(s.Head); l != nil {
			m.readTable(r, s, l)
			return
		}
	}
	for _, f := range formats {
		if head[0] != '{' && f.Opens != nil && f.Opens(s.Head) {
			f.Read(r, s)
			return
		}
	}
	if pieces := s.JSON(); pieces != nil {
		r.readJSON(pieces)
		return
	}
	offer := draftTableMapping(s.Head)
	if offer != "" {
		offer = MappingHint + offer
	}
	for _, f := range formats {
		if f.NearMiss != nil {
			if cause, hint := f.NearMiss(head); cause != "" {
				r.Out.Explain(cause, strings.TrimSuffix(hint+", or "+offer, ", or "))
			}
		}
	}
	if offer != "" {
		r.Out.Explain(NoKnownFormat, offer)
	}
}

// pieceOverhead is roughly the memory that a line or a record takes beside its text, in bytes.
const pieceOverhead = 48

// readJSON decodes records itself until the file's format is known. Unless that needs its records in order,
// the rest goes to the workers in chunks.
func (r *Reader) readJSON(pieces iter.Seq[stream.Piece]) {
	const maxUnknown = 5000 // records, before a file that nobody named is given up
	var chunk []stream.Piece
	var size, unknown int
	rec := &Record{reader: r, own: r.own}
	for p := range pieces {
		if rec.formatKnown && rec.follower == nil {
			chunk = append(chunk, p)
			size += len(p.Text) + pieceOverhead
			if size < r.Limits.Chunk {
				continue
			}
			r.submit(chunk, size)
			chunk = make([]stream.Piece, 0, len(chunk))
			size = 0
			if r.Stopped() {
				return
			}
			continue
		}
		rec.Output = r.Out
		rec.read(p)
		rec.isPastFirst = true
		r.Out.Size += len(p.Text)
		if !rec.formatKnown {
			unknown++
		} else if rec.follower == nil {
			r.Flush()
			rec = &Record{formatKnown: true} // lets go of a parser that may be large
		}
		if !r.Proceed() || unknown > maxUnknown && !r.Out.File.Named {
			return
		}
	}
	if len(chunk) > 0 {
		r.submit(chunk, size)
	}
	if rec.follower != nil {
		rec.follower.Finish()
	}
}

func (r *Reader) submit(chunk []stream.Piece, size int) {
	r.Submit(assemble.NewOutput(r.Out.File), size, func(out *assemble.Output) {
		rec := &Record{Output: out, formatKnown: true, own: r.own}
		for _, p := range chunk {
			rec.read(p)
		}
	})
}

// Lines yields the number and the text of each line, and reports those that cannot be read.
func (r *Reader) Lines(s *stream.Stream) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for p := range s.Lines() {
			r.Out.Size += pieceOverhead
			line, ok := r.Out.Decode(p)
			if ok && (!yield(p.Line, line) || !r.Proceed()) {
				return
			}
		}
	}
}
