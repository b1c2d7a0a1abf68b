package archive

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/septet/septet/internal/conversations/transcript"
	"github.com/septet/septet/internal/project/database"
)

// trace is a row of septet_traces: what is known of a trace so far. Any of its spans, often the last, may name its session.
type trace struct {
	id, session, part, owner, size, at int64
	// idle means that the trace has nothing yet to add to a conversation.
	idle bool
}

// thread returns the key of the Thread that the trace belongs to.
func (t *trace) thread() Key {
	if t.session == 0 {
		return Key(t.id)
	}
	return KeyOf(t.session, t.part)
}

// Each new span has the conversation of its whole thread made again. To bound that work,
// a session continues in a new part once its latest part reaches either of these limits.
const (
	partSize   = 16 << 20
	partTraces = 1000
)

// AddSpans stores the spans that are new, and returns the threads whose conversations have to be made again.
func (w *Writer) AddSpans(spans []transcript.Span, now time.Time) ([]Key, error) {
	var ids []Key
	var spanRows [][]any
	byTrace := map[Key][]transcript.Span{}
	for _, s := range spans {
		id := KeyOf("trace", s.Trace)
		if byTrace[id] == nil {
			ids = append(ids, id)
		}
		byTrace[id] = append(byTrace[id], s)
		spanRows = append(spanRows, []any{w.repository, int64(id), int64(KeyOf(s.ID)), int64(s.Answer >> 1), database.Pack(s.Data)})
	}
	if err := w.insert("septet_spans", spanRows, "ON CONFLICT DO NOTHING"); err != nil {
		return nil, err
	}
	stored, err := w.readTraces(ids)
	if err != nil {
		return nil, err
	}

	changed := map[Key]bool{}
	var traces, newInSession []*trace
	for _, id := range ids {
		t := cmp.Or(stored[id], &trace{id: int64(id), at: now.Unix(), idle: true})
		traces = append(traces, t)
		if !t.idle {
			changed[t.thread()] = true // the trace may be about to leave this thread
		}
		hadSession := t.session != 0
		t.add(byTrace[id])
		if !hadSession && t.session != 0 {
			newInSession = append(newInSession, t)
		}
	}
	if err := w.assignParts(newInSession); err != nil {
		return nil, err
	}

	var rows [][]any
	for _, t := range traces {
		rows = append(rows, []any{w.repository, t.id, t.session, t.part, int64(t.thread()), t.owner, t.size, t.at, sqlBool(t.idle)})
		if !t.idle {
			changed[t.thread()] = true
		}
	}
	const replace = `ON CONFLICT (repository, id) DO UPDATE SET session = excluded.session, part = excluded.part,
		thread = excluded.thread, owner = excluded.owner, size = excluded.size, at = excluded.at, idle = excluded.idle`
	return slices.Sorted(maps.Keys(changed)), w.insert("septet_traces", rows, replace)
}

// WithKeys replaces a span's session and scope, which may be phone numbers, by their keys.
func WithKeys(s transcript.Span) transcript.Span {
	if s.Session != "" {
		s.Key = int64(KeyOf("session", s.Session))
	}
	s.Owner = cmp.Or(s.Owner, int64(OwnerOf(s.Scope)))
	s.Session, s.Scope = "", ""
	return s
}

func (t *trace) add(spans []transcript.Span) {
	for _, s := range spans {
		s = WithKeys(s)
		t.size += int64(len(s.Data))
		t.owner = cmp.Or(t.owner, s.Owner)
		t.session = cmp.Or(t.session, s.Key)
		if !s.Start.IsZero() {
			t.at = min(t.at, s.Start.Unix())
		}
		if s.HasMessages || s.Key != 0 {
			t.idle = false
		}
	}
}

func (w *Writer) readTraces(ids []Key) (map[Key]*trace, error) {
	const query = `SELECT id, session, part, owner, size, at, idle FROM septet_traces WHERE repository = $1 AND id IN `
	traces := map[Key]*trace{}
	for batch := range slices.Chunk(ids, batchSize) {
		var t trace
		rows := w.query(w.ctx, query+sqlList(batch))
		for range rows.ScanEach(&t.id, &t.session, &t.part, &t.owner, &t.size, &t.at, &t.idle) {
			traces[Key(t.id)] = new(t)
		}
		if rows.Err() != nil {
			return nil, rows.Err()
		}
	}
	return traces, nil
}

// assignParts puts each trace in the latest part of its session, or starts a new part if that one is full.
func (w *Writer) assignParts(traces []*trace) error {
	type part struct{ number, traces, size int64 }
	latest := map[int64]part{} // by session
	for _, t := range traces {
		latest[t.session] = part{}
	}
	for sessions := range slices.Chunk(slices.Collect(maps.Keys(latest)), batchSize) {
		var session int64
		var p part
		rows := w.query(w.ctx, `SELECT session, part, count(*), sum(size) FROM septet_traces
			WHERE repository = $1 AND session <> 0 AND session IN `+sqlList(sessions)+` GROUP BY session, part ORDER BY part`)
		for range rows.ScanEach(&session, &p.number, &p.traces, &p.size) {
			latest[session] = p
		}
		if rows.Err() != nil {
			return rows.Err()
		}
	}
	for _, t := range traces {
		p := latest[t.session]
		if p.traces >= partTraces || p.size >= partSize {
			p = part{number: p.number + 1}
		}
		t.part = p.number
		p.traces++
		p.size += t.size
		latest[t.session] = p
	}
	return nil
}
