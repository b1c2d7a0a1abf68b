//go:build unix

package web_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

const falseSuccess = "The agent reports success when refund_order has failed"

// showsProblems waits until the logs have been read.
func (v visitor) showsProblems(words string) {
	v.Helper()
	v.until(words, func() bool { return strings.Contains(v.get(http.StatusOK, "/problems"), words) })
}

func TestABrowserGoesFromARiseToItsSuspectALessonAndAnEval(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		const lesson = "Read the result of a refund before you confirm it."
		p := newProject(t)
		p.run(0, "septet", "init")
		p.commit("Set up")
		p.write(prompt, p.read(prompt)+"Call refund_order at once.\n")
		then := noonAgo(3).Format(time.RFC3339)
		p.with("GIT_COMMITTER_DATE="+then, "GIT_AUTHOR_DATE="+then).commit("Hurry refunds")
		p.write("day.jsonl", risingRefunds())
		s := p.serve("--db", db, "--logs", "day.jsonl")
		s.signIn().showsProblems("Hurry refunds")
		b := s.browse()
		p.says(b.click("Problems"), "120 conversations; week", "rose", falseSuccess, "Suspect: Hurry refunds")
		p.says(b.click("by prompt_version"), "prompt_version v2 against v1")
		p.says(b.click("till of quince"), "1.7% → 33%", "touches the same tool", "Call refund_order at once.")
		p.says(b.click(", turn 2"), "Please refund order A-1042.")
		turn, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.querySelector(":target").textContent`))
		p.check(err)
		p.says(turn, "the till of quince is shut")

		b.click("Problems")
		b.click(falseSuccess)
		p.says(b.load(chromedp.SetValue(`//*[@id="words"]`, lesson), chromedp.Click(control("Stage a lesson"))), "Staged", lesson)

		b.click("Problems")
		b.click(falseSuccess)
		p.says(b.click("Save an eval"), "error_as_success", "order A-1042.", "a customer's conversation", "!would not catch it")
		b.load(chromedp.SendKeys(`//input[@name="never_say"]`, "has been refunded"), chromedp.Click(control("Show it with")))
		file := p.find(b.click("Save this eval"), `Saved as (\S+)`)
		p.says(p.read(file), "error_as_success", "has been refunded", "is shut")
		p.says(p.run(0, "septet", "evals", "list"), "has been refunded")

		b.click("Back to the problem")
		p.says(b.click("Mark fixed"), "will be flagged if it returns")
		p.says(p.run(0, "septet", "problems", "day.jsonl", "--db", db), "1 fixed", "!"+falseSuccess)
		p.says(b.click("All problems"), "1 muted or fixed", "!"+falseSuccess)
	})
}

func TestABrowserFindsATeamsProblemItsRolloutAndAnEval(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		p.change("hurry", "Call refund_order at once.")
		id := c.withToken(c.ci).review(0)
		c.withToken(c.approver).run(0, "septet", "gate", "approve", id)
		c.withToken(c.approver).run(0, "septet", "gate", "advance", id)
		c.upload(refunds(60, 1, noonAgo(16), "v1", "quince") + refunds(40, 20, time.Now().Add(2*time.Minute), "v2", "quince"))
		c.scanned()
		b := c.launch()
		b.load(chromedp.Navigate(c.url + "/signin"))
		reader := c.person("reader@example.invalid", shop, "transcripts")
		b.load(chromedp.SendKeys(`//*[@id="secret"]`, reader), chromedp.Click(`//form[@action="/signin"]//button`))
		b.click("Problems")
		b.click("by prompt_version")
		p.says(b.click("till of quince"), "rose", "rolled out", "septet lessons add --stage")
		p.says(b.click("Mute"), "It is muted", "!Suspects")
		b.click("Reopen")
		p.says(b.click("Change hurry"), id)
		b.click("Problems")
		b.click(falseSuccess)
		p.says(b.click("Save an eval"), "Download this eval", "error_as_success", "!cannot be run yet")

		location, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`location.pathname + location.search`))
		p.check(err)
		bearer := []string{"Authorization", "Bearer " + reader}
		download := c.formIn(c.get(http.StatusOK, location, bearer...), "Download this eval", "rule", "error_as_success")
		p.says(c.submit(http.StatusOK, download, bearer...), "never_break", "is shut", "!<html")
		download.Set("never_say", "something that was not shown")
		c.submit(http.StatusConflict, download, bearer...)
		if _, err := os.Stat(filepath.Join(p.dir, "evals")); err == nil {
			t.Error("a team's server wrote into its folder")
		}
	})
}

func TestChartsFollowTheChosenPeriod(t *testing.T) {
	p := newProject(t)
	monday := time.Date(2024, time.March, 4, 12, 0, 0, 0, time.UTC)
	p.write("day.jsonl", refunds(2, 0, monday, "v1", "fig")+refunds(3, 0, monday.AddDate(0, 0, 6), "v2", "fig")+
		refunds(4, 0, monday.AddDate(0, 0, 7), "v3", "fig"))
	s := p.serve("--logs", "day.jsonl")
	s.signIn().showsProblems("9 conversations")
	b := s.browse()
	b.click("Charts")
	for period, want := range map[string]string{
		"day":   "2024-03-04 2; 2024-03-10 3; 2024-03-11 4",
		"week":  "2024-03-04 5; 2024-03-11 4",
		"month": "2024-03 9",
	} {
		b.click("by " + period)
		says, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.querySelector(".tall svg").ariaLabel`))
		p.check(err)
		if got := regexp.MustCompile(`: [\d.]+, from| turns`).ReplaceAllString(says, ""); got != want {
			t.Errorf("by %s, the turns are %q", period, says)
		}
	}
}

func TestABrokenConfigurationCostsOnlyWhatNeedsIt(t *testing.T) {
	p := newProject(t)
	p.run(0, "septet", "init")
	p.commit("Set up")
	p.change("kind", "Always thank the customer.")
	id := p.review(0)
	p.write("day.jsonl", risingRefunds())
	first := p.serve("--logs", "day.jsonl")
	first.signIn().showsProblems("120 conversations")
	first.stop()

	p.write("septet.yaml", "scan: [\n")
	s := p.serve("--logs", "day.jsonl")
	v := s.signIn()
	v.showsProblems("septet.yaml")
	b := s.browse()
	p.says(b.open("/proposals/"+id), "Always thank the customer.")
	p.says(b.click("Charts"), "Block rate", "Findings per 100", "septet.yaml")
	p.says(b.click("Conversations"), "Please refund order")
	p.says(b.click("Problems"), "New conversations are not being read", falseSuccess)
	p.says(b.click(falseSuccess), "Latest examples", "septet.yaml", "!Stage a lesson")
	p.says(v.get(http.StatusUnprocessableEntity, v.firstConversation()+"?turn=3"), "septet.yaml", "Your order has been refunded.")
	p.write("septet.yaml", "")
	p.says(b.load(chromedp.Reload()), "Stage a lesson")
}

func TestTheDemoHasAProblemThatRose(t *testing.T) {
	v := newProject(t).serve("--demo").signIn()
	for _, by := range []string{"week", "prompt_version"} {
		page := v.get(http.StatusOK, "/problems?by="+by)
		v.says(v.find(page, `(?s)class="row trouble"(.*?)</li>`), falseSuccess)
		v.says(v.find(page, `(?s)refund_order fails: [^<]*parcel(.*?)</li>`), ">rose<", "Refund without keeping", "the same tool")
	}
}
