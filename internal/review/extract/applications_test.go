package extract_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/extract"
)

func TestTheWaysInWhichApplicationsAreWritten(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/applications.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		nothing := func(string) (string, bool) { return "", false }
		program := &scope.Program{
			Read: nothing, Peek: nothing, Parsed: &scope.Cache{},
			List: func(string) []string { return nil }, Sources: func() []string { return nil },
		}
		in := extract.Input{Path: file.Name, Text: string(file.Data), Program: program, Exists: func(string) bool { return false }}
		result, err := extract.File(t.Context(), in, extract.Settings{Config: config.Default()})
		if err != nil || result.Fault != nil {
			t.Fatal(file.Name, err, result.Fault)
		}
		var got []string
		for _, f := range result.Facts {
			got = append(got, f.Head().Kind+" "+f.Head().Name)
		}
		first, _, _ := strings.Cut(in.Text, "\n")
		want := strings.Split(strings.TrimPrefix(first, "# "), ", ")
		slices.Sort(got)
		slices.Sort(want)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", file.Name, diff)
		}
	}
}
