package evals

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/septet/septet/internal/evals/evalfile"
	"github.com/septet/septet/internal/reader"
)

// DefaultTries is how often an eval is tried. One that a change seems to break or fix is tried on until it has confirmingTries
// on each side, since an agent that passes half the time would otherwise hold one change in 64.
const (
	DefaultTries    = 3
	confirmingTries = 5
)

// Report says how an agent, or a change to it, did on its evals.
type Report struct {
	Model   string   `json:"model"`
	Results []Result `json:"evals"`
	// Untouched counts the evals for which a change leaves the prompt, the tools and the model as they were.
	Untouched int      `json:"untouched,omitempty"`
	Notes     []string `json:"notes,omitempty"`
	// Of the model's Answers, Recorded had been given before.
	Answers  int `json:"answers"`
	Recorded int `json:"recorded"`
	reader.Usage
}

// Result is what came of one eval. Before is given only where two versions were compared.
type Result struct {
	Name    string  `json:"name"`
	File    string  `json:"file"`
	Outcome Outcome `json:"outcome"`
	Before  *Trial  `json:"before,omitempty"`
	Now     *Trial  `json:"now"`
}

// Count returns how many evals had an outcome.
func (r *Report) Count(outcome Outcome) int {
	return len(slices.DeleteFunc(slices.Clone(r.Results), func(result Result) bool { return result.Outcome != outcome }))
}

// WhyNotTried is "" for an eval that was tried.
func (r Result) WhyNotTried() string {
	if r.Before != nil {
		return cmp.Or(r.Now.Error, r.Before.Error)
	}
	return r.Now.Error
}

// Compare tries two versions of an agent on the evals for which they differ. Erasing the owner erases the model's answers.
func Compare(ctx context.Context, session *reader.Session, owner string, all []*evalfile.Eval, before, now *Agent) (*Report, error) {
	report := &Report{Model: session.Name(), Results: []Result{}}
	var trials []*Trial
	for _, e := range all {
		was, is := newTrial(before, e, session.Name()), newTrial(now, now.fitted(e), session.Name())
		switch {
		case was.Error != "": // with nothing to compare with, the change cannot be blamed
			report.Notes = append(report.Notes, "eval "+e.Name()+" was not tried: "+was.Error)
			continue
		case is.Error == "" && reflect.DeepEqual(was.setup, is.setup):
			report.Untouched++
			continue
		case is.Error == "" && was.setup.Model != is.setup.Model:
			was.Model, is.Model = atProvider(session.Name(), was.setup.Model), atProvider(session.Name(), is.setup.Model)
		}
		report.Results = append(report.Results, Result{Name: e.Name(), File: e.File, Before: was, Now: is})
		if is.Error == "" {
			trials = append(trials, was, is)
		}
	}
	x := examiner{session, owner, report}
	if err := x.bringTo(ctx, DefaultTries, trials); err != nil {
		return nil, err
	}
	var turned []*Trial
	for _, r := range report.Results {
		if outcome := compared(r.Before, r.Now); outcome == Broken || outcome == Fixed {
			turned = append(turned, r.Before, r.Now)
		}
	}
	if err := x.bringTo(ctx, confirmingTries, turned); err != nil {
		return nil, err
	}
	for i, r := range report.Results {
		report.Results[i].Outcome = compared(r.Before, r.Now)
	}
	return report, nil
}

// fitted returns the eval as it is, unless this version has moved its prompt or given it a placeholder. Its own copy of the eval
// may then say where the prompt is and add values. The history and the checks stay as they were.
func (a *Agent) fitted(e *evalfile.Eval) *evalfile.Eval {
	if _, err := a.SetUp(e); err == nil {
		return e
	}
	own, err := evalfile.Read(a.files, e.File)
	if err != nil {
		return e
	}
	fitted := *e
	fitted.Prompt, fitted.Values = own.Prompt, map[string]string{}
	maps.Copy(fitted.Values, own.Values)
	maps.Copy(fitted.Values, e.Values)
	return &fitted
}

// atProvider names an agent's own model at the provider that the user chose. Nothing is sent to any other.
func atProvider(chosen, own string) string {
	if own == "" || strings.ContainsFunc(own, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }) {
		return chosen
	}
	provider, _, _ := strings.Cut(chosen, "/")
	return provider + "/" + strings.TrimPrefix(strings.TrimPrefix(own, provider+"/"), provider+":")
}

func compared(before, now *Trial) Outcome {
	switch {
	case before.Outcome == NotTried || now.Outcome == NotTried:
		return NotTried
	case before.Outcome == Unsure || now.Outcome == Unsure:
		return Unsure
	case before.Outcome == now.Outcome:
		return now.Outcome
	case now.Outcome == Failed:
		return Broken
	}
	return Fixed
}
