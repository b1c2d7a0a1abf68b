package problems

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/git"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/review/plan"
)

// Plans returns the plan of each of some commits, as review.PlansOf does.
type Plans func(ctx context.Context, here project.Checkout, commits []git.Commit) ([][]plan.Step, error)

// PlanCache works out commits' plans in the background and keeps them, so that no page waits for git.
type PlanCache struct {
	mu       sync.Mutex
	byCommit map[string]cachedPlan
	// running is closed when the work under way ends. It is nil with none.
	running chan struct{}
}

type cachedPlan struct {
	steps []plan.Step
	fault error
	at    time.Time
}

var errStillReading = errors.New("the repository's commits are still being read for suspects; look again in a moment")

// Plans returns those that are known, and errStillReading if others are not.
func (c *PlanCache) Plans(ctx context.Context, here project.Checkout, commits []git.Commit) (plans [][]plan.Step, err error) {
	if running := c.start(ctx, here.Project, commits); running != nil {
		select {
		case <-running:
		case <-time.After(40 * time.Millisecond):
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, commit := range commits {
		plan, isKnown := c.byCommit[commit.ID]
		if !isKnown {
			err = errStillReading
		}
		plans, err = append(plans, plan.steps), cmp.Or(err, plan.fault)
	}
	return plans, err
}

// start returns nil if all the commits are known.
func (c *PlanCache) start(ctx context.Context, proj *project.Project, commits []git.Commit) chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	const most = 25 * maxCandidates
	if c.byCommit == nil || len(c.byCommit) > most {
		c.byCommit = map[string]cachedPlan{}
	}
	missing := slices.DeleteFunc(slices.Clone(commits), func(commit git.Commit) bool {
		plan, isKnown := c.byCommit[commit.ID]
		return isKnown && (plan.fault == nil || time.Since(plan.at) < time.Minute)
	})
	if len(missing) == 0 {
		return nil
	}
	if c.running == nil {
		c.running = make(chan struct{})
		work.Start(func() (any, error) {
			c.fill(context.WithoutCancel(ctx), proj, missing)
			return nil, nil
		})
	}
	return c.running
}

func (c *PlanCache) fill(ctx context.Context, proj *project.Project, commits []git.Commit) {
	var plans [][]plan.Step
	fault := work.Contain(func() error {
		here, err := proj.Open(ctx) // the request's own closes with it
		if err != nil {
			return err
		}
		defer here.Close()
		plans, err = review.PlansOf(ctx, here, commits)
		return err
	})
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, commit := range commits {
		plan := cachedPlan{fault: fault, at: time.Now()}
		if i < len(plans) {
			plan.steps = plans[i]
		}
		c.byCommit[commit.ID] = plan
	}
	close(c.running)
	c.running = nil
}
