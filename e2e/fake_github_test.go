package e2e_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"
)

// accounts are the fake GitHub's people, in the order of their ids. Each has the address LOGIN@example.invalid.
var accounts = []string{"", actionsBot, "owner", "opener", "colleague", "pair", "stranger", "helper[bot]"}

// actionsBot is the account that Septet posts as.
const actionsBot = "github-actions[bot]"

func account(login string) object {
	kind := "User"
	if strings.HasSuffix(login, "[bot]") {
		kind = "Bot"
	}
	return object{"login": login, "id": slices.Index(accounts, login), "type": kind}
}

type comment struct {
	ID      int       `json:"id"`
	Body    string    `json:"body"`
	User    object    `json:"user"`
	Created time.Time `json:"created_at"`
	Updated time.Time `json:"updated_at"`
	App     object    `json:"performed_via_github_app"`
	Path    string    `json:"path,omitempty"`
	Side    string    `json:"side,omitempty"`
	Line    int       `json:"line,omitempty"`
	Start   int       `json:"start_line,omitempty"`
	NodeID  string    `json:"node_id"`
	// edited is known only to the GraphQL API.
	edited *time.Time
}

// fakeGitHub serves GitHub's API for pull request 7, from "feature" to "main" of a real repository. It enforces the documented limits.
type fakeGitHub struct {
	*testing.T
	sync.Mutex
	origin, url string

	conversation, inline []*comment
	ids, writes, reruns  int
	opener               string
	// runs are the states that the pull request's own workflow run goes through, one for each time that it is asked for.
	runs []string
	// isFork takes away the right to write.
	isFork bool
	// merged is the commit that the pull request was merged as, if it was.
	merged string
	// hiddenFile is a file on which comments are refused.
	hiddenFile string
	// hidden is what the GraphQL API fails to tell: "edits" or "authors".
	hidden string
	// limits say how the next call of a kind fails, by "METHOD last-part-of-path". The method limit reads them.
	limits map[string]string
	// notBefore is the end of a rate limit. A call before then fails the test.
	notBefore time.Time
}

const gitHubToken = "made-up-token"

// handler returns a status, and a body to encode as JSON.
type handler func(http.ResponseWriter, *http.Request) (int, any)

func newFakeGitHub(t *testing.T, origin string) *fakeGitHub {
	h := &fakeGitHub{T: t, origin: origin, opener: "opener", runs: []string{"failure"}, limits: map[string]string{}}
	listFiles := func(w http.ResponseWriter, r *http.Request) (int, any) { return paged(w, r, h.files()) }
	listConversation := func(w http.ResponseWriter, r *http.Request) (int, any) { return paged(w, r, h.conversation) }
	listInline := func(w http.ResponseWriter, r *http.Request) (int, any) { return paged(w, r, h.inline) }
	rerun := func(http.ResponseWriter, *http.Request) (int, any) {
		h.reruns++
		return http.StatusCreated, object{}
	}
	mux := http.NewServeMux()
	for route, answer := range map[string]handler{
		"GET pulls/7":                           h.pull,
		"GET commits/{commit}/pulls":            h.pullsWith,
		"GET pulls/7/files":                     listFiles,
		"GET issues/7/comments":                 listConversation,
		"GET pulls/7/comments":                  listInline,
		"POST issues/7/comments":                h.create,
		"POST pulls/7/comments":                 h.create,
		"POST pulls/7/reviews":                  h.create,
		"PATCH issues/comments/{id}":            h.change,
		"DELETE issues/comments/{id}":           h.change,
		"PATCH pulls/comments/{id}":             h.change,
		"GET collaborators/{login}/permission":  h.permission,
		"GET actions/workflows/septet.yml/runs": h.listRuns,
		"POST actions/runs/41/rerun":            rerun,
	} {
		mux.HandleFunc(strings.Replace(route, " ", " /api/v3/repos/owner/shop/", 1), h.guard(answer))
	}
	mux.HandleFunc("POST /api/graphql", h.guard(h.graphQL))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("unknown call: %s %s", r.Method, r.URL)
		http.NotFound(w, r)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	h.url = server.URL + "/api/v3"
	return h
}

func refusal(status int, message string) (int, any) { return status, object{"message": message} }

// guard checks a call's token, limits and rights, and only then lets a handler answer it.
func (h *fakeGitHub) guard(answer handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		h.Lock()
		defer h.Unlock()
		if time.Now().Before(h.notBefore) {
			h.Errorf("%s %s came before the limit was over", r.Method, r.URL.Path)
		}
		last := path.Base(r.URL.Path)
		isWrite := r.Method != http.MethodGet && last != "graphql"
		limit := h.limits[r.Method+" "+last]
		delete(h.limits, r.Method+" "+last)
		var status int
		var body any
		switch {
		case r.Header.Get("Authorization") != "Bearer "+gitHubToken:
			status, body = refusal(http.StatusUnauthorized, "Bad credentials: "+r.Header.Get("Authorization"))
		case limit != "":
			status, body = h.limit(w.Header(), limit)
		case isWrite && h.isFork:
			status, body = refusal(http.StatusForbidden, "Resource not accessible by integration")
		default:
			status, body = answer(w, r)
			if isWrite && status < 300 {
				h.writes++
			}
		}
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body)
	}
}

// limit fails a call. How is "secondary", "primary", "hour" or "down" with a status, or "moved" with a URL.
func (h *fakeGitHub) limit(header http.Header, how string) (int, any) {
	kind, detail, _ := strings.Cut(how, " ")
	status, _ := strconv.Atoi(detail)
	switch kind {
	case "secondary":
		h.notBefore = time.Now().Add(time.Second)
		header.Set("Retry-After", "1")
		return refusal(status, "You have exceeded a secondary rate limit.")
	case "primary", "hour":
		now := time.Now().Truncate(time.Second)
		reset := now.Add(time.Hour)
		if kind == "primary" {
			reset = now.Add(time.Second)
			h.notBefore = reset
		}
		header.Set("Date", now.UTC().Format(http.TimeFormat))
		header.Set("X-Ratelimit-Remaining", "0")
		header.Set("X-Ratelimit-Reset", fmt.Sprint(reset.Unix()))
		const message = "API rate limit exceeded"
		return status, object{"message": message, "errors": []object{{"type": "RATE_LIMITED", "message": message}}}
	case "moved":
		header.Set("Location", detail)
		return http.StatusTemporaryRedirect, nil
	}
	return refusal(status, "Server Error")
}

func paged[T any](w http.ResponseWriter, r *http.Request, all []T) (int, any) {
	size, _ := strconv.Atoi(cmp.Or(r.FormValue("per_page"), "30"))
	page, _ := strconv.Atoi(cmp.Or(r.FormValue("page"), "1"))
	size = min(size, 100)
	if page*size < len(all) {
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?page=%d&per_page=%d>; rel="next"`, r.Host, r.URL.Path, page+1, size))
	}
	return http.StatusOK, append([]T{}, all[min((page-1)*size, len(all)):min(page*size, len(all))]...)
}

func (h *fakeGitHub) git(args ...string) string {
	out, code := run(h.origin, append([]string{"git"}, args...)...)
	if code != 0 {
		h.Errorf("git %v: %s", args, out)
	}
	return strings.TrimSuffix(out, "\n")
}

func (h *fakeGitHub) pullObject() object {
	return object{
		"number": 7, "user": account(h.opener), "head": object{"ref": "feature", "sha": h.git("rev-parse", "feature")},
		"base": object{"ref": "main", "sha": h.git("merge-base", "main", "feature"), "repo": object{"owner": account("owner")}},
	}
}

func (h *fakeGitHub) pull(http.ResponseWriter, *http.Request) (int, any) {
	return http.StatusOK, h.pullObject()
}

// pullsWith lists the pull request for its own commits too, as GitHub does while it is open.
func (h *fakeGitHub) pullsWith(_ http.ResponseWriter, r *http.Request) (int, any) {
	pull := h.pullObject()
	switch r.PathValue("commit") {
	case h.merged:
		pull["merged_at"] = time.Now()
	case h.git("rev-parse", "feature"):
	default:
		return http.StatusOK, []object{}
	}
	return http.StatusOK, []object{pull}
}

func (h *fakeGitHub) files() (files []object) {
	for _, part := range strings.Split("\n"+h.git("diff", "--no-renames", "main...feature"), "\ndiff --git a/")[1:] {
		name, _, _ := strings.Cut(part, " ")
		_, patch, _ := strings.Cut(part, "\n@@")
		files = append(files, object{"filename": name, "patch": "@@" + patch})
	}
	return files
}

func (h *fakeGitHub) isInDiff(c *comment) bool {
	sign := map[string]string{"LEFT": "-", "RIGHT": `\+`}[c.Side]
	hunkHeader := regexp.MustCompile(`(?m)^@@[^@]* ` + sign + `(\d+)(?:,(\d+))?`)
	for _, hunk := range hunkHeader.FindAllStringSubmatch(h.git("diff", "main...feature", "--", c.Path), -1) {
		first, _ := strconv.Atoi(hunk[1])
		count, _ := strconv.Atoi(cmp.Or(hunk[2], "1"))
		if first <= cmp.Or(c.Start, c.Line) && c.Line < first+count {
			return c.Path != h.hiddenFile
		}
	}
	return false
}

// add puts a comment by someone in a list.
func (h *fakeGitHub) add(list *[]*comment, login string, c *comment) *comment {
	h.ids++
	c.ID = h.ids
	c.NodeID = fmt.Sprint("IC_", h.ids)
	c.User = account(login)
	c.Created = time.Now().Truncate(time.Second)
	c.Updated = c.Created
	*list = append(*list, c)
	return c
}

func (h *fakeGitHub) create(_ http.ResponseWriter, r *http.Request) (int, any) {
	var sent struct {
		comment
		Comments []*comment
		Event    string
		CommitID string `json:"commit_id"`
	}
	_ = json.NewDecoder(r.Body).Decode(&sent)
	list := h.listFor(r)
	comments := []*comment{&sent.comment}
	if strings.HasSuffix(r.URL.Path, "/reviews") {
		comments = sent.Comments
		if sent.Event != "COMMENT" || sent.Body == "" {
			h.Errorf("a review with the event %q and the body %q", sent.Event, sent.Body)
		}
	}
	for _, c := range comments {
		if c.Body == "" || utf8.RuneCountInString(c.Body) > 65_536 {
			return refusal(http.StatusUnprocessableEntity, "Body is missing or too long")
		} else if list == &h.inline && (sent.CommitID != h.git("rev-parse", "feature") || !h.isInDiff(c)) {
			return refusal(http.StatusUnprocessableEntity, "Line could not be resolved")
		}
	}
	for _, c := range comments {
		h.add(list, actionsBot, c)
	}
	return http.StatusCreated, object{}
}

// listFor returns the comments that a request is about.
func (h *fakeGitHub) listFor(r *http.Request) *[]*comment {
	if strings.Contains(r.URL.Path, "/issues/") {
		return &h.conversation
	}
	return &h.inline
}

// change edits or deletes a comment. It lets the token do that to anyone's comment, as GitHub does.
func (h *fakeGitHub) change(_ http.ResponseWriter, r *http.Request) (int, any) {
	list := h.listFor(r)
	i := slices.IndexFunc(*list, func(c *comment) bool { return strconv.Itoa(c.ID) == r.PathValue("id") })
	var sent comment
	_ = json.NewDecoder(r.Body).Decode(&sent)
	switch {
	case i < 0:
		return refusal(http.StatusNotFound, "Not Found")
	case r.Method == http.MethodDelete:
		*list = slices.Delete(*list, i, i+1)
	case utf8.RuneCountInString(sent.Body) > 65_536:
		return refusal(http.StatusUnprocessableEntity, "Body is too long")
	default:
		(*list)[i].Body = sent.Body
		(*list)[i].Updated = time.Now().Add(time.Second)
	}
	return http.StatusOK, object{}
}

func (h *fakeGitHub) permission(_ http.ResponseWriter, r *http.Request) (int, any) {
	exceptions := map[string]string{"stranger": "read", "owner": "admin"}
	return http.StatusOK, object{"permission": cmp.Or(exceptions[r.PathValue("login")], "write")}
}

func (h *fakeGitHub) listRuns(_ http.ResponseWriter, r *http.Request) (int, any) {
	if r.FormValue("head_sha") != h.git("rev-parse", "feature") {
		return http.StatusOK, object{}
	}
	own := object{
		"id": 41, "event": "pull_request", "status": "completed", "conclusion": h.runs[0], "pull_requests": []object{{"number": 7}},
	}
	if len(h.runs) > 1 {
		own["status"] = h.runs[0]
		own["conclusion"] = nil
		h.runs = h.runs[1:]
	}
	return http.StatusOK, object{"workflow_runs": []object{
		{"id": 43, "event": "push", "status": "completed", "conclusion": "failure"},
		{"id": 42, "event": "pull_request", "status": "completed", "conclusion": "failure", "pull_requests": []object{{"number": 8}}},
		own,
	}}
}

func (h *fakeGitHub) graphQL(_ http.ResponseWriter, r *http.Request) (int, any) {
	var sent struct {
		Query     string
		Variables struct{ After, ID string }
	}
	_ = json.NewDecoder(r.Body).Decode(&sent)
	if strings.Contains(sent.Query, "viewer") {
		return http.StatusOK, object{"data": object{"viewer": object{"databaseId": 1}}}
	}
	if strings.Contains(sent.Query, "on IssueComment { lastEditedAt }") {
		i := slices.IndexFunc(h.conversation, func(c *comment) bool { return c.NodeID == sent.Variables.ID })
		if i < 0 || h.hidden == "edits" {
			return http.StatusOK, object{"errors": []object{{"message": "Could not resolve to a node"}}}
		}
		return http.StatusOK, object{"data": object{"node": object{"lastEditedAt": h.conversation[i].edited}}}
	}
	if h.hidden == "authors" {
		return refusal(http.StatusForbidden, "Resource not accessible by integration")
	}
	var nodes []object
	const parentsAndAuthors = "--format=%P|%ae %(trailers:key=Co-authored-by,valueonly,separator=%x20)"
	for line := range strings.Lines(h.git("log", "--reverse", parentsAndAuthors, "main..feature")) {
		parents, addresses, _ := strings.Cut(line, "|")
		var authors []object
		for _, address := range regexp.MustCompile(`(\w+)@`).FindAllStringSubmatch(addresses, -1) {
			authors = append(authors, object{"name": "Some One", "user": object{"databaseId": account(address[1])["id"]}})
		}
		nodes = append(nodes, object{"commit": object{
			"parents": object{"totalCount": len(strings.Fields(parents))},
			"authors": object{"totalCount": len(authors), "nodes": authors},
		}})
	}
	// A page may be shorter than was asked for. This one is, so that a few commits need several.
	from, _ := strconv.Atoi(sent.Variables.After)
	to := min(from+2, len(nodes))
	pageInfo := object{"hasNextPage": to < len(nodes), "endCursor": strconv.Itoa(to)}
	commits := object{"totalCount": len(nodes), "nodes": nodes[from:to], "pageInfo": pageInfo}
	return http.StatusOK, object{"data": object{"repository": object{"pullRequest": object{"commits": commits}}}}
}
