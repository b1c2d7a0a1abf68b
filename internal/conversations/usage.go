package conversations

import (
	"context"
	"fmt"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/tokenizer"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/change"
)

// traffic adds up what conversations took of the model.
type traffic struct {
	// estimated conversations recorded no tokens, so their text was counted.
	conversations, estimated int
	calls, input, output     int
	// whole is the calls whose input includes the prompts and tools.
	whole int
	// unread conversations were only partly read, and are left out.
	unread int
	models map[string]int
}

// MeasureUsage measures the mean conversation in some logs, and says how.
func MeasureUsage(ctx context.Context, c *config.Config, logs []string) (*change.Observed, string, error) {
	total := traffic{models: map[string]int{}}
	source := SourceOf(c, logs...)
	source.Dates = AnyDates(source.Dates.Order)
	coverage, err := transcript.Read(ctx, source, trafficOf, func(t traffic) error {
		total.unread += t.unread
		total.conversations += t.conversations
		total.estimated += t.estimated
		total.whole += t.whole
		total.calls += t.calls
		total.input += t.input
		total.output += t.output
		for model, n := range t.models {
			total.models[model] += n
		}
		return nil
	})
	if err != nil {
		return nil, "", secret.MaskError(err)
	}
	if total.calls == 0 && total.unread > 0 {
		return nil, "", problem.InFile(logs[0], "these logs were only partly read", "septet scan says what was left")
	}
	if total.calls == 0 {
		return nil, "", problem.InFile(logs[0], "the agent never answers in these logs", "give --observed logs of whole conversations")
	}
	mean := func(sum int) float64 { return float64(sum) / float64(total.conversations) }
	observed := &change.Observed{
		Calls: mean(total.calls), CallsWithPrompt: mean(total.whole), Input: mean(total.input), Output: mean(total.output),
	}
	for model, n := range total.models {
		if best := total.models[observed.Model]; n > best || n == best && model < observed.Model {
			observed.Model = model
		}
	}
	note := fmt.Sprintf("measured on %s: %s calls, %s tokens in and %s out for each", text.Count(total.conversations, "conversation"),
		text.Number(observed.Calls), text.Number(float64(int(observed.Input))), text.Number(float64(int(observed.Output))))
	if total.estimated > 0 {
		note += "; " + text.Number(float64(total.estimated)) + " recorded no usage, so their text was counted"
	}
	if unreadable := CoverageOf(coverage).Unreadable; unreadable > 0 {
		note += fmt.Sprintf("; %s could not be read", text.Count(unreadable, "record"))
	}
	if total.unread > 0 {
		note += "; left out for being only partly read: " + text.Count(total.unread, "conversation")
	}
	return observed, note, nil
}

func trafficOf(batch transcript.Batch) traffic {
	t := traffic{models: map[string]int{}}
	for _, c := range batch.Conversations {
		if c.Gap() != nil {
			t.unread++
			continue
		}
		usage := c.Usage
		if usage.InputTokens == 0 || usage.Calls == 0 {
			usage = estimate(c)
			if usage.Calls > 0 {
				t.estimated++
			}
		} else {
			t.whole += usage.Calls
		}
		if usage.Calls > 0 {
			t.conversations++
			t.calls += usage.Calls
			t.output += usage.OutputTokens
			t.input += usage.InputTokens - usage.CachedTokens*9/10 // providers bill a cached token at about a tenth
		}
		if c.Usage.Model != "" {
			t.models[strings.Clone(c.Usage.Model)]++
		}
	}
	return t
}

// estimate counts the history that each agent turn was sent. The system prompt
// is left out, since the change under review supplies it.
func estimate(c *message.Conversation) (usage message.Usage) {
	history, lastTurn := 0, -1
	for _, m := range c.Messages {
		if m.Origin == message.Harness && history == 0 {
			continue
		}
		size := tokenizer.Count(m.Text)
		for _, call := range m.Calls {
			size += tokenizer.Count(call.Name + call.Arguments)
		}
		if m.Origin == message.Agent && !m.Replayed {
			usage.OutputTokens += size
			if m.Turn != lastTurn {
				usage.Calls++
				usage.InputTokens += history
				lastTurn = m.Turn
			}
		}
		history += size
	}
	return usage
}
