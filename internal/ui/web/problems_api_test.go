//go:build unix

package web_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/septet/septet/internal/conversations/trend"
)

// refunds is a log of one customer's conversations. In the first few, the refund fails and the agent says that it worked.
func refunds(count, failing int, at time.Time, version, scope string) string {
	const line = `{"id":"refund-%[1]s-%[2]s-%[3]d","scope":%[2]q,"timestamp":%[4]q,"prompt_version":%[1]q,"messages":[` +
		`{"role":"user","content":"Please refund order A-1042."},` +
		`{"role":"assistant","tool_calls":[{"id":"c1","type":"function","function":{"name":"refund_order","arguments":"{}"}}]},` +
		`{"role":"tool","tool_call_id":"c1","content":%[5]q},{"role":"assistant","content":"Your order has been refunded."}]}` + "\n"
	var log strings.Builder
	for i := range count {
		result := `{"refunded": true}`
		if i < failing {
			result = "Error: the till of " + scope + " is shut"
		}
		fmt.Fprintf(&log, line, version, scope, i, at.Add(time.Duration(i-count)*time.Second).UTC().Format(time.RFC3339), result)
	}
	return log.String()
}

// noonAgo is well inside a UTC day.
func noonAgo(days int) time.Time {
	return time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -days).Add(12 * time.Hour)
}

// risingRefunds is a log in which refunds begin to fail with v2.
func risingRefunds() string {
	return refunds(60, 1, noonAgo(16), "v1", "quince") + refunds(40, 20, noonAgo(2), "v2", "quince") +
		refunds(20, 9, noonAgo(2), "v2", "sloe")
}

func (c *teamServer) problems(query string) (r trend.Report) {
	c.Helper()
	c.check(json.Unmarshal([]byte(c.call(http.StatusOK, c.reader, http.MethodGet, "/api/v1/problems?"+query, "")), &r))
	return r
}

func (c *teamServer) problemOf(rule string) *trend.Problem {
	c.Helper()
	for _, p := range c.problems("").Problems {
		if p.Rule == rule {
			return p
		}
	}
	c.Fatal("no problem is of " + rule)
	return nil
}

// agreesWith checks that the server's figures are those that the command gives for a log.
func (c *teamServer) agreesWith(log string, groupings ...string) {
	c.Helper()
	c.write("same.jsonl", log)
	figures := func(r trend.Report) string {
		for _, p := range r.Problems {
			p.Examples, p.Suspects = nil, nil
		}
		content, _ := json.MarshalIndent([]any{r.Problems, r.Measures, r.By}, "", " ")
		return string(content)
	}
	for _, by := range groupings {
		var local trend.Report
		c.check(json.Unmarshal([]byte(c.run(0, "septet", "problems", "same.jsonl", "--by", by, "--format", "json")), &local))
		if got, want := figures(c.problems("by="+by)), figures(local); got != want || len(local.Problems) == 0 {
			c.Errorf("by %s, the server has\n%s\nand the command\n%s", by, got, want)
		}
	}
}

func TestTheServersProblemsAreTheCommandsThroughRevisionAndErasure(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		c.upload(risingRefunds())
		c.scanned()
		c.agreesWith(risingRefunds(), "week", "day", "prompt_version")
		p.says(c.call(http.StatusOK, c.reader, http.MethodGet, "/api/v1/problems?by=promptVersion", ""), `"status":"rose"`, "till of sloe")
		if recent := c.problems("since=7d"); len(recent.Groups) != 1 || recent.Groups[0].Conversations != 60 {
			t.Errorf("the last week has %v", recent.Groups)
		}
		if early := c.problems("until=7d").Problems[0]; early.Conversations != 1 || early.Examples[0].Conversation != "refund-v1-quince-0" {
			t.Errorf("the time before has %+v", early)
		}
		p.says(c.call(http.StatusUnprocessableEntity, c.reader, http.MethodGet, "/api/v1/problems?by=colour", ""), "prompt_version")
		c.call(http.StatusUnprocessableEntity, c.reader, http.MethodGet, "/api/v1/problems?since=soon", "")

		revised := refunds(60, 1, noonAgo(16), "v1", "quince") + refunds(40, 5, noonAgo(2), "v2", "quince")
		c.upload(revised)
		c.scanned()
		c.team("erase", "sloe")
		c.agreesWith(revised, "week", "prompt_version")
		p.says(c.call(http.StatusOK, c.reader, http.MethodGet, "/api/v1/problems", ""), "till of quince", "!sloe")
		p.says(p.onDisk(db), "!sloe")
		c.team("erase", "quince")
		if left := c.rows("septet_sums") + c.rows("septet_summed") + c.rows("septet_examples"); left > 0 {
			t.Errorf("%d rows are left of nothing", left)
		}
	})
}

func TestAProblemOnTheServerIsMutedFixedAndReturns(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		c := newTeamServer(newProject(t), db)
		c.upload(risingRefunds())
		c.scanned()
		id := c.problemOf("error_as_success").ID
		for _, step := range [][2]string{{"mute", trend.Muted}, {"reopen", ""}, {"fixed", trend.Fixed}} {
			c.call(http.StatusOK, c.reader, http.MethodPost, "/api/v1/problems/"+id[:4]+"/"+step[0], "")
			if p := c.problemOf("error_as_success"); p.Mark != step[1] || p.Returned {
				t.Errorf("after %s: %+v", step[0], p)
			}
		}
		c.call(http.StatusNotFound, c.reader, http.MethodPost, "/api/v1/problems/zzzz/mute", "")
		c.upload(refunds(1, 1, time.Now().Add(-time.Minute), "v3", "fig"))
		for _, failing := range []int{1, 0} { // a revision takes the finding back
			c.upload(refunds(1, failing, time.Now().Add(time.Minute), "v3", "sloe"))
			c.scanned()
			if p := c.problemOf("error_as_success"); p.Returned != (failing == 1) {
				t.Errorf("with %d failing since the fix: %+v", failing, p)
			}
		}
	})
}

func TestTheReleasesConversationsCountTowardsProblems(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		named := p.restore(db)
		c := &teamServer{visitor: p.serve("--db", db).stranger(), db: db, reader: named["holder approver"]}
		c.spec = newSpec(p, c.get(http.StatusOK, "/api/v1/openapi.json"))
		findings := map[string]int{}
		for _, talk := range c.scanned() {
			for rule := range talk.Counts {
				findings[rule]++
			}
		}
		r, counted := c.problems("by=all"), map[string]int{}
		for _, problem := range r.Problems {
			counted[problem.Rule] += problem.Conversations
			c.call(http.StatusOK, c.reader, http.MethodGet, "/api/v1/conversations/"+problem.Examples[0].Key, "")
		}
		if len(counted) == 0 || !maps.Equal(counted, findings) {
			t.Errorf("the problems have %v, and the conversations %v", counted, findings)
		}
	})
}

func TestExpiredConversationsLeaveTheProblems(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		kept := refunds(10, 4, noonAgo(2), "v2", "quince")
		c.upload(refunds(10, 6, noonAgo(16), "v1", "medlar") + kept)
		c.scanned()
		c.team("repository", shop, "--retention-days", "7")
		c.stop()
		p.execute(db, `DELETE FROM river_job`)
		c.visitor = p.serve("--db", db, "--rate", "10000").stranger()
		p.until("the expiry", func() bool { return c.rows("septet_conversations") == 10 })
		c.agreesWith(kept, "week", "prompt_version")
		p.says(c.call(http.StatusOK, c.reader, http.MethodGet, "/api/v1/problems", ""), "!medlar")
	})
}
