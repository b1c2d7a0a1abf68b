package evals

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/evals/evalfile"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/reader"
)

// Listed is an eval with its name.
type Listed struct {
	Name string `json:"name"`
	File string `json:"file"`
	*evalfile.Eval
}

// List returns the working tree's evals.
func List(ctx context.Context, proj *project.Project) ([]Listed, error) {
	here, err := proj.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer here.Close()
	all, faults := evalfile.ReadAll(here.Files())
	listed := []Listed{}
	for _, e := range all {
		listed = append(listed, Listed{e.Name(), e.File, e})
	}
	return listed, cmp.Or(faults...)
}

// chosen returns the evals that have some names or paths, or with none all of them, and the agent to try on them.
func chosen(ctx context.Context, here project.Checkout, names []string) ([]*evalfile.Eval, *Agent, error) {
	all, faults := evalfile.ReadAll(here.Files())
	if len(faults) > 0 {
		return nil, nil, faults[0]
	}
	if len(all) == 0 {
		return nil, nil, problem.New("there are no evals here", "septet evals add saves one from a turn that went wrong")
	}
	var known []string
	for _, e := range all {
		known = append(known, e.Name())
	}
	var picked []*evalfile.Eval
	for _, name := range names {
		i := slices.IndexFunc(all, func(e *evalfile.Eval) bool {
			return name == e.Name() || project.Absolute(name) == filepath.Join(here.Root, e.File)
		})
		if i < 0 {
			hint := cmp.Or(text.Suggest(name, known), "septet evals list names them")
			return nil, nil, problem.New(fmt.Sprintf("there is no eval %q", name), hint)
		}
		picked = append(picked, all[i])
	}
	if picked != nil {
		all = picked
	}
	agent, err := AgentOf(ctx, here)
	return all, agent, err
}

// RunRequest says which evals to try, and on which model.
type RunRequest struct {
	Names  []string
	Reader reader.Options
	Tries  int
	// Fresh neither uses recorded answers nor records any.
	Fresh bool
}

// Run tries the working tree's agent on its evals.
func Run(ctx context.Context, proj *project.Project, r RunRequest) (*Report, error) {
	if r.Tries < 1 || r.Tries > 100 {
		return nil, problem.New(fmt.Sprintf("an eval cannot be tried %d times", r.Tries), "give --tries from 1 to 100")
	}
	here, err := proj.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer here.Close()
	all, agent, err := chosen(ctx, here, r.Names)
	if err != nil {
		return nil, err
	}
	session, done, err := openSession(ctx, here, r.Reader, agent, !r.Fresh)
	if err != nil {
		return nil, err
	}
	defer done()
	var trials []*Trial
	for _, e := range all {
		trials = append(trials, newTrial(agent, e, session.Name()))
	}
	report := &Report{Model: session.Name()}
	if err := (examiner{session, ledger.EvalsOwner, report}).bringTo(ctx, r.Tries, trials); err != nil {
		return nil, err
	}
	for _, t := range trials {
		report.Results = append(report.Results, Result{Name: t.eval.Name(), File: t.eval.File, Outcome: t.Outcome, Now: t})
	}
	return report, nil
}

// openSession returns a session whose model can stand in for the agent, and the function that ends it.
func openSession(
	ctx context.Context, here project.Checkout, options reader.Options, agent *Agent, records bool,
) (session *reader.Session, done func(), err error) {
	if session, err = options.Open(); err != nil {
		return nil, nil, err
	}
	if session == nil || !session.TakesHistory() {
		return nil, nil, problem.New("evals need a model that takes a history and tools",
			"add --model anthropic/NAME or --model openai/NAME")
	}
	session.Prices = agent.config.Prices
	if records {
		session.Ledger, err = here.OpenLedger(ctx, true)
	}
	return session, func() {
		if session.Ledger != nil {
			_ = session.Ledger.Close() // what was written is durable already
		}
	}, err
}

// LessonChange is the lessons of a scope before and after some were added, and the turns that those came from.
type LessonChange struct {
	Before, After string
	IsGlobal      bool
	From          []evalfile.Origin
}

// TryLessons shows whether new lessons turn the evals of their own turns from failing to passing.
func TryLessons(ctx context.Context, proj *project.Project, options reader.Options, c LessonChange) (*Report, error) {
	here, err := proj.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer here.Close()
	all, faults := evalfile.ReadAll(here.Files())
	agent, err := AgentOf(ctx, here)
	if err = cmp.Or(err, cmp.Or(faults...)); err != nil {
		return nil, err
	}
	session, done, err := openSession(ctx, here, options, agent, true)
	if err != nil {
		return nil, err
	}
	defer done()
	own := slices.DeleteFunc(slices.Clone(all), func(e *evalfile.Eval) bool { return !slices.ContainsFunc(c.From, e.From.IsSameTurn) })
	var notes []string
	switch {
	case len(all) == 0:
		notes = append(notes, "there are no evals to try it on; septet evals add saves one")
	case len(own) == 0:
		own, notes = all, append(notes, "no eval is from the lesson's own turn, so all were tried")
	}
	before, after := *agent, *agent
	before.Lessons, after.Lessons = c.Before, c.After
	if !c.IsGlobal {
		before.Lessons, after.Lessons = agent.Lessons+"\n"+c.Before, agent.Lessons+"\n"+c.After
	}
	report, err := Compare(ctx, session, ledger.EvalsOwner, own, &before, &after)
	if err == nil {
		report.Notes = append(notes, report.Notes...)
	}
	return report, err
}
