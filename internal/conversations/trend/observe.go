// Package trend turns findings into problems, and says whether each is better or worse than it was.
// Observe reduces a conversation to counts, a Tally adds those up by group, and Tally.Report draws the conclusions.
package trend

import (
	"slices"
	"time"

	"github.com/septet/septet/internal/base/tokenizer"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
)

// Observation is what one conversation adds to its group.
type Observation struct {
	// Conversation is its id and File its log. IsPart means that it goes on from the observation before it.
	Conversation, File string
	IsPart             bool
	Scope              string
	Time               time.Time
	// Chances count the moments at which something could have gone wrong, by rules.ChanceOf. Hits are by problem.
	Chances map[string]int
	Hits    map[string]Hit
	// Measures are by name. One that the log does not give is missing.
	Measures map[string]float64
}

// Hit is one problem in one conversation.
type Hit struct {
	Count int
	// Example is the gravest of its findings there.
	Example rules.Finding
}

// The measures of a conversation.
const (
	Turns  = "turns"
	Tokens = "tokens"
	Cents  = "cents"
	Failed = "failed"
)

// perReading is the chance of a reader's finding, which only a conversation that was read has.
const perReading = "conversation read"

// Observe reduces a conversation that was judged with rules.Options.Chances.
func Observe(c *message.Conversation, judged *rules.Result, prices map[string]tokenizer.Price) Observation {
	s := &judged.Summary
	o := Observation{
		Conversation: s.ID, File: s.File, IsPart: s.IsPart(), Scope: s.UnmaskedScope, Time: s.Start, Chances: judged.Chances,
		Measures: map[string]float64{Turns: float64(s.UserTurns + s.AgentTurns)},
	}
	if usage := c.Usage; usage.InputTokens > 0 {
		o.Measures[Tokens] = float64(usage.InputTokens + usage.OutputTokens)
		if price := tokenizer.PriceOf(usage.Model, prices); price != nil {
			input := float64(usage.InputTokens - usage.CachedTokens*9/10) // providers bill a cached token at about a tenth
			o.Measures[Cents] = (input*price.Input + float64(usage.OutputTokens)*price.Output) / 1e4
		}
	}
	if s.Outcome != nil && s.Outcome.Failed {
		o.Measures[Failed] = 1
	} else if s.Outcome != nil && s.Outcome.Succeeded {
		o.Measures[Failed] = 0
	}
	for _, f := range judged.Findings {
		if !f.NoAction && !isExplained(f, judged.Findings) {
			o.add(f)
		}
	}
	return o
}

// isExplained reports whether a failed call has a finding that says why it failed. The two are one problem.
func isExplained(failure rules.Finding, all []rules.Finding) bool {
	return failure.Rule == "tool_error" && slices.ContainsFunc(all, func(f rules.Finding) bool {
		isCause := f.Rule == "invalid_arguments" || f.Rule == "write_against_state"
		return isCause && f.Tool == failure.Tool && (*f.Turn == *failure.Turn || *f.Turn == *failure.Turn-1)
	})
}

// AddReading adds what a reader found in the conversation, which may be nothing.
func (o *Observation) AddReading(findings []rules.Finding) {
	o.Chances[perReading] = 1
	for _, f := range findings {
		o.add(f)
	}
}

func (o *Observation) add(f rules.Finding) {
	if o.Hits == nil {
		o.Hits = map[string]Hit{}
	}
	id := IDOf(f)
	hit := o.Hits[id]
	if hit.Count == 0 || f.Severity.Rank() > hit.Example.Severity.Rank() {
		hit.Example = f.Detached()
	}
	hit.Count++
	o.Hits[id] = hit
}

// join adds a later part of a long session, which is no independent conversation.
func (o *Observation) join(part Observation) {
	for chance, count := range part.Chances {
		if chance != rules.PerConversation && chance != perReading {
			o.Chances[chance] += count
		}
	}
	for id, hit := range part.Hits {
		if o.Hits == nil {
			o.Hits = map[string]Hit{}
		}
		hit.Count += o.Hits[id].Count
		o.Hits[id] = hit
	}
	for name, value := range part.Measures {
		if name == Failed {
			o.Measures[name] = 0
		}
		o.Measures[name] += value
	}
}
