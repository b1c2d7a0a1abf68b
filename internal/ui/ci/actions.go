package ci

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review"
)

// payload is the little that is needed of any event.
type payload struct {
	Action, Ref, Before, After string
	Repository                 struct {
		DefaultBranch string `json:"default_branch"`
	}
	PullRequest *struct {
		Number     int
		Head, Base struct {
			Ref, SHA string
			Repo     struct{ ID int64 }
		}
	} `json:"pull_request"`
	Issue struct {
		Number      int
		PullRequest *struct{} `json:"pull_request"`
	}
	MergeGroup struct {
		HeadSHA string `json:"head_sha"`
		HeadRef string `json:"head_ref"`
		BaseSHA string `json:"base_sha"`
		BaseRef string `json:"base_ref"`
	} `json:"merge_group"`
}

const (
	commentEvent = "issue_comment"
	queueEvent   = "merge_group"
	wholeClone   = "set fetch-depth: 0 on actions/checkout"
)

var queuedPull = text.Pattern(`/pr-(\d+)-[0-9a-f]+$`)

func inActions() *CI {
	ci := &CI{IsActions: true, event: os.Getenv("GITHUB_EVENT_NAME")}
	if server := os.Getenv("GITHUB_SERVER_URL"); server != "" {
		ci.Markdown.Blobs = server + "/" + os.Getenv("GITHUB_REPOSITORY") + "/blob"
	}
	e, err := readPayload(os.Getenv("GITHUB_EVENT_PATH"))
	switch ci.action = e.Action; {
	case err != nil:
		ci.Job = &review.Job{Fault: err}
	case e.PullRequest != nil:
		ci.pull, ci.Job = e.PullRequest.Number, &review.Job{}
		head, base := e.PullRequest.Head, e.PullRequest.Base
		ci.describe(head.SHA, head.Ref, base.Ref, head.Repo.ID != base.Repo.ID)
	case ci.event == commentEvent && e.Issue.PullRequest != nil:
		ci.pull, ci.Job = e.Issue.Number, &review.Job{}
		ci.describe("", "", "", false) // only the API knows
	case ci.event == commentEvent:
		ci.Job = &review.Job{Fault: &text.Error{Cause: "this comment is not on a pull request", Hint: "give the job the condition github.event.issue.pull_request"}}
	case ci.event == queueEvent:
		group := e.MergeGroup
		ci.Job = &review.Job{Head: group.HeadSHA, Before: group.BaseSHA, Target: strings.TrimPrefix(group.BaseRef, "refs/heads/"), Fix: fetchCommit(wholeClone, group.BaseSHA)}
		if match := queuedPull().FindStringSubmatch(group.HeadRef); match != nil {
			ci.pull, _ = strconv.Atoi(match[1]) // they are digits
		}
	case ci.event == "push" && strings.HasPrefix(e.Ref, "refs/heads/"):
		ci.Job = pushed(strings.TrimPrefix(e.Ref, "refs/heads/"), e.Repository.DefaultBranch, e.Before, e.After, wholeClone)
	}
	if ci.Job != nil {
		ci.Job.Workspace = os.Getenv("GITHUB_WORKSPACE")
	}
	return ci
}

// describe says what the job's pull request is.
func (ci *CI) describe(head, branch, target string, isFork bool) {
	merge := fmt.Sprintf("pull/%d/merge", ci.pull)
	job, setting := ci.Job, "give actions/checkout fetch-depth: 2 and ref: refs/"+merge+", or "
	if isFork || branch == target {
		branch = fmt.Sprintf("pull/%d", ci.pull) // a fork's branch can have the name of the target, or of another fork's
	}
	job.Head, job.Branch, job.Target, job.Merges = head, branch, target, []string{"refs/remotes/" + merge, "refs/" + merge}
	if head != "" { // or else any merge would pass for this one
		job.Merges = append([]string{"HEAD"}, job.Merges...)
	}
	switch ci.event {
	case "pull_request":
		setting = "give actions/checkout fetch-depth: 2 and no ref, or "
	case "pull_request_target":
		setting = "" // it should not be checked out
	}
	job.Fix = fmt.Sprintf("%srun: git fetch --depth=2 origin +refs/%s:refs/remotes/%[2]s", setting, merge)
}

func readPayload(name string) (e payload, err error) {
	raw, err := os.ReadFile(name)
	var source string
	if err == nil {
		source, err = text.Decode(raw)
	}
	if err == nil {
		err = json.Unmarshal([]byte(source), &e)
	}
	if err != nil {
		return e, &text.Error{File: name, Cause: "the event that GITHUB_EVENT_PATH names cannot be read: " + err.Error(), Hint: "make that file available here, or say what to compare with --base"}
	}
	return e, nil
}
