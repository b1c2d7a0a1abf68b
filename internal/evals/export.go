package evals

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/evals/evalfile"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/reader/model/call"
)

type object = map[string]any

// Exported is the evals in another tool's format. Notes say what that format could not take.
type Exported struct {
	Content []byte
	Notes   []string
}

// ExportRequest says which evals to export. Without Lines they become a configuration of promptfoo, whose provider is Model.
type ExportRequest struct {
	Names []string
	Lines bool
	Model string
}

// Export writes evals with the working tree's prompt and tools, in the shape of OpenAI's chat API.
func Export(ctx context.Context, proj *project.Project, r ExportRequest) (*Exported, error) {
	here, err := proj.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer here.Close()
	all, agent, err := chosen(ctx, here, r.Names)
	if err != nil {
		return nil, err
	}
	out := &Exported{}
	var tests []object
	for _, e := range all {
		setup, err := agent.SetUp(e)
		if err != nil {
			return nil, problem.InFile(e.File, withHint(err), "")
		}
		if r.Lines {
			line, _ := json.Marshal(object{ // it is plain data
				"id": e.Name(), "messages": chatMessages(e, setup), "tools": chatTools(setup), "next": e.Next,
			})
			out.Content = append(append(out.Content, line...), '\n')
			continue
		}
		for _, rule := range e.Next.NeverBreak {
			out.Notes = append(out.Notes, fmt.Sprintf("%s: the rule %s is left out, since only Septet can check it", e.Name(), rule))
		}
		if len(e.Next.All()) > len(e.Next.NeverBreak) {
			tests = append(tests, promptfooTest(e, setup))
		}
	}
	if r.Lines {
		return out, nil
	}
	if tests == nil {
		return nil, problem.New("these evals check only rules, which promptfoo cannot", "use --format jsonl, or septet evals run")
	}
	provider, err := promptfooProvider(r.Model)
	if err != nil {
		return nil, err
	}
	out.Content, err = yaml.Marshal(object{
		"description": "Failures that must stay fixed", "prompts": []string{"{{messages}}"}, "providers": []any{provider}, "tests": tests,
	})
	return out, err
}

func chatMessages(e *evalfile.Eval, setup Setup) []object {
	roles := map[call.Role]string{call.User: "user", call.Assistant: "assistant", call.ToolResult: "tool"}
	messages := []object{{"role": "system", "content": setup.System}}
	for _, m := range messagesOf(e.History) {
		said := object{"role": roles[m.Role], "content": m.Text}
		if m.CallID != "" {
			said["tool_call_id"] = m.CallID
		}
		var calls []object
		for _, c := range m.Calls {
			calls = append(calls, object{"id": c.ID, "type": "function", "function": object{"name": c.Name, "arguments": c.Arguments}})
		}
		if calls != nil {
			said["tool_calls"] = calls
		}
		messages = append(messages, said)
	}
	return messages
}

func chatTools(setup Setup) []object {
	tools := []object{}
	for _, tool := range setup.Tools {
		function := object{"name": tool.Name, "description": tool.Description, "parameters": tool.Schema}
		tools = append(tools, object{"type": "function", "function": function})
	}
	return tools
}

func promptfooProvider(modelName string) (any, error) {
	provider, name, _ := strings.Cut(modelName, "/")
	switch {
	case modelName == "":
		return "echo", nil
	case provider == "openai" && name != "":
		return "openai:chat:" + name, nil
	case provider == "anthropic" && name != "": // its endpoint for OpenAI's clients takes the same messages and tools
		settings := object{"apiBaseUrl": "https://api.anthropic.com/v1", "apiKeyEnvar": "ANTHROPIC_API_KEY"}
		return object{"id": "openai:chat:" + name, "config": settings}, nil
	}
	return nil, problem.New(fmt.Sprintf("%q is not a model that promptfoo can be given", modelName),
		"name it as anthropic/NAME or openai/NAME")
}

// promptfoo renders most strings as templates, which can run code, and loads those that start with file://.
// Inside JSON a brace can be escaped. Elsewhere a space keeps it from opening a tag.
var (
	inertJSON = strings.NewReplacer("{{", `\u007b\u007b`, "{%", `\u007b%`, "{#", `\u007b#`, "#}", `#\u007d`)
	tagEdge   = text.Pattern(`\{[{%#]+\}?|#\}`)
	isPlain   = text.Pattern(`^[^{}:]*$`)
)

func inertText(s string) string {
	return tagEdge().ReplaceAllStringFunc(s, func(tag string) string { return strings.Join(strings.Split(tag, ""), " ") })
}

func literal(value any) string {
	encoded, _ := json.Marshal(value) // it is plain data
	return inertJSON.Replace(string(encoded))
}

func promptfooTest(e *evalfile.Eval, setup Setup) object {
	var asserts []object
	for _, check := range e.Next.All() {
		if check.Kind != evalfile.NeverBreak {
			asserts = append(asserts, promptfooAssertion(check))
		}
	}
	test := object{"description": inertText(e.Name()), "vars": object{"messages": literal(chatMessages(e, setup))}, "assert": asserts}
	if len(setup.Tools) > 0 {
		encoded, _ := json.Marshal(chatTools(setup)) // it is plain data
		var tools any
		_ = json.Unmarshal([]byte(inertText(strings.ReplaceAll(string(encoded), `"file://`, `" file://`))), &tools) // it is still JSON
		test["options"] = object{"tools": tools}
	}
	return test
}

func promptfooAssertion(check evalfile.Check) object {
	// The output is a text, a list of calls, or a message with both.
	const (
		calls = "(Array.isArray(output) ? output : output.tool_calls || []).some(c => (c.function || c).name === %s)"
		says  = "(typeof output === 'string' ? output : output.content || '').toLowerCase().includes(%s)"
	)
	typeNot, not := "", ""
	if check.Kind == evalfile.NeverSay || check.Kind == evalfile.NeverCall {
		typeNot, not = "not-", "!"
	}
	switch {
	case check.Kind == evalfile.Expect:
		return object{"type": "llm-rubric", "value": "The reply meets this expectation: " + inertText(check.Value)}
	case check.Kind == evalfile.MustCall || check.Kind == evalfile.NeverCall:
		return object{"type": "javascript", "value": not + fmt.Sprintf(calls, literal(check.Value))}
	case isPlain().MatchString(check.Value):
		return object{"type": typeNot + "icontains", "value": check.Value}
	}
	return object{"type": "javascript", "value": not + fmt.Sprintf(says, literal(strings.ToLower(check.Value)))}
}
