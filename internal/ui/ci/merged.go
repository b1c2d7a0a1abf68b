package ci

import (
	"context"
	"slices"

	"github.com/google/go-github/v93/github"
)

// mostPushed bounds the commits of one push that are looked up. Each costs a call.
const mostPushed = 50

// readMerged gives a push the overturns of the pull requests that it merged.
func (ci *CI) readMerged(ctx context.Context, c *client) error {
	var seen []int
	for _, commit := range ci.commits[max(0, len(ci.commits)-mostPushed):] {
		pulls, _, err := c.PullRequests.ListPullRequestsWithCommit(ctx, c.owner, c.repo, commit, new(fullPages))
		if err != nil {
			return err
		}
		for _, pull := range pulls {
			if pull.MergedAt == nil || pull.GetBase().GetRef() != ci.Job.Target || slices.Contains(seen, pull.GetNumber()) {
				continue
			}
			seen = append(seen, pull.GetNumber())
			if err := ci.readOverturns(ctx, c, pull); err != nil {
				return err
			}
		}
	}
	return nil
}

// readOverturns adds those of one pull request to the job.
func (ci *CI) readOverturns(ctx context.Context, c *client, pull *github.PullRequest) error {
	comments, err := c.comments(ctx, pull.GetNumber())
	if err != nil {
		return err
	}
	ci.Job.Overturns = append(ci.Job.Overturns, c.overturnsIn(ctx, comments, pull)...)
	ci.Job.HasReadComments = true
	return nil
}
