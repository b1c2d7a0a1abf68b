package web

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/ledger"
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
	case isPage && len(a.reach) == 0 && a.caller.Roles.Allow(roster.Everywhere, roster.Admin):
		return "", refusal(http.StatusNotFound, "the server holds no repository yet",
			"you are an admin: add one with septet team repository NAME, and then reload this page")
	case len(a.reach) == 0:
		return "", refusal(http.StatusNotFound, "the server holds no repository yet", "an admin adds one with septet team repository NAME")
	case isPage:
		return a.repositoryOfPage()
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

// repositoryOfPage chooses for an address that names no repository: the first that has its proposal, or else the first that fits.
func (a admission) repositoryOfPage() (string, error) {
	if id := strings.ToLower(a.r.PathValue("id")); id != "" && strings.HasPrefix(a.r.URL.Path, "/proposals/") {
		for _, name := range a.viewable() {
			if matches, err := a.backend.Ledger.Of(name).Find(a.ctx, id); err != nil || len(matches) > 0 {
				return name, err
			}
		}
	}
	first := slices.IndexFunc(a.reach, func(name string) bool { return a.caller.Roles.Allow(name, a.route.needs) })
	return a.reach[max(first, 0)], nil
}

// viewable lists the repositories whose pages this person may open.
func (c *call) viewable() []string {
	return slices.DeleteFunc(slices.Clone(c.reach), func(name string) bool { return !c.caller.Roles.Allow(name, roster.Viewer) })
}

// HasQueue reports whether there is a queue that this person can be sent to.
func (c *call) HasQueue() bool {
	return !c.IsTeam() || c.reach == nil && c.route.needs == anyone || len(c.viewable()) > 0
}

// repositoryChoice is a line of the switcher.
type repositoryChoice struct {
	Name string
	ledger.Backlog
}

// Choices are the repositories that this person can switch among, or none if there is no other.
func (c *call) Choices() (choices []repositoryChoice) {
	names := c.viewable()
	if len(names) == 0 || len(names) == 1 && names[0] == c.Project() {
		return nil
	}
	backlogs, err := c.backend.Ledger.Backlogs(c.ctx, names)
	if err != nil { // the page may be the one that reports this failure
		return nil
	}
	for _, name := range names {
		choices = append(choices, repositoryChoice{name, backlogs[name]})
	}
	return choices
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
