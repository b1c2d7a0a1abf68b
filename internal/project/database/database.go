// Package database opens the SQLite file or the PostgreSQL server in which Septet keeps its state, and hides
// the few ways in which the two differ. The packages that own tables write SQL that suits both.
//
// Start at Open. An owner of tables then calls Migrate, reads with Select, and writes inside Transact.
package database

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	lite "modernc.org/sqlite/lib"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
)

// DB is an open database. It is safe for concurrent use, also by other processes.
type DB struct {
	*sql.DB
	// Name is the database's location, without any password.
	Name     string
	Postgres bool
	// DiskFull is set if the disk is full, so that the file could be opened only for reading. It is the error for any write.
	DiskFull error
}

// IsServer reports whether a location is a PostgreSQL URL rather than a file.
func IsServer(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// Open opens a PostgreSQL URL or a SQLite file, which it creates if need be. Its errors are *text.Error.
func Open(ctx context.Context, location string) (db *DB, err error) {
	db = &DB{Name: location, Postgres: IsServer(location)}
	switch {
	case db.Postgres:
		err = db.connect(location)
	case strings.Contains(location, "://"):
		scheme, _, _ := strings.Cut(location, "://")
		return nil, problem.New("a ledger cannot be kept in "+scheme+"://", "give a file's path, or a postgres:// URL")
	default:
		err = db.openFile(ctx, location)
	}
	if err != nil {
		return nil, db.Explain(err)
	}
	return db, nil
}

// Empty returns a database in memory. It stands in for a file that does not exist, so that reading creates nothing.
func Empty(name string) (db *DB, err error) {
	db = &DB{Name: name}
	db.DB, err = sql.Open("sqlite", ":memory:")
	if err == nil {
		db.SetMaxOpenConns(1) // each connection would have a database of its own
	}
	return db, db.Explain(err)
}

func (db *DB) connect(location string) error {
	config, err := pgx.ParseConfig(location)
	if err != nil { // its message may quote the password
		return problem.New(
			"the ledger's URL cannot be read",
			"write postgres://USER:PASSWORD@HOST:PORT/DATABASE, with special characters percent-encoded")

	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 5 * time.Second
	}
	setUp := stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		// Whoever has waited for a lock must see what its holder wrote, whatever the server's default isolation.
		// No query here runs long enough to gain from being compiled.
		_, err := conn.Exec(ctx, `SET default_transaction_isolation = 'read committed'; SET jit = off`)
		return err
	})
	db.Name = "postgres://" + config.Host + "/" + config.Database
	db.DB = stdlib.OpenDB(*config, setUp)
	return nil
}

// Explain turns a driver's error into a Failure that names the database and the next step.
// It returns nil, a cancellation, and an error that has a hint already, as they are.
func (db *DB) Explain(err error) error {
	_, hasHint := errors.AsType[*text.Error](err)
	if err == nil || hasHint || errors.Is(err, context.Canceled) {
		return err
	}
	hint := "check the permissions and the free space, or name another place with --db"
	code := sqliteCode(err)
	switch {
	case code == lite.SQLITE_READONLY && db.DiskFull != nil:
		return db.DiskFull
	case code == lite.SQLITE_NOTADB, code == lite.SQLITE_CORRUPT:
		hint = "it is no ledger, or is damaged, and was left as it is; name another with --db, and import your last export"
	case db.Postgres:
		hint = "check that the server is running, and the URL in --db or SEPTET_DB"
	}
	return Failure{problem.InFile(db.Name, err.Error(), hint)}
}

// Failure is the error for a database that did not do what was asked, as when it is down or full.
type Failure struct{ error }

// Unwrap returns the *text.Error, which has the cause and the hint.
func (f Failure) Unwrap() error { return f.error }
