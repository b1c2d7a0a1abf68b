package ci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
)

// client is GitHub's API for one repository.
type client struct {
	*github.Client
	transport          *retryTransport
	owner, repo, token string
}

var fullPages = github.ListOptions{PerPage: 100}

func newClient(log io.Writer) (*client, error) {
	c := &client{
		transport: &retryTransport{log: log, left: mostWaiting},
		token:     strings.TrimSpace(cmp.Or(os.Getenv("GITHUB_TOKEN"), os.Getenv("GH_TOKEN"))),
	}
	c.owner, c.repo, _ = strings.Cut(os.Getenv("GITHUB_REPOSITORY"), "/")
	address := os.Getenv("GITHUB_API_URL")
	api, err := url.Parse(address)
	switch {
	case c.token == "":
		return nil, problem.New("there is no token", "give the step GITHUB_TOKEN: ${{ github.token }} under env")
	case err != nil || api.Host == "" || c.repo == "":
		return nil, problem.New(
			"GITHUB_API_URL and GITHUB_REPOSITORY do not name a repository",
			"pass both on from the job's environment")

	case api.Scheme != "https" && api.Hostname() != "localhost" && !net.ParseIP(api.Hostname()).IsLoopback():
		return nil, problem.New("GITHUB_API_URL would carry the token unencrypted", "use an https address")
	}
	stayHere := func(next *http.Request, earlier []*http.Request) error {
		if next.URL.Scheme != api.Scheme || next.URL.Host != api.Host || len(earlier) > 5 {
			return errors.New("it was redirected away from GITHUB_API_URL")
		}
		return nil
	}
	c.Client, err = github.NewClient(
		github.WithHTTPClient(&http.Client{Transport: c.transport, CheckRedirect: stayHere}),
		github.WithURLs(&address, &address),
		github.WithAuthToken(c.token),
		github.WithUserAgent("septet"),
		github.WithDisableRateLimitCheck(), // the transport waits for rate limits
	)
	return c, err
}

// query asks the GraphQL API, for what the REST API does not know.
func (c *client) query(ctx context.Context, query string, variables map[string]any, data any) error {
	// An enterprise server has /api/v3 and /api/graphql.
	address := strings.TrimSuffix(strings.TrimSuffix(c.BaseURL(), "/"), "/v3") + "/graphql"
	request, err := c.NewRequest(ctx, http.MethodPost, address, map[string]any{"query": query, "variables": variables})
	if err != nil {
		return err
	}
	answer := struct {
		Data   any
		Errors []struct{ Message string }
	}{Data: data}
	if _, err = c.Do(request, &answer); err == nil && len(answer.Errors) > 0 {
		return errors.New(answer.Errors[0].Message)
	}
	return err
}

func collect[T any](pages iter.Seq2[T, error]) (all []T, err error) {
	for item, err := range pages {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}

func statusOf(err error) int {
	if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok {
		return refusal.Response.StatusCode
	}
	return 0
}

// explain turns a failed call into an error with a hint. The permission is the one that the call needs.
func (c *client) explain(err error, permission string) error {
	if err == nil {
		return nil
	}
	if fault, ok := errors.AsType[*text.Error](err); ok {
		return fault
	}
	fault := problem.New(err.Error(), "run the job again")
	if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok {
		fault.Cause = strings.TrimSpace(fmt.Sprintf("GitHub answered %d %s", statusOf(err), refusal.Message))
	}
	switch statusOf(err) {
	case http.StatusUnauthorized:
		fault.Hint = "check GITHUB_TOKEN"
	case http.StatusForbidden, http.StatusNotFound:
		fault.Hint = "the job needs the permission " + permission + ", which a fork's pull request never has"
	}
	fault.Cause = text.Clip(strings.ReplaceAll(fault.Cause, c.token, "***"), 300)
	return fault
}
