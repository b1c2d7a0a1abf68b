package report

import (
	"cmp"
	"fmt"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review"
)

// printDeferrals writes either the deferrals that come with the change or the older ones.
// The first kind head the report, since the approver is asked to accept them too.
func printDeferrals(t *terminal, r *review.Result, inChange bool) {
	for _, answer := range r.Settled {
		if d, f := answer.Decision, answer.Finding; d.Action == gate.Defer && d.InChange == inChange {
			t.labelled(boldYellow, "deferred"+onlyIf(inChange, " by this change")+":", "%s[%s] %s", f.Severity, f.Policy, f.Issue)
			t.printf("  %s %s", t.paint(blue, "-->"), place(f.Label, r.Base))
			t.printf("   %s by %s, %s\n", t.paint(blue, "="), d.File, joinPresent(": ", expiry(d.Expires), text.Clip(d.Reason, 300)))
		}
	}
}

// printIgnoredHere writes what the change itself ignores.
func printIgnoredHere(t *terminal, r *review.Result) {
	for _, answer := range r.Excused() {
		if d, f := answer.Decision, answer.Finding; d.Action == gate.Ignore {
			t.labelled(boldYellow, "ignored by this change:", "%s[%s] %s", f.Severity, f.Policy, issueWithAlike(f))
			t.printf("  %s %s", t.paint(blue, "-->"), place(f.Label, r.Base))
			t.printf("   %s by %s: %s\n", t.paint(blue, "="), fileLine(d.File, d.Line), text.Clip(d.Reason, 300))
		}
	}
}

func issueWithAlike(f finding.Finding) string {
	return f.Issue + onlyIf(f.Alike > 0, fmt.Sprintf(" (and %d more with the same cause)", f.Alike))
}

func expiry(date string) string {
	if date == "" {
		return "with no expiry"
	}
	return "until " + date
}

func decisionsOn(r *review.Result, withIgnored bool) (lines []string) {
	for _, answer := range r.Settled {
		f := answer.Finding
		if withIgnored && answer.Decision.Action == gate.Ignore && !answer.Decision.InChange {
			lines = append(lines, fmt.Sprintf("%s:%d is ignored: %s (%s)", f.File, f.Line, f.Issue, answer.Decision.Reason))
		}
	}
	for _, answer := range r.Settled {
		if f, d := answer.Finding, answer.Decision; d.Action == gate.Overturn {
			lines = append(lines, fmt.Sprintf("%s overturned %s[%s] at %s:%d: %s",
				deciderOf(d), f.Severity, f.Policy, f.File, f.Line, text.Clip(d.Reason, 300)))
		}
	}
	for _, d := range r.Accepted {
		lines = append(lines, fmt.Sprintf("%s accepted %s unread: %s", deciderOf(d), d.File, text.Clip(d.Reason, 300)))
	}
	for _, o := range r.Refused {
		lines = append(lines, fmt.Sprintf("%s did not overturn %s: %s", o.By, cmp.Or(o.Fingerprint, "anything"), o.Refusal))
	}
	for _, answer := range r.Void {
		lines = append(lines, fmt.Sprintf("%s:%d does not %s %s: %s",
			answer.Decision.File, answer.Decision.Line, answer.Decision.Action, answer.Finding.Fingerprint, answer.Void))
	}
	for _, unused := range r.Unused {
		lines = append(lines, fmt.Sprintf("%s:%d: the entry for %s is unused: no finding has that fingerprint now",
			unused.File, unused.Line, unused.Fingerprint))
	}
	return lines
}

func deciderOf(d gate.Decision) string {
	return d.By + onlyIf(d.Solo, " (an author, as the owner of a solo project)")
}
