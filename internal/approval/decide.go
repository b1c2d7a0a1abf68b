package approval

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review"
)

// Step is something that a person does to a proposal. The first of Args may be
// its id; otherwise the request names a change, which is reviewed first.
type Step struct {
	review.Request
	Action gate.Action
	Reason string
	Stage  string
	// Reviewer and Policy are what missed an incident.
	Reviewer, Policy string
	// MayReview lets an incident name a commit that is not on the ledger yet.
	MayReview bool `json:"-"`
}

// Decide records a person's step, if the gate allows it.
func Decide(ctx context.Context, proj *project.Project, s Step) (*Standing, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	return WithLedger(ctx, proj, func(ps *Proposals) (*Standing, error) {
		d := &decider{Proposals: ps}
		standing, err := d.decide(ctx, s)
		if standing != nil {
			standing.Notes = d.notes
		}
		if err == nil && s.Action == gate.Erase {
			err = ps.Cache().Clear() // it holds the strings of the source that was reviewed
		}
		return standing, err
	})
}

// check tidies a step up, and refuses one that no proposal could take.
func (s *Step) check() (err error) {
	s.Reason = strings.TrimSpace(s.Reason)
	if s.Reason == "" && slices.Contains([]gate.Action{gate.Overturn, gate.Emergency, gate.Incident}, s.Action) {
		return problem.New("gate "+string(s.Action)+" needs a reason", `add --reason "why"; it goes on the record`)
	}
	if s.Stage != "" {
		s.Stage, err = StageNamed(s.Stage)
	}
	return err
}

// decider records one person's step on a proposal.
type decider struct {
	*Proposals
	// seen, if set, is how far the proposal had got when the person saw it.
	seen *Version
	// notes say how a change was taken, where that may surprise.
	notes []string
}

func (d *decider) decide(ctx context.Context, s Step) (*Standing, error) {
	switch s.Action {
	case gate.Emergency:
		return d.emergency(ctx, s)
	case gate.Overturn:
		return d.overturn(ctx, s)
	default:
	}
	p, reviewID, err := d.takeNamed(ctx, &s.Request)
	switch {
	case err != nil:
	case p != nil && len(s.Args) > 0:
		err = problem.New(
			fmt.Sprintf("a proposal's id says what is meant, so %q is not needed", s.Args[0]),
			`a reason goes after --reason, in quotes`,
		)
	case p != nil:
	case s.Action == gate.Rollback:
		p, err = d.toRollBack(ctx, s.Request)
	case s.Action == gate.Incident && !s.MayReview, s.Action == gate.Erase:
		err = noSuchProposal(strings.Join(s.Args, " "))
	default:
		p, d.notes, err = reviewNow(ctx, d.Proposals, s.Request)
	}
	if err != nil {
		return nil, err
	}
	return d.take(ctx, p, reviewID, s)
}

// StageNamed returns the stage of a rollout that has a name, or a percentage.
func StageNamed(name string) (string, error) {
	for _, stage := range gate.Stages {
		if percent, _, _ := strings.Cut(stage, "%"); name == stage || strings.TrimSuffix(name, "%") == percent {
			return stage, nil
		}
	}
	return "", problem.New(fmt.Sprintf("no stage is called %q", name), "use one of "+strings.Join(gate.Stages, ", "))
}

func (d *decider) take(ctx context.Context, p *gate.Proposal, reviewID string, s Step) (*Standing, error) {
	event, err := eventBy(ctx, d.Proposals, p, s.Action)
	if err == nil && s.Action == gate.Incident {
		event.Item, err = d.missedBy(p, s)
		if p.Review != nil {
			event.Faulted = cmp.Or(reviewID, p.Review.ID)
		}
	}
	if err != nil {
		return nil, err
	}
	if s.Action == gate.Advance { // fixed before the lock is taken, so that two requests at once mean the same stage
		event.Stage = cmp.Or(s.Stage, p.NextStage())
		if lapse := d.lapse(ctx, p); lapse != nil && p.Lapse() == nil { // the gate itself refuses a lapse that it knows of
			return nil, problem.New(fmt.Sprintf("cannot advance %s: %s", gate.Short(p.Digest), lapse.Cause), lapse.Hint)
		}
	}
	emergencies, err := d.OverdueBefore(ctx, p)
	if err != nil {
		return nil, err
	}
	standing, err := d.recordStep(ctx, p.Digest, s.Reason, review.WithNote(event, s.Reason, ""))
	if err != nil {
		return nil, err
	}
	for _, emergency := range emergencies {
		if now, err := d.Proposal(ctx, emergency.Digest); err == nil && now.PostHoc == nil { // the step stands, even if this fails
			standing.Closed = append(standing.Closed, gate.Short(now.Digest))
		}
	}
	return standing, nil
}

// recordStep appends a person's step, unless it only repeats their last, or the proposal has moved since they saw it.
func (d *decider) recordStep(ctx context.Context, digest, reason string, drafts ...ledger.Draft) (*Standing, error) {
	var earlier *gate.Event
	update := func(mayRepeat bool) (*gate.Proposal, error) {
		return d.Update(ctx, digest, func(p *gate.Proposal) ([]ledger.Draft, error) {
			earlier = nil
			if mayRepeat {
				earlier = repeatedBy(drafts, p)
			}
			switch {
			case earlier != nil:
				return nil, nil
			case d.seen != nil && p.HasMovedSince(d.seen.Events):
				return nil, movedOn(p)
			}
			return drafts, nil
		})
	}
	p, err := update(drafts[0].Action != gate.Erase) // a second erasure finishes one whose scrub failed
	if err == nil && earlier != nil && reason != "" && secret.Mask(reason) != review.NoteOf(ctx, d.Ledger, *earlier).Reason {
		p, err = update(false) // new words are never dropped
	}
	if err != nil {
		return nil, err
	}
	standing := d.standingOf(ctx, p)
	standing.Repeated = earlier != nil
	return standing, nil
}

// repeatedBy returns an event of a proposal's latest step if that holds all that the drafts ask for, or else nil.
func repeatedBy(drafts []ledger.Draft, p *gate.Proposal) *gate.Event {
	step := p.LatestStep()
	for _, draft := range drafts {
		if draft.Action != gate.Security && !slices.ContainsFunc(step, draft.IsSameStep) {
			return nil
		}
	}
	return &step[0]
}

// Decide records a step on the proposal that id names. Given the version that the
// person saw, it fails with a Conflict if the proposal has moved since. A rollback always works.
func (ps *Proposals) Decide(ctx context.Context, id string, s Step, seen *Version) (*Standing, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	p, _, err := ps.named(ctx, id)
	if err != nil {
		return nil, err
	}
	d := &decider{Proposals: ps}
	if seen != nil && s.Action != gate.Rollback {
		d.seen = seen
		if err := d.checkSeen(ctx, p, s.Action); err != nil {
			return nil, err
		}
		if s.Action == gate.Advance {
			s.Stage = cmp.Or(s.Stage, p.At(seen.Events).NextStage())
		}
	}
	s.Request = review.Request{Args: append([]string{p.Digest}, s.Args...)}
	return d.decide(ctx, s)
}

// checkSeen refuses a step on a proposal that has moved, unless it may be this person's last step again.
// The transaction that records it settles that.
func (d *decider) checkSeen(ctx context.Context, p *gate.Proposal, action gate.Action) error {
	newer, err := d.newerThan(ctx, p)
	mayRepeat := slices.ContainsFunc(p.LatestStep(), func(e gate.Event) bool { return e.Action == action && e.Actor == d.Person })
	switch {
	case err != nil:
		return err
	case newer != d.seen.Newer && newer != "":
		return proposalMoved("its branch moved on to " + newer)
	case p.HasMovedSince(d.seen.Events) && !mayRepeat:
		return movedOn(p)
	}
	return nil
}

// movedOn names the latest thing that happened to a proposal.
func movedOn(p *gate.Proposal) error {
	last := p.History[len(p.History)-1]
	how := strings.TrimSuffix(strings.ReplaceAll(string(last.Action), "_", " ")+" by "+last.Actor, " by ")
	return proposalMoved(fmt.Sprintf("this proposal moved on (%s), and is now %s", how, strings.ReplaceAll(string(p.State()), "_", " ")))
}

func proposalMoved(how string) error {
	return problem.Changed("while you were reading, "+how, "nothing of yours was recorded; look at what changed, and decide again")
}
