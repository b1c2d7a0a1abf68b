package rules

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/septet/septet/internal/base/text"
)

// unsure are the rules whose findings need not be the agent's fault, so that they do not move a conversation up.
var unsure = text.SetOf("tool_error user_correction user_feedback ungrounded_value left_half_done")

// gravity is what a sure fault adds to a score for each step of severity. No length comes near it.
const gravity = 100

// Rank gives a summary its score and reasons, outside a tally.
func (s *Summary) Rank() {
	s.score()
	s.explain()
}

// score puts sure faults first, the gravest first, and then goes by length. No weight is fitted to samples:
// those that were did no better than length on other tasks.
func (s *Summary) score() {
	grows := func(count int) float64 { return math.Log2(1 + float64(count)) }
	total, gravest := grows(s.length), 0
	switch {
	case s.Outcome == nil:
	case s.Outcome.Failed:
		gravest = 1
	case s.Outcome.Succeeded:
		total /= 2
	}
	for _, f := range s.counts {
		if f.rule.Weight != nil {
			total += *f.rule.Weight * grows(f.count)
		} else if !unsure[f.rule.ID] {
			gravest = max(gravest, f.gravest.Rank()-Info.Rank())
		}
	}
	s.Score = math.Round((gravity*float64(gravest)+total)*100) / 100
}

// explain gives the reasons, gravest first.
func (s *Summary) explain() {
	slices.SortStableFunc(s.counts, func(a, b ruleCount) int { return b.gravest.Rank() - a.gravest.Rank() })
	s.Reasons = []string{}
	if s.Unread != "" {
		return
	}
	if s.Outcome != nil {
		s.Reasons = append(s.Reasons, s.Outcome.Text)
	}
	for _, f := range s.counts {
		if f.count == 1 {
			s.Reasons = append(s.Reasons, f.rule.ID)
		} else {
			s.Reasons = append(s.Reasons, fmt.Sprintf("%s ×%d", f.rule.ID, f.count))
		}
	}
	if s.destructive > 0 {
		s.Reasons = append(s.Reasons, fmt.Sprintf("%s (%d destructive)", text.Count(s.Writes, "write"), s.destructive))
	} else if s.Writes > 0 {
		s.Reasons = append(s.Reasons, text.Count(s.Writes, "write"))
	}
	s.Reasons = append(s.Reasons, text.Count(s.UserTurns, "user turn"))
}

func byRank(a, b Summary) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.order-b.order) }
