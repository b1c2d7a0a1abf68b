package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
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

// applyOverturns turns each overturn into a decision, or says why not.
func (a *assessment) applyOverturns(overturns []Overturn) {
	open := map[string]finding.Severity{}
	for _, f := range a.Findings {
		open[f.Fingerprint] = f.Severity
	}
	for _, u := range a.Unread() {
		open[u.Fingerprint] = finding.Blocker
	}
	decisions := map[string]gate.Decision{}
	for _, o := range overturns {
		o.Fingerprint = text.Clip(secret.Mask(o.Fingerprint), 40)
		o.Reason = text.Clip(secret.Mask(o.Reason), 1000)
		o.Refusal = cmp.Or(o.Refusal, a.objectionTo(o, open))
		if o.Refusal != "" {
			a.Refused = append(a.Refused, o)
		} else if _, decided := decisions[o.Fingerprint]; !decided {
			decisions[o.Fingerprint] = gate.Decision{
				Action: gate.Overturn, Fingerprint: o.Fingerprint, Reason: o.Reason, By: o.By, Solo: o.Stake != "",
			}
		}
	}
	if len(decisions) > 0 {
		a.apply(func(id string) (gate.Decision, bool) { d, ok := decisions[id]; return d, ok })
		a.State = "" // the ledger knows nothing of them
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
