package web

import (
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
)

// offer is a step that a proposal's page has a form for.
type offer struct {
	Action gate.Action
	// Question is put before a step that cannot simply be taken back, and Button answers it if Name does not.
	Name, Question, Button string
	// AsksFirst means that its form is folded away.
	AsksFirst bool
}

// offersFor returns the steps that this person can take. On the page that answers a form, every
// step asks first: the second half of a double click lands on whatever is then under the pointer.
func offersFor(d *approval.ProposalView, answersForm bool) (offers []offer) {
	approve := "Approve"
	if d.Successor != "" {
		approve = "Approve, and close it"
	}
	for _, o := range []offer{
		{Action: gate.Approve, Name: approve},
		{Action: gate.Advance, Name: "Advance to " + strings.ReplaceAll(d.NextStage, "_", " ")},
		{Action: gate.Reject, Name: "Reject", Question: "A rejection is final for this content."},
		{Action: gate.Rollback, Name: "Roll back", Question: "This ends the rollout, and a new one needs a new approval."},
		{
			Action: gate.Emergency, Name: "Emergency", Button: "Declare an emergency",
			Question: "It goes to 100% whatever the reviewers say, and someone else must review it afterwards. Say why above.",
		},
	} {
		passesInFull := d.Stage != "" && d.NextStage == "" && d.Obstacle == ""
		isPointless := o.Action == gate.Rollback && d.Stage == "" || o.Action == gate.Emergency && passesInFull
		if d.Steps[o.Action] == "" && !isPointless {
			o.AsksFirst = answersForm || o.Question != ""
			offers = append(offers, o)
		}
	}
	return offers
}

var steps = []gate.Action{gate.Approve, gate.Reject, gate.Overturn, gate.Emergency, gate.Advance, gate.Rollback}

// turnPage answers a button that leads to another page of a proposal. It is part of the note's form, so that the note comes along.
func turnPage(c *call) error {
	if strings.TrimSpace(c.Sent("reason")) == "" { // a plain address can be reloaded, and gone back to
		return c.redirect(c.r.URL.RequestURI())
	}
	return proposalPage(c)
}

func decide(c *call) error {
	if c.r.PostForm.Has("turn") {
		return turnPage(c)
	}
	step := approval.Step{Action: gate.Action(c.Sent("action")), Reason: c.Sent("reason")}
	switch {
	case !slices.Contains(steps, step.Action):
		return problem.New(fmt.Sprintf("%q is no step", text.Clip(string(step.Action), 40)), "use one of the page's buttons")
	case strings.TrimSpace(step.Reason) == "" && (step.Action == gate.Overturn || step.Action == gate.Emergency):
		return problem.New("that needs a reason", "say why; it goes on the record")
	case step.Action == gate.Overturn:
		step.Args = []string{c.Sent("item")}
	}
	seen := &approval.Version{Events: c.number("events", -1), Newer: c.Sent("newer")}
	standing, err := c.proposals.Decide(c.ctx, c.r.PathValue("id"), step, seen)
	if err != nil {
		return err
	}
	again := ""
	if standing.Repeated {
		again = "yes"
	}
	return c.redirect(c.Link("/proposals/"+standing.ID, "did", step.Action, "again", again))
}

// Did returns the step that this person has just taken. The address names the action, but only the history proves it.
func (v *proposalView) Did(action, person string) *approval.HistoryEntry {
	for _, h := range slices.Backward(v.History[max(0, len(v.History)-2):]) { // an emergency is followed by its security event
		if string(h.Action) == action && h.Actor == person {
			return &h
		}
	}
	return nil
}
