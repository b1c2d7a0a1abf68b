package web

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/url"
)

// Copy returns a random value that tells one showing of a form from the next, which a person may well fill in the same way.
func (*call) Copy() string { return rand.Text() }

// once sends a form that arrives twice, as by a double click, to the page that it led to the first time.
// It is for forms that write files: the ledger knows a repeated step by itself.
func once(form handler) handler {
	return func(c *call) error {
		key := fmt.Sprintf("%x", sha256.Sum256([]byte(c.r.URL.RequestURI()+" "+c.r.PostForm.Encode())))
		c.oneFormAtATime.Lock()
		defer c.oneFormAtATime.Unlock()
		if ledTo, ok := c.sent.get(key).(string); ok {
			to, _ := url.Parse(ledTo) // this server wrote it
			query := to.Query()
			query.Set("twice", "yes")
			to.RawQuery = query.Encode()
			return c.redirect(to.String())
		}
		err := form(c)
		if to := c.w.Header().Get("Location"); err == nil && to != "" {
			c.sent.put(key, to)
		}
		return err
	}
}
