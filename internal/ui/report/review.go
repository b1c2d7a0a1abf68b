package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/review/change"
	"github.com/septet/septet/internal/review/fact"
)

// Review writes the plan, the findings, the verdict and the coverage.
func Review(w io.Writer, r *review.Result, options Options) error {
	t := newTerminal(w, options)
	printReview(t, r)
	if r.State != "" && !r.Audit {
		var ending string
		switch {
		case r.State == gate.AwaitingApproval:
			ending = ": septet gate approve " + r.Proposal
		case r.State == gate.Approved && r.Verdict != gate.Ready:
			ending = ", but no longer passes"
		}
		t.printf("proposal %s is %s%s", r.Proposal, r.State, ending)
	}
	return t.flush()
}

func printReview(t *terminal, r *review.Result) {
	printIgnoredHere(t, r)
	printDeferrals(t, r, true)
	if r.Inventory != nil {
		printInventory(t, r.Inventory)
	}
	printNoteBlock(t, r.Notes)
	if r.Audit {
		printInventory(t, r.Plan)
	} else {
		printPlan(t, r)
	}
	printFindings(t, r.Findings, r.Base, "")
	printFindings(t, r.Advisory, r.Base, "advisory ")
	printUnread(t, r.Coverage)
	failures := map[string][]string{}
	for _, review := range r.Reviews {
		if len(review.Errors) > 0 {
			failures[review.Agent] = review.Errors
		}
	}
	printFailures(t, failures)
	if len(failures) > 0 {
		t.printf("")
	}
	printNotRun(t, r)
	printDeferrals(t, r, false)
	printNoteBlock(t, decisionsOn(r, t.Verbose))
	printVerdict(t, r)
	printCoverage(t, r.Coverage)
	printNotShown(t, r)
	printReading(t, r.Reading)
	printEvalsOfChange(t, r.Evals)
}

func printUnread(t *terminal, coverage fact.Coverage) {
	for i, gap := range coverage.Gaps {
		if i == detailsPerStep && !t.Verbose {
			t.labelled(bold, "note:", "and %d more (--verbose)", len(coverage.Gaps)-i)
			break
		}
		t.labelled(bold, "note:", "%s:%d has %s; the rest of the file was read", gap.File, gap.Line, gap.Reason)
	}
	if len(coverage.Gaps) > 0 {
		t.printf("")
	}
	for _, skip := range coverage.Unread() {
		t.labelled(boldYellow, "not read:", "%s", t.paint(bold, skip.Reason))
		t.printf("  %s %s", t.paint(blue, "-->"), strings.TrimSuffix(fileLine(skip.File, skip.Line), ":0"))
		if skip.Hint != "" {
			t.printf("   %s fix: %s", t.paint(blue, "="), skip.Hint)
		}
		t.printf("")
	}
}

// printNotRun groups the checks by what they want.
func printNotRun(t *terminal, r *review.Result) {
	policies := map[string][]string{}
	for _, review := range r.Reviews {
		for _, check := range review.NotRun {
			policies[check.Wants] = append(policies[check.Wants], check.Policy)
		}
	}
	for _, wants := range slices.Sorted(maps.Keys(policies)) {
		t.labelled(bold, "not run:", "%s: %s", strings.Join(policies[wants], ", "), wants)
	}
	if len(policies) > 0 {
		t.printf("")
	}
}

// printNoteBlock writes notes, and an empty line after them if there are any.
func printNoteBlock(t *terminal, notes []string) {
	printNotes(t, notes, "")
	if len(notes) > 0 {
		t.printf("")
	}
}

// groundsOf says in a few words why the verdict is what it is.
func groundsOf(r *review.Result) (summary string, colour style) {
	counts := map[finding.Severity]int{}
	for _, f := range r.Findings {
		counts[f.Severity]++
	}
	needs := func(severity finding.Severity) string {
		n := counts[severity]
		delete(counts, severity)
		if n == 1 {
			return text.Count(n, severity.String()) + " needs a fix"
		}
		return text.Count(n, severity.String()) + " need a fix"
	}
	switch r.Verdict {
	case gate.Denied:
		colour, summary = red, needs(finding.Blocker)
	case gate.Held:
		colour, summary = yellow, needs(finding.MustFix)
	case gate.Incomplete:
		colour, summary = yellow, "a reviewer could not finish"
		if unread := len(r.Coverage.Unread()) - len(r.Accepted); unread > 0 {
			summary = text.Count(unread, "agent file") + " could not be read"
		}
	default:
		colour, summary = green, "for a person to decide"
	}
	var others []string
	for _, severity := range slices.Backward(slices.Sorted(maps.Keys(counts))) {
		others = append(others, text.Count(counts[severity], severity.String()))
	}
	if len(others) > 0 && r.Verdict == gate.Ready {
		summary += ", with " + strings.Join(others, " and ")
	} else if len(others) > 0 {
		summary += " (also " + strings.Join(others, ", ") + ")"
	}
	return summary, colour
}

func printVerdict(t *terminal, r *review.Result) {
	summary, colour := groundsOf(r)
	t.labelled(bold+";"+colour, string(r.Verdict)+":", "%s", t.paint(bold, summary))
	printReviewers(t, r)
}

func printReviewers(t *terminal, r *review.Result) {
	byStatus := map[string][]string{}
	for _, review := range r.Reviews {
		byStatus[review.Status] = append(byStatus[review.Status], strings.TrimSuffix(review.Agent, "-reviewer"))
	}
	var parts []string
	for _, status := range []string{finding.Fail, finding.Error, finding.Pass} {
		if names := byStatus[status]; len(names) == len(r.Reviews) {
			parts = append(parts, fmt.Sprintf("all %d %s", len(names), status))
		} else if len(names) > 0 {
			parts = append(parts, strings.Join(names, ", ")+" "+status)
		}
	}
	t.printf("reviewers: %s", strings.Join(parts, "; "))
}

// unopened are the reasons for which a file is not even searched for secrets.
var unopened = []string{change.Excluded, change.Binary, change.Submodule, change.Link, change.Installed, change.Absent}

func printCoverage(t *terminal, coverage fact.Coverage) {
	searched, skipped := map[string]int{}, map[string]int{}
	for _, skip := range coverage.Skipped {
		switch {
		case skip.Unread:
			skipped["unreadable"]++
		case slices.Contains(unopened, skip.Reason):
			skipped[skip.Reason]++
		default:
			searched[strings.Replace(skip.Reason, change.NotAgent, "other", 1)]++
		}
	}
	line := text.Count(len(coverage.Read), "agent file") + " read"
	if len(coverage.Skipped) > 0 {
		line += fmt.Sprintf(", %s skipped", number(len(coverage.Skipped)))
		var groups []string
		if len(searched) > 0 {
			groups = append(groups, tally(searched)+" (searched for secrets)")
		}
		if len(skipped) > 0 {
			groups = append(groups, tally(skipped))
		}
		line += ": " + strings.Join(groups, "; ")
	}
	t.printf("%s", line)
	if t.Verbose {
		for _, file := range coverage.Read {
			t.printf("  read     %s", file)
		}
		for _, skip := range coverage.Skipped {
			t.printf("  skipped  %s: %s", skip.File, skip.Reason)
		}
	}
}

func tally(counts map[string]int) string {
	reasons := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	for i, reason := range reasons {
		reasons[i] = number(counts[reason]) + " " + reason
	}
	return strings.Join(reasons, ", ")
}

func printNotShown(t *terminal, r *review.Result) {
	var parts []string
	add := func(n int, description string) {
		if n > 0 {
			parts = append(parts, description)
		}
	}
	hidden := r.NotShown
	add(hidden.Nits, text.Count(hidden.Nits, "more nit")+" (max_nits)")
	ignored := len(slices.DeleteFunc(slices.Clone(r.Settled), func(answer gate.Answer) bool {
		return answer.Decision.Action != gate.Ignore || answer.Decision.InChange
	}))
	add(ignored, fmt.Sprintf("%d ignored (--verbose)", ignored))
	add(hidden.PreExisting, fmt.Sprintf("%d pre-existing (--all)", hidden.PreExisting))
	add(hidden.Fixed, fmt.Sprintf("%d fixed by this change", hidden.Fixed))
	add(hidden.Unknown, text.Count(hidden.Unknown, "check")+" skipped for an unknown value")
	if len(parts) > 0 {
		t.printf("not shown: %s", strings.Join(parts, ", "))
	}
}
