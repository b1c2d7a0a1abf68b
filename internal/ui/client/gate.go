package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"time"

	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/review"
)

// Submitter returns a function that sends a change, and waits up to the timeout for the server's model to read it.
func (c *Client) Submitter(timeout time.Duration) func(context.Context, *review.Submission) (*review.Result, error) {
	return func(ctx context.Context, s *review.Submission) (*review.Result, error) {
		c.origin = cmp.Or(s.Origin, c.origin)
		result, err := Call[*review.Result](ctx, c, http.MethodPost, "/reviews", nil, s)
		started := time.Now()
		for err == nil && result != nil && result.Reading != nil && result.Reading.Pending && time.Since(started) < timeout {
			select {
			case <-time.After(min(time.Since(started)/4+200*time.Millisecond, 5*time.Second)):
			case <-ctx.Done():
				return nil, ctx.Err()
			}
			var view *approval.ProposalView
			if view, err = c.view(ctx, s.Digest); err == nil && view.Review != nil {
				result = view.Review
				result.State = view.State
			}
		}
		if err == nil && (result == nil || len(result.Reviews) == 0) {
			err = c.errNotSeptet()
		}
		return result, err
	}
}

func (c *Client) errNotSeptet() error {
	return problem.InFile(
		c.base.String(),
		"its answer is not one of Septet's",
		"check the address, and that this Septet is as new as the server")

}

func proposalPath(id string) string { return "/proposals/" + url.PathEscape(id) }

func (c *Client) view(ctx context.Context, id string) (*approval.ProposalView, error) {
	view, err := Call[approval.ProposalView](ctx, c, http.MethodGet, proposalPath(id), nil, nil)
	if err == nil && view.Standing == nil {
		err = c.errNotSeptet()
	}
	return &view, err
}

// Proposals lists the proposals that pass a filter, from as many pages as that takes.
func (c *Client) Proposals(ctx context.Context, filter ledger.Filter) (*approval.Queue, error) {
	const most = 500
	all := &approval.Queue{Proposals: []ledger.Summary{}}
	query := url.Values{"all": {fmt.Sprint(filter.Superseded)}}
	query.Set("author", filter.Author)
	query.Set("q", filter.Words)
	for _, state := range filter.States {
		query.Add("state", string(state))
	}
	for {
		wanted := math.MaxInt
		if filter.Limit > 0 {
			wanted = filter.Limit - len(all.Proposals)
		}
		query.Set("limit", fmt.Sprint(min(most, wanted)))
		page, err := Call[approval.Queue](ctx, c, http.MethodGet, "/proposals", query, nil)
		for _, s := range page.Proposals {
			if s.Overdue.IsZero() || !query.Has("before") { // the first page already had all that are overdue
				all.Proposals = append(all.Proposals, s)
			}
		}
		all.More, all.Total = page.More, page.Total
		if err != nil || !page.More || filter.Limit > 0 && len(all.Proposals) >= filter.Limit {
			return all, err
		}
		query.Set("before", fmt.Sprint(page.Before))
	}
}

// named returns the id that a request starts with, or else the digest of the change that it names.
func (c *Client) named(ctx context.Context, r review.Request) (string, error) {
	if len(r.Args) == 1 && approval.NamesProposal(ctx, c.project, r.Args[0]) {
		return r.Args[0], nil
	}
	return review.DigestOf(ctx, c.project, r)
}

// unsubmitted explains a digest that the server does not know.
func unsubmitted(id string, err error) error {
	if refusal, ok := errors.AsType[*Refusal](err); ok && refusal.Status == http.StatusNotFound && len(id) == 64 {
		return problem.New(
			"the server has no review of this content, "+gate.Short(id),
			"submit it with septet review --server; any edit makes a new proposal")

	}
	return err
}

// Show returns a proposal's review and history, as approval.Show does locally.
func (c *Client) Show(ctx context.Context, r review.Request) (*approval.Standing, error) {
	id, err := c.named(ctx, r)
	if err != nil {
		return nil, err
	}
	view, err := c.view(ctx, id)
	if view.Standing != nil && view.Review != nil {
		view.Review.Restore(view.Excerpts)
	}
	return view.Standing, unsubmitted(id, err)
}

// Check asks whether a content may be deployed, by the server's latest review of it.
func (c *Client) Check(ctx context.Context, r review.Request, stage string) (*approval.CheckResult, error) {
	id, err := c.named(ctx, r)
	if errors.Is(err, review.ErrEmpty) {
		return approval.NothingToCheck(), nil
	} else if err != nil {
		return nil, err
	}
	check, err := Call[approval.CheckResult](ctx, c, http.MethodGet, proposalPath(id)+"/check", url.Values{"stage": {stage}}, nil)
	return &check, err
}

// Decide records a step. An overturn's arguments are the proposal or range, if there is one, and then what is overturned.
func (c *Client) Decide(ctx context.Context, s approval.Step) (*approval.Standing, error) {
	d := approval.Decision{Action: s.Action, Reason: s.Reason, Stage: s.Stage, Reviewer: s.Reviewer, Policy: s.Policy}
	if s.Action == gate.Overturn {
		count := min(len(s.Args)-1, 1)
		s.Args, d.Items = s.Args[:count], s.Args[count:]
	}
	id, err := c.named(ctx, s.Request)
	if err != nil {
		return nil, err
	}
	// Naming the stage means that a request sent again, after its answer was lost, moves no further.
	if d.Action == gate.Advance && d.Stage == "" {
		view, err := c.view(ctx, id)
		if err != nil {
			return nil, unsubmitted(id, err)
		}
		d.Stage = view.NextStage
	}
	method, path, body := http.MethodPost, "/decisions", any(d)
	if s.Action == gate.Erase {
		method, path, body = http.MethodDelete, "/text", nil
	}
	standing, err := Call[approval.Standing](ctx, c, method, proposalPath(id)+path, nil, body)
	return &standing, unsubmitted(id, err)
}
