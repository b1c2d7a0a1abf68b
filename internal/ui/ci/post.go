package ci

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review"
)

// posting is one review on its way to a pull request.
type posting struct {
	*PullRequest
	review *review.Result
	self   int64 // the account that Septet comments as
	// scope tells apart the jobs that review different parts of one pull request.
	scope string
}

const summaryName = "summary"

// marked opens a comment with a marker that names what it is about.
func (p *posting) marked(name, body string) string {
	return fmt.Sprintf("<!-- septet %s %s -->\n%s", p.scope, name, body)
}

// own splits one of Septet's comments into its marker's name and its body. Anyone can paste a marker, so the writer counts too.
func (p *posting) own(by *github.User, comment string) (name, body string) {
	marker, body, _ := strings.Cut(strings.ReplaceAll(comment, "\r\n", "\n"), " -->\n")
	if name, isMarked := strings.CutPrefix(marker, "<!-- septet "+p.scope+" "); isMarked && by.GetID() == p.self {
		return name, body
	}
	return "", ""
}

func same(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }

// Post brings the pull request's comments up to date, and returns the fingerprints that have an inline one.
func (p *PullRequest) Post(ctx context.Context, r *review.Result) (commented text.Set, err error) {
	post := &posting{PullRequest: p, review: r, scope: "review"}
	if r.Audit || len(r.Paths) > 0 {
		post.scope = finding.Fingerprint(append([]string{fmt.Sprint(r.Audit)}, r.Paths...)...)
	}
	// A slow run must not write over what a later one said.
	pull, _, err := p.PullRequests.Get(ctx, p.owner, p.repo, p.ci.pull)
	if err == nil && pull.GetHead().GetSHA() != p.ci.Job.Head {
		return nil, problem.New("the pull request has a newer commit", "the run for that commit posts")
	}
	if err == nil {
		post.self, err = p.account(ctx)
	}
	if err == nil {
		err = post.summary(ctx)
	}
	if err == nil {
		commented, err = post.inline(ctx)
	}
	return commented, p.explain(err, commenting)
}

// summary leaves exactly one summary on the pull request, or none if there has never been anything to say.
func (p *posting) summary(ctx context.Context) error {
	body := p.ci.Markdown.Review(p.review) + "\n<sub>As of " + p.ci.Job.Head + "</sub>"
	request := github.IssueCommentRequest{Body: p.marked(summaryName, body)}
	comments, err := p.comments(ctx, p.ci.pull)
	if err != nil {
		return err
	}
	exists := false
	for _, comment := range comments {
		name, was := p.own(comment.GetUser(), comment.GetBody())
		switch {
		case name != summaryName:
			continue
		case exists: // two runs began at once
			_, err = p.Issues.DeleteComment(ctx, p.owner, p.repo, comment.GetID())
		case !same(was, body):
			_, _, err = p.Issues.UpdateComment(ctx, p.owner, p.repo, comment.GetID(), request)
		}
		if err == nil {
			exists = true
		} else if statusOf(err) != http.StatusNotFound { // a summary that was deleted just now is written again
			return err
		}
		err = nil
	}
	if !exists && hasNews(p.review) {
		_, _, err = p.Issues.CreateComment(ctx, p.owner, p.repo, p.ci.pull, request)
	}
	return err
}

func hasNews(r *review.Result) bool {
	return r.Verdict != gate.Ready || len(r.Plan)+len(r.Findings)+len(r.Advisory)+len(r.Settled)+len(r.Accepted)+len(r.Refused) > 0
}
