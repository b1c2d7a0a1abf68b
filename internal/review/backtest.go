package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/git"
	"github.com/septet/septet/internal/review/change"
	"github.com/septet/septet/internal/review/judges"
	"github.com/septet/septet/internal/review/plan"
)

// NotReviewed stands in for the verdict of a commit whose review failed.
const NotReviewed gate.Verdict = "error"

// BacktestVerdicts are what a past commit can get, in the order of a report.
var BacktestVerdicts = []gate.Verdict{gate.Denied, gate.Held, gate.Incomplete, gate.Ready, NotReviewed}

// BacktestRequest says which commits to review.
type BacktestRequest struct {
	Range string // A..B, or one revision for its history; "" is HEAD
	Last  int    // 0 means all
	// Progress, if set, is called after each commit, never twice at once.
	Progress func(done, total int)
}

// BacktestResult is what the gate would have done with past commits.
type BacktestResult struct {
	Commits  []PastCommit         `json:"commits"` // newest first
	Verdicts map[gate.Verdict]int `json:"verdicts"`
	Policies []PolicyTally        `json:"policies"`
}

// PastCommit is the outcome for one commit.
type PastCommit struct {
	Commit  string       `json:"commit"`
	Subject string       `json:"subject"`
	Verdict gate.Verdict `json:"verdict"`
	// AgentFiles counts those that could not be read too.
	AgentFiles int           `json:"agent_files"`
	Findings   []PastFinding `json:"findings"`
	HiddenNits int           `json:"hidden_nits,omitempty"`
	// Error says why the commit was not reviewed, or not in full.
	Error string `json:"error"`
}

// PastFinding names its reviewer, since no envelope does.
type PastFinding struct {
	finding.Finding
	Reviewer string `json:"reviewer"`
}

// PolicyTally is how often one policy fired.
type PolicyTally struct {
	Reviewer   string                   `json:"reviewer"`
	Policy     string                   `json:"policy_id"`
	Severities map[finding.Severity]int `json:"severities"`
	Commits    int                      `json:"commits"`
}

// Backtest reviews each first-parent commit against its parent. The judges
// are those of the working tree, so that a configuration can be tried out
// before it is committed.
func Backtest(ctx context.Context, proj *project.Project, r BacktestRequest) (*BacktestResult, error) {
	here, err := proj.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer here.Close()
	if here.Repo == nil {
		return nil, problem.New(
			"this is not a git repository, so there are no past commits",
			"septet review --all reviews the files as they are",
		)
	}
	commits, err := here.Repo.FirstParents(cmp.Or(r.Range, "HEAD"), r.Last)
	if fault, ok := errors.AsType[*text.Error](err); ok && r.Range == "" {
		fault.Cause = "this branch has no commits yet"
		fault.Hint = "septet review --all reviews the files as they are"
	}
	if err != nil {
		return nil, err
	}
	tree, err := here.Repo.Everything()
	if err != nil {
		return nil, err
	}
	// As in an audit, a broken file is an error: the defaults would answer another question.
	j, err := judges.In(tree.Target, tree.HeadName, true)
	if err != nil {
		return nil, err
	}
	b := &BacktestResult{Commits: make([]PastCommit, len(commits))}
	now, done := proj.Now(), 0
	var progress sync.Mutex
	group, _ := work.NewGroup(ctx, runtime.GOMAXPROCS(0))
	for i, commit := range commits {
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			var review *Result
			err := work.Contain(func() (err error) {
				review, err = reviewCommit(ctx, here, j, commit.ID, now)
				return err
			})
			b.Commits[i] = pastCommit(commit, review, err)
			progress.Lock()
			defer progress.Unlock()
			done++
			if r.Progress != nil {
				r.Progress(done, len(commits))
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	b.tally()
	return b, nil
}

func reviewCommit(ctx context.Context, here project.Checkout, j *judges.Set, id string, now time.Time) (*Result, error) {
	comparison, err := here.Repo.Range(id)
	if err != nil {
		return nil, err
	}
	t := &Target{Comparison: *comparison, Checkout: here}
	c, err := j.Build(ctx, change.Input{Base: t.Base, Head: t.Head, Paths: t.Paths, Cache: here.Cache()})
	if err != nil {
		return nil, err
	}
	a, err := conclude(t, j, c, "", now)
	if err != nil {
		return nil, err
	}
	return a.Result, nil
}

// PlansOf returns the plan of each commit, as the working tree's configuration reads it. One that cannot be read has none.
func PlansOf(ctx context.Context, here project.Checkout, commits []git.Commit) ([][]plan.Step, error) {
	tree, err := here.Repo.Everything()
	if err != nil {
		return nil, err
	}
	j, err := judges.In(tree.Target, tree.HeadName, false) // a plan needs no configuration, so a broken one costs nothing
	if err != nil {
		return nil, err
	}
	plans, failures := make([][]plan.Step, len(commits)), make([]error, len(commits))
	group, _ := work.NewGroup(ctx, runtime.GOMAXPROCS(0))
	for i, commit := range commits {
		group.Go(func() error {
			review, err := reviewCommit(ctx, here, j, commit.ID, here.Now())
			if failures[i] = err; err == nil {
				plans[i] = review.Plan
			}
			return ctx.Err()
		})
	}
	err = group.Wait()
	return plans, cmp.Or(err, cmp.Or(failures...))
}

func pastCommit(commit git.Commit, review *Result, err error) PastCommit {
	past := PastCommit{Commit: commit.ID, Subject: secret.Mask(commit.Subject), Verdict: NotReviewed, Findings: []PastFinding{}}
	if err != nil {
		past.Error = secret.Mask(err.Error())
		return past
	}
	unread := review.Coverage.Unread()
	past.Verdict = review.Verdict
	past.AgentFiles = len(review.Coverage.Read) + len(unread)
	past.HiddenNits = review.NotShown.Nits
	var causes []string
	for _, skip := range unread {
		causes = append(causes, skip.File+": "+skip.Reason)
	}
	// The envelopes' findings have their ids.
	for _, envelope := range review.Reviews {
		for _, f := range envelope.Findings {
			past.Findings = append(past.Findings, PastFinding{f, f.Reviewer})
		}
		for _, failure := range envelope.Errors {
			causes = append(causes, envelope.Agent+": "+failure)
		}
	}
	slices.SortStableFunc(past.Findings, func(a, b PastFinding) int { return finding.ByUrgency(a.Finding, b.Finding) })
	if len(causes) > 0 {
		past.Error = causes[0]
	}
	if len(causes) > 1 {
		past.Error += fmt.Sprintf(" (and %d more)", len(causes)-1)
	}
	return past
}

func (b *BacktestResult) tally() {
	b.Verdicts, b.Policies = map[gate.Verdict]int{}, []PolicyTally{}
	for _, verdict := range BacktestVerdicts {
		b.Verdicts[verdict] = 0
	}
	for _, commit := range b.Commits {
		b.Verdicts[commit.Verdict]++
		counted := map[int]bool{}
		for _, f := range commit.Findings {
			i := slices.IndexFunc(b.Policies, func(p PolicyTally) bool { return p.Reviewer == f.Reviewer && p.Policy == f.Policy })
			if i < 0 {
				i = len(b.Policies)
				b.Policies = append(b.Policies, PolicyTally{Reviewer: f.Reviewer, Policy: f.Policy, Severities: map[finding.Severity]int{}})
			}
			b.Policies[i].Severities[f.Severity]++
			if !counted[i] {
				counted[i] = true
				b.Policies[i].Commits++
			}
		}
	}
	slices.SortFunc(b.Policies, func(p, q PolicyTally) int {
		return cmp.Or(cmp.Compare(p.Reviewer, q.Reviewer), q.Commits-p.Commits, cmp.Compare(p.Policy, q.Policy))
	})
}
