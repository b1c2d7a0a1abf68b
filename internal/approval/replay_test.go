package approval

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/review/judges"
	"github.com/septet/septet/internal/review/reviewer"
)

func TestEveryGoldenCaseReplays(t *testing.T) {
	panel, err := judges.BuiltIn()
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	for _, r := range panel {
		set, err := r.GoldenSet()
		if err != nil {
			t.Fatal(err)
		}
		for _, golden := range set {
			if !golden.Reader { // no policy yields those labels
				t.Run(r.Name+"/"+golden.Fixture, func(t *testing.T) { recordAndReplay(t, golden) })
			}
		}
	}
}

func recordAndReplay(t *testing.T, golden reviewer.Golden) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(os.MkdirAll("case/base", 0o755))
	check(os.MkdirAll("case/head", 0o755))
	for name, content := range golden.Files {
		check(os.MkdirAll(filepath.Join("case", filepath.Dir(name)), 0o755))
		check(os.WriteFile(filepath.Join("case", name), content, 0o644))
	}
	proj := project.Here()
	proj.DB = "ledger.db"
	review, err := review.Run(t.Context(), proj, review.Request{Base: "./case/base", Args: []string{"case/head"}})
	check(os.RemoveAll("case"))
	check(err)
	if len(review.Warnings) > 0 {
		t.Fatal(review.Warnings)
	}
	replay, err := Replay(t.Context(), proj, ReplayRequest{ID: review.Proposal})
	check(err)
	if !replay.Identical || replay.Same < len(golden.Findings) {
		t.Errorf("%d findings are labelled, and the replay is %+v", len(golden.Findings), replay)
	}
}
