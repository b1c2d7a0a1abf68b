package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/ui/client"
)

// withServer gives a command --server, as the alternative to its --db.
func withServer(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().String("server", "", "use the team's server at this `URL`, with the token in SEPTET_TOKEN; also SEPTET_SERVER")
	cmd.MarkFlagsMutuallyExclusive("server", "db")
	return cmd
}

// serverOf returns the server to use, or nil if the command is to work locally. A --db outranks the environment's server.
func serverOf(cmd *cobra.Command, proj *project.Project) (*client.Client, error) {
	if cmd.Flag("db").Changed {
		return nil, nil
	}
	return client.Open(cmd.Context(), proj, flagValue(cmd, "server"))
}

// locallyOrAtServer runs a use case in this program, or its counterpart at the server if one is named.
func locallyOrAtServer[In, Out any](
	cmd *cobra.Command, proj *project.Project, in In,
	local func(context.Context, *project.Project, In) (Out, error),
	remote func(*client.Client, context.Context, In) (Out, error),
) (none Out, err error) {
	server, err := serverOf(cmd, proj)
	switch {
	case err != nil:
		return none, err
	case server != nil:
		return remote(server, cmd.Context(), in)
	}
	return local(cmd.Context(), proj, in)
}
