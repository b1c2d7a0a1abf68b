package gate

import (
	"maps"
	"slices"
)

// Involves reports whether someone wrote the proposal, or declared an emergency that is still to be reviewed.
func (p *Proposal) Involves(actor string) bool { return slices.Contains(p.Involved(), actor) }

// Involved lists the people whom the proposal Involves.
func (p *Proposal) Involved() []string { return union(p.Authors, p.declarers) }

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// AddsAuthors reports whether an event tells more about who wrote the proposal.
func (p *Proposal) AddsAuthors(e Event) bool {
	isNews := func(author string) bool { return !p.hasCommitAuthors || !slices.Contains(p.Authors, author) }
	isUnknown := func(author string) bool { return !slices.Contains(p.Authors, author) }
	return e.Proposer != "" && len(p.Authors) == 0 || slices.ContainsFunc(e.Authors, isNews) ||
		slices.ContainsFunc(e.EarlierAuthors, isUnknown)
}

// isByAuthor reports whether an event is an author deciding on their own change, in a project that is not solo.
func (p *Proposal) isByAuthor(e Event) bool { return !e.Solo && slices.Contains(p.Authors, e.Actor) }

func (p *Proposal) addAuthors(e Event) {
	if !p.AddsAuthors(e) {
		return
	}
	if e.Proposer != "" && len(p.Authors) == 0 {
		p.Authors = []string{e.Proposer}
	}
	p.Authors = union(p.Authors, slices.Concat(e.Authors, e.EarlierAuthors))
	// Until the first commit, who wrote the change was a guess, so earlier decisions may have been an author's own.
	// Authors who are named later undo nothing: whoever squashes the commits did not write them.
	if !p.hasCommitAuthors {
		p.undoAuthorsDecisions()
		p.hasCommitAuthors = len(e.Authors) > 0
	}
}

// undoAuthorsDecisions undoes what people decided before they turned out to be authors.
func (p *Proposal) undoAuthorsDecisions() {
	maps.DeleteFunc(p.overturns, func(_ string, e Event) bool { return p.isByAuthor(e) })
	p.Approvals = slices.DeleteFunc(p.Approvals, p.isByAuthor)
	if p.decided == Approved && len(p.Approvals) == 0 {
		p.decided = ""
		p.Stage = ""
	}
}
