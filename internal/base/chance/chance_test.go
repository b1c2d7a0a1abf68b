package chance

import (
	"math"
	"slices"
	"testing"
)

// The expected figures are SciPy's.
func TestAgainstKnownFigures(t *testing.T) {
	low, high := Share{31, 240}.Interval()
	var a, b Sample
	for _, v := range []float64{1, 2, 3, 4, 9} {
		a.Add(v)
		b.Add(2*v + 5)
	}
	for name, c := range map[string][2]float64{
		"low": {low, 0.092510}, "high": {high, 0.177508},
		"Fisher": {Share{1, 12}.OfSoFew(Share{9, 14}), 0.004711}, "Welch": {a.Differs(b), 0.030791},
	} {
		if math.Abs(c[0]-c[1]) > 1e-5 {
			t.Errorf("%s: got %v, want %v", name, c[0], c[1])
		}
	}
	if got := Holm([]float64{0.03, 0.001, 0.04}); !slices.Equal(got, []bool{false, true, false}) {
		t.Errorf("Holm: got %v", got)
	}
}
