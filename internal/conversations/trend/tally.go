package trend

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"time"

	"github.com/septet/septet/internal/base/chance"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/rules"
)

// Group holds the sums of one period or version. Sums of any two groups can be added, so a server can keep them.
type Group struct {
	Name        string
	First, Last time.Time
	// Chances has, for each kind, the number of them in each conversation that has any.
	Chances  map[string]chance.Sample
	Hits     map[string]Hits
	Measures map[string]chance.Sample
}

// Hits are one problem's in one group.
type Hits struct {
	// Sample has the number of them in each conversation that has any.
	chance.Sample
	// Products sums hits times chances over those conversations, and Harm their weights.
	Products, Harm float64
	First, Last    time.Time
}

// NewGroup returns an empty group.
func NewGroup(name string) *Group {
	return &Group{Name: name, Chances: map[string]chance.Sample{}, Hits: map[string]Hits{}, Measures: map[string]chance.Sample{}}
}

// Add counts a conversation.
func (g *Group) Add(o Observation) {
	g.First, g.Last = earlier(g.First, o.Time), later(g.Last, o.Time)
	for id, hit := range o.Hits {
		kind := chanceOf(hit.Example)
		o.Chances[kind] = max(1, o.Chances[kind]) // a result may be in the log without its call
		count := float64(min(hit.Count, o.Chances[kind]))
		more := Hits{Products: count * float64(o.Chances[kind]), Harm: harmOf(hit.Example), First: o.Time, Last: o.Time}
		more.Add(count)
		g.Hits[id] = g.Hits[id].with(more)
	}
	for kind, count := range o.Chances {
		addTo(g.Chances, kind, float64(count))
	}
	for name, value := range o.Measures {
		addTo(g.Measures, name, value)
	}
}

func addTo(samples map[string]chance.Sample, name string, value float64) {
	sample := samples[name]
	sample.Add(value)
	samples[name] = sample
}

// Join adds the sums of another group.
func (g *Group) Join(other *Group) {
	g.First, g.Last = earlier(g.First, other.First), later(g.Last, other.Last)
	for id, more := range other.Hits {
		g.Hits[id] = g.Hits[id].with(more)
	}
	for _, pair := range [][2]map[string]chance.Sample{{g.Chances, other.Chances}, {g.Measures, other.Measures}} {
		for name, more := range pair[1] {
			more.Join(pair[0][name])
			pair[0][name] = more
		}
	}
}

func (h Hits) with(more Hits) Hits {
	h.Join(more.Sample)
	h.Products += more.Products
	h.Harm += more.Harm
	h.First, h.Last = earlier(h.First, more.First), later(h.Last, more.Last)
	return h
}

// Conversations counts them.
func (g *Group) Conversations() int { return int(g.Chances[rules.PerConversation].Count) }

func pooled(name string, groups []*Group) *Group {
	all := NewGroup(name)
	for _, g := range groups {
		all.Join(g)
	}
	return all
}

// earlier ignores a time that is not known.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// Cause is what is kept of a problem besides its sums.
type Cause struct {
	// Examples are from different conversations. The first is the gravest.
	Examples []Example
	// Users counts the scopes that it touched.
	Users int

	users map[uint64]bool
}

// Example is a finding. From a server, it has the key of its conversation and the page that it is on.
type Example struct {
	rules.Finding
	Key  string `json:"key,omitempty"`
	Page int    `json:"page,omitempty"`
}

// These bound a tally, however much is read.
const (
	MaxGroups   = 1000
	maxProblems = 5000
	MaxExamples = 3
	maxUsers    = 1 << 20 // over all the problems
)

// Tally adds observations up, in the order of the input.
type Tally struct {
	Groups map[string]*Group
	Causes map[string]*Cause
	// Dropped is above 0 if there were too many problems to keep them all.
	Dropped int

	open      *Observation // more parts of it may follow
	openGroup string
	users     int
}

// NewTally returns an empty tally.
func NewTally() *Tally { return &Tally{Groups: map[string]*Group{}, Causes: map[string]*Cause{}} }

// Add counts a conversation in a group.
func (t *Tally) Add(group string, o Observation) {
	if t.open != nil && o.IsPart && o.Conversation == t.open.Conversation && o.File == t.open.File {
		t.open.join(o)
		return
	}
	t.Close()
	t.open, t.openGroup = &o, group
	if t.Groups[group] == nil {
		t.Groups[group] = NewGroup(group)
	}
}

// Close counts the last conversation.
func (t *Tally) Close() {
	o := t.open
	if o == nil {
		return
	}
	t.open = nil
	for _, id := range slices.Sorted(maps.Keys(o.Hits)) {
		if t.Causes[id] == nil && len(t.Causes) == maxProblems {
			t.Dropped++
			delete(o.Hits, id)
			continue
		}
		t.note(id, o.Hits[id].Example, o.Scope)
	}
	t.Groups[t.openGroup].Add(*o)
}

var seed = maphash.MakeSeed()

func (t *Tally) note(id string, example rules.Finding, scope string) {
	cause := t.Causes[id]
	if cause == nil {
		cause = &Cause{users: map[uint64]bool{}}
		t.Causes[id] = cause
	}
	// The latest examples are kept, since those are the ones to reproduce.
	cause.Examples = append(cause.Examples, Example{Finding: example})
	slices.SortStableFunc(cause.Examples, func(a, b Example) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), b.Time.Compare(a.Time))
	})
	cause.Examples = cause.Examples[:min(len(cause.Examples), MaxExamples)]
	if user := maphash.String(seed, scope); scope != "" && !cause.users[user] && t.users < maxUsers {
		cause.users[user] = true
		cause.Users++
		t.users++
	}
}

// The periods that conversations can be grouped by. All makes one group, and anything else is the name of a field.
const (
	All  = "all"
	Day  = "day"
	Week = "week"
)

// PeriodOf names a time's day, or its week by the Monday that starts it. Both are in UTC. It returns "" for no time.
func PeriodOf(by string, at time.Time) string {
	if at.IsZero() {
		return ""
	}
	at = at.UTC()
	if by == Week {
		at = at.AddDate(0, 0, -(int(at.Weekday())+6)%7)
	}
	return at.Format(time.DateOnly)
}

// inOrder returns the groups by time or, unless all have times, by name. "v2" comes before "v10".
func (t *Tally) inOrder() []*Group {
	groups := slices.Collect(maps.Values(t.Groups))
	isDated := !slices.ContainsFunc(groups, func(g *Group) bool { return g.First.IsZero() })
	padded := func(name string) string {
		return digits().ReplaceAllStringFunc(name, func(number string) string { return fmt.Sprintf("%020s", number) })
	}
	slices.SortFunc(groups, func(a, b *Group) int {
		if order := a.First.Compare(b.First); isDated && order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(padded(a.Name), padded(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	return groups
}

var digits = text.Pattern(`\d+`)

// Pool makes one group of all.
func (t *Tally) Pool(name string) {
	t.Close()
	t.Groups = map[string]*Group{name: pooled(name, t.inOrder())}
}
