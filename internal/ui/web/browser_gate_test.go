//go:build unix

package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// teamOfTwo is an author and an approver, with one ledger: a team's server, or else one that their own commands share.
type teamOfTwo struct {
	project
	browser browser
	// ci has changes reviewed. The other two run the approver's and the author's steps.
	ci, decider, writer project
}

// onEveryLedger runs a test at a team's server on both databases, and on a person's own machine.
func onEveryLedger(t *testing.T, test func(teamOfTwo)) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		writer := c.withToken(c.person(author, shop, "approver"))
		test(teamOfTwo{p, c.browseAs(c.approver), c.withToken(c.ci), c.withToken(c.approver), writer})
	})
	t.Run("local", func(t *testing.T) {
		p := newProject(t)
		test(teamOfTwo{p, p.as(approver).serve().browse(), p, p.as(approver), p})
	})
}

// addMustFix puts a must-fix on the branch, and returns its fingerprint.
func (p project) addMustFix() string {
	p.Helper()
	p.write("agent.yaml", strings.Replace(p.read("agent.yaml"), "max_turns: 8", "", 1))
	p.commit("Lift the limit")
	return p.find(p.run(1, "septet", "review", "--no-record"), `gate defer (\w+)`)
}

func (b browser) typeNote(words string) {
	b.Helper()
	b.check(chromedp.Do(b.ctx, chromedp.SendKeys(`//*[@id="note"]//textarea`, words)))
}

// keepPicture saves the page on a laptop and a phone, light and dark, if -screenshots asks for that. It must fit each.
func (b browser) keepPicture(name string) {
	b.Helper()
	for _, scheme := range []string{"dark", "light"} {
		features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
		b.check(err)
		for _, width := range []int64{390, 1280} {
			b.check(chromedp.Do(b.ctx, chromedp.EmulateViewport(width, 860)))
			b.says(b.evaluate(`document.documentElement.scrollWidth <= innerWidth`), "true")
			if *screenshots != "" {
				picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
				b.check(err)
				b.check(os.WriteFile(filepath.Join(*screenshots, fmt.Sprintf("%s-%d-%s.png", name, width, scheme)), picture, 0o644))
			}
		}
	}
}

func TestATeamOfTwoApprovesABlockerAndAMustFix(t *testing.T) {
	onEveryLedger(t, func(p teamOfTwo) {
		b := p.browser
		p.change("both", "Use the token "+madeUpKey+".")
		mustFix := p.addMustFix()
		first := p.ci.review(1)
		p.says(b.open("/proposals/"+first), "Who has to do what", "Someone other than "+author+" overturns 1 blocker",
			author+" fixes the must-fix or defers it", "septet gate defer "+mustFix)
		b.keepPicture("stopped")
		const overturn = `//details[summary[contains(., "Overturn")]]`
		b.load(chromedp.Click(overturn+"/summary"), chromedp.SendKeys(overturn+"//textarea", "It is a sample."),
			chromedp.Click(overturn+"//button"))

		// The approver follows the page's advice.
		p.as(approver).run(0, "septet", "gate", "defer", mustFix, "--reason", "The limit comes back on Monday.")
		p.as(approver).commit("Defer the limit")
		second := p.ci.review(0)
		p.says(b.open("/proposals/"+first), "Its branch has moved on", "After", second)
		p.says(b.click(second), "by "+author+", with a deferral by "+approver, "Why: The limit comes back on Monday.", "Before", first,
			"(carried over from "+first+"): It is a sample.", "in "+first)
		p.says(p.writer.run(2, "septet", "gate", "approve", second), "is an author")
		b.keepPicture("deferred")
		p.says(b.click("Approve"), "On the record: Approved by "+approver)
		p.says(p.ci.run(0, "septet", "gate", "check"), approver)
		p.says(p.decider.run(0, "septet", "gate", "show", second), "in "+first+", overturn", "comes after "+first)
		p.decider.run(0, "septet", "ledger", "verify")
	})
}

func TestAnApprovedSuccessorClosesAnEmergency(t *testing.T) {
	onEveryLedger(t, func(p teamOfTwo) {
		b := p.browser
		p.change("fire", "Refund every cracked teapot.")
		mustFix := p.addMustFix()
		first := p.ci.review(1)
		p.writer.run(0, "septet", "gate", "emergency", first, "--reason", "They all crack.")
		p.says(b.open("/proposals/"+first), "approves the proposal that this makes, which closes the post-hoc review")
		p.run(0, "septet", "gate", "defer", mustFix, "--reason", "After the recall.")
		p.commit("Defer the limit")
		second := p.ci.review(0)
		p.says(b.open("/proposals/"+second), "This follows the emergency "+first)
		b.click("Approve")
		p.says(b.open("/"), "!overdue", "!no longer passes")
		p.says(b.open("/proposals/"+first), "replaced", "in favour of its successor "+second)
		p.says(p.ci.run(0, "septet", "gate", "check", "--stage"), "100%")
	})
}

func TestTheApproverSeesAllThatTheyApprove(t *testing.T) {
	onEveryLedger(t, func(p teamOfTwo) {
		b := p.browser
		p.change("ship", "Say when it ships.")
		p.write("deploy.sh", "echo deploying\nTOKEN="+madeUpKey+"\n")
		p.check(os.Chmod(filepath.Join(p.dir, "deploy.sh"), 0o755))
		p.write("logo.png", "\x89PNG\x00\x00\x01")
		p.write("huge.txt", strings.Repeat("word\n", 300_000))
		p.write("notes.txt", strings.Repeat("A line of notes.\n", 700)+"The last note.\n")
		p.write("tools.json", strings.Replace(p.read("tools.json"), `"name": "refund_order",`, `"name": "refund_order" oops`, 1))
		p.commit("Add a script\n\nIt runs on every merge.")
		p.write("zebra.txt", "Stripes.\n")
		p.commit("fix typo")
		id := p.ci.review(1)
		p.says(b.open("/proposals/"+id), "ship: Change ship", "!ship: fix typo", "It runs on every merge.", "fix typo",
			"echo deploying", "!"+madeUpKey, "It is executable.", "it is binary", "it is over 1 MB", "2 files whose diff is not shown",
			"tools.json:10", `"name": "refund_order" oops`, "!The last note.")
		b.typeNote("Half read.")
		p.says(b.click("zebra.txt"), "The last note.", "Stripes.")
		p.says(b.click("Previous"), "echo deploying")
		p.says(b.evaluate(`document.querySelector("#note textarea").value`), "Half read.")
		p.says(b.confirm("Reject"), "On the record: Rejected by "+approver+": Half read.")
		p.says(p.decider.run(0, "septet", "gate", "show", id, "--verbose"), "+echo deploying", "It runs on every merge.", "!"+madeUpKey)
	})
}

func TestProposalsAreSearchedAndCounted(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		p.as("joann@example.invalid").change("Gift-Wrap", "Offer gift wrap.")
		gift := c.withToken(c.ci).review(0)
		p.as("ann@example.invalid").change("hours", "We open at nine.")
		c.withToken(c.approver).run(0, "septet", "gate", "approve", c.withToken(c.ci).review(0))
		p.change("many", "Be brief.")
		c.submitMany(60)

		b := c.browseAs(c.approver)
		p.find(b.open("/"), `Ready for you\s+(61)\s`)
		p.says(b.click("All proposals"), "62 proposals", "ready 61", "approved 1", "!Gift-Wrap")
		p.says(b.click("Older"), "62 proposals", "Gift-Wrap")
		found := b.load(chromedp.SendKeys(`//input[@name="q"]`, "wrap GIFT"), chromedp.Click(`//button[.="Search"]`))
		p.says(found, "1 proposal", gift, "!hours")
		b.keepPicture("search")
		p.says(b.open("/proposals?q="+gift[:5]), "1 proposal", "Gift-Wrap")
		p.says(b.open("/proposals?q=%25"), "No proposal is like that")
		p.says(b.open("/proposals?author=Ann@example.invalid"), "1 proposal", "hours", "!Gift-Wrap")
		p.says(b.open("/proposals?author=ann"), "2 proposals")
		p.says(b.click("approved"), "1 proposal", "hours", "!Gift-Wrap")
		p.says(c.withToken(c.approver).run(0, "septet", "gate", "list", "--search", "gift", "--format", "json"), gift, `"total": 1`)
	})
}

func TestNobodyReachesADeadEnd(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		p.change("kind", "Thank the customer.")
		id := c.withToken(c.ci).review(0)
		one := c.browseAs(c.approver)
		one.click("Change kind")
		link := strings.Trim(one.evaluate("location.pathname + location.search"), `"`)
		p.says(link, "repository=")

		b := c.launch()
		p.says(b.open("/signin"), "Sign in to Septet", "approves changes", "septet team token")
		b.keepPicture("signin")
		both := c.person("both@example.invalid", "*", "approver")
		b.load(chromedp.SendKeys(`//*[@id="secret"]`, both), chromedp.Click(control("Sign in")))
		p.says(b.open(link), "Change kind")
		p.says(b.open("/proposals/"+id), "Change kind")
		b.check(chromedp.Do(b.ctx, chromedp.Click(`//summary[@class="project"]`), chromedp.EmulateViewport(390, 860)))
		switcher := b.evaluate(`document.querySelector(".switch").innerText.replace(/\s+/g, " ")`)
		p.find(switcher, other+`\s+nothing waits\s+`+shop+`\s+(1 ready)`)
		p.says(b.evaluate(`(name => String(name.scrollWidth <= name.clientWidth))(document.querySelector(".project"))`), "true")
		b.keepPicture("switcher")

		signIn := func(status int, token, next string) string {
			return c.stranger().submit(status, form{"/signin", url.Values{"secret": {token}, "next": {next}}})
		}
		p.says(signIn(http.StatusForbidden, c.sender, "/"), "only sends conversations", `name="secret"`)
		p.says(signIn(http.StatusForbidden, c.person("logs@example.invalid", shop, "sender"), "/"), "has no role that opens a page")
		p.says(signIn(http.StatusForbidden, c.approver, "/conversations"), "Back to the queue")
		p.says(signIn(http.StatusForbidden, c.approver, "/?repository="+other), "Back to the queue", "Choose a repository")
	})
}

func TestARefusalIsTrueOfWhoeverReadsIt(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		c.team("repository", shop, "--require", "voice=prompts/", "--require", "legal=prompts/")
		voice := c.person("voice@example.invalid", shop, "approver:voice")
		p.change("kind", "Thank the customer.")
		id := c.withToken(c.ci).review(0)
		b := c.browseAs(voice)
		b.open("/proposals/" + id)
		p.says(b.click("Approve"), "You have approved it. It still needs the approval of legal.", "!no such role")
		as := func(token string) string { return c.call(http.StatusOK, token, http.MethodGet, "/proposals/"+id, "") }
		p.says(as(c.person("second@example.invalid", shop, "approver:voice")), "has approved it in your role", "!no such role")
		p.says(as(c.approver), "you have no such role")
		p.says(as(c.reader), "deciding takes the role approver")

		submission := c.submission()
		for range 60 {
			c.call(http.StatusOK, c.ci, http.MethodPost, "/api/v1/reviews", submission)
		}
		b.open("/proposals/" + id)
		p.says(b.click("Next"), "Approved by voice@example.invalid")

		legal := c.person("legal@example.invalid", shop, "approver:legal")
		c.call(http.StatusOK, c.admin, http.MethodDelete, "/api/v1/proposals/"+id+"/text?repository="+shop, "")
		p.says(as(legal), "nobody can see what they would approve", `!value="approve"`)
		p.says(c.withToken(legal).run(2, "septet", "gate", "approve", id), "its text was erased")
		c.withToken(c.ci).review(0)
		c.withToken(legal).run(0, "septet", "gate", "approve", id)
	})
}
