package ci

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/septet/septet/internal/base/problem"
)

// Refresh makes the pull request's check agree with this run, if a comment started it. Such a run
// belongs to the default branch, so the pull request's own is started again, and judges for itself.
func (p *PullRequest) Refresh(ctx context.Context, passes bool) error {
	if p.ci.event != commentEvent {
		return nil
	}
	const permission = "actions: write"
	run, err := p.latestRun(ctx)
	// A run that is under way may have read the comments before the latest one came.
	for delay := time.Second; err == nil && run.GetStatus() != "completed"; delay = min(2*delay, 30*time.Second) {
		if err = p.transport.wait(ctx, delay, "the pull request's own run"); err == nil {
			run, err = p.latestRun(ctx)
		}
	}
	if err != nil {
		return p.explain(err, permission)
	}
	// A run can fail for another job's sake, so its failure does not show that a withdrawal was seen.
	withdrawn := !passes && p.ci.action != "created"
	was := run.GetConclusion()
	if was == "success" && !passes || was == "failure" && (passes || withdrawn) {
		if _, err = p.Actions.RerunWorkflowByID(ctx, p.owner, p.repo, run.GetID()); err == nil {
			fmt.Fprintf(p.transport.log, "septet: started run %d again, to refresh the pull request's check\n", run.GetID())
		}
	}
	return p.explain(err, permission)
}

func (p *PullRequest) latestRun(ctx context.Context) (*github.WorkflowRun, error) {
	workflow, _, _ := strings.Cut(os.Getenv("GITHUB_WORKFLOW_REF"), "@")
	file := path.Base(workflow)
	options := &github.ListWorkflowRunsOptions{HeadSHA: p.ci.Job.Head, ListOptions: fullPages}
	runs, _, err := p.Actions.ListWorkflowRunsByFileName(ctx, p.owner, p.repo, file, options)
	if err != nil {
		return nil, err
	}
	for _, run := range runs.WorkflowRuns { // the newest comes first
		// A fork's run lists no pull request.
		isThis := len(run.PullRequests) == 0 || slices.ContainsFunc(run.PullRequests, func(pull *github.PullRequest) bool {
			return pull.GetNumber() == p.ci.pull
		})
		if isThis && (run.GetEvent() == "pull_request" || run.GetEvent() == "pull_request_target") {
			return run, nil
		}
	}
	return nil, problem.New(
		file+" has no run for the pull request's last commit",
		"handle pull_request and issue_comment in one workflow file, or run the check again by hand")

}
