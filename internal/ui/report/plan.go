package report

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/review/plan"
)

// What fits on a screen. The rest is counted, and --verbose lists it.
const (
	stepsPerKind   = 12
	detailsPerStep = 6
	detailsPerPlan = 48
	nameColumns    = 44
)

var signs = map[string]struct {
	sign   string
	colour style
}{fact.Added: {"+", green}, fact.Removed: {"-", red}, fact.Changed: {"~", yellow}}

func (t *terminal) sign(action string) safe { return t.paint(signs[action].colour, signs[action].sign) }

func printPlan(t *terminal, r *review.Result) {
	t.labelled(bold, "Plan:", "%s → %s", cmp.Or(r.Base, "nothing"), r.Head)
	switch {
	case len(r.Plan) > 0:
		printSteps(t, r.Plan)
	case len(r.Coverage.NotUnderstood) > 0:
	case len(r.Coverage.Read)+len(r.Coverage.Skipped) == 0:
		t.printf("  The change is empty.")
	case len(r.Coverage.Unread()) > 0:
		t.printf("  Nothing changes in the agent files that could be read.")
	case len(r.Coverage.Read) == 0:
		t.printf("  No agent file changes.")
	default:
		t.printf("  Agent files change, but no tool's definition, prompt, grant, server, model or limit does.")
	}
	printNotUnderstood(t, r.Coverage.NotUnderstood)
	t.printf("")
}

// printNotUnderstood names the changed source that the rest of the plan is silent about.
func printNotUnderstood(t *terminal, files []string) {
	if len(files) > 0 {
		t.printf("  Changed, and not understood; a person should read:")
	}
	for i, file := range files {
		if i == stepsPerKind && !t.Verbose {
			t.styled("    ", faint, "… and "+text.Count(len(files)-i, "more file")+" (--verbose)")
			return
		}
		t.printf("  %s %s", t.paint(yellow, "?"), file)
	}
}

func printSteps(t *terminal, steps []plan.Step) {
	var shown []plan.Step
	var kindWidth, nameWidth, detailed int
	perKind := map[string]int{}
	for _, step := range steps {
		perKind[step.Kind]++
		if perKind[step.Kind] <= stepsPerKind || t.Verbose {
			shown = append(shown, step)
			kindWidth = max(kindWidth, len(step.Kind))
			if w := width(step.Name); w <= nameColumns {
				nameWidth = max(nameWidth, w)
			}
			detailed += min(len(step.Details), 1)
		}
	}
	room := max(2, min(detailsPerStep, detailsPerPlan/max(detailed, 1)))
	for i, step := range shown {
		name := pad(t.fit(step.Name, t.Width-30), nameWidth)
		summary := step.Summary
		if step.Owner != "" {
			summary = strings.TrimPrefix(summary+", in "+step.Owner, ", ")
		} else if step.Kind == "grant" {
			summary += ", in " + step.File
		}
		t.printf("  %s %s  %s  %s",
			t.sign(step.Action), pad(step.Kind, kindWidth), t.paint(bold, name), t.fit(summary, t.Width-kindWidth-width(name)-8))
		printDetails(t, step.Details, room)
		endsKind := i+1 == len(shown) || shown[i+1].Kind != step.Kind
		if rest := perKind[step.Kind] - stepsPerKind; rest > 0 && endsKind && !t.Verbose {
			t.styled("    ", faint, "… and "+text.Count(rest, "more "+step.Kind)+" (--verbose)")
		}
	}
}

func printDetails(t *terminal, details []plan.Detail, room int) {
	for i, detail := range details {
		if i == room && len(details) > room+1 && !t.Verbose {
			t.styled("      ", faint, "… and "+strconv.Itoa(len(details)-room)+" more")
			return
		}
		emphasis := faint
		if detail.Binding {
			emphasis = plain
		}
		t.printf("      %s %s", t.sign(detail.Action), t.paint(emphasis, t.fit(detail.Text, t.Width-8)))
	}
}

// printInventory sums up a plan in which everything is new.
func printInventory(t *terminal, steps []plan.Step) {
	if len(steps) == 0 {
		t.labelled(bold, "Agent:", "no tools, prompts, skills or settings were found")
		t.printf("  To name its prompts yourself, run septet init.\n")
		return
	}
	var kinds, counts []string
	var agents []plan.Step
	totals := map[string]int{}
	destructive := 0
	for _, step := range steps {
		if step.Kind == "agent" {
			agents = append(agents, step)
			continue
		}
		totals[step.Kind]++
		if totals[step.Kind] == 1 {
			kinds = append(kinds, step.Kind)
		}
		if step.Kind == "tool" && strings.HasPrefix(step.Summary, "destructive") {
			destructive++
		}
	}
	for _, kind := range kinds {
		counted := text.Count(totals[kind],
			strings.NewReplacer("_", " ", "economics", "cost target", "role", "harness skill").Replace(kind))
		if kind == "tool" && destructive > 0 {
			counted += " (" + strconv.Itoa(destructive) + " destructive)"
		}
		counts = append(counts, counted)
	}
	heading, line := t.paint(bold, "Agent:"), ""
	for i, counted := range counts {
		line += counted + ", "
		if i+1 == len(counts) || len(line+counts[i+1]) > t.Width-9 {
			t.printf("%s %s", heading, strings.TrimSuffix(line, ", "))
			heading, line = "      ", ""
		}
	}
	if t.Verbose {
		printSteps(t, steps)
	} else {
		printLargestAgents(t, agents)
	}
	t.printf("")
}

func printLargestAgents(t *terminal, agents []plan.Step) {
	tokens := func(step plan.Step) float64 {
		n, _ := step.Tokens.Now.(float64)
		return n
	}
	slices.SortStableFunc(agents, func(a, b plan.Step) int { return cmp.Compare(tokens(b), tokens(a)) })
	nameWidth := 0
	for _, agent := range agents[:min(len(agents), detailsPerStep)] {
		nameWidth = max(nameWidth, min(width(agent.Name), nameColumns))
	}
	for i, agent := range agents {
		if i == detailsPerStep {
			t.styled("  ", faint, "… and "+text.Count(len(agents)-i, "more agent")+" (--verbose)")
			break
		}
		t.printf("  %s  %s", t.paint(bold, pad(agent.Name, nameWidth)), agent.Summary)
	}
}

// Facts writes one line for each fact.
func Facts(w io.Writer, c *fact.Change, options Options) error {
	t := newTerminal(w, options)
	file := ""
	for _, pair := range c.Pairs {
		step := plan.Describe(pair, true)
		if step.File != file {
			file = step.File
			t.styled("", bold, file)
		}
		name := pad(t.fit(pair.Now.Head().Name, 60), 28)
		t.printf("  %s  %s  %s  %s",
			t.paint(faint, pad(strconv.Itoa(step.Line), 4)), pad(step.Kind, 7), name, t.fit(step.Summary, t.Width-width(name)-19))
	}
	if file != "" {
		t.printf("")
	}
	printUnread(t, c.Coverage)
	printCoverage(t, c.Coverage)
	return t.flush()
}
