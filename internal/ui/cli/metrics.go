package cli

import (
	"net/http"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/ui/client"
	"github.com/septet/septet/internal/ui/report"
)

func newMetrics(proj *project.Project) *cobra.Command {
	var since, until string
	period := oneOf("month", "day", "week", "quarter")
	cmd := &cobra.Command{
		Use:     "metrics",
		Short:   "Measure the reviewers on the ledger's record",
		Example: "  septet metrics --since 90d\n  septet metrics --period week --verbose",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			server, err := serverOf(cmd, proj)
			if err != nil {
				return err
			}
			var metrics *approval.Metrics
			if server != nil {
				query := url.Values{"since": {since}, "until": {until}, "period": {period.value}}
				metrics = new(approval.Metrics)
				*metrics, err = client.Call[approval.Metrics](cmd.Context(), server, http.MethodGet, "/reviewers", query, nil)
			} else {
				metrics, err = approval.Measure(cmd.Context(), proj, since, until, period.value)
			}
			if err != nil {
				return err
			}
			return emit(cmd, metrics, report.Metrics)
		},
	}
	cmd.Flags().StringVar(&since, "since", "", "start on the day of this `time`: 30d, 12w or a date")
	cmd.Flags().StringVar(&until, "until", "", "end on the day of this `time`")
	cmd.Flags().Var(period, "period", "the length of the periods that are compared")
	return withServer(withLedger(cmd, proj))
}
