package approval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/review/judges"
	"github.com/septet/septet/internal/review/reviewer"
)

// ReplayRequest names a recorded review, or a proposal for its latest, and who is to judge it.
type ReplayRequest struct {
	ID string
	// Current takes the reviewers and configuration that are here today.
	Current bool
	// Pins, as NAME@VERSION, take versions that the ledger has recorded.
	Pins []string
}

// ReplayResult is how a second judgement differs from the recorded one.
type ReplayResult struct {
	Review    string `json:"review_id"`
	Proposal  string `json:"proposal"`
	Identical bool   `json:"identical"`
	// Erased means that there was nothing left to replay.
	Erased bool `json:"erased,omitempty"`
	// The verdicts are before any overturn.
	Was         gate.Verdict `json:"recorded_verdict,omitempty"`
	Now         gate.Verdict `json:"verdict,omitempty"`
	Same        int          `json:"same"`
	Differences []Difference `json:"differences"`
	// Versions are the reviewers whose version is not the recorded one, as "security 1.0.0 → 1.1.0".
	Versions []string `json:"versions,omitempty"`
	Errors   []string `json:"errors,omitempty"`
}

// Difference is a finding that came, went or changed. One side may be null.
type Difference struct {
	Reviewer string           `json:"reviewer"`
	Was      *finding.Finding `json:"was"`
	Now      *finding.Finding `json:"now"`
}

// Replay judges a recorded change's facts again. It needs no git history, and records nothing.
func Replay(ctx context.Context, proj *project.Project, r ReplayRequest) (*ReplayResult, error) {
	return readLedger(ctx, proj, func(ps *Proposals) (*ReplayResult, error) {
		p, id, err := ps.named(ctx, r.ID)
		if err != nil {
			return nil, err
		}
		past, err := review.Recall(ctx, ps.Ledger, p, id)
		switch {
		case errors.Is(err, ledger.ErrErased):
			return &ReplayResult{
				Review: cmp.Or(id, p.Review.ID), Proposal: gate.Short(p.Digest), Erased: true, Differences: []Difference{},
			}, nil
		case err != nil:
			return nil, err
		case past == nil:
			return nil, problem.New(gate.Short(p.Digest)+" was never reviewed", "run septet review on that change")
		}
		j, err := replayJudges(ctx, ps, past.Event, r)
		if err != nil {
			return nil, err
		}
		return replay(past, j), nil
	})
}

func replayJudges(ctx context.Context, ps *Proposals, e gate.Event, r ReplayRequest) (j *judges.Set, err error) {
	if r.Current {
		j, err = judges.In(ps.Files(), "", true)
	} else {
		var files map[string]string
		if err = review.ReadText(ctx, ps.Ledger, e, ledger.Judges, &files); err == nil {
			j, err = judges.FromFiles(files)
		}
	}
	for _, pin := range r.Pins {
		if err == nil {
			err = pinReviewer(ctx, ps.Ledger, j, pin)
		}
	}
	return j, err
}

// pinReviewer swaps a reviewer for a version that was recorded with any review.
func pinReviewer(ctx context.Context, l *ledger.Ledger, j *judges.Set, pin string) error {
	name, version, _ := strings.Cut(pin, "@")
	all, err := l.AllJudges(ctx)
	if err != nil {
		return err
	}
	known := text.Set{}
	for _, content := range all {
		var files map[string]string
		if json.Unmarshal(content, &files) != nil {
			continue
		}
		other, err := judges.FromFiles(files)
		if err != nil {
			continue
		}
		for _, r := range other.Panel {
			known[r.Name+"@"+r.Version] = true
			if r.Name == name && r.Version == version {
				j.Panel = slices.DeleteFunc(slices.Clone(j.Panel), func(member *reviewer.Reviewer) bool { return member.Name == name })
				j.Panel = append(j.Panel, r)
				return nil
			}
		}
	}
	return problem.New("the ledger has no reviewer "+pin, "it has "+strings.Join(slices.Sorted(maps.Keys(known)), ", "))
}

func replay(past *review.Recalled, j *judges.Set) *ReplayResult {
	r := &ReplayResult{
		Review:      past.Event.Review.ID,
		Proposal:    gate.Short(past.Event.Proposal),
		Was:         past.Review.Verdict,
		Differences: []Difference{},
	}
	before := map[string]Difference{}
	for name, findings := range past.Found {
		for i, f := range findings {
			before[f.Fingerprint] = Difference{Reviewer: name, Was: &findings[i]}
		}
	}
	var found []finding.Finding
	judgements := judges.Excusing(j.Panel, past.Change).Judge(past.Change, j.Config)
	if past.Review.Reading != nil { // its recorded findings stand in for the reader
		judgements = j.WithReading(judgements, past.Review.Reading.Errors, past.ByReaders())
	}
	for _, judgement := range judgements {
		name, was := judgement.Reviewer.Name, "none"
		for _, recorded := range past.Event.Review.Reviewers {
			if recorded.Name == name {
				was = recorded.Version
			}
		}
		if was != judgement.Reviewer.Version {
			r.Versions = append(r.Versions, fmt.Sprintf("%s %s → %s", name, was, judgement.Reviewer.Version))
		}
		found = append(found, judgement.Findings...)
		r.Errors = append(r.Errors, judgement.Errors...)
		for i, f := range judgement.Findings {
			if old := before[f.Fingerprint].Was; old != nil && isSame(*old, f) {
				r.Same++
			} else {
				r.Differences = append(r.Differences, Difference{name, old, &judgement.Findings[i]})
			}
			delete(before, f.Fingerprint)
		}
	}
	r.Differences = slices.AppendSeq(r.Differences, maps.Values(before))
	slices.SortFunc(r.Differences, func(a, b Difference) int { return finding.ByUrgency(*cmp.Or(a.Now, a.Was), *cmp.Or(b.Now, b.Was)) })
	complete := len(r.Errors)+len(past.Coverage.Unread()) == 0
	r.Now = gate.Decide(found, slices.Concat(j.Decisions(past.Change.Audit), past.Deferrals), complete, past.Event.Time).Verdict
	r.Identical = len(r.Differences) == 0 && r.Now == r.Was
	return r
}

// isSame compares all that was recorded of a finding, except its edits: they come from its file's text, which is not always kept.
func isSame(a, b finding.Finding) bool {
	a.Edits, b.Edits = nil, nil
	x, _ := json.Marshal(a) // both were or will be encoded
	y, _ := json.Marshal(b)
	return string(x) == string(y)
}
