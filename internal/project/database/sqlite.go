package database

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	lite "modernc.org/sqlite/lib"

	"github.com/septet/septet/internal/base/problem"
)

// sqliteCode returns SQLite's extended code for an error, or 0.
func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code()
	}
	return 0
}

func (db *DB) openFile(ctx context.Context, name string) error {
	name, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	// A write takes the lock as it begins, so that what it checked cannot change.
	options := url.Values{"_txlock": {"immediate"}, "_pragma": {"busy_timeout(30000)", "secure_delete(on)", "synchronous(full)"}}
	path := "/" + strings.TrimPrefix(filepath.ToSlash(name), "/") // on Windows it starts with a drive
	address := url.URL{Scheme: "file", OmitHost: true, Path: path, RawQuery: options.Encode()}
	db.DB, err = sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	// Even a reader needs SQLite's log and the log's index, which are files beside this one. A first read shows whether
	// they can be made. If not, the file is opened again, read-only.
	err = db.QueryRowContext(ctx, `SELECT count(*) FROM sqlite_schema`).Scan(new(int))
	var readOnly string
	switch sqliteCode(err) {
	case lite.SQLITE_IOERR_SHMSIZE, lite.SQLITE_IOERR_SHMOPEN:
		readOnly = "&mode=ro&readonly_shm=1" // which keeps the index in memory, and still reads the log
		db.DiskFull = Failure{problem.InFile(db.Name, "its disk is full", "free some space; until then it can only be read")}
	case lite.SQLITE_READONLY_DIRECTORY, lite.SQLITE_CANTOPEN:
		if log, err := os.Stat(name + "-wal"); err == nil && log.Size() > 0 {
			return nil // the file is not whole without its log, so the first query fails
		}
		readOnly = "&mode=ro&immutable=1"
	default:
		return nil
	}
	_ = db.Close() // nothing was written
	db.DB, err = sql.Open("sqlite", address.String()+readOnly)
	return err
}

// useWAL turns on the write-ahead log, which lets readers work during a write.
// It retries, because SQLite does not wait for this lock by itself.
func (db *DB) useWAL(ctx context.Context) (err error) {
	for range 1000 {
		_, err = db.ExecContext(ctx, `PRAGMA journal_mode = WAL`)
		if sqliteCode(err)&0xff != lite.SQLITE_BUSY {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	return err
}

// KeepPrivate takes away other users' access to a SQLite file, leaving its owner's and its group's.
// A file that others may write to was opened up on purpose, and is left alone.
func (db *DB) KeepPrivate() {
	if db.Postgres {
		return
	}
	for _, name := range []string{db.Name, db.Name + "-wal", db.Name + "-shm"} {
		if info, err := os.Stat(name); err == nil && info.Mode()&0o002 == 0 {
			_ = os.Chmod(name, info.Mode()&^0o007) // only its owner can, and some file systems have no modes
		}
	}
}

// Scrub takes all that was deleted out of a SQLite file and its log. It rewrites the whole file, since
// secure_delete misses the copies that rows leave when they move between pages. Writers wait meanwhile.
// PostgreSQL has no such step that a running server can afford.
func (db *DB) Scrub(ctx context.Context) error {
	if db.Postgres {
		return nil
	}
	_, err := db.ExecContext(ctx, `VACUUM`)
	if err == nil {
		err = db.emptyLog(ctx)
	}
	if err != nil {
		return problem.New(
			"the text was deleted, but its bytes are still in the database's file: "+err.Error(),
			"repeat this once no other program is reading the database, and its disk has room for two copies of it")

	}
	return nil
}

// emptyLog moves SQLite's log into the file and truncates it.
// It retries for a while, because SQLite waits for readers but not for another connection's checkpoint.
func (db *DB) emptyLog(ctx context.Context) error {
	for started := time.Now(); time.Since(started) < 10*time.Second; time.Sleep(50 * time.Millisecond) {
		var busy, frames, moved int
		err := db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &frames, &moved)
		if err != nil || busy == 0 {
			return err
		}
	}
	return errors.New("another program is still reading them")
}
