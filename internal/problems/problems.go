// Package problems answers what an agent's top problems are, whether they are better or worse, and which change may be to blame.
// Start at Find. The counting is in conversations/trend, and what lasts between runs in conversations/tracker.
package problems

import (
	"cmp"
	"context"
	"fmt"

	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations"
	"github.com/septet/septet/internal/conversations/tracker"
	"github.com/septet/septet/internal/conversations/trend"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review"
)

// Request says which logs to look at, and how to group them.
type Request struct {
	conversations.Request
	By string
}

// Result is a report, with what was read for it.
type Result struct {
	*trend.Report
	Coverage conversations.Coverage `json:"coverage"`
}

// Find reports on the problems in some logs, and notes them so that a person can then name one.
func Find(ctx context.Context, proj *project.Project, r Request) (*Result, error) {
	setup, err := lessons.SetupFor(ctx, proj, &r.Request)
	if err != nil {
		return nil, err
	}
	s, err := open(ctx, proj)
	if err != nil {
		return nil, err
	}
	defer s.close()
	marks, err := s.tracker.Marks(ctx)
	if err != nil {
		return nil, err
	}
	readings, err := s.tracker.Readings(ctx)
	if err != nil {
		return nil, err
	}
	counts, err := conversations.Count(ctx, proj, conversations.Counting{Request: r.Request, Setup: setup, By: r.By, Readings: readings})
	if err != nil {
		return nil, err
	}
	report := counts.Report(counts.By, marks, counts.SummaryOf)
	NoteGrouping(report, r.By, counts.Ungrouped)
	AddSuspects(ctx, s.checkout, s.ledger, review.PlansOf, report)
	if err := cmp.Or(s.lost, s.tracker.Keep(ctx, report)); err != nil {
		report.Notes = append(report.Notes, "problems cannot be muted or marked here: "+secret.Mask(err.Error()))
	}
	return &Result{Report: report, Coverage: counts.Coverage}, nil
}

// NoteGrouping says how many conversations fit no group, and whether there was nothing to compare.
func NoteGrouping(r *trend.Report, by string, ungrouped int) {
	if ungrouped > 0 {
		lacking := cmp.Or(map[string]string{trend.Day: "time", trend.Week: "time"}[by], by)
		r.Notes = append(r.Notes, "left out for having no "+lacking+": "+text.Count(ungrouped, "conversation"))
	}
	if by != "" && by != trend.All && len(r.Groups) == 1 {
		r.Notes = append(r.Notes, fmt.Sprintf("there is only one %s here, so nothing was compared", by))
	}
}

// Mark mutes a problem, or marks it fixed. An empty name takes the mark away. It returns the whole id.
func Mark(ctx context.Context, proj *project.Project, id, name string) (string, error) {
	s, err := open(ctx, proj)
	if err != nil {
		return "", err
	}
	defer s.close()
	seen, err := s.tracker.Find(ctx, id)
	if err := cmp.Or(s.lost, err); err != nil {
		return "", err
	}
	return seen.ID, s.tracker.Mark(ctx, seen, name, proj.Now())
}

// state is a project's repository and what it keeps.
type state struct {
	checkout project.Checkout
	ledger   *ledger.Ledger
	tracker  *tracker.Tracker
	// lost is why nothing will last, if the ledger is only in memory.
	lost error
}

func open(ctx context.Context, proj *project.Project) (s *state, err error) {
	s = &state{}
	if s.checkout, err = proj.Open(ctx); err != nil {
		return nil, err
	}
	s.ledger, err = s.checkout.OpenLedger(ctx, true)
	if err != nil && proj.ChosenDB() == "" { // logs can be looked at on a disk that cannot be written
		s.lost = err
		s.ledger, err = ledger.Empty(ctx, "the ledger")
	}
	if err != nil {
		s.checkout.Close()
		return nil, err
	}
	if s.tracker, err = tracker.Open(ctx, s.ledger); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *state) close() {
	_ = s.ledger.Close() // what was written is already durable
	s.checkout.Close()
}
