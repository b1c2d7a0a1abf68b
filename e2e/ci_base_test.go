package e2e_test

import (
	"strings"
	"testing"
)

// runFix checks that the job stops with an error, and runs the git command that the error suggests.
func (j job) runFix() job {
	j.Helper()
	_, log := j.review(2)
	_, fix, found := strings.Cut(log, "run: git ")
	if !found {
		j.Fatalf("no command in:\n%s", log)
	}
	mustRun(j.T, j.dir, append([]string{"git"}, strings.Fields(fix)...)...)
	return j
}

// flawedPull returns a pull request with a blocker in the first of its two commits.
// Its target has moved on, and has gained a flaw of its own.
func flawedPull(t *testing.T) *fakeGitHub {
	h := newPull(t)
	h.commit("opener", "AGENTS.md", houseRules+hiddenText)
	h.commit("opener", "README.md", "A shop.\n")
	h.commitToMain(settingsFile, "{}")
	return h
}

func (j job) findsOnlyTheBlocker(parts ...string) {
	j.Helper()
	out, _ := j.review(1)
	expectParts(j.T, out, append(parts, "denied: 1 blocker needs a fix\n")...)
}

func TestTheBaseIsFoundInGitHubActions(t *testing.T) {
	h := flawedPull(t)
	pull := object{"pull_request": h.pullObject()}
	h.onPush().findsOnlyTheBlocker("Plan: main → feature")
	h.actions(h.checkout("pull/7/merge", 1), "pull_request", pull).runFix().findsOnlyTheBlocker()
	h.actions(h.checkout("heads/feature", 1), "pull_request", pull).runFix().findsOnlyTheBlocker()
	h.actions(h.checkout("heads/main", 1), "pull_request_target", pull).runFix().findsOnlyTheBlocker()

	whole := h.checkout("heads/feature", 99)
	mustRun(t, whole.dir, "git", "fetch", "-q", "origin")
	h.actions(whole, "pull_request", pull).findsOnlyTheBlocker()

	// A comment's job starts on the default branch, which must not be reviewed in the change's place.
	comment := object{"issue": object{"number": 7, "pull_request": object{}}}
	h.actions(h.checkout("heads/main", 99), "issue_comment", comment).runFix().findsOnlyTheBlocker()
	_, log := h.actions(whole, "issue_comment", object{"issue": object{"number": 7}}).review(2, "--post")
	expectParts(t, log, "not on a pull request")

	push := func(branch, trunk, before string) object {
		return object{
			"ref":        "refs/heads/" + branch,
			"before":     h.git("rev-parse", before),
			"after":      h.git("rev-parse", branch),
			"repository": object{"default_branch": trunk},
		}
	}
	h.actions(h.checkout("heads/feature", 1), "push", push("feature", "main", "feature~")).runFix().findsOnlyTheBlocker()
	h.actions(h.checkout("heads/feature", 1), "push", push("feature", "feature", "feature~2")).runFix().findsOnlyTheBlocker()
	h.actions(h.checkout("heads/feature", 2), "push", push("feature", "feature", "feature~")).review(0, "--post")

	queued := h.checkout("pull/7/merge", 1)
	group := object{
		"base_sha": h.git("rev-parse", "main"), "base_ref": "refs/heads/main", "head_sha": h.git("rev-parse", "refs/pull/7/merge"),
	}
	h.actions(queued, "merge_group", object{"merge_group": group}).runFix().findsOnlyTheBlocker()

	// What the user names comes first, and so does a repository that is not the job's.
	broken := h.actions(whole, "pull_request", pull).with("GITHUB_EVENT_PATH=nowhere.json")
	_, log = broken.review(2)
	expectParts(t, log, "nowhere.json: the event")
	broken.review(0, "HEAD")
	broken.with("GITHUB_WORKSPACE=" + t.TempDir()).findsOnlyTheBlocker("→ working tree")
}

func TestTheBaseIsFoundInGitLab(t *testing.T) {
	h := flawedPull(t)
	gitlab := func(j job, head string) job {
		return j.with("GITLAB_CI=true", "CI_PROJECT_DIR="+j.dir, "CI_DEFAULT_BRANCH=main",
			"CI_MERGE_REQUEST_TARGET_BRANCH_NAME=", "CI_COMMIT_SHA="+h.git("rev-parse", head))
	}
	request := []string{
		"CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main",
		"CI_MERGE_REQUEST_SOURCE_BRANCH_NAME=feature",
		"CI_MERGE_REQUEST_DIFF_BASE_SHA=" + h.git("merge-base", "main", "feature"),
	}
	const fromMergeBase = "the configuration is that of the merge base"
	gitlab(h.checkout("heads/feature", 20), "feature").with(request...).findsOnlyTheBlocker("Plan: main → feature", fromMergeBase)
	gitlab(h.checkout("heads/feature", 1), "feature").with(request...).runFix().findsOnlyTheBlocker("NOT " + fromMergeBase)
	merged := gitlab(h.checkout("pull/7/merge", 20), "refs/pull/7/merge").with(request...)
	merged.with("CI_MERGE_REQUEST_TARGET_BRANCH_SHA=" + h.git("rev-parse", "main")).findsOnlyTheBlocker("NOT " + fromMergeBase)

	newBranch := gitlab(h.checkout("heads/feature", 20), "feature")
	newBranch.with("CI_COMMIT_BRANCH=feature", "CI_COMMIT_BEFORE_SHA="+strings.Repeat("0", 40)).runFix().findsOnlyTheBlocker()
	onMain := gitlab(h.checkout("heads/main", 20), "main")
	out, log := onMain.with("CI_COMMIT_BRANCH=main", "CI_COMMIT_BEFORE_SHA="+h.git("rev-parse", "main~")).review(1, "--post")
	expectParts(t, out+log, "\nheld: ", "--post works only in GitHub Actions")
}

func TestARetargetedPullRequestIsComparedWithItsNewTarget(t *testing.T) {
	h := newPull(t)
	h.git("branch", "release", "main")
	h.commitToMain("AGENTS.md", houseRules+hiddenText)
	h.git("merge", "-q", "main")
	h.commit("opener", "README.md", "A shop.\n")
	h.onPush().review(0)

	// The trial merge is still the one with main, where the blocker is not new.
	pull := h.pullObject()
	pull["base"].(object)["ref"] = "release"
	retargeted := object{"action": "edited", "pull_request": pull, "changes": object{"base": object{"ref": object{"from": "main"}}}}
	clone := h.actions(h.checkout("pull/7/merge", 2), "pull_request", retargeted).runFix()
	clone.findsOnlyTheBlocker("Plan: release → feature")

	// A later edit of the title does not bring that merge back.
	h.actions(clone, "pull_request", object{"action": "edited", "pull_request": pull}).findsOnlyTheBlocker()
}
