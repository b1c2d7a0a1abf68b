package web

import (
	"context"
	"mime"
	"net/http"
	"strconv"
	"strings"
)

// transport reads one request's fields and body, and writes the response. It knows nothing of who is calling.
type transport struct {
	ctx   context.Context // the request's
	w     http.ResponseWriter
	r     *http.Request
	route *route
}

// Field returns a value of the form or the address.
func (t transport) Field(name string) string { return t.r.Form.Get(name) }

// Sent returns a value of the form that was just posted. It is empty on the page that a successful form leads to.
func (t transport) Sent(name string) string {
	return strings.ReplaceAll(t.r.PostForm.Get(name), "\r\n", "\n")
}

func (t transport) number(name string, otherwise int) int {
	if n, err := strconv.Atoi(t.Field(name)); err == nil {
		return n
	}
	return otherwise
}

func (t transport) cookie(name string) string {
	if cookie, err := t.r.Cookie(name); err == nil {
		return cookie.Value
	}
	return ""
}

func (t transport) mediaType() string {
	kind, _, _ := mime.ParseMediaType(t.r.Header.Get("Content-Type")) // what is malformed is no known type
	return kind
}

func (t transport) redirect(to string) error {
	http.Redirect(t.w, t.r, to, http.StatusSeeOther)
	return nil
}
