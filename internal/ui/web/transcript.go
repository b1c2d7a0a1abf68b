package web

import (
	"cmp"
	"html/template"
	"net/http"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/markdown"
	"github.com/septet/septet/internal/base/phrase"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/team"
	"github.com/septet/septet/internal/team/archive"
)

// bubble is a message of a transcript, with the findings that follow it.
type bubble struct {
	rules.Line
	// Kind is human, agent, call, tool or harness.
	Kind     string
	Findings []team.LabelledFinding
	// Opens and Closes mean that it is the first and the last message of its turn on this page.
	Opens, Closes bool
	// HasMatch means that it has the phrase that was searched for.
	HasMatch bool
	// Parts are what a call, a result or the harness holds.
	Parts []part
}

// Gist is what a folded message shows.
func (b bubble) Gist() string {
	var values []string
	for _, p := range b.Parts[:min(len(b.Parts), 8)] {
		value := text.Head(p.Text, 600)
		if p.Name != "" && p.Changes == nil {
			value = p.Name + ": " + value
		}
		if p.Text != "" {
			values = append(values, value)
		}
	}
	return text.Clip(strings.Join(strings.Fields(strings.ToValidUTF8(strings.Join(values, " · "), "")), " "), 140)
}

// IsOpen reports whether a message starts unfolded: a match does, and a call whose gist would hide its code.
func (b bubble) IsOpen() bool {
	return b.HasMatch || b.Kind == "call" && slices.ContainsFunc(b.Parts, part.IsBlock)
}

type transcriptView struct {
	*team.Transcript
	highlighter
	Bubbles []bubble
	// Loose findings belong to no turn.
	Loose []team.LabelledFinding
	// Previous and Next are the conversations beside it, within the filters.
	Previous, Next *team.Listed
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
	search := searchIn(c, 1)
	v := &transcriptView{Transcript: t, Loose: t.Labelled, Chosen: -1, Categories: lessonfile.Categories}
	v.phrase = phrase.Parse(search.Text)
	v.addBubbles()
	v.Previous, v.Next, err = c.session.Conversations.Neighbours(c.ctx, search, t.Entry)
	if err != nil && statusOf(err) != http.StatusUnprocessableEntity { // a mistyped filter costs only the neighbours
		return err
	}
	if !c.IsTeam() {
		v.Chosen = c.number("turn", -1)
	}
	if v.Chosen >= 0 {
		if v.Scopes, err = lessons.ScopesFor(c.ctx, c.backend.Project, t.Summary); err != nil {
			c.Problem, v.Chosen = c.problemOf(err), -1 // a broken septet.yaml costs the form, and not the transcript
		}
	}
	c.session.Conversations.NoteRead(c.ctx, t.Key)
	return c.render("transcript", t.ID, v)
}

func (v *transcriptView) addBubbles() {
	lines := archive.JoinLongLines(v.Lines)
	nameResults(lines)
	for i, line := range lines {
		b := bubble{
			Line:   line,
			Kind:   string(line.Origin),
			Opens:  i == 0 || lines[i-1].Turn != line.Turn,
			Closes: i == len(lines)-1 || lines[i+1].Turn != line.Turn,
		}
		if line.Origin == message.Agent && line.Tool != "" {
			b.Kind = "call"
		}
		if b.Kind != "human" && b.Kind != "agent" {
			b.Parts = partsOf(line.Text)
		}
		if len(v.phrase) > 0 {
			_, b.HasMatch = v.phrase.First(archive.Searchable(line))
		}
		for b.Closes && len(v.Loose) > 0 && v.Loose[0].Turn != nil && *v.Loose[0].Turn <= line.Turn {
			b.Findings = append(b.Findings, v.Loose[0])
			v.Loose = v.Loose[1:]
		}
		v.Bubbles = append(v.Bubbles, b)
	}
}

// nameResults names the tool of each result that was stored without one, where the calls that wait leave no doubt.
func nameResults(lines []rules.Line) {
	var waiting []string
	for i, line := range lines {
		switch {
		case line.Origin == message.Agent && line.Tool != "":
			waiting = append(waiting, line.Tool)
		case line.Origin == message.Human:
			waiting = nil
		case line.Origin == message.Tool && line.Tool != "":
			if at := slices.Index(waiting, line.Tool); at >= 0 {
				waiting = slices.Delete(waiting, at, at+1)
			}
		case line.Origin == message.Tool && len(waiting) > 0 && slices.Min(waiting) == slices.Max(waiting):
			lines[i].Tool = waiting[0]
			waiting = waiting[1:]
		}
	}
}

// Said renders what a person or the agent said. A text message is shown as its reader saw it, with no Markdown.
func (v *transcriptView) Said(b bubble) template.HTML {
	said := phrase.WithoutColours(cmp.Or(b.Text, "(no text)"))
	if v.Channel != message.SMS {
		if rendered, ok := markdown.ToHTML(said); ok {
			return v.highlightHTML(rendered)
		}
	}
	return `<p class="typed">` + v.Highlight(said) + `</p>`
}

// Mark goes in the form for a turn. It stands for the turn's first line, as that is stored.
func (v *transcriptView) Mark(b bubble) string {
	first := slices.IndexFunc(v.Lines, func(line rules.Line) bool { return line.Turn == b.Turn })
	return markOf(v.Transcript, v.Lines[first])
}
