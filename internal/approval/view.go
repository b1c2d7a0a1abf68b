package approval

import (
	"context"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/review"
)

// ProposalView is a proposal as it is put before one person.
type ProposalView struct {
	*Standing
	Seen Version `json:"seen"`
	// Steps say for each action what stands in this person's way, or "".
	Steps     map[gate.Action]string `json:"steps"`
	NextStage string                 `json:"next_stage,omitempty"`
	// Unread are the ids by which each thing that was not read can be accepted.
	Unread map[string]string `json:"unread,omitempty"`
	// BrokenLines are the lines at which files could not be read, by path.
	BrokenLines map[string]string `json:"broken_lines,omitempty"`
	// Successor is the approved proposal in whose favour an approval would close this one's post-hoc review.
	Successor string `json:"successor,omitempty"`
	// Excerpts go with the review's labels, in the order of its findings.
	Excerpts []review.Excerpt `json:"excerpts,omitempty"`
}

// Version is how far a proposal had got when a person saw it.
type Version struct {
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
	Reviewer string   `json:"reviewer,omitempty"`
	Policy   string   `json:"policy_id,omitempty"`
	Seen     *Version `json:"seen,omitempty"`
}

// Step returns the decision in the form in which Decide takes it.
func (d Decision) Step() Step {
	return Step{
		Request:  review.Request{Args: d.Items},
		Action:   d.Action,
		Reason:   d.Reason,
		Stage:    d.Stage,
		Reviewer: d.Reviewer,
		Policy:   d.Policy,
	}
}

// View returns a proposal with its latest review, and what this person can do about it.
func (ps *Proposals) View(ctx context.Context, id string) (*ProposalView, error) {
	view := &ProposalView{Steps: map[gate.Action]string{}, Unread: map[string]string{}}
	p, reviewID, err := ps.named(ctx, id)
	if err != nil {
		return nil, err
	}
	e, err := eventBy(ctx, ps, p, gate.Approve)
	if err != nil {
		return nil, err
	}
	var past *review.Recalled
	if view.Standing, past, err = ps.show(ctx, p, reviewID, e); err != nil {
		return nil, err
	}
	view.Successor = gate.Short(e.From)
	if past != nil {
		view.BrokenLines = past.BrokenLines()
		view.Excerpts = view.Review.Excerpts()
		for _, name := range view.Review.UnreadNames() {
			if item := review.UnreadItem(name); slices.Contains(p.Standing(), item) {
				view.Unread[name] = item.ID
			}
		}
	}
	if view.Seen.Newer, err = ps.newerThan(ctx, p); err != nil {
		return nil, err
	}
	view.Seen.Events, view.NextStage, e.Stage = len(p.History), p.NextStage(), p.NextStage()
	for _, item := range p.Standing() {
		if item.Severity != finding.MustFix {
			e.Item = &item
			break
		}
	}
	for _, e.Action = range []gate.Action{gate.Approve, gate.Reject, gate.Overturn, gate.Advance, gate.Rollback, gate.Emergency} {
		why, hint := p.Objection(e)
		if e.Action == gate.Advance && why == "" {
			why = view.Obstacle
		}
		if !ps.mayApprove() {
			why, hint = "that takes the role approver", ""
		}
		view.Steps[e.Action] = strings.TrimSuffix(why+"; "+hint, "; ")
	}
	return view, nil
}

// newerThan returns the id of the content that took an undecided proposal's place, or "".
func (ps *Proposals) newerThan(ctx context.Context, p *gate.Proposal) (string, error) {
	if p.Line == "" || p.IsDecided() {
		return "", nil
	}
	current, err := ps.List(ctx, ledger.Filter{Line: p.Line, Limit: 10})
	if err != nil || len(current) == 0 || slices.ContainsFunc(current, func(s ledger.Summary) bool { return s.Digest == p.Digest }) {
		return "", err
	}
	return current[0].ID, nil
}
