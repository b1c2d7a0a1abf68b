package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/trend"
)

var statusColours = map[trend.Status]style{
	trend.New: boldRed, trend.Rose: boldRed, trend.Steady: faint, trend.Fell: green, trend.Gone: green,
}

// Problems writes the top problems, and any others that are growing.
func Problems(w io.Writer, r *trend.Report, top int, options Options) error {
	t := newTerminal(w, options)
	t.styled("", bold, ProblemsHeadline(r))
	if t.Verbose {
		top = 0
	}
	shown, rest := chosen(r, top)
	for i, p := range shown {
		printProblem(t, r, i+1, p)
	}
	if len(shown) == 0 && conversationsIn(r) > 0 {
		t.printf("\nNo open problems.")
	}
	printMeasures(t, r)
	t.printf("")
	if rest != "" {
		t.styled("", faint, "not shown: "+rest)
	}
	for _, note := range r.Notes {
		t.paragraph("", "note: "+note)
	}
	if len(shown) > 0 {
		t.styled("", faint, "next: septet evals add, to keep an example from coming back; septet problems mute|fixed ID")
	}
	return t.flush()
}

// ProblemsHeadline counts the problems, and says what is compared with what.
func ProblemsHeadline(r *trend.Report) string {
	if conversationsIn(r) == 0 {
		return "No conversation is in that window, so there is nothing to judge"
	}
	headline := text.Count(len(r.Problems), "problem") + " in " + text.Count(conversationsIn(r), "conversation")
	if last := len(r.Groups) - 1; last == 1 {
		headline += fmt.Sprintf("; %s %s against %s", r.By, r.Groups[last].Name, r.Groups[0].Name)
	} else if last > 1 {
		headline += fmt.Sprintf("; %s %s against the %d before it", r.By, r.Groups[last].Name, last)
	}
	return headline
}

func conversationsIn(r *trend.Report) (count int) {
	for _, g := range r.Groups {
		count += g.Conversations
	}
	return count
}

// chosen returns the problems to describe, and counts the rest in words.
func chosen(r *trend.Report, top int) (shown []*trend.Problem, rest string) {
	others := map[string]int{}
	for _, p := range r.Problems {
		switch {
		case top == 0, !p.IsSettled() && (len(shown) < top || p.IsAlarming()):
			shown = append(shown, p)
		case p.IsSettled():
			others[p.Mark]++
		default:
			others["of less harm"]++
		}
	}
	if len(others) > 0 {
		rest = tally(others) + " (--top 0)"
	}
	return shown, rest
}

// StandingOf says in a word how a problem stands, or nothing if there is no comparison.
func StandingOf(r *trend.Report, p *trend.Problem) string {
	switch {
	case p.Returned:
		return "returned"
	case p.Mark != "":
		return p.Mark
	case len(r.Groups) < 2:
		return ""
	}
	return string(p.Status)
}

// ReachOf counts the conversations and users that a problem touched.
func ReachOf(p *trend.Problem) string {
	reach := text.Count(p.Conversations, "conversation")
	if p.Users > 0 {
		reach += ", " + text.Count(p.Users, "user")
	}
	return reach
}

func share(of float64) string {
	if of > 0 && of < 0.095 {
		return fmt.Sprintf("%.1f%%", 100*of)
	}
	return fmt.Sprintf("%.0f%%", 100*of)
}

// RateOf gives the last group's rate with its interval, after that of the groups before it.
func RateOf(p *trend.Problem) string {
	last := p.Rates[len(p.Rates)-1]
	noun, of, _ := strings.Cut(p.Opportunity, " of ")
	counted := text.Count(last.Opportunities, noun)
	if noun == "conversation read" {
		counted = number(last.Opportunities) + " read"
	} else if of != "" {
		counted += " of " + of
	}
	now := fmt.Sprintf("%s (%s to %s): %s in %s", share(last.Share()), share(last.Low), share(last.High), number(last.Count), counted)
	if last.Opportunities == 0 {
		now = "no " + p.Opportunity
	}
	var before trend.Rate
	for _, rate := range p.Rates[:len(p.Rates)-1] {
		before.Count += rate.Count
		before.Opportunities += rate.Opportunities
	}
	if len(p.Rates) == 1 {
		return now
	}
	return share(before.Share()) + " → " + now
}

// chartOf draws a bar for each of the last groups. A group with no opportunities gets a dot.
func chartOf(p *trend.Problem) string {
	const widest = 24
	bars, rates := []rune("▁▂▃▄▅▆▇█"), p.Rates[max(0, len(p.Rates)-widest):]
	highest := slices.MaxFunc(rates, func(a, b trend.Rate) int { return cmp.Compare(a.Share(), b.Share()) }).Share()
	var chart []rune
	for _, rate := range rates {
		switch {
		case rate.Opportunities == 0:
			chart = append(chart, '·')
		case rate.Count == 0:
			chart = append(chart, bars[0])
		default:
			chart = append(chart, bars[int(math.Ceil(rate.Share()/highest*float64(len(bars)-1)))])
		}
	}
	return string(chart)
}

func printProblem(t *terminal, r *trend.Report, place int, p *trend.Problem) {
	colour := statusColours[p.Status]
	if p.Returned {
		colour = boldRed
	}
	t.printf("\n%d. %s  %s", place, t.paint(bold, t.fit(p.Title, t.Width-14)), t.paint(colour, StandingOf(r, p)))
	t.printf("   %s, %s  %s", t.paint(scanColours[p.Severity], string(p.Severity)), ReachOf(p), t.paint(faint, p.Rule+" "+p.ID))
	if len(p.Rates) > 1 {
		t.printf("   %s  %s", t.paint(blue, chartOf(p)), RateOf(p))
	} else {
		t.printf("   %s", RateOf(p))
	}
	for i, example := range p.Examples {
		if i == 0 || t.Verbose {
			printSample(t, example.Finding)
		}
	}
	if p.Lesson != "" {
		t.printf("    %s lesson: %s", t.paint(blue, "="), t.fit(p.Lesson, t.Width-14))
	}
	for i, suspect := range p.Suspects {
		if i < 3 || t.Verbose {
			t.printf("    %s suspect: %s", t.paint(blue, "="), t.fit(describeSuspect(suspect), t.Width-15))
			t.styled("      ", faint, t.fit(suspect.Change, t.Width-6))
		}
	}
}

func describeSuspect(s trend.Suspect) string {
	name := cmp.Or(text.Head(s.Commit, 7), "proposal "+s.Proposal)
	when := s.Time.Format(time.DateOnly)
	if s.Proposal != "" {
		when = "rolled out " + when
	}
	if s.Touches != "" {
		when += "; touches " + s.Touches
	}
	return fmt.Sprintf("%s %s (%s)", name, text.Clip(s.Title, 60), when)
}

var measureNames = map[string]string{trend.Turns: "turns", trend.Tokens: "tokens", trend.Cents: "cost", trend.Failed: "went badly"}

// MeasureName says what a measure is of.
func MeasureName(m *trend.Measure) string { return measureNames[m.Name] }

// MeansOf returns a measure in the last few groups.
func MeansOf(m *trend.Measure) (means []string) {
	const few = 4
	for _, mean := range m.Means[max(0, len(m.Means)-few):] {
		switch {
		case mean == nil:
			means = append(means, "–")
		case m.Name == trend.Failed:
			means = append(means, share(*mean))
		case m.Name == trend.Cents:
			means = append(means, cents(*mean))
		default:
			means = append(means, text.Number(math.Round(*mean*10)/10))
		}
	}
	return means
}

func printMeasures(t *terminal, r *trend.Report) {
	if len(r.Groups) < 2 {
		return
	}
	t.heading("The mean conversation")
	for _, m := range r.Measures {
		status := t.paint(statusColours[m.Status], string(m.Status))
		t.printf("  %s  %s  %s", pad(MeasureName(m), 10), strings.Join(MeansOf(m), " → "), status)
	}
}
