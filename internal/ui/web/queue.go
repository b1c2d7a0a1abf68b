package web

import (
	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/team/roster"
)

// queueSection is one part of the queue.
type queueSection struct {
	Title, Advice, Tone string
	// Rest is the address at which all of it is listed.
	Rest string
	// IsSample means that it is only the latest few, and has no total.
	IsSample bool
	approval.Queue
}

func queuePage(c *call) error {
	a, err := c.proposals.Agenda(c.ctx)
	if err != nil {
		return err
	}
	var sections []queueSection
	listOf := func(state any, author string) string {
		return c.Link("/proposals", "state", state, "author", author, "current", "yes")
	}
	add := func(queue approval.Queue, rest, title, warning string) {
		section := queueSection{Title: title, Advice: warning, Rest: rest, Queue: queue}
		if warning != "" {
			section.Tone = "bad"
		}
		if len(queue.Proposals) > 0 {
			sections = append(sections, section)
		}
	}
	add(a.Overdue, "", "Post-hoc review overdue", "These went out as emergencies. Someone else must approve or reject each.")
	add(a.Security, c.Link("/proposals", "security", "yes"), "Security events",
		"A secret or a sensitive value was written out. Rotate it, and then reject the proposal to clear it from here.")
	add(a.Lapsed, "", "Approved, but no longer passes", "These may be live. Clear what stands against each, or roll it back.")
	add(a.ToApprove, listOf(gate.AwaitingApproval, ""), "Ready for you", "")
	add(a.ToFix, listOf(anyStopped, c.Person()), "Yours to fix", "")
	add(a.Stopped, listOf(anyStopped, ""), "Stopped by a reviewer", "")
	add(a.Waiting, listOf(gate.AwaitingApproval, ""), "Waiting for someone else", "")
	add(a.Live, listOf(gate.Approved, ""), "Rolling out", "")
	if len(a.Closed.Proposals) > 0 {
		sections = append(sections, queueSection{Title: "Lately decided", Rest: c.Link("/proposals"), IsSample: true, Queue: a.Closed})
	}
	elsewhere, err := needsElsewhere(c)
	if err != nil {
		return err
	}

	return c.render("queue", "Queue", map[string]any{
		"Sections":  sections,
		"Elsewhere": elsewhere,
		"Calm":      a.Needs() == 0 && len(elsewhere) == 0,
	})
}

// need is how many proposals in a repository need someone.
type need struct {
	Repository string
	Count      int
}

// needsElsewhere looks into the other repositories that this person may see.
func needsElsewhere(c *call) (needs []need, err error) {
	for _, name := range c.viewable() {
		if name == c.Project() {
			continue
		}
		session, err := c.backend.SessionAs(c.ctx, c.caller, name, roster.Viewer)
		if err != nil {
			return nil, err
		}
		var a *approval.Agenda
		err = session.WithProposals(c.ctx, func(proposals *approval.Proposals) (err error) {
			a, err = proposals.Agenda(c.ctx)
			return err
		})
		if err != nil {
			return nil, err
		}
		if count := a.Needs(); count > 0 {
			needs = append(needs, need{name, count})
		}
	}
	return needs, nil
}
