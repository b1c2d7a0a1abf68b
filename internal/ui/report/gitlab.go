package report

import (
	"io"

	"github.com/septet/septet/internal/review"
)

// CodeQuality writes the report that GitLab shows in a merge request.
func CodeQuality(w io.Writer, r *review.Result) error {
	issues := []object{}
	for _, m := range remarksOf(r) {
		issues = append(issues, object{
			"description": oneLine(m.Issue + ". Fix: " + m.Recommendation), "check_name": m.Policy,
			"fingerprint": m.Fingerprint, "severity": levels[m.kind].quality,
			"location": object{"path": m.Reviewed.File, "lines": object{"begin": max(m.Reviewed.Line, 1)}},
		})
	}
	return JSON(w, issues)
}
