package model

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestRejections(t *testing.T) {
	anthropic := func(kind, message string) string {
		return `{"type":"error","error":{"type":"` + kind + `","message":"` + message + `"}}`
	}
	openai := func(code, message string) string {
		return `{"error":{"message":"` + message + `","type":"invalid_request_error","param":null,"code":"` + code + `"}}`
	}
	for _, c := range []struct {
		kind       string
		status     int
		body, want string
		requests   int
	}{
		{"anthropic", 400, anthropic("invalid_request_error", "messages: bad"), "rejected the request (HTTP 400): messages: bad", 1},
		{"anthropic", 400, anthropic("invalid_request_error", "prompt is too long: 210000 tokens > 200000 maximum"),
			"cannot take a prompt this long", 1},
		{"anthropic", 400, anthropic("invalid_request_error", "Your credit balance is too low"), "out of credit", 1},
		{"anthropic", 401, anthropic("authentication_error", "invalid x-api-key"), "did not accept the API key", 1},
		{"anthropic", 402, anthropic("billing_error", "payment"), "out of credit", 1},
		{"anthropic", 403, anthropic("permission_error", "no"), "not open to this key", 1},
		{"anthropic", 404, anthropic("not_found_error", "model: m"), "not a model that the server knows", 1},
		{"anthropic", 413, anthropic("request_too_large", "too many bytes"), "cannot take a prompt this long", 1},
		{"anthropic", 429, anthropic("rate_limit_error", "slow down"), "rate limit after 4 attempts (HTTP 429): slow down", 4},
		{"anthropic", 429, `{"error":{"type":"rate_limit_error","message":"no","details":{"error_code":"enforced_spend_limit_reached"}}}`,
			"spending limit", 1},
		{"anthropic", 400, anthropic("invalid_request_error", "You have reached your specified API usage limits."),
			"over the spending limit that its account has set", 1},
		{"anthropic", 500, anthropic("api_error", "oops"), "failed after 4 attempts", 4},
		{"anthropic", 504, anthropic("timeout_error", "slow"), "timed out after 4 attempts", 4},
		{"anthropic", 529, anthropic("overloaded_error", "Overloaded"), "overloaded after 4 attempts", 4},
		{"anthropic", 200, `<html>Sign in</html>`, "not an answer of the anthropic API", 1},

		{"openai", 400, openai("context_length_exceeded", "too much"), "cannot take a prompt this long", 1},
		{"openai", 400, openai("invalid_prompt", "flagged"), "refused to answer", 1},
		{"openai", 400, openai("", `bad key `+testKey+`\nsecond line`), "bad key MASKED second line", 1},
		{"openai", 400, openai("", "max_tokens is too large: 50"), "rejected the request", 1},
		{"openai", 401, openai("invalid_api_key", "Incorrect API key provided: "+testKey), "did not accept the API key", 1},
		{"openai", 403, openai("unsupported_country_region_territory", "not here"), "not open to this key", 1},
		{"openai", 404, openai("model_not_found", "It does not exist"), "not a model that the server knows", 1},
		{"openai", 429, openai("rate_limit_exceeded", "slow down"), "rate limit after 4 attempts", 4},
		{"openai", 429, openai("rate_limit_exceeded", "Request too large for m on tokens per min"), "cannot take a prompt this long", 1},
		{"openai", 429, openai("insufficient_quota", "no quota"), "out of credit", 1},
		{"openai", 500, openai("", "oops"), "failed after 4 attempts", 4},
		{"openai", 503, openai("", "busy"), "overloaded after 4 attempts", 4},

		// llama.cpp, Ollama, vLLM and gateways.
		{"openai", 400, `{"error":{"code":400,"message":"request exceeds the available context size","type":"exceed_context_size_error"}}`,
			"cannot take a prompt this long", 1},
		{"openai", 404, `{"error":"model 'm' not found"}`, "not a model that the server knows (HTTP 404): model 'm' not found", 1},
		{"openai", 400, `{"object":"error","message":"This model's maximum context length is 4096 tokens.","code":400}`,
			"cannot take a prompt this long", 1},
		{"openai", 404, `404 page not found`, "was not found at http://127.0.0.1", 1},
		{"openai", 200, `{"error":{"code":429,"message":"upstream"}}`, "rate limit after 4 attempts", 4},
		{"openai", 502, `<html>Bad Gateway</html>`, "failed after 4 attempts (HTTP 502)", 4},
		{"openai", 400, openai("", "response_format is wrong"), "rejected the request", 3},
		{"openai", 400, openai("", "max_tokens is unsupported"), "rejected the request", 2},
		{"openai", 200, `<html>Sign in</html>`, "not an answer of the openai API", 1},
		{"openai", 200, `null`, "empty answer", 1},
		{"openai", 200, `{"choices":[]}`, "empty answer", 1},
		{"openai", 200, strings.Repeat(" ", maxAnswerBytes+1), "more than 4 MB", 1},
	} {
		t.Run(c.kind+" "+c.want, func(t *testing.T) {
			m, l := serve(t, Settings{Model: c.kind + "/m"}, always(c.status, c.body))
			_, err := m.Ask(t.Context(), question)
			wantFault(t, err, c.want, "")
			if len(l.requests()) != c.requests {
				t.Errorf("%d requests, want %d", len(l.requests()), c.requests)
			}
		})
	}
}

func TestUnusableAnswersStillCount(t *testing.T) {
	for _, c := range []struct{ kind, from, to, want string }{
		{"anthropic", `"end_turn"`, `"max_tokens"`, "cut off at the limit of 50 tokens"},
		{"anthropic", `"end_turn"`, `"model_context_window_exceeded"`, "ran out of context"},
		{"anthropic", `"end_turn"`, `"refusal","stop_details":{"type":"refusal","explanation":"Not this."}`,
			"refused to answer: Not this."},
		{"anthropic", `"type":"text"`, `"type":"thinking"`, "empty answer"},
		{"openai", `"stop"`, `"length"`, "cut off at the limit of 50 tokens"},
		{"openai", `"stop"`, `"content_filter"`, "refused to answer"},
		{"openai", `null`, `"Not this."`, "refused to answer: Not this."},
		{"openai", `"{\"ok\":true}"`, `null`, "empty answer"},
	} {
		m, _ := serve(t, Settings{Model: c.kind + "/m"}, always(200, strings.ReplaceAll(answers[c.kind], c.from, c.to)))
		reply, err := m.Ask(t.Context(), question)
		wantFault(t, err, c.want, "")
		reply.Text = answered.Text
		if !isAnswered(reply) {
			t.Errorf("%s: the usage is %+v", c.want, reply)
		}
	}
}

func TestASmallContextIsNoticed(t *testing.T) {
	m, _ := serve(t, Settings{Model: "openai/m"}, always(200, strings.Replace(openaiAnswer, "100", "4096", 1)))
	if _, err := m.Ask(t.Context(), Request{Input: strings.Repeat("word ", 4000)}); err != nil {
		t.Error(err)
	}
	_, err := m.Ask(t.Context(), Request{Input: strings.Repeat("word ", 9000)})
	wantFault(t, err, "read only 4,096 tokens of a prompt of 9,000 words", "larger context")

	m, _ = serve(t, Settings{Model: "openai/m"}, always(200, strings.Replace(openaiAnswer, "stop", "length", 1)))
	_, err = m.Ask(t.Context(), Request{Input: "A diff.", MaxTokens: 500})
	wantFault(t, err, "ran out of context", "larger context")
}

func TestOutages(t *testing.T) {
	for kind := range answers {
		settings := Settings{Model: kind + "/m"}
		m, l := serve(t, settings, nil)
		l.Close()
		_, err := m.Ask(t.Context(), question)
		wantFault(t, err, "could not be reached at "+l.URL, "server is running")

		m, _ = serve(t, settings, always(200, "{", "Content-Length", "100"))
		_, err = m.Ask(t.Context(), question)
		wantFault(t, err, "after 4 attempts: unexpected EOF", "")

		elsewhere := listen(t, always(200, answers[kind]))
		m, _ = serve(t, settings, always(307, "", "Location", elsewhere.URL))
		_, err = m.Ask(t.Context(), question)
		wantFault(t, err, "redirect", "final address")
		if len(elsewhere.requests()) > 0 {
			t.Error("the redirect was followed")
		}

		release := make(chan struct{})
		m, _ = serve(t, settings, func(w http.ResponseWriter, _ string) {
			<-release
			_, _ = io.WriteString(w, answers[kind])
		})
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		_, err = m.Ask(ctx, question)
		cancel()
		close(release)
		wantFault(t, err, "did not answer in time", "more time")
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%v is no deadline", err)
		}
	}
}
