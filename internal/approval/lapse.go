package approval

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/review/fact"
)

// lapse returns why an approved proposal no longer passes, or nil. Checks, pages and lists all ask it, so that they agree.
func (ps *Proposals) lapse(ctx context.Context, p *gate.Proposal) *text.Error {
	if lapse := p.Lapse(); lapse != nil || p.State() != gate.Approved {
		return lapse
	}
	// What follows would be found by a new review, but a server has only the last that it was sent.
	// With no text to go by, that review stands.
	if expired := expiredAnswer(ctx, ps, p); expired != nil {
		cause := fmt.Sprintf("the decision that set aside %s expired on %s", expired.Finding.Fingerprint, expired.Decision.Expires)
		return problem.New(cause, "fix the finding or renew the decision, and run septet review")
	}
	if role := roleRequiredSince(ctx, ps, p); role != "" {
		cause := "it needs the approval of " + role + ", which its last review did not know"
		return problem.New(cause, "submit it again with septet review --server")
	}
	return nil
}

// expiredAnswer returns a deferral or an ignore on which the latest review's verdict rested, and which counts no longer.
func expiredAnswer(ctx context.Context, ps *Proposals, p *gate.Proposal) *gate.Answer {
	var outcome struct {
		Review struct{ Settled []gate.Answer }
	}
	if review.ReadText(ctx, ps.Ledger, p.LatestReview(), review.OutcomeText, &outcome) != nil {
		return nil
	}
	for _, answer := range outcome.Review.Settled {
		if answer.Finding.Severity >= finding.MustFix && answer.Decision.HasExpired(ps.Now()) {
			return &answer
		}
	}
	return nil
}

// roleRequiredSince returns a role that a server has come to require since the latest review, and that no approver held.
func roleRequiredSince(ctx context.Context, ps *Proposals, p *gate.Proposal) string {
	if ps.Member == nil {
		return ""
	}
	unmet := slices.DeleteFunc(slices.Clone(ps.Member.Settings.Require), func(need config.Requirement) bool {
		return slices.ContainsFunc(p.Approvals, func(e gate.Event) bool { return slices.Contains(e.Roles, need.Role) })
	})
	var change struct {
		Files    []fact.File
		Coverage fact.Coverage
	}
	if len(unmet) == 0 || review.ReadText(ctx, ps.Ledger, p.LatestReview(), review.ChangeText, &change) != nil {
		return ""
	}
	var paths []string
	for _, file := range change.Files {
		paths = append(paths, file.Path, cmp.Or(file.OldPath, file.Path))
	}
	for _, skip := range change.Coverage.Skipped {
		paths = append(paths, skip.File)
	}
	return strings.Join(config.Gate{Require: unmet}.Approvers(paths), " and ")
}
