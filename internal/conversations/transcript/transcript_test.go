package transcript

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/assemble"
)

var update = flag.Bool("update", false, "rewrite the want sections in testdata")

// result is all that one Read gave.
type result struct {
	Batch
	Coverage
	err error
}

func readAll(t *testing.T, source Source) (r result) {
	r.Coverage, r.err = Read(t.Context(), source, func(b Batch) Batch { return b }, r.gather)
	return r
}

func readWith(t *testing.T, limits assemble.Limits, source Source) (r result) {
	r.Coverage, r.err = read(t.Context(), source, limits, func(b Batch) func() error {
		return func() error { return r.gather(b) }
	})
	return r
}

func (r *result) gather(b Batch) error {
	r.Conversations = append(r.Conversations, b.Conversations...)
	r.Signals = append(r.Signals, b.Signals...)
	return nil
}

// anyDates lets a file be read whose day and month are in doubt.
var anyDates = Dates{Differ: func(_, _ time.Time) bool { return false }}

func paths(list ...string) Source { return Source{Paths: list, Dates: anyDates} }

func piped(s string) Source { return Source{Paths: []string{"-"}, Stdin: strings.NewReader(s)} }

// line takes labels and values in turn, and joins those whose values are not zero.
func line(pairs ...any) string {
	var parts []string
	for i := 0; i < len(pairs); i += 2 {
		label, value := pairs[i].(string), fmt.Sprint(pairs[i+1])
		if at, ok := pairs[i+1].(time.Time); ok {
			value = strings.TrimPrefix(at.Format(time.RFC3339), time.Time{}.Format(time.RFC3339))
		}
		switch value {
		case "", "0s", "false", "[]", "{0 0 0 0 }":
		case "true":
			parts = append(parts, label)
		default:
			parts = append(parts, label+value)
		}
	}
	return strings.Join(parts, " ") + "\n"
}

func describe(c *message.Conversation) string {
	s := line("", c.ID, "", c.Format, "", c.Channel, "in ", c.File, "scope=", c.Scope,
		"tools=", c.Tools, "usage=", c.Usage, "live", c.Live, "partial", c.Partial)
	if c.Outcome != nil {
		s += "  " + line("outcome: ", c.Outcome.Text, "failed", c.Outcome.Failed, "succeeded", c.Outcome.Succeeded)
	}
	if c.Fields != nil {
		s += fmt.Sprintln("  fields:", c.Fields)
	}
	for _, m := range c.Messages {
		s += "  " + line("", m.Turn, "line ", m.Line, "of ", m.File, "", m.Time, "", m.Origin, "", m.Speaker,
			"", fmt.Sprintf("%q", m.Text), "", m.Calls, "for ", m.CallID, "", m.ToolName, "failed", m.Failed,
			"interim", m.Interim, "opaque", m.Opaque, "undelivered", m.Undelivered, "blocked", m.Blocked,
			"replayed", m.Replayed, "swapped by ", m.Swapped, "gap: ", m.Dropped)
	}
	return s
}

func (r result) String() string {
	var s strings.Builder
	for _, c := range r.Conversations {
		s.WriteString(describe(c))
	}
	for _, g := range r.Signals {
		s.WriteString(line("", g.Kind, "line ", g.Line, "", g.Time, "scope=", g.Scope, "", g.Subject, "", g.Detail))
	}
	for _, f := range r.Files {
		fmt.Fprintf(&s, "read %s: %s, %d records, %d unreadable\n", f.Path, f.Format, f.Records, f.Unreadable)
	}
	for _, skip := range r.Skipped {
		fmt.Fprintf(&s, "skipped %s: %s\n", skip.Path, skip.Reason)
	}
	for _, fault := range r.Faults {
		fmt.Fprintf(&s, "fault %v\n", fault)
	}
	if r.err != nil {
		fmt.Fprintf(&s, "error %v\n", r.err)
	}
	return s.String()
}

// example is an archive in testdata: some logs, and last what reading their folder gives.
type example struct {
	path, comment, want string
	logs                []txtar.File
}

func examples(t *testing.T) (all []example) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		path, err := filepath.Abs(name)
		if err != nil {
			t.Fatal(err)
		}
		e := example{path: path, comment: string(archive.Comment), logs: archive.Files}
		if last := e.logs[len(e.logs)-1]; last.Name == "want" {
			e.want = string(last.Data)
			e.logs = e.logs[:len(e.logs)-1]
		}
		all = append(all, e)
	}
	return all
}

// enter makes a folder of the files, each saved through save, the current one.
func enter(t *testing.T, files []txtar.File, save func([]byte) []byte) {
	t.Chdir(t.TempDir())
	for _, f := range files {
		if err := os.MkdirAll(filepath.Dir(f.Name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(f.Name, save(f.Data), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func asIs(b []byte) []byte { return b }

func TestExamples(t *testing.T) {
	for _, e := range examples(t) {
		t.Run(filepath.Base(e.path), func(t *testing.T) {
			enter(t, e.logs, asIs)
			got := readAll(t, paths(".")).String()
			if *update {
				files := append(slices.Clip(e.logs), txtar.File{Name: "want", Data: []byte(got)})
				if err := os.WriteFile(e.path, txtar.Format(&txtar.Archive{Comment: []byte(e.comment), Files: files}), 0o600); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(e.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
