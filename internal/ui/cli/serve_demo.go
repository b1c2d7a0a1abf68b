package cli

import (
	"fmt"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/team"
	"github.com/septet/septet/internal/team/demo"
	"github.com/septet/septet/internal/ui/web"
)

// serveDemo serves a made-up project from a folder that it removes again.
func serveDemo(cmd *cobra.Command, proj *project.Project, address string) (err error) {
	cmd.Flags().Visit(func(f *pflag.Flag) {
		if f.Name != "demo" && f.Name != "addr" && cmd.LocalFlags().Lookup(f.Name) != nil {
			err = problem.New(
				fmt.Sprintf("the demo has data of its own and is for one person, so it takes no --%s", f.Name),
				"leave out one or the other")

		}
	})
	if err != nil {
		return err
	}
	if !web.IsLoopback(address) {
		return problem.New("the demo listens on this machine only", "use an address such as "+usualAddress)
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGHUP) // closing the terminal tidies up too
	defer stop()
	listener, err := listen(address, cmd.Flag("addr").Changed)
	if err != nil {
		return err
	}
	defer listener.Close()
	madeUp, remove, err := demo.New(proj.Now)
	if err != nil {
		return err
	}
	defer remove()
	server, err := team.Open(ctx, madeUp)
	if err != nil {
		return err
	}
	defer server.Close()
	if err := demo.Fill(ctx, server); err != nil {
		return err
	}
	return serveAlone(ctx, cmd, listener, server)
}
