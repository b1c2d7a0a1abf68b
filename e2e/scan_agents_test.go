package e2e_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/septet/septet/internal/testkit"
)

// The samples are the folders in "refund", in the archives of package transcript.
func TestOneFailedRefundGivesTheSameFindingsInCodingAgentsAndSpans(t *testing.T) {
	const usual = "error_as_success tool_error user_correction"
	fewer := map[string]string{
		"cursor":         "user_correction",             // it logs no results
		"swe-agent":      "error_as_success tool_error", // nobody answers it
		"swe-agent-text": "error_as_success tool_error",
	}
	dir := t.TempDir()
	archives, _ := filepath.Glob(filepath.Join(testkit.Root(), "internal/conversations/transcript/testdata/*.txtar"))
	for _, name := range archives {
		for _, file := range txtar.Parse([]byte(readFile(t, "", name))).Files {
			if path, ok := strings.CutPrefix(file.Name, "refund/"); ok {
				writeFile(t, dir, path, string(file.Data))
			}
		}
	}
	samples, err := os.ReadDir(dir)
	if err != nil || len(samples) <= len(fewer) {
		t.Fatalf("%d samples: %v", len(samples), err)
	}
	for _, sample := range samples {
		s := scanOf(t, filepath.Join(dir, sample.Name()))
		var rules []string
		for _, f := range s.Findings {
			rules = append(rules, f.Rule)
		}
		slices.Sort(rules)
		if strings.Join(rules, " ") != cmp.Or(fewer[sample.Name()], usual) || s.code != 0 || s.Totals.Conversations != 1 {
			t.Errorf("%s: %+v", sample.Name(), s)
		}
	}
}
