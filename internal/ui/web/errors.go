package web

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/project/database"
	"github.com/septet/septet/internal/review/fact"
)

// pageError is an error as a page shows it.
type pageError struct {
	Cause, Hint string
	Diffs       []fact.File
	// Typed is what the person wrote, in case its form is no longer on the page.
	Typed  string
	status int
}

// withStatus is an error of the request itself.
type withStatus struct {
	status int
	error
}

func (e withStatus) Unwrap() error { return e.error }

func notFound(*call) error {
	return withStatus{http.StatusNotFound, &text.Error{Cause: "there is no such page", Hint: "check the address"}}
}

var statusOfCode = map[problem.Code]int{
	problem.NotFound:   http.StatusNotFound,
	problem.Conflict:   http.StatusConflict,
	problem.Forbidden:  http.StatusForbidden,
	problem.Unreadable: http.StatusBadRequest,
	problem.Overloaded: http.StatusServiceUnavailable,
}

func statusOf(err error) int {
	own, hasOwn := errors.AsType[withStatus](err)
	status, hasCode := statusOfCode[problem.CodeOf(err)]
	_, failed := errors.AsType[database.Failure](err)
	_, explained := errors.AsType[*text.Error](err)
	switch {
	case hasOwn:
		return own.status
	case hasCode:
		return status
	case failed, errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		return http.StatusServiceUnavailable
	case explained:
		return http.StatusUnprocessableEntity
	}
	return http.StatusInternalServerError
}

// typedFields are those that hold a person's own words.
var typedFields = []string{"reason", "title", "words", "reword"}

func typedIn(r *http.Request) string {
	var typed []string
	for _, name := range typedFields {
		if words := strings.TrimSpace(r.PostForm.Get(name)); words != "" {
			typed = append(typed, words)
		}
	}
	return strings.Join(typed, "\n\n")
}

func (c *call) problemOf(err error) *pageError {
	p := &pageError{Cause: capital(err.Error()), Typed: typedIn(c.r), status: statusOf(err)}
	if fault, ok := errors.AsType[*text.Error](err); ok {
		switch p.Hint = fault.Hint; {
		case isAPI(c.r.URL.Path):
			p.Cause = fault.Error()
		case fault.File != "":
			p.Cause, p.Hint = fault.Error(), capital(withoutFlags(p.Hint))
		default: // a field has its flag's name
			p.Cause, p.Hint = capital(strings.TrimPrefix(p.Cause, "--")), capital(withoutFlags(p.Hint))
		}
	}
	if outdated, ok := errors.AsType[*lessons.Outdated](err); ok {
		p.Cause, p.Diffs = err.Error(), outdated.Diffs
	}
	overloaded := problem.CodeOf(err) == problem.Overloaded
	if _, isOwn := errors.AsType[withStatus](err); p.status < http.StatusInternalServerError || isOwn || overloaded || errors.Is(err, context.Canceled) {
		return p
	}
	c.Log.Error("a request failed", "route", c.route.pattern, "error", err)
	if c.IsTeam() { // where its database is, and what went wrong there, is for whoever runs it
		if p.Cause, p.Hint = "The server has a fault", "its log says what"; p.status == http.StatusServiceUnavailable {
			p.Cause, p.Hint = "The server cannot reach its database", "try again shortly"
		}
	}
	return p
}

func capital(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if size == 0 {
		return s
	}
	return string(unicode.ToUpper(first)) + s[size:]
}

func (c *call) fail(err error) {
	if c.Problem == nil { // the form's own fault says more than that of showing it again
		c.Problem = c.problemOf(err)
	}
	p := c.Problem
	if p.status == http.StatusTooManyRequests || p.status == http.StatusServiceUnavailable {
		c.w.Header().Set("Retry-After", "1")
	}
	if p.status == http.StatusUnauthorized && c.IsTeam() {
		c.w.Header().Set("WWW-Authenticate", "Bearer")
	}
	switch {
	case isAPI(c.r.URL.Path):
		c.writeFault(p.status, p.Cause, p.Hint)
	case p.status == http.StatusUnauthorized && c.IsTeam():
		_ = askToSignIn(c, p.status, "", c.r.URL.RequestURI()) // it does not fail
	case p.status == http.StatusUnauthorized:
		c.refuse(c.w, c.r, p.status, "You are not signed in", "A sign-in ends when the server is restarted, and nothing is done without one. Open the latest link in the terminal that runs septet serve.")
	case !c.signedIn || c.render("problem", http.StatusText(p.status), nil) != nil:
		c.refuse(c.w, c.r, p.status, p.Cause, capital(p.Hint))
	}
}

// orAgain answers a form that did nothing with its page as it now is, the reason, and all that was typed.
func orAgain(form, page handler) handler {
	return func(c *call) error {
		err := form(c)
		if err == nil {
			return nil
		}
		c.Problem = c.problemOf(err)
		return page(c)
	}
}
