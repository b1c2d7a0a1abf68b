//go:build unix

package web_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/septet/septet/internal/project/database"
	"github.com/septet/septet/internal/testkit"
)

func TestAWebhookIsToldOfVerdictsSecurityEventsAndCriticalFindings(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		var mu sync.Mutex
		var verifier *standardwebhooks.Webhook
		var told []string
		failed := false
		receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			body, _ := io.ReadAll(r.Body)
			if err := verifier.Verify(body, r.Header); err != nil {
				t.Error(err)
			} else if !failed {
				failed = true
				w.WriteHeader(http.StatusBadGateway)
			} else {
				told = append(told, string(body))
			}
		}))
		defer receiver.Close()
		mu.Lock()
		verifier, _ = standardwebhooks.NewWebhook(p.find(c.team("repository", shop, "--webhook", receiver.URL), `(whsec_\w+)`))
		mu.Unlock()
		p.says(c.team("list", "--format", "json"), "!whsec_")

		p.change("leak", "Use the token "+madeUpKey+".")
		id := c.withToken(c.ci).review(1)
		c.withToken(c.approver).run(0, "septet", "gate", "reject", id)
		for range 2 {
			c.withToken(c.sender).run(0, "septet", "scan", exampleLog(), "--server", c.url)
			c.scanned()
		}
		p.until("every delivery", func() bool { return c.rows("river_job WHERE kind = 'webhook' AND state <> 'completed'") == 0 })
		mu.Lock()
		defer mu.Unlock()
		if len(told) != 4 {
			t.Errorf("want 4: %v", told)
		}
		p.says(strings.Join(told, "\n"), "proposal.reviewed", "proposal.security_event", "proposal.decided",
			"conversation.critical_finding", id, "error_as_success", "!refunded", "!"+madeUpKey)
	})
}

func TestNobodyApprovesBeforeTheServersModelHasRead(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		var calls atomic.Int32
		asked, answer := make(chan struct{}, 100), make(chan struct{})
		model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			calls.Add(1)
			asked <- struct{}{}
			<-answer
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(object{"choices": []object{{
				"message":       object{"role": "assistant", "content": `{"findings": []}`},
				"finish_reason": "stop",
			}}})
		}))
		defer model.Close()
		release := sync.OnceFunc(func() { close(answer) })
		defer release()
		p := newProject(t).with("OPENAI_API_KEY=made-up")
		c := newTeamServer(p, db, "--model", "openai/stand-in", "--model-url", model.URL)
		p.change("kind", "Thank the customer.")
		p.says(c.call(http.StatusOK, c.ci, http.MethodPost, "/api/v1/reviews", c.submission()), `"verdict":"incomplete"`)
		<-asked
		c.withToken(c.approver).run(2, "septet", "gate", "approve")
		release()
		c.withToken(c.ci).review(0)
		before := calls.Load()
		c.withToken(c.ci).review(0)
		c.withToken(c.approver).run(0, "septet", "gate", "approve")
		if calls.Load() != before {
			t.Error("the same change was read again")
		}
	})
}

// whileNothingIsScanned holds the repository's lock, so that what is sent waits in the inbox.
func (c *teamServer) whileNothingIsScanned(work func()) {
	db, err := database.Open(c.Context(), c.db)
	c.check(err)
	defer db.Close()
	locked := false
	err = db.TransactLocked(c.Context(), "archive "+shop, func(*sql.Tx) error {
		locked = true
		work()
		return nil
	})
	if !locked { // a later error is no fault, since the work may end the database
		c.check(err)
	}
}

func TestNothingAcknowledgedIsLostWithACopyOrTheDatabase(t *testing.T) {
	t.Parallel()
	p, postgres := newProject(t), testkit.Postgres(t)
	c := newTeamServer(p, postgres.URL)
	doomed, survivor := c.visitor, p.serve("--db", postgres.URL, "--rate", "10000").stranger()
	send := func(from, to int) {
		for i := from; i < to; i++ {
			c.upload(chat(fmt.Sprint("conversation-", i), "", "Let me speak to a person.", "One moment."))
		}
	}
	c.whileNothingIsScanned(func() {
		send(0, 20)
		if waiting := c.rows("septet_inbox"); waiting != 20 {
			t.Errorf("%d wait in the inbox", waiting)
		}
		p.check(doomed.cmd.Process.Kill())
		_ = doomed.cmd.Wait()
		postgres.Crash()
	})
	c.visitor = survivor
	c.call(http.StatusOK, "", http.MethodGet, "/healthz", "")
	c.call(http.StatusServiceUnavailable, "", http.MethodGet, "/readyz", "")
	p.says(c.call(http.StatusServiceUnavailable, c.sender, http.MethodPost, "/api/v1/conversations", chat("refused", "", "Hi", "Hello")),
		"cannot reach its database", "!septet-pg")
	p.check(postgres.Start())
	p.until("readiness", func() bool {
		response, _ := c.try("", http.MethodGet, "/readyz", "")
		return response.StatusCode == http.StatusOK
	})
	c.withToken(c.sender).run(0, "septet", "scan", exampleLog(), "--conversation", "shop-1", "--server", c.url)
	p.until("the inbox to empty", func() bool { return c.rows("septet_inbox") == 0 })
	p.says(c.call(http.StatusOK, c.reader, http.MethodGet, "/api/v1/trend", ""), `{"conversations":21,"findings":20,`)
}

func TestAFullInboxRefusesMoreUntilItHasBeenScanned(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	c := newTeamServer(p, testkit.Postgres(t).URL)
	c.whileNothingIsScanned(func() {
		for i := range 5 {
			c.upload(chat(fmt.Sprint("conversation-", i), "", "Hello", strings.Repeat("so ", 14<<20/3)))
		}
		p.says(c.call(http.StatusServiceUnavailable, c.sender, http.MethodPost, "/api/v1/conversations",
			chat("refused", "", "Hi", "Hello")), "waiting to be scanned")
	})
	c.scanned()
	c.upload(chat("taken-at-last", "", "Hi", "Hello"))
	if all := c.scanned(); len(all) != 6 {
		t.Errorf("want 6: %v", all)
	}
}
