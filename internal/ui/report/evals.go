package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/evals"
)

// EvalDraft writes an eval that has not been saved.
func EvalDraft(w io.Writer, d *evals.Draft, options Options) error {
	t := newTerminal(w, options)
	t.labelled(bold, "not saved yet:", "%s", d.File)
	t.quote(d.Content)
	printNotes(t, d.Notes, "")
	if d.Private {
		t.labelled(yellow, "private:", "it is from a customer's conversation; secrets and numbers are masked, but names are not")
	}
	return t.flush()
}

// EvalSaved says where an eval went.
func EvalSaved(w io.Writer, d *evals.Draft, options Options) error {
	t := newTerminal(w, options)
	t.labelled(green, "wrote", "%s", d.File)
	printNotes(t, d.Notes, "")
	t.labelled(bold, "next:", "septet evals run --model PROVIDER/NAME, and commit it with the fix")
	return t.flush()
}

// EvalList writes each eval with the user's last words and its checks.
func EvalList(w io.Writer, list []evals.Listed, options Options) error {
	t := newTerminal(w, options)
	if len(list) == 0 {
		t.printf("there are no evals; septet evals add saves one from a turn that went wrong")
	}
	for _, e := range list {
		t.styled("", bold, e.Name)
		asked := ""
		for _, step := range e.History {
			asked = cmp.Or(step.User, asked)
		}
		t.printf("  %s %s", t.paint(faint, "after"), t.fit(strings.Join(strings.Fields(asked), " "), t.Width-8))
		for _, check := range e.Next.All() {
			t.printf("  %s", check.String())
		}
	}
	return t.flush()
}

// Evals writes how an agent did on its evals.
func Evals(w io.Writer, r *evals.Report, options Options) error {
	t := newTerminal(w, options)
	for _, result := range r.Results {
		printEval(t, result)
	}
	t.printf("")
	printEvalTotals(t, r)
	return t.flush()
}

// printEvalsOfChange leaves out the evals that went on passing, and those that a finding or an error has told of.
func printEvalsOfChange(t *terminal, r *evals.Report) {
	if r == nil {
		return
	}
	printEvalTotals(t, r)
	for _, result := range r.Results {
		if t.Verbose || !slices.Contains([]evals.Outcome{evals.Passed, evals.Broken, evals.NotTried}, result.Outcome) {
			printEval(t, result)
		}
	}
}

func printEvalsOfLesson(t *terminal, r *evals.Report) {
	if r == nil {
		return
	}
	for _, result := range r.Results {
		printEval(t, result)
	}
	printEvalTotals(t, r)
}

var outcomeColours = map[evals.Outcome]style{
	evals.Passed: green, evals.Fixed: green, evals.Failed: red, evals.Broken: red, evals.Unsure: yellow, evals.NotTried: yellow,
}

func outcomeWords(o evals.Outcome) string { return strings.ReplaceAll(string(o), "_", " ") }

func printEval(t *terminal, r evals.Result) {
	const margin = "           "
	outcome := t.paint(outcomeColours[r.Outcome], pad(outcomeWords(r.Outcome), len(margin)-1))
	if r.Outcome == evals.NotTried {
		t.printf("%s %s: %s", outcome, r.Name, r.WhyNotTried())
		return
	}
	score := func(trial *evals.Trial) string { return fmt.Sprintf("%d of %d", trial.Passes(), len(trial.Tries)) }
	show := func(label string, trial *evals.Trial) {
		said := trial.Telling().Said()
		if !t.Verbose {
			said = t.fit(said, 2*t.Width)
		}
		t.printf("%s%s %s", margin, t.paint(faint, label), said)
		for _, check := range trial.Telling().Broken {
			t.printf("%s%s %s", margin, t.paint(faint, "breaks:"), check)
		}
	}
	if r.Before == nil {
		t.printf("%s %s: %s tries passed", outcome, r.Name, score(r.Now))
	} else {
		models := onlyIf(r.Before.Model != r.Now.Model, " ("+r.Before.Model+" → "+r.Now.Model+")")
		t.printf("%s %s: %s tries passed before, and %s now%s", outcome, r.Name, score(r.Before), score(r.Now), models)
	}
	switch {
	case r.Outcome == evals.Passed && !t.Verbose:
	case r.Before == nil:
		show("reply:", r.Now)
	default:
		show("before:", r.Before)
		show("now:", r.Now)
	}
}

func printEvalTotals(t *terminal, r *evals.Report) {
	var counts []string
	for _, outcome := range []evals.Outcome{evals.Broken, evals.Failed, evals.Unsure, evals.NotTried, evals.Fixed, evals.Passed} {
		if n := r.Count(outcome); n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", outcomeWords(outcome)))
		}
	}
	if r.Untouched > 0 {
		counts = append(counts, fmt.Sprint(r.Untouched, " untouched by the change"))
	}
	cost := onlyIf(r.Answers > 0, "; "+text.Count(r.Answers, "answer"))
	cost += onlyIf(r.Recorded > 0, fmt.Sprintf(", %d from the record", r.Recorded))
	if r.Cents != nil {
		cost += ", " + cents(*r.Cents) + " in all"
	}
	if counts != nil {
		t.printf("evals on %s: %s%s", r.Model, strings.Join(counts, ", "), cost)
	}
	printNotes(t, r.Notes, "")
}
