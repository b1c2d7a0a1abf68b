package web

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/septet/septet/internal/team/roster"
)

// signInForm is how a team's person can get in.
type signInForm struct {
	HasProvider bool
	// Next is the page that they asked for.
	Next string
}

// localPath keeps a link from sending someone elsewhere once they have signed in.
func localPath(next string) string {
	to, err := url.Parse(next)
	leavesSite := err != nil || to.Host != "" || strings.HasPrefix(next, "//") || strings.Contains(next, `\`)
	if leavesSite || !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "/sign") {
		return "/"
	}
	return next
}

func askToSignIn(c *call, status int, advice, next string) error {
	c.renderOutside(status, "Sign in", advice, &signInForm{c.provider != nil, localPath(next)})
	return nil
}

// pageAskedFor is where to go after signing in. A form's address may have no page, so it is then the page that held the form.
func pageAskedFor(r *http.Request) string {
	if from, err := url.Parse(r.Referer()); r.Method == http.MethodPost && err == nil {
		return from.RequestURI()
	}
	return r.URL.RequestURI()
}

// mayOpenPages reports whether a caller has a role that shows any page.
func mayOpenPages(caller *roster.Caller) bool {
	for repository := range caller.Roles {
		if caller.Roles.Allow(repository, roster.Viewer) {
			return true
		}
	}
	return false
}

func signInPage(c *call) error { return askToSignIn(c, http.StatusOK, "", c.Field("next")) }

func signInWithToken(c *call) error {
	caller, err := c.backend.Roster.ByToken(c.ctx, strings.TrimSpace(c.Sent("secret")), c.backend.Now())
	switch {
	case err != nil:
		return err
	case caller == nil:
		if err := c.limits.countFailure(c.r); err != nil {
			return err
		}
		return askToSignIn(c, http.StatusUnauthorized, "That token is unknown, revoked or expired.", c.Sent("next"))
	}
	return startSession(c, caller, c.Sent("next"))
}

func startSession(c *call, caller *roster.Caller, next string) error {
	if err := c.limits.spend(cmp.Or(caller.Email, caller.Token)); err != nil {
		return err
	}
	if !mayOpenPages(caller) {
		advice := "That token only sends conversations, and opens no page. Sign in with a token of your own."
		if caller.Email != "" {
			advice = caller.Email + " has no role that opens a page. An admin gives one, such as viewer, with septet team person."
		}
		return askToSignIn(c, http.StatusForbidden, advice, next)
	}
	session, err := c.backend.Roster.StartSession(c.ctx, caller, c.backend.Now())
	if err != nil {
		return err
	}
	c.setCookie(c.cookieName(), session, roster.SessionLength)
	return c.redirect(localPath(next))
}

func signOut(c *call) error {
	if err := c.backend.Roster.EndSession(c.ctx, c.sessionCookie()); err != nil {
		return err
	}
	c.setCookie(c.cookieName(), "", -time.Second)
	return c.redirect("/signin")
}
