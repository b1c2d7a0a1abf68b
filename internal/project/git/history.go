package git

import (
	"strconv"
	"strings"
)

// FirstParents lists commits newest first, without their paths, so that one
// with missing objects is listed like any other. "A..B" and "A...B" are those
// of B that A lacks; one revision is its whole history. A limit of 0 means none.
func (r *Repo) FirstParents(spec string, limit int) ([]Commit, error) {
	left, dots, right := splitRange(spec)
	head, err := r.resolve(right)
	if err != nil {
		return nil, err
	}
	args := []string{"rev-list", "--first-parent", head.id}
	if dots != "" {
		start, err := r.resolve(left)
		if err != nil {
			return nil, err
		}
		args = append(args, "^"+start.id)
	}
	if limit > 0 {
		args = append(args, "--max-count="+strconv.Itoa(limit))
	}
	out, err := r.git.output(append(args, "--")...)
	if err != nil {
		return nil, err
	}
	var commits []Commit
	for id := range strings.FieldsSeq(out) {
		rev, err := r.resolve(id)
		if err != nil {
			return nil, err
		}
		commits = append(commits, Commit{ID: id, Subject: rev.subject, Time: rev.committed})
	}
	return commits, nil
}
