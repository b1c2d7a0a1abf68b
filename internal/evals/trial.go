package evals

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/septet/septet/internal/evals/evalfile"
	"github.com/septet/septet/internal/reader"
	"github.com/septet/septet/internal/reader/model/call"
)

// Outcome is how an agent did on an eval, or how a change to it did.
type Outcome string

// The outcomes of one agent's trial. A comparison can also end in the last two.
const (
	Passed   Outcome = "passed"
	Failed   Outcome = "failed"
	Unsure   Outcome = "unsure"
	NotTried Outcome = "not_tried"
	Broken   Outcome = "broken"
	Fixed    Outcome = "fixed"
)

// Trial is one version of the agent on one eval.
type Trial struct {
	Outcome Outcome `json:"outcome"`
	Model   string  `json:"model"`
	Tries   []Try   `json:"tries"`
	// Error says why it was not tried.
	Error string `json:"error,omitempty"`

	eval  *evalfile.Eval
	agent *Agent
	setup Setup
}

// Try is one reply, and the checks that it breaks.
type Try struct {
	reader.StepReply
	Broken []string `json:"broken,omitempty"`
}

// Said returns the reply on one line.
func (t Try) Said() string {
	parts := strings.Fields(t.Text)
	for _, c := range t.Calls {
		parts = append(parts, "[calls "+strings.Join(strings.Fields(c.Name+" "+c.Arguments), " ")+"]")
	}
	return strings.Join(parts, " ")
}

// Passes counts the tries that break no check.
func (t *Trial) Passes() int {
	return len(slices.DeleteFunc(slices.Clone(t.Tries), func(try Try) bool { return len(try.Broken) > 0 }))
}

// Telling returns the first try that failed, or else the first. There must be one.
func (t *Trial) Telling() Try {
	return t.Tries[max(0, slices.IndexFunc(t.Tries, func(try Try) bool { return len(try.Broken) > 0 }))]
}

func newTrial(a *Agent, e *evalfile.Eval, modelName string) *Trial {
	t := &Trial{eval: e, agent: a, Model: modelName, Tries: []Try{}}
	var err error
	if t.setup, err = a.SetUp(e); err == nil {
		_, err = a.scannerFor(e)
	}
	t.stopOn(err)
	return t
}

// stopOn ends a trial if there is an error. The tries that it has then prove nothing.
func (t *Trial) stopOn(err error) {
	if err != nil && t.Error == "" {
		t.Outcome, t.Error = NotTried, withHint(err)
	}
}

// examiner has a session's model take trials, and counts its answers in a report.
type examiner struct {
	session *reader.Session
	owner   string
	report  *Report
}

// bringTo tries each trial until it has a number of tries, and gives it its outcome.
func (x examiner) bringTo(ctx context.Context, tries int, trials []*Trial) error {
	byModel := map[string][]*reader.Step{}
	steps := map[*Trial][]*reader.Step{}
	for _, t := range trials {
		request := call.Request{System: t.setup.System, Tools: t.setup.Tools, History: messagesOf(t.eval.History)}
		for n := len(t.Tries); n < tries && t.Error == ""; n++ {
			steps[t] = append(steps[t], &reader.Step{Request: request, Try: n})
		}
		byModel[t.Model] = append(byModel[t.Model], steps[t]...)
	}
	for _, name := range slices.Sorted(maps.Keys(byModel)) {
		if err := x.ask(ctx, name, byModel[name]); err != nil {
			return err
		}
	}
	var questions []sentenceQuestion
	for _, t := range trials {
		for _, step := range steps[t] {
			questions = append(questions, t.take(step)...)
		}
	}
	if err := x.judgeSentences(ctx, questions); err != nil {
		return err
	}
	for _, t := range trials {
		switch {
		case t.Error != "":
		case t.Passes() == len(t.Tries):
			t.Outcome = Passed
		case t.Passes() == 0:
			t.Outcome = Failed
		default:
			t.Outcome = Unsure
		}
	}
	return nil
}

// sentenceQuestion asks whether one try of a trial meets a sentence.
type sentenceQuestion struct {
	trial    *Trial
	try      int
	sentence string
}

// take adds a reply to the trial, and returns what a model has yet to judge of it.
func (t *Trial) take(step *reader.Step) (questions []sentenceQuestion) {
	if step.Err != nil {
		t.stopOn(step.Err)
		return nil
	}
	broken, err := t.agent.brokenBy(t.eval, t.setup, step.Reply)
	t.stopOn(err)
	t.Tries = append(t.Tries, Try{step.Reply, broken})
	if broken != nil { // it has failed, whatever a judge would say
		return nil
	}
	for _, sentence := range t.eval.Next.Expect {
		questions = append(questions, sentenceQuestion{t, len(t.Tries) - 1, sentence})
	}
	return questions
}

// judgeSentences always asks the session's own model, so that a change cannot choose its judge.
func (x examiner) judgeSentences(ctx context.Context, questions []sentenceQuestion) error {
	var steps []*reader.Step
	for _, q := range questions {
		// Each try has its own judgement, so that a judge who wavers gives "unsure" even where the replies are alike.
		steps = append(steps, &reader.Step{Request: judgeRequest(q.trial.eval, q.trial.Tries[q.try].StepReply, q.sentence), Try: q.try})
	}
	if err := x.ask(ctx, x.session.Name(), steps); err != nil {
		return err
	}
	for i, q := range questions {
		met, reason, err := readJudgement(steps[i].Reply.Text)
		q.trial.stopOn(cmp.Or(steps[i].Err, err))
		if err == nil && !met {
			try := &q.trial.Tries[q.try]
			try.Broken = append(try.Broken, fmt.Sprintf("%s (%s)", evalfile.Check{Kind: evalfile.Expect, Value: q.sentence}, reason))
		}
	}
	return nil
}

func (x examiner) ask(ctx context.Context, modelName string, steps []*reader.Step) error {
	err := x.session.AskSteps(ctx, modelName, x.owner, steps)
	for _, step := range steps {
		if step.Err == nil {
			x.report.Answers++
		}
		if step.Recorded {
			x.report.Recorded++
		}
	}
	x.report.Usage = x.session.Spent()
	return err
}
