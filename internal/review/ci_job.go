package review

import (
	"cmp"
	"fmt"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project"
)

// Job is what a CI job knows of the change that it runs for. Commits are full ids.
type Job struct {
	// Workspace holds the job's checkout. The job says nothing about a repository elsewhere.
	Workspace string
	// Head is the last commit of the change, which goes from Branch to Target.
	Head, Branch, Target string
	// Merges may name the platform's trial merge of the head into the target's tip.
	Merges []string
	// DoubtsMerges means that a trial merge may be with an earlier target, so the branches themselves come first.
	DoubtsMerges bool
	// Before is the target's tip, if the head descends from it. ForkPoint is where the head left the target.
	Before, ForkPoint string
	// Fix says how to get a clone that holds all that is needed.
	Fix string
	// Fault is why the job cannot say what it runs for.
	Fault error

	Overturns []Overturn
	// HasReadComments means that Overturns are all that there are, so any other has been withdrawn.
	HasReadComments bool
}

// follow makes the target the change that a CI job runs for, if the user left open what to compare.
func (t *Target) follow(j *Job, isOpen bool) (applies bool, err error) {
	if j == nil {
		return false, nil
	}
	if _, inside := project.Relative(project.Absolute(j.Workspace), t.Repo.Root); j.Workspace != "" && !inside {
		return false, nil
	}
	t.pushed, _ = t.Repo.Find(j.Head)
	if !isOpen {
		return false, nil
	}
	if j.Fault != nil {
		return true, j.Fault
	}
	target := secret.Mask(cmp.Or(j.Target, "the target"))
	t.source.Range = t.rangeOf(j)
	if t.source.Range == "" {
		return true, problem.New(fmt.Sprintf("this clone lacks the commits to compare the change with %s", target), j.Fix)
	}
	c, err := t.Repo.Range(t.source.Range)
	if err != nil {
		return true, err
	}
	t.Comparison = *c
	if j.Branch != j.Target {
		t.BaseName, t.HeadName = target, cmp.Or(secret.Mask(j.Branch), t.HeadName)
	}
	return true, nil
}

// rangeOf returns the best range that this clone has the commits for, or "".
func (t *Target) rangeOf(j *Job) string {
	has := func(name string) bool { _, found := t.Repo.Find(name); return found }
	if j.DoubtsMerges {
		if branches := t.rangeFromTip(j); branches != "" {
			return branches
		}
	}
	for _, name := range j.Merges {
		if merge, _ := t.Repo.Find(name); merge.Merged != "" && merge.Merged == cmp.Or(j.Head, merge.Merged) && has(merge.Parent) {
			t.pushed, _ = t.Repo.Find(merge.Merged)
			return merge.Parent + ".." + merge.ID
		}
	}
	switch {
	case !has(j.Head), j.Before != "" && !has(j.Before):
		return ""
	case j.Before != "":
		return j.Before + ".." + j.Head
	}
	if branches := t.rangeFromTip(j); branches != "" {
		return branches
	}
	if !has(j.ForkPoint) {
		return ""
	}
	const note = "the configuration is that of the merge base, since this clone lacks the tip of %s; %s"
	t.Notes = append(t.Notes, fmt.Sprintf(note, secret.Mask(j.Target), j.Fix))
	return j.ForkPoint + ".." + j.Head
}

// rangeFromTip returns the range from the target's tip to the head, or "" if this clone lacks their history.
func (t *Target) rangeFromTip(j *Job) string {
	tip, found := t.Repo.Find("refs/remotes/origin/" + j.Target)
	if !found {
		return ""
	}
	// A runner that keeps its clone may have a tip from long ago.
	c, err := t.Repo.Range(tip.ID + "..." + j.Head)
	if err != nil || c.BaseCommit != cmp.Or(j.ForkPoint, c.BaseCommit) {
		return ""
	}
	return tip.ID + "..." + j.Head
}
