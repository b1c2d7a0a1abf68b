package approval

import (
	"cmp"
	"context"
	"time"

	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/approval/metric"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review/judges"
)

// Metrics is how the reviewers have done.
type Metrics struct {
	Since     string            `json:"since,omitempty"`
	Until     string            `json:"until,omitempty"`
	Period    string            `json:"period"`
	Reviewers []metric.Reviewer `json:"reviewers"`
	// Overdue are the emergencies whose post-hoc review is open.
	Overdue []ledger.Summary `json:"overdue_post_hoc"`
	// Gaps counts the patterns of misses, overturns and denials.
	Gaps int `json:"gaps"`
}

// Measure returns the Metrics of a project's own ledger.
func Measure(ctx context.Context, proj *project.Project, since, until, period string) (*Metrics, error) {
	return readLedger(ctx, proj, func(ps *Proposals) (*Metrics, error) { return ps.Metrics(ctx, since, until, period) })
}

// Metrics measures whole UTC days, by day, week, month or quarter.
func (ps *Proposals) Metrics(ctx context.Context, since, until, period string) (*Metrics, error) {
	now := ps.Now().UTC()
	from, to, err := ps.Window(since, until)
	if err != nil {
		return nil, err
	}
	m := &Metrics{Period: period}
	if !from.IsZero() {
		m.Since = from.Format(time.DateOnly)
	}
	if !to.IsZero() {
		m.Until = to.Add(-time.Second).Format(time.DateOnly)
	}
	j, err := judges.In(ps.Files(), "disk", false)
	if err != nil {
		return nil, err
	}
	var rubrics []metric.Rubric
	for _, r := range j.Panel {
		rubrics = append(rubrics, metric.Rubric{
			Name: r.Name, Version: r.Version, Rebaselined: r.Rebaselined, Band: j.Config.Gate.Band(r.Name),
		})
	}
	counts, countsErr := ps.Counts(ctx, m.Since, cmp.Or(m.Until, "9999-12-31"))
	gaps, gapsErr := ps.Gaps(ctx)
	m.Overdue, err = ps.List(ctx, ledger.Filter{Overdue: true})
	m.Reviewers, m.Gaps = metric.Report(counts, rubrics, period, now), len(gaps)
	return m, cmp.Or(countsErr, gapsErr, err)
}
