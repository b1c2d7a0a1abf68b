package web

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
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

// IsForbidden reports whether the person lacks a role for the page.
func (p *pageError) IsForbidden() bool { return p.status == http.StatusForbidden }

// statusError is a fault of the request itself, with the HTTP status that answers it.
type statusError struct {
	status int
	error
}

func (e statusError) Unwrap() error { return e.error }

func refusal(status int, cause, hint string) error {
	return statusError{status, problem.New(cause, hint)}
}

func notFound(*call) error {
	return refusal(http.StatusNotFound, "there is no such page", "check the address")
}

var statusOfCode = map[problem.Code]int{
	problem.NotFound:   http.StatusNotFound,
	problem.Conflict:   http.StatusConflict,
	problem.Forbidden:  http.StatusForbidden,
	problem.Unreadable: http.StatusBadRequest,
	problem.Overloaded: http.StatusServiceUnavailable,
}

func statusOf(err error) int {
	own, hasOwn := errors.AsType[statusError](err)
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

// typedFields are those that hold a person's own words. A name may be followed by a dash and an index.
var typedFields = []string{"reason", "title", "words", "reword"}

func typedIn(r *http.Request) string {
	var typed []string
	for _, name := range typedFields {
		for _, field := range slices.Sorted(maps.Keys(r.PostForm)) {
			words := strings.TrimSpace(r.PostForm.Get(field))
			if words != "" && (field == name || strings.HasPrefix(field, name+"-")) {
				typed = append(typed, words)
			}
		}
	}
	return strings.Join(typed, "\n\n")
}

// problemOf words an error for a page or for the API. It logs those that are the server's own fault.
func (c *call) problemOf(err error) *pageError {
	p := &pageError{Cause: capital(err.Error()), Typed: typedIn(c.r), status: statusOf(err)}
	if fault, ok := errors.AsType[*text.Error](err); ok {
		p.Hint = fault.Hint
		switch {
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
	_, isRefusal := errors.AsType[statusError](err)
	isExpected := isRefusal || problem.CodeOf(err) == problem.Overloaded || errors.Is(err, context.Canceled)
	if p.status < http.StatusInternalServerError || isExpected {
		return p
	}
	c.Log.Error("a request failed", "route", c.route.pattern, "error", err)
	if c.IsTeam() { // a team's callers are not told where the database is, or what went wrong there
		p.Cause, p.Hint = "The server has a fault", "its log says what"
		if p.status == http.StatusServiceUnavailable {
			p.Cause, p.Hint = "The server cannot reach its database", "try again shortly"
		}
	}
	return p
}

var startsWithName = text.Pattern(`^(?:septet |\w+[_./]\w)`)

// capital starts a sentence, but leaves a command, a file or a tool as it is spelled.
func capital(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if size == 0 || startsWithName().MatchString(s) {
		return s
	}
	return string(unicode.ToUpper(first)) + s[size:]
}

func (c *call) fail(err error) {
	if c.Problem == nil { // if showing a failed form's page failed too, the form's own fault says more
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
		_ = askToSignIn(c, p.status, "", pageAskedFor(c.r)) // it does not fail
	case p.status == http.StatusUnauthorized:
		c.refuse(p.status, "You are not signed in",
			"A sign-in ends when the server is restarted, and nothing is done without one. "+
				"Open the latest link in the terminal that runs septet serve.")
	case !c.signedIn || c.render("problem", http.StatusText(p.status), nil) != nil:
		c.refuse(p.status, p.Cause, capital(p.Hint))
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
