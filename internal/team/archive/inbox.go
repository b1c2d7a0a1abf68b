package archive

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/septet/septet/internal/project/database"
)

// The inbox holds parcels: pieces of uploads that have been acknowledged and wait to be scanned.
// These sizes are in bytes, before compression.
const (
	maxBacklog = 64 << 20
	// Each parcel counts as at least minParcel, so that maxBacklog bounds the number of parcels too.
	minParcel = 32 << 10
	// batchBytes is about how much of the inbox, or of the stored spans, is read into memory at once.
	batchBytes = 4 << 20
)

// ErrBacklog means that the inbox is full.
var ErrBacklog = errors.New("too many conversations are waiting to be scanned")

// Receive puts parcels in the inbox. In the same transaction it calls then with the id of the last parcel.
func (a *Archive) Receive(ctx context.Context, parcels [][]byte, then func(tx *sql.Tx, last int64) error) error {
	var backlog int
	if _, err := a.query(ctx, `SELECT coalesce(sum(size), 0) FROM septet_inbox WHERE repository = $1`).ScanOne(&backlog); err != nil {
		return err
	}
	if backlog > maxBacklog {
		return ErrBacklog
	}
	var rows [][]any
	id := time.Now().UnixNano()
	for _, parcel := range parcels {
		id++
		rows = append(rows, []any{a.repository, id, max(len(parcel), minParcel), database.Pack(parcel)})
	}
	return a.db.Transact(ctx, func(tx *sql.Tx) error {
		if err := a.db.Insert(ctx, tx, "septet_inbox", rows, ""); err != nil {
			return err
		}
		return then(tx, id)
	})
}

// IsWaiting reports whether a parcel, or an earlier one, is still in the inbox.
func (a *Archive) IsWaiting(ctx context.Context, id int64) (bool, error) {
	return a.query(ctx, `SELECT 1 FROM septet_inbox WHERE repository = $1 AND id <= $2 LIMIT 1`, id).ScanOne(new(int))
}

// TakeUploads removes the oldest few parcels from the inbox, and returns them in order.
func (w *Writer) TakeUploads() (parcels [][]byte, err error) {
	var ids []Key
	var id Key
	var size, total int
	rows := w.query(w.ctx, `SELECT id, size FROM septet_inbox WHERE repository = $1 ORDER BY id LIMIT $2`, batchBytes/minParcel)
	for range rows.ScanEach(&id, &size) {
		total += size
		if total <= batchBytes || len(ids) == 0 {
			ids = append(ids, id)
		}
	}
	if rows.Err() != nil || len(ids) == 0 {
		return nil, rows.Err()
	}
	query := `SELECT packed FROM septet_inbox WHERE repository = $1 AND id IN ` + sqlList(ids) + ` ORDER BY id`
	parcels, err = database.Column[[]byte](w.query(w.ctx, query))
	if err != nil {
		return nil, err
	}
	for i, packed := range parcels {
		parcels[i], err = database.Unpack(packed)
		if err != nil {
			return nil, err
		}
	}
	return parcels, w.deleteRows("septet_inbox", "id", ids)
}
