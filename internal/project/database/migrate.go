package database

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/septet/septet/internal/base/problem"
)

// A migration writes {ID}, {BYTES} and {COMPACT} where the two databases need different words.
// A line that starts with {SQLITE} or {POSTGRES} is a comment to the other.
var (
	sqliteTypes = strings.NewReplacer("{ID}", "TEXT", "{BYTES}", "BLOB", "{COMPACT}", " WITHOUT ROWID", "{SQLITE}", "", "{POSTGRES}", "--")
	// Ids are searched by their start, which needs the order of bytes. Columns that are
	// compared have to agree in this, or no index is used.
	postgresTypes = strings.NewReplacer("{ID}", `TEXT COLLATE "C"`, "{BYTES}", "BYTEA", "{COMPACT}", "", "{SQLITE}", "--", "{POSTGRES}", "")
)

func (db *DB) hasTable(ctx context.Context, q Querier, table string) (bool, error) {
	query := `SELECT 1 FROM sqlite_schema WHERE name = $1`
	if db.Postgres {
		query = `SELECT 1 FROM pg_tables WHERE tablename = $1 AND schemaname = current_schema()`
	}
	return db.Select(ctx, q, query, table).ScanOne(new(int))
}

// Version returns how many migrations have been applied, as a version table says, or 0 if there is no such table.
func (db *DB) Version(ctx context.Context, q Querier, table string) (version int, err error) {
	if exists, err := db.hasTable(ctx, q, table); err != nil || !exists {
		return 0, err
	}
	err = q.QueryRowContext(ctx, `SELECT version FROM `+table).Scan(&version)
	return version, err
}

// Migrate applies the migrations that a version table has not counted yet. It takes the lock and
// every step in one transaction, so that many first runs at once, or one that is
// killed, leave a whole schema or none. A newer schema is refused untouched.
func (db *DB) Migrate(ctx context.Context, table string, migrations []string) error {
	current := func(q Querier) (int, error) {
		version, err := db.Version(ctx, q, table)
		if err == nil && version > len(migrations) {
			err = problem.InFile(
				db.Name,
				fmt.Sprintf("a newer Septet wrote this ledger: its schema is version %d, and this one knows %d",
					version, len(migrations)),
				"upgrade Septet; the ledger was left as it is")

		}
		return version, db.Explain(err)
	}
	if version, err := current(db); err != nil || version == len(migrations) {
		return err
	}
	types := postgresTypes
	if !db.Postgres {
		types = sqliteTypes
		if err := db.useWAL(ctx); err != nil {
			return db.Explain(err)
		}
	}
	return db.TransactLocked(ctx, "migration", func(tx *sql.Tx) error {
		version, err := current(tx)
		if err != nil {
			return err
		}
		var steps []string
		if version == 0 {
			steps = []string{`CREATE TABLE ` + table + ` (version INTEGER NOT NULL)`, `INSERT INTO ` + table + ` VALUES (0)`}
		}
		steps = append(steps, migrations[version:]...)
		steps = append(steps, fmt.Sprintf(`UPDATE %s SET version = %d`, table, len(migrations)))
		_, err = tx.ExecContext(ctx, types.Replace(strings.Join(steps, ";\n")))
		return err
	})
}
