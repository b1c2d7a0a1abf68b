package extract

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/fact"
)

// extractFile reads a file that has no others around it, under the default configuration.
func extractFile(t *testing.T, in Input) Result {
	t.Helper()
	in.Exists = func(string) bool { return false }
	result, err := File(t.Context(), in, Settings{Config: config.Default()})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// In testdata/formats.txtar, what each file must yield follows it under the same name and ".want".
func TestFormats(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/formats.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(archive.Files); i += 2 {
		file, want := archive.Files[i], archive.Files[i+1]
		result := extractFile(t, Input{Path: file.Name, Text: string(file.Data)})
		var got strings.Builder
		for _, f := range result.Facts {
			h := f.Head()
			fmt.Fprintf(&got, "%d:%d %s %s\n", h.Line, h.Column, h.Kind, h.Name)
		}
		if result.Fault != nil && result.Agent {
			fmt.Fprintf(&got, "%d unread\n", result.Fault.Line)
		}
		if diff := cmp.Diff(string(want.Data), got.String()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", file.Name, diff)
		}
	}
}

func TestAreas(t *testing.T) {
	for name, want := range map[string]string{
		"tests/tools.json": Tests, "pkg/tools_test.go": Tests, "web/chat.spec.ts": Tests, "docs/agents.md": Docs,
		"a/testdata/.claude/settings.json": Fixtures, "vendor/kit/AGENTS.md": Vendored, "tests/case/CLAUDE.md": Tests,
		"examples/bot/tools.json": "", "skills/docs/SKILL.md": "", ".claude/commands/test/run.md": "", "tests/AGENTS.md": "",
		"pkg/__toolsnaps__/get_me.snap": "",
	} {
		if got := NamedArea(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

// In testdata/code.txtar, "want" lists the tools of all the other files.
func TestToolsInCode(t *testing.T) {
	compareTools(t, "testdata/code.txtar", func(got *strings.Builder, tool *fact.Tool) {
		var parameters []string
		for _, p := range tool.Parameters {
			parameters = append(parameters, p.Name+map[bool]string{false: "?"}[p.Required])
		}
		signature := tool.Name + "(" + strings.Join(parameters, ", ") + ")"
		fmt.Fprintf(got, "%s:%d %s %s %q\n", tool.File, tool.Line, signature, tool.DeclaredEffect, tool.Description)
	})
}

func TestParametersAreThoseThatTheLibraryPublishes(t *testing.T) {
	compareTools(t, "testdata/schemas.txtar", func(got *strings.Builder, tool *fact.Tool) {
		fmt.Fprintln(got, tool.Name)
		for _, p := range tool.Parameters {
			fmt.Fprintf(got, "  %s%s %v", p.Name, map[bool]string{false: "?"}[p.Required], p.Types)
			for _, field := range []string{"enum", "minimum", "maximum", "default", "description"} {
				if value := fmt.Sprint(fact.Value(&p, field)); value != "" && value != "<nil>" && value != "[]" {
					fmt.Fprintf(got, " %s=%s", field, value)
				}
			}
			fmt.Fprintln(got)
		}
	})
}

// compareTools prints the tools of an archive's files, and compares that with its "want".
func compareTools(t *testing.T, name string, show func(*strings.Builder, *fact.Tool)) {
	t.Helper()
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string][]byte{}
	for _, file := range archive.Files {
		files[file.Name] = file.Data
	}
	read := func(name string) (string, bool) { data, ok := files[name]; return string(data), ok }
	program := &scope.Program{Read: read, Peek: read, Parsed: &scope.Cache{}, List: func(dir string) (names []string) {
		entries, _ := snapshot.Memory(files).List(dir)
		for _, entry := range entries {
			names = append(names, entry.Name)
		}
		return names
	}}
	program.Sources = func() []string { return slices.Sorted(maps.Keys(files)) }
	var got strings.Builder
	for _, file := range archive.Files {
		result := extractFile(t, Input{Path: file.Name, Text: string(file.Data), Program: program})
		if result.Fault != nil {
			t.Errorf("%s: %v", file.Name, result.Fault)
		}
		for _, other := range result.Others {
			result.Facts = append(result.Facts, other.Facts...)
		}
		for _, tool := range fact.Only[*fact.Tool](result.Facts) {
			show(&got, tool)
		}
		for _, gap := range result.Gaps {
			fmt.Fprintf(&got, "%s:%d gap\n", file.Name, gap.Line)
		}
	}
	if diff := cmp.Diff(string(files["want"]), got.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
