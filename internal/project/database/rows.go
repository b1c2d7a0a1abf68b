package database

import (
	"context"
	"database/sql"
	"encoding/json"
	"strconv"

	"github.com/jackc/pgx/v5"
)

// Rows is the result of a query. Read it once, with ScanEach, ScanOne, Collect or Column.
type Rows struct {
	db   *DB
	rows *sql.Rows
	err  error
}

// Select runs a query. If the query fails, reading its Rows returns the error.
func (db *DB) Select(ctx context.Context, q Querier, query string, args ...any) *Rows {
	rows, err := q.QueryContext(ctx, query, args...)
	return &Rows{db: db, rows: rows, err: err}
}

// SelectReplanned is Select for a query whose best plan depends on its arguments. PostgreSQL would otherwise settle on one plan.
func (db *DB) SelectReplanned(ctx context.Context, query string, args ...any) *Rows {
	if db.Postgres {
		args = append([]any{pgx.QueryExecModeCacheDescribe}, args...)
	}
	return db.Select(ctx, db, query, args...)
}

// ScanEach is for a range loop, whose body runs after each row has been scanned into the targets.
// Check Err after the loop. Inside a transaction, the body must not run another query.
func (r *Rows) ScanEach(targets ...any) func(yield func() bool) {
	return func(yield func() bool) {
		if r.err != nil {
			return
		}
		defer r.rows.Close()
		for r.rows.Next() {
			r.err = r.rows.Scan(targets...)
			if r.err != nil || !yield() {
				return
			}
		}
		r.err = r.rows.Err()
	}
}

// Err returns the error, if any, that ended ScanEach.
func (r *Rows) Err() error { return r.db.Explain(r.err) }

// ScanOne reads a result that has at most one row. If it has none, the targets keep their values.
func (r *Rows) ScanOne(targets ...any) (found bool, err error) {
	for range r.ScanEach(targets...) {
		found = true
	}
	return found, r.Err()
}

// Collect returns a T for each row. Fields gives the parts of a T into which the columns are scanned.
func Collect[T any](r *Rows, fields func(*T) []any) (all []T, err error) {
	var row T
	for range r.ScanEach(fields(&row)...) {
		all = append(all, row)
	}
	return all, r.Err()
}

// Column returns the values of a result that has one column.
func Column[T any](r *Rows) ([]T, error) {
	return Collect(r, func(value *T) []any { return []any{value} })
}

// JSONColumn decodes the values of a result that has one column, of JSON. With no rows, the slice is empty and not nil.
func JSONColumn[T any](r *Rows) ([]T, error) {
	all := []T{}
	var content []byte
	for range r.ScanEach(&content) {
		var value T
		if err := json.Unmarshal(content, &value); err != nil {
			return nil, r.db.Explain(err)
		}
		all = append(all, value)
	}
	return all, r.Err()
}

// Args collects the arguments of a statement that is built piece by piece.
type Args []any

// Bind adds an argument and returns its placeholder.
func (a *Args) Bind(value any) string {
	*a = append(*a, value)
	return "$" + strconv.Itoa(len(*a))
}
