// Package web is the web app and the API, over the same use cases as the command line. Pages are rendered
// here, and need no script, nor any other host. Start at routes.go, which lists every page and route.
package web

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/septet/septet/internal/team"
)

// Server answers requests for one team.Server.
type Server struct {
	Options
	backend *team.Server
	// links signs the owner in on their own machine. A team has tokens instead, and perhaps a provider.
	links    *linkSignIn
	provider *provider
	limits   *limits
	pages    templates
	traffic
	// held is what one page hands to the next, under a random key: the files behind a preview, or a step's result.
	held recent
	// sent is where the latest forms led, by each form's hash.
	sent           recent
	oneFormAtATime sync.Mutex
}

// Options say how a server runs. All but the first two are for a team's server.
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

// shutdownTime is how long requests under way get, once the server is told to stop.
const shutdownTime = 10 * time.Second

// Serve answers until ctx is cancelled, and then lets requests under way finish.
func Serve(ctx context.Context, listener net.Listener, backend *team.Server, options Options) (err error) {
	s := &Server{Options: options, backend: backend, limits: newLimits(options.Rate), traffic: newTraffic(), pages: parseTemplates()}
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
		s.links = newLinkSignIn(listener.Addr(), options.Link)
		s.links.newLink()
	}
	web := &http.Server{
		Handler: s.monitor(s.guard(s.routes())), ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 2 * time.Minute, WriteTimeout: 3 * time.Minute,
		IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	inTime, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTime)
	defer cancel()
	if err := web.Shutdown(inTime); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return web.Close() // every write is a transaction, so cutting one off loses nothing that was acknowledged
}
