// Package chance says how far counts can be trusted: intervals for a rate, and tests of whether two differ.
package chance

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/combin"
)

// Share is some hits in some trials. Both are fractions where they stand for trials that are not independent.
type Share struct{ Hits, Trials float64 }

// Interval returns Wilson's 95% interval. With no trials it is from 0 to 1.
func (s Share) Interval() (low, high float64) {
	if s.Trials == 0 {
		return 0, 1
	}
	z := mathext.NormalQuantile(0.975)
	n, p := s.Trials, min(1, s.Hits/s.Trials)
	centre := p + z*z/(2*n)
	spread := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	scale := 1 + z*z/n
	return max(0, (centre-spread)/scale), min(1, (centre+spread)/scale)
}

// OfSoFew is Fisher's exact test: how likely s is to get no more of the hits than it did, if it and the other are alike.
func (s Share) OfSoFew(other Share) (chance float64) {
	hits, trials, otherTrials := math.Round(s.Hits), math.Round(s.Trials), math.Round(other.Trials)
	total := hits + math.Round(other.Hits)
	all := combin.LogGeneralizedBinomial(trials+otherTrials, total)
	// Terms that are further than this from both the mean and the hits add nothing that a float holds.
	mean, far := math.Round(total*trials/max(1, trials+otherTrials)), math.Ceil(5*math.Sqrt(min(total, trials, otherTrials)))+20
	for k := max(0, total-otherTrials, min(hits, mean)-far); k <= min(hits, mean+far); k++ {
		chance += math.Exp(combin.LogGeneralizedBinomial(trials, k) + combin.LogGeneralizedBinomial(otherTrials, total-k) - all)
	}
	return min(1, chance)
}

// Differs returns how likely two shares that are alike are to lie so far apart, either way.
func (s Share) Differs(other Share) float64 { return min(1, 2*min(s.OfSoFew(other), other.OfSoFew(s))) }

// Sample sums some values up.
type Sample struct{ Count, Sum, Squares float64 }

// Add counts one value.
func (s *Sample) Add(value float64) { s.Join(Sample{1, value, value * value}) }

// Join counts the values of another sample.
func (s *Sample) Join(other Sample) {
	s.Count += other.Count
	s.Sum += other.Sum
	s.Squares += other.Squares
}

// Mean returns 0 for no values.
func (s Sample) Mean() float64 { return s.Sum / max(1, s.Count) }

// Differs is Welch's test: how likely two samples with one true mean are to lie so far apart, either way.
func (s Sample) Differs(other Sample) float64 {
	if s.Count < 2 || other.Count < 2 {
		return 1
	}
	a, b := s.errorOfMean(), other.errorOfMean()
	gap := s.Mean() - other.Mean()
	freedom := (a + b) * (a + b) / (a*a/(s.Count-1) + b*b/(other.Count-1))
	return mathext.RegIncBeta(freedom/2, 0.5, freedom/(freedom+gap*gap/(a+b)))
}

// errorOfMean returns the variance of the mean. It is never 0, even if all the values are the same.
func (s Sample) errorOfMean() float64 {
	const least = 1e-12
	return max(least, (s.Squares-s.Sum*s.Mean())/(s.Count-1)/s.Count)
}

// Holm says which of many chances are too small to be luck. If all are luck, it names any at most one time in twenty.
func Holm(chances []float64) []bool {
	const level = 0.05
	order := make([]int, len(chances))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(chances[a], chances[b]) })
	isReal := make([]bool, len(chances))
	for rank, i := range order {
		if chances[i] > level/float64(len(chances)-rank) {
			break
		}
		isReal[i] = true
	}
	return isReal
}
