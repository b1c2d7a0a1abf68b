package web

import (
	"crypto/rand"
	"net"
	"net/http"
	"sync"
)

// linkSignIn lets in whoever holds the latest one-time link, on a person's own machine. Sessions end with the process.
type linkSignIn struct {
	address string
	// cookie holds the port, since a browser shares a host's cookies among all its ports.
	cookie string
	show   func(url string)

	mu       sync.Mutex
	link     string
	sessions map[string]bool
}

func newLinkSignIn(address net.Addr, show func(string)) *linkSignIn {
	_, port, _ := net.SplitHostPort(address.String()) // a listener's has both
	return &linkSignIn{address: address.String(), cookie: "septet_" + port, show: show, sessions: map[string]bool{}}
}

// newLink makes the next link, and shows it.
func (l *linkSignIn) newLink() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.link = rand.Text()
	l.show("http://" + l.address + "/signin?token=" + l.link)
}

// redeem uses up the link and returns a new session, or "" if the token is not the link's.
func (l *linkSignIn) redeem(token string) (session string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if isSame(l.link, token) {
		l.link = ""
		session = rand.Text()
		l.sessions[session] = true
	}
	return session
}

func (l *linkSignIn) knows(session string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.sessions[session]
}

func useLink(c *call) error {
	// A HEAD, as from a program that previews links, does not use one up.
	if c.r.Method == http.MethodGet && !c.links.knows(c.sessionCookie()) {
		session := c.links.redeem(c.Field("token"))
		if session == "" {
			c.refuse(http.StatusUnauthorized, "That link has been used",
				"Each link works once. The terminal that runs septet serve has a new one.")
			return nil
		}
		c.setCookie(c.cookieName(), session, 0)
		c.links.newLink()
	}
	if len(c.backend.Mirror.Status().Paths) > 0 && !c.IsDemo() { // whoever names logs has come for those
		return c.redirect("/problems")
	}
	return c.redirect("/")
}
