package web

import (
	"cmp"
	"context"
	"net/http"
	"runtime/metrics"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

func healthy(c *call) error {
	_, _ = c.w.Write([]byte("ok\n")) // the reader may have left
	return nil
}

func ready(c *call) error {
	ctx, cancel := context.WithTimeout(c.ctx, 3*time.Second)
	defer cancel()
	if _, err := c.backend.HasTokens(ctx); err != nil {
		c.Log.Error("not ready", "error", err)
		return refusal(http.StatusServiceUnavailable, "the server cannot reach its database", "try again shortly")
	}
	return healthy(c)
}

// loggedResponse is a response, with what the log says of it.
type loggedResponse struct {
	http.ResponseWriter
	status            int
	token, repository string
}

func (l *loggedResponse) WriteHeader(status int) {
	l.status = status
	l.ResponseWriter.WriteHeader(status)
}

func (l *loggedResponse) Unwrap() http.ResponseWriter { return l.ResponseWriter }

// monitor counts and logs a team's requests. Of what a caller wrote it keeps
// nothing: a request is named by its route, and not by its path or its query.
func (s *Server) monitor(next http.Handler) http.Handler {
	if !s.backend.IsTeam() {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		started := time.Now()
		response := &loggedResponse{ResponseWriter: w, status: http.StatusOK}
		next.ServeHTTP(response, r)
		took := time.Since(started)
		route := cmp.Or(r.Pattern, "/")
		s.requests.WithLabelValues(route, strconv.Itoa(response.status)).Inc()
		s.latency.WithLabelValues(route).Observe(took.Seconds())
		if !isProbe(r.URL.Path) || response.status != http.StatusOK {
			s.Log.Info("request", "route", route, "status", response.status, "ms", took.Milliseconds(),
				"token", response.token, "repository", response.repository, "from", r.RemoteAddr)
		}
	})
}

// traffic counts what this copy of the server has answered, by route.
type traffic struct {
	requests *prometheus.CounterVec
	latency  *prometheus.HistogramVec
}

func newTraffic() traffic {
	return traffic{
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "septet_requests_total", Help: "Requests that this copy has answered.",
		}, []string{"route", "status"}),
		latency: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "septet_request_duration_seconds", Help: "How long they took.",
			Buckets: []float64{.005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10, 60},
		}, []string{"route"}),
	}
}

// getMetrics answers Prometheus. No label names a repository or a person, so any token may read the metrics.
func getMetrics(c *call) error {
	backlogs, err := c.backend.Jobs.Backlogs(c.ctx)
	if err != nil {
		return err
	}
	jobs := prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "septet_jobs", Help: "Unfinished jobs, over all copies."},
		[]string{"kind", "state"})
	for _, b := range backlogs {
		counts := map[string]int{"waiting": b.Waiting, "running": b.Running, "retrying": b.Retrying, "abandoned": b.Abandoned}
		for state, count := range counts {
			jobs.WithLabelValues(b.Kind, state).Set(float64(count))
		}
	}
	memory := prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "septet_memory_bytes", Help: "Memory that this copy's runtime holds.",
	}, heldMemory)
	// The gauges are measured afresh for each request, so each request has its own registry.
	registry := prometheus.NewRegistry()
	registry.MustRegister(c.requests, c.latency, jobs, memory)
	promhttp.HandlerFor(registry, promhttp.HandlerOpts{DisableCompression: true}).ServeHTTP(c.w, c.r)
	return nil
}

func heldMemory() float64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return float64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}
