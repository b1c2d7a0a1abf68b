package web

import (
	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/team/roster"
)

// queueSection is one part of the queue.
type queueSection struct {
	Title, Advice, Tone string
	// State is where the rest of it is listed.
	State gate.State
	approval.Queue
}

func queuePage(c *call) error {
	a, err := c.proposals.Agenda(c.ctx)
	if err != nil {
		return err
	}
	var sections []queueSection
	add := func(queue approval.Queue, state gate.State, title, warning string) {
		section := queueSection{Title: title, Advice: warning, State: state, Queue: queue}
		if warning != "" {
			section.Tone = "bad"
		}
		if len(queue.Proposals) > 0 {
			sections = append(sections, section)
		}
	}
	add(a.Overdue, gate.InEmergency, "Post-hoc review overdue", "These went out as emergencies. Someone else must approve or reject each.")
	add(a.Security, gate.ChangesRequested, "Security events",
		"A secret or a sensitive value was written out. Rotate it, and then reject the proposal to clear it from here.")
	add(a.Lapsed, gate.Approved, "Approved, but no longer passes", "These may be live. Clear what stands against each, or roll it back.")
	add(a.ToApprove, gate.AwaitingApproval, "Ready for you", "")
	add(a.ToFix, "", "Yours to fix", "")
	add(a.Stopped, "", "Stopped by a reviewer", "")
	add(a.Waiting, gate.AwaitingApproval, "Waiting for someone else", "")
	add(a.Live, gate.Approved, "Rolling out", "")
	add(a.Closed, "", "Lately decided", "")
	elsewhere, err := needsElsewhere(c)
	if err != nil {
		return err
	}
	count, _ := a.Needs()
	return c.render("queue", "Queue", map[string]any{
		"Sections":  sections,
		"Elsewhere": elsewhere,
		"Calm":      count == 0 && len(elsewhere) == 0,
	})
}

// need is how many proposals in a repository need someone.
type need struct {
	Repository string
	Count      int
	More       bool
}

// needsElsewhere looks into the other repositories that this person may see.
func needsElsewhere(c *call) (needs []need, err error) {
	for _, name := range c.reach {
		if name == c.Project() || !c.caller.Roles.Allow(name, roster.Viewer) {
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
		if count, more := a.Needs(); count > 0 {
			needs = append(needs, need{name, count, more})
		}
	}
	return needs, nil
}

const listLength = 50

func proposalsPage(c *call) error {
	filter := ledger.Filter{Superseded: true, Before: int64(c.number("before", 0)), Limit: listLength}
	if state := c.Field("state"); state != "" {
		filter.States = []gate.State{gate.State(state)}
	}
	queue, err := c.proposals.Queue(c.ctx, filter)
	if err != nil {
		return err
	}
	var older string
	if queue.More {
		older = c.Link("/proposals", "state", c.Field("state"), "before", queue.Proposals[len(queue.Proposals)-1].Seq)
	}
	return c.render("proposals", "All proposals", map[string]any{"Proposals": queue.Proposals, "Older": older})
}
