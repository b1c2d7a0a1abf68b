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
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/team/roster"
)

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

const contentPolicy = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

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
		switch {
		case !s.answersTo(r):
			s.refuse(w, r, http.StatusForbidden, "This server has no such name", "Reach it by the address that it was started with.")
		case origins.Check(r) != nil:
			s.refuse(w, r, http.StatusForbidden, "Another site sent this form", "Nothing was done.")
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
func (s *Server) admit(route route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), requestTime)
		defer cancel()
		c := &call{Server: s, w: w, r: r.WithContext(ctx), route: route}
		c.r.Body = http.MaxBytesReader(w, r.Body, cmp.Or(route.maxBody, maxForm))
		if err := c.serve(); err != nil {
			c.fail(err)
		}
		if e, ok := w.(*exchange); ok && c.caller != nil {
			e.token, e.repository = c.caller.Token, c.Project()
		}
	})
}

func (c *call) serve() error {
	if isAPI(c.r.URL.Path) { // its body is no form, whatever it is sent as
		c.r.Form = c.r.URL.Query()
	} else if err := c.r.ParseForm(); err != nil {
		return unreadable(err)
	}
	if !isStorable(c.r) {
		return unreadable(errors.New("its address or form holds a NUL, or is not UTF-8"))
	}
	if c.route.needs == public {
		return c.route.handle(c)
	}
	leave, err := c.limits.enter()
	if err != nil {
		return err
	}
	defer leave()
	if err := c.identify(); err != nil {
		return err
	}
	if err := c.authorise(); err != nil {
		return err
	}
	if c.route.maxBody > 0 {
		done, err := c.limits.takeBody(c.r.Context())
		if err != nil {
			return err
		}
		defer done()
	}
	return c.route.handle(c)
}

// isStorable keeps out what PostgreSQL cannot hold as text, and would answer as if it had failed.
func isStorable(r *http.Request) bool {
	values := slices.Concat(slices.Collect(maps.Values(r.Form))...)
	return !slices.ContainsFunc(append(values, r.URL.Path), func(value string) bool { return !utf8.ValidString(value) || strings.ContainsRune(value, 0) })
}

func (c *call) cookieName() string {
	switch {
	case c.door != nil:
		return c.door.cookie
	case c.isSecure():
		return "__Host-septet" // which no other host of the domain can set
	}
	return "septet"
}

func (c *call) isSecure() bool { return c.TLS != nil || c.URL != nil && c.URL.Scheme == "https" }

// setCookie makes one that lasts as long as the browser for 0, and removes it for less.
func (c *call) setCookie(name, value string, lasts time.Duration) {
	http.SetCookie(c.w, &http.Cookie{Name: name, Value: value, Path: "/", MaxAge: int(lasts.Seconds()), HttpOnly: true, Secure: c.isSecure(), SameSite: http.SameSiteLaxMode})
}

func (c *call) cookie(name string) string {
	if cookie, err := c.r.Cookie(name); err == nil {
		return cookie.Value
	}
	return ""
}

func (c *call) sessionCookie() string { return c.cookie(c.cookieName()) }

var errSignedOut = withStatus{http.StatusUnauthorized, &text.Error{Cause: "the token is missing, unknown, revoked or expired", Hint: "send one as Authorization: Bearer; septet reads it from SEPTET_TOKEN"}}

// identify finds out who is calling. Whatever a cookie is to change must come with its form's token.
func (c *call) identify() (err error) {
	scheme, secret, _ := strings.Cut(c.r.Header.Get("Authorization"), " ")
	session, known := c.sessionCookie(), false
	switch {
	case c.door != nil:
		known = c.door.knows(session)
	case strings.EqualFold(scheme, "Bearer"):
		session = ""
		c.caller, err = c.backend.Roster.ByToken(c.r.Context(), strings.TrimSpace(secret), c.backend.Now())
	case session != "":
		c.caller, err = c.backend.Roster.BySession(c.r.Context(), session, c.backend.Now())
	}
	switch {
	case err != nil:
		return err
	case !known && c.caller == nil:
		return cmp.Or(c.limits.stranger(c.r), error(errSignedOut))
	case c.caller != nil:
		if err := c.limits.spend(cmp.Or(c.caller.Email, c.caller.Token)); err != nil {
			return err
		}
	}
	if c.signedIn = true; session == "" {
		return nil
	}
	c.Token = fmt.Sprintf("%.16x", sha256.Sum256([]byte("form "+session)))
	if c.r.Method != http.MethodGet && c.r.Method != http.MethodHead && !isSame(c.Token, c.r.PostForm.Get("token")) {
		return withStatus{http.StatusForbidden, &text.Error{Cause: "this form is from an earlier sign-in", Hint: "nothing was done; open the page again"}}
	}
	return nil
}

// authorise starts the visit to a repository, for a route that is about one.
func (c *call) authorise() (err error) {
	switch needs := c.route.needs; {
	case c.caller == nil:
		c.session = c.backend.OwnSession(c.r.Context())
		return c.checkPerson()
	case needs == anyone:
		return nil
	case needs == roster.Admin && !c.caller.Roles.Allow(roster.Everywhere, needs):
		return withStatus{http.StatusForbidden, &text.Error{Cause: "that takes the role admin", Hint: "ask an admin"}}
	case strings.HasPrefix(c.r.URL.Path, "/api/v1/team"):
		return nil
	}
	name, err := c.chooseRepository()
	if err != nil {
		return err
	}
	c.session, err = c.backend.SessionAs(c.r.Context(), c.caller, name, c.route.needs)
	return err
}

// checkPerson refuses a form whose page named someone else, as after a change of git's user.email.
func (c *call) checkPerson() error {
	named := c.Sent("person")
	if !c.r.PostForm.Has("person") || named == c.Person() {
		return nil
	}
	cause := fmt.Sprintf("that page was opened as %s, and git now says that you are %s", cmp.Or(named, "nobody"), cmp.Or(c.Person(), "nobody"))
	return problem.Changed(cause, "nothing was done; open the page again")
}
