package web

import (
	"context"

	"github.com/septet/septet/internal/team"
	"github.com/septet/septet/internal/team/roster"
)

// Me is a caller, with the repositories that they reach.
type Me struct {
	*roster.Caller
	Repositories []string `json:"repositories"`
}

func getMe(c *call) error {
	reach, err := c.backend.RepositoriesOf(c.ctx, c.caller)
	return c.reply(Me{c.caller, reach}, err)
}

func administrationFor(c *call) team.Administration {
	return team.Administration{Roster: c.backend.Roster, Now: c.backend.Now}
}

func getTeam(c *call) error { return c.reply(administrationFor(c).Overview(c.ctx)) }

// administer makes a handler of an edit to the team. The ledger does not record these, so the log says who made each.
func administer[In, Out any](edit func(team.Administration, context.Context, In) (Out, error)) handler {
	return func(c *call) error {
		var in In
		if err := c.decode(&in); err != nil {
			return err
		}
		out, err := edit(administrationFor(c), c.ctx, in)
		if err == nil {
			c.Log.Info("the team was edited", "route", c.route.pattern, "by", c.caller.Email)
		}
		return c.reply(out, err)
	}
}

func deleteToken(c *call) error {
	return c.reply(administrationFor(c).RevokeToken(c.ctx, c.r.PathValue("id")))
}
