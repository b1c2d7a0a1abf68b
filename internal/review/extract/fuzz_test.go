package extract_test

import (
	"encoding/json"
	"io/fs"
	"path"
	"strings"
	"testing"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/change"
	"github.com/septet/septet/internal/review/extract"
	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/testkit"
)

// fuzzFiles reads a file as a review does, and links its facts.
func fuzzFiles(f *testing.F, isSource bool) {
	var names []string
	for _, file := range testkit.Seeds(f, "internal/review/extract/testdata/*.txtar", "reviewers/*/fixtures/*.txtar") {
		if code.IsSource(file.Name) == isSource && fs.ValidPath(file.Name) {
			f.Add(uint16(len(names)), file.Data)
			names = append(names, strings.TrimPrefix(strings.TrimPrefix(file.Name, "base/"), "head/"))
		}
	}
	settings := extract.Settings{Config: config.Default()}
	f.Fuzz(func(t *testing.T, which uint16, content []byte) {
		name := names[int(which)%len(names)]
		c, err := change.Build(t.Context(), change.Input{
			Base: snapshot.Memory(nil), Head: snapshot.Memory(map[string][]byte{name: content}), Paths: []string{name},
			Settings: settings, Audit: true, Uncounted: true,
		})
		if err != nil {
			t.Fatal(err)
		}
		for _, skip := range c.Coverage.Skipped {
			if strings.Contains(skip.Reason, "Septet failed") {
				t.Fatalf("%s: %s", path.Base(name), skip.Reason)
			}
		}
		if _, err := json.Marshal(c); err != nil {
			t.Fatalf("%s cannot be recorded: %v", name, err)
		}
	})
}

func FuzzSource(f *testing.F) { fuzzFiles(f, true) }

func FuzzAgentFile(f *testing.F) { fuzzFiles(f, false) }
