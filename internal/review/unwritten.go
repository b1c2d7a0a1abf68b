package review

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/project/git"
	"github.com/septet/septet/internal/review/change"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/review/judges"
	"github.com/septet/septet/internal/review/reviewer"
)

// Draft is a change that has not been written yet, such as a lesson on its way into a prompt.
type Draft struct {
	// Root is the folder whose own reviewers judge it, beside the built-in ones.
	Root   string
	Config *config.Config
	// Base and Head hold the files that it changes, by name.
	Base, Head map[string][]byte
	AddedBytes int
	// Facts are judged along with those that the files give.
	Facts []fact.Pair
}

// Review judges the draft, and records nothing.
func (d Draft) Review(ctx context.Context, now time.Time) (*Result, error) {
	reviewers, err := judges.ReviewersIn(snapshot.OpenFolder(d.Root))
	if err != nil {
		return nil, err
	}
	j := &judges.Set{Reviewers: reviewers, Config: d.Config}
	base, head := snapshot.Memory(d.Base), snapshot.Memory(d.Head)
	// Counting tokens loads a vocabulary, which takes longer than all the rest. No token is shorter than a byte.
	mustCount := d.Config.Budget.Tokens != nil || len(reviewers.Own) > 0 || noticesGrowth(j.Panel, d.AddedBytes)
	c, err := j.Build(ctx, change.Input{Base: base, Head: head, Paths: slices.Sorted(maps.Keys(d.Head)), Uncounted: !mustCount})
	if err != nil {
		return nil, err
	}
	c.Pairs = append(c.Pairs, d.Facts...)
	t := &Target{Comparison: git.Comparison{Base: base, Head: head, Target: base, BaseName: "live", HeadName: "proposed"}}
	a, err := conclude(t, j, c, "", now)
	if err != nil {
		return nil, err
	}
	return a.Result, nil
}

// noticesGrowth asks the reviewers whether they would remark on the smallest agent that grew by so many tokens.
func noticesGrowth(panel reviewer.Panel, tokens int) bool {
	agent := fact.Header{Kind: "agent"}
	grown := fact.Pair{Was: &fact.Agent{Header: agent, Tokens: 1}, Now: &fact.Agent{Header: agent, Tokens: 1 + tokens}}
	judgements := panel.Judge(&fact.Change{Pairs: []fact.Pair{grown}}, config.Default())
	return slices.ContainsFunc(judgements, func(j reviewer.Judgement) bool { return len(j.Findings) > 0 })
}

// RecordMadeUp records a real review of two trees, as if they had come from a branch in git at some time.
func RecordMadeUp(ctx context.Context, l *ledger.Ledger, base, head snapshot.Tree, from git.Origin, at time.Time) (*gate.Proposal, error) {
	paths, err := snapshot.Paths(base, head)
	if err != nil {
		return nil, err
	}
	t := &Target{madeUp: &from}
	t.Comparison = git.Comparison{Base: base, Head: head, Target: base, Paths: paths, BaseName: "main", HeadName: from.Branch}
	t.BaseStamps.Executable = func(string) (bool, error) { return false, nil }
	t.HeadStamps = t.BaseStamps
	if err := t.settle(ctx); err != nil {
		return nil, err
	}
	return t.Record(ctx, l, Request{}, at)
}
