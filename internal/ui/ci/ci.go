// Package ci connects a review to a CI job. Detect learns from the job's environment what to review.
// On GitHub, CI.Connect then reads the pull request's overturns, and PullRequest.Post writes its comments.
package ci

import (
	"fmt"
	"os"
	"strings"

	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/ui/report"
)

// CI is the job that Septet runs in. The zero value means that there is none.
type CI struct {
	// Job is nil unless the job runs for a change.
	Job       *review.Job
	Markdown  report.Markdown
	IsActions bool

	// event is GitHub's name for what started the job, and action says what happened to its subject.
	event, action string
	pull          int
	// commits are those of a push to the default branch, oldest first.
	commits []string
}

// Detect describes the job from its environment. It makes no network call.
func Detect() *CI {
	switch {
	case os.Getenv("GITHUB_ACTIONS") == "true":
		return inActions()
	case os.Getenv("GITLAB_CI") == "true":
		return inGitLab()
	}
	return &CI{}
}

// pushed describes a push, or returns nil if there is nothing to compare it with. A branch is compared with the default
// one as a whole, so that a second push does not clear what the first brought. The setting is the one that deepens the clone.
func pushed(branch, trunk, before, after, setting string) *review.Job {
	job := &review.Job{Head: after, Branch: branch, Target: trunk}
	switch {
	case branch == "" || trunk == "", branch == trunk && strings.Trim(before, "0") == "":
		return nil
	case branch == trunk:
		job.Before, job.Fix = before, fetchCommit(setting, before)
	default:
		job.Fix = fetchHistory(setting, trunk, after)
	}
	return job
}

func fetchCommit(setting, commit string) string {
	return fmt.Sprintf("%s, or run: git fetch --depth=1 origin %s", setting, commit)
}

// fetchHistory asks for git's greatest depth, since --unshallow fails on a complete clone.
func fetchHistory(setting, target, head string) string {
	return fmt.Sprintf("%s, or run: git fetch --depth=2147483647 origin %s +refs/heads/%s:refs/remotes/origin/%[3]s", setting, head, target)
}
