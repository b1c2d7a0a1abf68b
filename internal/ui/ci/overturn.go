package ci

import (
	"context"
	"net/http"
	"strings"
	"sync"

	"github.com/google/go-github/v93/github"

	"github.com/septet/septet/internal/review"
)

// commandsIn reads the lines with which a comment opens. Septet's own open with
// a marker and a quotation with ">", so no reviewed text can pass for a command.
func commandsIn(body string) (overturns []review.Overturn) {
	for line := range strings.Lines(body) {
		switch words := strings.Fields(line); {
		case len(words) == 0:
		case !strings.HasPrefix(line, "/septet") || words[0] != "/septet":
			return overturns
		case len(words) < 3 || words[1] != "overturn":
			overturns = append(overturns, review.Overturn{Refusal: "the one command is /septet overturn FINGERPRINT REASON"})
		default:
			overturns = append(overturns, review.Overturn{Fingerprint: strings.Trim(words[2], "`:"), Reason: strings.Join(words[3:], " ")})
		}
	}
	return overturns
}

// overturnsIn adds to each command what GitHub knows of its writer. What cannot be checked does not count.
func (c *client) overturnsIn(ctx context.Context, comments []*github.IssueComment, pull *github.PullRequest) (all []review.Overturn) {
	authors := sync.OnceValues(func() (authorship, error) { return c.authors(ctx, pull.GetNumber()) })
	access := map[int64]string{}
	for _, comment := range comments {
		edit := sync.OnceValue(func() string { return c.editOf(ctx, comment) })
		for _, o := range commandsIn(comment.GetBody()) {
			who := comment.GetUser()
			o.By = "@" + who.GetLogin()
			o.IsOwner = who.GetID() == pull.GetBase().GetRepo().GetOwner().GetID()
			switch {
			case who.GetType() != "User" || comment.PerformedViaGithubApp != nil:
				o.Refusal = "a bot or an app wrote the comment, and only a person can"
			case o.Refusal == "":
				if _, known := access[who.GetID()]; !known {
					access[who.GetID()] = c.lackOfAccess(ctx, who)
				}
				o.Refusal = access[who.GetID()]
			}
			if o.Refusal == "" {
				o.Refusal = edit()
			}
			if o.Refusal == "" {
				o.Stake = c.stakeOf(who, pull, authors)
			}
			all = append(all, o)
		}
	}
	return all
}

const editQuery = `query($id: ID!) { node(id: $id) { ... on IssueComment { lastEditedAt } } }`

// editOf says why a comment may not be in its writer's words, or returns "". The times in the REST API cannot tell:
// they may differ with no edit, and be the same after a quick one.
func (c *client) editOf(ctx context.Context, comment *github.IssueComment) string {
	var data struct {
		Node *struct{ LastEditedAt string }
	}
	err := c.query(ctx, editQuery, map[string]any{"id": comment.GetNodeID()}, &data)
	switch {
	case err != nil:
		return "the comment may have been edited (" + c.explain(err, commenting).Error() + ")"
	case data.Node == nil:
		return "the comment was deleted"
	case data.Node.LastEditedAt != "":
		return "the comment was edited; write a new one"
	}
	return ""
}

// lackOfAccess says why a user's access does not let them overturn, or returns "".
func (c *client) lackOfAccess(ctx context.Context, who *github.User) string {
	level, _, err := c.Repositories.GetPermissionLevel(ctx, c.owner, c.repo, who.GetLogin())
	switch {
	case err != nil && statusOf(err) != http.StatusNotFound:
		return "their access could not be checked: " + c.explain(err, commenting).Error()
	case level.GetPermission() != "write" && level.GetPermission() != "admin": // a maintainer's is "write"
		return "they have no write access"
	}
	return ""
}

// stakeOf says what part a user had in the change, or returns "" if they had none.
func (c *client) stakeOf(who *github.User, pull *github.PullRequest, authors func() (authorship, error)) string {
	if who.GetID() == pull.GetUser().GetID() {
		return "they opened the pull request"
	}
	written, err := authors()
	switch {
	case err != nil:
		return "they may be an author (" + c.explain(err, commenting).Error() + ")"
	case written.includes(who):
		return "they are an author or co-author of a commit"
	}
	return ""
}
