//go:build unix

package web_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/septet/septet/internal/project/database"
)

// restore loads the dump of a database that the release wrote, and returns what its opening comments name.
func (p project) restore(location string) map[string]string {
	db, err := database.Open(p.Context(), location)
	p.check(err)
	defer db.Close()
	name := "testdata/2e434d6.sqlite.sql"
	if db.Postgres {
		name = "testdata/2e434d6.postgres.sql"
	}
	dump, err := os.ReadFile(name)
	p.check(err)
	_, err = db.Exec(string(dump))
	p.check(err)
	named := map[string]string{}
	for _, line := range regexp.MustCompile(`(?m)^-- (\w+ \w+) (\S+)$`).FindAllStringSubmatch(string(dump), -1) {
		named[line[1]] = line[2]
	}
	return named
}

// releasedLog is the log that the dumps were made from. Each of its conversations is known by one of releasedWords.
func (p project) releasedLog() string {
	log, err := os.ReadFile("testdata/2e434d6.jsonl")
	p.check(err)
	return string(log)
}

var releasedWords = []string{"quince", "damson", "medlar", "find_order"}

func TestTheReleasesTeamDatabaseOpensWhole(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		named := p.restore(db)
		c := &teamServer{visitor: p.serve("--db", db, "--rate", "10000").stranger(), db: db}
		c.admin, c.ci, c.approver, c.reader = named["holder admin"], named["holder ci"], named["holder approver"], named["holder approver"]
		c.spec = newSpec(p, c.get(http.StatusOK, "/api/v1/openapi.json"))

		p.says(c.team("list"), shop, other, "admin@example.invalid", "approver:voice", "ap@example.invalid", "revoked")
		c.call(http.StatusUnauthorized, named["holder lost"], http.MethodGet, "/api/v1/me", "")
		person := c.withToken(c.approver)
		person.run(0, "septet", "ledger", "verify", "--head", named["chain head"])
		p.says(person.run(0, "septet", "gate", "list", "--all"), "emergency at 100%", "7963143e41bc  ready", "[superseded]", "rejected")
		p.says(person.run(0, "septet", "gate", "show", "34d423f07c74", "--verbose"), "Thank the customer.", "Reads well.", "at 1%_internal")
		p.says(person.run(0, "septet", "gate", "advance", "34d423f07c74"), "5%_low_risk")
		person.run(0, "septet", "gate", "approve", "7963143e41bc")

		p.check(os.Mkdir(filepath.Join(p.dir, "logs"), 0o755))
		p.write("logs/chat.jsonl", p.releasedLog())
		for range 3 { // as it was, and then with its log sent again
			if all := c.scanned(); len(all) != 5 {
				t.Fatalf("want 5: %v", all)
			}
			for _, word := range append(releasedWords, "moment") {
				p.says(c.call(http.StatusOK, c.reader, http.MethodGet, named["sent "+word], ""), word, `aria-pressed="true">Wrong`)
			}
			c.withToken(c.ci).run(0, "septet", "scan", "logs", "--server", c.url)
		}
	})
}

func TestTheReleasesLinksAndMarksOutlastARotationDuringTheUpgrade(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t).with("SEPTET_REPOSITORY=example.invalid/laptop")
		named := p.restore(db)
		p.execute(db, `DELETE FROM septet_tokens`) // which leaves one person's database
		p.check(os.Mkdir(filepath.Join(p.dir, "logs"), 0o755))
		p.write("logs/chat.jsonl.1", p.releasedLog())
		p.write("logs/chat.jsonl", corrected("", "sloe")+corrected("", "cherry")+corrected("7", "fig"))
		for range 2 {
			v := p.serve("--db", db, "--logs", "logs").signIn()
			v.lists(7)
			for _, word := range releasedWords {
				p.says(v.get(http.StatusOK, named["followed "+word]), word, "chat.jsonl.1", `aria-pressed="true">Right`)
			}
			v.stop()
		}
	})
}

func (p project) execute(location, statement string) {
	db, err := database.Open(p.Context(), location)
	p.check(err)
	defer db.Close()
	_, err = db.Exec(statement)
	p.check(err)
}
