package gate

import (
	"slices"
	"time"
)

// Core returns what identifies the proposal apart from the deferrals that it brings.
// Two proposals with the same core differ in nothing else.
func (p *Proposal) Core() string {
	if p.Review != nil && p.Review.Core != "" {
		return p.Review.Core
	}
	return p.Digest
}

// CoreAuthors returns the authors who wrote more than a deferral. They are authors of any successor with the same core.
func (p *Proposal) CoreAuthors() []string {
	return slices.DeleteFunc(slices.Clone(p.Authors), func(author string) bool { return slices.Contains(p.Deferrers, author) })
}

// OverturnsFor returns the overturns that follow their findings to a successor with the same core.
// Each is put to the gate again, so one by an author of the successor stays behind.
func (p *Proposal) OverturnsFor(successor *Proposal, now time.Time) (events []Event) {
	if p.rejected || p.Core() != successor.Core() {
		return nil
	}
	for _, item := range successor.Standing() {
		made, isOverturned := p.overturns[item.ID]
		// One by comment is made afresh on each run, and goes when its comment does.
		if !isOverturned || made.From != "" || made.IsByComment() || *made.Item != item {
			continue
		}
		e := made.repeatedFrom(p, now)
		if why, _ := successor.Objection(e); why == "" {
			events = append(events, e)
		}
	}
	return events
}

// NeedsSuccessor reports whether the proposal has an open post-hoc review, and cannot be approved as it is.
func (p *Proposal) NeedsSuccessor() bool { return p.PostHoc != nil && p.Verdict() != Ready }

// CanReplace reports whether the proposal is approved and passes, as the successor that closes a post-hoc review must.
func (p *Proposal) CanReplace() bool { return p.decided == Approved && p.Obstacle() == nil }

// IsRedoneBy reports whether a later proposal is surely this change over again: it differs only in deferrals,
// or one of the same authors made it on the same branch and from the same base. A branch's name alone may have been used again.
func (p *Proposal) IsRedoneBy(later *Proposal) bool {
	if p.Core() == later.Core() {
		return true
	}
	if p.Review == nil || later.Review == nil || p.Review.Base == "" {
		return false
	}
	sharesAuthor := slices.ContainsFunc(p.Authors, func(author string) bool { return slices.Contains(later.Authors, author) })
	return sharesAuthor && p.Line == later.Line && p.Review.Base == later.Review.Base
}

// ApprovalsFor returns the approvals that count towards the post-hoc review of an emergency that this proposal redoes.
// The gate has yet to allow each.
func (p *Proposal) ApprovalsFor(emergency *Proposal, now time.Time) (events []Event) {
	if !p.CanReplace() || !emergency.NeedsSuccessor() || !emergency.IsRedoneBy(p) {
		return nil
	}
	for _, approval := range p.Approvals {
		if !approval.Time.Before(emergency.PostHoc.Time) {
			events = append(events, approval.repeatedFrom(p, now))
		}
	}
	return events
}

// repeatedFrom returns a decision that was made on one proposal as an event for another.
func (e Event) repeatedFrom(p *Proposal, now time.Time) Event {
	return Event{Action: e.Action, Time: now, Actor: e.Actor, Roles: e.Roles, Solo: e.Solo, Item: e.Item, From: p.Digest}
}
