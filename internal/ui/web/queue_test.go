//go:build unix

package web_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
)

// browseAs signs in to a team's server.
func (c *teamServer) browseAs(token string) browser {
	b := c.launch()
	b.open("/signin")
	b.load(chromedp.SendKeys(`//*[@id="secret"]`, token), chromedp.Click(control("Sign in")))
	return b
}

// submitMany submits the change here as so many different ones, each on its own branch, and returns their digests.
func (c *teamServer) submitMany(count int) (digests []string) {
	var submission map[string]any
	c.check(json.Unmarshal([]byte(c.submission()), &submission))
	for i := range count {
		digest := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, submission["title"], i)))
		submission["digest"], submission["line"] = digest, digest
		body, err := json.Marshal(submission)
		c.check(err)
		c.call(http.StatusOK, c.ci, http.MethodPost, "/api/v1/reviews", string(body))
		digests = append(digests, digest)
	}
	return digests
}

func TestTheQueueHidesNothingBehindNewerProposals(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		p.change("live", "Thank the customer.")
		c.withToken(c.approver).run(0, "septet", "gate", "approve", c.withToken(c.ci).review(0))
		p.change("oldest", "Be brief.")
		c.withToken(c.ci).review(0)
		p.change("finished", "Be kind.")
		decide := func(digest, body string) {
			c.call(http.StatusOK, c.approver, http.MethodPost, "/api/v1/proposals/"+digest+"/decisions", body)
		}
		for _, digest := range c.submitMany(40) {
			decide(digest, `{"action": "approve"}`)
			for range 4 {
				decide(digest, `{"action": "advance"}`)
			}
		}
		c.team("repository", shop, "--require", "voice=AGENTS.md")
		p.change("for-another-role", "Be formal.")
		p.write("AGENTS.md", "# The shop\n")
		c.submitMany(80)

		page := c.browseAs(c.approver).open("/")
		p.says(page, "!Nothing needs you")
		p.find(page, `Ready for you\s+1\s+ready\s+(oldest)`)
		p.find(page, `Rolling out\s+1\s+approved\s+(live)`)
	})
}

func TestTheQueuePointsToOtherRepositories(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		both := c.person("both@example.invalid", "*", "approver")
		p.change("elsewhere", "Be brief.")
		decided := c.withToken(c.team("token", "ci", "--repository", other, "--role",
			"submitter")).with("SEPTET_REPOSITORY=" + other).review(0)
		c.withToken(both).with("SEPTET_REPOSITORY="+other).run(0, "septet", "gate", "reject", decided)
		p.change("kind", "Thank the customer.")
		c.withToken(c.ci).review(0)

		b := c.browseAs(both)
		p.says(b.open("/"), "!Nothing needs you", "1 proposal needs you")
		b.click("1 proposal needs you")
		b.click("Change kind")
		b.click("Approve")
		p.says(b.open("/"), "Nothing needs you")

		// Someone who only sends to the first repository starts in the next, and learns nothing of the first.
		mixed := c.person("mixed@example.invalid", other, "sender")
		c.team("person", "mixed@example.invalid", "--repository", shop, "--role", "viewer")
		p.says(c.call(http.StatusOK, mixed, http.MethodGet, "/", ""), "Change kind", "!Change elsewhere")
	})
}

func TestAnApprovalThatNoLongerPassesSaysSoEverywhere(t *testing.T) {
	for cause, rules := range map[string]string{
		"a blocker stands":      "policies:\n  %s: blocker\n",
		"the approval of voice": "gate:\n  roles: {voice: [lead@example.invalid]}\n  require: [{role: voice}] # %s\n",
	} {
		t.Run(cause, func(t *testing.T) {
			onBothDatabases(t, func(t *testing.T, db string) {
				p := newProject(t).with("SEPTET_DB=" + db)
				p.run(0, "git", "checkout", "-qb", "wider")
				p.allowTheTests()
				policy := p.find(p.run(0, "septet", "review", "--format", "json"), `"policy_id": "(\w+)"`)
				id, person := p.review(0), p.as(approver)
				person.run(0, "septet", "gate", "approve", id)
				for range 4 {
					person.run(0, "septet", "gate", "advance", id)
				}
				p.run(0, "git", "checkout", "-q", "main")
				p.write("septet.yaml", fmt.Sprintf(rules, policy))
				p.commit("Be stricter")
				p.run(0, "git", "checkout", "-q", "wider")
				p.says(p.run(1, "septet", "gate", "check"), cause)

				b := person.serve().browse()
				p.says(b.open("/"), "Approved, but no longer passes", "!Nothing needs you")
				p.says(strings.ToLower(b.click("Allow the tests")), "no longer passes", cause)
				p.says(b.open("/proposals"), "no longer passes")
				p.says(p.run(0, "septet", "gate", "list"), "no longer passes")
				p.says(p.run(0, "septet", "gate", "show", id), "no longer passes", cause)
				p.says(p.run(0, "septet", "gate", "list", "--format", "json"), `"obstacle"`)
			})
		})
	}
}

func TestAServerPassesNothingOnAReviewThatIsOutOfDate(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		p.change("kind", "Thank the customer.")
		ci := c.withToken(c.ci)
		id := ci.review(0)
		c.withToken(c.approver).run(0, "septet", "gate", "approve")
		c.team("repository", shop, "--require", "payments=payments/")
		ci.run(0, "septet", "gate", "check")
		c.team("repository", shop, "--require", "voice=prompts/")
		p.says(ci.run(1, "septet", "gate", "check"), "voice")
		p.says(c.withToken(c.approver).run(2, "septet", "gate", "advance"), "voice")
		for _, path := range []string{"/proposals/" + id, "/proposals", "/"} {
			p.says(c.call(http.StatusOK, c.approver, http.MethodGet, path, ""), "no longer passes")
		}
		ci.review(0)
		c.withToken(c.person("lead@example.invalid", shop, "approver:voice")).run(0, "septet", "gate", "approve")
		ci.run(0, "septet", "gate", "check")
	})
}

func TestAServerPassesNothingOnADeferralThatHasExpired(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		p.write("septet.yaml", "policies:\n  permissions_not_widened: must-fix\n")
		p.commit("Be strict")
		p.run(0, "git", "checkout", "-qb", "wider")
		p.allowTheTests()
		fingerprint := p.find(p.run(1, "septet", "review", "--format", "json"), `"fingerprint": "(\w+)"`)
		today := time.Now().UTC()
		p.run(0, "septet", "gate", "defer", fingerprint, "--reason", "It can wait.",
			"--expires", today.AddDate(0, 0, 2).Format(time.DateOnly))
		ci := c.withToken(c.ci)
		id := ci.review(0)
		c.withToken(c.approver).run(0, "septet", "gate", "approve")
		ci.run(0, "septet", "gate", "check")

		// No test can wait for days, so the record gets the same review as it would be had it been made long ago.
		chain, err := ledger.Open(t.Context(), db, shop)
		p.check(err)
		defer chain.Close()
		found, err := chain.Find(t.Context(), id)
		p.check(err)
		proposal, err := chain.Proposal(t.Context(), found[0].Digest)
		p.check(err)
		review := ledger.Draft{Event: proposal.LatestReview(), Texts: map[string][]byte{}}
		for name := range review.Event.Texts {
			content, err := chain.Text(t.Context(), review.Event, name)
			p.check(err)
			review.Texts[name] = regexp.MustCompile(`"expires":"[-\d]+"`).ReplaceAll(content, []byte(`"expires":"2020-01-31"`))
		}
		_, err = chain.Update(t.Context(), proposal.Digest, func(*gate.Proposal) ([]ledger.Draft, error) {
			return []ledger.Draft{review}, nil
		})
		p.check(err)
		p.says(ci.run(1, "septet", "gate", "check"), "expired on 2020-01-31")
		p.says(c.call(http.StatusOK, c.approver, http.MethodGet, "/proposals/"+id, ""), "no longer passes")
	})
}

// allowTheTests commits a change that has a should-fix.
func (p project) allowTheTests() {
	p.check(os.Mkdir(filepath.Join(p.dir, ".claude"), 0o755))
	p.write(".claude/settings.json", `{"permissions": {"allow": ["Bash(make test)"]}}`)
	p.commit("Allow the tests")
}

func TestAServerSupersedesThePushesOfADetachedHead(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		p.run(0, "git", "checkout", "-q", "--detach")
		var ids []string
		for _, push := range []string{"First", "Second"} {
			p.write(prompt, p.read(prompt)+push+" of all, be kind.\n")
			p.commit(push + " push")
			ids = append(ids, c.withToken(c.ci).review(0))
		}
		p.says(c.browseAs(c.approver).open("/"), ids[1], "!"+ids[0])
	})
}

func TestTheHeaderAndTheRecordNameOnePerson(t *testing.T) {
	const later = "later@example.invalid"
	p := newProject(t)
	p.change("kind", "Thank the customer.")
	id := p.review(0)
	p.run(0, "git", "config", "user.email", approver)
	s := p.with("GIT_AUTHOR_EMAIL=", "GIT_CONFIG_COUNT=0").serve()
	v, b := s.signIn(), s.browse()
	opened := v.formIn(v.get(http.StatusOK, "/proposals/"+id), ">Approve<", "action", "approve")
	p.run(0, "git", "config", "user.email", later)
	p.says(v.submit(http.StatusConflict, opened), approver, later)
	b.open("/proposals/" + id)
	p.says(b.click("Approve"), "Approved by "+later, "!"+approver)
}
