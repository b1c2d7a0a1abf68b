package lessonfile

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// context is how the headings, lead-ins and neighbours of a line change its meaning.
type context struct {
	// negated means that the line is something not to do.
	negated bool
	// limited means that the line holds only at times, or that its sense is in doubt.
	limited bool
	// topics are the words above the line that may narrow it, as "Wholesale" does.
	topics []word
	// by is the heading or lead-in that matters most, or "".
	by string
}

// governs reports whether a line would mean something else here than alone.
func (c context) governs() bool { return c.negated || c.limited }

// within returns the context of a line under both an outer and an inner heading or lead-in.
func (c context) within(inner context) context {
	both := c
	both.negated = c.negated || inner.negated
	both.limited = c.limited || inner.limited
	both.topics = slices.Concat(c.topics, inner.topics)
	if c.negated && !inner.negated && affirming().MatchString(inner.by) {
		both.negated, both.limited = false, true
	}
	if inner.by != "" && (inner.governs() || !c.governs() && len(inner.topics) > 0) {
		both.by = inner.by
	}
	return both
}

var (
	// Titles made of these words say nothing of when a line holds.
	plainTitles = stemsOf(`rule guideline guidance instruction policy principle convention standard note tip reminder
		general core basic key main
		important critical hard strict absolute absolutely strictly following follow these those below list thing what how action behavior
		behaviour conduct style tone voice manner communication reply writing format role system prompt overview agent assistant lesson
		learned fact personal context care preference personality identity profile reference known limitation constraint safety
		remember best practice here make sure use anything`)
	warning = text.Pattern(`(?i)\b(?:mistakes?|anti.?patterns?|pitfalls?|wrong|bad|incorrect|unacceptable|off.limits|out.of.scope|` +
		`red.(?:lines?|flags?)|no.?nos?|prohibitions?|violations?|blocked|denied|unsupported)\b|[❌🚫⛔✗✘👎]`)
	donts     = text.Pattern(`(?i)\bdon['’]?t['’]?s\b|\bnevers\b`)
	affirming = text.Pattern(`(?i)^\W*(?:always|do(?:['’]?s)?\W*$|instead|allowed|good|right|correct|exceptions?|you may)`)
	// "Do not forget to" and "To avoid delays" forbid nothing, and "Dos and don'ts" only some of what follows.
	falseBan = text.Pattern(`(?i)\b(?:forget|fail to|hesitate|limited to|negotiable|matter|exceptions?)\b|^\W*to avoid|` +
		`\b(?:do['’]?s?|always)\s*(?:and|&|/|or|vs\.?)\s`)
	limiting = text.Pattern(`(?i)\b(?:if|when|whenever|unless|until|only|except|exceptions?|during|while|in case|otherwise|` +
		`examples?|e\.g|old|former|previous|deprecated|obsolete|outdated|retired|superseded|draft|proposed|optional|vips?)\b`)
	conditional = text.Pattern(`(?i)^\W*(?:if|when|whenever|unless|for|only)\b`)
	pointing    = text.Pattern(`(?i)\b(?:following|these|those|below|above|this|that case|such)\b`)
	// A neighbouring sentence that describes someone, or asks, may be a condition: "Some are wholesalers. Waive the fee."
	describing = text.Pattern(`(?i)\?|\b(?:is|are|has|have|for)\b`)
	addressing = text.Pattern(`(?i)^you\b`)
)

// contextUnder reads a heading or a lead-in.
func contextUnder(title string) context {
	plain := donts().ReplaceAllString(title, "never")
	s := parseStatement(plain)
	c := context{limited: limiting().MatchString(title), by: title}
	c.topics = filter(s.words, func(w word) bool { return !plainTitles()[w.stem] })
	// "Never guess a price" is a rule of its own, and what follows says what to do instead.
	isRule := len(c.topics) > 0 && ownBan().MatchString(plain) && !pointing().MatchString(title)
	switch {
	case !s.negated && !warning().MatchString(title):
	case isRule || falseBan().MatchString(title):
		c.limited = true
	default:
		c.negated = true
		c.limited = c.limited || !s.negated
	}
	return c
}

var (
	ownBan      = text.Pattern(`(?i)^\W*(?:never|do not|don['’]t|avoid|no) (?:[^d\W]|d[^o]|do\w)`)
	unticked    = text.Pattern(`^(?:>|[-*+] \[ \])`)
	element     = text.Pattern(`^<(/?)([A-Za-z][\w-]*)([^<>]*)>$`)
	boldLine    = text.Pattern(`^(?:\*\*[^*]+\*\*|__[^_]+__|\[[^\]]+\]|[^\p{Ll}]*\p{Lu}{2}[^\p{Ll}.]*)$`)
	endsInColon = text.Pattern(`(?:[:：…]|\.\.\.)[*_\s]*$`)
	endsInStop  = text.Pattern(`[.!?。][*_"”)\s]*$`)
)

// frame is a heading, an element, a lead-in or a list item, over the lines that follow it.
type frame struct {
	context
	// rank orders them: a frame ends those of its own rank and above.
	rank int
	// listed means that a list has followed it, so that the next paragraph ends it.
	listed bool
}

// The ranks below Markdown's six levels of heading. An item's grows with its indentation.
const (
	labelRank = 7 + iota
	leadInRank
	itemRank
)

// outline follows a document from top to bottom.
type outline struct {
	frames []frame
	// outer holds the frames around each element that is open.
	outer [][]frame
}

func (o *outline) closeFrom(rank int) {
	o.frames = slices.DeleteFunc(o.frames, func(f frame) bool { return f.rank >= rank })
}

func (o *outline) push(rank int, c context) {
	o.closeFrom(rank)
	o.frames = append(o.frames, frame{context: c, rank: rank})
}

func (o *outline) context() (c context) {
	for _, f := range slices.Concat(slices.Concat(o.outer...), o.frames) {
		c = c.within(f.context)
	}
	return c
}

// title opens a section. isOwn marks the title of the whole document, which narrows nothing: any merged lesson stands under it too.
func (o *outline) title(rank int, title string, isOwn bool) {
	c := contextUnder(title)
	if isOwn && len(c.topics) > 2 && !conditional().MatchString(title) { // "Notes for an agent that never sleeps or eats"
		c = context{}
	} else if isOwn {
		c.topics = nil
	}
	o.push(rank, c)
}

// tag opens or closes an element such as <rules>, whose name counts as a heading.
func (o *outline) tag(closes bool, name string) {
	switch last := len(o.outer) - 1; {
	case !closes:
		title := strings.NewReplacer("_", " ", "-", " ").Replace(name)
		o.outer = append(o.outer, o.frames, []frame{{context: contextUnder(title)}})
		o.frames = nil
	case last > 0:
		o.frames = o.outer[last-1]
		o.outer = o.outer[:last-1]
	}
}

func indentOf(line string) int {
	return len(strings.ReplaceAll(line[:len(line)-len(strings.TrimLeft(line, " \t"))], "\t", "    "))
}

// contextsOf returns the context of each passage of some lines.
func contextsOf(lines []line, passages []passage) []context {
	all := make([]context, len(passages))
	first := slices.IndexFunc(lines, func(l line) bool { return l.text != "" })
	// followsTitle reports whether a title stands between a passage and the one before it.
	followsTitle := func(i int) bool { return slices.ContainsFunc(lines[passages[i-1].end:passages[i].start], line.isTitle) }
	var o outline
	at := 0
	for i, p := range passages {
		for ; at < p.start; at++ {
			if l := lines[at]; l.isTitle() {
				o.title(l.rank, l.title, at == first && l.rank == 1)
			}
		}
		at = p.end
		var next passage
		if i+1 < len(passages) && !followsTitle(i+1) {
			next = passages[i+1]
		}
		tag := element().FindStringSubmatch(p.text)
		underline := lines[p.end-1].underline
		switch {
		case tag != nil:
			o.tag(tag[1] != "", tag[2]+tag[3])
		case p.isItem:
			indent := indentOf(lines[p.start].text)
			hasChildren := next.text != "" && indentOf(lines[next.start].text) > indent
			all[i] = o.item(p, indent, hasChildren)
		case underline > 0:
			o.title(underline, p.text, p.start == first)
			all[i].limited = true
		default:
			all[i] = o.paragraph(p, next)
		}
		// "These hold only for members" reaches back over a list.
		if !p.isItem && !endsInColon().MatchString(p.text) && qualifiesAnother(p.text) {
			for k := i; k > 0 && !followsTitle(k); k-- {
				all[k-1] = all[k-1].within(context{limited: true, by: p.text})
			}
		}
	}
	return all
}

var qualifier = text.Pattern(`(?i)^\W*(?:but |except |unless |only (?:if|when|for) )|` +
	`\b(?:this|these|that|above)\b.{0,30}\b(?:only|except|unless|no longer|forbidden|prohibited|not allowed)\b|` +
	`\b(?:only|never|not) do (?:any of )?(?:this|these|that|the above)\b`)

func qualifiesAnother(sentence string) bool { return qualifier().MatchString(sentence) }

// item returns the context of a list item, and opens a frame if the item introduces what follows.
func (o *outline) item(p passage, indent int, hasChildren bool) context {
	o.closeFrom(itemRank + indent)
	for i := range o.frames {
		o.frames[i].listed = true
	}
	c := o.context()
	own := lastSentence(p.text)
	// A dated entry stands alone, even under "Mistakes so far", unless that is a plain ban or a condition.
	if entry().MatchString(p.text) && (!c.negated || c.limited) && !conditional().MatchString(c.by) {
		c = context{}
	}
	switch {
	case hasChildren:
		o.push(itemRank+indent, contextUnder(own))
		c = c.within(context{topics: []word{{stem: "-"}}}) // no lesson has this topic, and what follows may narrow it
	case endsInColon().MatchString(p.text) && !entry().MatchString(p.text): // a lead-in that was written as an item
		o.push(leadInRank, contextUnder(own))
	}
	return c
}

// paragraph returns the context of a paragraph, and opens a frame if the paragraph introduces what follows.
func (o *outline) paragraph(p, next passage) context {
	o.closeFrom(itemRank)
	o.frames = slices.DeleteFunc(o.frames, func(f frame) bool { return f.rank == leadInRank && f.listed })
	c := o.context()
	own := lastSentence(p.text)
	under := contextUnder(own)
	switch {
	case boldLine().MatchString(p.text) && !endsInStop().MatchString(p.text):
		o.push(labelRank, under)
	case endsInColon().MatchString(p.text), next.isItem && !endsInStop().MatchString(p.text), pointsAhead().MatchString(own):
		o.push(leadInRank, under)
	case next.isItem && under.limited && !under.negated && !ownBan().MatchString(own):
		o.push(leadInRank, context{topics: under.topics, by: own})
	}
	return c
}

var pointsAhead = text.Pattern(`(?i)\b(?:following|below|(?:do|of|avoid) these)\b`)

func lastSentence(line string) string {
	sentences := statementsIn(line)
	return sentences[len(sentences)-1]
}

func mayBeCondition(sentence string) bool {
	return limiting().MatchString(sentence) || describing().MatchString(sentence) && !addressing().MatchString(sentence)
}

// amongSentences returns the context of one sentence of a passage, among the others.
func (c context) amongSentences(sentences []string, at int) context {
	for i, other := range sentences {
		switch {
		case i == at:
		case i < at && (endsInColon().MatchString(other) || pointsAhead().MatchString(other)):
			c = c.within(contextUnder(other))
		case i < at && c.negated: // "Waive the fee. Ask a manager instead."
			c.negated, c.limited = false, true
		case qualifiesAnother(other), i < at && mayBeCondition(other):
			c = c.within(context{limited: true, by: other})
		}
	}
	return c
}
