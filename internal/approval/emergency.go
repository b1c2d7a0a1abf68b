package approval

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review"
)

// emergencyReviewTime is how long the reviewers get, after the emergency is on the record.
const emergencyReviewTime = 3 * time.Second

// emergency lets one content through the gate. It is recorded before any reviewer runs.
func (d *decider) emergency(ctx context.Context, s Step) (*Standing, error) {
	p, _, err := d.takeNamed(ctx, &s.Request)
	if err != nil {
		return nil, err
	}
	event, _ := eventBy(ctx, d.Proposals, p, gate.Emergency) // it reads no configuration for this
	event.Stage = cmp.Or(s.Stage, gate.Stages[len(gate.Stages)-1])
	draft := review.WithNote(event, s.Reason, "")
	var t *review.Target
	var digest string
	if p != nil {
		digest = p.Digest
	} else {
		if t, digest, err = review.Resolve(ctx, d.Project, s.Request); err != nil {
			return nil, err
		}
		defer t.Close()
		d.notes = t.Notes
		origin, _ := t.Origin(ctx) // with no authors, whoever declares it still cannot close it
		draft.Authors = origin.Authors
		draft.Proposer = origin.Proposer
		draft.Line = origin.Line
		draft.Committed = origin.Committed
		draft.Texts[ledger.Title] = []byte(t.Title)
	}
	standing, err := d.recordStep(ctx, digest, s.Reason, EmergencyDrafts(draft)...)
	if err != nil || t == nil {
		return standing, err
	}
	p, err = t.RecordWithin(ctx, d.Ledger, event.Time, emergencyReviewTime)
	if err != nil {
		standing.Warnings = []error{problem.New(
			"the emergency stands, but its review did not finish: "+err.Error(), "run septet review before the post-hoc review")}
		return standing, nil
	}
	reviewed := d.standingOf(ctx, p)
	reviewed.Repeated = standing.Repeated
	return reviewed, nil
}

// EmergencyDrafts puts a security event beside an emergency.
func EmergencyDrafts(declared ledger.Draft) []ledger.Draft {
	return []ledger.Draft{declared, {Event: gate.Event{Action: gate.Security, Time: declared.Time, Actor: declared.Actor}}}
}

// toRollBack finds what a rollback with no id means: the change here if it is
// rolled out, or else the only proposal that is. It runs no reviewer.
func (d *decider) toRollBack(ctx context.Context, r review.Request) (*gate.Proposal, error) {
	here := &gate.Proposal{}
	t, digest, err := review.Resolve(ctx, d.Project, r)
	if err == nil {
		t.Close()
		here, err = d.Proposal(ctx, digest)
	}
	if r.NamesChange() && err != nil {
		return nil, err
	}
	if err == nil && (here.Stage != "" || r.NamesChange() || here.IsDecided()) {
		return here, nil
	}
	live, err := d.List(ctx, ledger.Filter{States: []gate.State{gate.Approved, gate.InEmergency}, Limit: 5})
	switch {
	case err != nil:
		return nil, err
	case len(live) == 1:
		return d.Proposal(ctx, live[0].Digest)
	case len(live) == 0 && len(here.History) > 0:
		return here, nil
	case len(live) == 0:
		return nil, problem.New("nothing is rolled out", "septet gate list shows the proposals, and any can be rolled back by its id")
	}
	var candidates []string
	for _, s := range live {
		candidates = append(candidates, fmt.Sprintf("%s (%s, %s)", s.ID, s.Stage, text.Clip(s.Title, 40)))
	}
	return nil, problem.New(
		"several proposals are rolled out, and the change here is none of them",
		"name one: "+strings.Join(candidates, ", "),
	)
}
