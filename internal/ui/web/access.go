package web

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/team/roster"
)

// isSame compares two secrets in constant time. An empty one matches nothing.
func isSame(a, b string) bool {
	return a != "" && subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1
}

// IsLoopback reports whether a host, with or without a port, is this machine by a name that nobody else can take.
func IsLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return strings.EqualFold(host, "localhost") || net.ParseIP(strings.Trim(host, "[]")).IsLoopback()
}

// answersTo keeps out a page elsewhere that has pointed its own name at this machine.
// A team's probes and programs may use any name, since no browser lends them a cookie.
func (s *Server) answersTo(r *http.Request) bool {
	if !s.backend.IsTeam() {
		return IsLoopback(r.Host)
	}
	return s.URL == nil || strings.EqualFold(r.Host, s.URL.Host) || isAPI(r.URL.Path) && r.Header.Get("Cookie") == ""
}

const contentPolicy = "default-src 'none'; style-src 'self'; img-src 'self'; script-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// guard is what every request goes through, signed in or not.
func (s *Server) guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": contentPolicy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin",
			"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Resource-Policy": "same-origin", "Cache-Control": "no-store",
		} {
			w.Header().Set(name, value)
		}
		c := &call{Server: s, transport: transport{w: w, r: r}}
		switch {
		case !s.answersTo(r):
			c.refuse(http.StatusForbidden, "This server has no such name", "Reach it by the address that it was started with.")
		case origins.Check(r) != nil:
			c.refuse(http.StatusForbidden, "Another site sent this form", "Nothing was done.")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// maxForm is far more than anyone types.
const maxForm = 1 << 20

// requestTime ends a request whose database has stopped answering.
const requestTime = 2 * time.Minute

// admit runs a route's handler for whoever may use it, and shows its error.
func (s *Server) admit(route *route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), requestTime)
		defer cancel()
		c := &call{Server: s, transport: transport{ctx: ctx, w: w, r: r.WithContext(ctx), route: route}}
		c.r.Body = http.MaxBytesReader(w, r.Body, cmp.Or(route.maxBody, maxForm))
		if err := (admission{c}).serve(); err != nil {
			c.fail(err)
		}
		if logged, ok := w.(*loggedResponse); ok && c.caller != nil {
			logged.token = c.caller.Token
			logged.repository = c.Project()
		}
	})
}

// admission finds out who is calling and about which repository, and whether they may use the route.
type admission struct{ *call }

func (a admission) serve() error {
	if isAPI(a.r.URL.Path) { // the API's bodies are never forms, whatever type they are sent as
		a.r.Form = a.r.URL.Query()
	} else if err := a.r.ParseForm(); err != nil {
		return unreadable(err)
	}
	if !isStorable(a.r) {
		return unreadable(errors.New("its address or form holds a NUL, or is not UTF-8"))
	}
	if a.route.needs == public {
		return a.route.handle(a.call)
	}
	leave, err := a.limits.enter()
	if err != nil {
		return err
	}
	defer leave()
	if err := a.identify(); err != nil {
		return err
	}
	if err := a.authorise(); err != nil {
		return err
	}
	if a.route.maxBody > 0 {
		done, err := a.limits.takeBody(a.ctx)
		if err != nil {
			return err
		}
		defer done()
	}
	return a.route.handle(a.call)
}

// isStorable keeps out what PostgreSQL cannot hold as text, and would answer as if it had failed.
func isStorable(r *http.Request) bool {
	values := slices.Concat(slices.Collect(maps.Values(r.Form))...)
	return !slices.ContainsFunc(append(values, r.URL.Path), func(value string) bool {
		return !utf8.ValidString(value) || strings.ContainsRune(value, 0)
	})
}

func (c *call) cookieName() string {
	switch {
	case c.links != nil:
		return c.links.cookie
	case c.isSecure():
		return "__Host-septet" // which no other host of the domain can set
	}
	return "septet"
}

func (c *call) isSecure() bool { return c.TLS != nil || c.URL != nil && c.URL.Scheme == "https" }

// setCookie sets a cookie for some time. With 0 it lasts until the browser closes, and with less it is removed.
func (c *call) setCookie(name, value string, lasts time.Duration) {
	http.SetCookie(c.w, &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(lasts.Seconds()), HttpOnly: true,
		Secure: c.isSecure(), SameSite: http.SameSiteLaxMode,
	})
}

func (c *call) sessionCookie() string { return c.cookie(c.cookieName()) }

var errSignedOut = refusal(http.StatusUnauthorized, "the token is missing, unknown, revoked or expired",
	"send one as Authorization: Bearer; septet reads it from SEPTET_TOKEN")

// identify finds out who is calling. Whatever a cookie is to change must come with its form's token.
func (a admission) identify() (err error) {
	scheme, secret, _ := strings.Cut(a.r.Header.Get("Authorization"), " ")
	session := a.sessionCookie()
	known := false
	switch {
	case a.links != nil:
		known = a.links.knows(session)
	case strings.EqualFold(scheme, "Bearer"):
		session = ""
		a.caller, err = a.backend.Roster.ByToken(a.ctx, strings.TrimSpace(secret), a.backend.Now())
	case session != "":
		a.caller, err = a.backend.Roster.BySession(a.ctx, session, a.backend.Now())
	}
	switch {
	case err != nil:
		return err
	case !known && a.caller == nil:
		return cmp.Or(a.limits.countFailure(a.r), errSignedOut)
	case a.caller != nil:
		if err := a.limits.spend(cmp.Or(a.caller.Email, a.caller.Token)); err != nil {
			return err
		}
	}
	a.signedIn = true
	if session == "" {
		return nil
	}
	a.Token = fmt.Sprintf("%.16x", sha256.Sum256([]byte("form "+session)))
	if a.r.Method != http.MethodGet && a.r.Method != http.MethodHead && !isSame(a.Token, a.r.PostForm.Get("token")) {
		return refusal(http.StatusForbidden, "this form is from an earlier sign-in", "nothing was done; open the page again")
	}
	return nil
}

// authorise starts the session at a repository, for a route that is about one.
func (a admission) authorise() (err error) {
	switch needs := a.route.needs; {
	case a.caller == nil:
		a.session = a.backend.OwnSession(a.ctx)
		return a.checkPerson()
	case needs == anyone:
		return nil
	case needs == roster.Admin && !a.caller.Roles.Allow(roster.Everywhere, needs):
		return refusal(http.StatusForbidden, "that takes the role admin", "ask an admin")
	case strings.HasPrefix(a.r.URL.Path, "/api/v1/team"):
		return nil
	}
	name, err := a.chooseRepository()
	if err != nil {
		return err
	}
	a.session, err = a.backend.SessionAs(a.ctx, a.caller, name, a.route.needs)
	return err
}

// checkPerson refuses a form whose page named someone else, as after a change of git's user.email.
func (a admission) checkPerson() error {
	named := a.Sent("person")
	if !a.r.PostForm.Has("person") || named == a.Person() {
		return nil
	}
	cause := fmt.Sprintf("that page was opened as %s, and git now says that you are %s",
		cmp.Or(named, "nobody"), cmp.Or(a.Person(), "nobody"))
	return problem.Changed(cause, "nothing was done; open the page again")
}
