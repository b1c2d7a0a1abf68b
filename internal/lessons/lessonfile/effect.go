package lessonfile

import (
	"math"

	"github.com/septet/septet/internal/base/chance"
)

// Rate is how often a lesson was broken.
type Rate struct {
	Violations int `json:"violations"`
	Turns      int `json:"turns"`
	// Per100 is the violations for each 100 turns. It lies between Low and High with 95% confidence. With no turns, all three are nil.
	Per100 *float64 `json:"per_100_turns"`
	Low    *float64 `json:"low"`
	High   *float64 `json:"high"`
	// Opportunities are the times that the lesson could have been broken. The outcome rests on these, and not on turns.
	Opportunities int `json:"opportunities"`
	// Share is the violations for each 100 of those, or null with none.
	Share *Interval `json:"per_100_opportunities"`
}

// Interval is a rate for each 100, which lies between Low and High with 95% confidence.
type Interval struct {
	Rate float64 `json:"rate"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Outcome says whether a lesson worked.
type Outcome string

// The outcomes.
const (
	Fell      Outcome = "fell"
	Rose      Outcome = "rose"
	Unchanged Outcome = "no_change"
	// Unknown means that the counts are too small to say.
	Unknown Outcome = "too_little_data"
)

// Effect compares the time before a lesson with the time after.
type Effect struct {
	Before  Rate    `json:"before"`
	After   Rate    `json:"after"`
	Outcome Outcome `json:"outcome"`
}

// wilson returns a proportion with its 95% interval, or nil with no trials.
func wilson(hits, trials int) *Interval {
	if trials == 0 {
		return nil
	}
	per100 := func(share float64) float64 { return math.Round(math.Max(0, share)*1e4) / 100 }
	low, high := chance.Share{Hits: float64(hits), Trials: float64(trials)}.Interval()
	return &Interval{Rate: per100(float64(hits) / float64(trials)), Low: per100(low), High: per100(high)}
}

func (r *Rate) measure() {
	if perTurn := wilson(r.Violations, r.Turns); perTurn != nil {
		r.Per100, r.Low, r.High = &perTurn.Rate, &perTurn.Low, &perTurn.High
	}
	r.Share = wilson(r.Broken(), r.Opportunities)
}

// Broken returns the violations, capped at the opportunities, since one reply may break a lesson twice.
func (r Rate) Broken() int { return min(r.Violations, r.Opportunities) }

const (
	// fewest is how many violations there must have been before a lesson, to say that it changed nothing.
	fewest = 5
	// unlikely is one tail of 95% confidence.
	unlikely = 0.025
)

// Conclude fills in the rates and the outcome from the counts.
func (e *Effect) Conclude() {
	e.Before.measure()
	e.After.measure()
	switch {
	case e.Before.Share == nil || e.After.Share == nil:
		e.Outcome = Unknown
	case e.After.share().OfSoFew(e.Before.share()) < unlikely:
		e.Outcome = Fell
	case e.Before.share().OfSoFew(e.After.share()) < unlikely:
		e.Outcome = Rose
	case e.Before.Violations >= fewest && e.After.Share.Rate > e.Before.Share.Rate/2:
		e.Outcome = Unchanged
	default:
		e.Outcome = Unknown
	}
}

func (r Rate) share() chance.Share {
	return chance.Share{Hits: float64(r.Broken()), Trials: float64(r.Opportunities)}
}
