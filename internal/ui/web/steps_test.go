//go:build unix

package web_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
)

// history returns the actions that people have taken on a proposal.
func (p project) history(id string) string {
	p.Helper()
	var shown struct {
		History []struct{ Action, Actor string }
	}
	p.check(json.Unmarshal([]byte(p.run(0, "septet", "gate", "show", id, "--format", "json")), &shown))
	var actions []string
	for _, step := range shown.History {
		if step.Actor != "" {
			actions = append(actions, step.Action)
		}
	}
	return strings.Join(actions, " ")
}

// oneClickSteps counts the buttons that would record a step if a stray click fell on them.
func (b browser) oneClickSteps() int {
	b.Helper()
	const visible = `[...document.querySelectorAll('button[name="action"]')].filter(button => button.checkVisibility()).length`
	count, err := chromedp.Run(b.ctx, chromedp.Evaluate[int](visible))
	b.check(err)
	return count
}

func TestADoubleClickIsOneStep(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t).with("SEPTET_DB=" + db)
		p.change("kind", "Thank the customer.")
		id := p.review(0)
		b := p.as(approver).serve().browse()
		want := ""
		for _, action := range []string{"approve", "advance", "advance", "advance", "advance"} {
			b.open("/proposals/" + id)
			if count := b.oneClickSteps(); count != 1 {
				t.Errorf("besides %s, %d steps do not ask first", action, count-1)
			}
			button := `document.querySelector('[value="` + action + `"]')`
			middle := `(box => [box.x + 20, box.y + box.height/2])(` + button + `.getBoundingClientRect())`
			at, err := chromedp.Run(b.ctx, chromedp.Evaluate[[2]float64](middle))
			p.check(err)
			b.load(chromedp.MouseClickXY(at[0], at[1]))
			if count := b.oneClickSteps(); count != 0 {
				t.Errorf("after %s, a second click could take %d steps", action, count)
			}
			p.check(chromedp.Do(b.ctx, chromedp.MouseClickXY(at[0], at[1])))
			want = strings.TrimSpace(want + " " + action)
			if got := p.history(id); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
		b.open("/proposals/" + id)
		p.says(b.confirm("Roll back"), "On the record: Rolled back")
		p.says(b.confirm("Reject"), "On the record: Rejected")
	})
}

func TestAFormSentTwiceIsOneStepAndSaysSo(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t).with("SEPTET_DB=" + db)
		p.change("leak", "Use the token "+madeUpKey+".")
		id := p.review(1)
		v := p.as(approver).serve().signIn()
		var sent []form
		for _, action := range []string{"overturn", "approve", "advance", "advance", "rollback", "reject", "emergency"} {
			f := v.formIn(v.get(http.StatusOK, "/proposals/"+id), `value="`+action+`"`, "action", action, "reason", "For a reason.")
			sent = append(sent, f)
			var pages [3]string
			var clicks sync.WaitGroup
			for i := range pages {
				clicks.Go(func() { _, pages[i] = v.send(http.MethodPost, f.action, f.Encode(), asForm...) })
			}
			clicks.Wait()
			all := strings.Join(pages[:], "")
			if done, again := strings.Count(all, "On the record:"), strings.Count(all, "Already on the record"); done != 1 || again != 2 {
				t.Errorf("%s: %d pages say that it was recorded, and %d that it already was", action, done, again)
			}
			if len(sent) == 4 {
				v.submit(http.StatusConflict, sent[2]) // the advance before the last
			}
		}
		if got := p.history(id); got != "overturn approve advance advance rollback reject emergency security_event" {
			t.Errorf("got %s", got)
		}
	})
}

func TestACommandOrARequestSentTwiceIsOneStepAndSaysSo(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		p.change("kind", "Thank the customer.")
		id := c.withToken(c.ci).review(0)
		p.review(0)
		for _, person := range []project{c.withToken(c.approver), p.as(approver)} {
			for _, step := range []string{
				"approve", "advance --to 1", "rollback --reason slow", "rollback --reason costly", "emergency --to 5 --reason fire",
				"incident --reviewer security --reason leak",
			} {
				command := append(strings.Fields("septet gate "+step), id)
				p.says(person.run(0, command...), "\nrecorded: ", "!already")
				p.says(person.run(0, command...), "already recorded", "!\nrecorded: ")
			}
			if got := person.history(id); got != "approve advance rollback rollback emergency security_event incident" {
				t.Errorf("got %s", got)
			}
		}
		path := "/api/v1/proposals/" + id
		body := `{"action": "advance", "seen": ` + p.find(c.call(http.StatusOK, c.approver, http.MethodGet, path, ""),
			`"seen":({.*?})`) + `}`
		p.says(c.call(http.StatusOK, c.approver, http.MethodPost, path+"/decisions", body), `!"repeated"`)
		p.says(c.call(http.StatusOK, c.approver, http.MethodPost, path+"/decisions", body), `"repeated":true`, `!"stage":"100%"`)
		c.call(http.StatusConflict, c.person("second@example.invalid", shop, "approver"), http.MethodPost, path+"/decisions", body)
	})
}

func TestAnAdvanceThatIsRetriedMovesOneStage(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	c := newTeamServer(p, filepath.Join(t.TempDir(), "team.db"))
	p.change("kind", "Thank the customer.")
	id, person := c.withToken(c.ci).review(0), c.withToken(c.approver)
	person.run(0, "septet", "gate", "approve")
	address, err := url.Parse(c.url)
	p.check(err)
	var lost atomic.Bool
	proxy := httputil.NewSingleHostReverseProxy(address)
	proxy.ModifyResponse = func(response *http.Response) error {
		if response.Request.Method == http.MethodPost && !lost.Swap(true) {
			response.StatusCode = http.StatusServiceUnavailable
		}
		return nil
	}
	front := httptest.NewServer(proxy)
	defer front.Close()
	p.says(person.run(0, "septet", "gate", "advance", id, "--server", front.URL), "approved at 1%_internal")
}

func TestWordsSentTwiceAreKeptOnce(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.run(0, "septet", "init")
	v := p.serve("--logs", exampleLog()).signIn()
	page := v.get(http.StatusOK, v.firstConversation()+"?turn=1")
	f := v.formIn(page, `name="words"`, "kind", "proposal", "scope", "global", "words", "Read the order back.")
	p.says(v.submit(http.StatusOK, f), "!sent twice")
	p.says(v.submit(http.StatusOK, f), "sent twice")
	if kept, _ := filepath.Glob(filepath.Join(p.dir, ".septet/staging/proposals/*")); len(kept) != 1 {
		t.Errorf("want one: %v", kept)
	}
}
