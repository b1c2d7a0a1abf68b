package e2e_test

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"
)

func sortedRulesOf(t *testing.T, log string) (rules []string) {
	t.Helper()
	s := scanOf(t, log)
	if s.code != 0 || s.Totals.Conversations != 1 {
		t.Errorf("%s: %+v", log, s)
	}
	for _, f := range s.Findings {
		rules = append(rules, f.Rule)
	}
	slices.Sort(rules)
	return rules
}

func TestSharedExportsOfProductsAreRead(t *testing.T) {
	dir := unpackCase(t, "logs/formats-refused")
	for _, name := range []string{"chatgpt-export.json", "pydantic-ai.json"} {
		if got := sortedRulesOf(t, filepath.Join(dir, name)); !slices.Contains(got, "user_correction") {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestOneFailedRefundGivesTheSameFindingsInEveryProduct(t *testing.T) {
	archive, err := txtar.ParseFile("../internal/conversations/transcript/testdata/refund.txtar")
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	for _, f := range archive.Files[:len(archive.Files)-1] { // the last is what reading them gives
		log := filepath.Join(t.TempDir(), path.Base(f.Name))
		if err := os.WriteFile(log, f.Data, 0o600); err != nil {
			t.Fatal(err)
		}
		got := sortedRulesOf(t, log)
		if path.Base(f.Name) == "0-reference.json" {
			want = got
		}
		hasCalls := path.Dir(f.Name) == "calls"
		if !slices.Equal(got, want) || !slices.Contains(got, "user_correction") || hasCalls && !slices.Contains(got, "error_as_success") {
			t.Errorf("%s: %v, want %v", f.Name, got, want)
		}
	}
}
