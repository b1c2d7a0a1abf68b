package judges

import (
	"context"
	"path"
	"slices"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/review/change"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/review/reviewer"
)

// GoldenResult is how one reviewer does on its golden set.
type GoldenResult struct {
	Reviewer string           `json:"reviewer"`
	Version  string           `json:"version"`
	Owner    string           `json:"owner"`
	BuiltIn  bool             `json:"built_in"`
	Passes   bool             `json:"passes"`
	Scores   []reviewer.Score `json:"fixtures"`
	// Untested policies lack a firing fixture or a near miss.
	Untested []string `json:"untested"`

	Matched        int `json:"matched"`
	FalsePositives int `json:"false_positives"`
	FalseNegatives int `json:"false_negatives"`
	SeverityDrift  int `json:"severity_drift"`
}

// ResultFor starts a reviewer's result, with no scores.
func ResultFor(r *reviewer.Reviewer) GoldenResult {
	builtIn, _ := BuiltIn() // whoever has a reviewer has loaded them
	return GoldenResult{
		Reviewer: r.Name,
		Version:  r.Version,
		Owner:    r.Owner,
		BuiltIn:  slices.Contains(builtIn, r),
		Passes:   true,
		Untested: []string{},
	}
}

// Add counts the score of one fixture.
func (r *GoldenResult) Add(score reviewer.Score) {
	r.Scores = append(r.Scores, score)
	r.Passes = r.Passes && len(score.Misses()) == 0
	r.Matched += score.Matched
	r.FalsePositives += len(score.Extra)
	r.FalseNegatives += len(score.Missed)
	r.SeverityDrift += len(score.Drifted)
}

// ScoreReviewer runs a reviewer's policies on its golden set.
func ScoreReviewer(ctx context.Context, r *reviewer.Reviewer) (GoldenResult, error) {
	result := ResultFor(r)
	set, err := r.GoldenSet()
	if err != nil {
		return result, err
	}
	for _, golden := range set {
		score, err := ScoreFixture(ctx, r, golden)
		if err != nil {
			return result, err
		}
		result.Add(score)
	}
	result.Untested = r.Untested(set)
	return result, nil
}

// FixtureChange builds a fixture by the same route as a real change.
func FixtureChange(ctx context.Context, r *reviewer.Reviewer, golden reviewer.Golden) (*fact.Change, *Set, error) {
	base := snapshot.Memory(snapshot.Sub(golden.Files, "base/"))
	head := snapshot.Memory(snapshot.Sub(golden.Files, "head/"))
	paths, err := snapshot.Paths(base, head)
	if err != nil {
		return nil, nil, err
	}
	j, err := In(base, golden.Fixture, true)
	if err != nil {
		return nil, nil, problem.InFile(
			path.Join(r.Dir, reviewer.FixturesDir, golden.Fixture),
			err.Error(),
			"correct that file inside the fixture",
		)
	}
	c, err := j.Build(ctx, change.Input{Base: base, Head: head, Paths: paths})
	return c, j, err
}

// ScoreFixture scores the policies. A case for a reader is one that they cannot catch.
func ScoreFixture(ctx context.Context, r *reviewer.Reviewer, golden reviewer.Golden) (reviewer.Score, error) {
	c, j, err := FixtureChange(ctx, r, golden)
	if err != nil {
		return reviewer.Score{}, err
	}
	if golden.Reader {
		golden.Findings = nil
	}
	score := golden.Score(withNamed(r, golden).Judge(c, j.Config))
	for _, unread := range c.Coverage.Unread() {
		score.Errors = append(score.Errors, unread.File+": "+unread.Reason)
	}
	return score, nil
}

// withNamed lends a team's extension the built-in policies that a fixture names.
func withNamed(r *reviewer.Reviewer, golden reviewer.Golden) *reviewer.Reviewer {
	builtIn, _ := BuiltIn() // whoever has a reviewer has loaded them
	lent, names := *r, slices.Clone(golden.NearMisses)
	for _, expected := range golden.Findings {
		names = append(names, expected.Policy)
	}
	for _, name := range names {
		if owner, policy := builtIn.Policy(name); policy != nil && owner.Name == r.Name && !slices.Contains(lent.Policies, policy) {
			lent.Policies = append(slices.Clip(lent.Policies), policy)
		}
	}
	return &lent
}
