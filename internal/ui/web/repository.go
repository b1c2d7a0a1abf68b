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
func (a admission) chooseRepository() (name string, err error) {
	name = a.r.URL.Query().Get("repository")
	origin, isPage := a.r.Header.Get("Septet-Origin"), !isAPI(a.r.URL.Path)
	if isPage || name == "" {
		if a.reach, err = a.backend.Reach(a.r.Context(), a.caller); err != nil {
			return "", err
		}
	}
	ofOrigin := team.RepositoryAt(origin, a.reach)
	switch {
	case name != "" && a.route.needs == roster.Submitter:
		return name, a.refuseAnotherHeld(origin, name)
	case name != "":
		return name, nil
	case len(a.reach) == 0:
		return "", withStatus{http.StatusNotFound, &text.Error{
			Cause: "the server holds no repository yet", Hint: "an admin adds one with septet team repository NAME",
		}}
	case isPage:
		first := slices.IndexFunc(a.reach, func(name string) bool { return a.caller.Roles.Allow(name, a.route.needs) })
		return a.reach[max(first, 0)], nil
	case ofOrigin != "":
		return ofOrigin, nil
	case len(a.reach) == 1 && origin == "":
		return a.reach[0], nil
	case a.caller.Email != "":
		hint := "set SEPTET_REPOSITORY, or ?repository=, to one of " + strings.Join(a.reach[:min(len(a.reach), 10)], ", ")
		return "", withStatus{http.StatusBadRequest, &text.Error{Cause: "say which repository is meant", Hint: hint}}
	case a.route.needs == roster.Sender: // logs are often sent from a clone that is not their agent's
		return a.reach[0], a.refuseAnotherHeld(origin, a.reach[0])
	}
	clone := "is of " + text.Clip(origin, 200)
	if !strings.Contains(origin, "/") { // it is a first commit
		clone = "has no origin on a server"
	}
	return "", withStatus{http.StatusForbidden, &text.Error{
		Cause: fmt.Sprintf("this token is for %s, and this clone %s", a.reach[0], clone),
		Hint:  "use the clone's own token; if it is that repository under another address, set SEPTET_REPOSITORY=" + a.reach[0],
	}}
}

// refuseAnotherHeld keeps what comes from one of the server's repositories from being stored in another.
func (a admission) refuseAnotherHeld(origin, name string) error {
	if origin == "" || team.RepositoryAt(origin, []string{name}) != "" || !a.caller.Roles.Allow(name, a.route.needs) {
		return nil
	}
	held, err := a.backend.RepositoryNames(a.r.Context())
	if err != nil || team.RepositoryAt(origin, held) == "" {
		return err
	}
	return withStatus{http.StatusForbidden, &text.Error{
		Cause: fmt.Sprintf("this clone is of %s, and what it sends would be stored in %s", origin, name),
		Hint:  "nothing was stored; use a token for " + origin + ", and check SEPTET_REPOSITORY",
	}}
}
