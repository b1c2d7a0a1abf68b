package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review"
)

// remark is an entry in a format that is only a list. Such a list reads as a
// pass when it is empty, so whatever was not read is an entry too.
type remark struct {
	finding.Finding
	review.Places
	// kind is the severity, "advisory", "incomplete", "ignored" or "deferred".
	kind string
}

const (
	advisory   = "advisory"
	incomplete = "incomplete"
	ignored    = "ignored"
	deferred   = "deferred"
	// longestRemark keeps a finding within what every platform takes.
	longestRemark = 1000
)

// levels are what each kind of remark is called in SARIF, in an annotation and in Code Quality.
var levels = map[string]struct{ sarif, annotation, quality string }{
	"blocker":    {"error", "error", "blocker"},
	"must-fix":   {"error", "error", "critical"},
	incomplete:   {"error", "error", "critical"},
	"should-fix": {"warning", "warning", "major"},
	"nit":        {"note", "notice", "minor"},
	advisory:     {"note", "notice", "info"},
	ignored:      {"note", "notice", "info"},
	deferred:     {"note", "notice", "info"},
}

func remarksOf(r *review.Result) (remarks []remark) {
	for _, answer := range r.Excused() {
		remarks = append(remarks, excusedRemark(r, answer))
	}
	for _, u := range r.Unread() {
		remarks = append(remarks, unreadRemark(r, u))
	}
	for i, f := range slices.Concat(r.Findings, r.Advisory) {
		m := remark{f, r.Places[f.Fingerprint], f.Severity.String()}
		if f.Old {
			m.Issue += fmt.Sprintf(" (see %s:%d on %s)", f.File, f.Line, r.Base)
		}
		if i >= len(r.Findings) {
			m.kind = advisory
			m.Issue = fmt.Sprintf("advisory %s, which does not count: %s", f.Severity, m.Issue)
		}
		remarks = append(remarks, m)
	}
	return remarks
}

func excusedRemark(r *review.Result, answer gate.Answer) remark {
	f, d := answer.Finding, answer.Decision
	kind := ignored
	if d.Action == gate.Defer {
		kind = deferred
	}
	f.Issue = fmt.Sprintf("%s by this change, in %s (%s): %s %s",
		kind, fileLine(d.File, d.Line), text.Clip(d.Reason, 300), f.Severity, issueWithAlike(f))
	f.Edits = nil
	return remark{f, r.Places[f.Fingerprint], kind}
}

func unreadRemark(r *review.Result, u review.Unread) remark {
	f := finding.Finding{
		Policy: "review_incomplete", Fingerprint: u.Fingerprint, Issue: "this file was not read: " + u.Reason,
		Reason: "Septet passes nothing that it did not read.", Recommendation: cmp.Or(u.Hint, "Remove the cause, and review again."),
	}
	at := review.Place{File: u.File, Span: text.Span{Line: u.Line}}
	if u.Reviewer != "" {
		// The fault is in no file, but an entry without one is dropped.
		f.Issue = "the " + u.Reviewer + " reviewer could not finish: " + u.Reason
		at.File = config.FileName
		if len(r.Coverage.Read) > 0 {
			at.File = r.Coverage.Read[0]
		}
	}
	return remark{f, review.Places{Exact: at, Reviewed: at, Pushed: at}, incomplete}
}

// oneLine makes reviewed text short and inert, for a field that is shown as it is.
func oneLine(s string) string {
	return text.Clip(text.Visible(text.Clip(s, longestRemark)), longestRemark)
}
