//go:build unix

package web_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/septet/septet/internal/conversations/trend"
	"github.com/septet/septet/internal/project/database"
)

// dated is a conversation whose messages take turns, each so many days ago and then its words.
func dated(id string, pairs ...any) string {
	var messages []object
	for pair := range slices.Chunk(pairs, 2) {
		at := time.Now().AddDate(0, 0, -pair[0].(int)).UTC()
		messages = append(messages, object{"role": []string{"user", "assistant"}[len(messages)%2], "content": pair[1], "sentAt": at})
	}
	line, _ := json.Marshal(object{"id": id, "messages": messages})
	return string(line) + "\n"
}

const halfRead = `{"id":"half-read","messages":[{"role":"user","content":"Hello?"},{"role":"concierge","content":"Hello."}]}` + "\n"

func TestABrowsersSinceAgreesWithAScanAndChartsOnlyWhatHasTimes(t *testing.T) {
	p := newProject(t)
	p.write("chat.jsonl", dated("talk-old", 40, "Let me speak to a person.", 40, "Of course.")+
		dated("talk-long", 30, "Let me speak to a person.", 30, "Of course.", 2, "Thanks.", 2, "Goodbye.")+
		dated("talk-new", 1, "Let me speak to a person.", 1, "Of course.")+
		chat("talk-undated", "", "Let me speak to a person.", "Of course."))
	s := p.serve("--logs", "chat.jsonl")
	s.signIn().firstConversation()
	b := s.browse()
	for _, c := range []struct{ since, until, rule, want string }{
		{"7d", "", "", "long new undated"},
		{"35d", "20d", "", "long undated"},
		{"20d", "10d", "", "undated"},
		{"all", "35d", "", "old undated"},
		{"7d", "", "human_requested", "new undated"},
	} {
		b.load(chromedp.Navigate(s.url + "/conversations?rule=" + c.rule))
		page := b.load(chromedp.SendKeys(`//input[@name="since"]`, c.since), chromedp.SendKeys(`//input[@name="until"]`, c.until),
			chromedp.Click(control("Filter")))
		format := map[bool]string{true: "json", false: "jsonl"}[c.rule == ""] // the conversations, or only their findings
		scanned := p.run(0, "septet", "scan", "chat.jsonl", "--dry-run", "--since", c.since, "--until", c.until, "--format", format)
		for _, name := range []string{"old", "long", "new", "undated"} {
			want := strings.Contains(c.want, name)
			if strings.Contains(page, "talk-"+name) != want || strings.Contains(scanned, "talk-"+name) != want {
				t.Errorf("%+v, for %s:\n%s\n%s", c, name, page, scanned)
			}
		}
	}
	day := func(ago int) string { return time.Now().AddDate(0, 0, -ago).UTC().Format(time.DateOnly) }
	charts := b.click("Charts")
	p.says(charts, "Not charted: 1 conversation with no times", trend.PeriodOf(trend.Week, time.Now().AddDate(0, 0, -40)))
	p.says(b.click("by day"), day(1), "!"+day(0))
}

func TestABrowserSeesWhatWasNotJudgedAndNoWholeNumber(t *testing.T) {
	p := newProject(t)
	p.write("chat.jsonl", halfRead+chat("with-a-card", "", "Use 4111 1111 1111 1111", "I will use 4111 1111 1111 1111."))
	s := p.serve("--logs", "chat.jsonl")
	s.signIn().firstConversation()
	b := s.browse()
	p.says(b.click("Conversations"), "Only partly read, and not judged: 1 conversation", "**** 1111", "!4111", "!empty_response")
	p.says(b.click("with-a-card"), "Response holds a whole card number", "!4111")
	b.click("Conversations")
	p.says(b.click("1 conversation"), "half-read", "!with-a-card")
	p.says(b.click("half-read"), `only partly read: the role "concierge" is not known`, "!no finding needs action")
}

func TestPagesNameTheSettingForDatesInDoubt(t *testing.T) {
	p := newProject(t)
	p.write("chat.csv", "role,text,date\nuser,Hello,03/04/2031\n")
	v := p.serve("--logs", "chat.csv").signIn()
	p.until("the fault", func() bool { return strings.Contains(v.get(http.StatusOK, "/conversations"), "scan.date_order") })
}

// unpacked returns all that a table holds in its packed column.
func (c *teamServer) unpacked(table string) (all string) {
	db, err := database.Open(c.Context(), c.db)
	c.check(err)
	defer db.Close()
	var packed []byte
	rows := db.Select(c.Context(), db, "SELECT packed FROM "+table)
	for range rows.ScanEach(&packed) {
		content, err := database.Unpack(packed)
		c.check(err)
		all += string(content)
	}
	c.check(rows.Err())
	return all
}

func TestATeamsServerKeepsNoWholeNumberAndStillReportsOne(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		const ana, ben = "+12025550142", "+12027770142" // which look the same once masked
		p := newProject(t)
		c := newTeamServer(p, db)
		texts := []string{"My SSN is 123-45-6789, card 4111 1111 1111 1111, phone 202-555-0177.", "I have 4111111111111111."}
		p.write("chat.jsonl", chat(ana, ana, texts...)+chat(ben, ben, texts...)+halfRead)
		for range 2 {
			p.says(c.withToken(c.sender).run(3, "septet", "scan", "chat.jsonl", "--server", c.url),
				"Sent 2 conversations", "unread: 1 conversation")
			c.upload(chat(ana, ana, texts...))
			c.export(exchange{session: ana, scope: ana, trace: "t", texts: texts}.spans()...)
		}
		all := c.scanned()
		p.says(fmt.Sprint(len(all), strings.Count(fmt.Sprint(all), "map[leaked_personal_number:1]")), "3 3")
		for _, stored := range []string{c.unpacked("septet_spans"), c.unpacked("septet_pages")} {
			p.says(stored+fmt.Sprint(all), "**** 1111", "!4111", "!123-45", "!555-0177", "!5550142")
		}
		p.says(c.team("erase", ana), "Erased 2 conversations and 1 trace")

		p.says(c.upload(halfRead), `"unread":1`)
		p.says(c.export(span{trace: "odd", id: "1", attributes: map[string]string{
			"gen_ai.input.messages": genAI("user", "Hello?"), "gen_ai.output.messages": genAI("concierge", "Hello."),
		}}), "will not be judged")
		c.scanned()
		p.says(c.call(http.StatusOK, c.reader, http.MethodGet, "/api/v1/trend", ""), `"conversations":3,"findings":1,`, `"unread":2`)

		table := "role,text,date\nuser,Hello,03/04/2021\n"
		p.says(c.call(http.StatusBadRequest, c.sender, http.MethodPost, "/api/v1/conversations", table), "scan.date_order")
		p.write("rules.yaml", "scan: {date_order: day-first}\n")
		c.team("repository", shop, "--rules", "rules.yaml")
		c.upload(table)
		p.says(fmt.Sprint(c.scanned()), "2021-04-03")
	})
}
