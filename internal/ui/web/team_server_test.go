//go:build unix

package web_test

import (
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/septet/septet/internal/testkit"
)

const shop, other = "example.invalid/shop", "example.invalid/other"

// teamServer is a team's server with two repositories, and a token for each of the usual jobs in the first.
type teamServer struct {
	visitor
	db                                  string
	admin, ci, sender, reader, approver string
	spec                                *spec
}

// onBothDatabases runs a test on SQLite and on PostgreSQL.
func onBothDatabases(t *testing.T, test func(*testing.T, string)) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { test(t, filepath.Join(t.TempDir(), "team.db")) })
	t.Run("postgres", func(t *testing.T) { test(t, testkit.Postgres(t).URL) })
}

func newTeamServer(p project, db string, flags ...string) *teamServer {
	c := &teamServer{db: db}
	atDatabase := func(args ...string) string {
		return p.run(0, append(append([]string{"septet", "team"}, args...), "--db", db)...)
	}
	atDatabase("person", "admin@example.invalid", "--role", "admin")
	c.admin = atDatabase("token", "first", "--person", "admin@example.invalid")
	c.visitor = p.serve(append([]string{"--db", db, "--rate", "10000"}, flags...)...).stranger()
	c.spec = newSpec(p, c.get(http.StatusOK, "/api/v1/openapi.json"))
	c.team("repository", shop)
	c.team("repository", other)
	c.ci = c.program("submitter")
	c.sender = c.program("sender")
	c.reader = c.program("transcripts")
	c.approver = c.person(approver, shop, "approver")
	return c
}

func (c *teamServer) withToken(token string) project {
	return c.with("SEPTET_TOKEN="+token, "SEPTET_SERVER="+c.url, "SEPTET_REPOSITORY="+shop)
}

func (c *teamServer) team(args ...string) string {
	c.Helper()
	return c.withToken(c.admin).run(0, append([]string{"septet", "team"}, args...)...)
}

func (c *teamServer) program(role string) string {
	return c.team("token", role, "--repository", shop, "--role", role)
}

func (c *teamServer) person(email, repository, roles string) string {
	c.team("person", email, "--repository", repository, "--role", roles)
	return c.team("token", "laptop", "--person", email)
}

// try sends a request, and checks the answer against the OpenAPI document.
func (c *teamServer) try(token, method, path, body string, headers ...string) (*http.Response, string) {
	c.Helper()
	response, answer := c.send(method, path, body,
		append([]string{"Authorization", "Bearer " + token, "Content-Type", "application/json"}, headers...)...)
	c.spec.checkAnswer(response, answer)
	return response, answer
}

func (c *teamServer) call(status int, token, method, path, body string, headers ...string) string {
	c.Helper()
	response, answer := c.try(token, method, path, body, headers...)
	if response.StatusCode != status {
		c.Fatalf("%s %s: %s, want %d:\n%s\n%s", method, path, response.Status, status, answer, c.log())
	}
	return answer
}

type spec struct {
	project
	document map[string]any
	// routes finds the operation that a request is for.
	routes *http.ServeMux

	mu       sync.Mutex
	compiler *jsonschema.Compiler
	// done are the operations that have had a success.
	done map[string]bool
}

func newSpec(p project, source string) *spec {
	s := &spec{project: p, routes: http.NewServeMux(), compiler: jsonschema.NewCompiler(), done: map[string]bool{}}
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(source))
	p.check(err)
	s.document = document.(map[string]any)
	for path, methods := range s.at("paths") {
		for method := range methods.(map[string]any) {
			s.routes.Handle(strings.ToUpper(method)+" "+path, http.NotFoundHandler())
			s.done[strings.ToUpper(method)+" "+path] = false
		}
	}
	// A client must allow for new fields, but this server may send none that is not described.
	for _, schema := range s.at("components", "schemas") {
		if fields := schema.(map[string]any); fields["properties"] != nil {
			fields["additionalProperties"] = false
		}
	}
	p.check(s.compiler.AddResource("file:///openapi.json", document))
	return s
}

func (s *spec) at(keys ...string) map[string]any {
	node := s.document
	for _, key := range keys {
		node, _ = node[key].(map[string]any)
	}
	return node
}

func (s *spec) checkAnswer(response *http.Response, answer string) {
	s.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	_, operation := s.routes.Handler(response.Request)
	if operation == "" {
		return
	}
	s.done[operation] = s.done[operation] || response.StatusCode == http.StatusOK
	method, path, _ := strings.Cut(operation, " ")
	place := []string{"paths", path, strings.ToLower(method), "responses", fmt.Sprint(response.StatusCode)}
	if ref, ok := s.at(place...)["$ref"].(string); ok {
		place = strings.Split(ref, "/")[1:]
	}
	for header := range s.at(append(place, "headers")...) {
		if response.Header.Get(header) == "" {
			s.Errorf("%s: %s has no %s", operation, response.Status, header)
		}
	}
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	place = append(place, "content", kind)
	if s.at(place...) == nil {
		s.Errorf("%s: %s as %s is not in the document", operation, response.Status, kind)
	} else if kind == "application/json" {
		s.validate(answer, append(place, "schema")...)
	}
}

func (s *spec) validate(body string, place ...string) {
	s.Helper()
	pointer := "file:///openapi.json#"
	for _, key := range place {
		pointer += "/" + url.PathEscape(strings.ReplaceAll(key, "/", "~1"))
	}
	schema, err := s.compiler.Compile(pointer)
	s.check(err)
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(body))
	s.check(err)
	if err := schema.Validate(value); err != nil {
		s.Errorf("%v: %v", place, err)
	}
}

// stored is a conversation as the API lists it.
type stored struct {
	Key, ID, Scope string
	UserTurns      int `json:"user_turns"`
	AgentTurns     int `json:"agent_turns"`
	Counts         map[string]int
}

// scanned waits for all jobs, and returns the conversations.
func (c *teamServer) scanned() []stored {
	c.Helper()
	c.until("the jobs", func() bool {
		_, metrics := c.try(c.reader, http.MethodGet, "/metrics", "")
		hasNone := func(state string) bool { return strings.Contains(metrics, `{kind="scan",state="`+state+`"} 0`) }
		return hasNone("waiting") && hasNone("running") && hasNone("retrying")
	})
	var page struct{ Conversations []stored }
	c.check(json.Unmarshal([]byte(c.call(http.StatusOK, c.reader, http.MethodGet, "/api/v1/conversations?limit=500", "")), &page))
	return page.Conversations
}

func (c *teamServer) upload(log string) string {
	c.Helper()
	return c.call(http.StatusOK, c.sender, http.MethodPost, "/api/v1/conversations", log)
}

// onDisk returns all that SQLite holds, in its file and its log.
func (p project) onDisk(db string) (content string) {
	for _, name := range []string{db, db + "-wal"} {
		part, _ := os.ReadFile(name)
		content += string(part)
	}
	return content
}
