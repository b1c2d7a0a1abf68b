package gate_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
)

var (
	people = []string{"", "ann", "ben", "cat", "dan"}
	roles  = map[string][]string{"ben": {"lead"}, "cat": {"lead", "legal"}, "dan": {"legal"}}
	items  = []gate.Item{
		{ID: "b1", Severity: finding.Blocker}, {ID: "b2", Severity: finding.Blocker}, {ID: "m1", Severity: finding.MustFix}, {ID: "unread"},
	}
	steps = []gate.Action{
		gate.Review, gate.Review, gate.Approve, gate.Approve, gate.Approve, gate.Overturn, gate.Overturn,
		gate.Advance, gate.Advance, gate.Rollback, gate.Emergency, gate.Reject,
	}
)

// record is the accepted events of one content. It answers each question by reading them afresh, to check Proposal against.
type record []gate.Event

// wrote reports whether someone counts as an author for event i: known by then, or named by the first commit.
func (r record) wrote(who string, i int) bool {
	named, committed := false, false
	for k, e := range r {
		if (k <= i || !committed) && (slices.Contains(e.Authors, who) || !named && e.Proposer == who) {
			return true
		}
		committed = committed || len(e.Authors) > 0
		named = named || committed || e.Proposer != ""
	}
	return false
}

func (r record) byOther(i int) bool {
	return r[i].Actor != "" && (r[i].Solo || !r.wrote(r[i].Actor, i))
}

func (r record) last(actions ...gate.Action) int {
	for i, e := range slices.Backward(r) {
		if slices.Contains(actions, e.Action) {
			return i
		}
	}
	return -1
}

// stands reports whether the latest review has such an item that nobody entitled has set aside.
func (r record) stands(severities ...finding.Severity) bool {
	latest := r.last(gate.Review)
	return latest >= 0 && slices.ContainsFunc(r[latest].Review.Standing, func(item gate.Item) bool {
		for i, e := range r {
			if e.Action == gate.Overturn && *e.Item == item && item.Severity != finding.MustFix && r.byOther(i) {
				return false
			}
		}
		return slices.Contains(severities, item.Severity)
	})
}

func (r record) clean() bool {
	return r.last(gate.Review) >= 0 && !r.stands(finding.Blocker, finding.MustFix, finding.Off)
}

func (r record) mayPass() bool {
	since := r.last(gate.Emergency, gate.Rollback, gate.Reject)
	var approvals int
	var held []string
	for i := since + 1; i < len(r); i++ {
		if r[i].Action == gate.Approve && r.byOther(i) {
			approvals++
			held = append(held, r[i].Roles...)
		}
	}
	isMissing := func(role string) bool { return !slices.Contains(held, role) }
	return approvals > 0 && r.clean() && !slices.ContainsFunc(r[r.last(gate.Review)].Review.Approvers, isMissing)
}

func drawEvent(t *rapid.T, p *gate.Proposal, solo bool) gate.Event {
	e := gate.Event{Action: rapid.SampledFrom(steps).Draw(t, "action")}
	who := rapid.SampledFrom(people).Draw(t, "who")
	if e.Action != gate.Review {
		e.Actor = who
		e.Roles = roles[who]
		e.Solo = solo
	}
	switch e.Action {
	case gate.Review:
		e.Review = &gate.Assessment{
			Standing:  rapid.SliceOfNDistinct(rapid.SampledFrom(items), 0, 2, rapid.ID).Draw(t, "standing"),
			Approvers: rapid.SampledFrom([][]string{nil, nil, {"lead"}, {"lead", "legal"}}).Draw(t, "approvers"),
		}
		e.Review.Outcome = fmt.Sprint(e.Review)
		if who != "" && rapid.Bool().Draw(t, "committed") {
			e.Authors = []string{who}
		} else {
			e.Proposer = who
		}
	case gate.Overturn:
		e.Item = new(rapid.SampledFrom(items).Draw(t, "item"))
	case gate.Approve:
		if rapid.IntRange(0, 3).Draw(t, "for a successor") == 0 {
			e.From = "successor"
		}
	case gate.Advance, gate.Emergency:
		e.Stage = p.NextStage()
		if e.Stage == "" || rapid.Bool().Draw(t, "any stage") {
			e.Stage = rapid.SampledFrom(gate.Stages).Draw(t, "stage")
		}
	default:
	}
	return e
}

// fault returns the promise that accepting an event would break.
func (r record) fault(e gate.Event, stage string) string {
	after := append(slices.Clip(r), e)
	isNextStage := stage != "" && slices.Index(gate.Stages, e.Stage) == slices.Index(gate.Stages, stage)+1
	switch {
	case (e.Action == gate.Approve || e.Action == gate.Overturn) && !after.byOther(len(r)):
		return "not by another person"
	case e.Action == gate.Approve && e.From == "" && !r.clean():
		return "something stands"
	case e.Action == gate.Advance && (r.stands(finding.Blocker) || !isNextStage):
		return "past a blocker, or not the next stage"
	case e.Action == gate.Emergency && e.Actor == "":
		return "by nobody"
	}
	return ""
}

func TestNoSequenceGetsPastTheGate(t *testing.T) {
	reached := map[gate.State]bool{}
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			play(t, reached)
		}
	})
	for _, state := range gate.States {
		if !reached[state] {
			t.Errorf("no sequence reached %s, only %v", state, slices.Sorted(maps.Keys(reached)))
		}
	}
}

// content is a proposal, beside what the test itself knows of it.
type content struct {
	gate.Proposal
	record record
	// declarers have declared an emergency that is still to be reviewed.
	declarers []string
}

// play tries random events on two contents, and notes the states that they reach.
func play(t *rapid.T, reached map[gate.State]bool) {
	solo := rapid.IntRange(0, 9).Draw(t, "solo") == 9
	contents := []*content{{Proposal: gate.Proposal{Digest: "one"}}, {Proposal: gate.Proposal{Digest: "other"}}}
	for range rapid.IntRange(1, 40).Draw(t, "steps") {
		c := contents[rapid.IntRange(0, 1).Draw(t, "content")]
		e := drawEvent(t, &c.Proposal, solo)
		if err := c.Allow(e); err != nil {
			isAlwaysAllowed := e.Action == gate.Rollback || e.Action == gate.Emergency && e.Actor != ""
			if isAlwaysAllowed || !strings.Contains(err.Error(), string(c.State())) {
				t.Fatalf("%s refused: %v", e.Action, err)
			}
			continue
		}
		c.accept(t, e, solo)
		reached[c.State()] = true
		for _, c := range contents {
			c.checkPasses(t)
		}
	}
}

// accept applies an event that the gate allowed, and checks that the gate was right to.
func (c *content) accept(t *rapid.T, e gate.Event, solo bool) {
	if fault := c.record.fault(e, c.Stage); fault != "" {
		t.Fatalf("%s accepted: %s", e.Action, fault)
	}
	c.Apply(e)
	c.record = append(c.record, e)
	if e.Action == gate.Emergency {
		c.declarers = append(c.declarers, e.Actor)
	}
	if len(c.declarers) > 0 && c.PostHoc == nil {
		isDecision := e.Action == gate.Approve || e.Action == gate.Reject
		isByDeclarer := !solo && slices.Contains(c.declarers, e.Actor)
		if !isDecision || !c.record.byOther(len(c.record)-1) || isByDeclarer {
			t.Fatalf("%s by %q closed the post-hoc review", e.Action, e.Actor)
		}
		c.declarers = nil
	}
}

func (c *content) checkPasses(t *rapid.T) {
	inEmergency := len(c.declarers) > 0 && c.record.last(gate.Emergency) > c.record.last(gate.Rollback)
	passes := c.Obstacle() == nil
	if last := c.record.last(gate.Approve); passes && !inEmergency && last >= 0 && c.record[last].From != "" {
		t.Fatalf("%s passes on the approval of its successor", c.Digest)
	}
	if passes && !inEmergency && !c.record.mayPass() || inEmergency && !passes {
		t.Fatalf("%s passes: %v, in an emergency: %v", c.Digest, passes, inEmergency)
	}
}

func TestASecondEmergencyKeepsTheFirstOverdue(t *testing.T) {
	first := time.Date(2031, 1, 1, 0, 0, 0, 0, time.UTC)
	var p gate.Proposal
	p.Apply(gate.Event{Action: gate.Emergency, Actor: "ann", Time: first})
	p.Apply(gate.Event{Action: gate.Emergency, Actor: "ben", Time: first.AddDate(0, 1, 0)})
	if !p.PostHoc.Time.Equal(first) {
		t.Errorf("overdue since %v", p.PostHoc.Time)
	}
}

func TestAnOlderReviewerNeverGates(t *testing.T) {
	for _, c := range []struct {
		first, then string
		gates       bool
	}{
		{first: "1.10.0", then: "1.9.0"},
		{first: "1.9.0", then: "1.10.0", gates: true},
		{first: "1.0.0+team.0.2.0", then: "1.0.0+team.0.1.0"},
		{first: "1.0.0", then: "1.0.0+team.0.1.0", gates: true},
	} {
		var p gate.Proposal
		for _, version := range []string{c.first, c.then} {
			p.Apply(gate.Event{Action: gate.Review, Review: &gate.Assessment{Reviewers: []gate.Work{{Name: "security", Version: version}}}})
		}
		if err := p.Allow(gate.Event{Action: gate.Approve, Actor: "ben"}); (err == nil) != c.gates {
			t.Errorf("%s and then %s: %v", c.first, c.then, err)
		}
	}
}

func TestWhatWasErasedIsNotApprovedUnlessAnEarlierLedgerSaysSo(t *testing.T) {
	review := gate.Event{Action: gate.Review, Review: &gate.Assessment{}}
	approval := gate.Event{Action: gate.Approve, Actor: "ben"}
	var p gate.Proposal
	p.Apply(review)
	p.Apply(gate.Event{Action: gate.Erase})
	if p.Allow(approval) == nil || p.AllowRecorded(approval) != nil {
		t.Errorf("now: %v; on the record: %v", p.Allow(approval), p.AllowRecorded(approval))
	}
	p.Apply(review)
	if err := p.Allow(approval); err != nil {
		t.Errorf("after a new review: %v", err)
	}
}
