package web

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/team"
	"github.com/septet/septet/internal/team/roster"
)

// chooseRepository returns the one that a request is for. A command says in a header which clone it is about.
func (c *call) chooseRepository() (name string, err error) {
	name = c.r.URL.Query().Get("repository")
	origin, isPage := c.r.Header.Get("Septet-Origin"), !isAPI(c.r.URL.Path)
	if isPage || name == "" {
		if c.reach, err = c.backend.Reach(c.r.Context(), c.caller); err != nil {
			return "", err
		}
	}
	ofOrigin := team.RepositoryAt(origin, c.reach)
	switch {
	case name != "" && c.route.needs == roster.Submitter:
		return name, c.refuseAnotherHeld(origin, name)
	case name != "":
		return name, nil
	case len(c.reach) == 0:
		return "", withStatus{http.StatusNotFound, &text.Error{
			Cause: "the server holds no repository yet", Hint: "an admin adds one with septet team repository NAME",
		}}
	case isPage:
		first := slices.IndexFunc(c.reach, func(name string) bool { return c.caller.Roles.Allow(name, c.route.needs) })
		return c.reach[max(first, 0)], nil
	case ofOrigin != "":
		return ofOrigin, nil
	case len(c.reach) == 1 && origin == "":
		return c.reach[0], nil
	case c.caller.Email != "":
		hint := "set SEPTET_REPOSITORY, or ?repository=, to one of " + strings.Join(c.reach[:min(len(c.reach), 10)], ", ")
		return "", withStatus{http.StatusBadRequest, &text.Error{Cause: "say which repository is meant", Hint: hint}}
	case c.route.needs == roster.Sender: // logs are often sent from a clone that is not their agent's
		return c.reach[0], c.refuseAnotherHeld(origin, c.reach[0])
	}
	clone := "is of " + text.Clip(origin, 200)
	if !strings.Contains(origin, "/") { // it is a first commit
		clone = "has no origin on a server"
	}
	return "", withStatus{http.StatusForbidden, &text.Error{
		Cause: fmt.Sprintf("this token is for %s, and this clone %s", c.reach[0], clone),
		Hint:  "use the clone's own token; if it is that repository under another address, set SEPTET_REPOSITORY=" + c.reach[0],
	}}
}

// refuseAnotherHeld keeps what comes from one of the server's repositories from being stored in another.
func (c *call) refuseAnotherHeld(origin, name string) error {
	if origin == "" || team.RepositoryAt(origin, []string{name}) != "" || !c.caller.Roles.Allow(name, c.route.needs) {
		return nil
	}
	held, err := c.backend.RepositoryNames(c.r.Context())
	if err != nil || team.RepositoryAt(origin, held) == "" {
		return err
	}
	return withStatus{http.StatusForbidden, &text.Error{
		Cause: fmt.Sprintf("this clone is of %s, and what it sends would be stored in %s", origin, name),
		Hint:  "nothing was stored; use a token for " + origin + ", and check SEPTET_REPOSITORY",
	}}
}
