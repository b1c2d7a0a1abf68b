package problems

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/trend"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/review/plan"
)

const maxSuspects = 5

// AddSuspects gives each problem that is new or rose the changes that came before it, those that touch it first.
// History that cannot be read costs a note, and not the report.
func AddSuspects(ctx context.Context, here project.Checkout, l *ledger.Ledger, plans Plans, r *trend.Report) {
	isWorse := func(p *trend.Problem) bool { return p.IsAlarming() }
	if len(r.Groups) < 2 || !slices.ContainsFunc(r.Problems, isWorse) {
		return
	}
	s := spanOf(here, r)
	rollouts, ledgerErr := rolloutsIn(ctx, l, s)
	commits, gitErr := commitsIn(ctx, here, plans, s)
	// A commit that was rolled out is one change, and the time of its rollout says more.
	for _, commit := range commits {
		at := slices.IndexFunc(rollouts, func(rollout candidate) bool { return summaryOf(rollout.plan) == summaryOf(commit.plan) })
		if at >= 0 {
			rollouts[at].Commit = commit.Commit
		} else {
			rollouts = append(rollouts, commit)
		}
	}
	switch err := cmp.Or(ledgerErr, gitErr); {
	case errors.Is(err, errStillReading):
		r.Notes = append(r.Notes, err.Error())
	case err != nil:
		r.Notes = append(r.Notes, "some history could not be searched for suspects: "+secret.Mask(err.Error()))
	case len(rollouts) == 0 && here.Repo == nil:
		r.Notes = append(r.Notes, "no rollout changed the agent in that time; septet problems in a clone also searches the commits")
	case len(rollouts) == 0:
		r.Notes = append(r.Notes, "there are no suspects: no commit or rollout changed the agent in that time")
	case s.revisions == "" && s.from.IsZero():
		r.Notes = append(r.Notes, "these logs have no times, and name no commits or tags, so the suspects are just recent changes")
	}
	for _, p := range r.Problems {
		if isWorse(p) {
			p.Suspects = suspectsOf(p, rollouts)
		}
	}
}

func summaryOf(plan []plan.Step) string {
	var said strings.Builder
	for _, step := range plan {
		fmt.Fprintln(&said, step.Action, step.Kind, step.Name, step.Details)
	}
	return said.String()
}

func suspectsOf(p *trend.Problem, candidates []candidate) (suspects []trend.Suspect) {
	subject := subjectOf(p)
	nearness := map[trend.Suspect]int{}
	for _, c := range candidates {
		suspect, best := c.Suspect, -1
		for _, step := range c.plan {
			for _, line := range linesOf(step) {
				if near, shared := subject.nearness(step, line); near > best {
					best, suspect.Change, suspect.Touches = near, line, shared
				}
			}
		}
		if best >= 0 {
			suspects, nearness[suspect] = append(suspects, suspect), best
		}
	}
	slices.SortStableFunc(suspects, func(a, b trend.Suspect) int { return cmp.Or(nearness[b]-nearness[a], b.Time.Compare(a.Time)) })
	return suspects[:min(len(suspects), maxSuspects)]
}

// linesOf puts each part of a step into words. The totals of an agent follow from its other steps.
func linesOf(step plan.Step) (lines []string) {
	if step.Kind == "agent" {
		return nil
	}
	what := strings.TrimSuffix(step.Kind+" "+step.Name, " "+step.Kind) // a model's setting is often just called model
	for _, detail := range step.Details {
		verb := map[string]string{fact.Added: " gains: ", fact.Removed: " loses: ", fact.Changed: " changes: "}[detail.Action]
		lines = append(lines, what+verb+text.Clip(detail.Text, 200))
	}
	return append(lines, strings.TrimSuffix(what+" is "+step.Action+": "+step.Summary, ": "))
}

// subject is what a problem is about.
type subject struct {
	tool string
	// stems start the telling words of its title, its lesson and its examples.
	stems text.Set
}

var commonWords = text.SetOf(`agent user users call calls called tool tools
	that this with when your have been from before after then than will
	does only once prompt gains loses changes changed added removed tokens`)

func stemsOf(said string) text.Set {
	const stem = 5
	stems := text.Set{}
	for _, word := range text.Words(said) {
		if len(word) > 3 && !commonWords[word] {
			stems[text.Head(word, stem)] = true
		}
	}
	return stems
}

func subjectOf(p *trend.Problem) subject {
	said := p.Title + " " + p.Lesson
	for _, example := range p.Examples {
		said += " " + example.Evidence
	}
	return subject{tool: p.Tool, stems: stemsOf(said)}
}

// nearness scores one line of a plan, and says what it shares with the problem.
func (s subject) nearness(step plan.Step, line string) (score int, shared string) {
	_, said, _ := strings.Cut(line, ": ")
	for stem := range stemsOf(said) {
		if s.stems[stem] {
			score++
		}
	}
	const sameTool, enough = 100, 2
	switch {
	case s.tool != "" && (step.Name == s.tool || strings.Contains(line, s.tool)):
		return sameTool + score, "the same tool"
	case score >= enough:
		return score, "the same subject"
	}
	return score, ""
}
