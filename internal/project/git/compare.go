package git

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
)

// Comparison is the two sides of a change.
type Comparison struct {
	// Base is an empty tree for a first commit.
	Base, Head snapshot.Tree
	// Target is the tip of the branch that the change targets, where configuration comes from.
	Target snapshot.Tree
	// Paths are the changed files, links and submodules, sorted and relative to
	// the top. A rename gives both names. In the working tree, a file that was only
	// touched can be among them.
	Paths []string
	// Untracked are those of the paths that are in the working tree, and that git has not been told of.
	Untracked map[string]bool
	// BaseName and HeadName are for people: "main", "a1b2c3d", "working tree" or
	// "index". The empty tree has no name.
	BaseName, HeadName string
	// BaseCommit and HeadCommit are full ids, or "" for a side that is no commit.
	BaseCommit, HeadCommit string
	BaseStamps, HeadStamps snapshot.Stamps
}

func (r *Repo) tree(rev revision) storedTree {
	return storedTree{objects: r.objects, root: rev.root}
}

// startComparison starts a comparison, and leaves its head to the caller.
func (r *Repo) startComparison(base, target revision) *Comparison {
	return &Comparison{Base: r.tree(base), Target: r.tree(target), BaseName: base.name, BaseCommit: base.id, BaseStamps: r.stamps(base)}
}

// WorkingTree compares the files on disk, those untracked but not ignored too,
// with their merge base with ref. An empty ref means the default branch.
func (r *Repo) WorkingTree(ref string) (*Comparison, error) {
	c, err := r.fromMergeBase(ref, r.defaultBranch)
	if err != nil {
		return nil, err
	}
	return r.toWorkingTree(c)
}

// Staged compares the index with its merge base with ref, or with HEAD if ref is
// empty. It reads what a commit would hold: the index that GIT_INDEX_FILE names,
// without files that are only intended to be added. Conflicts are an error.
func (r *Repo) Staged(ref string) (*Comparison, error) {
	c, err := r.fromMergeBase(ref, func(head revision) (revision, error) { return head, nil })
	if err != nil {
		return nil, err
	}
	return r.toIndex(c)
}

// fromMergeBase starts a comparison where HEAD left ref, or else the default target.
func (r *Repo) fromMergeBase(ref string, defaultTarget func(head revision) (revision, error)) (*Comparison, error) {
	head, err := r.lookUp("HEAD")
	if err != nil {
		return nil, err
	}
	var target revision
	if ref == "" {
		target, err = defaultTarget(head)
	} else {
		target, err = r.resolve(ref)
	}
	if err != nil {
		return nil, err
	}
	base, err := r.mergeBase(target, head)
	return r.startComparison(base, target), err
}

// Everything compares the working tree with an empty one, and is its own target.
func (r *Repo) Everything() (*Comparison, error) {
	c, err := r.toWorkingTree(r.startComparison(revision{}, revision{}))
	if err != nil {
		return nil, err
	}
	c.Target = c.Head
	return c, nil
}

// Range compares two commits. "A..B" is those two, "A...B" starts at their merge
// base, and a side that is left out is HEAD. One revision is compared with its
// first parent.
func (r *Repo) Range(spec string) (*Comparison, error) {
	left, dots, right := splitRange(spec)
	head, err := r.resolve(right)
	if err != nil {
		return nil, err
	}
	var target revision
	if dots == "" {
		target, err = r.parentOf(head)
	} else {
		target, err = r.resolve(left)
	}
	base := target
	if err == nil && dots == "..." {
		base, err = r.mergeBase(target, head)
	}
	if err != nil {
		return nil, err
	}
	c := r.startComparison(base, target)
	c.Head = r.tree(head)
	c.HeadName = head.name
	c.HeadCommit = head.id
	c.HeadStamps = r.stamps(head)
	c.Paths, err = r.objects.changedPaths(base.root, head.root)
	if err != nil {
		return nil, err
	}
	return c, nil
}

// splitRange puts a single revision on the right.
func splitRange(spec string) (left, dots, right string) {
	for _, dots := range []string{"...", ".."} {
		if left, right, ok := strings.Cut(spec, dots); ok {
			return cmp.Or(left, "HEAD"), dots, cmp.Or(right, "HEAD")
		}
	}
	return "", "", spec
}

// IsRange reports whether an argument is a revision or a range, and not a path. What is written like a range
// and names no file counts as one, so that Range can say what is wrong with it.
func (r *Repo) IsRange(spec string) bool {
	parts := strings.Split(filepath.ToSlash(spec), "/")
	if filepath.IsAbs(spec) || slices.ContainsFunc(parts, func(part string) bool { return strings.Trim(part, ".") == "" }) {
		return false
	}
	left, dots, right := splitRange(spec)
	if r.exists(right) && (dots == "" || r.exists(left)) {
		return true
	}
	_, err := os.Lstat(filepath.Join(r.opened, spec))
	return err != nil && text.ContainsAny(strings.TrimPrefix(spec, "~"), "..", "~", "^", "@{")
}
