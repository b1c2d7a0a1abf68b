package web

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/septet/septet/internal/team"
	"github.com/septet/septet/internal/team/archive"
)

// filters are the parameters that choose conversations. Links carry them, so that a reader stays within their choice.
var filters = []string{"q", "rule", "scope", "since", "until"}

// searchIn reads the filters on conversations from a request's address.
func searchIn(c *call, limit int) team.Search {
	address := c.r.URL.Query() // a form that is posted may have a scope of its own
	return team.Search{
		Text:   address.Get("q"),
		Rule:   address.Get("rule"),
		Scope:  strings.TrimSpace(address.Get("scope")),
		Since:  address.Get("since"),
		Until:  address.Get("until"),
		After:  address.Get("after"),
		Before: address.Get("before"),
		Limit:  limit,
	}
}

// FilteredLink is Link, with the filters of this request.
func (c *call) FilteredLink(path string, pairs ...any) string {
	address := c.r.URL.Query()
	for _, name := range filters {
		pairs = append(pairs, name, address.Get(name))
	}
	return c.Link(path, pairs...)
}

// TranscriptLink leads to a conversation, at its match if it has one.
func (c *call) TranscriptLink(to team.Listed) string {
	path := "/conversations/" + to.Key.String()
	if to.Match == nil || to.Match.Turn == nil {
		return c.FilteredLink(path)
	}
	return fmt.Sprint(c.FilteredLink(path, "page", to.Match.Page), "#t-", *to.Match.Turn)
}

func conversationsPage(c *call) error {
	page, err := c.session.Conversations.List(c.ctx, searchIn(c, listLength))
	if statusOf(err) == http.StatusUnprocessableEntity { // the filters stay, to be corrected
		page = &team.ConversationPage{}
		c.Problem = c.problemOf(err)
	} else if err != nil {
		return err
	}
	trend, err := c.session.Conversations.Trend(c.ctx)
	if err != nil {
		return err
	}
	scopes, err := c.session.Conversations.Scopes(c.ctx, "")
	if err != nil {
		return err
	}
	return c.render("conversations", "Conversations", map[string]any{
		"Page": page, "Trend": trend, "Scopes": scopes, "Logs": c.backend.Mirror.Status(), "Unread": archive.Unread,
		"Filtered": slices.ContainsFunc(filters, func(name string) bool { return c.Field(name) != "" }),
	})
}

// suggestScopes tells the script which scopes start with what has been typed.
func suggestScopes(c *call) error {
	return c.reply(c.session.Conversations.Scopes(c.ctx, strings.TrimSpace(c.Field("prefix"))))
}
