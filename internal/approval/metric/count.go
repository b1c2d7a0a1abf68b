// Package metric measures reviewers. Each event adds to a few daily counters as it is recorded (Counts),
// so that a report (Report) never has to read the reviews again. Patterns names the gaps that an event points to.
package metric

import (
	"strconv"
	"time"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
)

// Count is an amount to add to one counter of one reviewer on one UTC day.
type Count struct {
	Day, Reviewer, Name string
	N                   int
}

// The names of the counters. Findings are counted under the name of their severity.
const (
	reviews    = "reviews"
	blocked    = "blocked"
	exercised  = "exercised"
	overturned = "overturned"
	missed     = "missed"
	// These two count the reviews that took a certain time, and that a certain version made.
	timePrefix    = "ms "
	versionPrefix = "version "
)

// Counts returns what an event adds to the counters, given the proposal as it stood before the event.
// An overturn or an incident counts on the day of the review that it shows to be wrong.
func Counts(before *gate.Proposal, e gate.Event) (counts []Count) {
	add := func(day time.Time, reviewer, name string, n int) {
		if n > 0 {
			counts = append(counts, Count{Day: day.UTC().Format(time.DateOnly), Reviewer: reviewer, Name: name, N: n})
		}
	}
	switch {
	case overturnsBlocker(e) && !before.Review.Audit:
		add(before.Judged, e.Item.Reviewer, overturned, 1)
	case e.Action == gate.Incident:
		add(before.JudgedAt(e.Faulted), e.Item.Reviewer, missed, 1)
	case isMeasuredReview(before, e):
		for _, work := range e.Review.Reviewers {
			for _, name := range []string{reviews, timePrefix + strconv.Itoa(roundUp(work.Milliseconds)), versionPrefix + work.Version} {
				add(e.Time, work.Name, name, 1)
			}
			if work.Exercised {
				add(e.Time, work.Name, exercised, 1)
			}
			add(e.Time, work.Name, blocked, min(work.Findings[finding.Blocker-1], 1))
			for i, n := range work.Findings {
				add(e.Time, work.Name, finding.Severity(i+1).String(), n)
			}
		}
	}
	return counts
}

// overturnsBlocker leaves out an overturn that follows its finding from another proposal, where it was counted.
func overturnsBlocker(e gate.Event) bool {
	return e.Action == gate.Overturn && e.From == "" && e.Item.Severity == finding.Blocker
}

// isMeasuredReview leaves out audits, and reviews that only repeat the one before.
func isMeasuredReview(before *gate.Proposal, e gate.Event) bool {
	return e.Action == gate.Review && !e.Review.Audit && !before.Repeats(e)
}

// roundUp rounds a time up to one of six steps in each power of ten, which keeps the counters few.
func roundUp(milliseconds int) int {
	for scale := 1; ; scale *= 10 {
		for _, step := range []int{10, 15, 20, 30, 50, 70} {
			if milliseconds <= step*scale {
				return step * scale
			}
		}
	}
}
