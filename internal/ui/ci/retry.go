package ci

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/problem"
)

const (
	mostWaiting  = 15 * time.Minute
	mostAttempts = 6
	callTimeout  = time.Minute
)

// retryTransport waits out rate limits and repeats failed reads, within one allowance of time for the whole run.
type retryTransport struct {
	log  io.Writer
	left time.Duration
}

// wait sleeps and says so in the log, or fails if that would overdraw the allowance.
func (t *retryTransport) wait(ctx context.Context, d time.Duration, what string) error {
	if d > t.left {
		return problem.New(fmt.Sprintf("%s would take %v more, which is too long to wait", what, d), "run the job again later")
	}
	t.left -= d
	fmt.Fprintf(t.log, "septet: waiting %v for %s\n", d, what)
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t *retryTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	for attempt := 1; ; attempt++ {
		response, body, err := exchange(request)
		if err != nil {
			return nil, err
		}
		delay, what := limitIn(response, body, attempt), "GitHub's rate limit"
		// A write that failed like this may have happened all the same, so only a read is repeated. Septet only reads through GraphQL.
		const mostAfterErrors = 3
		isRead := request.Method == http.MethodGet || strings.HasSuffix(request.URL.Path, "/graphql")
		if delay == 0 && isRead && response.StatusCode >= 500 && attempt < mostAfterErrors {
			delay, what = time.Duration(attempt)*time.Second, "GitHub to recover"
		}
		switch {
		case delay == 0:
			return response, nil
		case attempt == mostAttempts:
			return nil, problem.New("GitHub's rate limit did not lift", "run the job again later")
		}
		if err := t.wait(request.Context(), delay, what); err != nil {
			return nil, err
		}
	}
}

// exchange sends a copy of the request, and reads the whole answer.
func exchange(request *http.Request) (response *http.Response, body []byte, err error) {
	ctx, cancel := context.WithTimeout(request.Context(), callTimeout)
	defer cancel()
	request = request.Clone(ctx)
	if request.GetBody != nil {
		if request.Body, err = request.GetBody(); err != nil {
			return nil, nil, err
		}
	}
	if response, err = http.DefaultTransport.RoundTrip(request); err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, body, err
}

// limitIn returns how long an answer says to wait, in the order that GitHub's documentation gives, or 0.
func limitIn(response *http.Response, body []byte, attempt int) time.Duration {
	header, status := response.Header, response.StatusCode
	isRefused := status == http.StatusForbidden || status == http.StatusTooManyRequests ||
		status == http.StatusOK && bytes.Contains(body, []byte(`"type":"RATE_LIMIT`)) // as GraphQL does it
	if !isRefused {
		return 0
	}
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(max(seconds, 1)) * time.Second
	}
	if reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && header.Get("X-Ratelimit-Remaining") == "0" {
		now, err := http.ParseTime(header.Get("Date")) // the runner's clock may be off
		if err != nil {
			now = time.Now()
		}
		return max(time.Unix(reset, 0).Sub(now).Round(time.Second), time.Second)
	}
	if status != http.StatusForbidden || bytes.Contains(bytes.ToLower(body), []byte("rate limit")) {
		return time.Minute << (attempt - 1)
	}
	return 0
}
