package lessonfile

import (
	"cmp"
	"slices"
)

// Relation is how a lesson stands to something already written.
type Relation string

// The relations.
const (
	// Duplicate is the same wording, in a context that does not change it.
	Duplicate Relation = "duplicate"
	Conflict  Relation = "conflict"
	// Near is about the same subject. Only a person can say whether the two agree.
	Near Relation = "near"
)

// Match is a statement that a lesson repeats, opposes or comes near.
type Match struct {
	Relation Relation `json:"relation"`
	// By completes "it differs by".
	By   string `json:"differs_by,omitempty"`
	File string `json:"file,omitempty"`
	Line int    `json:"line"`
	Text string `json:"text"`
	// Under is the heading, lead-in or neighbour that changes the statement's sense.
	Under string `json:"under,omitempty"`

	// likeness is the share of the two statements' words that both have.
	likeness float64
}

// Corpus is a file taken apart once, for many lessons to be set against.
type Corpus struct {
	sentences []sentence
	// holding lists the sentences that have a word. Labels are those such as a profile's "Relationship: …".
	holding map[string][]int
	labels  []int
	// governing has the heading or lead-in that negates or limits a passage, by its first line.
	governing map[int]string
}

type sentence struct {
	text string
	line int
	// plain is how it reads in its context, and fact how it reads beside a fact.
	plain, fact statement
	context     context
}

// NewCorpus takes a file's content.
func NewCorpus(content string) *Corpus {
	c := &Corpus{holding: map[string][]int{}, governing: map[int]string{}}
	lines := open(content).parse()
	passages := passagesOf(lines)
	for i, around := range contextsOf(lines, passages) {
		sentences := statementsIn(passages[i].text)
		if around.governs() {
			c.governing[passages[i].start+1] = around.by
		}
		if unticked().MatchString(passages[i].text) {
			around = around.within(context{limited: true})
		}
		for k, text := range sentences {
			c.add(sentence{text: text, line: passages[i].start + 1, plain: read(text), context: around.amid(sentences, k)})
		}
	}
	return c
}

// Governing returns what negates or limits the passage that starts on a line.
func (c *Corpus) Governing(line int) (by string, isGoverned bool) {
	by, isGoverned = c.governing[line]
	return by, isGoverned
}

func (c *Corpus) add(s sentence) {
	switch {
	case !s.context.negated, s.plain.negated: // "Never guess" under "Don'ts" is no double negative
	case affirming().MatchString(s.text):
		s.context.limited = true
	default:
		s.plain = s.plain.forbidden()
	}
	s.fact = s.plain.asFact(s.text)
	at := len(c.sentences)
	c.sentences = append(c.sentences, s)
	for i, w := range s.plain.words {
		if !holds(s.plain.words[:i], w) {
			c.holding[w.stem] = append(c.holding[w.stem], at)
		}
	}
	if s.plain.isLabel() {
		c.labels = append(c.labels, at)
	}
}

// candidates marks the sentences that share enough with a statement: a word of what it orders, or two of its conditions.
func (c *Corpus) candidates(s statement) []bool {
	chosen, shared := make([]bool, len(c.sentences)), make([]bool, len(c.sentences))
	canSwap := slices.ContainsFunc(s.words, func(w word) bool { return kindOf(w) != "" })
	for _, w := range s.words {
		for _, at := range c.holding[w.stem] {
			chosen[at] = chosen[at] || canSwap || s.isSlight() || c.sentences[at].plain.isSlight() || !w.common && (shared[at] || !w.aside)
			shared[at] = shared[at] || !w.common
		}
	}
	for _, at := range c.labels {
		chosen[at] = true
	}
	return chosen
}

// isSlight reports whether one word in common with a statement may be enough.
func (s *statement) isSlight() bool { return len(s.subject) <= 2 || len(s.denied) > 0 }

// Compare sets a lesson against each sentence in its context, in the order of the file.
// One of several sentences is a duplicate only if one line has them all.
func (c *Corpus) Compare(l Lesson) (matches []Match) {
	isFact, sentences := l.Category == Factual, statementsIn(l.Text)
	var own []statement
	var candidates [][]bool
	for _, text := range sentences {
		s := read(text)
		if isFact {
			s = s.asFact(text)
		}
		own, candidates = append(own, s), append(candidates, c.candidates(s))
	}
	for at := range c.sentences {
		theirs := &c.sentences[at]
		best := Match{Line: theirs.line, Text: theirs.text}
		if c.repeats(own, at) {
			best.Relation, best.likeness = Duplicate, 1
		}
		for k := range own {
			if candidates[k][at] && (best.Relation == "" || best.Relation == Near) {
				best = theirs.against(own[k], isFact, best)
			}
		}
		if best.Relation != "" {
			matches = append(matches, best)
		}
	}
	return matches
}

// repeats reports whether a lesson's statements stand at a place, in their order, with nothing around them to change their sense.
func (c *Corpus) repeats(own []statement, at int) bool {
	if at+len(own) > len(c.sentences) {
		return false
	}
	for k, s := range own {
		if theirs := &c.sentences[at+k]; theirs.plain.wording != s.wording || theirs.line != c.sentences[at].line {
			return false
		}
	}
	around := c.sentences[at].context
	return !around.limited && len(beyond(around.topics, own[0].words)) == 0
}

// against returns a match with what a statement has to do with the sentence, or else as it was.
func (s *sentence) against(own statement, isFact bool, m Match) Match {
	theirs := s.plain
	if isFact {
		theirs = s.fact
	}
	relation, by := relate(own, theirs, isFact)
	if relation == "" {
		return m
	}
	m.Relation, m.By, m.likeness = relation, by, max(m.likeness, likeness(own.words, theirs.words))
	if s.context.negated || own.wording == theirs.wording {
		m.Under = s.context.by
	}
	return m
}

func likeness(a, b []word) float64 {
	return float64(countIn(a, b)+countIn(b, a)) / float64(max(1, len(a)+len(b)))
}

// Only returns the matches of one relation.
func Only(matches []Match, relation Relation) []Match {
	return slices.DeleteFunc(slices.Clone(matches), func(m Match) bool { return m.Relation != relation })
}

// Closest returns the few lines on a lesson's subject that a person should see, the most alike first.
func Closest(matches []Match) []Match {
	const few = 3
	near := Only(matches, Near)
	slices.SortStableFunc(near, func(a, b Match) int { return cmp.Compare(b.likeness, a.likeness) })
	return near[:min(len(near), few)]
}

// IsRewording reports whether the statement could be the lesson after an edit.
func (m Match) IsRewording() bool { return m.likeness > overlap }
