package models_test

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/review/change"
	"github.com/septet/septet/internal/review/judges"
	"github.com/septet/septet/models"
)

func TestEveryModelLoads(t *testing.T) {
	names, err := fs.Glob(models.Files, "*.yaml")
	if err != nil || len(names) == 0 {
		t.Fatal("no models", err)
	}
	for _, name := range names {
		source, err := models.Files.ReadFile(name)
		if err == nil {
			_, err = library.Parse(name, string(source))
		}
		if err != nil {
			t.Error(err)
		}
	}
}

// A sample is audited whole. Its findings above a nit must be just those that its comments name.
func TestSamples(t *testing.T) {
	names, err := filepath.Glob("samples/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatal("no samples", err)
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			files := map[string][]byte{}
			var want []string
			for _, file := range archive.Files {
				files[file.Name] = file.Data
				for i, line := range strings.Split(string(file.Data), "\n") {
					_, cases, _ := strings.Cut(line, " finds: ")
					for name := range strings.FieldsSeq(cases) {
						want = append(want, fmt.Sprintf("%s:%d %s", file.Name, i+1, name))
					}
				}
			}
			slices.Sort(want)
			if diff := cmp.Diff(want, audit(t, snapshot.Memory(files))); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func audit(t *testing.T, tree snapshot.Tree) (found []string) {
	t.Helper()
	empty := snapshot.Memory(nil)
	paths, err := snapshot.Paths(empty, tree)
	if err != nil {
		t.Fatal(err)
	}
	set, err := judges.In(tree, "the sample", true)
	if err != nil {
		t.Fatal(err)
	}
	c, err := set.Build(t.Context(), change.Input{Base: empty, Head: tree, Paths: paths, Audit: true, Uncounted: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, judgement := range set.Panel.Judge(c, set.Config) {
		for _, f := range judgement.Findings {
			if f.Severity > finding.Nit {
				found = append(found, fmt.Sprintf("%s:%d %s", f.File, f.Line, f.Case))
			}
		}
	}
	slices.Sort(found)
	return found
}
