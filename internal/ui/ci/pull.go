package ci

import (
	"cmp"
	"context"
	"io"

	"github.com/google/go-github/v93/github"

	"github.com/septet/septet/internal/base/problem"
)

// PullRequest is the one that a job runs for, on GitHub.
type PullRequest struct {
	*client
	ci *CI
}

// commenting is the permission that a job needs to read and write comments.
const commenting = "pull-requests: write"

// Connect completes the job with what only the API knows, overturns above all.
// It returns nil if the job has no pull request. Waits are announced in the log.
func (ci *CI) Connect(ctx context.Context, log io.Writer) (*PullRequest, error) {
	switch {
	case !ci.IsActions:
		return nil, problem.New("--post works only in GitHub Actions", "--format markdown writes the same comment")
	case ci.Job == nil:
		return nil, nil
	case ci.pull == 0 && len(ci.commits) == 0:
		return nil, ci.Job.Fault
	}
	c, err := newClient(log)
	if err != nil {
		return nil, err
	}
	if ci.pull == 0 {
		return nil, c.explain(ci.readMerged(ctx, c), "pull-requests: read")
	}
	p := &PullRequest{c, ci}
	pull, _, err := p.PullRequests.Get(ctx, p.owner, p.repo, ci.pull)
	if err != nil {
		return nil, p.explain(err, commenting)
	}
	if ci.event == commentEvent {
		head, base := pull.GetHead(), pull.GetBase()
		ci.describe(head.GetSHA(), head.GetRef(), base.GetRef(), head.GetRepo().GetID() != base.GetRepo().GetID())
	}
	if err := ci.readOverturns(ctx, c, pull); err != nil {
		return nil, p.explain(err, commenting)
	}
	ci.Markdown.TakesCommands = true
	if ci.event == queueEvent {
		return nil, nil // a merge queue's commit is not the pull request's diff, so nothing is posted
	}
	return p, nil
}

func (c *client) comments(ctx context.Context, pull int) ([]*github.IssueComment, error) {
	return collect(c.Issues.ListCommentsIter(ctx, c.owner, c.repo, pull, &github.IssueListCommentsOptions{ListOptions: fullPages}))
}

// account returns whose token this is. It asks GraphQL, since the REST API does not answer that for an app.
func (p *PullRequest) account(ctx context.Context) (int64, error) {
	var data struct{ Viewer struct{ DatabaseID int64 } }
	err := p.query(ctx, "query { viewer { databaseId } }", nil, &data)
	if data.Viewer.DatabaseID == 0 {
		return 0, cmp.Or[error](err, problem.New("GitHub did not say whose token this is", "check GITHUB_TOKEN"))
	}
	return data.Viewer.DatabaseID, nil
}
