package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/septet/septet/internal/conversations/trend"
)

// ProblemsMarkdown writes a report to be posted or mailed.
func ProblemsMarkdown(w io.Writer, r *trend.Report, top int) error {
	var page strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&page, format+"\n", args...) }
	cell := func(s string) string { return strings.ReplaceAll(prose(s), "|", `\|`) }
	line("# The agent's problems\n\n%s.", prose(ProblemsHeadline(r)))
	shown, rest := chosen(r, top)
	if len(shown) > 0 {
		line("\n| | Problem | Status | Trend | Reach |\n|---|---|---|---|---|")
	}
	for i, p := range shown {
		line("| %d | %s | %s | %s | %s |", i+1, cell(p.Title), StandingOf(r, p), chartOf(p), ReachOf(p))
	}
	if len(r.Groups) > 1 {
		line("\n## The mean conversation\n")
		for _, m := range r.Measures {
			line("- %s: %s (%s)", MeasureName(m), strings.Join(MeansOf(m), " → "), m.Status)
		}
	}
	for i, p := range shown {
		line("\n## %d. %s\n", i+1, prose(p.Title))
		line("- Rate: %s", prose(RateOf(p)))
		line("- Id: `%s` (%s, %s)", p.ID, code(p.Rule), p.Severity)
		for _, example := range p.Examples {
			line("- Example: %s at %s", code(example.Evidence), code(turnPlace(example.File, example.Line, example.Turn)))
		}
		if p.Lesson != "" {
			line("- Lesson: %s", prose(p.Lesson))
		}
		for _, suspect := range p.Suspects {
			line("- Suspect: %s. %s", prose(describeSuspect(suspect)), code(suspect.Change))
		}
	}
	if rest != "" {
		line("\nNot shown: %s.", prose(rest))
	}
	for _, note := range r.Notes {
		line("\nNote: %s.", prose(note))
	}
	_, err := io.WriteString(w, page.String())
	return err
}
