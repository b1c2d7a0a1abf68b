package web

import "github.com/septet/septet/internal/team"

func problemQueryIn(c *call) team.ProblemQuery {
	return team.ProblemQuery{By: c.Field("by"), Since: c.Field("since"), Until: c.Field("until")}
}

func getProblems(c *call) error { return c.reply(c.session.Problems(c.ctx, problemQueryIn(c))) }

// postMark returns the handler that gives a problem a mark.
func postMark(mark string) handler {
	return func(c *call) error {
		return c.reply(c.session.MarkProblem(c.ctx, c.r.PathValue("problem"), c.Field("by"), mark))
	}
}
