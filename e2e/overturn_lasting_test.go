package e2e_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// squash merges the pull request as one commit, and returns the job for that push.
func (h *fakeGitHub) squash() job {
	h.git("switch", "-q", "main")
	h.git("merge", "-q", "--squash", "feature")
	h.commit("opener")
	h.git("switch", "-q", "feature")
	h.merged = h.git("rev-parse", "main")
	return h.actions(h.checkout("heads/main", 2), "push", object{
		"ref": "refs/heads/main", "before": h.git("rev-parse", "main~"), "after": h.merged,
		"commits": []object{{"id": h.merged}}, "repository": object{"default_branch": "main"},
	})
}

func TestThePushOfAMergeReadsItsOverturns(t *testing.T) {
	h := flawedPull(t)
	out, _ := h.onPush().review(1)
	command := "/septet overturn " + fingerprintIn(out) + " it marks a quotation"
	h.say("opener", command)
	push := h.squash()
	out, _ = push.review(1, "--post")
	expectParts(t, out, "they opened the pull request")

	h.say("colleague", command)
	out, log := push.review(0, "--post")
	expectParts(t, out+log, "@colleague overturned blocker", "NOT warning")

	// The same commit, pushed while the pull request is still open, has no overturn.
	h.git("branch", "-qf", "other", "feature")
	h.merged = ""
	direct := h.actions(h.checkout("heads/other", 3), "push", object{
		"ref": "refs/heads/main", "before": h.git("rev-parse", "feature~2"), "after": h.git("rev-parse", "feature"),
		"commits": []object{{"id": h.git("rev-parse", "feature")}}, "repository": object{"default_branch": "main"},
	})
	direct.review(1, "--post")
	if h.writes > 0 {
		t.Errorf("a push wrote %d times", h.writes)
	}
}

func TestAnOverturnInACommentGoesOnALedgerThatLasts(t *testing.T) {
	h := flawedPull(t)
	db := "--db=" + filepath.Join(t.TempDir(), "ledger.db")
	out, _ := h.onPush().review(1, db)
	command := "/septet overturn " + fingerprintIn(out)

	first := h.say("colleague", command+" it marks a quotation")
	for range 2 {
		out, _ = h.onComment("created").review(0, "--post", db)
		expectParts(t, out, "@colleague overturned blocker", " is ready", "NOT did not overturn")
	}
	h.onPush().review(0, db)

	// A run that cannot read the comments withdraws nothing. One that finds the comment edited does.
	h.limits["GET comments"] = "down 403"
	h.onPush().review(0, "--post", db)
	first.edited = new(time.Now())
	h.onComment("edited").review(1, "--post", db)
	h.onPush().review(1, db)

	h.say("pair", command+" it is in the style guide")
	h.onComment("created").review(0, "--post", db)
	push := h.squash()
	out, _ = push.review(0, db)
	expectParts(t, out, "@pair overturned blocker")

	proposal := regexp.MustCompile(`proposal (\w+)`).FindStringSubmatch(out)[1]
	history, _ := run(push.dir, "septet", "gate", "show", proposal, db)
	expectParts(t, history, "by @colleague: it marks a quotation", "withdraw overturn", "by @pair: it is in the style guide")
	assertEqual(t, "entries by @colleague", strings.Count(history, "by @colleague"), 1)
	mustRun(t, push.dir, "septet", "ledger", "verify", db)
}
