package approval

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review"
)

// CheckResult is the gate's answer to a deploy script.
type CheckResult struct {
	Passes   bool         `json:"passes"`
	Proposal string       `json:"proposal"`
	State    gate.State   `json:"state"`
	Verdict  gate.Verdict `json:"verdict"`
	Stage    string       `json:"stage"`
	// By is who approved the proposal, or declared the emergency.
	By      []string  `json:"by"`
	Solo    bool      `json:"solo,omitempty"`
	Overdue time.Time `json:"post_hoc_overdue_since,omitzero"`
	// Reason and Hint say why it does not pass.
	Reason string `json:"reason,omitempty"`
	Hint   string `json:"hint,omitempty"`
	// Notes say how the change was taken, where that may surprise.
	Notes []string `json:"notes,omitempty"`
}

// Check reviews a change again, and says whether a person has approved this
// content. With a stage, its rollout must have got that far.
func Check(ctx context.Context, proj *project.Project, r review.Request, stage string) (*CheckResult, error) {
	arrived := proj.Now()
	return WithLedger(ctx, proj, func(ps *Proposals) (*CheckResult, error) {
		wanted, _, err := ps.takeNamed(ctx, &r)
		if err != nil {
			return nil, err
		}
		t, digest, err := review.Resolve(ctx, ps.Project, r)
		if wanted != nil && digest != wanted.Digest {
			if err == nil {
				t.Close()
			}
			t = findAgain(ctx, ps, wanted, r)
			if t == nil {
				moved := problem.New(
					"that content is not what is here now",
					"check it out, or name its range; any edit makes a new proposal",
				)
				return checkOf(wanted).withObstacle(moved), nil
			}
			digest, err = wanted.Digest, nil
		}
		if errors.Is(err, review.ErrEmpty) {
			return NothingToCheck(), nil
		}
		if err != nil {
			return nil, err
		}
		defer t.Close()
		notes := t.Notes
		p, err := ps.Proposal(ctx, digest)
		if err == nil && p.State() != gate.InEmergency {
			p, err = t.Record(ctx, ps.Ledger, r, arrived)
		}
		if err != nil {
			return nil, err
		}
		check := checkOf(p)
		check.Notes = notes
		return check.withObstacle(obstacleTo(ctx, ps, p, stage)), nil
	})
}

// NothingToCheck is the answer for an empty change.
func NothingToCheck() *CheckResult {
	return (&CheckResult{State: gate.Proposed, By: []string{}}).withObstacle(review.ErrEmpty)
}

// findAgain looks for a proposal's content where it was reviewed, or returns nil.
func findAgain(ctx context.Context, ps *Proposals, p *gate.Proposal, r review.Request) *review.Target {
	past, _ := review.Recall(ctx, ps.Ledger, p, "") // without its text there is nowhere else to look
	if past == nil || r.NamesChange() {
		return nil
	}
	t, digest, err := review.Resolve(ctx, ps.Project, past.Source.Request(ps.Root))
	if err != nil {
		return nil
	}
	if digest != p.Digest {
		t.Close()
		return nil
	}
	return t
}

func obstacleTo(ctx context.Context, ps *Proposals, p *gate.Proposal, stage string) *text.Error {
	obstacle := cmp.Or(p.Obstacle(), ps.lapse(ctx, p))
	if obstacle == nil && slices.Index(gate.Stages, p.Stage) < slices.Index(gate.Stages, stage) {
		return problem.New(fmt.Sprintf("it is at %s, not yet at %s", p.Stage, stage), "septet gate advance "+gate.Short(p.Digest))
	}
	if obstacle != nil && !p.IsDecided() && p.Line != "" {
		// Only the explanation depends on it.
		earlier, _ := ps.List(ctx, ledger.Filter{Line: p.Line, States: []gate.State{gate.Approved, gate.InEmergency}, Limit: 1})
		if len(earlier) > 0 {
			obstacle.Cause += "; what was decided of " + earlier[0].ID + " lapsed when the content changed"
		}
	}
	return obstacle
}

func checkOf(p *gate.Proposal) *CheckResult {
	c := &CheckResult{Proposal: gate.Short(p.Digest), State: p.State(), Verdict: p.Verdict(), Stage: p.Stage, By: []string{}}
	for _, approval := range p.Approvals {
		c.By = append(c.By, approval.Actor)
		c.Solo = c.Solo || approval.Solo
	}
	if p.PostHoc != nil {
		c.By, c.Overdue = []string{p.PostHoc.Actor}, p.PostHoc.Time
	}
	return c
}

// withObstacle sets whether the check passes, which it does if the obstacle is nil.
func (c *CheckResult) withObstacle(obstacle *text.Error) *CheckResult {
	c.Passes = obstacle == nil
	if !c.Passes {
		c.Reason, c.Hint = obstacle.Cause, obstacle.Hint
	}
	return c
}

// Check says whether a person has approved a proposal's content, by its latest review. It reviews nothing again.
func (ps *Proposals) Check(ctx context.Context, id, stage string) (_ *CheckResult, err error) {
	if stage != "" {
		if stage, err = StageNamed(stage); err != nil {
			return nil, err
		}
	}
	p, _, err := ps.named(ctx, id)
	isDigest := len(id) == hex.EncodedLen(sha256.Size) && hexadecimal().MatchString(id)
	if isDigest && problem.CodeOf(err) == problem.NotFound {
		return checkOf(&gate.Proposal{Digest: id}).withObstacle(problem.New(
			"this content has not been submitted", "run septet review --server on it; any edit makes a new proposal")), nil
	}
	if err != nil {
		return nil, err
	}
	return checkOf(p).withObstacle(obstacleTo(ctx, ps, p, stage)), nil
}
