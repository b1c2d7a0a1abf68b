package web

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/team"
)

func label(c *call) error {
	var right *bool
	if verdict := c.Sent("verdict"); verdict == "right" || verdict == "wrong" {
		right = new(verdict == "right")
	}
	key := c.r.PathValue("key")
	page := c.number("page", 1)
	if err := c.session.Conversations.Label(c.ctx, key, page, c.Sent("finding"), right); err != nil {
		return err
	}
	return c.redirect(c.FilteredLink("/conversations/"+key, "page", page) + "#f-" + c.Sent("finding"))
}

// writeFromTurn stages what a person wrote. Whatever is drawn from a transcript is staged first.
func writeFromTurn(c *call) error {
	t, err := transcriptIn(c)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(t.Lines, func(line rules.Line) bool { return line.Turn == c.number("turn", -1) })
	if at < 0 || c.Sent("seen") != markOf(t, t.Lines[at]) {
		return problem.Changed("that turn is no longer what it was: the log has changed", "nothing was written; read it again")
	}
	in := lessons.InScope{Scope: c.Sent("scope")}
	words := strings.TrimSpace(c.Sent("words"))
	place := placeOf(t, t.Lines[at])
	scopes, err := lessons.ScopesFor(c.ctx, c.backend.Project, t.Summary)
	if err != nil {
		return err
	}
	in.Start = slices.Contains(scopes, in.Scope)
	title, rest, _ := strings.Cut(words, "\n")
	var done *lessons.Outcome
	switch kind := c.Sent("kind"); {
	case words == "":
		return problem.New("there is nothing to keep", "write what should be learned from this turn")
	case kind == "observation":
		observation := lessons.Observation{
			InScope: in,
			Title:   strings.TrimSpace(title),
			Context: strings.TrimSpace(rest + "\n\nFrom " + place),
		}
		done, err = lessons.Observe(c.ctx, c.backend.Project, observation)
	case kind == "proposal":
		done, err = lessons.Propose(c.ctx, c.backend.Project, in, "", "# "+strings.TrimPrefix(words, "# ")+"\n\nFrom "+place+"\n")
	case !slices.Contains(lessonfile.Categories, lessonfile.Category(c.Sent("category"))):
		return problem.New("a lesson needs a category", "choose one of the three")
	default:
		request := lessons.AddRequest{InScope: in, Text: words, Category: c.Sent("category"), Stage: true, From: place, Key: t.Key.String()}
		done, err = lessons.Add(c.ctx, c.backend.Project, request)
	}
	if err != nil {
		return err
	}
	return showOutcome(c, done)
}

func placeOf(t *team.Transcript, line rules.Line) string {
	return fmt.Sprintf("%s:%d turn %d", cmp.Or(line.File, t.File), cmp.Or(line.Line, t.Line), line.Turn)
}

// markOf returns a fingerprint that changes if a line moves in its log, or comes to say something else.
func markOf(t *team.Transcript, line rules.Line) string {
	return finding.Fingerprint(placeOf(t, line), line.Text)
}
