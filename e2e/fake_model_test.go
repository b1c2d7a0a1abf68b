package e2e_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

var reviewerInPrompt = regexp.MustCompile(`You are the (\S+) reviewer`)

// fakeModel serves OpenAI's chat API on loopback. It answers with $WORK/reply/REVIEWER, or else with no findings.
// A reply of DOWN, HANG, CUT or REFUSE makes it fail in that way. It adds each call to $WORK/calls, and its text to $WORK/sent.
func fakeModel(ts *testscript.TestScript, _ bool, _ []string) {
	work := ts.Getenv("WORK")
	var writing sync.Mutex
	note := func(name, line string) {
		writing.Lock()
		defer writing.Unlock()
		before, _ := os.ReadFile(filepath.Join(work, name))
		_ = os.WriteFile(filepath.Join(work, name), fmt.Appendln(before, line), 0o644)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Messages []struct{ Content string } }
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil || len(request.Messages) != 2 {
			http.Error(w, "bad request", http.StatusBadRequest)
			return
		}
		reviewer := "conversation"
		if m := reviewerInPrompt.FindStringSubmatch(request.Messages[1].Content); m != nil {
			reviewer = m[1]
		} else if strings.Contains(request.Messages[1].Content, "# You take the second look") {
			reviewer = "second-look"
		}
		note("calls", reviewer)
		note("sent", request.Messages[1].Content)
		reply, err := os.ReadFile(filepath.Join(work, "reply", reviewer))
		if err != nil {
			reply = []byte(`{"findings": []}`)
		}
		message := object{"role": "assistant", "content": string(reply)}
		finish := "stop"
		w.Header().Set("Content-Type", "application/json")
		switch strings.TrimSpace(string(reply)) {
		case "DOWN":
			w.Header().Set("Retry-After-Ms", "1")
			http.Error(w, `{"error": {"message": "down"}}`, http.StatusServiceUnavailable)
			return
		case "HANG":
			<-r.Context().Done()
			return
		case "CUT":
			message["content"] = `{"findings": [`
			finish = "length"
		case "REFUSE":
			message["content"] = nil
			message["refusal"] = "I will not."
		}
		_ = json.NewEncoder(w).Encode(object{
			"choices": []any{object{"message": message, "finish_reason": finish}},
			"usage":   object{"prompt_tokens": 1000, "completion_tokens": 100},
		})
	}))
	ts.Defer(server.Close)
	ts.Setenv("OPENAI_BASE_URL", server.URL+"/v1")
}
