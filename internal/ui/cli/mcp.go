package cli

import (
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/ui/mcp"
)

func newMCP(proj *project.Project) *cobra.Command {
	var options mcp.Options
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve a coding agent over the Model Context Protocol",
		Long: `Serve a coding agent over MCP, on standard input and output.

It can review its change, scan logs, read transcripts, submit findings, and stage
lessons and proposals. It can never approve, overturn, defer or make a lesson live.
It may name paths only in this folder and in those given with --logs.`,
		Example: `  claude mcp add septet -- septet mcp
  codex mcp add septet -- septet mcp --logs ~/.codex/sessions`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGTERM)
			defer stop()
			options.Version = version()
			return mcp.Serve(ctx, proj, options)
		},
	}
	cmd.Flags().StringArrayVar(&options.Logs, "logs", nil, "let the agent scan the logs at this `path` too; may be repeated")
	addDB(cmd, proj)
	return cmd
}
