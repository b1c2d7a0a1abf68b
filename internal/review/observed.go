package review

import (
	"context"
	"slices"

	"github.com/septet/septet/internal/conversations"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/fact"
)

// observe prices a change on a team's own logs, and notes how the tools that it alters are used there.
func (t *Target) observe(ctx context.Context, settings *config.Config, c *fact.Change, logs []string) error {
	observed, note, err := conversations.MeasureUsage(ctx, settings, logs)
	if err != nil {
		return err
	}
	observed.Apply(c, settings)
	var tools []string
	for _, pair := range c.Pairs {
		if was, isTool := pair.Was.(*fact.Tool); isTool && !slices.Contains(tools, was.Name) {
			tools = append(tools, was.Name)
		}
	}
	uses, err := conversations.DescribeUse(ctx, t.Project, settings, logs, tools)
	t.Notes = slices.Concat(t.Notes, []string{note}, uses)
	return err
}
