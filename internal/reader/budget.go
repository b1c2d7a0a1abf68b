package reader

import (
	"fmt"
	"time"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/tokenizer"
)

// Budget bounds what one run may spend on a model. Tokens that a provider read from its cache do not count as Tokens.
type Budget struct {
	Tokens int           `json:"tokens"`
	Cents  float64       `json:"cents"`
	Time   time.Duration `json:"-"`
}

// DefaultBudget covers a large change, or a dozen long conversations.
var DefaultBudget = Budget{Tokens: 500_000, Cents: 200, Time: 15 * time.Minute}

// Usage is what calls to a model took. Cents are at the list price, and null without one.
type Usage struct {
	InputTokens  int      `json:"input_tokens"`
	CachedTokens int      `json:"cached_tokens"`
	OutputTokens int      `json:"output_tokens"`
	Cents        *float64 `json:"cents"`
}

// usageOf returns what some tokens take if none is cached.
func usageOf(input, output int, price *tokenizer.Price) Usage {
	u := Usage{InputTokens: input, OutputTokens: output}
	if price != nil {
		u.Cents = new(price.Cents(float64(input), float64(output)))
	}
	return u
}

func sum(all ...Usage) (total Usage) {
	cents := 0.0
	for _, u := range all {
		total.InputTokens += u.InputTokens
		total.CachedTokens += u.CachedTokens
		total.OutputTokens += u.OutputTokens
		if u.Cents != nil {
			cents += *u.Cents
			total.Cents = &cents
		}
	}
	return total
}

const rerunHint = "answers so far are recorded, so a rerun goes on from there; or raise "

// Exceeded returns which limit some usage would go over, or nil.
func (b Budget) Exceeded(u Usage) error {
	switch {
	case u.InputTokens-u.CachedTokens+u.OutputTokens > b.Tokens:
		return problem.New(fmt.Sprintf("the budget of %s does not cover it", text.Count(b.Tokens, "token")), rerunHint+"--budget-tokens")
	case u.Cents != nil && *u.Cents > b.Cents:
		return problem.New(fmt.Sprintf("the budget of %s¢ does not cover it", text.Number(b.Cents)), rerunHint+"--budget-cents")
	}
	return nil
}

func (b Budget) outOfTime() error {
	return problem.New(fmt.Sprintf("the budget of %v ran out", b.Time), rerunHint+"--budget-time")
}
