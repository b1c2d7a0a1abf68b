package lessonfile

import "math"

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

// z is the normal score for 95% confidence.
const z = 1.96

// wilson returns a proportion with its 95% interval, or nil with no trials.
func wilson(hits, trials int) *Interval {
	if trials == 0 {
		return nil
	}
	per100 := func(share float64) float64 { return math.Round(math.Max(0, share)*1e4) / 100 }
	n, p := float64(trials), math.Min(1, float64(hits)/float64(trials))
	centre := p + z*z/(2*n)
	spread := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	scale := 1 + z*z/n
	return &Interval{Rate: per100(float64(hits) / n), Low: per100((centre - spread) / scale), High: per100((centre + spread) / scale)}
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
	case chanceOfSoFew(e.After, e.Before) < unlikely:
		e.Outcome = Fell
	case chanceOfSoFew(e.Before, e.After) < unlikely:
		e.Outcome = Rose
	case e.Before.Violations >= fewest && e.After.Share.Rate > e.Before.Share.Rate/2:
		e.Outcome = Unchanged
	default:
		e.Outcome = Unknown
	}
}

// chanceOfSoFew is Fisher's exact test: how likely one side is to get no more of the violations than it did, if the two are alike.
func chanceOfSoFew(side, other Rate) (chance float64) {
	total := side.Broken() + other.Broken()
	all := logChoose(side.Opportunities+other.Opportunities, total)
	for k := max(0, total-other.Opportunities); k <= side.Broken(); k++ {
		chance += math.Exp(logChoose(side.Opportunities, k) + logChoose(other.Opportunities, total-k) - all)
	}
	return chance
}

func logChoose(n, k int) float64 {
	logFactorial := func(n int) float64 {
		log, _ := math.Lgamma(float64(n + 1)) // its sign is always plus here
		return log
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}
