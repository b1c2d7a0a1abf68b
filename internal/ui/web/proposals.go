package web

import (
	"slices"

	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
)

const listLength = 50

// anyStopped stands for approval.Stopped in an address.
const anyStopped = "stopped"

func statesNamed(name string) []gate.State {
	switch name {
	case "":
		return nil
	case anyStopped:
		return approval.Stopped
	}
	return []gate.State{gate.State(name)}
}

// proposalFilter reads the fields that the page and the API share.
func proposalFilter(c *call, limit int) ledger.Filter {
	filter := ledger.Filter{Words: c.Field("q"), Author: c.Field("author"), Before: int64(c.number("before", 0)), Limit: limit}
	for _, name := range c.r.Form["state"] {
		filter.States = append(filter.States, statesNamed(name)...)
	}
	return filter
}

// proposalsView is a page of all proposals.
type proposalsView struct {
	*approval.Queue
	Chips []stateChip
	// Authors are suggested in the form.
	Authors       []string
	Newest, Older string
	IsFiltered    bool
}

// stateChip leads to the proposals in one state, among those that the rest of the filter chooses.
type stateChip struct {
	Name, Link string
	Total      int
}

func proposalsPage(c *call) error {
	filter := proposalFilter(c, listLength)
	filter.ByTime = true
	filter.Superseded = c.Field("current") == ""
	filter.Security = c.Field("security") != ""
	queue, err := c.proposals.Queue(c.ctx, filter)
	if err != nil {
		return err
	}
	link := func(pairs ...any) string {
		for _, name := range []string{"q", "author", "current", "security"} {
			pairs = append(pairs, name, c.Field(name))
		}
		return c.Link("/proposals", pairs...)
	}
	state := c.Field("state")
	v := proposalsView{Queue: queue, IsFiltered: link("state", state) != c.Link("/proposals")}
	names := []string{"", anyStopped}
	for _, known := range gate.States {
		names = append(names, string(known))
	}
	for _, name := range names {
		if total := queue.Totals.Of(statesNamed(name)...); total > 0 || name == "" || name == state {
			v.Chips = append(v.Chips, stateChip{name, link("state", name), total})
		}
	}
	for _, p := range queue.Proposals {
		v.Authors = append(v.Authors, p.Authors...)
	}
	v.Authors = slices.Compact(slices.Sorted(slices.Values(v.Authors)))
	if filter.Before > 0 {
		v.Newest = link("state", state)
	}
	if queue.More {
		v.Older = link("state", state, "before", queue.Proposals[len(queue.Proposals)-1].Seq)
	}
	return c.render("proposals", "All proposals", v)
}
