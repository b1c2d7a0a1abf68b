//go:build unix

package web_test

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/septet/septet/internal/ui/web"
)

// Who may use each route, by the role that they have in its repository.
const (
	everyone = "nobody outsider viewer sender submitter approver transcripts admin"
	known    = "outsider viewer sender submitter approver transcripts admin"
	viewers  = "viewer submitter approver transcripts admin"
	senders  = "sender submitter"
)

var allowed = map[string]string{
	"GET /healthz": everyone, "GET /readyz": everyone, "GET /api/v1/openapi.json": everyone,
	"GET /signin": everyone, "POST /signin": everyone, "GET /signin/start": everyone, "GET /signin/callback": everyone,
	"/": known, "GET /static/{file}": known, "POST /signout": known, "GET /metrics": known, "GET /api/v1/me": known,

	"GET /{$}": viewers, "GET /proposals": viewers, "GET /proposals/{id}": viewers, "GET /charts": viewers,
	"GET /api/v1/proposals": viewers, "GET /api/v1/proposals/{id}": viewers, "GET /api/v1/proposals/{id}/check": viewers,
	"GET /api/v1/reviewers": viewers, "GET /api/v1/ledger": viewers, "GET /api/v1/trend": viewers,

	"POST /api/v1/reviews": "submitter", "POST /api/v1/conversations": senders, "POST /v1/traces": senders, "POST /v1/logs": senders,
	"POST /proposals/{id}": "approver", "POST /api/v1/proposals/{id}/decisions": "approver",

	"GET /conversations": "transcripts", "GET /conversations/{key}": "transcripts", "POST /conversations/{key}/label": "transcripts",
	"GET /api/v1/conversations": "transcripts", "GET /api/v1/conversations/{key}": "transcripts", "GET /scopes": "transcripts",

	"GET /problems": "transcripts", "GET /problems/{problem}": "transcripts", "POST /problems/{problem}": "transcripts",
	"GET /conversations/{key}/eval": "transcripts", "POST /conversations/{key}/eval": "transcripts",
	"GET /api/v1/problems": "transcripts", "POST /api/v1/problems/{problem}/mute": "transcripts",
	"POST /api/v1/problems/{problem}/fixed": "transcripts", "POST /api/v1/problems/{problem}/reopen": "transcripts",

	"DELETE /api/v1/proposals/{id}/text": "admin", "DELETE /api/v1/conversations": "admin",
	"GET /api/v1/team": "admin", "POST /api/v1/team/repositories": "admin",
	"POST /api/v1/team/people": "admin", "POST /api/v1/team/tokens": "admin", "DELETE /api/v1/team/tokens/{id}": "admin",
}

// submission is the body that septet review --server sends.
func (c *teamServer) submission() (body string) {
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if unpacked, err := gzip.NewReader(r.Body); err == nil {
			content, _ := io.ReadAll(unpacked)
			body = string(content)
		}
		w.WriteHeader(http.StatusTeapot)
	}))
	c.withToken(c.ci).run(2, "septet", "review", "--server", listener.URL)
	listener.Close()
	return body
}

func TestEveryRouteWithEveryRole(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		p.change("kind", "Thank the customer.")
		id := c.withToken(c.ci).review(0)
		c.upload(chat("first-of-many", "", "Hello", "Good morning."))
		c.upload(refunds(1, 1, time.Now(), "v1", "someone-else"))
		key := c.scanned()[0].Key
		problem := c.problems("").Problems[0].ID
		tokens := map[string]string{
			"nobody": "", "outsider": c.person("outsider@example.invalid", other, "viewer,sender,submitter,approver,transcripts"),
			"viewer": c.program("viewer"), "sender": c.sender, "submitter": c.ci,
			"approver": c.approver, "transcripts": c.reader, "admin": c.admin,
		}
		spare := p.find(c.call(200, c.admin, http.MethodPost, "/api/v1/team/tokens", `{"name": "spare", "email": "`+approver+`"}`),
			`"id":"(.*?)"`)
		bodies := map[string]string{
			"POST /api/v1/reviews": c.submission(), "POST /api/v1/conversations": chat("second-of-many", "", "Hi", "Hello"),
			"POST /v1/traces":                       "{}",
			"POST /v1/logs":                         "{}",
			"POST /api/v1/proposals/{id}/decisions": `{"action": "approve"}`, "POST /api/v1/team/repositories": `{"name": "third"}`,
			"POST /api/v1/team/people": `{"email": "new@example.invalid", "roles": {"*": ["viewer"]}}`,
			"POST /api/v1/team/tokens": `{"name": "new", "email": "` + approver + `"}`,
		}
		c.spec.validate(bodies["POST /api/v1/reviews"], "paths", "/api/v1/reviews", "post",
			"requestBody", "content", "application/json", "schema")
		c.web.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		patterns := web.Patterns(true)
		for _, pattern := range patterns {
			method, path, ok := strings.Cut(pattern, " ")
			if !ok {
				method, path = http.MethodGet, "/elsewhere"
			}
			if _, described := c.spec.done[pattern]; !described && strings.Contains(path, "/v1/") {
				t.Errorf("%s is not in the OpenAPI document", pattern)
			}
			path = strings.NewReplacer("{$}", "", "tokens/{id}", "tokens/"+spare, "{id}",
				id, "{key}", key, "{problem}", problem, "{file}", "icon.svg").Replace(path)
			path += "?scope=someone&repository=" + url.QueryEscape(shop)
			c.checkRoles(tokens, pattern, method, path, bodies[pattern])
		}
		if len(patterns) != len(allowed) {
			t.Errorf("%d routes, and %d in this test", len(patterns), len(allowed))
		}
		for operation, done := range c.spec.done {
			if !done {
				t.Errorf("%s never succeeded", operation)
			}
		}

		// In their own repository, the outsider finds nothing of this one.
		for _, path := range []string{
			"/api/v1/proposals/" + id, "/api/v1/conversations/" + key, "/proposals/" + id, "/conversations/" + key,
		} {
			c.call(http.StatusNotFound, tokens["outsider"], http.MethodGet, path, "")
		}
		for _, path := range []string{"/api/v1/proposals", "/api/v1/conversations", "/api/v1/problems", "/api/v1/me", "/"} {
			p.says(c.call(http.StatusOK, tokens["outsider"], http.MethodGet, path, ""), "!"+id, "!"+key, "!"+shop)
		}
		c.call(http.StatusUnauthorized, c.revoked(), http.MethodGet, "/api/v1/me", "")
	})
}

// checkRoles sends one request with each role's token, and expects a refusal for just those roles that allowed leaves out.
func (c *teamServer) checkRoles(tokens map[string]string, pattern, method, path, body string) {
	for role, token := range tokens {
		response, answer := c.try(token, method, path, body)
		refused := response.StatusCode == http.StatusForbidden ||
			response.StatusCode == http.StatusUnauthorized && pattern != "POST /signin"
		if may := slices.Contains(strings.Fields(allowed[pattern]), role); may == refused || response.StatusCode >= 500 {
			c.Errorf("%s, as %s: %s: %s", pattern, role, response.Status, answer[:min(len(answer), 300)])
		}
	}
}

func (c *teamServer) revoked() string {
	answer := c.call(http.StatusOK, c.admin, http.MethodPost, "/api/v1/team/tokens", `{"name": "lost", "email": "`+approver+`"}`)
	secret := c.find(answer, `"secret":"(.*?)"`)
	c.call(http.StatusOK, secret, http.MethodGet, "/api/v1/me", "")
	c.team("revoke", c.find(answer, `"id":"(.*?)"`))
	return secret
}

func TestOnlySomeoneElseWithTheRoleApproves(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		c.team("repository", shop, "--require", "voice=prompts/")
		writer := c.person("writer@example.invalid", shop, "approver:voice")
		submitter := c.person("submitter@example.invalid", shop, "submitter,approver:voice")
		lead := c.person("lead@example.invalid", shop, "approver:voice")
		c.team("person", "writer@example.invalid", "--alias", author)
		p.write("septet.yaml", "solo: true\n") // which is not for the repository to say
		p.commit("Work alone")
		p.change("kind", "Thank the customer.")
		c.withToken(submitter).review(0)
		for _, token := range []string{writer, submitter} {
			p.says(c.withToken(token).run(2, "septet", "gate", "approve"), "is an author of it")
		}
		c.withToken(c.ci).run(2, "septet", "gate", "approve")
		p.says(c.withToken(c.approver).run(2, "septet", "gate", "approve"), "needs the approval of voice")
		p.says(c.withToken(c.ci).run(1, "septet", "gate", "check"), "voice")
		c.withToken(lead).run(0, "septet", "gate", "approve")
		p.says(c.withToken(c.ci).run(0, "septet", "gate", "check"), "lead@example.invalid")
		p.write(prompt, p.read(prompt)+"And again.\n")
		p.says(c.withToken(c.ci).run(1, "septet", "gate", "check"), "not been submitted")
		c.withToken(c.ci).run(0, "septet", "ledger", "verify")
	})
}
