package ci

import (
	"os"

	"github.com/septet/septet/internal/review"
)

func inGitLab() *CI {
	const setting = "set GIT_DEPTH: 0 and fetch the target branch"
	ci := &CI{}
	head := os.Getenv("CI_COMMIT_SHA")
	if project := os.Getenv("CI_PROJECT_URL"); project != "" {
		ci.Markdown.Blobs = project + "/-/blob"
	}
	if target := os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"); target == "" {
		ci.Job = pushed(os.Getenv("CI_COMMIT_BRANCH"), os.Getenv("CI_DEFAULT_BRANCH"), os.Getenv("CI_COMMIT_BEFORE_SHA"), head, setting)
	} else {
		ci.Job = &review.Job{
			Head: head, Branch: os.Getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"), Target: target, Fix: fetchHistory(setting, target, head),
			// GitLab sets the target branch's commit only where the head is a trial merge.
			Before: os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), ForkPoint: os.Getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA"),
		}
		if os.Getenv("CI_MERGE_REQUEST_SOURCE_PROJECT_ID") != os.Getenv("CI_MERGE_REQUEST_PROJECT_ID") { // forks share branches' names
			ci.Job.Branch = "merge-requests/" + os.Getenv("CI_MERGE_REQUEST_IID")
		}
	}
	if ci.Job != nil {
		ci.Job.Workspace = os.Getenv("CI_PROJECT_DIR")
	}
	return ci
}
