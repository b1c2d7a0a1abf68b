package ledger

import (
	"context"
	"slices"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/project/database"
)

// Relatives returns the digests of the proposals before and after one, oldest first: those of its branch, and those that
// differ from it only in deferrals. The tables only suggest them, so whatever decides anything must check their entries.
func (l *Ledger) Relatives(ctx context.Context, p *gate.Proposal) (before, after []string, err error) {
	return l.relatives(ctx, p.Digest, p.Core(), p.Line)
}

func (l *Ledger) relatives(ctx context.Context, digest, core, line string) (before, after []string, err error) {
	const query = `SELECT proposal FROM (
			SELECT proposal FROM septet_proposals WHERE chain = $1 AND proposal IN ($2, $3)
			UNION SELECT proposal FROM septet_marks WHERE chain = $1 AND mark = $4
			UNION SELECT proposal FROM septet_proposals WHERE chain = $1 AND line = $5 AND $5 <> '') related
		ORDER BY proposal <> $6, (SELECT min(seq) FROM septet_entries e WHERE e.chain = $1 AND e.proposal = related.proposal)`
	first := ""
	if line == "" { // among variants, the one with no deferral comes first, whenever it was reviewed
		first = core
	}
	all, err := database.Column[string](l.query(ctx, query, digest, core, coreMark+core, line, first))
	before, after = all, nil
	if at := slices.Index(all, digest); at >= 0 {
		before, after = all[:at], all[at+1:]
	}
	return before, after, err
}

// Variants returns the proposals before and after one that differ from it only in deferrals, oldest first.
func (l *Ledger) Variants(ctx context.Context, p *gate.Proposal) (before, after []*gate.Proposal, err error) {
	return l.variants(ctx, p.Digest, p.Core())
}

func (l *Ledger) variants(ctx context.Context, digest, core string) (before, after []*gate.Proposal, err error) {
	earlier, later, err := l.relatives(ctx, digest, core, "")
	if err != nil {
		return nil, nil, err
	}
	for i, other := range slices.Concat(earlier, later) {
		p, err := l.Proposal(ctx, other)
		switch {
		case err != nil:
			return nil, nil, err
		case p.Core() != core:
		case i < len(earlier):
			before = append(before, p)
		default:
			after = append(after, p)
		}
	}
	return before, after, nil
}

// inherit adds to an event what a proposal takes over from those that differ from it only in deferrals:
// their authors, and when it is approved, the stage at which one of them is out as an emergency.
func (w *writer) inherit(p *gate.Proposal, e *gate.Event) error {
	core := p.Core()
	if e.Action == gate.Review {
		core = e.Review.Core
	}
	if core == "" || core == p.Digest || e.Action != gate.Review && e.Action != gate.Approve {
		return nil
	}
	before, _, err := w.variants(w.ctx, p.Digest, core)
	for _, earlier := range before {
		if e.Action == gate.Review {
			e.EarlierAuthors = slices.Compact(slices.Sorted(slices.Values(slices.Concat(e.EarlierAuthors, earlier.CoreAuthors()))))
		} else if earlier.State() == gate.InEmergency {
			e.Stage = earlier.Stage
		}
	}
	if e.AllBare && len(e.EarlierAuthors) > 0 { // who wrote the rest is known, and need not be guessed
		e.Proposer = ""
	}
	return err
}

// passOn repeats the decisions that an event makes count for another proposal, or that now count for this one.
func (w *writer) passOn(p *gate.Proposal, e gate.Event) error {
	switch {
	case e.Action == gate.Approve && p.CanReplace():
		return w.closeEmergencies(p, e)
	case e.Action == gate.Overturn, e.Action == gate.Review && e.Review.Core != "":
		return w.carryOverturns(p, e)
	}
	return nil
}

func (w *writer) carryOverturns(p *gate.Proposal, cause gate.Event) error {
	before, after, err := w.Variants(w.ctx, p)
	if err != nil {
		return err
	}
	for _, earlier := range before {
		if err := w.appendAllowed(p, earlier.OverturnsFor(p, cause.Time)); err != nil {
			return err
		}
	}
	for _, later := range after {
		if err := w.appendAllowed(later, p.OverturnsFor(later, cause.Time)); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) closeEmergencies(approved *gate.Proposal, cause gate.Event) error {
	emergencies, err := w.OverdueBefore(w.ctx, approved)
	if err != nil {
		return err
	}
	for _, emergency := range emergencies {
		if err := w.appendAllowed(emergency, approved.ApprovalsFor(emergency, cause.Time)); err != nil {
			return err
		}
	}
	return nil
}

// OverdueBefore returns the proposals before one that have an open post-hoc review.
func (l *Ledger) OverdueBefore(ctx context.Context, p *gate.Proposal) (emergencies []*gate.Proposal, err error) {
	const query = `SELECT proposal FROM septet_proposals WHERE chain = $1 AND standing = $2`
	open, err := database.Column[string](l.query(ctx, query, overdue))
	if err != nil || len(open) == 0 {
		return nil, err
	}
	before, _, err := l.Relatives(ctx, p)
	for _, digest := range before {
		if !slices.Contains(open, digest) {
			continue
		}
		emergency, err := l.Proposal(ctx, digest)
		if err != nil {
			return nil, err
		}
		emergencies = append(emergencies, emergency)
	}
	return emergencies, err
}

// appendAllowed appends those of some events that the gate allows, and drops the rest.
func (w *writer) appendAllowed(p *gate.Proposal, events []gate.Event) error {
	for _, e := range events {
		if p.Allow(e) != nil {
			continue
		}
		if err := w.appendDraft(p, Draft{Event: e}); err != nil {
			return err
		}
	}
	return nil
}
