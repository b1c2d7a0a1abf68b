package cli

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/team"
	"github.com/septet/septet/internal/ui/web"
)

const usualAddress = "127.0.0.1:7707"

func newServe(proj *project.Project) *cobra.Command {
	var address string
	var logs []string
	var demo bool
	var teamOptions *teamFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Decide on changes and read conversations in a browser",
		Long: `Serve the queue of proposals, ranked conversations, lessons and charts.

It listens on this machine only, and prints a link that signs you in once.
With OIDC, or once septet team has made a token, it is a team's server instead.`,
		Example: `  septet serve
  septet serve --logs logs/    with conversations, kept up to date
  septet serve --demo          with made-up data`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			aimAtMemory(serveMemory)
			if _, _, err := net.SplitHostPort(address); err != nil {
				return problem.New(fmt.Sprintf("%q is not an address", address), "write one such as "+usualAddress)
			}
			if demo {
				return serveDemo(cmd, proj, address)
			}
			server, err := team.Open(ctx, proj)
			if err != nil {
				return err
			}
			defer server.Close()
			isTeam, err := teamOptions.isWanted(ctx, server, address)
			if err != nil {
				return err
			}
			if isTeam && len(logs) > 0 {
				return problem.New("a team's server follows no files", "send them with septet scan --server")
			}
			listener, err := listen(address, isTeam || cmd.Flag("addr").Changed)
			if err != nil {
				return err
			}
			defer listener.Close()
			if isTeam {
				return teamOptions.serveTeam(cmd, listener, server)
			}
			if err := server.Mirror.Use(ctx, logs); err != nil {
				return err
			}
			return serveAlone(ctx, cmd, listener, server)
		},
	}
	addDB(cmd, proj)
	teamOptions = addTeamFlags(cmd)
	cmd.Flags().StringVar(&address, "addr", usualAddress, "listen on this `HOST:PORT`; port 0 takes any")
	cmd.Flags().StringArrayVar(&logs, "logs", nil, "show the conversations in this file or `folder`, and pick up new lines")
	cmd.Flags().BoolVar(&demo, "demo", false, "look around a made-up project; nothing of yours is read or written")
	return cmd
}

// serveAlone answers one person, and follows their logs.
func serveAlone(ctx context.Context, cmd *cobra.Command, listener net.Listener, server *team.Server) (err error) {
	ctx, stop := context.WithCancel(ctx)
	following, _ := work.NewGroup(ctx, 1)
	defer func() {
		stop()
		err = cmp.Or(err, following.Wait())
	}()
	following.Go(func() error {
		server.Mirror.Follow(ctx)
		return nil
	})
	opening := "Septet is serving " + text.Visible(server.Name) + ". This link signs you in, once:"
	showLink := func(url string) {
		fmt.Fprintf(cmd.OutOrStdout(), "%s\n  %s\n", opening, url)
		opening = "Signed in. For another browser:"
	}
	return web.Serve(ctx, listener, server, web.Options{Log: slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)), Link: showLink})
}

// listen takes any free port if the usual one is in use, since another project may be served there.
func listen(address string, isChosen bool) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil && !isChosen {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, problem.New(err.Error(), "choose another with --addr; port 0 takes any that is free")
	}
	return listener, nil
}
