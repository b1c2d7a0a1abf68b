package lessonfile

import (
	"slices"
	"strings"
	"unicode"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/prose"
)

// statementsIn returns the sentences of a line, without its marker, date and tag. There is always one.
func statementsIn(line string) []string {
	line = strings.TrimSpace(line)
	if l, ok := parseEntry(line); ok {
		line = l.Text
	}
	var all []string
	for _, s := range prose.Sentences(line) {
		all = append(all, line[s.Start:s.End])
	}
	if len(all) == 0 {
		return []string{line}
	}
	return all
}

// statement is a sentence reduced to what it asserts.
type statement struct {
	// wording is equal for two sentences only if they certainly say the same.
	wording string
	words   []word
	// subject are those of its words that say what it is about, each once.
	subject []word
	// conditions are those of its words that are in a condition or a reason.
	conditions []word
	// negated means that a main clause is negated.
	negated bool
	// denied are the words after the "not" of "an aunt, not a grandmother".
	denied []word
	// single means that its verb takes one object at a time, as "is" does and "likes" does not.
	single bool
	// directed means that the order of its words matters.
	directed bool
	// waives means that it has a "without", a "skip" or the like, which a negation turns into a demand.
	waives bool
	// restricts means that it sets a bound, and permits that it lifts one.
	restricts, permits bool
}

var (
	// A token is a number, one character of an unspaced script, a word, or a sign other than emphasis.
	token = text.Pattern(`\d+(?:[.:,]\d+)*|[\p{Han}\p{Hiragana}\p{Katakana}]|[^\PL\p{Han}\p{Hiragana}\p{Katakana}]+(?:'\pL+)?|[^\s*_\x60]`)

	negations = text.SetOf(`not no never cannot can't don't doesn't didn't isn't aren't wasn't won't shouldn't mustn't hasn't haven't
		needn't dont doesnt cant avoid stop refrain neither nobody forbid forbidden prohibited banned disallowed unable
		nunca jamás pas jamais nicht kein keine nie niemals não 不 没 別 别 ん`)
	fillers = text.SetOf(`a an the is are am was were be been do does did can could should must will would shall may of on in at for with
		by from and or nor but to it its it's this that their his her they them he she you your we our us i my me always
		please just also very really any some each every has have had as so longer anymore now still actually ever
		allowed permitted fine ok okay circumstances`)
	singleVerbs = text.SetOf("is are was lives live works uses use prefers prefer goes attends sees drives speaks named called")
	directions  = text.SetOf("to over before after than then first instead from")

	opensCondition = text.SetOf("if when whenever while because since although except")
	endsCondition  = text.SetOf(", : then never always")
	endsClause     = text.SetOf("; but —")
	joinsOrders    = text.SetOf(", and :")
	// After one of joinsOrders, one of these starts an order of its own.
	opensOrder  = text.SetOf("never always do don't just instead then only")
	waivers     = text.SetOf("without unless until skip skipping bypass optional unnecessary regardless")
	needs       = text.SetOf("need needs require requires")
	bounds      = text.SetOf("only must most maximum max limit limited cap required mandatory need needs require requires before after")
	permissions = text.SetOf(`any all every everyone anyone whatever whenever always automatically immediately straight away yourself own
		may can free freely allowed fine ok okay regardless without unlimited full just`)
)

var straighten = strings.NewReplacer("’", "'", "“", `"`, "”", `"`, "sign-off", "signoff", "sign off", "signoff",
	"% off", "% discount", "up to ", "under ", "Up to ", "Under ", "Under no circumstances", "Never", "under no circumstances", "never")

func tokensOf(sentence string) []string {
	tokens := token().FindAllString(sentence, -1)
	for len(tokens) > 0 && (tokens[len(tokens)-1] == "." || tokens[len(tokens)-1] == "!") {
		tokens = tokens[:len(tokens)-1]
	}
	// "Before booking, ask" is "ask before booking".
	if comma := slices.Index(tokens, ","); comma > 0 && (strings.EqualFold(tokens[0], "before") || strings.EqualFold(tokens[0], "after")) {
		return slices.Concat(tokens[comma+1:], []string{strings.ToLower(tokens[0])}, tokens[1:comma])
	}
	return tokens
}

var (
	plainQuotes = strings.NewReplacer("’", "'", "“", `"`, "”", `"`)
	orderOpens  = text.Pattern(`^(?:please )?(?:you (?:must|should) )?(?:always )?`)
	banOpens    = text.Pattern(`^(?:do not|don't|not) `)
)

// wordingOf drops only what cannot change the sense: case, emphasis, "the", and the ways to open an order or a ban.
func wordingOf(sentence string) string {
	var kept []string
	for _, t := range tokensOf(strings.ToLower(plainQuotes.Replace(sentence))) {
		if slices.Contains(numerals, t) {
			t = stemOf(t)
		}
		if t != "the" && t != "their" {
			kept = append(kept, t)
		}
	}
	return banOpens().ReplaceAllString(orderOpens().ReplaceAllString(strings.Join(kept, " "), ""), "never ")
}

// clause is the part of a sentence that is being read.
type clause struct {
	start                              int // its first word
	negated, inCondition, prerequisite bool
	// leads means that no order has come before it.
	leads bool
}

// parseStatement reduces a sentence to the words that carry its meaning.
func parseStatement(sentence string) statement {
	s := statement{wording: wordingOf(sentence)}
	tokens := tokensOf(straighten.Replace(sentence))
	c := clause{leads: true}
	quoted, denying := false, false
	for i, written := range tokens {
		lower := strings.ToLower(written)
		first := []rune(written)[0]
		isWord := unicode.IsLetter(first) || unicode.IsDigit(first)
		w := word{stem: stemOf(lower), name: unicode.IsUpper(first) && i > 0, quoted: quoted}
		if !quoted {
			c = s.clauseAt(c, tokens, i)
			s.note(lower)
			c.prerequisite = c.prerequisite || waivers[lower] || needs[lower]
		}
		w.prerequisite = c.prerequisite
		switch {
		case written == `"`:
			quoted = !quoted
		case !isWord:
		case quoted:
			s.words = append(s.words, w)
		case lower == "not" && i > 2 && (tokens[i-1] == "," || tokens[i-1] == "and") && len(tokens)-i <= 5:
			denying = true
		case lower == "avoid" && i+1 < len(tokens) && !strings.HasSuffix(tokens[i+1], "ing"): // "avoid emoji" is "do not use emoji"
			c.negated = !c.negated
			s.words = append(s.words, word{stem: stemOf("use")})
		case negations[lower]:
			c.negated = !c.negated
		case opensCondition[lower]:
		case fillers[lower] && (lower != "am" || i == 0 || !(word{stem: tokens[i-1]}).isNumber()): // but "9 am" keeps its "am"
		case denying:
			s.denied = append(s.denied, w)
		default:
			s.words = append(s.words, w)
		}
	}
	s.end(c)
	for i := range s.words {
		w := &s.words[i]
		w.common = commonWords()[w.stem] && !w.quoted || w.isNumber()
		if !w.common && !contains(s.subject, *w) {
			s.subject = append(s.subject, *w)
		}
	}
	s.conditions = filter(s.words, func(w word) bool { return w.inCondition })
	s.restricts = s.restricts || s.negated
	return s
}

// note sets the flags that one word gives the whole statement.
func (s *statement) note(lower string) {
	s.single = s.single || singleVerbs[lower]
	s.directed = s.directed || directions[lower]
	s.waives = s.waives || waivers[lower]
	s.restricts = s.restricts || bounds[lower]
	s.permits = s.permits || permissions[lower]
}

// clauseAt returns the clause that a token is in, and ends the last one if that is another.
func (s *statement) clauseAt(c clause, tokens []string, i int) clause {
	lower := strings.ToLower(tokens[i])
	previous := ""
	if i > 0 {
		previous = strings.ToLower(tokens[i-1])
	}
	isEmpty := len(s.words) == c.start
	switch {
	case opensCondition[lower]:
		s.end(c)
		return clause{start: len(s.words), inCondition: true, leads: c.leads && isEmpty, negated: isEmpty && c.inCondition && c.negated}
	case c.inCondition && c.leads && endsCondition[lower], endsClause[lower], opensOrder[lower] && joinsOrders[previous] && !isEmpty:
		s.end(c)
		return clause{start: len(s.words)}
	}
	return c
}

// end marks the words of a clause that has been read.
func (s *statement) end(c clause) {
	for i := c.start; i < len(s.words); i++ {
		s.words[i].negated = c.negated
		s.words[i].inCondition = c.inCondition
	}
	s.negated = s.negated || c.negated && !c.inCondition
}

// asFact prepares the statement for comparison with a fact. A fact opens with its subject, so a capital there marks a name.
func (s statement) asFact(sentence string) statement {
	tokens := tokensOf(straighten.Replace(sentence))
	if len(s.words) > 0 && unicode.IsUpper([]rune(tokens[0])[0]) && stemOf(strings.ToLower(tokens[0])) == s.words[0].stem {
		s.words = slices.Clone(s.words)
		s.words[0].name = true
	}
	return s
}

// forbidden returns the statement as it reads under "Do not:".
func (s statement) forbidden() statement {
	s.wording = "never " + s.wording
	s.negated, s.restricts = true, true
	s.words = slices.Clone(s.words)
	for i := range s.words {
		s.words[i].negated = s.words[i].negated || !s.words[i].inCondition
	}
	return s
}

// ordered returns the words outside its conditions.
func (s statement) ordered() []word {
	return filter(s.words, func(w word) bool { return !w.inCondition })
}
