package archive

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/septet/septet/internal/project/database"
)

// Writer changes an archive inside one transaction.
type Writer struct {
	*Archive
	ctx context.Context
	tx  *sql.Tx
	// tallies are added to the stored ones once, at the end. A key has only its Day and Rule.
	tallies map[Tally]Tally
	// days are the sums that are being changed, by dayOf. examples are the rows that go with them, and are not yet stored.
	days     map[int64]*daySums
	examples [][]any
}

// Write does all of some work or none. A repository has one writer at a time, which keeps the tallies exact.
func (a *Archive) Write(ctx context.Context, work func(*Writer) error) error {
	return a.db.TransactLocked(ctx, "archive "+a.repository, func(tx *sql.Tx) error {
		w := &Writer{Archive: a.Of(a.repository), ctx: ctx, tx: tx, tallies: map[Tally]Tally{}}
		w.querier, w.days = tx, map[int64]*daySums{}
		if err := work(w); err != nil {
			return err
		}
		if err := w.writeSums(); err != nil {
			return err
		}
		return w.writeTallies()
	})
}

// Tx returns the transaction, for other work that must happen together with the write or not at all.
func (w *Writer) Tx() *sql.Tx { return w.tx }

// Entries returns the entries of the conversations with these keys. Keys that are not stored are passed over.
func (w *Writer) Entries(keys []Key) ([]Entry, error) { return w.entries(w.ctx, keys) }

// Put stores conversations, each in place of any earlier revision. Of two records with the same key, the later counts.
func (w *Writer) Put(records []*Record, now time.Time) error {
	latest := map[Key]*Record{}
	for _, r := range records {
		latest[r.Key] = r
	}
	replaced, err := w.deleteConversations(slices.Sorted(maps.Keys(latest)))
	if err != nil {
		return err
	}
	if err := w.storeIdentities(latest); err != nil {
		return err
	}
	var conversations, ranks, pages [][]any
	var stored []*Record
	for _, r := range records {
		if latest[r.Key] != r {
			continue
		}
		r.At = r.Start
		if r.At.IsZero() || r.At.After(now) { // a time in the future would escape the retention period
			r.At = cmp.Or(replaced[r.Key].At, now.UTC().Truncate(time.Second))
		}
		entry, _ := json.Marshal(r.Entry) // plain data always encodes
		id := int64(r.Key)
		scope := storable(r.Scope)
		p := r.wholePeriod()
		stored = append(stored, r)
		conversations = append(conversations, []any{
			w.repository, id, int64(r.Revision), sqlBool(r.Mirrored), scope, r.At.Unix(), r.points(),
			r.ruleColumn(), string(entry), int64(r.Thread), int64(r.Owner), p.began, p.ended,
		})
		for rule := range r.findingsByRule() {
			ranks = append(ranks, []any{w.repository, rule, r.points(), id, p.began, scope, p.ended})
		}
		for i, packed := range r.pages {
			pages = append(pages, []any{w.repository, id, i + 1, packed})
		}
		w.count(&r.Entry, r.Start, 1)
	}
	for table, rows := range map[string][][]any{"septet_conversations": conversations, "septet_ranks": ranks, "septet_pages": pages} {
		if err := w.insert(table, rows, ""); err != nil {
			return err
		}
	}
	for batch := range slices.Chunk(stored, indexBatch) {
		if err := w.index(batch); err != nil {
			return err
		}
	}
	return w.addToSums(slices.Collect(maps.Values(latest)), now)
}

// Remove deletes conversations. Their labels stay: a label holds no text, and goes on counting towards its rule's precision.
func (w *Writer) Remove(keys []Key) error {
	if _, err := w.deleteConversations(keys); err != nil {
		return err
	}
	for batch := range slices.Chunk(keys, batchSize) {
		if err := w.deleteRows("septet_readings", "id", batch); err != nil {
			return err
		}
	}
	return w.dropIdentities(keys)
}

// deleteConversations deletes conversations with their pages, words, ranks and counts, and returns the entries of those that existed.
func (w *Writer) deleteConversations(keys []Key) (map[Key]Entry, error) {
	deleted := map[Key]Entry{}
	var ranks [][]any
	for batch := range slices.Chunk(keys, batchSize) {
		entries, err := w.Entries(batch)
		if err != nil {
			return nil, err
		}
		var found []Key
		for _, e := range entries {
			found = append(found, e.Key)
			deleted[e.Key] = e
			for rule := range e.findingsByRule() {
				ranks = append(ranks, []any{w.repository, rule, e.points(), int64(e.Key)})
			}
			w.count(&e, e.Start, -1)
		}
		err = cmp.Or(w.deleteRows("septet_conversations", "id", found), w.deleteRows("septet_pages", "id", found), w.unindex(found))
		if err := cmp.Or(err, w.takeFromSums(found)); err != nil {
			return nil, err
		}
	}
	const deleteRank = `DELETE FROM septet_ranks WHERE repository = $1 AND rule = $2 AND score = $3 AND id = $4`
	return deleted, w.db.Repeat(w.ctx, w.tx, deleteRank, ranks)
}

// keys runs a query whose one column is a key.
func (w *Writer) keys(query string, args ...any) ([]Key, error) {
	return database.Column[Key](w.query(w.ctx, query, args...))
}

// batchOf returns the ids of up to batchSize rows that meet a condition, which takes arg as $2.
func (w *Writer) batchOf(table, where string, arg any) ([]Key, error) {
	return w.keys(fmt.Sprintf(`SELECT id FROM %s WHERE repository = $1 AND %s LIMIT %d`, table, where, batchSize), arg)
}

func (w *Writer) insert(table string, rows [][]any, onConflict string) error {
	return w.db.Insert(w.ctx, w.tx, table, rows, onConflict)
}

// deleteRows deletes the rows of a table that have one of the keys in a column.
func (w *Writer) deleteRows(table, column string, keys []Key) error {
	if len(keys) == 0 {
		return nil
	}
	return w.exec(w.ctx, `DELETE FROM `+table+` WHERE repository = $1 AND `+column+` IN `+sqlList(keys))
}
