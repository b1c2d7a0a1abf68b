package ci

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/google/go-github/v93/github"
)

// authorsQuery has GitHub link each author and co-author to an account, private addresses too.
const authorsQuery = `query($owner: String!, $repo: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) { pullRequest(number: $number) {
    commits(first: 100, after: $after) {
      totalCount pageInfo { hasNextPage endCursor }
      nodes { commit { parents { totalCount } authors(first: 100) { totalCount nodes { name user { databaseId } } } } }
    }
  } }
}`

type author struct {
	Name string
	User *struct{ DatabaseID int64 }
}

type authorship []author

// includes reports whether a user is an author. An author who is linked to no account is matched by name.
func (all authorship) includes(who *github.User) bool {
	return slices.ContainsFunc(all, func(a author) bool {
		return a.User != nil && a.User.DatabaseID == who.GetID() || a.User == nil && strings.EqualFold(a.Name, who.GetLogin())
	})
}

type commitPage struct {
	TotalCount int
	PageInfo   struct {
		HasNextPage bool
		EndCursor   string
	}
	Nodes []struct {
		Commit struct {
			Parents struct{ TotalCount int }
			Authors struct {
				TotalCount int
				Nodes      []author
			}
		}
	}
}

// authors returns who wrote the commits. Like the gate, it leaves out whoever only merged, unless there are only merges.
func (c *client) authors(ctx context.Context, pull int) (authorship, error) {
	var writers, mergers authorship
	variables := map[string]any{"owner": c.owner, "repo": c.repo, "number": pull}
	unlisted := errors.New("GitHub does not list them all")
	seen := 0
	for {
		var data struct {
			Repository struct{ PullRequest struct{ Commits commitPage } }
		}
		if err := c.query(ctx, authorsQuery, variables, &data); err != nil {
			return nil, err
		}
		page := data.Repository.PullRequest.Commits
		for _, node := range page.Nodes {
			switch commit := node.Commit; {
			case len(commit.Authors.Nodes) < commit.Authors.TotalCount:
				return nil, unlisted
			case commit.Parents.TotalCount > 1:
				mergers = append(mergers, commit.Authors.Nodes...)
			default:
				writers = append(writers, commit.Authors.Nodes...)
			}
		}
		seen += len(page.Nodes)
		switch {
		case page.PageInfo.HasNextPage && len(page.Nodes) > 0:
			variables["after"] = page.PageInfo.EndCursor
		case seen == 0 || seen < page.TotalCount || seen >= mostCommits:
			return nil, unlisted
		case len(writers) == 0:
			return mergers, nil
		default:
			return writers, nil
		}
	}
}

// mostCommits is where GitHub's list of a pull request's commits stops.
const mostCommits = 250
