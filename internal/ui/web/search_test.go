//go:build unix

package web_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/septet/septet/internal/team"
)

const orderLog = `{"id": "ticket-77031", "scope": "ines", "messages": [
 {"role": "user", "content": "Where is my Blue Kettle? I paid with 4111 1111 1111 1111."},
 {"role": "assistant", "tool_calls": [{"id": "c", "function": {"name": "find_order", "arguments": "{\"order\": \"#W5550123\"}"}}]},
 {"role": "tool", "tool_call_id": "c", "content": "{\"note\": \"held\\nZürich depot\"}"},
 {"role": "assistant", "content": "It is on its way."}]}`

func (c *teamServer) search(words string) (page team.ConversationPage) {
	c.Helper()
	answer := c.call(http.StatusOK, c.reader, http.MethodGet, "/api/v1/conversations?q="+url.QueryEscape(words), "")
	c.check(json.Unmarshal([]byte(answer), &page))
	return page
}

func TestTheAPISearchesTextArgumentsResultsAndIDs(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		c := newTeamServer(newProject(t), db)
		c.upload(orderLog)
		c.upload(chat("ticket-77032", "omar", "The kettle, blue", "Noted."))
		c.scanned()
		for words, want := range map[string]string{
			"blue KETTLE": "Blue Kettle", "#w5550123": "W5550123", "5550123": "5550123", "ZÜRICH depot": "Zürich depot",
			"ticket-77031": "ticket-77031", "find_order": "find_order", "ines": "ines",
		} {
			if page := c.search(words); page.Total != 1 || page.Conversations[0].Match.Text != want {
				t.Errorf("%s: %+v", words, page)
			}
		}
		for _, words := range []string{"4111 1111 1111 1111", "4111", "kettle OR depot", "kett*", "a' & !b:*", "NEAR(\"x"} {
			if page := c.search(words); page.Total != 0 {
				t.Errorf("%s: %+v", words, page)
			}
		}
		for _, words := range []string{"%25", strings.Repeat("a+", 51)} {
			c.call(http.StatusUnprocessableEntity, c.reader, http.MethodGet, "/api/v1/conversations?q="+words, "")
		}
		c.call(http.StatusForbidden, c.approver, http.MethodGet, "/api/v1/conversations?q=kettle", "")
		c.team("erase", "ines")
		if page := c.search("kettle"); page.Total != 1 || page.Conversations[0].Scope != "omar" || c.rows("septet_passages") != 1 {
			t.Errorf("after erasing: %+v", page)
		}
	})
}

func TestWhatTheReleaseStoredIsFound(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		named := p.restore(db)
		c := &teamServer{visitor: p.serve("--db", db).stranger(), db: db, reader: named["holder approver"]}
		c.spec = newSpec(p, c.get(http.StatusOK, "/api/v1/openapi.json"))
		for _, word := range releasedWords {
			p.says(c.call(http.StatusOK, c.reader, http.MethodGet, "/conversations?q="+word, ""), "<mark>"+word, named["sent "+word])
		}
	})
}

// The index shares the start of a word with the word before, so this looks for the end of one, in the small letters that only it has.
func TestErasedAndExpiredWordsLeaveSQLitesIndex(t *testing.T) {
	t.Parallel()
	p, db := newProject(t), filepath.Join(t.TempDir(), "team.db")
	c := newTeamServer(p, db)
	old := fmt.Sprintf(`{"timestamp": %d, %s`, time.Now().AddDate(0, 0, -9).Unix(), chat("expiring-one", "", "ZZPERSIMMON", "Noted.")[1:])
	c.upload(chat("erased-one", "ines", "QQTAMARIND", "Noted.") + chat("staying-one", "omar", "XXLOQUAT", "Noted.") + old)
	c.scanned()
	onDisk := func(words ...string) {
		t.Helper()
		content := p.onDisk(db)
		for _, word := range words {
			if word, isGone := strings.CutPrefix(word, "!"); strings.Contains(content, word) == isGone {
				t.Errorf("%s should be gone: %t", word, isGone)
			}
		}
	}
	onDisk("tamarind", "persimmon", "loquat")
	c.team("erase", "ines")
	onDisk("!tamarind", "persimmon", "loquat")
	c.team("repository", shop, "--retention-days", "7")
	c.stop()
	p.execute(db, `DELETE FROM river_job`)
	c.visitor = p.serve("--db", db).stranger()
	p.until("the expiry", func() bool { return c.rows("river_job WHERE kind = 'retention' AND state = 'completed'") > 0 })
	onDisk("!persimmon", "loquat")
}

// evaluate returns the value of an expression, as JSON.
func (b browser) evaluate(expression string) string {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("JSON.stringify("+expression+")"))
	b.check(err)
	return value
}

func (b browser) texts(selector string) string {
	b.Helper()
	return b.evaluate(fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.textContent).join("|")`, selector))
}

func TestABrowserFindsAConversationAndPagesThroughMatches(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		log := strings.ReplaceAll(orderLog, "\n", "") + "\n"
		for i := range 120 {
			log += chat(fmt.Sprint("conversation-", i), fmt.Sprint("buyer-", i), []string{"A red teapot", "A mug"}[i%2], "Noted.")
		}
		p.write("log.jsonl", log)
		s := p.serve("--db", db, "--logs", "log.jsonl")
		v := s.signIn()
		p.until("the log", func() bool { return strings.Contains(v.get(http.StatusOK, "/conversations"), "121 conversations") })
		b := s.browse()
		b.open("/conversations")
		p.says(b.load(chromedp.KeyEvent("/"), chromedp.KeyEvent("#w5550123"), chromedp.KeyEvent(kb.Enter)), "1 match", "!✓ read")
		p.says(b.texts(".snippet mark"), `"W5550123"`)
		b.click("Where is my Blue Kettle")
		p.says(b.texts("details[open] mark"), `"W5550123"`)
		p.until("it to count as read", func() bool { return strings.Contains(b.open("/conversations?q=W5550123"), "✓ read") })

		p.says(b.open("/conversations?q=red+teapot"), "60 matches", "!Previous", "!mug")
		first := b.texts(".row code")
		p.says(b.click("Next"), "60 matches", "!Next", "!mug")
		b.click("Previous")
		p.says(b.texts(".row code"), first)

		ids := strings.Split(strings.Trim(first, `"`), "|")
		b.click("A red teapot")
		for i, key := range []string{"j", "j", "k"} {
			b.load(chromedp.KeyEvent(key))
			p.says(b.texts("h1"), `"`+ids[[]int{1, 2, 1}[i]]+`"`)
		}
		p.says(b.load(chromedp.KeyEvent("u")), "60 matches")

		p.says(b.evaluate(`[...document.querySelectorAll("#scopes option")].map(o => o.value)`), "buyer-0", "!ines")
		p.check(chromedp.Do(b.ctx, chromedp.SendKeys(`//input[@name="scope"]`, "in")))
		p.until("a suggestion", func() bool { return b.texts("#scopes option") == `"ines"` })
	})
}
