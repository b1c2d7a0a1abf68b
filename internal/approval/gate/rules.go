package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
)

// Allow returns nil if an event may happen now. Its error says which state the
// proposal is in, and what may be done instead.
func (p *Proposal) Allow(e Event) error {
	why, hint := p.Objection(e)
	if why == "" {
		return nil
	}
	allowed := "allowed now: " + strings.Join(p.Allowed(), ", ")
	if hint != "" {
		allowed = hint + "; " + allowed
	}
	return problem.New(fmt.Sprintf("cannot %s %s, which is %s: %s", e.Action, Short(p.Digest), p.State(), why), allowed)
}

// AllowRecorded is Allow for an event that another ledger holds. An earlier Septet let people approve what was erased.
func (p *Proposal) AllowRecorded(e Event) error {
	unerased := *p
	unerased.erased = false
	return unerased.Allow(e)
}

// Allowed lists the steps that the right person could take now.
func (p *Proposal) Allowed() (allowed []string) {
	// The gate is asked about someone who has every role and wrote nothing.
	trial := Event{Actor: "anyone", Stage: p.NextStage()}
	if p.Review != nil {
		trial.Roles = p.Review.Approvers
	}
	for _, item := range p.Standing() {
		if item.Severity != finding.MustFix {
			trial.Item = &item
			break
		}
	}
	for _, action := range []Action{Approve, Reject, Overturn, Advance} {
		trial.Action = action
		if why, _ := p.Objection(trial); why == "" {
			allowed = append(allowed, string(action))
		}
	}
	if p.State() == OnHold || p.PostHoc != nil && p.Verdict() == Held {
		allowed = append(allowed, string(Defer))
	}
	if p.decided != InEmergency || p.NextStage() != "" {
		allowed = append(allowed, string(Emergency))
	}
	if p.Stage != "" { // a rollback is always allowed, but only a rollout gives it something to end
		allowed = append(allowed, string(Rollback))
	}
	return allowed
}

// NextStage returns the stage after the current one, or "".
func (p *Proposal) NextStage() string {
	if i := slices.Index(Stages, p.Stage); i >= 0 && i+1 < len(Stages) {
		return Stages[i+1]
	}
	return ""
}

// Objection says why an event may not happen now, perhaps with a hint. If the event may happen, why is "".
func (p *Proposal) Objection(e Event) (why, hint string) {
	switch e.Action {
	case Withdraw:
		if e.Item == nil || !p.overturns[e.Item.ID].IsByComment() {
			return "no comment has overturned that finding", ""
		}
		return "", ""
	case Review, Security, Erase, Solo, Rollback:
		return "", ""
	}
	if e.Actor == "" {
		return "only a person can", "say who you are with git config user.email"
	}
	switch e.Action {
	case Approve:
		return p.againstApproval(e)
	case Reject:
		if p.PostHoc != nil {
			return p.againstClosing(e)
		}
		if p.decided == Approved || p.decided == Rejected || p.decided == Replaced {
			return "it has been decided", ""
		}
	case Overturn:
		return p.againstOverturn(e)
	case Advance:
		return p.againstAdvance(e)
	case Incident:
		if p.Review == nil {
			return "it was never reviewed", "run septet review on it first"
		}
	}
	return "", ""
}

// holdsAny reports whether the actor holds one of the roles.
func (e Event) holdsAny(roles []string) bool {
	return slices.ContainsFunc(roles, func(role string) bool { return slices.Contains(e.Roles, role) })
}

func (e Event) soloHint() string {
	if e.AtServer {
		return "someone else must, unless an admin makes the repository solo"
	}
	return "someone else must; if you work alone, run septet init --solo"
}

func (e Event) rolesHint() string {
	if e.AtServer {
		return "an admin gives one with septet team person EMAIL --role approver:NAME"
	}
	return "roles are listed under gate.roles in septet.yaml"
}

func (p *Proposal) againstApproval(e Event) (why, hint string) {
	missing := p.MissingRoles()
	switch {
	case p.IsFinal():
		return p.whyFinal()
	case p.PostHoc == nil && p.decided == Approved && len(missing) == 0:
		return "it needs no more approvals", ""
	case e.From != "" && p.PostHoc == nil:
		return "it has no post-hoc review for a successor to close", ""
	case e.From == "" && p.erased:
		return "its text was erased, so nobody can see what they would approve", "run septet review on that change again"
	case e.From == "" && (p.Verdict() != Ready || p.outdated() != nil):
		return p.whyNotApprovable(e)
	case p.isByAuthor(e):
		return e.Actor + " is an author of it", e.soloHint()
	case len(missing) > 0 && !e.holdsAny(missing):
		return p.whyNotNeeded(e)
	case p.PostHoc != nil:
		return p.againstClosing(e)
	}
	return "", ""
}

func (p *Proposal) whyFinal() (why, hint string) {
	if p.decided == Replaced {
		return "its approved successor, " + Short(p.replacedBy) + ", replaced it", "use that one"
	}
	return "a rejection is final for this content", "an edit makes a new proposal"
}

// whyNotApprovable is whyNotReady, with a hint that this person can follow.
func (p *Proposal) whyNotApprovable(e Event) (why, hint string) {
	why, hint = p.whyNotReady()
	switch {
	case p.Review == nil || p.outdated() != nil:
	case p.Verdict() == Held && p.PostHoc != nil:
		hint += ", and approve the proposal that this makes"
	case p.Verdict() != Held && (p.isByAuthor(e) || len(p.Review.Approvers) > 0 && !e.holdsAny(p.Review.Approvers)):
		hint = "fix it, or ask someone else to overturn it; septet gate show says who can"
	}
	return why, hint
}

// whyNotNeeded is for someone who holds none of the roles that have yet to approve.
func (p *Proposal) whyNotNeeded(e Event) (why, hint string) {
	missing := strings.Join(p.MissingRoles(), " and ")
	switch {
	case slices.ContainsFunc(p.Approvals, func(given Event) bool { return given.Actor == e.Actor }):
		return e.Actor + " has approved it already, and it still needs the approval of " + missing, ""
	case e.holdsAny(p.Review.Approvers):
		return "someone else has approved it in the role that " + e.Actor + " holds, and it still needs the approval of " + missing, ""
	}
	return "it needs the approval of " + missing + ", and " + e.Actor + " has no such role", e.rolesHint()
}

// againstClosing is for an approval or a rejection that would close a post-hoc review.
func (p *Proposal) againstClosing(e Event) (why, hint string) {
	if !e.Solo && p.Involves(e.Actor) {
		return e.Actor + " wrote it or declared the emergency, and cannot close its post-hoc review", e.soloHint()
	}
	return "", ""
}

// whyNotReady explains a latest review that is missing, outdated or not ready.
func (p *Proposal) whyNotReady() (why, hint string) {
	var ids []string // of the items that cause the verdict
	for _, item := range p.Standing() {
		if verdictOf(item.Severity, false) == p.Verdict() {
			ids = append(ids, strings.TrimSuffix(item.ID+" ("+item.Policy+")", " ()"))
		}
	}
	items := text.Clip(strings.Join(ids, ", "), 200)
	old := p.outdated()
	switch {
	case p.Review == nil:
		return "it has not been reviewed", "run septet review"
	case old != nil:
		return fmt.Sprintf("%s %s judged it last, after %s had", old.Name, old.Version, p.newest[old.Name]),
			"an older reviewer is for replay only; review it with the newer one"
	case p.Verdict() == Denied:
		return "a blocker stands: " + items, "fix it, or overturn it with a reason"
	case p.Verdict() == Held:
		return "a must-fix stands: " + items, "fix it, or defer it with an ADR"
	}
	return "part of it was not read", "septet gate show names what; fix that, or accept it with overturn"
}

func (p *Proposal) againstOverturn(e Event) (why, hint string) {
	switch {
	case e.Item == nil || !slices.Contains(p.Standing(), *e.Item):
		return "no such finding stands against it", ""
	case e.Item.Severity == finding.MustFix:
		return "a must-fix is fixed or deferred, not overturned", "run septet gate defer " + e.Item.ID
	case p.IsFinal():
		return p.whyFinal()
	case p.isByAuthor(e):
		return e.Actor + " is an author of it", e.soloHint()
	case len(p.Review.Approvers) > 0 && !e.holdsAny(p.Review.Approvers):
		return "only " + strings.Join(p.Review.Approvers, " or ") + " can", e.rolesHint()
	}
	return "", ""
}

func (p *Proposal) againstAdvance(e Event) (why, hint string) {
	obstacle := p.Obstacle()
	switch {
	case p.decided != Approved && p.decided != InEmergency:
		return "a rollout starts with an approval", ""
	case p.Verdict() == Denied:
		return p.whyNotReady()
	case obstacle != nil:
		return obstacle.Cause, obstacle.Hint
	case p.NextStage() == "":
		return "it is at " + p.Stage + " already", ""
	case e.Stage != p.NextStage():
		return "it is at " + p.Stage + ", so the next stage is " + p.NextStage(), ""
	}
	return "", ""
}

// Obstacle returns why this content may not be deployed, or nil if it may.
func (p *Proposal) Obstacle() *text.Error {
	why, hint := p.againstDeploying()
	if why == "" {
		return nil
	}
	return problem.New(why, hint)
}

func (p *Proposal) againstDeploying() (why, hint string) {
	missing := p.MissingRoles()
	approve := "septet gate approve " + Short(p.Digest)
	switch {
	case p.decided == InEmergency: // an emergency passes whatever stands
	case p.decided == Rejected:
		return "it was rejected", "an edit makes a new proposal"
	case p.decided == Replaced:
		return p.whyFinal()
	case p.decided == RolledBack:
		return "it was rolled back", "it needs a new approval"
	case p.Verdict() != Ready || p.outdated() != nil:
		return p.whyNotReady()
	case len(missing) > 0:
		return "it needs the approval of " + strings.Join(missing, " and "), approve
	case p.decided != Approved:
		return "no person has approved this content", approve
	}
	return "", ""
}

// Lapse returns why an approved proposal no longer passes, as when a later review found a blocker. Otherwise it returns nil.
func (p *Proposal) Lapse() *text.Error {
	if p.decided != Approved {
		return nil
	}
	return p.Obstacle()
}
