package git

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
)

// Origin is where a change comes from.
type Origin struct {
	// Authors wrote the change's commits. Co-authors are among them.
	Authors []string
	// Branch is what to call the change, or "". Subject is that of its first commit, which says what later ones only amend.
	Branch, Subject string
	// Commits are oldest first, without merges.
	Commits []Written
	// Line is the same for the successive pushes of one piece of work, or "".
	Line        string
	Uncommitted bool
	// Committed is when the latest commit was made. It is zero if some of the change is uncommitted.
	Committed time.Time
}

// Origin says who made the change in a comparison.
func (r *Repo) Origin(c *Comparison) (o Origin, err error) {
	head, err := r.lookUp(cmp.Or(c.HeadCommit, "HEAD"))
	if err != nil {
		return o, err
	}
	o.Line = r.branchOf(c, head)
	o.Branch = o.Line
	if o.Branch == "" && c.HeadCommit != "" && c.HeadName != "HEAD" {
		o.Branch = c.HeadName
	}
	if head.id == c.BaseCommit || head.id == "" {
		o.Uncommitted = c.HeadCommit == ""
		return o, nil
	}
	o.Subject = head.subject
	isEdited := func(path string) bool { return differs(r.tree(head), c.Head, path) }
	o.Uncommitted = c.HeadCommit == "" && slices.ContainsFunc(c.Paths, isEdited)
	if !o.Uncommitted {
		o.Committed = head.committed
	}
	commits := []string{head.id}
	if c.BaseCommit != "" {
		commits = append(commits, "^"+c.BaseCommit)
	}
	if o.Line == "" {
		o.Line = r.describeFirst(commits)
	}
	o.Commits, err = r.written(commits)
	for _, commit := range o.Commits {
		o.Authors = union(o.Authors, commit.Authors)
	}
	if len(o.Commits) > 0 {
		o.Subject, _, _ = strings.Cut(o.Commits[0].Message, "\n")
	}
	if len(o.Authors) == 0 && err == nil {
		o.Authors, err = r.authors("%ae", commits)
	}
	return o, err
}

func differs(a, b snapshot.Tree, path string) bool {
	was, wasErr := a.Read(path)
	now, nowErr := b.Read(path)
	return !bytes.Equal(was, now) || (wasErr == nil) != (nowErr == nil)
}

// branchOf returns the branch that a comparison's head is on, or "" if nothing names it.
func (r *Repo) branchOf(c *Comparison, head revision) string {
	name := c.HeadName
	isID := strings.HasPrefix(c.HeadCommit, name)
	isRelative := strings.HasSuffix(name, "HEAD") || text.ContainsAny(name, "~", "^", "@{") // every branch has its FETCH_HEAD
	if c.HeadCommit != "" && !isID && !isRelative {
		return name
	}
	attached, err := r.git.output("symbolic-ref", "--quiet", "--short", "HEAD")
	switch {
	case err != nil:
		return r.detachedBranch(head)
	case c.HeadCommit == "" || name == "HEAD":
		return strings.TrimSpace(attached)
	}
	return ""
}

// branchVariables name the branch that a CI job has checked out. A pull request's come first.
var branchVariables = []string{
	"GITHUB_HEAD_REF", "GITHUB_REF_NAME", // GitHub Actions
	"CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "CI_COMMIT_BRANCH", // GitLab
	"CHANGE_BRANCH", "BRANCH_NAME", // Jenkins
	"BITBUCKET_BRANCH", "BUILDKITE_BRANCH", "CIRCLE_BRANCH",
}

// detachedBranch asks the CI job, or else looks for the one branch that ends at the commit.
// The default branch does not count, since each push to it is a change of its own.
func (r *Repo) detachedBranch(head revision) string {
	checkedOut, _ := r.lookUp("HEAD") // one that cannot be read names no branch
	var branch string
	if head.id == checkedOut.id || head.id == checkedOut.merged {
		for _, variable := range branchVariables {
			branch = cmp.Or(branch, os.Getenv(variable))
		}
	}
	if branch == "" {
		branch = r.onlyBranchAt(head)
	}
	trunk, _ := r.defaultBranch(revision{}) // a shallow clone may have none
	if slices.Contains([]string{strings.TrimPrefix(trunk.name, "origin/"), os.Getenv("CI_DEFAULT_BRANCH")}, branch) {
		return ""
	}
	return branch
}

// onlyBranchAt returns the branch that ends at a commit, here or on origin, or "" if none does or several do.
func (r *Repo) onlyBranchAt(head revision) string {
	out, _ := r.git.output("for-each-ref", "--points-at="+head.id, "--format=%(refname:lstrip=2)", "refs/heads", "refs/remotes/origin")
	var only string
	for ref := range strings.FieldsSeq(out) {
		branch := strings.TrimPrefix(ref, "origin/")
		if branch == "HEAD" {
			continue
		}
		if only != "" && branch != only {
			return ""
		}
		only = branch
	}
	return only
}

// describeFirst identifies the first of some commits by its date, author and subject, which a rebase leaves as they are.
func (r *Repo) describeFirst(commits []string) string {
	args := slices.Concat([]string{"rev-list", "--no-merges", "--topo-order", "--format=%at %ae %s"}, commits, []string{"--"})
	out, _ := r.git.output(args...) // on failure the change has no line, and so supersedes nothing
	return lastLine(strings.TrimSpace(out))
}
