package web

import (
	"fmt"

	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/team"
)

// TurnLink leads from a lesson to the turn that it came from. The turn is looked for only when the link is followed.
func (c *call) TurnLink(from *lessonfile.Origin) string {
	return c.Link("/lessons/turn", "key", from.Key, "id", from.Conversation, "log", from.File, "line", from.Line, "turn", *from.Turn)
}

func goToTurn(c *call) error {
	turn := c.number("turn", 0)
	t, err := c.session.Conversations.PageOf(c.ctx, lessonfile.Origin{
		Key: c.Field("key"), Conversation: c.Field("id"), File: c.Field("log"), Line: c.number("line", 0), Turn: &turn,
	})
	if err != nil {
		return err
	}
	return c.redirect(fmt.Sprintf("%s#t-%d", c.Link("/conversations/"+t.Key.String(), "page", t.Number), turn))
}

// LearnedFrom returns the lessons that came from a page of a transcript, by turn.
func (c *call) LearnedFrom(t *team.Transcript) map[int][]lessons.Learned {
	byTurn := map[int][]lessons.Learned{}
	if c.IsTeam() {
		return byTurn
	}
	near, _ := lessons.LearnedNear(c.ctx, c.backend.Project, t.Summary) // the page for lessons says what is wrong with them
	for _, l := range near {
		if t.Holds(l.From) {
			byTurn[*l.From.Turn] = append(byTurn[*l.From.Turn], l)
		}
	}
	return byTurn
}
