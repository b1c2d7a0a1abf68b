package e2e_test

import (
	"regexp"
	"strings"
	"testing"
	"time"
)

func (h *fakeGitHub) say(login, body string) *comment {
	return h.add(&h.conversation, login, &comment{Body: body})
}

func (h *fakeGitHub) expectReruns(want int) {
	h.Helper()
	if h.reruns != want {
		h.Errorf("%d reruns, want %d", h.reruns, want)
	}
}

func TestWhoMayOverturnInAComment(t *testing.T) {
	h := newPull(t)
	h.commit("opener")
	h.commit("opener")
	// The change cannot declare itself solo. Whoever merges the target into it wrote nothing.
	h.commit("owner pair", "AGENTS.md", houseRules+hiddenText, "septet.yaml", "solo: true\n")
	h.commitToMain("README.md", "A shop.\n")
	h.git("merge", "-q", "--no-edit", "main")
	h.git("commit", "-q", "--amend", "--no-edit", "--author", "Some One <colleague@example.invalid>")
	out, _ := h.onPush().review(1, "--post")
	command := "/septet overturn " + fingerprintIn(out)

	for _, login := range []string{"opener", "owner", "pair", "stranger", "helper[bot]"} {
		h.say(login, command+" it is fine")
	}
	h.say("colleague", command+" it is fine").edited = new(time.Now()) // within the second, so its two times are the same
	h.say("colleague", command+" it is fine").App = object{"slug": "assistant"}
	for _, body := range []string{
		command,
		command[:len(command)-4] + " a prefix",
		"/septet approve",
		"> " + command + " a quotation",
		"Try\n" + command + " later",
	} {
		h.say("colleague", body)
	}
	out, _ = h.onComment("created").review(1, "--post")
	for _, report := range []string{out, strings.ReplaceAll(h.summary(), "`", "")} {
		expectParts(t, regexp.MustCompile(` did not overturn \w+`).ReplaceAllString(report, ""),
			"@opener: they opened the pull request",
			"@owner: they are an author or co-author",
			"@pair: they are an author or co-author",
			"@stranger: they have no write access",
			"@helper[bot]: a bot or an app",
			"@colleague: a bot or an app",
			"@colleague: the comment was edited",
			"@colleague: it needs a reason",
			"@colleague: no blocker with that whole fingerprint",
			"@colleague: the one command is")
		if n := strings.Count(report, "did not overturn"); n != 10 {
			t.Errorf("%d refusals, want 10", n)
		}
	}
	h.expectReruns(0)

	// What cannot be checked does not count.
	valid := h.say("colleague", command+" it marks a quotation, as @pair says\r\n")
	valid.Updated = valid.Created.Add(time.Second) // which is no edit
	for hidden, refusal := range map[string]string{"edits": "the comment may have been edited", "authors": "they may be an author"} {
		h.hidden = hidden
		out, _ = h.onComment("created").review(1, "--post")
		expectParts(t, out, refusal)
	}
	h.hidden = ""

	h.runs = []string{"in_progress", "failure"}
	out, log := h.onComment("created").review(0, "--post")
	expectParts(t, out+log, "@colleague overturned blocker", "started run 41 again", "NOT solo project")
	expectParts(t, h.summary(), "Septet: ready", "as `@pair` says")
	h.expectInline("AGENTS.md:27 RIGHT Overturned")
	h.expectReruns(1)

	// It holds in the rerun, in a fork and in the merge queue, but not without --post, and not for another finding.
	h.onPush().review(0, "--post")
	h.onPush().review(1)
	h.isFork = true
	h.onPush().review(0, "--post")
	queued := h.checkout("pull/7/merge", 2)
	main := h.git("rev-parse", "main")
	_, log = h.actions(queued, "merge_group", object{"merge_group": object{
		"base_sha": main, "base_ref": "refs/heads/main",
		"head_sha": h.git("rev-parse", "refs/pull/7/merge"), "head_ref": "refs/heads/gh-readonly-queue/main/pr-7-" + main,
	}}).review(0, "--post")
	expectParts(t, log, "NOT warning")
	h.isFork = false
	h.commit("opener", "web/AGENTS.md", "Other.\u202e Text.\n")
	h.onPush().review(1, "--post")
	h.commit("opener", "web/AGENTS.md", "Other text.\n")

	valid.edited = new(time.Now())
	h.runs = []string{"success"}
	h.onComment("edited").review(1, "--post")
	h.expectInline("AGENTS.md:27 RIGHT blocker:", "web/AGENTS.md:1 RIGHT Fixed")
	h.expectReruns(2)
}

func TestOnlyTheOwnerOfASoloProjectOverturnsTheirOwn(t *testing.T) {
	h := newPull(t, "septet.yaml", "solo: true\n")
	h.opener = "owner"
	h.commit("owner pair", "AGENTS.md", houseRules+hiddenText, ".mcp.json", "{")
	h.onPush().review(1, "--post")
	commands := strings.Join(regexp.MustCompile(`/septet overturn \w+ REASON`).FindAllString(h.summary(), -1), "\n")

	h.say("pair", commands)
	out, _ := h.onComment("created").review(1, "--post")
	expectParts(t, out, "only the repository's owner is excepted")
	h.say("owner", commands)
	out, _ = h.onComment("created").review(0, "--post", "--format", "json")
	expectParts(t, out, `"solo": true`, `"refused_overturns"`)
	expectParts(t, h.summary(),
		"`@owner` (an author, as the owner of a solo project) overturned", "accepted .mcp.json unread", "NOT ### Not read")
}

func TestAnOverturnInACommentHeedsRolesAndSeverity(t *testing.T) {
	h := newPull(t, "septet.yaml", "gate:\n  roles: {lead: ['@Pair']}\n  require: [{role: lead}]\n")
	h.commit("opener", "AGENTS.md", houseRules+hiddenText, settingsFile, "{}")
	out, _ := h.onPush().review(1, "--post")
	for _, match := range regexp.MustCompile(`fingerprint (\w+)`).FindAllStringSubmatch(out, -1) {
		h.say("colleague", "/septet overturn "+match[1]+" fine")
		h.say("pair", "/septet overturn "+match[1]+" fine")
	}
	out, _ = h.onComment("created").review(1, "--post")
	expectParts(t, out, "\nheld: ", "only lead can", "@pair overturned blocker", "a must-fix is fixed or deferred")
}
