package plan

import (
	"fmt"
	"math"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/prose"
	"github.com/septet/septet/internal/review/fact"
)

func describePrompt(step *Step, pair fact.Pair, audit bool) {
	prompt := pair.Latest().(*fact.Prompt)
	// Many prompts share a file name, so their path says more.
	if strings.HasSuffix(prompt.File, "/"+prompt.Name) {
		step.Name = prompt.File
		step.Owner = ""
	}
	step.Details = sentences(pair, "text")
	if step.Action == fact.Added && !audit {
		for _, sentence := range prose.Sentences(prompt.Text) {
			if prose.IsBinding(sentence.Text) {
				step.Details = append(step.Details, Detail{Action: fact.Added, Text: sentence.Text, Binding: true})
			}
		}
	}
	if step.Action != fact.Changed || len(step.Details) > 0 {
		tokens := transition(pair, showTokens)
		step.Summary = tokens + " token" + when(tokens != "1", "s") + when(prompt.Role == fact.RoleOnDemand, " on demand")
	}
}

func showTokens(f fact.Fact) string { return text.Number(fact.TokensOf(f)) }

// sentences lists what a text field of a fact that both sides have gained and lost.
func sentences(pair fact.Pair, field string) []Detail {
	if !hasBothSides(pair) {
		return nil
	}
	return sentencesIn(pair.Delta(field))
}

// sentencesIn lists the sentences in the delta of a text, binding ones first.
func sentencesIn(delta any) []Detail {
	var binding, others []Detail
	for _, action := range lostThenGained {
		for _, sentence := range list(object(delta)[action]) {
			detail := Detail{Action: action, Text: sentence.(string)}
			detail.Binding = prose.IsBinding(detail.Text)
			if detail.Binding {
				binding = append(binding, detail)
			} else {
				others = append(others, detail)
			}
		}
	}
	return append(binding, others...)
}

func describeAgent(step *Step, pair fact.Pair) {
	agent := pair.Latest().(*fact.Agent)
	moveOf := func(field string) *Move {
		return &Move{Was: fact.Value(pair.Was, field), Now: fact.Value(pair.Now, field)}
	}
	step.Tokens = moveOf("tokens")
	step.Cents = moveOf("cents")
	if agent.DecisionCents != nil {
		step.DecisionCents = moveOf("decision_cents")
		step.DecisionCents.Now = *agent.DecisionCents // even for an agent that was removed
	}
	if step.Tokens.Was == step.Tokens.Now && step.Cents.Was == step.Cents.Now {
		return
	}
	tokens := transition(pair, showTokens) + " tokens per call"
	if percent, _ := object(pair.Delta("tokens"))["percent"].(float64); math.Abs(percent) >= 1 {
		tokens += fmt.Sprintf(" (%+.0f%%)", percent)
	}
	perCall := when(agent.Model != "", "no price for "+agent.Model)
	if step.Cents.Was != nil || step.Cents.Now != nil {
		perCall = transition(pair, func(a *fact.Agent) string { return showCents(a.Cents) })
	}
	perDecision := transition(pair, func(a *fact.Agent) string { return showCents(a.DecisionCents) })
	step.Summary = join(tokens, perCall,
		when(agent.DecisionCents != nil, perDecision+" per decision"),
		when(agent.Partial, "counting only files near the change"))
}

func showCents(cents *float64) string {
	if cents == nil {
		return "no price"
	}
	return text.Number(*cents) + "¢"
}
