package approval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/approval/metric"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/review/judges"
	"github.com/septet/septet/internal/review/reviewer"
)

// Insight is a pattern that a reviewer should learn from.
type Insight struct {
	ID   string `json:"insight_id"`
	Kind string `json:"kind"`
	metric.Pattern
	Proposals int `json:"proposals"`
	// EvidenceRefs are the latest reviews that show it.
	EvidenceRefs []string `json:"evidence_refs"`
	// Reason is what a person last said of it.
	Reason string `json:"reason,omitempty"`
	// Fixture and Golden are drafted from the latest review whose text is not erased.
	Fixture string           `json:"fixture,omitempty"`
	Golden  *reviewer.Golden `json:"golden_entry,omitempty"`
	// Landed means that the reviewer's folder has the fixture.
	Landed bool `json:"landed"`
}

// Gaps returns the insights: misses first, then overturns, then denials.
func Gaps(ctx context.Context, proj *project.Project) ([]Insight, error) {
	return readLedger(ctx, proj, func(ps *Proposals) ([]Insight, error) { return ps.insights(ctx) })
}

func (ps *Proposals) insights(ctx context.Context) ([]Insight, error) {
	gaps, err := ps.Gaps(ctx)
	if err != nil {
		return nil, err
	}
	set, err := judges.ReviewersIn(ps.Files())
	if err != nil {
		return nil, err
	}
	insights := []Insight{}
	for _, gap := range gaps {
		in := Insight{
			ID:           "in_" + finding.Fingerprint(gap.String())[:8],
			Kind:         "gap_detected",
			Pattern:      gap.Pattern,
			Proposals:    gap.Proposals,
			EvidenceRefs: []string{},
		}
		in.Landed = project.Exists(ps.Root + "/" + in.folder() + "/" + reviewer.FixturesDir + "/" + in.fixtureName())
		if err := ps.addEvidence(ctx, &in, set.OwnNamed(in.Reviewer)); err != nil {
			return nil, err
		}
		if len(in.EvidenceRefs) > 0 {
			insights = append(insights, in)
		}
	}
	order := []string{metric.Miss, metric.Overturn, metric.Denial}
	slices.SortFunc(insights, func(a, b Insight) int {
		bySource := slices.Index(order, a.Source) - slices.Index(order, b.Source)
		return cmp.Or(bySource, b.Proposals-a.Proposals, cmp.Compare(a.String(), b.String()))
	})
	return insights, nil
}

func (in *Insight) folder() string { return config.ReviewersDir + "/" + in.Reviewer }

func (in *Insight) fixtureName() string {
	return in.Policy + "." + in.Source + "_" + in.ID[3:] + ".txtar"
}

func (ps *Proposals) addEvidence(ctx context.Context, in *Insight, own *reviewer.Reviewer) error {
	const latest = 5
	digests, err := ps.Evidence(ctx, in.Pattern, latest)
	for _, digest := range digests {
		p, err := ps.Proposal(ctx, digest)
		if err != nil {
			return err
		}
		event, reviewID := in.latestIn(p)
		in.EvidenceRefs = append(in.EvidenceRefs, reviewID)
		in.Reason = cmp.Or(in.Reason, review.NoteOf(ctx, ps.Ledger, event).Reason)
		if in.Golden != nil {
			continue
		}
		past, err := review.Recall(ctx, ps.Ledger, p, reviewID)
		if err != nil && !errors.Is(err, ledger.ErrErased) {
			return err
		}
		if past != nil {
			in.draft(p, past, own)
		}
	}
	return err
}

// latestIn returns the last event that shows the pattern, and the review that it is about.
func (in *Insight) latestIn(p *gate.Proposal) (event gate.Event, reviewID string) {
	var before gate.Proposal
	for _, e := range p.History {
		shows := slices.Contains(metric.Patterns(&before, e), in.Pattern)
		before.Apply(e)
		if shows {
			event, reviewID = e, cmp.Or(e.Faulted, before.Review.ID)
		}
	}
	return event, reviewID
}

// draft labels the change with what was found in it, less what people overturned, plus what they say was missed.
func (in *Insight) draft(p *gate.Proposal, past *review.Recalled, own *reviewer.Reviewer) {
	golden := reviewer.Golden{
		Fixture: in.fixtureName(), Findings: []reviewer.Expected{}, NearMisses: []string{}, Files: map[string][]byte{},
	}
	for side, texts := range map[string]map[string]string{"base/": past.Base, "head/": past.Head} {
		for name, content := range texts {
			if content != "" {
				golden.Files[side+name] = []byte(content)
			}
		}
	}
	fires := false
	for _, f := range past.Found[in.Reviewer] {
		isOwn := own != nil && slices.ContainsFunc(own.Policies, func(policy *reviewer.Policy) bool { return policy.ID == f.Policy })
		if _, overturned := p.Overturned(f.Fingerprint); !overturned && (isOwn || f.Policy == in.Policy) {
			golden.Findings = append(golden.Findings, reviewer.Expected{Policy: f.Policy, Severity: f.Severity, File: f.File})
			fires = fires || f.Policy == in.Policy
		}
	}
	switch {
	case in.Source == metric.Miss && !fires:
		golden.Findings = append(golden.Findings, reviewer.Expected{Policy: in.Policy, Severity: finding.Blocker})
	case in.Source == metric.Denial && !fires:
		return // it was overturned, which is another insight
	case !fires:
		golden.NearMisses = []string{in.Policy}
	}
	if len(golden.Files) > 0 {
		in.Golden = &golden
		in.Fixture = golden.Archive(fmt.Sprintf("Drafted from a %s in review %s. %s", in.Source, past.Event.Review.ID, in.Reason))
	}
}
