package gate

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"github.com/septet/septet/internal/base/finding"
)

// State is where a proposal stands. Until a person decides, it follows the verdict.
type State string

// The states.
const (
	Proposed         State = "proposed" // never reviewed
	ChangesRequested State = "changes_requested"
	OnHold           State = "held"
	Unfinished       State = "incomplete"
	AwaitingApproval State = "ready"
	Approved         State = "approved"
	Rejected         State = "rejected"
	InEmergency      State = "emergency"
	RolledBack       State = "rolled_back"
	Replaced         State = "replaced" // an emergency whose approved successor closed its post-hoc review
)

// States lists the states that a recorded proposal can be in.
var States = []State{ChangesRequested, OnHold, Unfinished, AwaitingApproval, Approved, Rejected, InEmergency, RolledBack, Replaced}

// Proposal is one content of a change, and all that has happened to it. It is
// only ever made by applying events, and Allow guards each of them.
type Proposal struct {
	Digest  string
	History []Event
	Authors []string
	// Deferrers wrote its deferrals, and none of the rest.
	Deferrers []string
	Line      string
	// Committed is the time of the commit that last brought this content to its line, or zero.
	Committed time.Time
	// Review is the latest review, or nil.
	Review *Assessment
	// Judged is when a review last found anything different.
	Judged time.Time
	Stage  string
	// Approvals are those since the last rollback or emergency.
	Approvals []Event
	// PostHoc is the emergency whose review is still open, or nil.
	PostHoc *Event

	// decided is the state that a person's decision put the proposal in, or "".
	decided State
	// rejected stays set through an emergency, until an approval closes its post-hoc review.
	rejected bool
	// replacedBy is the successor that closed its post-hoc review.
	replacedBy string
	// erased means that its text was erased, and no review has brought it back.
	erased bool
	// hasCommitAuthors means that commits have named the authors.
	hasCommitAuthors bool
	// declarers are all who declared an emergency since the last post-hoc review was closed.
	declarers []string
	// overturns and leaks are by the id of their item.
	overturns map[string]Event
	leaks     map[string]bool
	// newest is the highest version of each reviewer that has judged the proposal.
	newest map[string]string
}

const idLength = 12

// Short returns the id by which people know a digest.
func Short(digest string) string { return digest[:min(len(digest), idLength)] }

// Apply adds an event that has been allowed.
func (p *Proposal) Apply(e Event) {
	if len(p.History) == 0 {
		p.overturns = map[string]Event{}
		p.leaks = map[string]bool{}
		p.newest = map[string]string{}
	}
	p.addAuthors(e)
	p.History = append(p.History, e)
	if e.Line != "" {
		p.Line = e.Line
		p.Committed = e.Committed
	}
	switch e.Action {
	case Review:
		if !p.Repeats(e) {
			p.Judged = e.Time
		}
		p.Review = e.Review
		p.erased = false
		// Whoever turns out to have written the rest is a deferrer no longer.
		p.Deferrers = slices.DeleteFunc(union(p.Deferrers, e.Deferrers), func(who string) bool {
			return slices.Contains(e.EarlierAuthors, who) || slices.Contains(e.Authors, who) && !slices.Contains(e.Deferrers, who)
		})
		for _, work := range e.Review.Reviewers {
			if !isOlder(work.Version, p.newest[work.Name]) {
				p.newest[work.Name] = work.Version
			}
		}
	case Overturn:
		p.overturns[e.Item.ID] = e
	case Withdraw:
		delete(p.overturns, e.Item.ID)
	case Approve:
		p.approve(e)
	case Reject:
		p.moveTo(Rejected, "")
		p.rejected = true
		p.closePostHoc()
	case Advance:
		p.Stage = e.Stage
	case Rollback:
		if p.decided != Rejected && p.decided != Replaced {
			p.moveTo(RolledBack, "")
		}
	case Emergency:
		p.moveTo(InEmergency, e.Stage)
		p.PostHoc = cmp.Or(p.PostHoc, &e) // a second emergency does not restart the clock
		p.declarers = append(p.declarers, e.Actor)
	case Erase:
		p.erased = true
	case Security:
		if e.Item != nil {
			p.leaks[e.Item.ID] = true
		}
	}
}

// moveTo puts the proposal in a state in which the approvals so far no longer count.
func (p *Proposal) moveTo(state State, stage string) {
	p.decided = state
	p.Stage = stage
	p.Approvals = nil
}

func (p *Proposal) closePostHoc() {
	p.PostHoc = nil
	p.declarers = nil
}

func (p *Proposal) approve(e Event) {
	p.Approvals = append(p.Approvals, e)
	if len(p.MissingRoles()) > 0 {
		return
	}
	switch {
	case p.PostHoc != nil && p.decided == RolledBack: // closing the post-hoc review does not bring the change back
		p.Approvals = nil
	case e.From != "": // what stands against it still does, so the successor passes in its place
		p.moveTo(Replaced, "")
		p.replacedBy = e.From
	case p.decided == InEmergency: // the rollout stays at its stage
		p.decided = Approved
		p.rejected = false
	default:
		p.decided = Approved
		p.Stage = cmp.Or(e.Stage, Stages[0])
	}
	p.closePostHoc()
}

// Repeats reports whether a review says just what the latest did.
func (p *Proposal) Repeats(e Event) bool {
	return p.Review != nil && p.Review.Outcome == e.Review.Outcome
}

// HasMovedSince reports whether anything but repeated reviews has happened since the proposal had the given number of events.
func (p *Proposal) HasMovedSince(events int) bool {
	if events < 0 || events > len(p.History) {
		return true
	}
	then := p.At(events)
	return slices.ContainsFunc(p.History[events:], func(e Event) bool { return e.Action != Review || !then.Repeats(e) })
}

// LatestReview returns the event of the latest review, or the zero Event.
func (p *Proposal) LatestReview() Event {
	for _, e := range slices.Backward(p.History) {
		if e.Action == Review {
			return e
		}
	}
	return Event{}
}

// JudgedAt returns when the outcome of the review with this id was first reached. Later reviews may only have repeated it.
func (p *Proposal) JudgedAt(review string) time.Time {
	var since Event
	for _, e := range p.History {
		if e.Action != Review {
			continue
		}
		if since.Review == nil || since.Review.Outcome != e.Review.Outcome {
			since = e
		}
		if e.Review.ID == review {
			break
		}
	}
	return since.Time
}

// HasLeak reports whether a leak has its security event already.
func (p *Proposal) HasLeak(fingerprint string) bool { return p.leaks[fingerprint] }

// Overturned returns the event that set an item aside, if any.
func (p *Proposal) Overturned(id string) (Event, bool) {
	e, ok := p.overturns[id]
	return e, ok
}

// Standing returns what still keeps the proposal from being ready.
func (p *Proposal) Standing() []Item {
	if p.Review == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Review.Standing), func(item Item) bool {
		_, overturned := p.overturns[item.ID]
		return overturned && item.Severity != finding.MustFix
	})
}

// Verdict returns the verdict of the latest review, after overturns.
func (p *Proposal) Verdict() Verdict {
	gravest := finding.Off
	complete := p.Review != nil
	for _, item := range p.Standing() {
		gravest = max(gravest, item.Severity)
		complete = complete && item.Severity != finding.Off
	}
	return verdictOf(gravest, complete)
}

var stateOfVerdict = map[Verdict]State{Denied: ChangesRequested, Held: OnHold, Incomplete: Unfinished, Ready: AwaitingApproval}

// State returns where the proposal stands.
func (p *Proposal) State() State {
	if p.Review == nil {
		return cmp.Or(p.decided, Proposed)
	}
	return cmp.Or(p.decided, stateOfVerdict[p.Verdict()])
}

// IsDecided reports whether a person has approved, rejected, released or rolled back the proposal.
func (p *Proposal) IsDecided() bool { return p.decided != "" }

// IsFinal reports whether the proposal can never be approved, unless as an emergency.
func (p *Proposal) IsFinal() bool { return p.PostHoc == nil && (p.rejected || p.decided == Replaced) }

// IsErased reports whether the text of the proposal's latest review is gone.
func (p *Proposal) IsErased() bool { return p.erased }

// MissingRoles returns the roles whose approval is still needed.
func (p *Proposal) MissingRoles() []string {
	if p.Review == nil || p.decided == Replaced {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Review.Approvers), func(role string) bool {
		return slices.ContainsFunc(p.Approvals, func(e Event) bool { return slices.Contains(e.Roles, role) })
	})
}

// isOlder compares two versions of a reviewer. If they are equal, it compares those of a team's extension, after "+team.".
func isOlder(version, than string) bool {
	own, team, _ := strings.Cut(version, "+team.")
	otherOwn, otherTeam, _ := strings.Cut(than, "+team.")
	if order := semver.Compare("v"+own, "v"+otherOwn); order != 0 || team == "" {
		return order < 0
	}
	return semver.Compare("v"+team, "v"+otherTeam) < 0
}

// outdated returns a reviewer that took part in the latest review although a newer version had judged before, or nil.
func (p *Proposal) outdated() *Work {
	if p.Review == nil {
		return nil
	}
	for _, work := range p.Review.Reviewers {
		if isOlder(work.Version, p.newest[work.Name]) {
			return &work
		}
	}
	return nil
}
