package reviewers_test

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/review/judges"
	"github.com/septet/septet/internal/review/reviewer"
	"github.com/septet/septet/reviewers"
)

func TestGoldenSets(t *testing.T) {
	results, err := review.TestReviewers(t.Context(), project.Here(), nil)
	if err != nil || len(results) != 7 {
		t.Fatalf("got %d reviewers and error %v", len(results), err)
	}
	for _, result := range results {
		for _, score := range result.Scores {
			for _, miss := range score.Misses() {
				t.Errorf("%s/%s: %s", result.Reviewer, score.Fixture, miss)
			}
		}
		if len(result.Untested) > 0 {
			t.Errorf("%s: a firing fixture or a near miss is lacking for %v", result.Reviewer, result.Untested)
		}
		fixtures, err := fs.ReadDir(reviewers.Files, path.Join(result.Reviewer, reviewer.FixturesDir))
		if err != nil {
			t.Fatal(err)
		}
		for _, fixture := range fixtures {
			if !slices.ContainsFunc(result.Scores, func(score reviewer.Score) bool { return score.Fixture == fixture.Name() }) {
				t.Errorf("%s/%s is not in %s", result.Reviewer, fixture.Name(), reviewer.GoldenFile)
			}
		}
	}
}

// The program loads these without masking or checking them.
func TestBuiltInReviewersPassATeamsChecks(t *testing.T) {
	builtIn, err := judges.BuiltIn()
	if err != nil {
		t.Fatal(err)
	}
	var panel reviewer.Panel
	for _, trusted := range builtIn {
		r, err := reviewer.Load(trusted.Files, trusted.Dir, panel)
		if err != nil {
			t.Fatal(err)
		}
		panel = panel.With(r)
		for _, name := range []string{reviewer.SkillFile, reviewer.PoliciesFile} {
			if source := judges.TextOf(r.Files, path.Join(r.Dir, name)); secret.Mask(source) != source {
				t.Errorf("%s/%s has what looks like a secret", r.Dir, name)
			}
		}
	}
}

func TestEveryPolicyNamesItsControls(t *testing.T) {
	panel, err := judges.BuiltIn()
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range panel {
		for _, policy := range r.Policies {
			for _, framework := range []string{"nist-ai-rmf:", "iso-42001:", "owasp-"} {
				if !slices.ContainsFunc(policy.Frameworks, func(control string) bool { return strings.HasPrefix(control, framework) }) {
					t.Errorf("%s names no control of %s", policy.ID, framework)
				}
			}
		}
	}
}

// No model reads the cases here. This only checks that the rubric lets a reader give every label.
func TestReaderCasesCanBeAnswered(t *testing.T) {
	panel, err := judges.BuiltIn()
	if err != nil {
		t.Fatal(err)
	}
	owners := map[string]string{}
	for _, r := range panel {
		for _, rule := range r.Rules {
			if other, taken := owners[rule.ID]; taken {
				t.Errorf("%s and %s both have %s", other, r.Name, rule.ID)
			}
			owners[rule.ID] = r.Name
		}
		set, err := r.GoldenSet()
		if err != nil {
			t.Fatal(err)
		}
		firing, sound := 0, 0
		for _, golden := range slices.DeleteFunc(set, func(g reviewer.Golden) bool { return !g.Reader }) {
			checkLabels(t, r, golden)
			firing += min(len(golden.Findings), 1)
			sound += min(len(golden.NearMisses), 1)
		}
		if firing < 3 || sound < 2 {
			t.Errorf("%s has %d firing cases and %d near misses for a reader, want at least 3 and 2", r.Name, firing, sound)
		}
	}
}

func checkLabels(t *testing.T, r *reviewer.Reviewer, golden reviewer.Golden) {
	t.Helper()
	for _, want := range golden.Findings {
		if rule := r.Rule(want.Policy); rule == nil || want.Severity > rule.Severity {
			t.Errorf("%s: the rubric allows no %s %s", golden.Fixture, want.Severity, want.Policy)
		}
	}
	for _, id := range golden.NearMisses {
		if r.Rule(id) == nil {
			t.Errorf("%s: the rubric has no rule %s", golden.Fixture, id)
		}
	}
}
