package model

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const (
	testKey = "made-up-key-for-tests"

	anthropicAnswer = `{"type":"message","role":"assistant","stop_reason":"end_turn",
		"content":[{"type":"thinking","thinking":"hm"},{"type":"text","text":"{\"ok\":"},{"type":"text","text":"true}"}],
		"usage":{"input_tokens":10,"cache_creation_input_tokens":20,"cache_read_input_tokens":70,"output_tokens":50}}`
	openaiAnswer = `{"choices":[{"finish_reason":"stop","message":{"role":"assistant","content":"{\"ok\":true}","refusal":null}}],
		"usage":{"prompt_tokens":100,"completion_tokens":50,"prompt_tokens_details":{"cached_tokens":70}}}`
	responsesAnswer = `{"status":"completed","error":null,"output":[{"type":"reasoning","summary":[]},
		{"type":"message","role":"assistant","content":[{"type":"output_text","text":"{\"ok\":true}"}]}],
		"usage":{"input_tokens":100,"output_tokens":50,"input_tokens_details":{"cached_tokens":70,"cache_write_tokens":20}}}`
	// The properties are not in the alphabet's order.
	schemaJSON = `{"additionalProperties":false,"properties":{"why":{"type":"string"},"ok":{"type":"boolean"}},` +
		`"required":["why","ok"],"type":"object"}`
)

var (
	answers  = map[string]string{"anthropic": anthropicAnswer, "openai": openaiAnswer}
	answered = Reply{Text: `{"ok":true}`, InputTokens: 100, CachedTokens: 70, OutputTokens: 50}
	question = Request{System: "Review.", Shared: "A diff.", Input: " A rubric.", MaxTokens: 50, Effort: "low", Schema: map[string]any{
		"type": "object", "additionalProperties": false, "required": []string{"why", "ok"},
		"properties": map[string]any{"why": map[string]any{"type": "string"}, "ok": map[string]any{"type": "boolean"}},
	}}
)

type received struct {
	path, body string
	header     http.Header
}

// loopback is a server that keeps what it is sent.
type loopback struct {
	*httptest.Server
	mu   sync.Mutex
	seen []received
}

func (l *loopback) requests() []received {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.seen
}

type responder func(w http.ResponseWriter, body string)

func always(status int, body string, header ...string) responder {
	return func(w http.ResponseWriter, _ string) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func listen(t *testing.T, respond responder) *loopback {
	l := &loopback{}
	l.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		l.mu.Lock()
		l.seen = append(l.seen, received{path: r.URL.Path, body: string(body), header: r.Header})
		l.mu.Unlock()
		w.Header().Set("Content-Type", "application/json")
		respond(w, string(body))
	}))
	t.Cleanup(l.Close)
	return l
}

// serve opens a model on a new loopback server, with a key and short waits.
func serve(t *testing.T, s Settings, respond responder) (*Model, *loopback) {
	isolate(t)
	t.Setenv("ANTHROPIC_API_KEY", testKey)
	t.Setenv("OPENAI_API_KEY", testKey)
	l := listen(t, respond)
	s.BaseURL = l.URL
	if strings.HasPrefix(s.Model, "openai") {
		s.BaseURL += "/v1"
	}
	m := mustOpen(t, s)
	m.backend.(*server).firstWait = time.Millisecond
	return m, l
}

// speakAsToProvider makes a model address its loopback server as it would the provider's own.
func speakAsToProvider(m *Model) {
	s := m.backend.(*server)
	s.dialect.Store(&s.provider.ownDialect)
}

// isAnswered leaves out the tokens that were stored, which Chat Completions does not count.
func isAnswered(reply Reply) bool {
	reply.StoredTokens = 0
	return cmp.Equal(reply, answered)
}

// inKind answers in the API that a request's body is written in.
func inKind(w http.ResponseWriter, body string) {
	answer := openaiAnswer
	if strings.Contains(body, `"max_output_tokens"`) {
		answer = responsesAnswer
	} else if strings.Contains(body, `"type":"text"`) {
		answer = anthropicAnswer
	}
	_, _ = io.WriteString(w, answer)
}

func assertSameJSON(t *testing.T, got, want string) {
	t.Helper()
	var is, should any
	if err := errors.Join(json.Unmarshal([]byte(got), &is), json.Unmarshal([]byte(want), &should)); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(should, is); diff != "" {
		t.Error(diff)
	}
}

func mustAnswer(t *testing.T, m *Model) {
	t.Helper()
	if reply, err := m.Ask(t.Context(), question); err != nil || !isAnswered(reply) {
		t.Fatalf("got %+v, %v", reply, err)
	}
}

func TestRequestShape(t *testing.T) {
	const (
		format = `"name":"answer","strict":true,"schema":` + schemaJSON
		common = `"max_output_tokens":50,"store":false,"reasoning":{"effort":"low"},"prompt_cache_key":"septet-d18fa434f2ee2528",
			"text":{"format":{"type":"json_schema",` + format + `}}`
		mark = `"prompt_cache_breakpoint":{"mode":"explicit"}`
	)
	for _, c := range []struct {
		model       string
		own         bool
		path, shape string
	}{
		{"anthropic/claude-x", true, "/v1/messages", `{"model":"claude-x","max_tokens":50,
			"system":[{"type":"text","text":"Review.","cache_control":{"type":"ephemeral"}}],
			"messages":[{"role":"user","content":[
				{"type":"text","text":"A diff.","cache_control":{"type":"ephemeral"}},{"type":"text","text":" A rubric."}]}],
			"output_config":{"effort":"low","format":{"type":"json_schema","schema":` + schemaJSON + `}}}`},
		{"openai/gpt-5.5", true, "/v1/responses", `{"model":"gpt-5.5",` + common + `,"input":[
			{"role":"system","content":[{"type":"input_text","text":"Review."}]},
			{"role":"user","content":[{"type":"input_text","text":"A diff."},{"type":"input_text","text":" A rubric."}]}]}`},
		{"openai/gpt-5.6-x", true, "/v1/responses", `{"model":"gpt-5.6-x",` + common + `,
			"prompt_cache_options":{"mode":"explicit"},"input":[
			{"role":"system","content":[{"type":"input_text","text":"Review.",` + mark + `}]},
			{"role":"user","content":[{"type":"input_text","text":"A diff.",` + mark + `},{"type":"input_text","text":" A rubric."}]}]}`},
		{"openai/org/small:8b", false, "/v1/chat/completions", `{"model":"org/small:8b","max_tokens":50,"reasoning_effort":"low",
			"messages":[{"role":"system","content":"Review."},{"role":"user","content":"A diff. A rubric."}],
			"response_format":{"type":"json_schema","json_schema":{` + format + `}}}`},
	} {
		t.Run(c.model, func(t *testing.T) {
			kind, _, _ := strings.Cut(c.model, "/")
			m, l := serve(t, Settings{Model: c.model}, inKind)
			if c.own {
				speakAsToProvider(m)
			}
			mustAnswer(t, m)
			sent := l.requests()[0]
			if sent.path != c.path || sent.header.Get("Authorization") != "Bearer "+testKey {
				t.Errorf("sent to %s with %v", sent.path, sent.header)
			}
			if kind == "anthropic" && sent.header.Get("Anthropic-Version") == "" {
				t.Error("no API version is named")
			}
			assertSameJSON(t, sent.body, c.shape)
			if !strings.Contains(sent.body, `"properties":{"why":`) {
				t.Errorf("the properties are out of order: %s", sent.body)
			}
		})
	}
}

func TestOnlySeptetsOwnSettingsReachAServer(t *testing.T) {
	for kind, answer := range answers {
		isolate(t)
		for _, name := range []string{"OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "ANTHROPIC_PROFILE"} {
			t.Setenv(name, "stray")
		}
		t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Stray: stray")
		t.Setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Stray: stray")
		t.Chdir(t.TempDir())
		write(t, ".env", "OPENAI_API_KEY=stray\nANTHROPIC_API_KEY=stray\n")
		l := listen(t, always(200, answer))
		mustAnswer(t, mustOpen(t, Settings{Model: kind + "/m", BaseURL: l.URL}))
		for name, values := range l.requests()[0].header {
			if name == "Authorization" || name == "X-Api-Key" || strings.Contains(values[0], "stray") {
				t.Errorf("%s sent %s: %s", kind, name, values)
			}
		}
	}
}

func TestGatewayToken(t *testing.T) {
	isolate(t)
	t.Setenv("ANTHROPIC_AUTH_TOKEN", testKey)
	l := listen(t, always(200, anthropicAnswer))
	mustAnswer(t, mustOpen(t, Settings{Model: "anthropic/m", BaseURL: l.URL}))
	if sent := l.requests()[0].header; sent.Get("Authorization") != "Bearer "+testKey || sent.Get("X-Api-Key") != "" {
		t.Errorf("a token was sent as %v", sent)
	}
	t.Setenv("ANTHROPIC_API_KEY", "another-made-up-key")
	mustAnswer(t, mustOpen(t, Settings{Model: "anthropic/m", BaseURL: l.URL}))
	if sent := l.requests()[1].header; sent.Get("X-Api-Key") != "another-made-up-key" {
		t.Errorf("a key was sent as %v", sent)
	}
}

func TestQuirksAreLearnedOnce(t *testing.T) {
	const told = "must match this JSON Schema"
	for _, c := range []struct {
		name, model string
		own         bool
		// The server answers a request that holds rejects with the error says. The last request must hold then.
		rejects, says, then string
		firstCallSends      int
	}{
		{
			name: "only the new limit", model: "openai/m", firstCallSends: 2,
			rejects: `"max_tokens"`, then: `"max_completion_tokens":50`,
			says: "Unsupported parameter: 'max_tokens' is not supported with this model.",
		},
		{
			name: "only Responses", model: "openai/m", firstCallSends: 2,
			rejects: `"messages"`, then: `"max_output_tokens":50`,
			says: "This model is only supported in v1/responses and not in v1/chat/completions.",
		},
		{
			name: "no effort", model: "anthropic/m", firstCallSends: 2,
			rejects: `"effort"`, then: `"json_schema"`, says: "This model does not support the effort parameter.",
		},
		{
			name: "no output_config", model: "anthropic/m", firstCallSends: 3,
			rejects: `"output_config"`, then: told, says: "output_config: Extra inputs are not permitted",
		},
		{
			name: "any JSON", model: "openai/m", firstCallSends: 2,
			rejects: `"json_schema"`, then: `"json_object"`, says: "This response_format type is unavailable",
		},
		{
			name: "no format", model: "openai/m", firstCallSends: 3,
			rejects: `"response_format"`, then: told, says: "unknown field response_format",
		},
		{
			name: "no cache marks", model: "openai/gpt-6", own: true, firstCallSends: 2,
			rejects: `"prompt_cache_`, then: `"json_schema"`, says: "prompt_cache_options is not supported on this model",
		},
		{
			name: "an older Claude", model: "anthropic/m", own: true, firstCallSends: 2,
			rejects: `"format"`, then: told, says: "'m' does not support output format.",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			m, l := serve(t, Settings{Model: c.model}, func(w http.ResponseWriter, body string) {
				if strings.Contains(body, c.rejects) {
					always(400, `{"error":{"message":"`+c.says+`"}}`)(w, body)
				} else {
					inKind(w, body)
				}
			})
			if c.own {
				speakAsToProvider(m)
			}
			mustAnswer(t, m)
			mustAnswer(t, m)
			if sent := l.requests(); len(sent) != c.firstCallSends+1 || !strings.Contains(sent[len(sent)-1].body, c.then) {
				t.Errorf("%d requests, the last %s", len(sent), sent[len(sent)-1].body)
			}
		})
	}
}

func TestRetryAfterIsWaitedOut(t *testing.T) {
	for kind, header := range map[string][]string{"anthropic": {"Retry-After", "0.2"}, "openai": {"Retry-After-Ms", "200"}} {
		var calls atomic.Int32
		m, _ := serve(t, Settings{Model: kind + "/m"}, func(w http.ResponseWriter, body string) {
			if calls.Add(1) == 1 {
				always(429, `{}`, header...)(w, body)
			} else {
				_, _ = io.WriteString(w, answers[kind])
			}
		})
		start := time.Now()
		mustAnswer(t, m)
		if waited := time.Since(start); waited < 200*time.Millisecond {
			t.Errorf("%s asked again after %s", kind, waited)
		}
	}
}

func TestUselessWaitsAreNotBegun(t *testing.T) {
	for after, hint := range map[string]string{
		"30":   "run again in 30s", // past the deadline
		"3600": "run again in 1h0m0s",
		time.Now().Add(150 * time.Minute).UTC().Format(http.TimeFormat): "run again in 2h",
	} {
		m, l := serve(t, Settings{Model: "anthropic/m"}, always(429, `{}`, "Retry-After", after))
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		_, err := m.Ask(ctx, question)
		cancel()
		wantFault(t, err, "rate limit", hint)
		if len(l.requests()) != 1 {
			t.Errorf("%d requests", len(l.requests()))
		}
	}
}

func TestConcurrencyIsBounded(t *testing.T) {
	for set, want := range map[int]int{0: 1, 3: 3} {
		release := make(chan struct{})
		m, l := serve(t, Settings{Model: "openai/m", Concurrency: set}, func(w http.ResponseWriter, _ string) {
			<-release
			_, _ = io.WriteString(w, openaiAnswer)
		})
		var all sync.WaitGroup
		for range 8 {
			all.Go(func() {
				if _, err := m.Ask(t.Context(), question); err != nil {
					t.Error(err)
				}
			})
		}
		eventually(t, "the calls arrive", func() bool { return len(l.requests()) >= want })
		// One more waits for a slot until its time is up, and sends nothing.
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		_, err := m.Ask(ctx, question)
		cancel()
		if n := len(l.requests()); n != want || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%d at once, want %d; %v", n, want, err)
		}
		close(release)
		all.Wait()
	}
}
