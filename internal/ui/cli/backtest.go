package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/ui/report"
)

func newBacktest(proj *project.Project) *cobra.Command {
	var request review.BacktestRequest
	format := oneOf("text", "json")
	cmd := &cobra.Command{
		Use:   "backtest [RANGE]",
		Short: "Show what the gate would have done with past commits",
		Long: `Review each past first-parent commit against its parent, and sum up the verdicts.

RANGE is A..B, or one revision for its history. The working tree's own
septet.yaml and reviewers judge every commit, so you can tune them and run again.

Nothing is recorded or written. The exit code is 0 whatever the verdicts, and 2 for an error.`,
		Example: `  septet backtest             the last 100 commits
  septet backtest main -n 20  the last 20 of a branch
  septet backtest v1.0..main  every commit since a release`,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) > 1:
				return problem.New("septet backtest takes one range", "write it as A..B")
			case request.Last < 0:
				return problem.New("--last cannot be negative", "give a number of commits, or 0 for all")
			case len(args) == 1:
				request.Range = args[0]
			}
			if strings.Contains(request.Range, "..") && !cmd.Flags().Changed("last") {
				request.Last = 0
			}
			progress := newProgressLine()
			request.Progress = progress.counting("reviewed %d of %d")
			backtest, err := review.Backtest(cmd.Context(), proj, request)
			progress.erase()
			if err != nil {
				return err
			}
			return emit(cmd, backtest, report.Backtest)
		},
	}
	cmd.Flags().IntVarP(&request.Last, "last", "n", 100,
		"review only the newest `N` commits, or 0 for all; A..B has no limit unless this is given")
	cmd.Flags().Var(format, "format", "how to write the report")
	return cmd
}
