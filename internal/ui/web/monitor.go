package web

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"runtime/metrics"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/septet/septet/internal/base/text"
)

func healthy(c *call) error {
	_, _ = c.w.Write([]byte("ok\n")) // the reader may have left
	return nil
}

func ready(c *call) error {
	ctx, cancel := context.WithTimeout(c.r.Context(), 3*time.Second)
	defer cancel()
	if _, err := c.backend.HasTokens(ctx); err != nil {
		c.Log.Error("not ready", "error", err)
		return withStatus{http.StatusServiceUnavailable, &text.Error{Cause: "the server cannot reach its database", Hint: "try again shortly"}}
	}
	return healthy(c)
}

// exchange is a response, with what the log says of it.
type exchange struct {
	http.ResponseWriter
	status            int
	token, repository string
}

func (e *exchange) WriteHeader(status int) {
	e.status = status
	e.ResponseWriter.WriteHeader(status)
}

func (e *exchange) Unwrap() http.ResponseWriter { return e.ResponseWriter }

// monitor counts and logs a team's requests. Of what a caller wrote it keeps
// nothing: a request is named by its route, and not by its path or its query.
func (s *Server) monitor(next http.Handler) http.Handler {
	if !s.backend.IsTeam() {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		started, e := time.Now(), &exchange{ResponseWriter: w, status: http.StatusOK}
		next.ServeHTTP(e, r)
		route, took := cmp.Or(r.Pattern, "/"), time.Since(started)
		s.traffic.add(route, e.status, took)
		if !isProbe(r.URL.Path) || e.status != http.StatusOK {
			s.Log.Info("request", "route", route, "status", e.status, "ms", took.Milliseconds(), "token", e.token, "repository", e.repository, "from", r.RemoteAddr)
		}
	})
}

// latencyBounds are the buckets' upper ends, in seconds.
var latencyBounds = [...]float64{.005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10, 60}

// traffic is what this copy has answered, by route.
type traffic struct {
	mu     sync.Mutex
	routes map[string]*routeTraffic
}

type routeTraffic struct {
	statuses map[int]int
	within   [len(latencyBounds)]int
	count    int
	seconds  float64
}

func (t *traffic) add(route string, status int, took time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.routes[route] == nil {
		t.routes[route] = &routeTraffic{statuses: map[int]int{}}
	}
	r := t.routes[route]
	r.statuses[status]++
	r.count, r.seconds = r.count+1, r.seconds+took.Seconds()
	for i, bound := range latencyBounds {
		if took.Seconds() <= bound {
			r.within[i]++
		}
	}
}

func startFamily(w io.Writer, name, kind, help string) {
	fmt.Fprintf(w, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
}

func (t *traffic) write(w *strings.Builder) {
	t.mu.Lock()
	defer t.mu.Unlock()
	routes := slices.Sorted(maps.Keys(t.routes))
	startFamily(w, "septet_requests_total", "counter", "Requests that this copy has answered.")
	for _, route := range routes {
		for _, status := range slices.Sorted(maps.Keys(t.routes[route].statuses)) {
			fmt.Fprintf(w, "septet_requests_total{route=%q,status=\"%d\"} %d\n", route, status, t.routes[route].statuses[status])
		}
	}
	const latency = "septet_request_duration_seconds"
	startFamily(w, latency, "histogram", "How long they took.")
	for _, route := range routes {
		r := t.routes[route]
		for i, bound := range latencyBounds {
			fmt.Fprintf(w, "%s_bucket{route=%q,le=\"%g\"} %d\n", latency, route, bound, r.within[i])
		}
		fmt.Fprintf(w, "%s_bucket{route=%q,le=\"+Inf\"} %d\n%[1]s_sum{route=%[2]q} %[4]g\n%[1]s_count{route=%[2]q} %[3]d\n", latency, route, r.count, r.seconds)
	}
}

// getMetrics writes Prometheus's text format itself, since its library would slow the start of every command.
// No label names a repository or a person, so any token may read them.
func getMetrics(c *call) error {
	backlogs, err := c.backend.Jobs.Backlogs(c.r.Context())
	if err != nil {
		return err
	}
	var w strings.Builder
	c.traffic.write(&w)
	startFamily(&w, "septet_jobs", "gauge", "Unfinished jobs, over all copies.")
	for _, b := range backlogs {
		for i, state := range []string{"waiting", "running", "retrying", "abandoned"} {
			fmt.Fprintf(&w, "septet_jobs{kind=%q,state=%q} %d\n", b.Kind, state, []int{b.Waiting, b.Running, b.Retrying, b.Abandoned}[i])
		}
	}
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(memory)
	startFamily(&w, "septet_memory_bytes", "gauge", "Memory that this copy's runtime holds.")
	fmt.Fprintf(&w, "septet_memory_bytes %d\n", memory[0].Value.Uint64()-memory[1].Value.Uint64())
	c.w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = io.WriteString(c.w, w.String()) // the reader may have left
	return nil
}
