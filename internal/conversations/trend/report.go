package trend

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/rules"
)

// Report is a team's problems, the most harmful first.
type Report struct {
	Problems []*Problem `json:"problems"`
	// By is what the groups are, or "" if there is only one.
	By       string     `json:"by,omitempty"`
	Groups   []Period   `json:"groups"`
	Measures []*Measure `json:"measures"`
	Notes    []string   `json:"notes"`
}

// Period describes a group.
type Period struct {
	Name          string    `json:"group"`
	Conversations int       `json:"conversations"`
	First         time.Time `json:"first,omitzero"`
	Last          time.Time `json:"last,omitzero"`
}

// Problem is the findings that have one cause.
type Problem struct {
	ID       string         `json:"id"`
	Title    string         `json:"title"`
	Rule     string         `json:"rule"`
	Tool     string         `json:"tool"`
	Severity rules.Severity `json:"severity"`
	Status   Status         `json:"status"`
	// Mark is Muted or Fixed, if a person has said so. Returned means that a fixed one has been seen since.
	Mark     string `json:"mark,omitempty"`
	Returned bool   `json:"returned,omitempty"`

	Conversations int       `json:"conversations"`
	Users         int       `json:"users"`
	First         time.Time `json:"first_seen,omitzero"`
	Last          time.Time `json:"last_seen,omitzero"`
	Harm          float64   `json:"harm"`
	// Opportunity is what a rate is for, such as "call of get_order".
	Opportunity    string    `json:"opportunity"`
	Rates          []Rate    `json:"rates"`
	Examples       []Example `json:"examples"`
	Lesson         string    `json:"lesson,omitempty"`
	Recommendation string    `json:"recommendation"`
	Suspects       []Suspect `json:"suspects,omitempty"`
}

// Rate is how often a problem occurred in a group. Its true share lies between Low and High with 95% confidence.
type Rate struct {
	Group         string  `json:"group"`
	Count         int     `json:"count"`
	Opportunities int     `json:"opportunities"`
	Low           float64 `json:"low"`
	High          float64 `json:"high"`
}

// Share returns 0 for no opportunities.
func (r Rate) Share() float64 { return float64(r.Count) / float64(max(1, r.Opportunities)) }

// Measure is a mean over conversations, for each group. It is null in a group whose logs do not give it.
type Measure struct {
	Name   string     `json:"name"`
	Status Status     `json:"status"`
	Means  []*float64 `json:"means"`
}

// Suspect is a change to the agent that came just before a problem grew. That is no proof that it is the cause.
type Suspect struct {
	// It is a commit, or a proposal that was rolled out.
	Commit   string    `json:"commit,omitempty"`
	Proposal string    `json:"proposal,omitempty"`
	Title    string    `json:"title"`
	Time     time.Time `json:"time"`
	// Change is the step of its plan that is nearest to the problem, and Touches what the two have in common, if anything.
	Change  string `json:"change"`
	Touches string `json:"touches,omitempty"`
}

// What a person can say of a problem.
const (
	Muted = "muted"
	Fixed = "fixed"
)

// Mark is what a person has said of a problem.
type Mark struct {
	Name string
	// After is the time from which a fixed problem has returned. Group is the last that it was known in, for logs with no times.
	After time.Time
	Group string
}

// IsAlarming reports whether a problem that nobody has muted is new, rose or has returned.
func (p *Problem) IsAlarming() bool { return p.Mark != Muted && (p.Status.IsWorse() || p.Returned) }

// IsSettled reports whether a person has no more to do about it.
func (p *Problem) IsSettled() bool { return p.Mark == Muted || p.Mark == Fixed && !p.Returned }

// Report draws the conclusions. marks are by id, and summaryOf returns a rule's headline.
func (t *Tally) Report(by string, marks map[string]Mark, summaryOf func(rule string) string) *Report {
	t.Close()
	groups := t.inOrder()
	r := &Report{Problems: []*Problem{}, Groups: []Period{}, Measures: []*Measure{}, Notes: []string{}}
	for _, g := range groups {
		r.Groups = append(r.Groups, Period{Name: g.Name, Conversations: g.Conversations(), First: g.First, Last: g.Last})
	}
	all := pooled("", groups)
	for id, cause := range t.Causes {
		if all.Hits[id].Count > 0 {
			p := problemOf(id, cause, all.Hits[id], groups)
			p.Title = titleOf(cause.Examples[0].Finding, summaryOf(p.Rule))
			p.mark(marks[id])
			r.Problems = append(r.Problems, p)
		}
	}
	slices.SortFunc(r.Problems, func(a, b *Problem) int { return cmp.Compare(a.ID, b.ID) })
	for _, name := range []string{Turns, Tokens, Cents, Failed} {
		if all.Measures[name].Count > 0 {
			r.Measures = append(r.Measures, measureOf(name, groups))
		}
	}
	if len(groups) > 1 {
		r.By = by
		r.compare(groups)
	}
	if t.Dropped > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("there are more problems than these %s", text.Number(float64(len(t.Causes)))))
	}
	slices.SortStableFunc(r.Problems, func(a, b *Problem) int { return cmp.Compare(b.urgency(), a.urgency()) })
	return r
}

func problemOf(id string, cause *Cause, all Hits, groups []*Group) *Problem {
	first := cause.Examples[0].Finding
	p := &Problem{
		ID: id, Rule: first.Rule, Tool: first.Tool, Severity: first.Severity, Status: Steady,
		Conversations: int(all.Count), Users: min(cause.Users, int(all.Count)), First: all.First, Last: all.Last,
		// The square root keeps a common nuisance below a rare disaster.
		Harm:        math.Round(10*all.Harm/math.Sqrt(all.Count)) / 10,
		Opportunity: chanceOf(first), Examples: cause.Examples, Lesson: first.Teaches(), Recommendation: first.Recommendation,
	}
	effect := clustering(groups, id, p.Opportunity)
	p.Rates = make([]Rate, 0, len(groups))
	for _, g := range groups {
		low, high := shareOf(g, id, p.Opportunity, effect).Interval()
		p.Rates = append(p.Rates, Rate{
			Group: g.Name, Count: int(g.Hits[id].Sum), Opportunities: int(g.Chances[p.Opportunity].Sum),
			Low: math.Floor(low*1e4+1e-6) / 1e4, High: math.Ceil(high*1e4-1e-6) / 1e4,
		})
	}
	return p
}

func (p *Problem) mark(m Mark) {
	p.Mark = m.Name
	if last := p.Rates[len(p.Rates)-1]; m.Name == Fixed && p.Last.IsZero() {
		p.Returned = last.Count > 0 && last.Group != m.Group
	} else if m.Name == Fixed {
		p.Returned = p.Last.After(m.After)
	}
}

// urgency is the harm, raised for a problem that is growing and lowered for one that is over.
func (p *Problem) urgency() float64 {
	switch {
	case p.IsSettled():
		return -1 / p.Harm
	case p.IsAlarming():
		return 4 * p.Harm
	case p.Status == Gone:
		return p.Harm / 100
	}
	return p.Harm
}

func measureOf(name string, groups []*Group) *Measure {
	m := &Measure{Name: name, Status: Steady}
	for _, g := range groups {
		var mean *float64
		if sample := g.Measures[name]; sample.Count > 0 {
			mean = new(math.Round(sample.Mean()*1e4) / 1e4)
		}
		m.Means = append(m.Means, mean)
	}
	return m
}
