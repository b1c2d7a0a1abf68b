//go:build unix

package web_test

import (
	"net/http"
	"path/filepath"
	"testing"
)

func TestMetricsCountRequestsByRouteAndNameNoRepository(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	c := newTeamServer(p, filepath.Join(t.TempDir(), "team.db"))
	c.call(http.StatusOK, c.ci, http.MethodGet, "/api/v1/me", "")
	c.call(http.StatusUnauthorized, "unknown", http.MethodGet, "/api/v1/me", "")
	p.says(c.call(http.StatusOK, c.ci, http.MethodGet, "/metrics", ""),
		`septet_requests_total{route="GET /api/v1/me",status="200"} 1`,
		`septet_requests_total{route="GET /api/v1/me",status="401"} 1`,
		`septet_request_duration_seconds_bucket{route="GET /api/v1/me",le="60"} 2`,
		`septet_jobs{kind="scan",state="abandoned"} 0`,
		"\nseptet_memory_bytes ", "!"+shop)
}
