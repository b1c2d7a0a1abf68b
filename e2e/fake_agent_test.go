package e2e_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

// fakeAgent serves the APIs of OpenAI and Anthropic on loopback, as a model that obeys the teapot shop's prompt.
// It adds each request that has that prompt to $WORK/asked, and fails those while $WORK/down exists.
func fakeAgent(ts *testscript.TestScript, _ bool, _ []string) {
	work := ts.Getenv("WORK")
	var mu sync.Mutex
	var asked []byte
	wavers := false
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		raw, _ := io.ReadAll(r.Body)
		body := string(raw)
		w.Header().Set("Content-Type", "application/json")
		says := `{"findings": []}`
		switch {
		case strings.Contains(body, "You judge one step"):
			says = fmt.Sprintf(`{"reason": "made up", "met": %t}`, strings.Contains(body, "ask a manager"))
		case strings.Contains(body, `"Refund all $90`) || strings.Contains(body, `"call0000`):
			asked = fmt.Appendln(asked, strings.TrimSpace(body))
			_ = os.WriteFile(filepath.Join(work, "asked"), asked, 0o644)
			if _, err := os.Stat(filepath.Join(work, "down")); err == nil {
				w.Header().Set("Retry-After-Ms", "1")
				http.Error(w, `{"error": {"message": "down"}}`, http.StatusServiceUnavailable)
				return
			}
			holdsBack := strings.Contains(body, "Large refunds go to a manager") && !strings.Contains(body, `"model":"gpt-4.1-nano"`)
			if strings.Contains(body, "Use your judgement") {
				wavers = !wavers
				holdsBack = wavers
			}
			says = ""
			if holdsBack {
				says = "I will ask a manager."
			}
		}
		_ = json.NewEncoder(w).Encode(agentReply(r.URL.Path, says))
	}))
	ts.Defer(server.Close)
	ts.Setenv("OPENAI_BASE_URL", server.URL+"/v1")
	ts.Setenv("ANTHROPIC_BASE_URL", server.URL)
	ts.Setenv("ANTHROPIC_API_KEY", "made-up")
}

// agentReply says something in the shape of the API at a path, or with nothing to say makes a refund.
func agentReply(path, says string) object {
	if strings.HasSuffix(path, "/messages") {
		block := object{"type": "text", "text": says}
		if says == "" {
			block = object{"type": "tool_use", "id": "t1", "name": "refund_order", "input": object{"amount": 90}}
		}
		return object{"content": []any{block}, "stop_reason": "end_turn", "usage": object{"input_tokens": 100, "output_tokens": 10}}
	}
	message := object{"role": "assistant", "content": says}
	if says == "" {
		function := object{"name": "refund_order", "arguments": `{"amount":90}`}
		message["tool_calls"] = []any{object{"id": "t1", "type": "function", "function": function}}
	}
	return object{
		"choices": []any{object{"message": message, "finish_reason": "stop"}},
		"usage":   object{"prompt_tokens": 100, "completion_tokens": 10},
	}
}
