package app

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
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

// TestReviewers scores the named reviewers, or all: the built-in ones and those on disk here.
func TestReviewers(ctx context.Context, proj *project.Project, names []string) (results []GoldenResult, err error) {
	tested, err := reviewersNamed(ctx, proj, names)
	for i := 0; err == nil && i < len(tested); i++ {
		var result GoldenResult
		result, err = scoreReviewer(ctx, tested[i])
		results = append(results, result)
	}
	return results, err
}

func reviewersNamed(ctx context.Context, proj *project.Project, names []string) (tested []*reviewer.Reviewer, err error) {
	t, err := teamHere(ctx, proj)
	if err != nil {
		return nil, err
	}
	builtIn, _ := BuiltIn() // teamIn has loaded them
	var known []string
	for _, r := range t.panel {
		known = append(known, r.Name)
	}
	wanted := map[string]bool{}
	for _, given := range names {
		name := filepath.Base(given) // a folder's path will do
		if wanted[name] = true; !slices.Contains(known, name) {
			return nil, &text.Error{Cause: fmt.Sprintf("no reviewer is called %q", name), Hint: text.Suggest(name, known)}
		}
	}
	for _, r := range slices.Concat(builtIn, t.members) {
		if len(names) > 0 && !wanted[r.Name] {
			continue
		}
		if r.Broken != nil {
			return nil, r.Broken
		}
		tested = append(tested, r)
	}
	return tested, nil
}

func resultFor(r *reviewer.Reviewer) GoldenResult {
	builtIn, _ := BuiltIn() // whoever has a reviewer has loaded them
	return GoldenResult{Reviewer: r.Name, Version: r.Version, Owner: r.Owner, BuiltIn: slices.Contains(builtIn, r), Passes: true, Untested: []string{}}
}

func (r *GoldenResult) add(score reviewer.Score) {
	r.Scores, r.Passes = append(r.Scores, score), r.Passes && len(score.Misses()) == 0
	r.Matched += score.Matched
	r.FalsePositives += len(score.Extra)
	r.FalseNegatives += len(score.Missed)
	r.SeverityDrift += len(score.Drifted)
}

func scoreReviewer(ctx context.Context, r *reviewer.Reviewer) (GoldenResult, error) {
	result := resultFor(r)
	set, err := r.GoldenSet()
	if err != nil {
		return result, err
	}
	for _, golden := range set {
		score, err := scoreFixture(ctx, r, golden)
		if err != nil {
			return result, err
		}
		result.add(score)
	}
	result.Untested = r.Untested(set)
	return result, nil
}

// fixtureChange builds a fixture by the same route as a real change.
func fixtureChange(ctx context.Context, r *reviewer.Reviewer, golden reviewer.Golden) (*fact.Change, *judges, error) {
	base, head := snapshot.Memory(snapshot.Sub(golden.Files, "base/")), snapshot.Memory(snapshot.Sub(golden.Files, "head/"))
	paths, err := snapshot.Paths(base, head)
	if err != nil {
		return nil, nil, err
	}
	j, err := judgesIn(base, golden.Fixture, true)
	if err != nil {
		return nil, nil, &text.Error{File: path.Join(r.Dir, reviewer.FixturesDir, golden.Fixture), Cause: err.Error(), Hint: "correct that file inside the fixture"}
	}
	c, err := j.build(ctx, change.Input{Base: base, Head: head, Paths: paths})
	return c, j, err
}

// scoreFixture scores the policies. A case for a reader is one that they cannot catch.
func scoreFixture(ctx context.Context, r *reviewer.Reviewer, golden reviewer.Golden) (reviewer.Score, error) {
	c, j, err := fixtureChange(ctx, r, golden)
	if err != nil {
		return reviewer.Score{}, err
	}
	if golden.Reader {
		golden.Findings = nil
	}
	score := golden.Score(withNamed(r, golden).Judge(c, j.config))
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

// NewReviewer writes a reviewer's folder, and returns its files' paths. It replaces nothing.
func NewReviewer(ctx context.Context, proj *project.Project, name, owner string) ([]string, error) {
	files, err := reviewer.Starter(name, owner)
	if err != nil {
		return nil, err
	}
	root, err := proj.FindRoot(ctx)
	if err != nil {
		return nil, err
	}
	folder := path.Join(config.ReviewersDir, name)
	written, err := proj.CreateFolder(root, folder, files)
	var paths []string
	for _, file := range slices.Sorted(maps.Keys(files)) {
		paths = append(paths, path.Join(written, file))
	}
	return paths, err
}

// teamHere returns the reviewers of the project that the command is run in, as they are on disk.
func teamHere(ctx context.Context, proj *project.Project) (team, error) {
	root, err := proj.FindRoot(ctx)
	if err != nil {
		return team{}, err
	}
	return teamIn(snapshot.OpenFolder(root))
}
