package git

import (
	"cmp"
	"slices"
	"strings"
)

// Written is a commit of a change, with what its authors said of it.
type Written struct {
	ID, Message string
	// Authors include co-authors.
	Authors []string
}

// written lists some commits, oldest first. It leaves out merges: whoever merges the target into a branch,
// or a branch into the target, wrote none of it.
func (r *Repo) written(commits []string) (list []Written, err error) {
	const format = "--format=%ae%n%(trailers:key=Co-authored-by,valueonly,unfold)%x00%B%x00"
	args := slices.Concat([]string{"rev-list", "--no-merges", "--topo-order", "--reverse", format}, commits, []string{"--"})
	out, err := r.git.output(args...)
	fields := strings.Split(out, "\x00")
	for i := 0; i+1 < len(fields); i += 2 {
		header, people, _ := strings.Cut(strings.TrimLeft(fields[i], "\n"), "\n")
		commit := Written{ID: strings.TrimPrefix(header, "commit "), Message: strings.TrimSpace(fields[i+1])}
		for line := range strings.Lines(people) {
			if who := address(line); who != "" {
				commit.Authors = append(commit.Authors, who)
			}
		}
		list = append(list, commit)
	}
	return list, err
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// Shares says who wrote some files of a change, and who wrote the rest.
type Shares struct {
	// Writers are, for each of the files, the authors of the commits that touch it and no path besides those files.
	Writers map[string][]string
	// Rest are the authors of all other commits.
	Rest []string
	// Uncommitted are all the paths of the change that differ from its latest commit.
	Uncommitted []string
}

// Shares divides the authors of a change, given its Origin.
func (r *Repo) Shares(c *Comparison, o Origin, files []string) (Shares, error) {
	shares := Shares{Writers: map[string][]string{}}
	isOther := func(path string) bool { return !slices.Contains(files, path) }
	for _, commit := range o.Commits {
		touched, err := r.pathsOf(commit.ID)
		// A commit that a shallow clone cannot compare may have touched anything.
		if err != nil || len(touched) == 0 || slices.ContainsFunc(touched, isOther) {
			shares.Rest = union(shares.Rest, commit.Authors)
			continue
		}
		for _, path := range touched {
			shares.Writers[path] = union(shares.Writers[path], commit.Authors)
		}
	}
	head, err := r.lookUp(cmp.Or(c.HeadCommit, "HEAD"))
	if err == nil && o.Uncommitted {
		isCommitted := func(path string) bool { return !differs(r.tree(head), c.Head, path) }
		shares.Uncommitted = slices.DeleteFunc(slices.Clone(c.Paths), isCommitted)
	}
	return shares, err
}

// pathsOf returns all that a commit changed since its first parent.
func (r *Repo) pathsOf(id string) ([]string, error) {
	rev, err := r.resolve(id)
	if err != nil {
		return nil, err
	}
	parent, err := r.parentOf(rev)
	if err != nil {
		return nil, err
	}
	return r.objects.changedPaths(parent.root, rev.root)
}
