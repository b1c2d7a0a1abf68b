package web

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/team"
	"github.com/septet/septet/internal/team/roster"
)

// call is one request. Templates get it as $.
type call struct {
	*Server
	transport

	signedIn bool
	// caller is nil on a person's own machine.
	caller *roster.Caller
	// reach lists the caller's repositories. It is filled in only for pages, and for requests that name none.
	reach []string
	// session is nil for a route that is about no repository.
	session *team.Session
	// proposals is set by withProposals.
	proposals *approval.Proposals

	// Token goes in every form.
	Token string
	// Problem is why the form that was just sent did nothing.
	Problem *pageError
	Title   string
	Data    any
}

type handler func(*call) error

// withProposals opens the repository's proposals for a handler.
func withProposals(handle handler) handler {
	return func(c *call) error {
		return c.session.WithProposals(c.ctx, func(proposals *approval.Proposals) error {
			c.proposals = proposals
			return handle(c)
		})
	}
}

// Link makes an address from a path and pairs of a name and a value. Empty values are left out.
func (c *call) Link(path string, pairs ...any) string {
	query := url.Values{}
	if repository := c.Repository(); repository != "" {
		query.Set("repository", repository)
	}
	for i := 0; i+1 < len(pairs); i += 2 {
		if value := fmt.Sprint(pairs[i+1]); value != "" {
			query.Set(fmt.Sprint(pairs[i]), value)
		}
	}
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

// Person is who is signed in.
func (c *call) Person() string {
	switch {
	case c.session != nil:
		return c.session.Person
	case c.caller != nil:
		return c.caller.Email
	}
	return ""
}

// Project names the repository that the page is about.
func (c *call) Project() string {
	if c.session != nil {
		return c.session.Name
	}
	// Someone who is refused one page of a repository stays in it.
	if asked := c.r.URL.Query().Get("repository"); slices.Contains(c.viewable(), asked) {
		return asked
	}
	return ""
}

// IsTeam reports whether the server is a team's.
func (c *call) IsTeam() bool { return c.backend.IsTeam() }

// ServerFlag ends a command that a page suggests.
func (c *call) ServerFlag() string {
	switch {
	case !c.IsTeam():
		return ""
	case c.isSecure():
		return " --server https://" + c.r.Host
	}
	return " --server http://" + c.r.Host
}

// Repository is the one that links must name, or "" on a person's own machine.
// Even someone who has no other may send a link to a colleague who has.
func (c *call) Repository() string {
	if !c.IsTeam() {
		return ""
	}
	return c.Project()
}

// May reports whether this person has a role here.
func (c *call) May(role roster.Role) bool { return c.session != nil && c.session.May(role) }

// Section names the part of the app that the page is in.
func (c *call) Section() string {
	if c.Field("problem") != "" { // an eval is saved from there
		return "problems"
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(c.r.URL.Path, "/"), "/")
	return strings.TrimPrefix(first, "proposals")
}
