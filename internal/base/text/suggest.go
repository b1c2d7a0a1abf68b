package text

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest returns a hint for a mistyped name: the nearest choice if one is near,
// else all of them if they are few, else "".
func Suggest(name string, choices []string) string {
	choices = slices.Sorted(slices.Values(choices))
	best, least := "", len(name)/3+2
	for _, choice := range choices {
		distance := levenshtein.ComputeDistance(Snake(name), Snake(choice))
		if len(name) > 3 && strings.Contains(choice, name) {
			distance = min(distance, 2)
		}
		if distance < least {
			best, least = choice, distance
		}
	}
	switch {
	case best != "":
		return fmt.Sprintf("did you mean %q?", best)
	case len(choices) > 0 && len(choices) <= 16:
		return "use one of " + strings.Join(choices, ", ")
	}
	return ""
}

// Nearest returns the first of the choices that are the fewest edits from a name, or "" if that takes more than most.
// Case and separators count for nothing.
func Nearest(name string, choices []string, most int) string {
	best, least := "", most+1
	for _, choice := range choices {
		if distance := levenshtein.ComputeDistance(Snake(name), Snake(choice)); distance < least {
			best, least = choice, distance
		}
	}
	return best
}
