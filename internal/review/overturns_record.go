package review

import (
	"context"
	"slices"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
)

// recordOverturns makes the ledger agree with the pull request's comments. It enters
// the overturns that count, and withdraws those whose comments are gone or no longer count.
func (a *assessment) recordOverturns(ctx context.Context, l *ledger.Ledger) (*gate.Proposal, error) {
	counting, _ := a.judgeOverturns()
	subjects := map[string]string{}
	for _, f := range a.Findings {
		subjects[f.Fingerprint] = f.Issue
	}
	for _, u := range a.Unread() {
		subjects[u.Fingerprint] = u.name
	}
	_, err := l.Update(ctx, a.digest, func(p *gate.Proposal) (drafts []ledger.Draft, _ error) {
		for _, item := range p.Review.Standing {
			earlier, _ := p.Overturned(item.ID)
			stillCounts := slices.ContainsFunc(counting, func(o Overturn) bool { return o.Fingerprint == item.ID && o.By == earlier.Actor })
			if earlier.IsByComment() && !stillCounts {
				drafts = append(drafts, ledger.Draft{Event: gate.Event{Action: gate.Withdraw, Time: a.arrived, Item: &item}})
			}
		}
		return drafts, nil
	})
	if err != nil {
		return nil, err
	}
	return l.Update(ctx, a.digest, func(p *gate.Proposal) (drafts []ledger.Draft, _ error) {
		for _, item := range p.Standing() {
			first := slices.IndexFunc(counting, func(o Overturn) bool { return o.Fingerprint == item.ID })
			if first < 0 {
				continue
			}
			o := counting[first]
			event := gate.Event{
				Action: gate.Overturn, Time: a.arrived, Item: &item,
				Actor: o.By, Roles: a.judges.Config.Gate.RolesOf(o.By), Solo: o.Stake != "",
			}
			if why, _ := p.Objection(event); why == "" { // a rejected proposal takes none
				drafts = append(drafts, WithNote(event, o.Reason, subjects[item.ID]))
			}
		}
		return drafts, nil
	})
}
