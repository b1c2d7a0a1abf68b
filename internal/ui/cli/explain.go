package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/ui/report"
)

func newExplain(proj *project.Project) *cobra.Command {
	return &cobra.Command{
		Use:     "explain [POLICY|RULE|REVIEWER|KIND]",
		Short:   "Explain a policy, a rule, a reviewer or a kind of fact",
		Example: "  septet explain\n  septet explain permissions_not_widened\n  septet explain security\n  septet explain tool",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			explanation, err := review.Explain(cmd.Context(), proj, strings.Join(args, ""), lessons.Scanner)
			if err != nil {
				return err
			}
			return report.Explanation(cmd.OutOrStdout(), explanation, layout(cmd))
		},
	}
}
