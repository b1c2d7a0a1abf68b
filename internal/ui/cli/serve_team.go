package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/team"
	"github.com/septet/septet/internal/ui/web"
)

// teamFlags are those of a server that others reach.
type teamFlags struct {
	url, certificate, key string
	oidc                  web.OIDC
	rate                  float64
	reader                *readerFlags
}

func addTeamFlags(cmd *cobra.Command) *teamFlags {
	f := &teamFlags{reader: addModelFlags(cmd)}
	flags := cmd.Flags()
	flags.StringVar(&f.url, "url", os.Getenv("SEPTET_URL"), "the `URL` at which the team reaches it; also SEPTET_URL")
	flags.StringVar(&f.certificate, "tls-cert", "", "serve HTTPS with the certificate in this `file`")
	flags.StringVar(&f.key, "tls-key", "", "and the key in this `file`")
	flags.StringVar(&f.oidc.Issuer, "oidc-issuer", os.Getenv("SEPTET_OIDC_ISSUER"), "sign people in at this `URL`; also SEPTET_OIDC_ISSUER")
	flags.StringVar(&f.oidc.ClientID, "oidc-client-id", os.Getenv("SEPTET_OIDC_CLIENT_ID"),
		"as this `client`, with SEPTET_OIDC_CLIENT_SECRET; also SEPTET_OIDC_CLIENT_ID")
	flags.Float64Var(&f.rate, "rate", 100, "let each token or person make this `many` requests a second")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return f
}

// isWanted reports whether the server is a team's: it has a way to know who is who.
func (f *teamFlags) isWanted(ctx context.Context, server *team.Server, address string) (bool, error) {
	hasTokens, err := server.HasTokens(ctx)
	switch {
	case err != nil || hasTokens || f.oidc.Issuer != "":
		return true, err
	case !web.IsLoopback(address) || f.certificate != "" || f.url != "" || f.reader.hasModel():
		return false, problem.New(
			"a server for others has to know who is who, and this one has neither OIDC nor a token",
			"give --oidc-issuer, or make a token with septet team token and the same --db; alone, listen on 127.0.0.1")

	}
	return false, nil
}

func (f *teamFlags) options(log *slog.Logger) (o web.Options, err error) {
	o = web.Options{Log: log, OIDC: f.oidc, Rate: f.rate}
	o.OIDC.ClientSecret = os.Getenv("SEPTET_OIDC_CLIENT_SECRET")
	if f.url != "" {
		o.URL, err = url.Parse(strings.TrimSuffix(f.url, "/"))
		if err != nil || o.URL.Host == "" || o.URL.Path != "" || o.URL.Scheme != "https" && o.URL.Scheme != "http" {
			return o, problem.New("--url is not the root of a site", "write one such as https://septet.example.com")
		}
	}
	switch {
	case f.oidc.Issuer != "" && (o.URL == nil || f.oidc.ClientID == ""):
		return o, problem.New("OIDC needs --oidc-client-id and --url", "register URL/signin/callback with the provider")
	case f.rate <= 0:
		return o, problem.New("--rate would let nobody in", "give more than 0")
	case f.certificate != "":
		certificate, err := tls.LoadX509KeyPair(f.certificate, f.key)
		if err != nil {
			return o, problem.InFile(f.certificate, err.Error(), "give the certificate and its key as PEM files")
		}
		o.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
	}
	return o, nil
}

// serveTeam answers and works until it is cancelled. Jobs stop only after the last request has.
func (f *teamFlags) serveTeam(cmd *cobra.Command, listener net.Listener, server *team.Server) error {
	aimAtMemory(teamMemory)
	log := slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), nil))
	options, err := f.options(log)
	if err != nil {
		return err
	}
	if err := server.OpenToTeam(cmd.Context(), f.reader.Options, log); err != nil {
		return err
	}
	working, stop := context.WithCancel(context.WithoutCancel(cmd.Context()))
	worked := make(chan error, 1)
	serving, giveUp := context.WithCancel(cmd.Context())
	go func() {
		defer giveUp() // a server that cannot run its jobs must stop accepting more
		worked <- work.Contain(func() error { return server.Jobs.Run(working) })
	}()
	err = web.Serve(serving, listener, server, options)
	stop()
	return cmp.Or(err, <-worked)
}
