//go:build unix

package web_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/septet/septet/internal/project/database"
)

// madeUpKey has the form of a GitHub token. It is put together here so that no scanner takes this file for a leak.
var madeUpKey = "ghp_" + "r8Kq2ZxV7mLp4TnW9sYb3HcJ6dFg1AeU5oXi"

func packed(content string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return out.String()
}

func TestAScanOnTheServerFindsWhatOneHereDoes(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		p.write("more.jsonl", chat("with-a-secret", "", "What is the key?", "It is "+madeUpKey+".")+"{broken\n")
		sender := c.withToken(c.sender)
		sender.run(0, "septet", "scan", exampleLog(), "--dry-run")
		p.says(sender.run(0, "septet", "scan", exampleLog(), "--dry-run", "--server", c.url), "6 conversations", "Nothing was sent")
		if sent := c.scanned(); len(sent) != 0 {
			t.Fatalf("without the flag, or in a dry run, it sent %v", sent)
		}
		for range 2 {
			p.says(sender.run(3, "septet", "scan", exampleLog(), "more.jsonl", "--server", c.url),
				"Sent 7 conversations from 2 files", "more.jsonl:2")
		}
		here, findings := p.run(0, "septet", "scan", exampleLog(), "more.jsonl", "--dry-run", "--format", "jsonl"), 0
		for _, one := range c.scanned() {
			page := c.call(http.StatusOK, c.reader, http.MethodGet, "/api/v1/conversations/"+one.Key, "")
			p.says(page, "!"+madeUpKey)
			for line := range strings.Lines(here) {
				if strings.Contains(line, `"conversation":"`+one.ID+`"`) {
					findings++
					p.says(page, strings.Trim(line, "{}\n"))
				}
			}
		}
		p.says(here, "GitHub")
		p.says(c.call(http.StatusOK, c.reader, http.MethodGet, "/api/v1/trend", ""),
			fmt.Sprintf(`{"conversations":7,"findings":%d,`, findings), fmt.Sprintf(`"findings":%d,`, strings.Count(here, "\n")+1))
		p.says(c.log(), "!teapot", "!shop-2", "!"+c.sender)
	})
}

func TestANewRevisionReplacesAConversationsFindings(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		p.write("rules.yaml", "scan:\n  rules:\n    no_such_rule: {severity: off}\n")
		p.says(c.withToken(c.admin).run(2, "septet", "team", "repository", shop, "--rules", "rules.yaml"), "no_such_rule")
		p.write("rules.yaml", "conversation:\n  forbidden_phrases: [whatever]\n")
		c.team("repository", shop, "--rules", "rules.yaml")
		c.upload(chat("a-long-own-id", "", "Hello", "Whatever."))
		first := c.scanned()
		c.upload(packed(chat("a-long-own-id", "", "Hello", "Good morning.", "Let me speak to a person.", "Of course.")))
		second := c.scanned()
		if len(first) != 1 || len(second) != 1 || first[0].Key != second[0].Key ||
			fmt.Sprint(first[0].Counts, second[0].Counts) != "map[forbidden_phrase:1] map[human_requested:1]" {
			t.Errorf("first %v, then %v", first, second)
		}
		// Ids that each file counts up afresh, and none at all, name different conversations.
		for range 2 {
			for _, id := range []string{"1", ""} {
				c.upload(chat(id, "", "Where is my kettle?", "On its way."))
				c.upload(chat(id, "", "Where is my cup?", "On its way."))
			}
		}
		if all := c.scanned(); len(all) != 5 {
			t.Errorf("want 5: %v", all)
		}
	})
}

func TestABadRequestIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	c := newTeamServer(p, filepath.Join(t.TempDir(), "team.db"))
	huge, good := strings.Repeat(" ", 17<<20), chat("c1", "", "Hi", "Hello")
	for _, bad := range []struct {
		status            int
		path, body, cause string
		headers           []string
	}{
		{400, "/api/v1/conversations", "Dear diary", "any known format", nil},
		{400, "/api/v1/conversations", `{"septet_conversation": {"messages": [{"origin": "ghost"}]}}`, "origin", nil},
		{400, "/api/v1/conversations", packed(good)[:30], "unexpected EOF", nil},
		{400, "/api/v1/conversations", good, "gzip", []string{"Content-Encoding", "gzip"}},
		{413, "/api/v1/conversations", packed(huge), "over 16 MB", nil},
		{413, "/api/v1/conversations", "[" + strings.Repeat("{},", 1<<20), "too many parts", nil},
		{415, "/api/v1/conversations", packed(packed(huge)), "compression", nil},
		{415, "/api/v1/conversations", good, "br", []string{"Content-Encoding", "br"}},
		{400, "/v1/traces", `{"resourceSpans": [`, "cut off", nil},
		{400, "/v1/traces", `{"resourceLogs": []}`, "no export of traces", nil},
		{400, "/v1/traces", "\x0a\xff", "no protobuf", []string{"Content-Type", "application/x-protobuf"}},
		{413, "/v1/traces", packed(huge), "over 16 MB", []string{"Content-Encoding", "gzip"}},
		{415, "/v1/traces", "{}", "http/protobuf", []string{"Content-Type", "application/grpc"}},
		{400, "/api/v1/reviews", "{", "cannot be read", nil},
		{422, "/api/v1/reviews", "{}", "digest", nil},
	} {
		p.says(c.call(bad.status, c.ci, http.MethodPost, bad.path, bad.body, bad.headers...), bad.cause)
	}
	p.says(c.upload(good+"{broken\n"), `"conversations":1`, `"unreadable":1`, `"line":2`)
	if all := c.scanned(); len(all) != 1 {
		t.Errorf("want only the last: %v", all)
	}

	c.visitor = p.serve("--db", c.db, "--rate", "0.01").stranger()
	for range 20 {
		c.call(http.StatusOK, c.ci, http.MethodGet, "/api/v1/me", "")
	}
	c.call(http.StatusTooManyRequests, c.ci, http.MethodGet, "/api/v1/me", "")
	c.call(http.StatusOK, c.sender, http.MethodGet, "/api/v1/me", "")
}

// rows counts what a table holds.
func (c *teamServer) rows(table string) (count int) {
	db, err := database.Open(c.Context(), c.db)
	c.check(err)
	defer db.Close()
	c.check(db.QueryRow("SELECT count(*) FROM " + table).Scan(&count))
	return count
}

func TestErasureTakesOneScopeAndAllOfIt(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		const leaving, staying = "+15550100142", "+15557770142" // which look the same once masked
		p := newProject(t)
		c := newTeamServer(p, db)
		for _, scope := range []string{leaving, staying} {
			c.export(exchange{
				session: "session" + scope,
				scope:   scope,
				trace:   "t" + scope,
				texts:   []string{"Hello", "Good morning."},
			}.spans()...)
			c.upload(chat("chat-"+scope, scope, "My parcel is "+scope[5:8]+"-marmalade", "Noted."))
		}
		p.says(c.team("erase", leaving), "Erased 2 conversations and 1 trace")
		p.says(c.team("erase", leaving), "Nothing is stored")
		if left := c.scanned(); len(left) != 2 || c.rows("septet_spans") != 2 ||
			c.rows("septet_pages") != 2 || c.rows("septet_inbox") != 0 {
			t.Errorf("left: %v, and %d spans", left, c.rows("septet_spans"))
		}
		p.says(c.call(http.StatusOK, c.reader, http.MethodGet, "/api/v1/conversations", "")+p.onDisk(db)+c.log(),
			"777-marmalade", "!010-marmalade", "!"+leaving)
	})
}

func TestConversationsGoWhenTheirPeriodIsOver(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		send := func(days int) {
			name, at := fmt.Sprintf("%d-days-old", days), time.Now().AddDate(0, 0, -days)
			c.export(exchange{session: name, trace: name, at: at, texts: []string{"Hello " + name, "Good morning."}}.spans()...)
			c.export(span{trace: "idle" + name, id: "1", at: at})
			c.upload(strings.Replace(chat("chat-"+name, "", "Hello", "Good morning."), "{", fmt.Sprintf(`{"timestamp": %d,`, at.Unix()), 1))
		}
		send(0)
		send(9)
		if all := c.scanned(); len(all) != 4 {
			t.Fatalf("want 4: %v", all)
		}
		c.team("repository", shop, "--retention-days", "7")
		c.stop()
		c.visitor = p.serve("--db", db, "--rate", "1000").stranger() // the job runs at the start, and then hourly
		p.until("the old ones to go", func() bool { return c.rows("septet_traces") == 2 && c.rows("septet_conversations") == 2 })
		send(8)
		p.says(fmt.Sprint(c.scanned()), " 0-days-old", "chat-0-days-old", "!9-days", "!8-days")
	})
}
