package approval

import (
	"context"
	"errors"
	"slices"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review"
)

// eventBy starts an event with who is acting, and in what capacity.
func eventBy(ctx context.Context, ps *Proposals, p *gate.Proposal, action gate.Action) (gate.Event, error) {
	e := gate.Event{Action: action, Time: ps.Now(), Actor: ps.Person, AtServer: ps.Member != nil}
	if action != gate.Approve && action != gate.Overturn && action != gate.Reject {
		return e, nil
	}
	if action == gate.Approve {
		var err error
		if e.From, err = ps.approvedSuccessor(ctx, p); err != nil {
			return e, err
		}
	}
	if ps.Member != nil {
		// An alias may have been added since the change was submitted. Under it, the gate refuses them.
		alias := slices.IndexFunc(ps.Member.Aliases, p.Involves)
		e.Roles = ps.Member.Roles
		e.Solo = ps.Member.Settings.Solo && (p.Involves(e.Actor) || alias >= 0)
		if alias >= 0 && !e.Solo && action != gate.Reject && !p.Involves(e.Actor) {
			e.Actor = ps.Member.Aliases[alias]
		}
		return e, nil
	}
	c, err := authorityOver(ctx, ps, p)
	if err != nil {
		return e, err
	}
	e.Roles = c.Gate.RolesOf(e.Actor)
	if p.Involves(e.Actor) {
		e.Solo = c.Solo
		if !e.Solo {
			e.Solo, err = worksAlone(ctx, ps, e.Actor)
		}
	}
	return e, err
}

// authorityOver says who may decide. It is the default branch's configuration, which
// no choice of base can get round, or with none there the one that judged the proposal.
func authorityOver(ctx context.Context, ps *Proposals, p *gate.Proposal) (*config.Config, error) {
	if ps.Repo != nil {
		trunk, err := ps.Repo.Trunk()
		if err == nil && trunk.Name != "HEAD" {
			c, err := config.Read(trunk)
			if _, broken := errors.AsType[*text.Error](err); broken {
				return config.Default(), nil // as in a review, since the change may be its repair
			}
			return c, err
		}
	}
	var files map[string]string
	for _, e := range slices.Backward(p.History) {
		if e.Action == gate.Review && !e.Review.Audit && review.ReadText(ctx, ps.Ledger, e, ledger.Judges, &files) == nil {
			break
		}
	}
	return config.Parse(files[config.FileName])
}
