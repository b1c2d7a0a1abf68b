package app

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
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review/fact"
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

// Replay is how a second judgement differs from the recorded one.
type Replay struct {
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

// RunReplay judges a recorded change's facts again. It needs no git history, and records nothing.
func RunReplay(ctx context.Context, proj *project.Project, r ReplayRequest) (*Replay, error) {
	return reading(ctx, proj, func(d *Proposals) (*Replay, error) {
		p, id, err := d.named(ctx, r.ID)
		if err != nil {
			return nil, err
		}
		past, err := recall(ctx, d.Ledger, p, id)
		switch {
		case errors.Is(err, ledger.ErrErased):
			return &Replay{Review: cmp.Or(id, p.Review.ID), Proposal: gate.Short(p.Digest), Erased: true, Differences: []Difference{}}, nil
		case err != nil:
			return nil, err
		case past == nil:
			return nil, &text.Error{Cause: gate.Short(p.Digest) + " was never reviewed", Hint: "run septet review on that change"}
		}
		j, err := replayJudges(ctx, d, past.event, r)
		if err != nil {
			return nil, err
		}
		return replay(past, j), nil
	})
}

func replayJudges(ctx context.Context, d *Proposals, e gate.Event, r ReplayRequest) (j *judges, err error) {
	if r.Current {
		j, err = judgesIn(d.Files(), "", true)
	} else {
		var files map[string]string
		if err = readText(ctx, d.Ledger, e, ledger.Judges, &files); err == nil {
			j, err = recordedJudges(files)
		}
	}
	for i := 0; err == nil && i < len(r.Pins); i++ {
		err = pinReviewer(ctx, d.Ledger, j, r.Pins[i])
	}
	return j, err
}

// recordedJudges undoes judges.files.
func recordedJudges(files map[string]string) (*judges, error) {
	contents := map[string][]byte{}
	for name, content := range files {
		contents[name] = []byte(content)
	}
	tree := snapshot.Memory(contents)
	builtIn, err := panelIn(tree, builtInDir)
	if err != nil {
		return nil, err
	}
	t, err := extend(builtIn, tree)
	if err != nil {
		return nil, err
	}
	c, err := project.ReadConfig(tree)
	return &judges{team: t, config: c}, err
}

// pinReviewer swaps a reviewer for a version that was recorded with any review.
func pinReviewer(ctx context.Context, l *ledger.Ledger, j *judges, pin string) error {
	name, version, _ := strings.Cut(pin, "@")
	all, err := l.AllJudges(ctx)
	known := text.Set{}
	for _, content := range all {
		var files map[string]string
		if json.Unmarshal(content, &files) != nil {
			continue
		}
		other, err := recordedJudges(files)
		if err != nil {
			continue
		}
		for _, r := range other.panel {
			if known[r.Name+"@"+r.Version] = true; r.Name == name && r.Version == version {
				j.panel = append(slices.DeleteFunc(slices.Clone(j.panel), func(member *reviewer.Reviewer) bool { return member.Name == name }), r)
				return nil
			}
		}
	}
	return cmp.Or(err, error(&text.Error{Cause: "the ledger has no reviewer " + pin, Hint: "it has " + strings.Join(slices.Sorted(maps.Keys(known)), ", ")}))
}

func replay(past *recalled, j *judges) *Replay {
	r := &Replay{Review: past.event.Review.ID, Proposal: gate.Short(past.event.Proposal), Was: past.Review.Verdict, Differences: []Difference{}}
	before := map[string]Difference{}
	for name, findings := range past.Found {
		for i, f := range findings {
			before[f.Fingerprint] = Difference{Reviewer: name, Was: &findings[i]}
		}
	}
	var found []finding.Finding
	judgements := excusing(j.panel, past.Change).Judge(past.Change, j.config)
	if past.Review.Reading != nil { // its recorded findings stand in for the reader
		judgements = j.withReading(judgements, past.Review.Reading, past.byReaders())
	}
	for _, judgement := range judgements {
		name, was := judgement.Reviewer.Name, "none"
		if i := slices.IndexFunc(past.event.Review.Reviewers, func(w gate.Work) bool { return w.Name == name }); i >= 0 {
			was = past.event.Review.Reviewers[i].Version
		}
		if was != judgement.Reviewer.Version {
			r.Versions = append(r.Versions, fmt.Sprintf("%s %s → %s", name, was, judgement.Reviewer.Version))
		}
		found, r.Errors = append(found, judgement.Findings...), append(r.Errors, judgement.Errors...)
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
	r.Now = gate.Decide(found, slices.Concat(j.decisions(past.Change.Audit), past.Deferrals), complete, past.event.Time).Verdict
	r.Identical = len(r.Differences) == 0 && r.Now == r.Was
	return r
}

// excusing lets a broken reviewer off the review of its own repair.
func excusing(panel reviewer.Panel, c *fact.Change) reviewer.Panel {
	panel = slices.Clone(panel)
	for i, member := range panel {
		if member.Broken != nil && slices.Contains(editedReviewers(c), member.Name) {
			panel[i] = new(*member)
			panel[i].Broken = nil
		}
	}
	return panel
}

// isSame compares all that was recorded of a finding.
func isSame(a, b finding.Finding) bool {
	x, _ := json.Marshal(a) // both were or will be encoded
	y, _ := json.Marshal(b)
	return string(x) == string(y)
}

// refusePins lets a live review name only the versions that judge it anyway.
func refusePins(pins []string, panel reviewer.Panel) error {
	for _, pin := range pins {
		name, version, _ := strings.Cut(pin, "@")
		if !slices.ContainsFunc(panel, func(r *reviewer.Reviewer) bool { return r.Name == name && r.Version == version }) {
			return &text.Error{Cause: pin + " is not the reviewer in force, and no other may judge a live change", Hint: "septet replay REVIEW --pin " + pin + " shows what it would say"}
		}
	}
	return nil
}
