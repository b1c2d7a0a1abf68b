// Package web is the web app and the API, over the same use cases as the command
// line. Pages are rendered here, with no script and nothing from any other host.
package web

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/septet/septet/internal/team"
)

// Server answers requests for one team.Server.
type Server struct {
	Options
	backend *team.Server
	// door lets the owner in on their own machine. A team has tokens instead, and perhaps a provider.
	door     *door
	provider *provider
	limits   *limits
	traffic  traffic
	pages    templates
	// held is what one page hands to the next: the files behind a preview, or a step's result.
	held holder
	sent sentForms
}

// Options say how a server runs. All but the first two are for a team's.
type Options struct {
	// Link is given each one-time sign-in link: the first, and another whenever one is used.
	Link func(url string)
	Log  *slog.Logger

	// URL is where people reach it, or nil for any name.
	URL  *url.URL
	TLS  *tls.Config
	OIDC OIDC
	// Rate is how many requests a second each token or person may make of this copy.
	Rate float64
}

// patience is how long requests under way get, once the server is told to stop.
const patience = 10 * time.Second

// Serve answers until ctx is cancelled, and then lets requests under way finish.
func Serve(ctx context.Context, listener net.Listener, backend *team.Server, options Options) (err error) {
	s := &Server{Options: options, backend: backend, limits: newLimits(options.Rate), traffic: traffic{routes: map[string]*routeTraffic{}}, pages: parseTemplates()}
	if options.OIDC.Issuer != "" {
		if s.provider, err = discover(ctx, options.OIDC, options.URL); err != nil {
			return err
		}
	}
	if options.TLS != nil {
		listener = tls.NewListener(listener, options.TLS)
	}
	if backend.IsTeam() {
		s.Log.Info("serving", "address", listener.Addr().String())
	} else {
		s.door = newDoor(listener.Addr(), options.Link)
		s.door.invite()
	}
	web := &http.Server{
		Handler: s.monitor(s.guard(s.routes())), ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 2 * time.Minute, WriteTimeout: 3 * time.Minute, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	inTime, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	if err := web.Shutdown(inTime); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return web.Close() // every write is a transaction, so cutting one off loses nothing that was acknowledged
}
