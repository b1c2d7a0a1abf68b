package ci

import (
	"context"
	"net/http"
	"slices"

	"github.com/google/go-github/v93/github"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/ui/report"
)

// mostOpen bounds the inline comments whose findings stand, so that no rerun adds more.
const mostOpen = 10

// inline updates the inline comments and adds new ones. Even after a failure, it returns the fingerprints that have an open one.
func (p *posting) inline(ctx context.Context) (open text.Set, err error) {
	if open, err = p.revise(ctx); err != nil {
		return open, err
	}
	fresh := slices.DeleteFunc(slices.Clone(p.review.Findings), func(f finding.Finding) bool {
		return open[f.Fingerprint] || f.Severity < finding.ShouldFix
	})
	if len(fresh) == 0 || len(open) >= mostOpen {
		return open, nil
	}
	files, err := collect(p.PullRequests.ListFilesIter(ctx, p.owner, p.repo, p.ci.pull, new(fullPages)))
	if err != nil {
		return open, err
	}
	var drafts []*github.DraftReviewComment
	var fingerprints []string
	for _, f := range fresh {
		if len(open)+len(drafts) == mostOpen {
			break
		}
		at := p.review.Places[f.Fingerprint]
		draft := anchorSuggestion(files, at)
		if draft == nil {
			draft, at.Suggestion = anchor(files, f, at.Pushed), nil
		}
		if draft != nil {
			draft.Body = new(p.marked(f.Fingerprint, p.ci.Markdown.Inline(f, at.Suggestion)))
			drafts = append(drafts, draft)
			fingerprints = append(fingerprints, f.Fingerprint)
		}
	}
	if len(drafts) == 0 {
		return open, nil
	}
	// One review makes one notification. It never approves, and never requests changes.
	_, _, err = p.PullRequests.CreateReview(ctx, p.owner, p.repo, p.ci.pull, &github.PullRequestReviewRequest{
		CommitID: &p.ci.Job.Head, Event: new("COMMENT"), Comments: drafts,
		Body: new("Septet marked " + text.Count(len(drafts), "finding") + " in the diff. Its summary has the verdict."),
	})
	// One line that GitHub does not take rejects them all, and it does not say which.
	oneByOne := statusOf(err) == http.StatusUnprocessableEntity
	for i, draft := range drafts {
		if oneByOne {
			_, _, err = p.PullRequests.CreateComment(ctx, p.owner, p.repo, p.ci.pull, github.CreatePullRequestCommentRequest{
				Body: *draft.Body, CommitID: p.ci.Job.Head, Path: *draft.Path, Line: draft.Line, Side: draft.Side,
				StartLine: draft.StartLine, StartSide: draft.StartSide,
			})
		}
		if err == nil {
			open[fingerprints[i]] = true
		} else if statusOf(err) != http.StatusUnprocessableEntity { // a finding whose line is refused is still in the summary
			return open, err
		}
	}
	return open, nil
}

// revise marks earlier comments whose findings are gone, and reopens those whose findings are back.
func (p *posting) revise(ctx context.Context) (open text.Set, err error) {
	options := &github.PullRequestListCommentsOptions{ListOptions: fullPages}
	comments, err := collect(p.PullRequests.ListCommentsIter(ctx, p.owner, p.repo, p.ci.pull, options))
	if err != nil {
		return nil, err
	}
	r := p.review
	open = text.Set{}
	for _, t := range p.threadsIn(comments) {
		fingerprint, body := t.fingerprint, t.body
		isSettled := slices.ContainsFunc(r.Settled, func(a gate.Answer) bool { return a.Finding.Fingerprint == fingerprint })
		switch {
		case t.about != nil:
			fingerprint = t.about.Fingerprint
			body = p.ci.Markdown.Inline(*t.about, t.suggestion(r.Places[fingerprint]))
			open[fingerprint] = true
		case isSettled, r.Complete && len(r.Accepted) == 0:
			body = report.Closed(t.body, fingerprint, p.ci.Job.Head, r)
		case !report.IsClosed(t.body): // its finding may lie in what was not read
			open[fingerprint] = true
		}
		if !same(t.body, body) {
			update := github.UpdatePullRequestCommentRequest{Body: p.marked(fingerprint, body)}
			_, _, err := p.PullRequests.UpdateComment(ctx, p.owner, p.repo, t.id, update)
			if err != nil && statusOf(err) != http.StatusNotFound {
				return nil, err
			}
		}
	}
	return open, nil
}
