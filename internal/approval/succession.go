package approval

import (
	"context"
	"slices"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
)

// Lineage is a proposal's place among the others of its branch, and those that differ from it only in deferrals.
type Lineage struct {
	// Before and After are the nearest few, oldest first.
	Before []ledger.Summary `json:"before,omitempty"`
	After  []ledger.Summary `json:"after,omitempty"`
	// EarlierHistory is that of the proposals before it that differ only in deferrals.
	EarlierHistory []HistoryEntry `json:"earlier_history,omitempty"`
	// Closes are the emergencies before it whose post-hoc review its approval closes.
	Closes []string `json:"closes,omitempty"`
}

// maxNeighbours is how many proposals a Lineage names on each side.
const maxNeighbours = 5

func (ps *Proposals) lineageOf(ctx context.Context, p *gate.Proposal) (lineage Lineage, err error) {
	before, after, err := ps.Relatives(ctx, p)
	if err != nil || len(before)+len(after) == 0 {
		return lineage, err
	}
	if lineage.Before, err = ps.Summaries(ctx, before[max(0, len(before)-maxNeighbours):]); err != nil {
		return lineage, err
	}
	if lineage.After, err = ps.Summaries(ctx, after[:min(len(after), maxNeighbours)]); err != nil {
		return lineage, err
	}
	variants, _, err := ps.Variants(ctx, p)
	if err != nil {
		return lineage, err
	}
	for _, earlier := range variants {
		for _, entry := range ps.historyOf(ctx, earlier) {
			entry.Proposal = gate.Short(earlier.Digest)
			lineage.EarlierHistory = append(lineage.EarlierHistory, entry)
		}
	}
	emergencies, err := ps.OverdueBefore(ctx, p)
	for _, emergency := range emergencies {
		if !p.IsDecided() && emergency.NeedsSuccessor() && emergency.IsRedoneBy(p) {
			lineage.Closes = append(lineage.Closes, gate.Short(emergency.Digest))
		}
	}
	return lineage, err
}

// WholeHistory returns the proposal's history together with its earlier history, oldest first.
func (s *Standing) WholeHistory() []HistoryEntry {
	all := slices.Concat(s.EarlierHistory, s.History)
	slices.SortStableFunc(all, func(a, b HistoryEntry) int { return a.Time.Compare(b.Time) })
	return all
}

// approvedSuccessor returns the digest of the latest proposal that can stand in for an emergency that is not ready, or "".
func (ps *Proposals) approvedSuccessor(ctx context.Context, p *gate.Proposal) (string, error) {
	if !p.NeedsSuccessor() {
		return "", nil
	}
	_, after, err := ps.Relatives(ctx, p)
	for _, digest := range slices.Backward(after) {
		later, err := ps.Proposal(ctx, digest)
		if err != nil {
			return "", err
		}
		isRelated := later.Core() == p.Core() || p.Line != "" && later.Line == p.Line
		if isRelated && later.CanReplace() && ps.lapse(ctx, later) == nil {
			return digest, nil
		}
	}
	return "", err
}
