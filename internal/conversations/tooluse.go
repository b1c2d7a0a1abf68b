package conversations

import (
	"context"
	"fmt"
	"slices"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/trend"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
)

// DescribeUse says how often each of some tools is called in some logs, and what goes wrong with it.
func DescribeUse(ctx context.Context, proj *project.Project, c *config.Config, logs, tools []string) (notes []string, err error) {
	if len(tools) == 0 {
		return nil, nil
	}
	counts, err := Count(ctx, proj, Counting{Request: Request{Paths: logs}, Setup: Setup{Config: c}})
	if err != nil {
		return nil, err
	}
	counts.Pool("all")
	all, report := counts.Groups["all"], counts.Report("", nil, counts.SummaryOf)
	for _, tool := range tools {
		calls := all.Chances[rules.PerCall+tool]
		if calls.Count == 0 {
			notes = append(notes, fmt.Sprintf("%s is never called in these logs", tool))
			continue
		}
		note := fmt.Sprintf("%s is called %s, in %s of %s", tool, text.Count(int(calls.Sum), "time"),
			text.Number(calls.Count), text.Count(all.Conversations(), "conversation"))
		own := slices.DeleteFunc(slices.Clone(report.Problems), func(p *trend.Problem) bool { return p.Tool != tool })
		const few = 3
		for _, p := range own[:min(len(own), few)] {
			note += fmt.Sprintf("; %s (%s)", p.Title, text.Count(p.Rates[0].Count, "time"))
		}
		if len(own) == 0 {
			note += ", with no problem"
		}
		notes = append(notes, note)
	}
	return notes, nil
}
