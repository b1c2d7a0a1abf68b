package web

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"slices"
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
	issuer   *oidc.Provider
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
	return &provider{config, found, found.Verifier(&oidc.Config{ClientID: settings.ClientID}), client}, nil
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
	var claims addressClaims
	if err != nil || !isSame(attempt.Get("nonce"), identity.Nonce) || identity.Claims(&claims) != nil {
		return "", "The identity provider's answer could not be verified."
	}
	// Okta says only at UserInfo whether an address is verified. What the ID token does say is final.
	if len(claims.verdicts()) == 0 && p.issuer.UserInfoEndpoint() != "" {
		claims, objection = p.askUserInfo(ctx, granted, identity.Subject)
		if objection != "" {
			return "", objection
		}
	}
	return claims.verifiedAddress()
}

// askUserInfo returns an address and what is said of it together, so that a verdict on one address never counts for another.
func (p *provider) askUserInfo(ctx context.Context, granted *oauth2.Token, subject string) (claims addressClaims, objection string) {
	info, err := p.issuer.UserInfo(ctx, oauth2.StaticTokenSource(granted))
	if err != nil || info.Claims(&claims) != nil {
		return claims, "The identity provider did not answer when asked for your e-mail address. Try again."
	}
	if subject == "" || info.Subject != subject { // the library leaves this check to its caller
		return claims, "The identity provider answered about someone else."
	}
	return claims, ""
}

// addressClaims are what an ID token or UserInfo says of an e-mail address.
type addressClaims struct {
	Email    string `json:"email"`
	Verified any    `json:"email_verified"`
	// DomainVerified is what Entra sends in its place: the address is in a domain whose owner has been verified.
	DomainVerified any `json:"xms_edov"`
}

// verdicts has one entry for each claim that says whether the address is verified. Some providers write them as strings.
func (a addressClaims) verdicts() (verdicts []bool) {
	for _, claim := range []any{a.Verified, a.DomainVerified} {
		if claim != nil {
			verdicts = append(verdicts, claim == true || claim == "true" || claim == "1")
		}
	}
	return verdicts
}

func (a addressClaims) verifiedAddress() (email, objection string) {
	const refusal = "The identity provider does not vouch for your e-mail address, by which your own changes are known."
	email, err := roster.Address(a.Email)
	switch {
	case err != nil:
		return "", "The identity provider gave no e-mail address for you. An admin can add one to your account there."
	case len(a.verdicts()) == 0:
		return "", refusal + " With Microsoft Entra, an admin adds the optional claims email and xms_edov to the ID token."
	case slices.Contains(a.verdicts(), false):
		return "", refusal
	}
	return email, ""
}
