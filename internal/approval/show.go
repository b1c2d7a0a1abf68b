package approval

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review"
)

// Standing is where a proposal stands, and how it got there.
type Standing struct {
	ID           string         `json:"id"`
	Digest       string         `json:"digest"`
	Title        string         `json:"title"`
	State        gate.State     `json:"state"`
	Verdict      gate.Verdict   `json:"verdict"`
	Stage        string         `json:"stage,omitempty"`
	Authors      []string       `json:"authors"`
	MissingRoles []string       `json:"missing_roles,omitempty"`
	Overdue      time.Time      `json:"post_hoc_overdue_since,omitzero"`
	Allowed      []string       `json:"allowed"`
	History      []HistoryEntry `json:"history"`
	// Obstacle is why it no longer passes, although it was approved.
	Obstacle string `json:"obstacle,omitempty"`
	// Repeated means that the step was on the record already, and nothing was added.
	Repeated bool `json:"repeated,omitempty"`
	// Deferrers added its deferrals, and wrote none of the rest.
	Deferrers []string `json:"deferrers,omitempty"`
	// Review is the latest. Only show gives it, its Contents, the Tasks that are left, and the Lineage.
	Review   *review.Result   `json:"review,omitempty"`
	Contents *review.Contents `json:"contents,omitempty"`
	Tasks    []Task           `json:"tasks,omitempty"`
	Lineage
	Erased bool `json:"erased,omitempty"`
	// Closed are the emergencies whose post-hoc review a step has just closed.
	Closed []string `json:"closed,omitempty"`
	// Notes say how the change was taken, if it was not named by its id.
	Notes []string `json:"notes,omitempty"`
	// Warnings are what went wrong after the step was recorded.
	Warnings []error `json:"-"`
}

// HistoryEntry is an event with its text.
type HistoryEntry struct {
	Action  gate.Action `json:"action"`
	Time    time.Time   `json:"time"`
	Actor   string      `json:"actor,omitempty"`
	Roles   []string    `json:"roles,omitempty"`
	Solo    bool        `json:"solo,omitempty"`
	Review  string      `json:"review_id,omitempty"`
	Item    *gate.Item  `json:"item,omitempty"`
	Stage   string      `json:"stage,omitempty"`
	Subject string      `json:"subject,omitempty"`
	Reason  string      `json:"reason,omitempty"`
	// From is the other proposal that an overturn or an approval rests on.
	From string `json:"from,omitempty"`
	// Proposal is given if the event belongs to an earlier one.
	Proposal string `json:"proposal,omitempty"`
}

func (ps *Proposals) standingOf(ctx context.Context, p *gate.Proposal) *Standing {
	s := &Standing{
		ID: gate.Short(p.Digest), Digest: p.Digest, State: p.State(), Verdict: p.Verdict(), Stage: p.Stage,
		Authors: append([]string{}, p.Authors...), MissingRoles: p.MissingRoles(), Allowed: p.Allowed(),
		Deferrers: p.Deferrers, History: ps.historyOf(ctx, p),
	}
	if p.PostHoc != nil {
		s.Overdue = p.PostHoc.Time
	}
	if lapse := ps.lapse(ctx, p); lapse != nil {
		s.Obstacle = lapse.Cause
		s.Allowed = slices.DeleteFunc(s.Allowed, func(step string) bool { return step == string(gate.Advance) })
	}
	if successor, _ := ps.approvedSuccessor(ctx, p); successor != "" { // only this list depends on it
		s.Allowed = append([]string{string(gate.Approve)}, s.Allowed...)
	}
	var titled gate.Event
	for _, e := range p.History {
		if e.Texts[ledger.Title] != "" {
			titled = e
		}
	}
	title, err := ps.Text(ctx, titled, ledger.Title)
	s.Title, s.Erased = string(title), err != nil && len(p.History) > 0
	return s
}

func (ps *Proposals) historyOf(ctx context.Context, p *gate.Proposal) []HistoryEntry {
	history := []HistoryEntry{}
	for _, e := range p.History {
		n := review.NoteOf(ctx, ps.Ledger, e)
		h := HistoryEntry{
			Action:  e.Action,
			Time:    e.Time,
			Actor:   e.Actor,
			Roles:   e.Roles,
			Solo:    e.Solo,
			Review:  e.Faulted,
			Item:    e.Item,
			Stage:   e.Stage,
			Subject: n.Subject,
			Reason:  n.Reason,
			From:    gate.Short(e.From),
		}
		if e.Review != nil {
			h.Review = e.Review.ID
		}
		history = append(history, h)
	}
	return history
}

// Show returns a proposal with its latest review. Without an id, it is the change here.
func Show(ctx context.Context, proj *project.Project, r review.Request) (*Standing, error) {
	return WithLedger(ctx, proj, func(ps *Proposals) (*Standing, error) {
		p, id, err := ps.takeNamed(ctx, &r)
		if err == nil && p == nil {
			p, _, err = reviewNow(ctx, ps, r)
		}
		if err != nil {
			return nil, err
		}
		approval, err := eventBy(ctx, ps, p, gate.Approve)
		if err != nil {
			return nil, err
		}
		s, _, err := ps.show(ctx, p, id, approval)
		return s, err
	})
}

// show returns a proposal in full, and its review as recalled if it has one. The approval is as this person would give it.
func (ps *Proposals) show(
	ctx context.Context, p *gate.Proposal, reviewID string, approval gate.Event,
) (s *Standing, past *review.Recalled, err error) {
	s = ps.standingOf(ctx, p)
	s.Tasks = tasksOf(p, approval)
	if s.Lineage, err = ps.lineageOf(ctx, p); err != nil {
		return nil, nil, err
	}
	past, err = review.Recall(ctx, ps.Ledger, p, reviewID)
	s.Erased = s.Erased || errors.Is(err, ledger.ErrErased)
	switch {
	case past != nil:
		past.Review.ApplyDecisions(ctx, ps.Ledger, p)
		s.Review = past.Review
		s.Contents, err = past.Contents(ctx, ps.Ledger)
	case s.Erased:
		err = nil
	}
	return s, past, err
}
