package review

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/review/fact"
)

// Unread is a file that could not be read, or a reviewer that could not finish.
type Unread struct {
	fact.Skip // a reviewer's has no file
	Reviewer  string
	// Fingerprint names it to whoever would accept it.
	Fingerprint string
}

// Unread lists what leaves the review incomplete: all that nobody has accepted.
func (r *Result) Unread() (all []Unread) {
	add := func(name string, u Unread) {
		if u.Fingerprint = UnreadItem(name).ID; !slices.ContainsFunc(r.Accepted, func(d gate.Decision) bool { return d.File == name }) {
			all = append(all, u)
		}
	}
	for _, skip := range r.Coverage.Unread() {
		add(skip.File, Unread{Skip: skip})
	}
	for _, review := range r.Reviews {
		if len(review.Errors) > 0 {
			add(review.Agent, Unread{Skip: fact.Skip{Reason: strings.Join(review.Errors, "; ")}, Reviewer: reviewerOf(review)})
		}
	}
	return all
}

// UnreadNames names what leaves the review incomplete, accepted or not.
func (r *Result) UnreadNames() (names []string) {
	for _, skip := range r.Coverage.Unread() {
		names = append(names, skip.File)
	}
	for _, review := range r.Reviews {
		if len(review.Errors) > 0 {
			names = append(names, review.Agent)
		}
	}
	return names
}

// UnreadItem stands for a file that could not be read, or a reviewer that could not run, without naming it.
func UnreadItem(name string) gate.Item { return gate.Item{ID: finding.Fingerprint("unread", name)} }
