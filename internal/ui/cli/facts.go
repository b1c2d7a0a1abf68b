package cli

import (
	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/ui/report"
)

func newFacts(proj *project.Project) *cobra.Command {
	format := oneOf("text", "json")
	cmd := &cobra.Command{
		Use:   "facts [PATH…]",
		Short: "Show what Septet reads in files",
		Long: `Show the tools, prompts, grants and other facts that policies are given.
The exit code is 3 if an agent file could not be read.`,
		Example: "  septet facts .claude/\n  septet facts tools.json --format json",
		RunE: func(cmd *cobra.Command, paths []string) error {
			progress := newProgressLine()
			c, err := review.Facts(cmd.Context(), proj, paths, progress.counting(filesRead))
			progress.erase()
			if err != nil {
				return err
			}
			if format.value == "json" {
				err = writeFactsAsJSON(cmd, c)
			} else {
				err = report.Facts(cmd.OutOrStdout(), c, layout(cmd))
			}
			if err == nil && len(c.Coverage.Unread()) > 0 {
				return exitIncomplete
			}
			return err
		},
	}
	cmd.Flags().Var(format, "format", "json gives every field")
	return cmd
}

func writeFactsAsJSON(cmd *cobra.Command, c *fact.Change) error {
	facts := []fact.Fact{}
	for _, pair := range c.Pairs {
		facts = append(facts, pair.Now)
	}
	for _, skip := range c.Coverage.Unread() {
		report.Error(cmd.ErrOrStderr(), &text.Error{File: skip.File, Line: skip.Line, Cause: skip.Reason, Hint: skip.Hint})
	}
	return report.JSON(cmd.OutOrStdout(), facts)
}
