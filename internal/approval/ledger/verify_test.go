//go:build unix

package ledger

import (
	"bytes"
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/project/database"
)

func testTampering(t *testing.T, fresh newLocation) {
	location := fresh(t)
	run := func(statement string, args ...any) func(*Ledger) {
		return func(l *Ledger) { must(l.db.Exec(statement, append([]any{l.chain}, args...)...)) }
	}
	// forge writes an approval whose own hash is right.
	forge := func(seq int64) func(*Ledger) {
		return func(l *Ledger) {
			e := entry{Seq: seq, Body: []byte(`{"action":"approve","proposal":"bbbb","actor":"ann@example.invalid"}`)}
			must(l.query(t.Context(), `SELECT hash FROM septet_entries WHERE chain = $1 AND seq = $2`, seq-1).ScanOne(&e.Prev))
			run(`DELETE FROM septet_entries WHERE chain = $1 AND seq = $2`, seq)(l)
			run(`INSERT INTO septet_entries VALUES ($1, $2, 'bbbb', '', $3, $4, $5)`, seq, string(e.Body), e.Prev, e.computeHash())(l)
		}
	}
	pear := database.Pack([]byte("pear"))
	for name, c := range map[string]struct {
		tamper func(*Ledger)
		entry  int64
	}{
		"body":              {run(`UPDATE septet_entries SET body = replace(body, 'ben@', 'cat@') WHERE chain = $1`), 2},
		"hash":              {run(`UPDATE septet_entries SET hash = prev WHERE chain = $1 AND seq = 3`), 3},
		"link":              {run(`UPDATE septet_entries SET prev = hash WHERE chain = $1 AND seq = 4`), 4},
		"refiled":           {run(`UPDATE septet_entries SET proposal = 'bbbb' WHERE chain = $1 AND seq = 3`), 3},
		"moved":             {run(`UPDATE septet_entries SET seq = 9 WHERE chain = $1 AND seq = 2`), 2},
		"first removed":     {run(`DELETE FROM septet_entries WHERE chain = $1 AND seq = 1`), 1},
		"last two removed":  {run(`DELETE FROM septet_entries WHERE chain = $1 AND seq > 3`), 4},
		"head moved back":   {run(`UPDATE septet_chains SET seq = 3 WHERE chain = $1`), 4},
		"text":              {run(`UPDATE septet_texts SET packed = $2 WHERE chain = $1 AND owner = 'bbbb'`, pear), 4},
		"judges":            {run(`UPDATE septet_texts SET packed = $2 WHERE chain = $1 AND owner = ''`, []byte("junk")), 1},
		"forged in place":   {forge(3), 3},
		"forged as last":    {forge(5), 5},
		"forged after last": {forge(6), 6},
		"forged as zeroth":  {forge(0), 1},
	} {
		l := filled(t, location, name)
		c.tamper(l)
		_, err := l.Verify(t.Context(), "")
		if altered, ok := errors.AsType[*AlteredError](err); !ok || altered.Seq != c.entry {
			t.Errorf("%s: got %v, want entry %d", name, err, c.entry)
		}
		refused(t, l.Export(t.Context(), func(any) error { return nil }), "was altered")
		l.Close()
	}
}

func testAnchor(t *testing.T, fresh newLocation) {
	location := fresh(t)
	l := filled(t, location, "jam")
	head := must(l.Verify(t.Context(), "")).Head
	must(add(t, l, "aaaa", step(gate.Rollback, nil)))
	equal(t, "anchor", must(l.Verify(t.Context(), head[:16])).Anchor, 5)

	rewritten := opened(t, location, "rewritten")
	must(add(t, rewritten, "aaaa", review("plum"), step(gate.Approve, nil)))
	_, err := rewritten.Verify(t.Context(), head)
	refused(t, err, "no entry has the hash")
}

func testErase(t *testing.T, fresh newLocation) {
	location := fresh(t)
	l := filled(t, location, "jam")
	earlier := fresh(t)
	private := review("a private title")
	private.Texts["change"] = make([]byte, 20_000) // over several pages, and not to be compressed
	for i := 0; i < len(private.Texts["change"]); {
		i += copy(private.Texts["change"][i:], rand.Text())
	}
	p := must(add(t, l, "dddd", private, step(gate.Approve, nil)))
	copied := opened(t, earlier, "jam")
	unerased := exported(t, l)
	must(copied.Import(t.Context(), "export", strings.NewReader(unerased)))
	packed := database.Pack(private.Texts["change"])
	onDisk := func(location string) bool {
		main, _ := os.ReadFile(location) // a server has neither
		log, _ := os.ReadFile(location + "-wal")
		all := slices.Concat(main, log)
		for i := 0; i+32 < len(packed); i += 500 {
			if bytes.Contains(all, packed[i:i+32]) {
				return true
			}
		}
		return bytes.Contains(all, private.Texts[Title])
	}
	equal(t, "on disk before", onDisk(location), !l.db.Postgres)

	equal(t, "state", must(add(t, l, "dddd", step(gate.Erase, nil))).State(), gate.Approved)
	equal(t, "on disk after", onDisk(location), false)
	must(copied.Import(t.Context(), "export", strings.NewReader(exported(t, l))))
	equal(t, "on the disk of a copy that learnt of it", onDisk(earlier), false)
	must(l.Import(t.Context(), "export", strings.NewReader(unerased)))

	_, err := l.Text(t.Context(), p.History[0], Title)
	equal(t, "its text", err, ErrErased)
	equal(t, "erased entries", must(l.Verify(t.Context(), "")).Erased, 1)
	equal(t, "another's text", must(l.List(t.Context(), Filter{}))[1].Title, "sloe")
}
