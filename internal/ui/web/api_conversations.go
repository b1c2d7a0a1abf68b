package web

import "github.com/septet/septet/internal/team"

func getConversations(c *call) error {
	limit, err := c.limit()
	if err != nil {
		return err
	}
	return c.reply(c.session.Conversations.List(c.r.Context(), team.Search{Rule: c.Field("rule"), Scope: c.Field("scope"), Since: c.Field("since"), Until: c.Field("until"), After: c.Field("after"), Limit: limit}))
}

func getTranscript(c *call) error {
	return c.reply(c.session.Conversations.Transcript(c.r.Context(), c.r.PathValue("key"), c.number("page", 1)))
}

func getTrend(c *call) error { return c.reply(c.session.Conversations.Trend(c.r.Context())) }
