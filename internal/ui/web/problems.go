package web

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/trend"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/problems"
	"github.com/septet/septet/internal/team"
	"github.com/septet/septet/internal/ui/report"
)

// topProblems is how many the first page describes, besides any others that are growing.
const topProblems = 10

// problemsView is what both pages of problems show of a report.
type problemsView struct {
	*team.Problems
	c *call
}

// Groupings are the ways in which the conversations can be compared.
func (v problemsView) Groupings() []string {
	return slices.Concat([]string{trend.Week, trend.Day}, v.Fields[:min(len(v.Fields), 12)], []string{trend.All})
}

// Link is call.Link, but keeps the grouping and the time unless pairs name others.
func (v problemsView) Link(path string, pairs ...any) string {
	q := problemQueryIn(v.c)
	return v.c.Link(path, append([]any{"by", q.By, "since", q.Since, "until", q.Until}, pairs...)...)
}

// Headline says what is compared with what.
func (v problemsView) Headline() string { return report.ProblemsHeadline(v.Report) }

// Means returns a measure's name, and its last few values.
func (problemsView) Means(m *trend.Measure) [2]string {
	return [2]string{report.MeasureName(m), strings.Join(report.MeansOf(m), " → ")}
}

// problemRow is a problem in words.
type problemRow struct {
	*trend.Problem
	// Standing is "" if nothing was compared.
	Standing, Reach, Rate string
	Plot                  *plot
}

func (v problemsView) rowOf(p *trend.Problem) problemRow {
	return problemRow{Problem: p, Standing: report.StandingOf(v.Report, p), Reach: report.ReachOf(p), Rate: report.RateOf(p)}
}

// Tone is the colour of its standing.
func (r problemRow) Tone() string {
	switch {
	case r.IsAlarming():
		return "bad"
	case r.Mark == trend.Fixed, r.Mark == "" && (r.Status == trend.Fell || r.Status == trend.Gone):
		return "good"
	}
	return ""
}

func problemsPage(c *call) error {
	found, err := c.session.Problems(c.ctx, problemQueryIn(c))
	if statusOf(err) == http.StatusUnprocessableEntity { // the filters stay, to be corrected
		c.Problem = c.problemOf(err)
		found = &team.Problems{Result: problems.Result{Report: &trend.Report{}}}
	} else if err != nil {
		return err
	}
	v := problemsView{found, c}
	var top, rest, settled []problemRow
	for _, p := range found.Problems {
		switch {
		case p.IsSettled():
			settled = append(settled, v.rowOf(p))
		case len(top) < topProblems || p.IsAlarming():
			row := v.rowOf(p)
			row.Plot = problemPlot(p)
			top = append(top, row)
		default:
			rest = append(rest, problemRow{Problem: p})
		}
	}
	return c.render("problems", "Problems", map[string]any{
		"Report": v, "Top": top, "Rest": rest, "Settled": settled, "Logs": c.backend.Mirror.Status(),
		"Filtered": c.Field("since")+c.Field("until") != "" || c.Problem != nil,
	})
}

// findProblem returns the problem that a request's address names, with its report.
func findProblem(c *call) (*team.Problems, *trend.Problem, error) {
	q, id := problemQueryIn(c), c.r.PathValue("problem")
	found, err := c.session.Problems(c.ctx, q)
	if err != nil {
		return nil, nil, err
	}
	if p, err := found.Find(id); err == nil {
		return found, p, nil
	}
	note := "its conversations cannot be compared by " + found.Grouping + ", so all are shown together"
	q.By = trend.All
	if found, err = c.session.Problems(c.ctx, q); err != nil {
		return nil, nil, err
	}
	found.Notes = append(found.Notes, note)
	p, err := found.Find(id)
	return found, p, err
}

func oneProblemPage(c *call) error {
	found, p, err := findProblem(c)
	if err != nil {
		return err
	}
	v := problemsView{found, c}
	row := v.rowOf(p)
	row.Plot = problemPlot(p)
	rates := slices.Clone(p.Rates[max(0, len(p.Rates)-groupsShown):])
	slices.Reverse(rates)
	data := map[string]any{"Report": v, "One": row, "Rates": rates}
	if c.IsTeam() {
		quoted := "'" + strings.ReplaceAll(cmp.Or(p.Lesson, "What the agent should do."), "'", `'\''`) + "'"
		data["Command"] = "septet lessons add --stage " + quoted
	} else if data["Lesson"], err = lessonFormFor(c, p.Examples[0]); err != nil { // the rest of the page needs no septet.yaml
		data["LessonFault"] = c.problemOf(err)
	}
	return c.render("one_problem", p.Title, data)
}

// lessonForm is what writeFromTurn needs to stage a lesson from an example.
type lessonForm struct {
	trend.Example
	Seen string
	// Scopes are the likeliest first. There are none outside a workspace.
	Scopes []string
}

func lessonFormFor(c *call, example trend.Example) (*lessonForm, error) {
	t, err := c.session.Conversations.Transcript(c.ctx, example.Key, example.Page)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(t.Lines, func(line rules.Line) bool { return example.Turn != nil && line.Turn == *example.Turn })
	if at < 0 {
		return nil, problem.Changed("the example's turn is not on its page", "open the conversation, and write about a turn there")
	}
	scopes, err := lessons.ScopesFor(c.ctx, c.backend.Project, t.Summary)
	return &lessonForm{Example: example, Seen: markOf(t, t.Lines[at]), Scopes: scopes}, err
}

func markProblem(c *call) error {
	mark, ok := map[string]string{"mute": trend.Muted, "fixed": trend.Fixed, "reopen": ""}[c.Sent("mark")]
	if !ok {
		return problem.New("there is no such mark", "use mute, fixed or reopen")
	}
	marked, err := c.session.MarkProblem(c.ctx, c.r.PathValue("problem"), c.Field("by"), mark)
	if err != nil {
		return err
	}
	return c.redirect(problemsView{c: c}.Link("/problems/" + marked.ID))
}

// groupsShown is how many of the latest periods or versions a problem's chart has.
const groupsShown = 30

// problemPlot draws a problem's rate in each group, over its interval. It returns nil if there is only one group.
func problemPlot(p *trend.Problem) *plot {
	rates := p.Rates[max(0, len(p.Rates)-groupsShown):]
	if len(rates) < 2 {
		return nil
	}
	var points []point
	var says []string
	var highs []float64
	for i, rate := range rates {
		if rate.Opportunities == 0 {
			continue
		}
		words := fmt.Sprintf("%s: %d in %d", rate.Group, rate.Count, rate.Opportunities)
		says, highs = append(says, words), append(highs, 100*rate.High)
		class := ""
		if i == len(rates)-1 && p.IsAlarming() {
			class = "bad"
		}
		points = append(points, point{slot(i, len(rates)), 100 * rate.Share(), class, words})
	}
	// The axis holds the last interval and at least half of the others, so that luck does not look like a trend.
	top := 0.0
	if len(highs) > 0 {
		top = max(highs[len(highs)-1], slices.Sorted(slices.Values(highs))[len(highs)/2])
	}
	chart := linePlotUpTo(top, points, nil, "%")
	for _, rate := range rates {
		if rate.Opportunities > 0 {
			chart.addInterval(len(chart.Boxes), 100*rate.Low, 100*rate.High)
		}
	}
	chart.Says, chart.First, chart.Last = strings.Join(says, "; "), rates[0].Group, rates[len(rates)-1].Group
	return chart
}
