package load

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// targetOf returns the most milliseconds that a kind of request may take, at the 95th percentile.
func targetOf(kind string) float64 {
	if strings.HasPrefix(kind, "search") {
		return 300
	}
	if strings.HasPrefix(kind, problemsRoute) {
		return 200
	}
	return 100
}

// Phase is the times of the requests in one stretch of a benchmark.
type Phase struct {
	Name string
	Times
}

// Print prints a row for each kind of request in the last phase. Its error names those that missed the target.
func Print(phases []Phase) (missed error) {
	fmt.Printf("%-38s", "ms: median, 95th percentile (requests)")
	for _, p := range phases {
		fmt.Printf("%22s", p.Name)
	}
	for _, kind := range slices.Sorted(maps.Keys(phases[len(phases)-1].Times)) {
		fmt.Printf("\n%-38s", kind)
		for _, p := range phases {
			if len(p.Times[kind]) == 0 {
				fmt.Printf("%22s", "")
				continue
			}
			fmt.Printf("%8.1f %6.1f %6s", p.Percentile(kind, 50), p.Percentile(kind, 95), fmt.Sprintf("(%d)", len(p.Times[kind])))
			if p.Percentile(kind, 95) > targetOf(kind) {
				missed = errors.Join(missed, fmt.Errorf("over %.0f ms: %s (%s)", targetOf(kind), kind, p.Name))
			}
		}
	}
	fmt.Print("\n\n")
	return missed
}
