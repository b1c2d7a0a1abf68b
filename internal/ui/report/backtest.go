package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review"
)

var pastColours = map[gate.Verdict]style{
	gate.Denied: red, gate.Held: yellow, gate.Incomplete: yellow, gate.Ready: green, review.NotReviewed: red,
}

// Backtest writes the totals, then each commit that the gate would have stopped.
func Backtest(w io.Writer, b *review.BacktestResult, options Options) error {
	t := newTerminal(w, options)
	if len(b.Commits) == 0 {
		t.printf("The range holds no commits.")
		return t.flush()
	}
	printPastVerdicts(t, b)
	printPastPolicies(t, b)
	listed := slices.DeleteFunc(slices.Clone(b.Commits), func(c review.PastCommit) bool {
		return c.Verdict == gate.Ready && (!t.Verbose || len(c.Findings) == 0)
	})
	for _, commit := range listed {
		printPastCommit(t, commit)
	}
	example := "COMMIT"
	if i := slices.IndexFunc(listed, func(c review.PastCommit) bool { return c.Verdict != review.NotReviewed }); i >= 0 {
		example = listed[i].Commit[:7]
	}
	t.printf("\nto see one in full: septet review %s (with the configuration of its time)", example)
	if !t.Verbose && len(b.Policies) > 0 {
		t.printf("to list every finding: add --verbose")
	}
	return t.flush()
}

func printPastVerdicts(t *terminal, b *review.BacktestResult) {
	touched := 0
	for _, commit := range b.Commits {
		if commit.AgentFiles > 0 {
			touched++
		}
	}
	t.printf("%s\n", t.paintf(bold, "%s, %s touched the agent", text.Count(len(b.Commits), "commit"), number(touched)))
	for _, verdict := range review.BacktestVerdicts {
		if n := b.Verdicts[verdict]; n > 0 || verdict != review.NotReviewed {
			share := fmt.Sprintf("%5.1f%%", 100*float64(n)/float64(len(b.Commits)))
			t.printf("  %s %5d  %s", t.paint(pastColours[verdict], pad(string(verdict), len(gate.Incomplete))), n, share)
		}
	}
}

func printPastPolicies(t *terminal, b *review.BacktestResult) {
	if len(b.Policies) == 0 {
		t.printf("\nNo findings.")
		return
	}
	reviewerWidth, policyWidth := len("reviewer"), len("policy")
	for _, p := range b.Policies {
		reviewerWidth = max(reviewerWidth, width(p.Reviewer))
		policyWidth = max(policyWidth, width(p.Policy))
	}
	row := func(reviewer, policy string, cell func(finding.Severity) string, commits string) string {
		cells := []string{pad(reviewer, reviewerWidth), pad(policy, policyWidth)}
		for severity := finding.Blocker; severity >= finding.Nit; severity-- {
			cells = append(cells, fmt.Sprintf("%*s", len(severity.String()), cell(severity)))
		}
		return fmt.Sprintf("  %s  %7s", strings.Join(cells, "  "), commits)
	}
	t.styled("\n", faint, row("reviewer", "policy", finding.Severity.String, "commits"))
	for _, p := range b.Policies {
		t.printf("%s", row(p.Reviewer, p.Policy, func(severity finding.Severity) string {
			if n := p.Severities[severity]; n > 0 {
				return strconv.Itoa(n)
			}
			return "-"
		}, strconv.Itoa(p.Commits)))
	}
	hidden := 0
	for _, commit := range b.Commits {
		hidden += commit.HiddenNits
	}
	if hidden > 0 {
		t.printf("  not counted: %s (max_nits)", text.Count(hidden, "more nit"))
	}
}

func printPastCommit(t *terminal, c review.PastCommit) {
	verdict := string(c.Verdict) + ":"
	t.printf("\n%s %s %s", t.paint(bold+";"+pastColours[c.Verdict], verdict),
		t.paint(bold, c.Commit[:7]), t.fit(c.Subject, t.Width-len(verdict)-9))
	for _, f := range c.Findings {
		if t.Verbose || f.Severity >= finding.MustFix {
			t.printf("  %s[%s] %s:%d: %s", t.paint(severityColours[f.Severity], f.Severity.String()), f.Policy, f.File, f.Line, f.Issue)
		}
	}
	if c.Error != "" {
		t.printf("  not reviewed: %s", c.Error)
	}
}
