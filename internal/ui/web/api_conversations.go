package web

func getConversations(c *call) error {
	limit, err := c.limit()
	if err != nil {
		return err
	}
	return c.reply(c.session.Conversations.List(c.ctx, searchIn(c, limit)))
}

func getTranscript(c *call) error { return c.reply(transcriptIn(c)) }

func getTrend(c *call) error { return c.reply(c.session.Conversations.Trend(c.ctx)) }
