package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/team/roster"
)

// Docket is a proposal as it is put before one person.
type Docket struct {
	*Standing
	Seen Sighting `json:"seen"`
	// Steps say for each action what stands in this person's way, or "".
	Steps     map[gate.Action]string `json:"steps"`
	NextStage string                 `json:"next_stage,omitempty"`
	// Unread are the ids by which each thing that was not read can be accepted.
	Unread map[string]string `json:"unread,omitempty"`
	// Excerpts go with the review's labels, in the order of its findings.
	Excerpts []Excerpt `json:"excerpts,omitempty"`
}

// Sighting is how far a proposal had got when a person saw it.
type Sighting struct {
	Events int `json:"events"`
	// Newer is the id of the later content of its branch, if it had any.
	Newer string `json:"newer,omitempty"`
}

// Decision is a Step as the API takes it.
type Decision struct {
	Action gate.Action `json:"action"`
	Reason string      `json:"reason,omitempty"`
	Stage  string      `json:"stage,omitempty"`
	// Items are the fingerprints to overturn, or the names of what was not read.
	Items []string `json:"items,omitempty"`
	// Reviewer and Policy are what missed an incident.
	Reviewer string    `json:"reviewer,omitempty"`
	Policy   string    `json:"policy_id,omitempty"`
	Seen     *Sighting `json:"seen,omitempty"`
}

// Step returns it as Decide takes it.
func (d Decision) Step() Step {
	return Step{Request: Request{Args: d.Items}, Action: d.Action, Reason: d.Reason, Stage: d.Stage, Reviewer: d.Reviewer, Policy: d.Policy}
}

// movedOn names the latest thing that happened to a proposal.
func movedOn(p *gate.Proposal) error {
	last := p.History[len(p.History)-1]
	how := strings.TrimSuffix(strings.ReplaceAll(string(last.Action), "_", " ")+" by "+last.Actor, " by ")
	return proposalMoved(fmt.Sprintf("this proposal moved on (%s), and is now %s", how, strings.ReplaceAll(string(p.State()), "_", " ")))
}

func proposalMoved(how string) error {
	return problem.Changed("while you were reading, "+how, "nothing of yours was recorded; look at what changed, and decide again")
}

// Docket returns a proposal with its latest review, and what this person can do about it.
func (v *Visit) Docket(ctx context.Context, id string) (*Docket, error) {
	docket := &Docket{Steps: map[gate.Action]string{}, Unread: map[string]string{}}
	return docket, v.atDesk(ctx, func(d *desk) error {
		p, review, err := d.named(ctx, id)
		if err != nil {
			return err
		}
		if docket.Standing, err = d.show(ctx, p, review); err != nil {
			return err
		}
		if docket.Review != nil {
			docket.Excerpts = docket.Review.excerpts()
		}
		if docket.Seen.Newer, err = d.newerThan(ctx, p); err != nil {
			return err
		}
		e, err := d.eventBy(ctx, p, gate.Approve)
		docket.Seen.Events, docket.NextStage, e.Stage = len(p.History), p.NextStage(), p.NextStage()
		if i := slices.IndexFunc(p.Standing(), func(item gate.Item) bool { return item.Severity != finding.MustFix }); i >= 0 {
			e.Item = &p.Standing()[i]
		}
		for _, e.Action = range []gate.Action{gate.Approve, gate.Reject, gate.Overturn, gate.Advance, gate.Rollback, gate.Emergency} {
			why, hint := p.Objection(e)
			if e.Action == gate.Advance && why == "" {
				why = docket.Obstacle
			}
			if !v.May(roster.Approver) {
				why, hint = "that takes the role approver", ""
			}
			docket.Steps[e.Action] = strings.TrimSuffix(why+"; "+hint, "; ")
		}
		for i := 0; docket.Review != nil && i < len(docket.Review.unread()); i++ {
			if name := docket.Review.unread()[i]; slices.Contains(p.Standing(), unreadItem(name)) {
				docket.Unread[name] = unreadItem(name).ID
			}
		}
		return err
	})
}

// newerThan returns the id of the content that took an undecided proposal's place, or "".
func (d *desk) newerThan(ctx context.Context, p *gate.Proposal) (string, error) {
	if p.Line == "" || p.IsDecided() {
		return "", nil
	}
	current, err := d.List(ctx, ledger.Filter{Line: p.Line, Limit: 10})
	if err != nil || len(current) == 0 || slices.ContainsFunc(current, func(s ledger.Summary) bool { return s.Digest == p.Digest }) {
		return "", err
	}
	return current[0].ID, nil
}

// Decide is the command line's, for a proposal that is named by its id. With a
// sighting, it is refused if the proposal has moved since. A rollback always works.
func (v *Visit) Decide(ctx context.Context, id string, s Step, seen *Sighting) (standing *Standing, err error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	err = v.atDesk(ctx, func(d *desk) error {
		p, _, err := d.named(ctx, id)
		if err != nil {
			return err
		}
		if seen != nil && s.Action != gate.Rollback {
			if err := d.checkSighting(ctx, p, s.Action, seen); err != nil {
				return err
			}
			if s.Action == gate.Advance {
				s.Stage = cmp.Or(s.Stage, p.At(seen.Events).NextStage())
			}
			d.seen = seen
		}
		s.Request = Request{Args: append([]string{p.Digest}, s.Args...)}
		standing, err = d.decide(ctx, s)
		return err
	})
	return standing, err
}

// checkSighting refuses a step on a proposal that has moved, unless it may be this person's last step again.
// The transaction that records it settles that.
func (d *desk) checkSighting(ctx context.Context, p *gate.Proposal, action gate.Action, seen *Sighting) error {
	newer, err := d.newerThan(ctx, p)
	mayRepeat := slices.ContainsFunc(p.LatestStep(), func(e gate.Event) bool { return e.Action == action && e.Actor == d.person })
	switch {
	case err != nil:
		return err
	case newer != seen.Newer && newer != "":
		return proposalMoved("its branch moved on to " + newer)
	case p.HasMovedSince(seen.Events) && !mayRepeat:
		return movedOn(p)
	}
	return nil
}
