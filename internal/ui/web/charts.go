package web

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/approval/metric"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/trend"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/team/archive"
	"github.com/septet/septet/internal/ui/report"
)

// periodsShown is how far back the charts go.
const periodsShown = 12

type reviewerCharts struct {
	metric.Reviewer
	Rate, Drift         string
	RatePlot, DriftPlot *plot
}

type effectChart struct {
	lessons.LessonEffect
	Words string
	Sides [2]effectSide
}

// effectSide is a rate and its interval, along one bar.
type effectSide struct {
	Name, Says     string
	At, Low, Width share
	Known          bool
}

func chartsPage(c *call) error {
	period := cmp.Or(c.Field("period"), "week")
	days, ok := map[string]int{"day": 1, "week": 7, "month": 31}[period]
	if !ok {
		return problem.New("there is no such period", "use day, week or month")
	}
	metrics, err := c.proposals.Metrics(c.ctx, fmt.Sprint(days*periodsShown, "d"), "", period)
	if err != nil {
		return err
	}
	totals, err := c.session.Conversations.Trend(c.ctx)
	if err != nil {
		return err
	}
	data := map[string]any{
		"Period":    period,
		"Periods":   []string{"day", "week", "month"},
		"Trend":     totals,
		"TrendPlot": trendPlot(totals.Days, period),
		"Scope":     scopeIn(c).Scope,
	}
	var reviewers []reviewerCharts
	var quiet []string
	for _, r := range metrics.Reviewers {
		if r.Reviews == 0 {
			continue
		}
		for i := range r.Periods {
			r.Periods[i].Name = byMonday(r.Periods[i].Name)
		}
		charts := reviewerCharts{r, report.Rate(r.BlockRate), report.Rate(r.Drift), ratePlot(r), driftPlot(r)}
		if r.Band == nil && r.Blocked == 0 { // the chart would be a flat line, with no band to compare it with
			charts.RatePlot = nil
			quiet = append(quiet, r.Name)
		}
		reviewers = append(reviewers, charts)
	}
	data["Reviewers"] = reviewers
	data["Quiet"] = strings.Join(quiet, ", ")
	data["Drifts"] = slices.ContainsFunc(reviewers, func(r reviewerCharts) bool { return r.DriftPlot != nil })
	if err := addEffects(c, data); statusOf(err) == http.StatusUnprocessableEntity { // only the lessons need septet.yaml
		data["EffectsFault"] = c.problemOf(err)
	} else if err != nil {
		return err
	}
	return c.render("charts", "Charts", data)
}

// byMonday names a numbered week as the other charts do. Any other period keeps its name.
func byMonday(period string) string {
	var year, week int
	if _, err := fmt.Sscanf(period, "%d-W%d", &year, &week); err != nil {
		return period
	}
	inFirstWeek := time.Date(year, time.January, 4, 0, 0, 0, 0, time.UTC)
	return trend.PeriodOf(trend.Week, inFirstWeek.AddDate(0, 0, 7*(week-1)))
}

func addEffects(c *call, data map[string]any) error {
	if len(c.backend.Mirror.Status().Paths) == 0 {
		return nil
	}
	scopes, err := lessons.ListScopes(c.ctx, c.backend.Project)
	if err != nil || scopes == nil {
		return err
	}
	data["Scopes"] = offered(scopes)
	live, err := lessons.List(c.ctx, c.backend.Project, scopeIn(c), false)
	if err != nil {
		return err
	}
	measured := c.backend.Mirror.Effects(c.ctx, live)
	data["Measured"] = measured
	data["Measuring"] = measured == nil
	var charts []effectChart
	if measured != nil && measured.Fault == nil {
		for _, lesson := range measured.Lessons {
			charts = append(charts, chartOf(lesson))
		}
	}
	data["Effects"] = charts
	return nil
}

func ratePlot(r metric.Reviewer) *plot {
	var points []point
	var says []string
	for i, period := range r.Periods {
		if period.BlockRate != nil {
			words := fmt.Sprintf("%s: %d of %s blocked", period.Name, period.Blocked, text.Count(period.Reviews, "review"))
			says = append(says, words)
			points = append(points, point{slot(i, len(r.Periods)), 100 * *period.BlockRate, tones[period.Calibration], words})
		}
	}
	return overPeriods(linePlot(points, r.Band, "%"), r, says)
}

// driftPlot stacks each period's findings by severity, the gravest at the bottom.
func driftPlot(r metric.Reviewer) *plot {
	p := &plot{Ticks: []tick{{0, "100%"}, {100, "0%"}}}
	width := share(100 / float64(max(len(r.Periods), 1)))
	bar := min(width*0.7, 12)
	var says []string
	for i, period := range r.Periods {
		total, bottom := 0, share(100)
		for _, n := range period.Severities {
			total += n
		}
		for _, severity := range slices.Backward(finding.SeverityNames) {
			if n := period.Severities[severity]; n > 0 {
				height := share(100 * float64(n) / float64(total))
				bottom -= height
				words := period.Name + ": " + text.Count(n, severity)
				says = append(says, words)
				p.Boxes = append(p.Boxes, box{width*(share(i)+0.5) - bar/2, bottom, bar, height, cmp.Or(tones[severity], "quiet"), words})
			}
		}
	}
	return overPeriods(p, r, says)
}

// overPeriods labels a plot with the reviewer's periods, or returns nil if it shows nothing.
func overPeriods(p *plot, r metric.Reviewer, says []string) *plot {
	if len(says) == 0 {
		return nil
	}
	p.Says = strings.Join(says, "; ")
	p.First = r.Periods[0].Name
	if len(r.Periods) > 1 {
		p.Last = r.Periods[len(r.Periods)-1].Name
	}
	return p
}

// periodOf numbers the UTC day, week or month that holds a day, and names it.
func periodOf(period string, day time.Time) (number int, name string) {
	days := int(day.Unix() / (24 * 60 * 60))
	switch period {
	case "week":
		return (days + 3) / 7, trend.PeriodOf(trend.Week, day) // days count from a Thursday
	case "month":
		return 12*day.Year() + int(day.Month()), day.Format("2006-01")
	}
	return days, day.Format(time.DateOnly)
}

// trendPlot draws the last periods that have conversations.
func trendPlot(days []archive.Tally, period string) *plot {
	days = slices.DeleteFunc(slices.Clone(days), func(t archive.Tally) bool { return t.Turns == 0 })
	if len(days) == 0 {
		return nil
	}
	numberOf := func(t archive.Tally) int {
		number, _ := periodOf(period, t.Day)
		return number
	}
	// One conversation from a clock that is far ahead must not push all others off the chart.
	ahead := slices.IndexFunc(days, func(t archive.Tally) bool { return time.Until(t.Day) > 24*time.Hour })
	if ahead > 0 && numberOf(days[len(days)-1])-numberOf(days[ahead-1]) >= periodsShown {
		days = days[:ahead]
	}
	last := numberOf(days[len(days)-1])
	var periods []archive.Tally
	for _, t := range days {
		switch latest := len(periods) - 1; {
		case last-numberOf(t) >= periodsShown:
		case latest >= 0 && numberOf(periods[latest]) == numberOf(t):
			periods[latest].Findings += t.Findings
			periods[latest].Turns += t.Turns
		default:
			periods = append(periods, t)
		}
	}
	var points []point
	var names, says []string
	first := numberOf(periods[0])
	for _, t := range periods {
		number, name := periodOf(period, t.Day)
		rate := 100 * float64(t.Findings) / float64(t.Turns)
		words := fmt.Sprintf("%s: %.1f, from %s", name, rate, text.Count(t.Turns, "turn"))
		names, says = append(names, name), append(says, words)
		points = append(points, point{slot(number-first, last-first+1), rate, "", words})
	}
	p := linePlot(points, nil, "")
	p.Says, p.First = strings.Join(says, "; "), names[0]
	if len(names) > 1 {
		p.Last = names[len(names)-1]
	}
	return p
}

func chartOf(l lessons.LessonEffect) effectChart {
	none := &lessonfile.Interval{}
	top := ceiling(max(cmp.Or(l.Before.Share, none).High, cmp.Or(l.After.Share, none).High))
	side := func(name string, rate lessonfile.Rate) effectSide {
		s := rate.Share
		if s == nil {
			return effectSide{Name: name, Says: "no " + l.Opportunity + "s"}
		}
		of := text.Count(rate.Opportunities, l.Opportunity)
		return effectSide{
			Name: name, Known: true, Says: fmt.Sprintf("%.1f (%.1f to %.1f), %d in %s", s.Rate, s.Low, s.High, rate.Broken(), of),
			At: share(100 * s.Rate / top), Low: share(100 * s.Low / top), Width: share(100 * (s.High - s.Low) / top),
		}
	}
	return effectChart{l, report.Outcome(l.Outcome), [2]effectSide{side("before", l.Before), side("after", l.After)}}
}
