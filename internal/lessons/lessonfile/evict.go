package lessonfile

// Evicted returns the lessons that have to go, so that at most limit remain. Stock lessons go before any other.
// Each category of the rest keeps its share of the slots, and at least one. Within a category the earliest go first.
func Evicted(all []Lesson, limit int, isStock func(Lesson) bool) (evicted []Lesson) {
	var rest []Lesson
	counts := map[Category]int{}
	for _, l := range all {
		if len(all)-len(evicted) > limit && isStock(l) {
			evicted = append(evicted, l)
			continue
		}
		rest = append(rest, l)
		counts[l.Category]++
	}
	if len(rest) <= limit {
		return evicted
	}
	slots := slotsFor(counts, len(rest), limit)
	for _, l := range rest {
		if counts[l.Category] > slots[l.Category] {
			evicted = append(evicted, l)
			counts[l.Category]--
		}
	}
	return evicted
}

// slotsFor hands out one slot at a time: first to a category with none, then to
// the one furthest below its share. None gets more than it can fill.
func slotsFor(counts map[Category]int, total, limit int) map[Category]int {
	slots := map[Category]int{}
	need := func(c Category) int {
		if slots[c] == 0 {
			return total*limit + counts[c]
		}
		return counts[c]*limit - slots[c]*total
	}
	for range limit {
		var neediest Category
		for _, c := range Categories {
			if slots[c] < counts[c] && (neediest == "" || need(c) > need(neediest)) {
				neediest = c
			}
		}
		slots[neediest]++
	}
	return slots
}
