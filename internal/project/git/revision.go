package git

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
)

// revision is a commit and what to call it. The zero revision stands for the
// empty tree before a first commit.
type revision struct {
	id, name string
	root     node
	parent   string // the first parent, even if a shallow clone lacks it
	merged   string // the second parent
	subject  string
	// committed is the committer's date.
	committed time.Time
}

func short(id string) string { return id[:min(7, len(id))] }

// lookUp returns the commit that a name leads to, or the zero revision. Names
// reach git on its standard input, where none can be taken for an option.
func (r *Repo) lookUp(name string) (revision, error) {
	found, err := r.objects.read(name)
	if err == nil && found.kind == "tag" {
		found, err = r.objects.read(found.id + "^{}")
	}
	isLargeBlob := errors.Is(err, snapshot.ErrTooLarge) && found.kind != "commit"
	// Git gives up altogether on a branch with no upstream, or a reflog that is too short.
	_, gitFailed := errors.AsType[*failure](err)
	switch {
	case errors.Is(err, errNoObject), isLargeBlob, gitFailed && text.ContainsAny(name, "@{", ":"):
		return revision{}, nil
	case err != nil || found.kind != "commit":
		return revision{}, err
	}
	if name == found.id {
		name = short(name)
	}
	return parseCommit(found, name), nil
}

func (r *Repo) exists(name string) bool {
	rev, _ := r.lookUp(name)
	return rev.id != ""
}

var commitDate = text.Pattern(`(?m)^committer .*> (\d{1,10}) `)

func parseCommit(commit object, name string) revision {
	headers, message, _ := strings.Cut(string(commit.data), "\n\n")
	subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	// Git reads the tree and the parents only from the first lines, so a later copy must not count.
	tree, rest, _ := strings.Cut(strings.TrimPrefix(headers, "tree "), "\n")
	rev := revision{
		id: commit.id, name: name, root: node{bits: folderBits, id: tree},
		subject: strings.ToValidUTF8(strings.TrimSpace(subject), "\ufffd"),
	}
	if match := commitDate().FindStringSubmatch(rest); match != nil {
		seconds, _ := strconv.ParseInt(match[1], 10, 64) // they are a few digits
		rev.committed = time.Unix(seconds, 0).UTC()
	}
	if parents, ok := strings.CutPrefix(rest, "parent "); ok {
		rev.parent, rest, _ = strings.Cut(parents, "\n")
		if parents, ok := strings.CutPrefix(rest, "parent "); ok {
			rev.merged, _, _ = strings.Cut(parents, "\n")
		}
	}
	return rev
}

// Stored is a commit that this clone has. The clone may lack its parents.
type Stored struct {
	snapshot.Tree
	// Merged is the second parent, if there is one.
	ID, Parent, Merged string
}

// Find looks for the commit that a name leads to.
func (r *Repo) Find(name string) (Stored, bool) {
	rev, _ := r.lookUp(name) // one that cannot be read is not there
	return Stored{Tree: r.tree(rev), ID: rev.id, Parent: rev.parent, Merged: rev.merged}, rev.id != ""
}

// resolve is lookUp for a name that the user gave, which has to exist.
func (r *Repo) resolve(name string) (revision, error) {
	rev, err := r.lookUp(name)
	if err == nil && rev.id == "" {
		err = problem.New(fmt.Sprintf("unknown revision %q", name), r.hintForUnknown(name))
	}
	return rev, err
}

const (
	unshallow = "run: git fetch --unshallow"
	// Shallow clones are mostly of one branch, and a plain fetch brings no other.
	everyBranch = " origin '+refs/heads/*:refs/remotes/origin/*'"
)

func (r *Repo) hintForUnknown(name string) string {
	out, _ := r.git.output("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads", "refs/remotes", "refs/tags")
	refs := strings.Fields(out)
	start := name
	if at := strings.IndexAny(name, "~^"); at > 0 {
		start = name[:at]
	}
	suggestion := text.Suggest(start, refs)
	switch {
	case len(refs) == 0 && !r.exists("HEAD"):
		return "this repository has no commits yet; name no revision to review its files"
	case r.exists(start) && r.shallow:
		return unshallow
	case r.exists(start):
		return fmt.Sprintf("`git log --oneline %s` shows how far back its history goes", start)
	case r.exists("refs/remotes/origin/" + start):
		return fmt.Sprintf("did you mean %q?", "origin/"+name)
	case r.shallow:
		return unshallow + everyBranch
	case strings.HasPrefix(suggestion, "did you mean") && !strings.HasPrefix(name, "origin/"):
		return suggestion
	}
	return "`git branch --all` lists the branches here; if it exists only on the remote, run: git fetch" + everyBranch
}

// parentOf returns the first parent, or the zero revision for a first commit.
func (r *Repo) parentOf(rev revision) (revision, error) {
	if rev.parent == "" {
		return revision{}, nil
	}
	parent, err := r.lookUp(rev.parent)
	switch {
	case err != nil || parent.id != "":
		return parent, err
	case r.shallow:
		return parent, problem.New(fmt.Sprintf("the parent of %s is cut off in this shallow clone", rev.name), unshallow)
	}
	return parent, problem.New(fmt.Sprintf("the parent of %s is missing", rev.name), "run: git fsck")
}

// mergeBase returns where head left the target, under the target's name.
func (r *Repo) mergeBase(target, head revision) (revision, error) {
	switch {
	case head.id == "":
		return revision{}, nil
	case target.id == head.id || target.id == head.parent:
		return target, nil
	}
	out, err := r.git.output("merge-base", target.id, head.id)
	switch {
	case foundNothing(err) && r.shallow:
		return revision{}, problem.New(
			fmt.Sprintf("this shallow clone does not reach back to where %s left %s", head.name, target.name), unshallow)

	case foundNothing(err):
		return revision{}, problem.New(
			fmt.Sprintf("%s and %s have no commit in common", target.name, head.name),
			fmt.Sprintf("name another base, or compare the two as they are with %s..%s", target.name, head.name))

	case err != nil:
		return revision{}, err
	}
	base, err := r.resolve(strings.TrimSpace(out))
	base.name = target.name
	return base, err
}

// defaultBranch returns the branch that changes are likeliest to target, or head
// if there is none. It asks for full names, so that no tag can pose as a branch.
func (r *Repo) defaultBranch(head revision) (revision, error) {
	configured, err := r.settings()
	if err != nil {
		return revision{}, err
	}
	const remoteHead = "refs/remotes/origin/HEAD"
	for _, ref := range []string{
		remoteHead, "refs/remotes/origin/main", "refs/remotes/origin/master",
		"refs/heads/main", "refs/heads/master", "refs/heads/trunk", "refs/heads/" + cmp.Or(configured.defaultBranch, "main"),
		"refs/remotes/origin/develop", "refs/heads/develop",
	} {
		rev, err := r.lookUp(ref)
		if err != nil {
			return revision{}, err
		}
		if rev.id == "" {
			continue
		}
		if ref == remoteHead {
			target, _ := r.git.output("symbolic-ref", "--quiet", ref) // only for a better name
			ref = cmp.Or(strings.TrimSpace(target), ref)
		}
		rev.name = strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), "refs/remotes/")
		return rev, nil
	}
	// Comparing such a checkout with itself would pass whatever it holds.
	if r.shallow {
		return revision{}, problem.New("this shallow clone has no default branch to compare with", unshallow+everyBranch)
	}
	return head, nil
}
