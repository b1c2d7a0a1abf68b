package approval

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
)

// Agenda is the queue as one person needs it, the most pressing first. No proposal is in two parts.
type Agenda struct {
	// Lapsed was approved, and no longer passes.
	Overdue, Security, Lapsed Queue
	// ToApprove is ready and theirs to approve. ToFix is their own, and stopped. Stopped is other people's.
	ToApprove, ToFix, Stopped Queue
	// Waiting is ready, for someone else. Live is part of the way out, and Closed needs nothing more.
	Waiting, Live, Closed Queue
}

// Needs counts the proposals that need the person, and says whether there are more than that.
func (a *Agenda) Needs() (count int, more bool) {
	for _, q := range []Queue{a.Overdue, a.Security, a.Lapsed, a.ToApprove, a.ToFix} {
		count, more = count+len(q.Proposals), more || q.More
	}
	return count, more
}

// How many proposals each part shows.
const (
	maxPerPart = 12
	maxClosed  = 5
)

// Agenda sorts proposals by what they need of this person.
func (ps *Proposals) Agenda(ctx context.Context) (*Agenda, error) {
	me, err := eventBy(ctx, ps, &gate.Proposal{Authors: []string{ps.Person}}, gate.Approve)
	if err != nil {
		return nil, err
	}
	s := &agendaBuilder{Proposals: ps, ctx: ctx, me: me, isApprover: ps.Person != "" && ps.mayApprove(), listed: map[string]bool{}}
	a := s.agenda()
	return a, s.err
}

// agendaBuilder fills the parts of one agenda. After its first error it does nothing.
type agendaBuilder struct {
	*Proposals
	ctx        context.Context
	me         gate.Event
	isApprover bool
	listed     map[string]bool
	err        error
}

func (s *agendaBuilder) agenda() *Agenda {
	a := &Agenda{}
	ready, approved := []gate.State{gate.AwaitingApproval}, []gate.State{gate.Approved}
	stopped := []gate.State{gate.ChangesRequested, gate.OnHold, gate.Unfinished}
	notBy := s.Person
	if s.me.Solo {
		notBy = ""
	}
	s.fill(&a.Overdue, math.MaxInt, ledger.Filter{Overdue: true}, nil)
	// A leak is one even if its branch has moved on.
	s.fill(&a.Security, maxPerPart, ledger.Filter{Security: true, Superseded: true, States: slices.Concat(ready, stopped)}, nil)
	hasLapsed := func(p ledger.Summary) bool { return p.Obstacle != "" }
	s.fill(&a.Lapsed, maxPerPart, ledger.Filter{States: approved, Lapsed: true}, hasLapsed)
	if s.isApprover {
		s.fill(&a.ToApprove, maxPerPart, ledger.Filter{States: ready, NotBy: notBy}, s.canApprove)
	}
	mustWait := func(p ledger.Summary) bool { return !s.canApprove(p) }
	if s.Person != "" {
		s.fill(&a.ToFix, maxPerPart, ledger.Filter{States: stopped, By: s.Person}, nil)
	}
	if notBy != "" {
		s.fill(&a.Waiting, maxPerPart, ledger.Filter{States: ready, By: s.Person}, mustWait)
	}
	if !a.ToApprove.More { // else the search could be long, and that part's link lists all that are ready
		s.fill(&a.Waiting, maxPerPart, ledger.Filter{States: ready}, mustWait)
	}
	s.fill(&a.Stopped, maxPerPart, ledger.Filter{States: stopped, NotBy: s.Person}, nil)
	s.fill(&a.Live, math.MaxInt, ledger.Filter{States: approved, UnderWay: true}, nil)
	s.fill(&a.Closed, maxClosed, ledger.Filter{States: []gate.State{gate.Approved, gate.Rejected, gate.RolledBack}}, nil)
	// What lapsed with no new review was not found above.
	for _, q := range []*Queue{&a.Live, &a.Closed} {
		for _, p := range q.Proposals {
			if hasLapsed(p) {
				a.Lapsed.Proposals = append(a.Lapsed.Proposals, p)
			}
		}
		q.Proposals = slices.DeleteFunc(q.Proposals, hasLapsed)
	}
	return a
}

// fill adds the proposals that fit and are in no earlier part, however far back they are, until the part is full.
func (s *agendaBuilder) fill(q *Queue, limit int, f ledger.Filter, fits func(ledger.Summary) bool) {
	f.Limit = 4 * maxPerPart
	for s.err == nil {
		var list []ledger.Summary
		list, s.err = s.List(s.ctx, f)
		for i := range list {
			if s.listed[list[i].Digest] {
				continue
			}
			s.err = cmp.Or(s.err, s.withObstacles(s.ctx, list[i:i+1]))
			if fits != nil && !fits(list[i]) {
				continue
			}
			if len(q.Proposals) == limit {
				q.More = true
				return
			}
			q.Proposals = append(q.Proposals, list[i])
			s.listed[list[i].Digest] = true
		}
		if len(list) < f.Limit {
			return
		}
		f.Before = list[len(list)-1].Seq
	}
}

func (s *agendaBuilder) canApprove(summary ledger.Summary) bool {
	if !s.isApprover {
		return false
	}
	p, err := s.Proposal(s.ctx, summary.Digest)
	s.err = cmp.Or(s.err, err)
	why, _ := p.Objection(s.me)
	return why == ""
}
