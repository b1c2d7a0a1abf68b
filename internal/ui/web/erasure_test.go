//go:build unix

package web_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/septet/septet/internal/testkit"
)

// mixedLog is a log of many conversations whose opening words are "stays" or "leaves". It takes this many for
// SQLite to move rows between pages, which leaves copies of them behind.
func mixedLog(leavingSince time.Time) (log string, staying int) {
	random := rand.New(rand.NewPCG(1, 2))
	var lines strings.Builder
	for i := range 6000 {
		word, at := "leaves", leavingSince
		if random.IntN(2) == 0 {
			word, at = "stays", time.Now()
			staying++
		}
		line := chat(fmt.Sprint("conversation-", i), "who-"+word, "Quince "+word+strings.Repeat(" too", random.IntN(30)), "Noted.")
		fmt.Fprintf(&lines, `{"timestamp": %d, %s`, at.Unix(), line[1:])
	}
	return lines.String(), staying
}

func TestExpiredTextLeavesSQLiteWhileTheServerRuns(t *testing.T) {
	t.Parallel()
	p, db := newProject(t), filepath.Join(t.TempDir(), "team.db")
	c := newTeamServer(p, db)
	log, staying := mixedLog(time.Now().AddDate(0, 0, -9))
	c.upload(log)
	c.scanned()
	c.team("repository", shop, "--retention-days", "7")
	c.stop()
	expiries := func() int { return c.rows("river_job WHERE kind = 'retention' AND state = 'completed'") }
	p.execute(db, `DELETE FROM river_job`)
	c.visitor = p.serve("--db", db).stranger()
	p.until("the expiry", func() bool { return expiries() > 0 })
	if left := strings.Count(p.onDisk(db), "leaves"); left > 0 || c.rows("septet_conversations") != staying {
		t.Errorf("expired text is on the disk %d times, and %d conversations are left", left, c.rows("septet_conversations"))
	}
}

func TestErasedTextLeavesSQLiteAtOnce(t *testing.T) {
	t.Parallel()
	p, db := newProject(t), filepath.Join(t.TempDir(), "team.db")
	c := newTeamServer(p, db)
	log, _ := mixedLog(time.Now())
	c.upload(log)
	c.team("erase", "who-leaves")
	if left := strings.Count(p.onDisk(db), "leaves"); left > 0 {
		t.Errorf("erased text is on the disk %d times", left)
	}
	for _, name := range []string{db, db + "-wal"} {
		info, err := os.Stat(name)
		p.check(err)
		if info.Mode().Perm()&0o007 != 0 {
			t.Errorf("every user of the machine can read %s", name)
		}
	}
}

func TestErasedTextLeavesPostgreSQLsTablesAsTheManualSays(t *testing.T) {
	t.Parallel()
	p, db := newProject(t), testkit.Postgres(t).URL
	c := newTeamServer(p, db)
	log, _ := mixedLog(time.Now())
	c.upload(log)
	c.team("erase", "who-leaves")
	c.stop()
	isInFileAfter := func(statement string) bool {
		p.execute(db, statement)
		p.execute(db, `CHECKPOINT`)
		const file = `pg_read_binary_file(pg_relation_filepath('septet_conversations'))`
		return c.rows(`(SELECT 1) AS one WHERE position('leaves'::bytea IN `+file+`) > 0`) > 0
	}
	manual, err := os.ReadFile(filepath.Join(testkit.Root(), "docs/ledger.md"))
	p.check(err)
	if !isInFileAfter(`VACUUM`) {
		t.Error("a plain vacuum is enough, and the manual says that it is not")
	}
	if isInFileAfter(p.find(string(manual), "run `(VACUUM.*?)`")) {
		t.Error("the manual's statement left erased text in the table's file")
	}
}
