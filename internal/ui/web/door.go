package web

import (
	"crypto/rand"
	"net"
	"net/http"
	"sync"
)

// door lets in whoever holds the latest link. Sessions end with the process.
type door struct {
	address string
	// cookie holds the port, since a browser shares a host's cookies among all its ports.
	cookie string
	show   func(url string)

	mu       sync.Mutex
	link     string
	sessions map[string]bool
}

func newDoor(address net.Addr, show func(string)) *door {
	_, port, _ := net.SplitHostPort(address.String()) // a listener's has both
	return &door{address: address.String(), cookie: "septet_" + port, show: show, sessions: map[string]bool{}}
}

func (d *door) invite() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.link = rand.Text()
	d.show("http://" + d.address + "/signin?token=" + d.link)
}

// enter uses up the link, and returns a new session, or "".
func (d *door) enter(token string) (session string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if isSame(d.link, token) {
		d.link, session = "", rand.Text()
		d.sessions[session] = true
	}
	return session
}

func (d *door) knows(session string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.sessions[session]
}

func useLink(c *call) error {
	// A HEAD, as from a program that previews links, does not use one up.
	if c.r.Method == http.MethodGet && !c.door.knows(c.sessionCookie()) {
		session := c.door.enter(c.Field("token"))
		if session == "" {
			c.refuse(c.w, c.r, http.StatusUnauthorized, "That link has been used", "Each link works once. The terminal that runs septet serve has a new one.")
			return nil
		}
		c.setCookie(c.cookieName(), session, 0)
		c.door.invite()
	}
	return c.redirect("/")
}
