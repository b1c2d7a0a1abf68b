package approval

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/project"
)

// Queue is the proposals of a ledger.
type Queue struct {
	Proposals []ledger.Summary `json:"proposals"`
	// Total counts all that were asked for, on whatever page.
	Total int `json:"total"`
	// Totals count them by state, as if the filter named none.
	Totals ledger.Totals `json:"-"`
	// More means that the limit left some out.
	More bool `json:"more"`
	// Before is given by a server, and asks it for the next page.
	Before int64 `json:"before,omitempty"`
}

// List returns the Queue of a project's own ledger.
func List(ctx context.Context, proj *project.Project, filter ledger.Filter) (*Queue, error) {
	return readLedger(ctx, proj, func(ps *Proposals) (*Queue, error) { return ps.Queue(ctx, filter) })
}

// Queue returns the overdue post-hoc reviews, and then the latest proposals that pass a filter.
func (ps *Proposals) Queue(ctx context.Context, filter ledger.Filter) (*Queue, error) {
	for _, state := range filter.States {
		if !slices.Contains(gate.States, state) {
			return nil, problem.New(fmt.Sprintf("no proposal is ever %q", state), "use one of "+strings.Trim(fmt.Sprint(gate.States), "[]"))
		}
	}
	limit := filter.Limit
	if limit > 0 {
		filter.Limit++
	}
	list, err := ps.List(ctx, filter)
	if err != nil {
		return nil, err
	}
	totals, err := ps.Count(ctx, filter)
	if err != nil {
		return nil, err
	}
	q := &Queue{Proposals: list, Total: totals.Of(filter.States...), Totals: totals}
	q.More = limit > 0 && len(list) > limit && (filter.ByTime || list[len(list)-1].Overdue.IsZero())
	if q.More {
		q.Proposals = list[:len(list)-1]
	}
	return q, ps.withObstacles(ctx, q.Proposals)
}

// withObstacles sets the Obstacle of each approved proposal in a list that no longer passes.
func (ps *Proposals) withObstacles(ctx context.Context, list []ledger.Summary) error {
	for i, s := range list {
		if s.State != gate.Approved {
			continue
		}
		p, err := ps.Proposal(ctx, s.Digest)
		if _, altered := errors.AsType[*ledger.AlteredError](err); altered {
			list[i].Obstacle = "its record was altered"
			continue
		}
		if err != nil {
			return err
		}
		if lapse := ps.lapse(ctx, p); lapse != nil {
			list[i].Obstacle = lapse.Cause
		}
	}
	return nil
}
