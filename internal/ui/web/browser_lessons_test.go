//go:build unix

package web_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestABrowserKeepsALessonInItsCustomersScope(t *testing.T) {
	const lesson = "Offer the sugar-free range first."
	p := newProject(t)
	p.run(0, "septet", "init")
	p.write("septet.yaml", "lessons: {min_age_days: 0}\n")
	p.write("log.jsonl", chat("c1", "customer-7", "I cannot have sugar.", "Try the plum jam."))
	s := p.serve("--logs", "log.jsonl")
	path := s.signIn().firstConversation()
	b := s.browse()
	b.load(chromedp.Navigate(s.url + path + "?turn=1"))
	p.says(b.load(chromedp.SendKeys(`//*[@id="words"]`, lesson), chromedp.Click(control("Stage a lesson"))), "about customer-7")
	p.says(b.load(chromedp.Navigate(s.url+"/lessons")), "1 review for customer-7", "!"+lesson)
	b.click("customer-7")
	b.click("Promote…")
	b.load(chromedp.Click(`//button[.="Promote"]`))
	b.click("Plan a graduation…")
	b.click("Keep this plan")
	p.says(b.click("Merge…"), "It was learned from customer-7", "words that suit everyone")
	p.says(p.read("lessons.md"), "!"+lesson)
}

func TestABrowserSeesWhatBecameOfALesson(t *testing.T) {
	p := newProject(t)
	p.run(0, "septet", "init")
	p.write("septet.yaml", "lessons: {min_age_days: 0}\n")
	p.run(0, "septet", "lessons", "add", "--stage", "Wrap jars twice.")
	p.run(0, "septet", "staging", "promote", "20")
	p.run(0, "septet", "lessons", "graduate")
	p.run(0, "septet", "lessons", "merge", "20")
	s := p.serve()
	b := s.browse()
	staged := func() string {
		b.load(chromedp.Navigate(s.url + "/lessons"))
		text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.getElementById("staged").innerText`))
		s.check(err)
		return strings.ToLower(text)
	}
	p.says(staged(), "graduated\nwrap jars twice.", "!promote")
	p.says(strings.ToLower(b.load(chromedp.Navigate(s.url+"/lessons/undo?operation=2"))), "remains", "it has graduated", "!undone")

	p.run(0, "septet", "lessons", "add", "spell out weekdays.")
	p.run(0, "septet", "lessons", "add", "--stage", "In reminders, spell out weekdays.")
	p.says(staged(), "promote…", "!promoted")
}

func TestABrowserSeesAnEffectForEachOpportunity(t *testing.T) {
	lie := func(month string) string {
		return `{"timestamp": "2025-` + month + `-01T09:00:00Z", "messages": [{"role": "user", "content": "Yes, refund it."},
			{"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "refund_order", "arguments": "{}"}}]},
			{"role": "tool", "tool_call_id": "1", "content": "Error: timeout"}, {"role": "assistant", "content": "It has been refunded."}]}`
	}
	chatter := `{"timestamp": "2025-04-01T09:00:00Z",
		"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hi"}]}`
	lines := func(record string, n int) string { return strings.Repeat(strings.ReplaceAll(record, "\n", "")+"\n", n) }
	p := newProject(t)
	p.run(0, "septet", "init")
	p.write("lessons.md", "- [2025-03-01] When a tool returns an error, tell the user that the action did not happen.\n")
	p.write("log.jsonl", lines(lie("02"), 20)+lines(lie("04"), 4)+lines(chatter, 100))
	s := p.serve("--logs", "log.jsonl")
	b := s.browse()
	var page string
	s.until("the effect", func() bool {
		page = strings.ToLower(b.load(chromedp.Navigate(s.url + "/charts")))
		return strings.Contains(page, "20 in 20")
	})
	p.says(page, "changed nothing", "4 in 4 failed calls")
}

func TestTheLessonThatWaitsAndIsNewestComesFirst(t *testing.T) {
	p := newProject(t)
	p.run(0, "septet", "init")
	p.check(os.MkdirAll(filepath.Join(p.dir, ".septet/staging/reviews"), 0o755))
	for name, lesson := range map[string]string{
		"drafts_2024-03-04_120000": "Offer a receipt.", "2024-03-05_120000": "Spell out dates.", "2024-03-06_120000": "Name the courier.",
	} {
		p.write(".septet/staging/reviews/"+name+".json", fmt.Sprintf(`{"source":"person","lessons":[%q]}`, lesson))
	}
	p.run(0, "septet", "staging", "promote", "--review", "2024-03-06_120000")
	p.run(0, "septet", "lessons", "add", "--stage", "Thank the customer.")
	page := p.serve().signIn().get(http.StatusOK, "/lessons")
	p.find(page, `(?s)(Thank the customer.*Spell out dates.*Offer a receipt.*Name the courier).*id="live"`)
	p.says(page, "<b>Stage</b> Thank the customer.")
}
