package web

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// limits keep the server within its memory, and one caller from crowding out the rest.
type limits struct {
	rate             rate.Limit
	requests, bodies chan struct{}

	mu      sync.Mutex
	buckets map[string]*rate.Limiter
}

const (
	maxRequests = 256
	// maxBodies is how many large requests are read at once.
	maxBodies  = 4
	maxBuckets = 10_000
)

func newLimits(perSecond float64) *limits {
	return &limits{
		rate:     rate.Limit(perSecond),
		requests: make(chan struct{}, maxRequests),
		bodies:   make(chan struct{}, maxBodies),
		buckets:  map[string]*rate.Limiter{},
	}
}

var (
	errBusy    = refusal(http.StatusServiceUnavailable, "the server is too busy", "nothing was stored; try again shortly")
	errTooFast = refusal(http.StatusTooManyRequests, "too many requests", "nothing was stored; try again shortly, and send more in each")
)

func (l *limits) enter() (leave func(), err error) {
	select {
	case l.requests <- struct{}{}:
		return func() { <-l.requests }, nil
	default:
		return nil, errBusy
	}
}

func (l *limits) takeBody(ctx context.Context) (done func(), err error) {
	select {
	case l.bodies <- struct{}{}:
		return func() { <-l.bodies }, nil
	case <-time.After(5 * time.Second):
	case <-ctx.Done():
	}
	return nil, errBusy
}

// spend counts a request against a person or a token.
func (l *limits) spend(who string) error { return l.take(who, l.rate, max(20, 2*int(l.rate))) }

// countFailure counts a failed sign-in against its address. Those who do sign in are not slowed by it.
func (l *limits) countFailure(r *http.Request) error {
	host, _, _ := net.SplitHostPort(r.RemoteAddr) // without one, all share a bucket
	return l.take(" "+host, 5, 100)
}

func (l *limits) take(who string, perSecond rate.Limit, burst int) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.buckets[who] == nil {
		if len(l.buckets) >= maxBuckets {
			clear(l.buckets)
		}
		l.buckets[who] = rate.NewLimiter(perSecond, burst)
	}
	if !l.buckets[who].Allow() {
		return errTooFast
	}
	return nil
}
