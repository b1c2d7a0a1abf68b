package cli

import (
	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/ui/report"
)

func newReplay(proj *project.Project) *cobra.Command {
	var request approval.ReplayRequest
	cmd := &cobra.Command{
		Use:   "replay REVIEW|PROPOSAL",
		Short: "Judge a recorded change again, and show any difference",
		Long: `Run a recorded change's facts through the reviewers and configuration that were
recorded with it. It needs no branch, and records nothing.

Exit codes: 0 identical, 1 different, 2 error, 3 its text was erased.`,
		Example: "  septet replay 3f2a\n  septet replay 3f2a --current --pin security@1.0.0",
		Args:    cobra.MatchAll(needs("a review's or a proposal's id"), cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.ID = args[0]
			replay, err := approval.Replay(cmd.Context(), proj, request)
			if err == nil {
				err = emit(cmd, replay, report.Replay)
			}
			switch {
			case err != nil || replay.Identical:
				return err
			case replay.Erased:
				return exitIncomplete
			}
			return exitFindings
		},
	}
	cmd.Flags().BoolVar(&request.Current, "current", false, "use today's reviewers and configuration")
	cmd.Flags().StringArrayVar(&request.Pins, "pin", nil, "use this recorded `reviewer@version`")
	return withLedger(cmd, proj)
}
