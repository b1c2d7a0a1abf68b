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
	// By completes the sentence "It differs by …", as "a number" does.
	By   string `json:"differs_by,omitempty"`
	File string `json:"file,omitempty"`
	Line int    `json:"line"`
	Text string `json:"text"`
	// Under is the heading, lead-in or neighbour that changes the statement's sense.
	Under string `json:"under,omitempty"`

	// likeness is the share of the two statements' words that both have.
	likeness float64
}

// Corpus is a file that has been parsed once, so that many lessons can be compared with it.
type Corpus struct {
	sentences []sentence
	// byStem has the indexes of the sentences that contain each word.
	byStem map[string][]int
	// labels has the indexes of the sentences such as a profile's "Relationship: …".
	labels []int
	// governing has the heading or lead-in that negates or limits a passage, by its first line.
	governing map[int]string
}

type sentence struct {
	text string
	line int
	// plain is what the sentence says in its context. fact is the same, prepared for comparison with a factual lesson.
	plain, fact statement
	context     context
}

// NewCorpus parses a file's content.
func NewCorpus(content string) *Corpus {
	c := &Corpus{byStem: map[string][]int{}, governing: map[int]string{}}
	lines := openDocument(content).parse()
	passages := passagesOf(lines)
	for i, around := range contextsOf(lines, passages) {
		sentences := statementsIn(passages[i].text)
		number := passages[i].start + 1
		if around.governs() {
			c.governing[number] = around.by
		}
		if unticked().MatchString(passages[i].text) {
			around = around.within(context{limited: true})
		}
		for k, text := range sentences {
			c.add(sentence{text: text, line: number, plain: parseStatement(text), context: around.amongSentences(sentences, k)})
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
		if !contains(s.plain.words[:i], w) {
			c.byStem[w.stem] = append(c.byStem[w.stem], at)
		}
	}
	if s.plain.isLabel() {
		c.labels = append(c.labels, at)
	}
}

// candidates marks the sentences that are worth comparing with s: those that share a word of what s orders, or two of its conditions.
func (c *Corpus) candidates(s statement) []bool {
	chosen, shared := make([]bool, len(c.sentences)), make([]bool, len(c.sentences))
	canSwap := slices.ContainsFunc(s.words, func(w word) bool { return kindOf(w) != "" })
	for _, w := range s.words {
		for _, at := range c.byStem[w.stem] {
			anyWordWillDo := canSwap || s.matchesOnOneWord() || c.sentences[at].plain.matchesOnOneWord()
			chosen[at] = chosen[at] || anyWordWillDo || !w.common && (shared[at] || !w.inCondition)
			shared[at] = shared[at] || !w.common
		}
	}
	for _, at := range c.labels {
		chosen[at] = true
	}
	return chosen
}

// matchesOnOneWord reports whether one word in common with a statement may be enough.
func (s *statement) matchesOnOneWord() bool { return len(s.subject) <= 2 || len(s.denied) > 0 }

// Compare returns the sentences that a lesson repeats, opposes or comes near, in the order of the file.
// A lesson of several sentences is a duplicate only if one line has them all.
func (c *Corpus) Compare(l Lesson) (matches []Match) {
	isFact := l.Category == Factual
	var own []statement
	var candidates [][]bool
	for _, text := range statementsIn(l.Text) {
		s := parseStatement(text)
		if isFact {
			s = s.asFact(text)
		}
		own = append(own, s)
		candidates = append(candidates, c.candidates(s))
	}
	for at := range c.sentences {
		theirs := &c.sentences[at]
		best := Match{Line: theirs.line, Text: theirs.text}
		if c.repeats(own, at) {
			best.Relation = Duplicate
			best.likeness = 1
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
	return !around.limited && len(notIn(around.topics, own[0].words)) == 0
}

// against returns m, updated with how a lesson's statement relates to the sentence. If the two are unrelated, m is unchanged.
func (s *sentence) against(own statement, isFact bool, m Match) Match {
	theirs := s.plain
	if isFact {
		theirs = s.fact
	}
	relation, by := relate(own, theirs, isFact)
	if relation == "" {
		return m
	}
	m.Relation, m.By = relation, by
	m.likeness = max(m.likeness, likeness(own.words, theirs.words))
	if s.context.negated || own.wording == theirs.wording {
		m.Under = s.context.by
	}
	return m
}

func likeness(a, b []word) float64 {
	return float64(countShared(a, b)+countShared(b, a)) / float64(max(1, len(a)+len(b)))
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
