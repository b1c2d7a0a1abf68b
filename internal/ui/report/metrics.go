package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/approval/metric"
	"github.com/septet/septet/internal/base/text"
)

// Metrics writes a row for each reviewer, and then what calls for attention.
func Metrics(w io.Writer, m *approval.Metrics, options Options) error {
	t := newTerminal(w, options)
	rows := [][]string{{"reviewer", "reviews", "block rate", "band", "false pos.", "false neg.", "drift", "time", "coverage", "rubric"}}
	var remarks, small []string
	reviews := 0
	for _, r := range m.Reviewers {
		band, age := "-", "-"
		if r.Band != nil {
			band = fmt.Sprintf("%v–%v%%", r.Band[0], r.Band[1])
		}
		if r.RubricAge != nil {
			age = text.Count(*r.RubricAge, "day")
		}
		reviews += r.Reviews
		rows = append(rows, figuresRow(r.Name, r.Figures, band, age))
		for i := 0; t.Verbose && i < len(r.Periods); i++ {
			rows = append(rows, figuresRow("  "+r.Periods[i].Name, r.Periods[i].Figures, "", ""))
		}
		remarks = append(remarks, remarksOn(r, band, m.Period)...)
		if r.Calibration == "small_sample" {
			small = append(small, r.Name)
		}
	}
	if reviews == 0 {
		t.printf("No reviews were recorded in that time. septet review records one.\n")
	}
	printTable(t, rows)
	t.printf("")
	for _, remark := range remarks {
		t.labelled(boldYellow, "flagged:", "%s", remark)
	}
	for _, s := range m.Overdue {
		printOverdue(t, s.ID, s.Overdue)
	}
	if len(small) > 0 {
		t.printf("the sample is too small to judge the band of %s: that takes %d reviews", strings.Join(small, " and "), metric.SmallSample)
	}
	if m.Gaps > 0 {
		t.printf("%s of misses, overturns and denials: septet reviewers gaps", text.Count(m.Gaps, "pattern"))
	}
	if !t.Verbose {
		t.styled("", faint, "drift compares the last two "+m.Period+"s; --verbose lists each")
	}
	return t.flush()
}

func remarksOn(r metric.Reviewer, band, period string) (remarks []string) {
	if r.Calibration == "above" || r.Calibration == "below" {
		remarks = append(remarks, fmt.Sprintf("%s blocks %s of reviews, %s its band of %s", r.Name, Rate(r.BlockRate), r.Calibration, band))
	}
	if r.Drifting {
		remarks = append(remarks, fmt.Sprintf("%s's severities moved by %s in the last %s", r.Name, Rate(r.Drift), period))
	}
	if r.RubricStale {
		remarks = append(remarks, fmt.Sprintf("%s's rubric has gone a quarter without a rebaseline, since %s", r.Name, r.Rebaselined))
	}
	return remarks
}

// Rate writes a share in percent, or a dash for none.
func Rate(share *float64) string {
	if share == nil {
		return "-"
	}
	return strconv.FormatFloat(100**share, 'f', 1, 64) + "%"
}

func figuresRow(name string, f metric.Figures, band, age string) []string {
	took := "-"
	if f.TimeToFinding != nil {
		took = "≤" + number(*f.TimeToFinding) + " ms"
	}
	return []string{
		name, number(f.Reviews), Rate(f.BlockRate), band, Rate(f.FalsePositiveRate),
		Rate(f.FalseNegativeRate), Rate(f.Drift), took, Rate(f.Coverage), age,
	}
}

// printTable sets its first column to the left and the others to the right. The first row is the heading.
func printTable(t *terminal, rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], width(cell))
		}
	}
	for n, row := range rows {
		line := pad(row[0], widths[0])
		for i, cell := range row[1:] {
			line += strings.Repeat(" ", 2+widths[i+1]-width(cell)) + cell
		}
		if n == 0 {
			t.styled("", faint, line)
		} else {
			t.printf("%s", line)
		}
	}
}

var gapHeadlines = map[string]string{metric.Miss: "missed an incident", metric.Overturn: "was overturned", metric.Denial: "denied a change"}

// Gaps writes the insights, and with --verbose their drafts.
func Gaps(w io.Writer, insights []approval.Insight, options Options) error {
	t := newTerminal(w, options)
	if len(insights) == 0 {
		t.printf("No gaps. They come from incidents, overturns and denials.")
		return t.flush()
	}
	for _, in := range insights {
		t.printf("%s %s: %s %s, in %s",
			t.paint(bold, in.Kind+"["+in.ID+"]"), in.Reviewer, in.Policy, gapHeadlines[in.Source], text.Count(in.Proposals, "proposal"))
		if in.Reason != "" {
			t.printf("  %s said: %s", t.paint(blue, "="), t.fit(in.Reason, t.Width-10))
		}
		t.printf("  %s evidence: %s", t.paint(blue, "="), strings.Join(in.EvidenceRefs[:min(3, len(in.EvidenceRefs))], ", "))
		switch {
		case in.Landed:
			t.printf("  %s its fixture is in the reviewer's folder", t.paint(blue, "="))
		case in.Golden != nil:
			t.printf("  %s to add its fixture: septet reviewers draft %s", t.paint(blue, "="), in.ID)
		}
		if t.Verbose {
			t.quote(in.Fixture)
		}
		t.printf("")
	}
	return t.flush()
}
