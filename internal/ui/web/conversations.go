package web

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/team"
	"github.com/septet/septet/internal/team/archive"
)

// searchIn reads the filters on conversations from a request's address.
func searchIn(c *call, limit int) team.Search {
	return team.Search{
		Rule:  c.Field("rule"),
		Scope: c.Field("scope"),
		Since: c.Field("since"),
		Until: c.Field("until"),
		After: c.Field("after"),
		Limit: limit,
	}
}

func conversationsPage(c *call) error {
	search := searchIn(c, listLength)
	search.Scope = strings.TrimSpace(search.Scope)
	page, err := c.session.Conversations.List(c.ctx, search)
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
	var next string
	if page.Next != "" {
		next = c.Link("/conversations",
			"rule", search.Rule, "scope", search.Scope, "since", search.Since, "until", search.Until, "after", page.Next)
	}
	return c.render("conversations", "Conversations", map[string]any{
		"Conversations": page.Conversations, "Next": next, "Trend": trend, "Logs": c.backend.Mirror.Status(),
		"Unread": archive.Unread, "Filtered": search.Rule+search.Scope+search.Since+search.Until != "",
	})
}

// bubble is a line of a transcript, with the findings that follow it.
type bubble struct {
	rules.Line
	// Kind is human, agent, call, tool or harness.
	Kind     string
	Findings []team.LabelledFinding
	// Opens and Closes mean that it is the first and the last line of its turn on this page.
	Opens, Closes bool
}

// Gist is what a folded line shows.
func (b bubble) Gist() string {
	return text.Clip(strings.Join(strings.Fields(strings.ToValidUTF8(b.Text[:min(len(b.Text), 600)], "")), " "), 140)
}

type transcriptView struct {
	*team.Transcript
	Bubbles []bubble
	// Loose findings belong to no turn.
	Loose []team.LabelledFinding
	// Chosen is the turn to write about, or -1.
	Chosen int
	// Scopes are where a lesson from here can go, the likeliest first. There are none outside a workspace.
	Scopes     []string
	Categories []lessonfile.Category
}

// transcriptIn returns the page of a conversation that a request's address names.
func transcriptIn(c *call) (*team.Transcript, error) {
	return c.session.Conversations.Transcript(c.ctx, c.r.PathValue("key"), c.number("page", 1))
}

func transcriptPage(c *call) error {
	t, err := transcriptIn(c)
	if err != nil {
		return err
	}
	v := &transcriptView{Transcript: t, Loose: t.Labelled, Chosen: -1, Categories: lessonfile.Categories}
	if !c.IsTeam() {
		v.Chosen = c.number("turn", -1)
	}
	for i, line := range t.Lines {
		b := bubble{
			Line:   line,
			Kind:   string(line.Origin),
			Opens:  i == 0 || t.Lines[i-1].Turn != line.Turn,
			Closes: i == len(t.Lines)-1 || t.Lines[i+1].Turn != line.Turn,
		}
		if line.Origin == message.Agent && line.Tool != "" {
			b.Kind = "call"
		}
		for b.Closes && len(v.Loose) > 0 && v.Loose[0].Turn != nil && *v.Loose[0].Turn <= line.Turn {
			b.Findings = append(b.Findings, v.Loose[0])
			v.Loose = v.Loose[1:]
		}
		v.Bubbles = append(v.Bubbles, b)
	}
	if v.Chosen >= 0 {
		if v.Scopes, err = lessons.ScopesFor(c.ctx, c.backend.Project, t.Summary); err != nil {
			return err
		}
	}
	return c.render("transcript", t.ID, v)
}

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
	return c.redirect(c.Link("/conversations/"+key, "page", page) + "#f-" + c.Sent("finding"))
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

// Mark goes in the form for a turn.
func (v *transcriptView) Mark(b bubble) string { return markOf(v.Transcript, b.Line) }
