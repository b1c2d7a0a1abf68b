package trend

import (
	"fmt"

	"github.com/septet/septet/internal/base/chance"
	"github.com/septet/septet/internal/base/text"
)

// Status compares the last group with all those before it.
type Status string

// The statuses. Steady also stands for too little data to tell.
const (
	New    Status = "new"
	Rose   Status = "rose"
	Steady Status = "steady"
	Fell   Status = "fell"
	Gone   Status = "gone"
)

// IsWorse reports whether it is new or rose.
func (s Status) IsWorse() bool { return s == New || s == Rose }

// clustering returns how many of a problem's chances are worth one independent chance, by the method of Rao and Scott.
// What goes wrong once in a conversation tends to go wrong again in it.
func clustering(groups []*Group, id, kind string) float64 {
	var seen, expected, hits, conversations float64
	for _, g := range groups {
		h, chances := g.Hits[id], g.Chances[kind]
		if h.Count == 0 {
			continue
		}
		rate := h.Sum / chances.Sum
		seen += h.Squares - 2*rate*h.Products + rate*rate*chances.Squares
		expected += chances.Sum * rate * (1 - rate)
		hits += h.Sum
		conversations += h.Count
	}
	// However even the counts look, a conversation is never more than one piece of evidence.
	effect := max(1, hits/max(1, conversations))
	if expected > 0 {
		effect = max(effect, seen/expected)
	}
	return effect
}

func shareOf(g *Group, id, kind string, clustering float64) chance.Share {
	return chance.Share{Hits: g.Hits[id].Sum / clustering, Trials: g.Chances[kind].Sum / clustering}
}

// test is a comparison that may have come out by luck.
type test struct {
	status *Status
	// ifReal is the status if it has not.
	ifReal Status
	luck   float64
}

// fewestToTest keeps problems that could never pass from raising the bar for the rest.
const fewestToTest = 3

// testOf compares a problem's rate in the last group with that before it.
func testOf(p *Problem, before, last *Group) (t test, canTell bool) {
	if before.Hits[p.ID].Count+last.Hits[p.ID].Count < fewestToTest {
		return t, false
	}
	effect := clustering([]*Group{before, last}, p.ID, p.Opportunity)
	was, now := shareOf(before, p.ID, p.Opportunity, effect), shareOf(last, p.ID, p.Opportunity, effect)
	if p.Opportunity != perReading && (was.Hits == 0 || now.Hits == 0) && min(was.Trials, now.Trials) < max(was.Trials, now.Trials)/10 {
		// The chances themselves came or went, as when a tool is added, or only now begins to fail.
		was = chance.Share{Hits: before.Hits[p.ID].Count, Trials: float64(before.Conversations())}
		now = chance.Share{Hits: last.Hits[p.ID].Count, Trials: float64(last.Conversations())}
	}
	t = test{status: &p.Status, ifReal: Fell, luck: was.Differs(now)}
	switch {
	case was.Trials == 0 || now.Trials == 0:
		return t, false
	case was.Hits == 0:
		t.ifReal = New
	case now.Hits == 0:
		t.ifReal = Gone
	case now.Hits/now.Trials > was.Hits/was.Trials:
		t.ifReal = Rose
	}
	return t, true
}

// fewestToMeasure is how many conversations each side needs before their means are compared.
const fewestToMeasure = 10

func testOfMeasure(m *Measure, before, last *Group) (t test, canTell bool) {
	was, now := before.Measures[m.Name], last.Measures[m.Name]
	t = test{status: &m.Status, ifReal: Fell, luck: was.Differs(now)}
	if m.Name == Failed {
		t.luck = chance.Share{Hits: was.Sum, Trials: was.Count}.Differs(chance.Share{Hits: now.Sum, Trials: now.Count})
	}
	if now.Mean() > was.Mean() {
		t.ifReal = Rose
	}
	return t, min(was.Count, now.Count) >= fewestToMeasure
}

// compare sets every status, and allows for the number of comparisons.
func (r *Report) compare(groups []*Group) {
	before, last := pooled("", groups[:len(groups)-1]), groups[len(groups)-1]
	var tests []test
	var lucks []float64
	keep := func(t test, canTell bool) {
		if canTell {
			tests, lucks = append(tests, t), append(lucks, t.luck)
		}
	}
	for _, p := range r.Problems {
		keep(testOf(p, before, last))
	}
	for _, m := range r.Measures {
		keep(testOfMeasure(m, before, last))
	}
	for i, isReal := range chance.Holm(lucks) {
		if isReal {
			*tests[i].status = tests[i].ifReal
		}
	}
	const few = 30
	if fewest := min(before.Conversations(), last.Conversations()); fewest < few {
		r.Notes = append(r.Notes, fmt.Sprintf("one side has only %s, which is too few to show any but a very large change",
			text.Count(fewest, "conversation")))
	}
}
