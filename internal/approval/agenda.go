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

// Stopped are the states in which a reviewer holds a proposal up.
var Stopped = []gate.State{gate.ChangesRequested, gate.OnHold, gate.Unfinished}

// Needs counts the proposals that need the person.
func (a *Agenda) Needs() int {
	return a.Overdue.Total + a.Security.Total + a.Lapsed.Total + a.ToApprove.Total + a.ToFix.Total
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

	s.fill(&a.Overdue, math.MaxInt, ledger.Filter{Overdue: true}, nil)
	// A leak is one even if its branch has moved on.
	s.fillAndCount(&a.Security, ledger.Filter{Security: true, Superseded: true, States: slices.Concat(ready, Stopped)})
	hasLapsed := func(p ledger.Summary) bool { return p.Obstacle != "" }
	s.fill(&a.Lapsed, math.MaxInt, ledger.Filter{States: approved, Lapsed: true}, hasLapsed)
	s.divideReady(a)
	if s.Person != "" {
		s.fillAndCount(&a.ToFix, ledger.Filter{States: Stopped, By: s.Person, NoSecurity: true})
	}
	s.fillAndCount(&a.Stopped, ledger.Filter{States: Stopped, NotBy: s.Person, NoSecurity: true})
	s.fillAndCount(&a.Live, ledger.Filter{States: approved, UnderWay: true})
	s.fill(&a.Closed, maxClosed, ledger.Filter{States: []gate.State{gate.Approved, gate.Rejected, gate.RolledBack, gate.Replaced}}, nil)
	// What lapsed with no new review was not found above.
	for _, q := range []*Queue{&a.Live, &a.Closed} {
		for _, p := range q.Proposals {
			if hasLapsed(p) {
				a.Lapsed.add(p, math.MaxInt)
				q.Total--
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
			q.add(list[i], limit)
			s.listed[list[i].Digest] = true
		}
		if len(list) < f.Limit {
			return
		}
		f.Before = list[len(list)-1].Seq
	}
}

// add counts a proposal, and lists it if there is room.
func (q *Queue) add(p ledger.Summary, limit int) {
	q.Total++
	q.More = q.Total > limit
	if !q.More {
		q.Proposals = append(q.Proposals, p)
	}
}

// fillAndCount fills a part that no earlier one overlaps, and counts those that it has no room for.
func (s *agendaBuilder) fillAndCount(q *Queue, f ledger.Filter) {
	s.fill(q, maxPerPart, f, nil)
	if q.More && s.err == nil {
		var totals ledger.Totals
		totals, s.err = s.Count(s.ctx, f)
		q.Total = totals.Of(f.States...)
	}
}

// divideReady asks the gate of each ready proposal whether this person can approve it. Of the rest, their own come first.
func (s *agendaBuilder) divideReady(a *Agenda) {
	ready, err := s.Ready(s.ctx)
	s.err = cmp.Or(s.err, err)
	var approvable, own, others []string
	for _, p := range ready {
		switch {
		case s.canApprove(p):
			approvable = append(approvable, p.Digest)
		case p.Involves(s.Person):
			own = append(own, p.Digest)
		default:
			others = append(others, p.Digest)
		}
	}
	a.ToApprove, a.Waiting = s.queueOf(approvable), s.queueOf(append(own, others...))
}

func (s *agendaBuilder) queueOf(digests []string) Queue {
	shown, err := s.Summaries(s.ctx, digests[:min(len(digests), maxPerPart)])
	s.err = cmp.Or(s.err, err)
	return Queue{Proposals: shown, Total: len(digests), More: len(digests) > maxPerPart}
}

func (s *agendaBuilder) canApprove(p *gate.Proposal) bool {
	why, _ := p.Objection(s.me)
	isAlias := s.Member != nil && !s.me.Solo && slices.ContainsFunc(s.Member.Aliases, p.Involves)
	return s.isApprover && why == "" && !isAlias
}
