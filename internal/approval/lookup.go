package approval

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review"
)

var (
	proposalID  = text.Pattern(`^[0-9a-f]{4,64}$`)
	hexadecimal = text.Pattern(`^[0-9a-f]+$`)
	envelopeID  = text.Pattern(`^rv_[0-9a-f_]*$`)
)

// lookUp returns the proposal that an id or its start names, and the review if
// the id is a review's. Anything else gives no proposal.
func (ps *Proposals) lookUp(ctx context.Context, id string) (p *gate.Proposal, reviewID string, err error) {
	id = strings.ToLower(id)
	if envelopeID().MatchString(id) {
		id = text.Head(id, review.IDLength)
	} else if !proposalID().MatchString(id) {
		return nil, "", nil
	}
	matches, err := ps.Find(ctx, id)
	if err != nil || len(matches) == 0 {
		return nil, "", err
	}
	if len(matches) > 1 {
		var candidates []string
		for _, m := range matches {
			candidates = append(candidates, cmp.Or(m.Review, gate.Short(m.Digest)))
		}
		return nil, "", problem.New(id+" is the start of several ids", "use one of "+strings.Join(candidates, ", "))
	}
	p, err = ps.Proposal(ctx, matches[0].Digest)
	return p, matches[0].Review, err
}

// named is lookUp for an id that has to name something.
func (ps *Proposals) named(ctx context.Context, id string) (*gate.Proposal, string, error) {
	p, reviewID, err := ps.lookUp(ctx, id)
	if p == nil && err == nil {
		err = noSuchProposal(text.Clip(id, 80))
	}
	return p, reviewID, err
}

func noSuchProposal(id string) error {
	return &text.Error{
		Code: problem.NotFound, Cause: fmt.Sprintf("no proposal or review has the id %q", id),
		Hint: "septet gate list shows them; four characters of an id will do",
	}
}

// takeNamed takes a proposal's id off the front of a request, if it has one.
func (ps *Proposals) takeNamed(ctx context.Context, r *review.Request) (p *gate.Proposal, reviewID string, err error) {
	if len(r.Args) == 0 {
		return nil, "", nil
	}
	first := r.Args[0]
	p, reviewID, err = ps.lookUp(ctx, first)
	switch {
	case p != nil:
		r.Args = r.Args[1:]
	case err != nil:
	case envelopeID().MatchString(first), hexadecimal().MatchString(first) && !project.Exists(first) && !ps.IsRange(first):
		err = noSuchProposal(first)
	}
	return p, reviewID, err
}

// reviewNow reviews and records a change. The notes say how it was taken, where that may surprise.
func reviewNow(ctx context.Context, ps *Proposals, r review.Request) (p *gate.Proposal, notes []string, err error) {
	arrived := ps.Now()
	t, _, err := review.Resolve(ctx, ps.Project, r)
	if err != nil {
		return nil, nil, err
	}
	defer t.Close()
	notes = t.Notes // a review adds those that are about its findings
	p, err = t.Record(ctx, ps.Ledger, r, arrived)
	return p, notes, err
}

// NamesProposal reports whether an argument is the id of a proposal or a review, and not a path or a commit here.
func NamesProposal(ctx context.Context, proj *project.Project, arg string) bool {
	if id := strings.ToLower(arg); !proposalID().MatchString(id) && !envelopeID().MatchString(id) || project.Exists(arg) {
		return false
	}
	here, _ := proj.Open(ctx) // with no repository to ask, it names no commit
	defer here.Close()
	return len(arg) < 7 || !here.IsRange(arg) // a shorter one could be either, and is meant as an id
}
