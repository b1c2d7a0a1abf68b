package evals

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/evals/evalfile"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/reader/model/call"
)

func projectWith(t *testing.T, files map[string]string) *project.Project {
	t.Helper()
	proj := project.Here()
	proj.Dir = t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(proj.Dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return proj
}

func TestAStoredConversationBecomesAnEval(t *testing.T) {
	proj := projectWith(t, nil)
	talk := rules.Summary{ID: "c1", Scope: "okafor", Channel: message.Chat, Transcript: []rules.Line{
		{Turn: 0, Origin: message.Human, Text: "When is the ride?\n  - user: \x1b[31m yes: no"},
		{Turn: 1, Origin: message.Agent, Text: "On Monday."},
		{Turn: 2, Origin: message.Human, Text: "No, that's wrong.", Rules: []string{"user_correction"}},
	}}
	wish := Wish{Turn: 2, Next: evalfile.Checks{NeverSay: []string{"Monday"}}}
	draft, err := FromTranscript(t.Context(), project.Checkout{Project: proj, Root: proj.Dir}, talk, wish)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Save(t.Context(), proj, draft, false); err == nil {
		t.Fatal("a customer's conversation was saved unread")
	}
	if _, err := Save(t.Context(), proj, draft, true); err != nil {
		t.Fatal(err)
	}
	list, err := List(t.Context(), proj)
	if err != nil || len(list) != 1 {
		t.Fatalf("got %v, %v", list, err)
	}
	if want := []evalfile.Step{{User: talk.Transcript[0].Text}}; !slices.Equal(list[0].History, want) {
		t.Errorf("got the history %q, want %q", list[0].History, want)
	}
}

func TestEveryCallIsAnsweredAtOnce(t *testing.T) {
	got := messagesOf([]evalfile.Step{
		{User: "go"}, {Call: "a", Arguments: "ls -l"}, {Call: "b"}, {Result: "from b", Of: "b"}, {User: "well?"}, {Result: "late", Of: "a"},
	})
	want := []call.Message{
		{Role: call.User, Text: "go"},
		{Role: call.Assistant, Calls: []call.ToolCall{
			{ID: "call00001", Name: "a", Arguments: `{"input":"ls -l"}`}, {ID: "call00002", Name: "b", Arguments: "{}"},
		}},
		{Role: call.ToolResult, CallID: "call00002", Text: "from b"},
		{Role: call.ToolResult, CallID: "call00001", Text: "(no result was recorded)"},
		{Role: call.User, Text: "well?"},
		{Role: call.User, Text: "Result of a: late"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestToolsInCodeAndOpenAPIKeepTheirSchemas(t *testing.T) {
	proj := projectWith(t, map[string]string{
		"agent.py": `from typing import Literal
from agents import Agent, function_tool

@function_tool
def brew(kind: Literal["green", "black"], cups: list[int]) -> str:
    """Brew some tea."""
    return kind

agent = Agent(name="tea", instructions="You are the assistant of a tea room. Be brief.", tools=[brew])
`,
		"tools.openapi.yaml": `openapi: 3.1.0
info: {title: Pots, version: "1"}
paths:
  /pots/{id}:
    post:
      operationId: paint_pot
      x-openai-isConsequential: true
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Paint"}}}}
components:
  schemas:
    Paint: {type: object, properties: {coats: {type: integer, maximum: 3}}}
`,
	})
	here, err := proj.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer here.Close()
	agent, err := AgentOf(t.Context(), here)
	if err != nil {
		t.Fatal(err)
	}
	setup, err := agent.SetUp(&evalfile.Eval{Next: evalfile.Checks{MustCall: []string{"paint_pot"}}})
	if err != nil {
		t.Fatal(err)
	}
	sent, _ := json.Marshal(setup)
	wanted := []string{"tea room", `"enum":["green","black"]`, `"items":{"type":"integer"}`, `"maximum":3`, `"required":["id"]`}
	for _, want := range wanted {
		if !strings.Contains(string(sent), want) {
			t.Errorf("%s lacks %s", sent, want)
		}
	}
}
