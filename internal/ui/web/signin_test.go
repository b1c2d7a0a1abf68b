//go:build unix

package web_test

import (
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oauth2-proxy/mockoidc"
)

func TestSignInAtAProvider(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	provider, err := mockoidc.Run()
	p.check(err)
	t.Cleanup(func() { _ = provider.Shutdown() })
	free, err := net.Listen("tcp", "127.0.0.1:0")
	p.check(err)
	p.check(free.Close())
	c := newTeamServer(p.with("SEPTET_OIDC_CLIENT_SECRET="+provider.ClientSecret), filepath.Join(t.TempDir(), "team.db"),
		"--addr", free.Addr().String(), "--url", "http://"+free.Addr().String(), "--oidc-issuer",
		provider.Issuer(), "--oidc-client-id", provider.ClientID)
	p.change("kind", "Thank the customer.")
	path := "/proposals/" + c.withToken(c.ci).review(0)
	signIn := func(status int, email string, verified bool, next string) (visitor, string) {
		v := c.stranger()
		provider.QueueUser(&mockoidc.MockUser{Subject: email, Email: email, EmailVerified: verified})
		return v, v.get(status, "/signin/start?next="+url.QueryEscape(next))
	}

	p.says(c.stranger().get(http.StatusUnauthorized, path), "/signin/start")
	_, page := signIn(http.StatusUnauthorized, approver, false, path)
	p.says(page, "does not vouch")
	_, page = signIn(http.StatusForbidden, "stranger@example.invalid", true, path)
	p.says(page, "has no role here")
	p.says(c.stranger().get(http.StatusUnauthorized, "/signin/callback?code=1&state=2"), "not started in this browser")
	_, page = signIn(http.StatusOK, approver, true, "//elsewhere.invalid/")
	p.says(page, "Ready for you")

	v, page := signIn(http.StatusOK, strings.ToUpper(approver), true, path)
	v.submit(http.StatusOK, v.formIn(page, ">Approve<", "action", "approve"))
	p.says(c.withToken(c.ci).run(0, "septet", "gate", "check"), approver)
	v.get(http.StatusForbidden, path, "Host", "rebound.example")
	v.submit(http.StatusOK, v.formIn(page, "Sign out"))
	v.get(http.StatusUnauthorized, path)

	v, _ = signIn(http.StatusOK, approver, true, path)
	c.team("person", approver, "--remove")
	v.get(http.StatusUnauthorized, path)
}

func TestSignInWithATokenOverTLS(t *testing.T) {
	t.Parallel()
	p, db := newProject(t), filepath.Join(t.TempDir(), "team.db")
	token := newTeamServer(p, db).approver
	lender := httptest.NewTLSServer(nil) // for its certificate, and a client that trusts it
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	p.check(err)
	p.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	p.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})))
	v := p.serve("--db", db, "--tls-cert", "cert.pem", "--tls-key", "key.pem").stranger()
	v.url, v.web.Transport = strings.Replace(v.url, "http", "https", 1), lender.Client().Transport
	page := v.get(http.StatusUnauthorized, "/charts")
	v.submit(http.StatusUnauthorized, v.formIn(page, "secret", "secret", token+"x"))
	p.says(v.submit(http.StatusOK, v.formIn(page, "secret", "secret", token)), "<h1>Charts", approver)
	address, _ := url.Parse(v.url)
	if cookies := v.web.Jar.Cookies(address); len(cookies) != 1 || cookies[0].Name != "__Host-septet" {
		t.Errorf("its cookies are %v", cookies)
	}
	p.says(p.onDisk(db), "!"+token)
}
