package ci

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review"
)

// payload holds the fields that Septet needs from the event that started the job.
type payload struct {
	Action, Ref, Before, After string
	Commits                    []struct{ ID string }
	// Changes has Base if a pull request was given another target.
	Changes    struct{ Base *struct{} }
	Repository struct {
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

// inActions describes a job of GitHub Actions.
func inActions() *CI {
	ci := &CI{IsActions: true, event: os.Getenv("GITHUB_EVENT_NAME")}
	if server := os.Getenv("GITHUB_SERVER_URL"); server != "" {
		ci.Markdown.Blobs = server + "/" + os.Getenv("GITHUB_REPOSITORY") + "/blob"
	}
	e, err := readPayload(os.Getenv("GITHUB_EVENT_PATH"))
	ci.action = e.Action
	switch {
	case err != nil:
		ci.Job = &review.Job{Fault: err}
	case e.PullRequest != nil:
		ci.pull = e.PullRequest.Number
		head, base := e.PullRequest.Head, e.PullRequest.Base
		ci.Job = &review.Job{}
		ci.describe(head.SHA, head.Ref, base.Ref, head.Repo.ID != base.Repo.ID)
		// After a change of target, GitHub may go on serving the trial merge with the old one.
		ci.Job.DoubtsMerges = e.Action == "edited"
		if e.Changes.Base != nil {
			ci.Job.Merges, ci.Job.Fix = nil, fetchHistory(wholeClone, base.Ref, head.SHA)
		}
	case ci.event == commentEvent && e.Issue.PullRequest != nil:
		ci.pull = e.Issue.Number
		ci.Job = &review.Job{}
		ci.describe("", "", "", false) // the event names no commits, so Connect asks the API for them
	case ci.event == commentEvent:
		ci.Job = &review.Job{Fault: problem.New(
			"this comment is not on a pull request",
			"give the job the condition github.event.issue.pull_request")}
	case ci.event == queueEvent:
		group := e.MergeGroup
		ci.Job = &review.Job{
			Head:   group.HeadSHA,
			Before: group.BaseSHA,
			Target: strings.TrimPrefix(group.BaseRef, "refs/heads/"),
			Fix:    fetchCommit(wholeClone, group.BaseSHA),
		}
		if match := queuedPull().FindStringSubmatch(group.HeadRef); match != nil {
			ci.pull, _ = strconv.Atoi(match[1]) // they are digits
		}
	case ci.event == "push" && strings.HasPrefix(e.Ref, "refs/heads/"):
		ci.Job = pushed(strings.TrimPrefix(e.Ref, "refs/heads/"), e.Repository.DefaultBranch, e.Before, e.After, wholeClone)
		if ci.Job != nil && ci.Job.Branch == ci.Job.Target {
			for _, commit := range e.Commits {
				ci.commits = append(ci.commits, commit.ID)
			}
		}
	}
	if ci.Job != nil {
		ci.Job.Workspace = os.Getenv("GITHUB_WORKSPACE")
	}
	return ci
}

// describe fills in the job's commits and branches from its pull request.
func (ci *CI) describe(head, branch, target string, isFork bool) {
	merge := fmt.Sprintf("pull/%d/merge", ci.pull)
	job := ci.Job
	if isFork || branch == target {
		branch = fmt.Sprintf("pull/%d", ci.pull) // a fork's branch can have the name of the target, or of another fork's
	}
	job.Head, job.Branch, job.Target = head, branch, target
	job.Merges = []string{"refs/remotes/" + merge, "refs/" + merge}
	if head != "" { // without a head to check against, any merge at HEAD would pass for this one
		job.Merges = append([]string{"HEAD"}, job.Merges...)
	}
	setting := "give actions/checkout fetch-depth: 2 and ref: refs/" + merge + ", or "
	switch ci.event {
	case "pull_request":
		setting = "give actions/checkout fetch-depth: 2 and no ref, or "
	case "pull_request_target":
		setting = "" // such a job has secrets, so it should not check the pull request out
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
		return e, problem.InFile(
			name,
			"the event that GITHUB_EVENT_PATH names cannot be read: "+err.Error(),
			"make that file available here, or say what to compare with --base")

	}
	return e, nil
}
