package reader

import (
	"fmt"
	"sync"
	"time"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/tokenizer"
)

// Budget bounds what one run may spend on a model.
type Budget struct {
	Tokens int           `json:"tokens"`
	Cents  float64       `json:"cents"`
	Time   time.Duration `json:"-"`
}

// DefaultBudget covers a large change, or a dozen long conversations.
var DefaultBudget = Budget{Tokens: 500_000, Cents: 200, Time: 15 * time.Minute}

// Usage is what calls to a model took. Cents are at the list price, with no discount for caching, and null without one.
type Usage struct {
	InputTokens  int      `json:"input_tokens"`
	CachedTokens int      `json:"cached_tokens"`
	OutputTokens int      `json:"output_tokens"`
	Cents        *float64 `json:"cents"`
}

func (u *Usage) add(more Usage, price *tokenizer.Price) {
	u.InputTokens += more.InputTokens
	u.CachedTokens += more.CachedTokens
	u.OutputTokens += more.OutputTokens
	if price != nil {
		u.Cents = new(price.Cents(float64(u.InputTokens), float64(u.OutputTokens)))
	}
}

// spending holds calls within a budget. The most that each can take is set aside before it starts.
type spending struct {
	Budget
	price *tokenizer.Price

	settled     *sync.Cond
	spent, held Usage
	calls       int
}

func newSpending(b Budget, price *tokenizer.Price) *spending {
	return &spending{Budget: b, price: price, settled: sync.NewCond(&sync.Mutex{})}
}

// reserve sets aside the most that a call can take. If that is over the budget, it first waits for the calls under way.
func (s *spending) reserve(most Usage) error {
	s.settled.L.Lock()
	defer s.settled.L.Unlock()
	for {
		total := s.spent
		total.add(s.held, nil)
		total.add(most, s.price)
		err := s.Exceeded(total)
		if err == nil {
			s.held.add(most, nil)
			s.calls++
		}
		if err == nil || s.calls == 0 {
			return err
		}
		s.settled.Wait()
	}
}

func (s *spending) settle(most, used Usage) {
	s.settled.L.Lock()
	defer s.settled.L.Unlock()
	s.held.add(Usage{InputTokens: -most.InputTokens, OutputTokens: -most.OutputTokens}, nil)
	s.spent.add(used, s.price)
	s.calls--
	s.settled.Broadcast()
}

const rerunHint = "answers so far are recorded, so a rerun goes on from there; or raise "

// Exceeded returns which limit some usage would go over, or nil.
func (b Budget) Exceeded(u Usage) error {
	switch {
	case u.InputTokens+u.OutputTokens > b.Tokens:
		return problem.New(fmt.Sprintf("the budget of %s does not cover it", text.Count(b.Tokens, "token")), rerunHint+"--budget-tokens")
	case u.Cents != nil && *u.Cents > b.Cents:
		return problem.New(fmt.Sprintf("the budget of %s¢ does not cover it", text.Number(b.Cents)), rerunHint+"--budget-cents")
	}
	return nil
}

func (b Budget) outOfTime() error {
	return problem.New(fmt.Sprintf("the budget of %v ran out", b.Time), rerunHint+"--budget-time")
}
