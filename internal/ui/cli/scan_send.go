package cli

import (
	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/team"
	"github.com/septet/septet/internal/ui/report"
)

func sendLogs(cmd *cobra.Command, proj *project.Project, request lessons.ScanRequest) error {
	if format := flagValue(cmd, "format"); format != "text" && format != "json" {
		return problem.New(
			"with --server, the findings are made there",
			"use --format text or json, for a count of what was sent")

	}
	server, err := serverOf(cmd, proj)
	if err != nil {
		return err
	}
	if server == nil {
		return problem.New("--server names no server", "give its URL")
	}
	erase := showProgress(&request.Request, false)
	receipt, err := team.SendLogs(cmd.Context(), proj, request, server.Upload)
	erase()
	if err != nil {
		return err
	}
	report.LogFaults(cmd.ErrOrStderr(), receipt.Coverage, layout(cmd))
	report.LogGaps(cmd.ErrOrStderr(), receipt.Coverage, nil, layout(cmd))
	if err := emit(cmd, receipt, report.Receipt); err != nil || receipt.Coverage.Unreadable+receipt.Coverage.Unread == 0 {
		return err
	}
	return exitIncomplete
}
