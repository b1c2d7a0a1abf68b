package review

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/finding"
)

// ApplyDecisions takes out of a review what people have overturned or accepted.
func (r *Result) ApplyDecisions(ctx context.Context, l *ledger.Ledger, p *gate.Proposal) {
	r.apply(func(id string) (gate.Decision, bool) { return recordedDecision(ctx, l, p, id) })
}

func recordedDecision(ctx context.Context, l *ledger.Ledger, p *gate.Proposal, id string) (gate.Decision, bool) {
	e, ok := p.Overturned(id)
	if !ok {
		return gate.Decision{}, false
	}
	reason := NoteOf(ctx, l, e).Reason
	return gate.Decision{Action: gate.Overturn, Fingerprint: id, By: e.Actor, Reason: reason, Solo: e.Solo && e.IsByComment()}, true
}

// apply puts overturns before the gate, wherever they were made.
func (r *Result) apply(decisionOn func(id string) (gate.Decision, bool)) {
	var decisions []gate.Decision
	for _, f := range r.Findings {
		if decision, ok := decisionOn(f.Fingerprint); ok {
			decisions = append(decisions, decision)
		}
	}
	for _, name := range r.UnreadNames() {
		if decision, ok := decisionOn(UnreadItem(name).ID); ok {
			decision.File = name
			r.Accepted = append(r.Accepted, decision)
		}
	}
	r.Complete = len(r.Accepted) == len(r.UnreadNames())
	outcome := gate.Decide(r.Findings, decisions, r.Complete, time.Time{})
	r.Verdict = outcome.Verdict
	r.Findings = outcome.Standing
	r.Settled = append(r.Settled, outcome.Settled...)
	for i := range r.Reviews {
		review := &r.Reviews[i]
		review.Findings = slices.DeleteFunc(review.Findings, func(f finding.Finding) bool {
			return slices.ContainsFunc(outcome.Settled, func(a gate.Answer) bool { return a.Finding.Fingerprint == f.Fingerprint })
		})
		if review.Status == finding.Fail && !slices.ContainsFunc(review.Findings, stopsChange) {
			review.Status = finding.Pass
		}
	}
}

// remindOfOverdue keeps an open post-hoc review in sight.
func (r *Result) remindOfOverdue(ctx context.Context, l *ledger.Ledger) {
	overdue, _ := l.List(ctx, ledger.Filter{Overdue: true}) // only a reminder depends on it
	for _, s := range overdue {
		r.Notes = append(r.Notes, fmt.Sprintf(
			"the post-hoc review of emergency %s is overdue since %s: septet gate show %[1]s",
			s.ID,
			s.Overdue.Format(time.DateOnly),
		))
	}
}

func stopsChange(f finding.Finding) bool { return f.Severity >= finding.MustFix }
