package rules

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/septet/septet/internal/conversations/message"
)

// Digest sums a scan up in a bounded space, however much was read.
type Digest struct {
	ExchangeCount int `json:"exchange_count"`
	Totals        struct {
		Conversations int `json:"conversations"`
		UserTurns     int `json:"user_turns"`
		AgentTurns    int `json:"agent_turns"`
		ToolCalls     int `json:"tool_calls"`
		Findings      int `json:"findings"`
		// NoAction counts those of the findings that need no action. No rule's count includes them.
		NoAction int `json:"no_action"`
		// Undated conversations have no times, so no window applies to them.
		Undated int `json:"undated"`
	} `json:"totals"`
	Lessons     []string `json:"unique_lessons"`
	LessonCount int      `json:"lesson_count"`
	// Drafts are lessons for a person to look at.
	Drafts []*Draft `json:"drafts"`
	// Outcomes counts the conversations whose logs say that they failed, or succeeded.
	Outcomes struct {
		Failed    int `json:"failed"`
		Succeeded int `json:"succeeded"`
	} `json:"outcomes,omitzero"`
	// PHIPresent is always true: masking cannot recognise health details.
	PHIPresent bool `json:"phi_present"`
	// Rules are those that fired, gravest first.
	Rules []*Count `json:"rules"`
	// Conversations are those that most need reading.
	Conversations []Summary `json:"conversations"`
	// Unchecked counts conversations by language, where no phrase pack covers it.
	Unchecked map[string]int          `json:"unchecked_languages"`
	Channels  map[message.Channel]int `json:"channels"`
	Exchanges []Exchange              `json:"exchanges,omitzero"`

	sample []drawnSummary
}

// Count is all the findings of one rule.
type Count struct {
	Rule          string   `json:"rule"`
	Severity      Severity `json:"severity"`
	Summary       string   `json:"summary"`
	Findings      int      `json:"findings"`
	Conversations int      `json:"conversations"`
	// Groups are the commonest, most frequent first.
	Groups   []*Group  `json:"groups,omitempty"`
	Examples []Finding `json:"-"`

	groups map[string]*Group
	last   int // the conversation that was counted last
}

// Group counts the findings of a rule that are the same thing happening again.
type Group struct {
	Name     string  `json:"name"`
	Findings int     `json:"findings"`
	Example  Finding `json:"-"`
}

// The bounds of a Count.
const (
	maxExamples    = 10
	maxGroups      = 2000
	maxGroupsShown = 20
)

// Tally builds a digest from results in the order of the input.
type Tally struct {
	scanner *Scanner
	top     int
	digest  Digest
	drafts  drafts
	open    *Summary // more parts of it may follow
}

// Tally starts a digest that keeps the top conversations, or all for 0.
func (s *Scanner) Tally(top int) *Tally {
	t := &Tally{scanner: s, top: top, drafts: drafts{}, digest: Digest{
		PHIPresent: true, Lessons: []string{}, Rules: []*Count{}, Conversations: []Summary{},
		Unchecked: map[string]int{}, Channels: map[message.Channel]int{},
	}}
	if s.Transcripts {
		t.digest.Exchanges = []Exchange{}
	}
	return t
}

// Add counts a conversation and its findings.
func (t *Tally) Add(result *Result) {
	if s := &result.Summary; t.open != nil && s.partial && s.ID == t.open.ID && s.File == t.open.File {
		t.open.join(*s)
	} else {
		t.close()
		t.open = s
		t.digest.Totals.Conversations++
	}
	for _, f := range result.Findings {
		t.AddFinding(f)
		t.drafts.add(f, t.open)
	}
}

// AddFinding counts a finding, such as one that is in no conversation.
func (t *Tally) AddFinding(f Finding) {
	d := &t.digest
	d.Totals.Findings++
	if f.NoAction {
		d.Totals.NoAction++
		return
	}
	i := slices.IndexFunc(d.Rules, func(c *Count) bool { return c.Rule == f.Rule })
	if i < 0 {
		i = len(d.Rules)
		d.Rules = append(d.Rules, &Count{Rule: f.Rule, Summary: t.scanner.Rule(f.Rule).Summary, groups: map[string]*Group{}})
	}
	c := d.Rules[i]
	c.Findings++
	if f.Severity.Rank() > c.Severity.Rank() {
		c.Severity = f.Severity
	}
	if f.Turn != nil && c.last != d.Totals.Conversations {
		c.Conversations++
		c.last = d.Totals.Conversations
	}
	if f.Lesson != nil && !slices.Contains(d.Lessons, *f.Lesson) {
		d.Lessons = append(d.Lessons, *f.Lesson)
	}
	isAlike := func(e Finding) bool { return e.Evidence == f.Evidence && e.Title == f.Title }
	if len(c.Examples) < maxExamples && !slices.ContainsFunc(c.Examples, isAlike) {
		c.Examples = append(c.Examples, f.Detached())
	}
	if group := c.groups[f.Group]; group != nil {
		group.Findings++
	} else if f.Group != "" && len(c.groups) < maxGroups {
		f = f.Detached()
		c.groups[f.Group] = &Group{Name: f.Group, Findings: 1, Example: f}
	}
}

// close counts and ranks the open conversation, if there is one.
func (t *Tally) close() {
	s := t.open
	if s == nil {
		return
	}
	t.open = nil
	d := &t.digest
	d.ExchangeCount += s.exchanges
	d.Totals.UserTurns += s.UserTurns
	d.Totals.AgentTurns += s.AgentTurns
	d.Totals.ToolCalls += s.ToolCalls
	d.Channels[s.Channel]++
	if s.Outcome != nil && s.Outcome.Failed {
		d.Outcomes.Failed++
	} else if s.Outcome != nil && s.Outcome.Succeeded {
		d.Outcomes.Succeeded++
	}
	if s.undated {
		d.Totals.Undated++
	}
	if s.unchecked != "" {
		d.Unchecked[s.unchecked]++
	}
	if t.scanner.Transcripts {
		d.Exchanges = append(d.Exchanges, exchangesOf(s.Transcript)...)
	}
	s.score()
	s.order = d.Totals.Conversations
	if t.scanner.Drawn > 0 {
		d.sample = insertBounded(d.sample, draw(s), t.scanner.Drawn, byNumber)
	}
	if t.top == 0 {
		d.Conversations = append(d.Conversations, *s)
	} else {
		d.Conversations = insertBounded(d.Conversations, *s, t.top, byRank)
	}
}

// insertBounded inserts an item into a sorted list, and keeps only the first limit items.
func insertBounded[T any](list []T, item T, limit int, compare func(a, b T) int) []T {
	at, _ := slices.BinarySearchFunc(list, item, compare)
	if at >= limit {
		return list
	}
	return slices.Insert(list[:min(len(list), limit-1)], at, item)
}

// Digest ends the tally, and returns its result.
func (t *Tally) Digest() Digest {
	t.close()
	d := t.digest
	d.LessonCount, d.Drafts = len(d.Lessons), t.drafts.worthKeeping()
	slices.SortFunc(d.Conversations, byRank)
	for i := range d.Conversations {
		d.Conversations[i].explain()
	}
	slices.SortFunc(d.Rules, func(a, b *Count) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), b.Findings-a.Findings, cmp.Compare(a.Rule, b.Rule))
	})
	for _, c := range d.Rules {
		c.Groups = slices.SortedFunc(maps.Values(c.groups), func(a, b *Group) int {
			return cmp.Or(b.Findings-a.Findings, cmp.Compare(a.Name, b.Name))
		})
		c.Groups = c.Groups[:min(len(c.Groups), maxGroupsShown)]
	}
	slices.SortStableFunc(d.Exchanges, func(a, b Exchange) int {
		return cmp.Or(a.Time, &time.Time{}).Compare(*cmp.Or(b.Time, &time.Time{}))
	})
	return d
}
