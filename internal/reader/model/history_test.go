package model

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/septet/septet/internal/reader/model/call"
)

var recordedHistory = Request{
	Tools: []call.Tool{{Name: "find", Description: "Finds.", Schema: map[string]any{"type": "object"}}},
	History: []call.Message{
		{Role: call.User, Text: "Where?"},
		{Role: call.Assistant, Text: "Wait.", Calls: []call.ToolCall{{ID: "a", Name: "find", Arguments: `{}`}}},
		{Role: call.ToolResult, CallID: "a", Text: "Nowhere."},
	},
}

func TestARecordedHistoryGetsTheNextStep(t *testing.T) {
	for _, c := range []struct {
		model                        string
		own                          bool
		field, history, tools, reply string
	}{
		{
			model: "anthropic/m", field: "messages",
			history: `[{"role":"user","content":[{"type":"text","text":"Where?"}]},
				{"role":"assistant","content":[{"type":"text","text":"Wait."},{"type":"tool_use","id":"a","name":"find","input":{}}]},
				{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","is_error":false,
					"content":[{"type":"text","text":"Nowhere."}],"cache_control":{"type":"ephemeral"}}]}]`,
			tools: `[{"name":"find","description":"Finds.","input_schema":{"type":"object"}}]`,
			reply: `{"stop_reason":"tool_use","content":[{"type":"tool_use","id":"b","name":"find","input":{"n":2}}]}`,
		},
		{
			model: "openai/m", field: "messages",
			history: `[{"role":"user","content":"Where?"},
				{"role":"assistant","content":"Wait.",
					"tool_calls":[{"type":"function","id":"a","function":{"name":"find","arguments":"{}"}}]},
				{"role":"tool","tool_call_id":"a","content":"Nowhere."}]`,
			tools: `[{"type":"function","function":{"name":"find","description":"Finds.","parameters":{"type":"object"}}}]`,
			reply: `{"choices":[{"message":{"tool_calls":[
				{"type":"function","id":"b","function":{"name":"find","arguments":"{\"n\":2}"}}]}}]}`,
		},
		{
			model: "openai/m", own: true, field: "input",
			history: `[{"role":"user","content":"Where?"},{"role":"assistant","content":"Wait."},
				{"type":"function_call","call_id":"a","name":"find","arguments":"{}"},
				{"type":"function_call_output","call_id":"a","output":"Nowhere."}]`,
			tools: `[{"type":"function","name":"find","description":"Finds.","parameters":{"type":"object"},"strict":false}]`,
			reply: `{"output":[{"type":"function_call","call_id":"b","name":"find","arguments":"{\"n\":2}"}]}`,
		},
	} {
		m, l := serve(t, Settings{Model: c.model}, always(200, c.reply))
		if c.own {
			speakAsToProvider(m)
		}
		reply, err := m.Ask(t.Context(), recordedHistory)
		if want := []call.ToolCall{{ID: "b", Name: "find", Arguments: `{"n":2}`}}; err != nil || !cmp.Equal(reply.Calls, want) {
			t.Fatalf("%s: got %+v, %v", c.model, reply, err)
		}
		var sent map[string]json.RawMessage
		if err := json.Unmarshal([]byte(l.requests()[0].body), &sent); err != nil {
			t.Fatal(err)
		}
		assertSameJSON(t, string(sent[c.field]), c.history)
		assertSameJSON(t, string(sent["tools"]), c.tools)
	}
}

func TestOnlyOptionalToolsAreDropped(t *testing.T) {
	m, _ := serve(t, Settings{Model: "openai/m"}, func(w http.ResponseWriter, body string) {
		if strings.Contains(body, `"tools"`) {
			always(400, `{"error":{"message":"m does not support tools"}}`)(w, body)
		} else {
			inKind(w, body)
		}
	})
	request := Request{Input: "Where?", Tools: recordedHistory.Tools, ToolsOptional: true}
	if _, err := m.Ask(t.Context(), request); err != nil {
		t.Fatal(err)
	}
	request.ToolsOptional = false
	_, err := m.Ask(t.Context(), request)
	wantFault(t, err, "does not support tools", "")
}

func TestALimitThatIsTooHighIsLowered(t *testing.T) {
	m, l := serve(t, Settings{Model: "openai/m"}, func(w http.ResponseWriter, body string) {
		if strings.Contains(body, `"max_tokens":8000`) {
			inKind(w, body)
		} else {
			always(400, `{"error":{"message":"max_tokens is too large. This model supports at most 8192 completion tokens."}}`)(w, body)
		}
	})
	for range 2 {
		if _, err := m.Ask(t.Context(), Request{Input: "Where?", MaxTokens: 32000}); err != nil {
			t.Fatal(err)
		}
	}
	if n := len(l.requests()); n != 4 {
		t.Errorf("%d requests", n)
	}
}

func TestThinkingThatIsOnlyInTheTotalCounts(t *testing.T) {
	m, _ := serve(t, Settings{Model: "openai/gemini"},
		always(200, strings.Replace(openaiAnswer, `"completion_tokens":50`, `"completion_tokens":5,"total_tokens":150`, 1)))
	mustAnswer(t, m)
}

func TestEndingsOfAResponse(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`"error":null`, `"incomplete_details":{"reason":"max_output_tokens"}`, "cut off at the limit of 50 tokens"},
		{`"error":null`, `"incomplete_details":{"reason":"content_filter"}`, "refused to answer"},
		{`"type":"output_text"`, `"type":"refusal","refusal":"Not this."`, "refused to answer: Not this."},
	} {
		m, _ := serve(t, Settings{Model: "openai/m"}, always(200, strings.Replace(responsesAnswer, c.from, c.to, 1)))
		speakAsToProvider(m)
		reply, err := m.Ask(t.Context(), question)
		wantFault(t, err, c.want, "")
		if reply.OutputTokens != 50 || reply.StoredTokens != 20 {
			t.Errorf("%s: the usage is %+v", c.want, reply)
		}
	}
}
