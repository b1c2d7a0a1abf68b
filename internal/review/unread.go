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

	name string // the file's, or that of the reviewer's envelope
}

// Unread lists what leaves the review incomplete: all that nobody has accepted.
func (r *Result) Unread() []Unread {
	return slices.DeleteFunc(r.allUnread(), func(u Unread) bool {
		return slices.ContainsFunc(r.Accepted, func(d gate.Decision) bool { return d.File == u.name })
	})
}

// UnreadNames names what leaves the review incomplete, accepted or not.
func (r *Result) UnreadNames() (names []string) {
	for _, u := range r.allUnread() {
		names = append(names, u.name)
	}
	return names
}

func (r *Result) allUnread() (all []Unread) {
	add := func(name, reviewer string, skip fact.Skip) {
		all = append(all, Unread{Skip: skip, Reviewer: reviewer, Fingerprint: UnreadItem(name).ID, name: name})
	}
	for _, skip := range r.Coverage.Unread() {
		add(skip.File, "", skip)
	}
	for _, review := range r.Reviews {
		if len(review.Errors) > 0 {
			add(review.Agent, reviewerOf(review), fact.Skip{Reason: strings.Join(review.Errors, "; ")})
		}
	}
	return all
}

// UnreadItem stands for a file that could not be read, or a reviewer that could not run, without naming it.
func UnreadItem(name string) gate.Item { return gate.Item{ID: finding.Fingerprint("unread", name)} }
