package review

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
)

// Overturn is a request, made in a pull request, to overturn a finding, with what the platform knows of who asked.
type Overturn struct {
	By          string `json:"by"`
	Fingerprint string `json:"fingerprint"`
	Reason      string `json:"reason"`
	// Refusal is why it does not count.
	Refusal string `json:"refusal"`
	// Stake says how they had a part in the change, if they may have.
	Stake   string `json:"-"`
	IsOwner bool   `json:"-"`
}

// judgeOverturns sorts the job's overturns. It must run before any decision has taken a finding out.
func (a *assessment) judgeOverturns() (counting, refused []Overturn) {
	open := map[string]finding.Severity{}
	for _, f := range a.Findings {
		open[f.Fingerprint] = f.Severity
	}
	for _, u := range a.Unread() {
		open[u.Fingerprint] = finding.Blocker
	}
	for _, o := range a.job.Overturns {
		o = o.masked()
		o.Refusal = cmp.Or(o.Refusal, a.objectionTo(o, open))
		if o.Refusal != "" {
			refused = append(refused, o)
		} else {
			counting = append(counting, o)
		}
	}
	return counting, refused
}

func (o Overturn) masked() Overturn {
	o.Fingerprint = text.Clip(secret.Mask(o.Fingerprint), 40)
	o.Reason = text.Clip(secret.Mask(o.Reason), 1000)
	return o
}

// applyDecisions takes out of the review what people have overturned, on the ledger or in a comment. The proposal may be nil.
func (a *assessment) applyDecisions(ctx context.Context, l *ledger.Ledger, p *gate.Proposal) {
	var counting []Overturn
	if a.job != nil {
		counting, a.Refused = a.judgeOverturns()
	}
	if p == nil && len(counting) == 0 {
		return
	}
	a.apply(func(id string) (gate.Decision, bool) {
		if p != nil {
			if decision, ok := recordedDecision(ctx, l, p, id); ok {
				return decision, true
			}
		}
		first := slices.IndexFunc(counting, func(o Overturn) bool { return o.Fingerprint == id })
		if first < 0 {
			return gate.Decision{}, false
		}
		a.State = "" // the ledger knows nothing of this one
		o := counting[first]
		return gate.Decision{Action: gate.Overturn, Fingerprint: id, Reason: o.Reason, By: o.By, Solo: o.Stake != ""}, true
	})
}

// refuseOverturns is for a review at a server, which takes a decision only from a person whom it knows.
func (a *assessment) refuseOverturns(job *Job) {
	for _, o := range job.Overturns {
		o.Refusal = cmp.Or(o.Refusal, "a server keeps this ledger, so overturn it there")
		a.Refused = append(a.Refused, o.masked())
	}
}

func (a *assessment) objectionTo(o Overturn, open map[string]finding.Severity) string {
	c := a.judges.Config
	roles := c.Gate.Approvers(a.target.Paths)
	severity, stands := open[o.Fingerprint]
	switch {
	case o.Stake != "" && !c.Solo:
		return o.Stake + ", so someone else must"
	case o.Stake != "" && !o.IsOwner:
		return o.Stake + ", and in a solo project only the repository's owner is excepted"
	case len(roles) > 0 && !slices.ContainsFunc(c.Gate.RolesOf(o.By), func(role string) bool { return slices.Contains(roles, role) }):
		return "only " + strings.Join(roles, " or ") + " can, and gate.roles does not list them there"
	case !stands:
		return "no blocker with that whole fingerprint stands now"
	case severity == finding.MustFix:
		return "a must-fix is fixed or deferred, not overturned"
	case severity != finding.Blocker:
		return "a " + severity.String() + " blocks nothing"
	case o.Reason == "":
		return "it needs a reason after the fingerprint"
	}
	return ""
}
