package problems

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/conversations/trend"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/git"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/review/plan"
)

// candidate is a change to the agent, with its plan.
type candidate struct {
	trend.Suspect
	plan []plan.Step
}

// span is where to look for the change that set the last group apart.
type span struct {
	// revisions is git's range between the last two groups, if their names are commits or tags.
	revisions string
	// from and to are zero for logs with no times.
	from, to time.Time
}

// maxCandidates bounds the commits and the proposals whose plans are worked out.
const maxCandidates = 40

func spanOf(here project.Checkout, r *trend.Report) (s span) {
	before, last := r.Groups[len(r.Groups)-2], r.Groups[len(r.Groups)-1]
	if revisions := before.Name + ".." + last.Name; here.Repo != nil && r.By != trend.Day && r.By != trend.Week {
		if commits, err := here.Repo.FirstParents(revisions, 1); err == nil && len(commits) > 0 {
			s.revisions = revisions
		}
	}
	// A change is committed some time before it is live, and is live before its problem shows.
	s.from, s.to = before.First, last.Last
	if r.By == trend.Day && !s.from.IsZero() {
		s.from = s.from.AddDate(0, 0, -3)
	}
	return s
}

func (s span) has(at time.Time) bool { return s.from.IsZero() || !at.Before(s.from) && !at.After(s.to) }

// commitsIn returns the commits of a span that change the agent, the latest first.
func commitsIn(ctx context.Context, here project.Checkout, plansOf Plans, s span) (found []candidate, err error) {
	if here.Repo == nil {
		return nil, nil
	}
	const reach = 2000
	commits, err := here.Repo.FirstParents(cmp.Or(s.revisions, "HEAD"), reach)
	if err != nil {
		return nil, err
	}
	commits = slices.DeleteFunc(commits, func(c git.Commit) bool { return s.revisions == "" && !s.has(c.Time) })
	commits = commits[:min(len(commits), maxCandidates)]
	plans, err := plansOf(ctx, here, commits)
	for i, plan := range plans {
		if len(plan) > 0 {
			suspect := trend.Suspect{Commit: commits[i].ID, Title: secret.Mask(commits[i].Subject), Time: commits[i].Time}
			found = append(found, candidate{suspect, plan})
		}
	}
	return found, err
}

// rolloutsIn returns the proposals that the ledger shows going out in a span.
func rolloutsIn(ctx context.Context, l *ledger.Ledger, s span) (found []candidate, err error) {
	const reach = 500
	summaries, err := l.List(ctx, ledger.Filter{Superseded: true, Limit: reach})
	for _, summary := range summaries {
		neverWentOut := summary.Stage == "" && summary.State != gate.RolledBack && summary.State != gate.Rejected
		if len(found) == maxCandidates || summary.Updated.Before(s.from) || neverWentOut {
			continue
		}
		p, err := l.Proposal(ctx, summary.Digest)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(p.History, func(e gate.Event) bool {
			return (e.Action == gate.Advance || e.Action == gate.Emergency) && s.has(e.Time)
		})
		if at < 0 || p.Review == nil {
			continue
		}
		var recorded struct{ Review struct{ Plan []plan.Step } }
		if review.ReadText(ctx, l, p.LatestReview(), review.OutcomeText, &recorded) == nil { // one that was erased has no plan
			suspect := trend.Suspect{Proposal: summary.ID, Title: summary.Title, Time: p.History[at].Time}
			found = append(found, candidate{suspect, recorded.Review.Plan})
		}
	}
	return found, err
}
