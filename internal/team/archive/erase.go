package archive

import (
	"time"
)

// Deleted is what one call of Erase, Expire or DropIdle deleted. Each deletes one batch, so call it until it deletes nothing.
type Deleted struct {
	Conversations, Traces int
	// Threads have lost traces, so their conversations have to be made again.
	Threads []Key
}

// Erase deletes a batch of a scope's conversations, or of the traces of the sessions that the scope took part in.
func (w *Writer) Erase(owner Key) (Deleted, error) {
	const owned = `owner <> 0 AND owner = $2`
	// The scope's own traces go last, since the others are found through them.
	const inOwnedThread = `thread IN (SELECT thread FROM septet_traces WHERE repository = $1 AND ` + owned + `) ORDER BY owner = $2`
	return w.forget(owned, inOwnedThread, int64(owner))
}

// Expire deletes a batch of the conversations or traces that began before a time.
func (w *Writer) Expire(before time.Time) (Deleted, error) {
	// Listing both values of idle lets the database use the index on (idle, at).
	return w.forget(`at < $2`, `idle IN (0, 1) AND at < $2`, before.Unix())
}

// DropIdle deletes a batch of the traces from before a time that are part of no conversation.
func (w *Writer) DropIdle(before time.Time) (Deleted, error) {
	f, err := w.forgetTraces(`idle = 1 AND at < $2`, before.Unix())
	return Deleted{Traces: f.Traces}, err
}

// forget deletes conversations that meet one condition or, once none is left, traces that meet the other. Both take arg as $2.
func (w *Writer) forget(conversations, traces string, arg int64) (Deleted, error) {
	keys, err := w.batchOf("septet_conversations", conversations, arg)
	if err != nil {
		return Deleted{}, err
	}
	if len(keys) > 0 {
		return Deleted{Conversations: len(keys)}, w.Remove(keys)
	}
	return w.forgetTraces(traces, arg)
}

func (w *Writer) forgetTraces(where string, arg int64) (f Deleted, err error) {
	ids, err := w.batchOf("septet_traces", where, arg)
	if err != nil || len(ids) == 0 {
		return f, err
	}
	f.Traces = len(ids)
	f.Threads, err = w.keys(`SELECT DISTINCT thread FROM septet_traces WHERE repository = $1 AND id IN ` + sqlList(ids))
	if err != nil {
		return f, err
	}
	if err := w.deleteRows("septet_spans", "trace", ids); err != nil {
		return f, err
	}
	return f, w.deleteRows("septet_traces", "id", ids)
}
