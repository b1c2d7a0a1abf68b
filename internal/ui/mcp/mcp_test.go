package mcp_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/septet/septet/internal/testkit"
	"github.com/septet/septet/internal/ui/cli"
)

// The server speaks on standard input and output, so the tests start it as a program.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"septet": func() { os.Exit(cli.Main()) }})
}

type object = map[string]any

var logs = []string{"day.jsonl"}

func logsWith(name string, value any) object { return object{"paths": logs, name: value} }

// agent is the SDK's client, connected to a server in a repository that holds the example shop and its log.
type agent struct {
	*testing.T
	session *sdk.ClientSession
}

func connect(t *testing.T) agent {
	t.Parallel()
	dir := t.TempDir()
	env := slices.Concat(os.Environ(), testkit.GitEnv, []string{"SEPTET_DB=", "CARESUPPORT_ROOT=", "XDG_STATE_HOME=" + t.TempDir()})
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(name, args...)
		cmd.Dir = dir
		cmd.Env = env
		return cmd
	}
	shop := filepath.Join(testkit.Root(), "examples/shop")
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(shop, "before"))); err != nil {
		t.Fatal(err)
	}
	log, err := os.ReadFile(filepath.Join(shop, logs[0]))
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, logs[0]), log, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, args := range []string{"init -qb main", "add -A", "commit -qm shop", "checkout -qb work"} {
		if out, err := command("git", strings.Fields(args)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v: %s", args, err, out)
		}
	}
	transport := &sdk.CommandTransport{Command: command("septet", "mcp")}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := session.Close(); err != nil {
			t.Errorf("the server ended with %v", err)
		}
	})
	return agent{t, session}
}

// call returns a result with its text, and checks that the text is short enough for an agent.
func (a agent) call(tool string, arguments object) (*sdk.CallToolResult, string) {
	a.Helper()
	result, err := a.session.CallTool(a.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		a.Fatalf("%s %v: %v", tool, arguments, err)
	}
	prose := result.Content[0].(*sdk.TextContent).Text
	if len(prose) > 24_000 {
		a.Errorf("%s gave %d bytes of text", tool, len(prose))
	}
	return result, prose
}

func (a agent) expectRefusal(tool string, arguments object, why string) {
	a.Helper()
	if result, prose := a.call(tool, arguments); !result.IsError || !strings.Contains(prose, why) {
		a.Errorf("%s %v: want an error with %q, got %s", tool, arguments, why, prose)
	}
}

func TestServerExplainsBadInput(t *testing.T) {
	a := connect(t)
	a.expectRefusal("review_change", object{"base": "mian"}, `hint: did you mean "main"`)
	a.expectRefusal("review_change", object{"all": true, "staged": true}, "hint: use one or the other")
	a.expectRefusal("review_change", object{"paths": "tools.json"}, "array")
	a.expectRefusal("review_change", object{"page": 0}, "minimum")
	a.expectRefusal("scan_logs", object{}, "--logs")
	a.expectRefusal("scan_logs", logsWith("since", "lately"), "hint: write 90m")
	a.expectRefusal("read_transcript", logsWith("conversation", "shop-0"), "no conversation here")
	a.expectRefusal("read_transcript", logsWith("conversation", ""), "minLength")
	a.expectRefusal("read_transcript", object{"paths": logs}, "conversation")
	a.expectRefusal("get_packets", object{}, "either change or logs")
	a.expectRefusal("get_packets", object{"change": object{}, "logs": object{"paths": logs}}, "either change or logs")
	a.expectRefusal("submit_findings", object{"change": object{}, "answers": []object{{"packet": "p"}}}, "findings")
	a.expectRefusal("explain_policy", object{"name": "secrity"}, `did you mean "security"`)
	a.expectRefusal("explain_policy", object{"name": strings.Repeat("x", 100_000)}, "hint:")
}

func TestEveryArgumentIsDescribed(t *testing.T) {
	listed, err := connect(t).session.ListTools(t.Context(), nil)
	if err != nil || len(listed.Tools) == 0 {
		t.Fatalf("no tools: %v", err)
	}
	var check func(path string, schema object)
	check = func(path string, schema object) {
		if items, ok := schema["items"].(object); ok {
			schema = items
		}
		properties, _ := schema["properties"].(object)
		for name, property := range properties {
			if property.(object)["description"] == nil {
				t.Errorf("%s.%s has no description", path, name)
			}
			check(path+"."+name, property.(object))
		}
	}
	for _, tool := range listed.Tools {
		if strings.ContainsAny(tool.Description, "\n\t") {
			t.Errorf("the description of %s is not one line: %q", tool.Name, tool.Description)
		}
		check(tool.Name, tool.InputSchema.(object))
	}
}

func TestAShortResultHasOnePageThatStandsAloneInBothForms(t *testing.T) {
	a := connect(t)
	result, prose := a.call("scan_logs", object{"paths": logs})
	structured, err := json.Marshal(result.StructuredContent)
	if err != nil || !strings.Contains(string(structured), `"pages":1`) {
		t.Fatalf("%v: %s", err, structured)
	}
	for _, form := range []string{prose, string(structured)} {
		if !strings.Contains(form, "error_as_success") {
			t.Errorf("the example's finding is missing from:\n%s", form)
		}
	}
	a.expectRefusal("scan_logs", logsWith("page", 2), "there is no page 2")
}
