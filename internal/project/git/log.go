package git

import (
	"strconv"
	"strings"
	"time"
)

// Commit is one step of history.
type Commit struct {
	ID, Subject string
	Time        time.Time // the committer's; only FirstParents gives it
	Paths       []string  // all that it changed since its first parent, sorted
}

// Log returns the commits that touch one of the paths, newest first along the
// first parents of HEAD. Paths are literal files or folders, and nil means any.
// A limit of 0 means none. The oldest commit of a shallow clone is left out,
// because nothing shows what it changed.
func (r *Repo) Log(limit int, paths []string) ([]Commit, error) {
	head, err := r.lookUp("HEAD")
	if err != nil || head.id == "" || paths != nil && len(paths) == 0 {
		return nil, err
	}
	ids, err := r.commitsTouching(head, limit, paths)
	if err != nil {
		return nil, err
	}
	commits := make([]Commit, 0, len(ids))
	for _, id := range ids {
		rev, err := r.resolve(id)
		if err != nil {
			return nil, err
		}
		if r.shallow && rev.parent != "" && !r.exists(rev.parent) {
			break
		}
		parent, err := r.parentOf(rev)
		if err != nil {
			return nil, err
		}
		changed, err := r.objects.changedPaths(parent.root, rev.root)
		if err != nil {
			return nil, err
		}
		commits = append(commits, Commit{ID: id, Subject: rev.subject, Paths: changed})
	}
	return commits, nil
}

// commitsTouching returns the ids for Log. It uses rev-list because `git log` can be set to run a signature checker.
func (r *Repo) commitsTouching(head revision, limit int, paths []string) ([]string, error) {
	args := []string{"rev-list", "--first-parent", "--stdin", head.id}
	if limit > 0 {
		args = append(args, "--max-count="+strconv.Itoa(limit))
	}
	// Standard input takes any number of paths, but only one to a line.
	args = append(args, "--")
	input := []string{"--"}
	for _, path := range paths {
		if strings.ContainsAny(path, "\r\n") {
			args = append(args, path)
		} else {
			input = append(input, path)
		}
	}
	cmd := r.git.command(args...)
	cmd.Stdin = strings.NewReader(strings.Join(input, "\n") + "\n")
	out, err := r.git.run(cmd)
	return strings.Fields(out), err
}
