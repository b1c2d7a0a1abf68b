package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/approval/metric"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/reviewer"
)

// unwritten names the policy that a miss calls for, until someone has written it.
const unwritten = "to_be_written"

var policyName = text.Pattern(`^[a-z][a-z0-9_]{0,79}$`)

// missedBy says which of a proposal's reviewers an incident faults.
func (d *desk) missedBy(p *gate.Proposal, s Step) (*gate.Item, error) {
	item := &gate.Item{Reviewer: strings.TrimSuffix(s.Reviewer, "-reviewer"), Policy: cmp.Or(s.Policy, unwritten)}
	if !policyName().MatchString(item.Policy) {
		return nil, &text.Error{Cause: fmt.Sprintf("%q is not a policy id", s.Policy), Hint: "name one from septet explain, or a new one in lower case with underscores"}
	}
	t, _ := teamIn(d.Files()) // with what could be loaded
	if owner := t.panel.Owner(item.Policy); owner != nil {
		if item.Reviewer != "" && item.Reviewer != owner.Name {
			return nil, &text.Error{Cause: fmt.Sprintf("%s is a policy of the %s reviewer", item.Policy, owner.Name), Hint: "leave --reviewer out"}
		}
		item.Reviewer = owner.Name
	}
	var names []string
	for i := 0; p.Review != nil && i < len(p.Review.Reviewers); i++ {
		names = append(names, p.Review.Reviewers[i].Name)
	}
	if p.Review != nil && !slices.Contains(names, item.Reviewer) {
		return nil, &text.Error{Cause: "say which reviewer should have caught it", Hint: "add --reviewer with one of " + strings.Join(names, ", ")}
	}
	return item, nil
}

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
	return reading(ctx, proj, func(d *desk) ([]Insight, error) { return d.insights(ctx) })
}

func (d *desk) insights(ctx context.Context) ([]Insight, error) {
	gaps, err := d.Gaps(ctx)
	if err != nil {
		return nil, err
	}
	t, err := teamIn(d.Files())
	insights := []Insight{}
	for i := 0; err == nil && i < len(gaps); i++ {
		in := Insight{ID: "in_" + finding.Fingerprint(gaps[i].String())[:8], Kind: "gap_detected", Pattern: gaps[i].Pattern, Proposals: gaps[i].Proposals, EvidenceRefs: []string{}}
		in.Landed = project.Exists(d.Root + "/" + in.folder() + "/" + reviewer.FixturesDir + "/" + in.fixtureName())
		if err = d.addEvidence(ctx, &in, t.member(in.Reviewer)); len(in.EvidenceRefs) > 0 {
			insights = append(insights, in)
		}
	}
	order := []string{metric.Miss, metric.Overturn, metric.Denial}
	slices.SortFunc(insights, func(a, b Insight) int {
		return cmp.Or(slices.Index(order, a.Source)-slices.Index(order, b.Source), b.Proposals-a.Proposals, cmp.Compare(a.String(), b.String()))
	})
	return insights, err
}

func (in *Insight) folder() string { return config.ReviewersDir + "/" + in.Reviewer }

func (in *Insight) fixtureName() string {
	return in.Policy + "." + in.Source + "_" + in.ID[3:] + ".txtar"
}

func (d *desk) addEvidence(ctx context.Context, in *Insight, own *reviewer.Reviewer) error {
	const latest = 5
	digests, err := d.Evidence(ctx, in.Pattern, latest)
	for i := 0; err == nil && i < len(digests); i++ {
		var p *gate.Proposal
		if p, err = d.Proposal(ctx, digests[i]); err != nil {
			break
		}
		event, review := in.latestIn(p)
		in.EvidenceRefs, in.Reason = append(in.EvidenceRefs, review), cmp.Or(in.Reason, noteOf(ctx, d.Ledger, event).Reason)
		if in.Golden != nil {
			continue
		}
		var past *recalled
		if past, err = recall(ctx, d.Ledger, p, review); errors.Is(err, ledger.ErrErased) {
			err = nil
		} else if past != nil {
			in.draft(p, past, own)
		}
	}
	return err
}

// latestIn returns the last event that shows the pattern, and the review that it is about.
func (in *Insight) latestIn(p *gate.Proposal) (event gate.Event, review string) {
	var before gate.Proposal
	for _, e := range p.History {
		shows := slices.Contains(metric.Patterns(&before, e), in.Pattern)
		if before.Apply(e); shows {
			event, review = e, cmp.Or(e.Faulted, before.Review.ID)
		}
	}
	return event, review
}

// draft labels the change with what was found in it, less what people overturned, plus what they say was missed.
func (in *Insight) draft(p *gate.Proposal, past *recalled, own *reviewer.Reviewer) {
	golden := reviewer.Golden{Fixture: in.fixtureName(), Findings: []reviewer.Expected{}, NearMisses: []string{}, Files: map[string][]byte{}}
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
			golden.Findings, fires = append(golden.Findings, reviewer.Expected{Policy: f.Policy, Severity: f.Severity, File: f.File}), fires || f.Policy == in.Policy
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
		in.Golden, in.Fixture = &golden, golden.Archive(fmt.Sprintf("Drafted from a %s in review %s. %s", in.Source, past.event.Review.ID, in.Reason))
	}
}
