package archive

import (
	"cmp"
	"iter"
	"slices"

	"github.com/septet/septet/internal/project/database"
)

// Thread is the spans of the traces that belong together: one part of a session, or a single trace that has no session.
type Thread struct {
	Key Key
	// Owner is the owner of one of its traces, or 0.
	Owner  Key
	packed [][]byte
}

// Spans yields the Data of each span.
func (t Thread) Spans(yield func([]byte, error) bool) {
	for _, packed := range t.packed {
		if !yield(database.Unpack(packed)) {
			return
		}
	}
}

// Threads yields the threads with these keys, in batches that fit in memory. A thread that has no spans left is yielded too.
func (w *Writer) Threads(keys []Key) iter.Seq2[[]Thread, error] {
	return func(yield func([]Thread, error) bool) {
		for rest := range slices.Chunk(keys, batchSize) {
			sizes, err := w.threadSizes(rest)
			if err != nil {
				yield(nil, err)
				return
			}
			for len(rest) > 0 {
				var count, size int
				for count < len(rest) && size < batchBytes {
					size += sizes[rest[count]]
					count++
				}
				if !yield(w.readThreads(rest[:count])) {
					return
				}
				rest = rest[count:]
			}
		}
	}
}

func (w *Writer) threadSizes(keys []Key) (map[Key]int, error) {
	sizes := map[Key]int{}
	var key Key
	var size int
	rows := w.query(w.ctx, `SELECT thread, size FROM septet_traces WHERE repository = $1 AND thread IN `+sqlList(keys))
	for range rows.ScanEach(&key, &size) {
		sizes[key] += size
	}
	return sizes, rows.Err()
}

func (w *Writer) readThreads(keys []Key) ([]Thread, error) {
	threads := make([]Thread, len(keys))
	for i, key := range keys {
		threads[i].Key = key
	}
	var key, owner Key
	var packed []byte
	// CROSS JOIN makes SQLite start from the traces.
	rows := w.query(w.ctx, `SELECT t.thread, t.owner, s.packed FROM septet_traces t CROSS JOIN septet_spans s
		WHERE t.repository = $1 AND t.thread IN `+sqlList(keys)+` AND s.repository = $1 AND s.trace = t.id ORDER BY s.trace, s.id`)
	for range rows.ScanEach(&key, &owner, &packed) {
		t := &threads[slices.Index(keys, key)]
		t.packed = append(t.packed, packed)
		t.Owner = cmp.Or(t.Owner, owner)
	}
	return threads, rows.Err()
}

// HasAnswer reports whether some span's reply has this fingerprint.
func (w *Writer) HasAnswer(answer uint64) (bool, error) {
	const query = `SELECT id FROM septet_spans WHERE repository = $1 AND answer <> 0 AND answer = $2 LIMIT 1`
	return w.query(w.ctx, query, int64(answer>>1)).ScanOne(new(Key))
}

// ConversationsOf returns the keys of the conversations that were made from these threads.
func (w *Writer) ConversationsOf(threads []Thread) ([]Key, error) {
	var keys []Key
	for _, t := range threads {
		keys = append(keys, t.Key)
	}
	return w.keys(`SELECT id FROM septet_conversations WHERE repository = $1 AND thread <> 0 AND thread IN ` + sqlList(keys))
}
