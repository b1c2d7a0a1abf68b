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

// chooseRepository returns the repository that a request is for. A command says in a header which clone it runs in.
func (a admission) chooseRepository() (name string, err error) {
	name = a.r.URL.Query().Get("repository")
	origin := a.r.Header.Get("Septet-Origin")
	isPage := !isAPI(a.r.URL.Path)
	if isPage || name == "" {
		if a.reach, err = a.backend.RepositoriesOf(a.ctx, a.caller); err != nil {
			return "", err
		}
	}
	ofOrigin := team.RepositoryAt(origin, a.reach)
	switch {
	case name != "" && a.route.needs == roster.Submitter:
		return name, a.refuseMisfiling(origin, name)
	case name != "":
		return name, nil
	case len(a.reach) == 0:
		return "", refusal(http.StatusNotFound, "the server holds no repository yet", "an admin adds one with septet team repository NAME")
	case isPage:
		first := slices.IndexFunc(a.reach, func(name string) bool { return a.caller.Roles.Allow(name, a.route.needs) })
		return a.reach[max(first, 0)], nil
	case ofOrigin != "":
		return ofOrigin, nil
	case len(a.reach) == 1 && origin == "":
		return a.reach[0], nil
	case a.caller.Email != "":
		hint := "set SEPTET_REPOSITORY, or ?repository=, to one of " + strings.Join(a.reach[:min(len(a.reach), 10)], ", ")
		return "", refusal(http.StatusBadRequest, "say which repository is meant", hint)
	case a.route.needs == roster.Sender: // logs are often sent from a clone that is not their agent's
		return a.reach[0], a.refuseMisfiling(origin, a.reach[0])
	}
	clone := "is of " + text.Clip(origin, 200)
	if !strings.Contains(origin, "/") { // it is a first commit
		clone = "has no origin on a server"
	}
	cause := fmt.Sprintf("this token is for %s, and this clone %s", a.reach[0], clone)
	return "", refusal(http.StatusForbidden, cause,
		"use the clone's own token; if it is that repository under another address, set SEPTET_REPOSITORY="+a.reach[0])
}

// refuseMisfiling keeps what comes from one of the server's repositories from being stored in another.
func (a admission) refuseMisfiling(origin, name string) error {
	if origin == "" || team.RepositoryAt(origin, []string{name}) != "" || !a.caller.Roles.Allow(name, a.route.needs) {
		return nil
	}
	held, err := a.backend.RepositoryNames(a.ctx)
	if err != nil || team.RepositoryAt(origin, held) == "" {
		return err
	}
	return refusal(http.StatusForbidden,
		fmt.Sprintf("this clone is of %s, and what it sends would be stored in %s", origin, name),
		"nothing was stored; use a token for "+origin+", and check SEPTET_REPOSITORY")
}
