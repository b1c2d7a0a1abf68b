package ci_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/septet/septet/internal/ui/ci"
)

// pullRequest is the payload of pull request 7, from a branch of the repository with the given id. The base's id is 1.
func pullRequest(repository int) string {
	return fmt.Sprintf(`{"pull_request": {"number": 7,
		"head": {"ref": "kind", "sha": "bbb", "repo": {"id": %d}}, "base": {"ref": "main", "repo": {"id": 1}}}}`, repository)
}

func push(ref, before string) string {
	return fmt.Sprintf(`{"ref": %q, "before": %q, "after": "bbb", "repository": {"default_branch": "main"}}`, ref, before)
}

// inActions sets up the environment of a job that an event started.
func inActions(t *testing.T, event, payload string) {
	file := filepath.Join(t.TempDir(), "event.json")
	if err := os.WriteFile(file, []byte(payload), 0o644); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GITHUB_ACTIONS", "true")
	t.Setenv("GITHUB_EVENT_NAME", event)
	t.Setenv("GITHUB_EVENT_PATH", file)
	t.Setenv("GITHUB_REPOSITORY", "shop/agent")
}

func describe(detected *ci.CI) string {
	job := detected.Job
	switch {
	case job == nil:
		return "no change"
	case job.Fault != nil:
		return job.Fault.Error()
	}
	return fmt.Sprintf("%s..%s, from %q into %s", job.Before, job.Head, job.Branch, job.Target)
}

func TestDetectFindsTheChangeOfAnEvent(t *testing.T) {
	const queued = `{"merge_group": {"head_sha": "bbb", "base_sha": "aaa", "base_ref": "refs/heads/main"}}`
	for _, c := range []struct{ name, event, payload, want string }{
		{"a pull request", "pull_request", pullRequest(1), `..bbb, from "kind" into main`},
		{"a fork's pull request", "pull_request", pullRequest(2), `..bbb, from "pull/7" into main`},
		{"a merge queue", "merge_group", queued, `aaa..bbb, from "" into main`},
		{"a push to main", "push", push("refs/heads/main", "aaa"), `aaa..bbb, from "main" into main`},
		{"a push to a branch", "push", push("refs/heads/kind", "aaa"), `..bbb, from "kind" into main`},
		{"the first push", "push", push("refs/heads/main", "000"), "no change"},
		{"a tag", "push", push("refs/tags/v1", "aaa"), "no change"},
		{"a comment on an issue", "issue_comment", `{"issue": {"number": 7}}`, "this comment is not on a pull request"},
	} {
		t.Run(c.name, func(t *testing.T) {
			inActions(t, c.event, c.payload)
			if got := describe(ci.Detect()); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestDetectNamesAForksMergeRequestByItsNumber(t *testing.T) {
	t.Setenv("GITHUB_ACTIONS", "")
	t.Setenv("GITLAB_CI", "true")
	t.Setenv("CI_COMMIT_SHA", "bbb")
	for name, value := range map[string]string{
		"IID": "7", "PROJECT_ID": "1", "SOURCE_BRANCH_NAME": "kind", "TARGET_BRANCH_NAME": "main", "TARGET_BRANCH_SHA": "",
	} {
		t.Setenv("CI_MERGE_REQUEST_"+name, value)
	}
	for project, want := range map[string]string{"1": `..bbb, from "kind" into main`, "2": `..bbb, from "merge-requests/7" into main`} {
		t.Setenv("CI_MERGE_REQUEST_SOURCE_PROJECT_ID", project)
		if got := describe(ci.Detect()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// connect runs Connect for a pull request, against a stand-in for GitHub, and returns the job's log.
func connect(t *testing.T, github http.HandlerFunc) (*ci.CI, string, error) {
	server := httptest.NewServer(github)
	defer server.Close()
	inActions(t, "pull_request", pullRequest(1))
	t.Setenv("GITHUB_API_URL", server.URL)
	t.Setenv("GITHUB_TOKEN", "made-up-token")
	var log strings.Builder
	job := ci.Detect()
	_, err := job.Connect(t.Context(), &log)
	return job, log.String(), err
}

func TestConnectWaitsForARateLimitAndReadsOnlyCommandsThatOpenAComment(t *testing.T) {
	var calls atomic.Int32
	job, log, err := connect(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case calls.Add(1) == 1:
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		case strings.HasSuffix(r.URL.Path, "/comments"):
			_, _ = io.WriteString(w, `[{"body": "> /septet overturn quoted no", "user": {"login": "helper", "type": "Bot"}},
				{"body": "/septet overturn 7c41e9 it is safe", "user": {"login": "helper", "type": "Bot"}}]`)
		default:
			_, _ = io.WriteString(w, "{}")
		}
	})
	if err != nil || !strings.Contains(log, "waiting 1s for GitHub's rate limit") {
		t.Fatalf("error %v, and the log says %q", err, log)
	}
	overturns := job.Job.Overturns
	if len(overturns) != 1 || overturns[0].Fingerprint != "7c41e9" || !strings.Contains(overturns[0].Refusal, "only a person can") {
		t.Errorf("want the second comment's, refused: %+v", overturns)
	}
}

func TestConnectKeepsTheTokenOutOfItsError(t *testing.T) {
	_, _, err := connect(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"message": "made-up-token is not valid"}`, http.StatusUnauthorized)
	})
	if got := fmt.Sprint(err); got != "GitHub answered 401 *** is not valid" {
		t.Errorf("got %s", got)
	}
}
