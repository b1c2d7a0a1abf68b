package field

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/keyname"
)

// These are spelled as keyname.Plain spells them.
var (
	goodWords = text.SetOf(`true yes good great positive up thumbsup upvote like liked helpful satisfied verysatisfied
		resolved solved confirmedresolution success succeeded successful pass passed`)
	badWords = text.SetOf(`false no bad poor negative down thumbsdown downvote dislike disliked unhelpful nothelpful unsatisfied
		dissatisfied verydissatisfied unresolved notresolved unsolved failure failed fail unsuccessful`)
	// A status says more often how a request went, or whether a ticket is open.
	statusWords = text.SetOf("resolved solved unresolved unsolved")
)

func isVerdict(value string) bool {
	word := keyname.Plain(value)
	return goodWords[word] || badWords[word] || strings.Contains(value, " out of ") && len(value) <= len("100 out of 100")
}

// Complete gives a conversation its model as a field, and the outcome that its fields state.
// Of several outcomes, a bad one goes before a good one, and that before one which does not say.
func Complete(c *message.Conversation) {
	if model := c.Usage.Model; model != "" && len(model) <= maxLength && c.Fields["model"] == "" {
		if c.Fields == nil {
			c.Fields = map[string]string{}
		}
		c.Fields["model"] = strings.Clone(model)
	}
	if c.Outcome != nil {
		return
	}
	var outcomes []*message.Outcome
	for name, value := range c.Fields {
		grade := keyname.Of(name).Grade
		if grade != keyname.NoGrade && (grade != keyname.Status || statusWords[keyname.Plain(value)]) {
			outcomes = append(outcomes, OutcomeOf(name, value, nil))
		}
	}
	if len(outcomes) > 0 {
		c.Outcome = slices.MinFunc(outcomes, func(a, b *message.Outcome) int {
			return cmp.Or(precedence(a)-precedence(b), strings.Compare(a.Text, b.Text))
		})
	}
}

func precedence(o *message.Outcome) int {
	return slices.Index([]bool{o.Failed, o.Succeeded, true}, true)
}

// OutcomeOf reads the value of a field as an outcome. Scale is its worst and its best number, if they are known.
func OutcomeOf(name, value string, scale []float64) *message.Outcome {
	o := &message.Outcome{Text: name + " " + value}
	written, best, isFraction := strings.Cut(strings.Replace(value, "out of", "/", 1), "/")
	number, isNumber := numberIn(written)
	if !isNumber {
		word := keyname.Plain(value)
		o.Failed = badWords[word] || value == "👎"
		o.Succeeded = goodWords[word] || value == "👍"
		return o
	}
	grade := keyname.Of(name).Grade
	top, hasTop := numberIn(best)
	switch {
	case len(scale) == 2:
	case isFraction && hasTop:
		scale = []float64{0, top}
	case grade == keyname.Stars:
		scale = []float64{1, 5}
	case grade == keyname.PassOrFail:
		o.Failed, o.Succeeded = number <= 0, number == 1
		return o
	default: // 1 may be a thumb up or one star, and 5 the best or the middle
		o.Failed = grade == keyname.Rating && (number < 0 || number == 2)
		return o
	}
	share := (number - scale[0]) / (scale[1] - scale[0])
	o.Failed = share >= 0 && share <= 0.4
	o.Succeeded = share >= 0.75 && share <= 1
	return o
}

func numberIn(s string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(s), ",", ".", 1), 64)
	return number, err == nil
}
