package reader

import (
	"maps"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/septet/septet/internal/base/tokenizer"
	"github.com/septet/septet/internal/reader/model"
)

// usualAnswerTokens is what an answer is expected to take, reasoning included. No call starts with less room than that.
const usualAnswerTokens = 4000

// spending holds calls within a budget. The most that each can take is set aside before it starts.
type spending struct {
	Budget
	price *tokenizer.Price
	// cachedRate is the share of the price that input from the cache costs.
	cachedRate float64

	settled *sync.Cond
	spent   Usage
	held    map[*reservation]Usage
}

// reservation is the room for one call.
type reservation struct {
	answerTokens int
	// short says which limit kept the answer from having all the room that was asked for, or is nil.
	short error
}

func newSpending(b Budget, modelName string, price *tokenizer.Price) *spending {
	s := &spending{Budget: b, settled: sync.NewCond(&sync.Mutex{}), held: map[*reservation]Usage{}}
	s.priceAs(modelName, price)
	return s
}

// priceAs sets what the calls from now on cost. None may be under way.
func (s *spending) priceAs(modelName string, price *tokenizer.Price) {
	s.price = price
	// The table of prices has none for the cache. Older models and other providers take off at least half.
	s.cachedRate = 0.5
	if strings.Contains(modelName, "claude") || strings.Contains(modelName, "gpt-5") || strings.Contains(modelName, "gpt-6") {
		s.cachedRate = 0.1
	}
}

// reserve sets aside a call's input and its longest answer. If that is over the budget, it waits for the calls under way.
// If it still is, the answer gets what room is left, so that a high limit never keeps a budget from being used.
func (s *spending) reserve(input, answer int) (*reservation, error) {
	s.settled.L.Lock()
	defer s.settled.L.Unlock()
	exceeded := func(output int) error {
		return s.Exceeded(sum(append(slices.Collect(maps.Values(s.held)), s.spent, usageOf(input, output, s.price))...))
	}
	for exceeded(answer) != nil && len(s.held) > 0 {
		s.settled.Wait()
	}
	if err := exceeded(min(answer, usualAnswerTokens)); err != nil {
		return nil, err
	}
	r := &reservation{answerTokens: answer, short: exceeded(answer)}
	if r.short != nil {
		r.answerTokens = sort.Search(answer, func(output int) bool { return exceeded(output+1) != nil })
	}
	s.held[r] = usageOf(input, r.answerTokens, s.price)
	return r, nil
}

// settle replaces a reservation with what its call took.
func (s *spending) settle(r *reservation, reply model.Reply) {
	const storingFee = 0.25 // on top of the price, for input that is written to the cache
	used := Usage{InputTokens: reply.InputTokens, CachedTokens: reply.CachedTokens, OutputTokens: reply.OutputTokens}
	if s.price != nil {
		input := float64(reply.InputTokens) - (1-s.cachedRate)*float64(reply.CachedTokens) + storingFee*float64(reply.StoredTokens)
		used.Cents = new(s.price.Cents(input, float64(reply.OutputTokens)))
	}
	s.settled.L.Lock()
	defer s.settled.L.Unlock()
	delete(s.held, r)
	s.spent = sum(s.spent, used)
	s.settled.Broadcast()
}

// total returns what the finished calls took.
func (s *spending) total() Usage {
	s.settled.L.Lock()
	defer s.settled.L.Unlock()
	return s.spent
}
