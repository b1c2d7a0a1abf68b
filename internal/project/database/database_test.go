//go:build unix

package database_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project/database"
	"github.com/septet/septet/internal/project/database/dbtest"
)

func TestBothDatabases(t *testing.T) {
	dbtest.Run(t, map[string]func(*testing.T, string){
		"migrations":         testMigrations,
		"migrations at once": testMigrationsAtOnce,
		"insert":             testInsert,
		"ids sort by bytes":  testIDOrder,
		"a failed write":     testFailedWrite,
		"locked writes":      testLockedWrites,
		"rows":               testRows,
		"errors":             testErrors,
	})
}

const createJars = `CREATE TABLE jars (name {ID} PRIMARY KEY, n BIGINT NOT NULL, label {BYTES}){COMPACT}`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func refused(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want an error with %q", err, words)
	}
}

// openJars returns a database with a table of jars that holds some rows.
func openJars(t *testing.T, location string, rows ...[]any) *database.DB {
	db := dbtest.Open(t, location)
	must(0, db.Migrate(t.Context(), "version", []string{createJars}))
	insert(t, db, rows, "")
	return db
}

func insert(t *testing.T, db *database.DB, rows [][]any, onConflict string) {
	must(0, db.Transact(t.Context(), func(tx *sql.Tx) error { return db.Insert(t.Context(), tx, "jars", rows, onConflict) }))
}

func column[T any](t *testing.T, db *database.DB, query string) []T {
	return must(database.Column[T](db.Select(t.Context(), db, query)))
}

func testMigrations(t *testing.T, location string) {
	ctx := t.Context()
	db := dbtest.Open(t, location)
	version := func() int { return must(db.Version(ctx, db, "version")) }
	const addPlum = `INSERT INTO jars VALUES ('plum', 1, NULL)`

	refused(t, db.Migrate(ctx, "version", []string{createJars, "NONSENSE"}), "NONSENSE")
	equal(t, "version after a first run that failed", version(), 0)
	must(0, db.Migrate(ctx, "version", []string{createJars}))
	refused(t, db.Migrate(ctx, "version", []string{createJars, addPlum, "NONSENSE"}), "NONSENSE")
	equal(t, "version after an upgrade that failed", version(), 1)
	equal(t, "rows after it", column[string](t, db, `SELECT name FROM jars`), nil)

	for range 2 { // running a step twice would fail
		must(0, db.Migrate(ctx, "version", []string{createJars, addPlum}))
	}
	refused(t, db.Migrate(ctx, "version", []string{createJars}), "its schema is version 2, and this one knows 1")
	equal(t, "version", version(), 2)
	equal(t, "rows", column[string](t, db, `SELECT name FROM jars`), []string{"plum"})
}

func testMigrationsAtOnce(t *testing.T, location string) {
	var runs sync.WaitGroup
	for range 8 {
		db := dbtest.Open(t, location)
		runs.Go(func() {
			if err := db.Migrate(t.Context(), "version", []string{createJars}); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	equal(t, "the version table", column[int](t, dbtest.Open(t, location), `SELECT version FROM version`), []int{1})
}

func testInsert(t *testing.T, location string) {
	var rows [][]any
	var want []string
	for i := range 256*2 + 64 + 3 { // on PostgreSQL, batches of four sizes
		rows = append(rows, []any{fmt.Sprint("jar", i), i, database.Pack([]byte("a\x00label"))})
		want = append(want, fmt.Sprint("jar", i, "=", i))
	}
	db := openJars(t, location, rows...)
	equal(t, "rows", column[string](t, db, `SELECT name || '=' || n FROM jars ORDER BY n`), want)
	equal(t, "a label", string(must(database.Unpack(column[[]byte](t, db, `SELECT label FROM jars LIMIT 1`)[0]))), "a\x00label")

	insert(t, db, [][]any{{"jar5", 1000, nil}, {"new", 2000, nil}}, `ON CONFLICT (name) DO UPDATE SET n = jars.n + excluded.n`)
	equal(t, "after a conflict", column[int](t, db, `SELECT n FROM jars WHERE n >= 1000 ORDER BY n`), []int{1005, 2000})
}

func testIDOrder(t *testing.T, location string) {
	db := openJars(t, location, []any{"ab", 0, nil}, []any{"a~", 0, nil}, []any{"a_c", 0, nil}, []any{"B", 0, nil})
	equal(t, "names", column[string](t, db, `SELECT name FROM jars ORDER BY name`), []string{"B", "a_c", "ab", "a~"})
}

func testFailedWrite(t *testing.T, location string) {
	db := openJars(t, location, []any{"plum", 1, nil})
	mistake := problem.New("out of sugar", "buy some")
	err := db.Transact(t.Context(), func(tx *sql.Tx) error {
		must(tx.Exec(`DELETE FROM jars`))
		return mistake
	})
	equal(t, "an error with a hint comes back as it is", errors.Is(err, mistake), true)
	equal(t, "rows", column[string](t, db, `SELECT name FROM jars`), []string{"plum"})
}

// testLockedWrites has each writer read a number and write it back increased, which loses updates unless they take turns.
func testLockedWrites(t *testing.T, location string) {
	const writers, each = 4, 10
	first := openJars(t, location, []any{"plum", 0, nil})
	increase := func(tx *sql.Tx) error {
		var n int
		if err := tx.QueryRow(`SELECT n FROM jars`).Scan(&n); err != nil {
			return err
		}
		_, err := tx.Exec(`UPDATE jars SET n = $1`, n+1)
		return err
	}
	var all sync.WaitGroup
	for range writers {
		db := dbtest.Open(t, location)
		all.Go(func() {
			for range each {
				if err := db.TransactLocked(t.Context(), "jars", increase); err != nil {
					t.Error(err)
				}
			}
		})
	}
	all.Wait()
	equal(t, "the count", column[int](t, first, `SELECT n FROM jars`), []int{writers * each})
}

func testRows(t *testing.T, location string) {
	ctx := t.Context()
	db := openJars(t, location, []any{"fig", 1, []byte(`{"Name": "fig"}`)}, []any{"plum", 2, []byte(`{"N": 2}`)})
	type jar struct {
		Name string
		N    int
	}
	selectAll := func() *database.Rows { return db.Select(ctx, db, `SELECT name, n FROM jars ORDER BY n`) }
	all := must(database.Collect(selectAll(), func(j *jar) []any { return []any{&j.Name, &j.N} }))
	equal(t, "collected", all, []jar{{Name: "fig", N: 1}, {Name: "plum", N: 2}})
	decoded := must(database.JSONColumn[jar](db.Select(ctx, db, `SELECT label FROM jars ORDER BY n`)))
	equal(t, "decoded", decoded, []jar{{Name: "fig"}, {N: 2}})

	n := -1
	equal(t, "a row that is not there", must(db.Select(ctx, db, `SELECT n FROM jars WHERE name = $1`, "sloe").ScanOne(&n)), false)
	equal(t, "its target", n, -1)

	var name string
	for range selectAll().ScanEach(&name, &n) {
		if name == "fig" {
			break
		}
	}
	equal(t, "where the loop was left", name, "fig")
	equal(t, "connections in use after that", db.Stats().InUse, 0)
}

func testErrors(t *testing.T, location string) {
	db := openJars(t, location, []any{"plum", 1, nil})
	for _, query := range []string{`SELECT n FROM crocks`, `SELECT name FROM jars`} { // the second fails in scanning
		_, err := database.Column[int](db.Select(t.Context(), db, query))
		_, isFailure := errors.AsType[database.Failure](err)
		fault, _ := errors.AsType[*text.Error](err)
		if !isFailure || fault.File != db.Name || fault.Hint == "" {
			t.Errorf("%s: got %#v, want a Failure that names the database and has a hint", query, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := database.Column[int](db.Select(ctx, db, `SELECT n FROM jars`))
	equal(t, "a cancellation comes back as it is", errors.Is(err, context.Canceled), true)
}

func TestScrubLeavesNoDeletedBytes(t *testing.T) {
	location := dbtest.File(t)
	db := openJars(t, location, []any{"a private recipe", 1, nil})
	onDisk := func() bool {
		log, _ := os.ReadFile(location + "-wal") // there may be none
		return bytes.Contains(append(must(os.ReadFile(location)), log...), []byte("a private recipe"))
	}
	must(db.Exec(`DELETE FROM jars`))
	equal(t, "once deleted", onDisk(), true)
	must(0, db.Scrub(t.Context()))
	equal(t, "once scrubbed", onDisk(), false)
}

func TestKeepPrivate(t *testing.T) {
	for before, after := range map[os.FileMode]os.FileMode{0o644: 0o640, 0o664: 0o660, 0o666: 0o666} {
		location := dbtest.File(t)
		db := openJars(t, location)
		files := []string{location, location + "-wal", location + "-shm"}
		for _, name := range files {
			must(0, os.Chmod(name, before))
		}
		db.KeepPrivate()
		for _, name := range files {
			equal(t, name, must(os.Stat(name)).Mode(), after)
		}
	}
}

func TestEmptyCreatesNoFile(t *testing.T) {
	location := dbtest.File(t)
	db := must(database.Empty(location))
	defer db.Close()
	must(0, db.Migrate(t.Context(), "version", []string{createJars}))
	equal(t, "rows", column[int](t, db, `SELECT count(*) FROM jars`), []int{0})
	_, err := os.Stat(location)
	equal(t, "the file is missing", errors.Is(err, os.ErrNotExist), true)
}
