// Package client calls a team's server, for the commands that take --server. Start at Open and Call.
package client

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
)

// Client is one caller of one server, about one repository.
type Client struct {
	project *project.Project
	base    *url.URL
	token   string
	// repository is the one that the user named, and origin the one that the command is run in.
	repository, origin string
	http               *http.Client
}

// Open returns nil if no server is named. The address and the token come from
// the flag and the environment, and never from the repository under review.
func Open(ctx context.Context, proj *project.Project, address string) (*Client, error) {
	address = cmp.Or(address, proj.Getenv("SEPTET_SERVER"))
	if address == "" {
		return nil, nil
	}
	base, err := url.Parse(address)
	token := strings.TrimSpace(proj.Getenv("SEPTET_TOKEN"))
	if err != nil || base.Host == "" || base.User != nil || base.Scheme != "https" && base.Scheme != "http" {
		return nil, problem.New(
			"the server's address is not a plain URL",
			"write one such as https://septet.example.com, and put the token in SEPTET_TOKEN")

	}
	isLocal := base.Hostname() == "localhost" || net.ParseIP(base.Hostname()).IsLoopback()
	switch {
	case base.Scheme == "http" && !isLocal && proj.Getenv("SEPTET_ALLOW_HTTP") == "":
		return nil, problem.InFile(
			address,
			"the token would cross the network unencrypted",
			"use https, or on a private network set SEPTET_ALLOW_HTTP=1")

	case token == "":
		return nil, problem.InFile(
			address,
			"there is no token for it",
			"set SEPTET_TOKEN; an admin makes one with septet team token")

	}
	noRedirects := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	here, _ := proj.Open(ctx) // a folder that git cannot use has no origin
	defer here.Close()
	return &Client{
		project: proj, base: base, token: token, repository: proj.Getenv("SEPTET_REPOSITORY"), origin: here.RepositoryName(),
		http: &http.Client{Timeout: 3 * time.Minute, CheckRedirect: noRedirects},
	}, nil
}

// Refusal is a server's answer to a request that it did not carry out.
type Refusal struct {
	error
	Status int
}

// Unwrap gives the cause and the hint.
func (r *Refusal) Unwrap() error { return r.error }

// Call sends in, if there is one, as JSON, and decodes the answer. The path is below /api/v1.
func Call[Out any](ctx context.Context, c *Client, method, path string, query url.Values, in any) (out Out, err error) {
	body, isRaw := in.(rawBody)
	if in != nil && !isRaw {
		if body, err = json.Marshal(in); err != nil {
			return out, err
		}
	}
	answer, err := c.send(ctx, method, path, query, body)
	if err == nil && json.Unmarshal(answer, &out) != nil {
		err = c.errNotSeptet()
	}
	return out, err
}

// retryTime is how long a server that is busy, restarting or without its database is waited for.
const retryTime = 2 * time.Minute

// maxAnswer is far more than any review takes.
const maxAnswer = 256 << 20

func (c *Client) send(ctx context.Context, method, path string, query url.Values, body []byte) ([]byte, error) {
	var packed bytes.Buffer
	if body != nil {
		// The level is valid, and a write to memory cannot fail.
		packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
		_, _ = packer.Write(body)
		_ = packer.Close()
	}
	started := time.Now()
	for attempt := 1; ; attempt++ {
		answer, pause, err := c.try(ctx, method, c.address(path, query), packed.Bytes())
		// A server that cannot be reached at all is more likely mistyped than restarting.
		_, answered := errors.AsType[*Refusal](err)
		if pause == 0 || time.Since(started)+pause > retryTime || !answered && attempt == 3 {
			return answer, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (c *Client) address(path string, query url.Values) string {
	all := url.Values{}
	for name, values := range query {
		for _, value := range values {
			if value != "" {
				all.Add(name, value)
			}
		}
	}
	if c.repository != "" {
		all.Set("repository", c.repository)
	}
	return strings.TrimSuffix(strings.TrimSuffix(c.base.String(), "/")+"/api/v1"+path+"?"+all.Encode(), "?")
}

// try sends a request once. It returns a pause if the request is safe to repeat, and may work after that long.
func (c *Client) try(ctx context.Context, method, address string, packed []byte) (answer []byte, pause time.Duration, err error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(packed))
	if err != nil {
		return nil, 0, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Septet-Origin", text.Visible(c.origin))
	if len(packed) > 0 {
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Content-Encoding", "gzip")
	}
	response, err := c.http.Do(request)
	if err == nil {
		defer response.Body.Close()
		answer, err = io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	}
	if err != nil {
		failure, isNetwork := errors.AsType[*net.OpError](err)
		neverSent := isNetwork && failure.Op == "dial"
		if neverSent || method == http.MethodGet || strings.HasSuffix(request.URL.Path, conversationsPath) {
			pause = time.Second
		}
		return nil, pause, problem.InFile(
			c.base.String(),
			cmp.Or(errors.Unwrap(err), err).Error(),
			"check the address, and that the server is running")

	}
	if response.StatusCode < 300 {
		return answer, 0, nil
	}
	if response.StatusCode == http.StatusTooManyRequests || response.StatusCode == http.StatusServiceUnavailable {
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // without one, a second
		pause = time.Duration(min(max(seconds, 1), 3600)) * time.Second
	}
	var refusal struct{ Error struct{ Cause, Hint string } }
	err = json.Unmarshal(answer, &refusal)
	fault := problem.New(refusal.Error.Cause, refusal.Error.Hint)
	if err != nil || fault.Cause == "" {
		fault = problem.InFile(
			c.base.String(),
			"it answered "+response.Status,
			"check that this is the address of a team's septet serve")

	}
	return nil, pause, &Refusal{fault, response.StatusCode}
}
