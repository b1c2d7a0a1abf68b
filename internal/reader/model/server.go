package model

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"net"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/reader/model/call"
)

const (
	maxAttempts = 4
	maxWait     = time.Minute
)

// server is a model behind an HTTP API.
type server struct {
	provider provider
	endpoint call.Endpoint
	url      *url.URL
	// dialect is what the server was last seen to accept.
	dialect   atomic.Pointer[call.Dialect]
	firstWait time.Duration
}

func openServer(p provider, model, flagURL string, user userFile) (*server, error) {
	saved := p.account(user)
	address := tidyURL(cmp.Or(flagURL, variable(p.urlVariable), saved.BaseURL, p.baseURL))
	parsed, err := url.Parse(address)
	// The address is not quoted, as it may hold a password.
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" || strings.ContainsAny(address, "?#") {
		return nil, problem.New(
			"the base URL for "+p.name+" must start with http:// or https://, name a host and have no query",
			"correct the flag or "+p.urlVariable+orInUserFile(p.name+".base_url"))

	}
	to := call.Endpoint{Model: model, BaseURL: address + "/", Client: newClient()}
	to.Key = cmp.Or(variable(p.keyVariable), variable(p.tokenVariable))
	// A key saved beside an address belongs to that address and to no other.
	if saved.Key != "" && (tidyURL(saved.BaseURL) == address || saved.BaseURL == "" && to.Key == "") {
		to.Key = strings.TrimSpace(saved.Key)
	}
	s := &server{provider: p, endpoint: to, url: parsed, firstWait: time.Second}
	isKey := to.Key != "" && to.Key != variable(p.tokenVariable)
	s.endpoint.KeyHeader = isKey && !s.isProvidersOwn()
	s.dialect.Store(&p.otherDialect)
	if s.isProvidersOwn() {
		s.dialect.Store(&p.ownDialect)
	}
	return s, nil
}

func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

func tidyURL(address string) string { return strings.TrimRight(strings.TrimSpace(address), "/") }

func (s *server) name() string { return s.provider.name + "/" + s.endpoint.Model }

// address is the base URL as it may be shown.
func (s *server) address() string {
	return secret.Mask(s.url.Scheme + "://" + s.url.Host + s.url.EscapedPath())
}

func (s *server) isProvidersOwn() bool { return s.endpoint.BaseURL == s.provider.baseURL+"/" }

func (s *server) location() string {
	if s.isProvidersOwn() {
		return ""
	}
	return s.address()
}

func (s *server) isLocal() bool {
	ip := net.ParseIP(s.url.Hostname())
	return strings.EqualFold(s.url.Hostname(), "localhost") || ip.IsLoopback() || ip.IsUnspecified()
}

func (s *server) ready() error {
	switch {
	case s.endpoint.Key == "" && s.isProvidersOwn():
		return problem.New(s.name()+" needs an API key", s.keyHint())
	case strings.ContainsFunc(s.endpoint.Key, func(r rune) bool { return r < ' ' || r > '~' }):
		return problem.New("the API key for "+s.name()+" holds a line break or another stray character", s.keyHint())
	}
	return nil
}

func (s *server) keyHint() string {
	return "set " + s.provider.keyVariable + orInUserFile(s.provider.name+".api_key")
}

// ask retries by itself, because the SDKs retry a spent quota, and one of them
// sleeps through a Retry-After of any length.
func (s *server) ask(ctx context.Context, request Request) (Reply, error) {
	request.Schema = inRequiredOrder(request.Schema)
	dialect := *s.dialect.Load()
	tried := map[call.Dialect]bool{dialect: true}
	attempt := 1 // trying a plainer dialect does not count as an attempt
	for {
		sent := inDialect(request, dialect)
		reply, ending, err := s.provider.ask(ctx, s.endpoint, dialect, sent)
		if err == nil {
			if len(tried) > 1 {
				s.dialect.Store(&dialect)
			}
			return reply, s.checkReply(sent, reply, ending)
		}
		rejected, _ := errors.AsType[*rejection](err)
		if plainer := adapt(dialect, sent, rejected); !tried[plainer] {
			dialect = plainer
			tried[plainer] = true
			continue
		}
		wait := s.firstWait<<(attempt-1) - rand.N(s.firstWait/4)
		if rejected != nil && rejected.wait >= 0 {
			wait = rejected.wait
		}
		if attempt == maxAttempts || !isTemporary(err) || !sleep(ctx, wait) {
			return reply, s.explain(err, attempt)
		}
		attempt++
	}
}

// sleep reports whether it waited. It does not begin a wait that is too long to be of use.
func sleep(ctx context.Context, wait time.Duration) bool {
	if deadline, ok := ctx.Deadline(); wait > maxWait || ok && wait > time.Until(deadline) {
		return false
	}
	select {
	case <-time.After(wait):
		return true
	case <-ctx.Done():
		return false
	}
}
