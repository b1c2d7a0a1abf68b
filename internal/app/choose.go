package app

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project"
)

var (
	proposalID  = text.Pattern(`^[0-9a-f]{4,64}$`)
	hexadecimal = text.Pattern(`^[0-9a-f]+$`)
	envelopeID  = text.Pattern(`^rv_[0-9a-f_]*$`)
)

// lookUp returns the proposal that an id or its start names, and the review if
// the id is a review's. Anything else gives no proposal.
func (d *desk) lookUp(ctx context.Context, id string) (p *gate.Proposal, review string, err error) {
	if id = strings.ToLower(id); envelopeID().MatchString(id) {
		id = id[:min(len(id), reviewIDLength)]
	} else if !proposalID().MatchString(id) {
		return nil, "", nil
	}
	matches, err := d.Find(ctx, id)
	if err != nil || len(matches) == 0 {
		return nil, "", err
	}
	if len(matches) > 1 {
		var candidates []string
		for _, m := range matches {
			candidates = append(candidates, cmp.Or(m.Review, gate.Short(m.Digest)))
		}
		return nil, "", &text.Error{Cause: id + " is the start of several ids", Hint: "use one of " + strings.Join(candidates, ", ")}
	}
	p, err = d.Proposal(ctx, matches[0].Digest)
	return p, matches[0].Review, err
}

// named is lookUp for an id that has to name something.
func (d *desk) named(ctx context.Context, id string) (*gate.Proposal, string, error) {
	p, review, err := d.lookUp(ctx, id)
	if p == nil && err == nil {
		err = noSuchProposal(text.Clip(id, 80))
	}
	return p, review, err
}

func noSuchProposal(id string) error {
	return &problem.Error{
		Code: problem.NotFound, Cause: fmt.Sprintf("no proposal or review has the id %q", id),
		Hint: "septet gate list shows them; four characters of an id will do",
	}
}

// chosen takes a proposal's id off the front of a request, if it has one.
func (d *desk) chosen(ctx context.Context, r *Request) (p *gate.Proposal, review string, err error) {
	if len(r.Args) == 0 {
		return nil, "", nil
	}
	first := r.Args[0]
	switch p, review, err = d.lookUp(ctx, first); {
	case p != nil:
		r.Args = r.Args[1:]
	case err == nil && (envelopeID().MatchString(first) || hexadecimal().MatchString(first) && !project.Exists(first) && (d.Repo == nil || !d.Repo.IsRange(first))):
		err = noSuchProposal(first)
	}
	return p, review, err
}

// settled resolves a change that has some content.
func settled(ctx context.Context, proj *project.Project, r Request) (t *target, digest string, err error) {
	if t, err = resolve(ctx, proj, r); err != nil {
		return nil, "", err
	}
	if err = t.settle(ctx); err == nil {
		if digest, err = t.content(); err != nil {
			err = unidentified(err)
		} else if digest == "" {
			err = ErrEmpty
		}
	}
	if err != nil {
		t.Close()
	}
	t.notes = secret.MaskAll(t.notes) // the gate shows them with no review
	return t, digest, err
}

// ErrEmpty means that a change has no content.
var ErrEmpty = &text.Error{Cause: "nothing differs, so there is no proposal", Hint: "name a change as to septet review, or a proposal from septet gate list"}

// reviewNow reviews and records a change.
func (d *desk) reviewNow(ctx context.Context, r Request) (*gate.Proposal, error) {
	arrived := d.Now()
	t, _, err := settled(ctx, d.Project, r)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	d.notes = t.notes
	a, err := t.assess(ctx, r, arrived)
	if err != nil {
		return nil, err
	}
	return a.append(ctx, d.Ledger, true)
}
