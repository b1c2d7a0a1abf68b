//go:build unix

package web_test

import (
	"encoding/json"
	"errors"
	"maps"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"
)

type claims = map[string]any

// account is a person at the stand-in provider, with just these claims in the ID token and at UserInfo. With none there, UserInfo fails.
type account struct{ token, info claims }

func (account) ID() string { return "subject-1" }

func (a account) Userinfo([]string) ([]byte, error) {
	if a.info == nil {
		return nil, errors.New("out of order")
	}
	info := claims{"sub": a.ID()}
	maps.Copy(info, a.info)
	return json.Marshal(info)
}

func (a account) Claims(_ []string, base *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	all := jwt.MapClaims(maps.Clone(a.token))
	encoded, err := json.Marshal(base)
	return all, errors.Join(err, json.Unmarshal(encoded, &all))
}

func TestABrowserSignsInAtEntraAndOkta(t *testing.T) {
	const signedIn, unverified = "Sign out", "does not vouch"
	address, verified := claims{"email": approver}, claims{"email": approver, "email_verified": true}
	entra := func(edov any) claims { return claims{"email": approver, "xms_edov": edov} }
	cases := map[string]struct {
		account
		want string
	}{
		"Okta":                   {account{address, verified}, signedIn},
		"no address in a token":  {account{claims{}, verified}, signedIn},
		"Entra":                  {account{entra(true), nil}, signedIn},
		"Entra, as a string":     {account{entra("1"), nil}, signedIn},
		"Entra, not set up":      {account{address, address}, "optional claims email and xms_edov"},
		"Entra, unverified":      {account{entra(false), verified}, unverified},
		"Okta, unverified":       {account{address, claims{"email": approver, "email_verified": false}}, unverified},
		"the token says no":      {account{claims{"email": approver, "email_verified": "false", "xms_edov": true}, verified}, unverified},
		"another subject":        {account{address, claims{"sub": "subject-2", "email": approver, "email_verified": true}}, "someone else"},
		"another address":        {account{address, claims{"email": "kim@example.invalid", "email_verified": true}}, "has no role"},
		"a verdict on no one":    {account{address, claims{"email_verified": true}}, "gave no e-mail address"},
		"UserInfo, out of order": {account{address, nil}, "did not answer"},
	}
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		provider, err := mockoidc.Run()
		p.check(err)
		t.Cleanup(func() { _ = provider.Shutdown() })
		free, err := net.Listen("tcp", "127.0.0.1:0")
		p.check(err)
		p.check(free.Close())
		c := newTeamServer(p.with("SEPTET_OIDC_CLIENT_SECRET="+provider.ClientSecret), db, "--addr", free.Addr().String(),
			"--url", "http://"+free.Addr().String(), "--oidc-issuer", provider.Issuer(), "--oidc-client-id", provider.ClientID)
		b := c.launch()
		for name, test := range cases {
			provider.QueueUser(test.account)
			b.open("/signin")
			response, err := chromedp.RunResponse(b.ctx, chromedp.Click(`//a[starts-with(@href, "/signin/start")]`))
			p.check(err)
			page, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
			p.check(err)
			if !strings.Contains(page, test.want) || (response.Status == http.StatusOK) != (test.want == signedIn) {
				t.Fatalf("%s: %d, and want %q in:\n%s", name, response.Status, test.want, page)
			}
			if test.want == signedIn {
				b.click("Sign out")
			}
		}
	})
}
