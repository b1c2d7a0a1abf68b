package lessonfile

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func noStock(Lesson) bool { return false }

func TestEviction(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var all []Lesson
		for _, c := range Categories {
			all = append(all, slices.Repeat([]Lesson{{Category: c, Text: "the same words"}}, rapid.IntRange(0, 60).Draw(t, string(c)))...)
		}
		all = rapid.Permutation(all).Draw(t, "order")
		for i := range all {
			all[i].Line = i + 1
		}
		limit := rapid.IntRange(3, 50).Draw(t, "cap")
		evicted := Evicted(all, limit, noStock)
		if len(all)-len(evicted) != min(limit, len(all)) {
			t.Fatalf("%d of %d survive", len(all)-len(evicted), len(all))
		}
		for _, c := range Categories {
			isOther := func(l Lesson) bool { return l.Category != c }
			had, lost := slices.DeleteFunc(slices.Clone(all), isOther), slices.DeleteFunc(slices.Clone(evicted), isOther)
			kept, share := len(had)-len(lost), float64(len(had)*limit)/float64(max(limit, len(all)))
			switch {
			case !slices.Equal(lost, had[:len(lost)]):
				t.Fatalf("%s: not the oldest went", c)
			case len(had) > 0 && kept == 0:
				t.Fatalf("%s has no slot", c)
			// The slots that the two others are promised may both come out of this one's share.
			case float64(kept) > math.Ceil(share) || float64(kept) <= share-2:
				t.Fatalf("%s keeps %d, and its share is %.1f", c, kept, share)
			}
		}
	})
}

func TestEverySplitOf31Keeps30(t *testing.T) {
	for b := 1; b < 30; b++ {
		for f := 1; b+f < 31; f++ {
			of := func(c Category, n int) []Lesson { return slices.Repeat([]Lesson{{Category: c}}, n) }
			all := slices.Concat(of(Behavioral, b), of(Factual, f), of(Operational, 31-b-f))
			if evicted := Evicted(all, 30, noStock); len(evicted) != 1 {
				t.Errorf("%d, %d and %d: %d evicted", b, f, 31-b-f, len(evicted))
			}
		}
	}
}
