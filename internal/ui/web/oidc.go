package web

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/team/roster"
)

// OIDC names an identity provider, and this server as its client.
type OIDC struct{ Issuer, ClientID, ClientSecret string }

type provider struct {
	oauth2.Config
	verifier *oidc.IDTokenVerifier
	client   *http.Client
}

func discover(ctx context.Context, settings OIDC, public *url.URL) (*provider, error) {
	client := &http.Client{Timeout: 15 * time.Second}
	found, err := oidc.NewProvider(oidc.ClientContext(ctx, client), settings.Issuer)
	if err != nil {
		return nil, problem.InFile(
			settings.Issuer,
			text.Clip(err.Error(), 300),
			"give --oidc-issuer exactly as the provider's discovery document has it")

	}
	config := oauth2.Config{
		ClientID: settings.ClientID, ClientSecret: settings.ClientSecret, Endpoint: found.Endpoint(),
		RedirectURL: public.JoinPath("signin", "callback").String(), Scopes: []string{oidc.ScopeOpenID, "email"},
	}
	return &provider{config, found.Verifier(&oidc.Config{ClientID: settings.ClientID}), client}, nil
}

// goToProvider keeps what it must remember in the browser, so that any copy can finish the sign-in.
func goToProvider(c *call) error {
	if c.provider == nil {
		return notFound(c)
	}
	attempt := url.Values{
		"state":    {rand.Text()},
		"nonce":    {rand.Text()},
		"verifier": {oauth2.GenerateVerifier()},
		"next":     {text.Clip(localPath(c.Field("next")), 1000)},
	}
	c.setCookie(c.cookieName()+"_signin", attempt.Encode(), 10*time.Minute)
	return c.redirect(c.provider.AuthCodeURL(attempt.Get("state"), oidc.Nonce(attempt.Get("nonce")),
		oauth2.S256ChallengeOption(attempt.Get("verifier"))))
}

func returnFromProvider(c *call) error {
	if c.provider == nil {
		return notFound(c)
	}
	if err := c.limits.countFailure(c.r); err != nil {
		return err
	}
	attempt, _ := url.ParseQuery(c.cookie(c.cookieName() + "_signin")) // a broken one has no state
	c.setCookie(c.cookieName()+"_signin", "", -time.Second)
	email, objection := c.provider.verify(c.ctx, attempt, c.r.Form)
	if objection != "" {
		return askToSignIn(c, http.StatusUnauthorized, objection, attempt.Get("next"))
	}
	caller, err := c.backend.Roster.ByAddress(c.ctx, email, "")
	switch {
	case err != nil:
		return err
	case caller == nil:
		return askToSignIn(c, http.StatusForbidden,
			email+" has no role here. An admin gives one with septet team person.", attempt.Get("next"))
	}
	return startSession(c, caller, attempt.Get("next"))
}

// verify returns the address that the provider vouches for, or else why there is none.
func (p *provider) verify(ctx context.Context, attempt, answer url.Values) (email, objection string) {
	if !isSame(attempt.Get("state"), answer.Get("state")) {
		return "", "That sign-in was not started in this browser, or took too long."
	}
	ctx = oidc.ClientContext(ctx, p.client)
	granted, err := p.Exchange(ctx, answer.Get("code"), oauth2.VerifierOption(attempt.Get("verifier")))
	if err != nil {
		return "", "The identity provider did not confirm that sign-in."
	}
	raw, _ := granted.Extra("id_token").(string)
	identity, err := p.verifier.Verify(ctx, raw)
	var claims struct {
		Email    string `json:"email"`
		Verified any    `json:"email_verified"` // some providers write it as a string
	}
	if err != nil || !isSame(attempt.Get("nonce"), identity.Nonce) || identity.Claims(&claims) != nil {
		return "", "The identity provider's answer could not be verified."
	}
	email, err = roster.Address(claims.Email)
	if err != nil || claims.Verified != true && claims.Verified != "true" {
		return "", "The identity provider does not vouch for your e-mail address, by which your own changes are known."
	}
	return email, ""
}
