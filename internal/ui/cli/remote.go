package cli

import (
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

// serverOf returns nil if the command is to work here. A --db outranks the environment's server.
func serverOf(cmd *cobra.Command, proj *project.Project) (*client.Client, error) {
	if cmd.Flag("db").Changed {
		return nil, nil
	}
	return client.Open(cmd.Context(), proj, cmd.Flag("server").Value.String())
}

// hereOrThere runs a use case in this program, or at the server if one is named.
func hereOrThere[T any](cmd *cobra.Command, proj *project.Project, here func() (T, error), there func(*client.Client) (T, error)) (none T, err error) {
	server, err := serverOf(cmd, proj)
	switch {
	case err != nil:
		return none, err
	case server != nil:
		return there(server)
	}
	return here()
}
