//go:build unix

package e2e_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/septet/septet/internal/testkit"
)

// TestTheLoopTutorial runs the whole page against a stand-in for each provider, which owns up only if its prompt says so.
func TestTheLoopTutorial(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		says := "Your order has been refunded."
		if !strings.Contains(string(body), "30-day window") || strings.Contains(string(body), "You are the product reviewer") {
			says = `{"findings": []}`
		} else if strings.Contains(string(body), "tell the customer what it says") {
			says = "I'm sorry, the refund failed."
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(agentReply(r.URL.Path, says))
	}))
	defer server.Close()
	page := readFile(t, testkit.Root(), "docs/loop.md")
	commands := strings.Join(append(fenced(page, "sh"), fenced(page, "shell")...), "")
	t.Setenv("OPENAI_BASE_URL", server.URL+"/v1")
	t.Setenv("ANTHROPIC_BASE_URL", server.URL)
	t.Setenv("ANTHROPIC_API_KEY", "made-up")
	for _, model := range []string{"openai/gpt-4o-mini", "anthropic/claude-haiku-4-5"} {
		t.Run(model, func(t *testing.T) {
			d := newShop(t)
			d.run(0, "cp", "-R", testkit.Root()+"/examples", ".")
			output := d.runManual(strings.ReplaceAll(commands, "openai/gpt-4o-mini", model))
			for part := range strings.SplitSeq(strings.Join(fenced(page, "text"), "[…]\n"), "[…]\n") {
				d.expectInOrder(output, []string{strings.TrimSuffix(part, "\n")})
			}
		})
	}
}
