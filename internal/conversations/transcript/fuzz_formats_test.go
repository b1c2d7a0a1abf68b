package transcript

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/testkit"
)

// checkLog checks that a log is read the same in pieces of any size, and that each message is on one of its lines.
func checkLog(t *testing.T, log []byte, mappings []config.Mapping) {
	source := func() Source { return Source{Paths: []string{"-"}, Stdin: bytes.NewReader(log), Mappings: mappings} }
	whole := readAll(t, source())
	if said := fmt.Sprint(whole.err, whole.Faults); strings.Contains(said, "Septet failed") { // a panic that was contained
		t.Fatal(said)
	}
	if diff := cmp.Diff(whole.String(), readWith(t, tiny, source()).String()); diff != "" {
		t.Fatal(diff)
	}
	lines := 1 + bytes.Count(log, []byte("\n")) + bytes.Count(log, []byte("\r"))
	for _, c := range whole.Conversations {
		for _, m := range c.Messages {
			if m.Line < 0 || m.Line > lines {
				t.Fatalf("%q is on line %d of %d", m.Text, m.Line, lines)
			}
		}
	}
}

// FuzzCodingAgentLog starts from the logs of coding agents, several of which write their calls into plain text.
func FuzzCodingAgentLog(f *testing.F) {
	for _, file := range testkit.Seeds(f, "internal/conversations/transcript/testdata/coding-agents.txtar") {
		f.Add(file.Data)
	}
	f.Fuzz(func(t *testing.T, log []byte) { checkLog(t, log, nil) })
}

// FuzzMapping varies a team's mappings together with the log that they read.
func FuzzMapping(f *testing.F) {
	files := testkit.Seeds(f, "e2e/testdata/scan_mappings.txtar")
	settings := files[slices.IndexFunc(files, func(file txtar.File) bool { return file.Name == "mappings.yaml" })]
	for _, file := range files {
		if path.Ext(file.Name) != ".yaml" {
			f.Add(string(settings.Data), file.Data)
		}
	}
	f.Fuzz(func(t *testing.T, settings string, log []byte) {
		if c, err := config.Parse(settings); err == nil {
			checkLog(t, log, c.Scan.Mappings)
		}
	})
}
