package lessonfile

import (
	"slices"
	"strings"
	"sync"

	"github.com/septet/septet/internal/base/text"
)

// word is a word that carries meaning, with its part in the sentence.
type word struct {
	stem         string
	name, quoted bool
	// negated means that the word's clause is negated.
	negated bool
	// inCondition means that it is in a condition or a reason, and so is not what is ordered.
	inCondition bool
	// prerequisite means that it follows "without", "unless", "needs" or the like.
	prerequisite bool
	// common means that it is too usual in a prompt to name a subject.
	common bool
}

func (w word) isNumber() bool { return w.stem[0] >= '0' && w.stem[0] <= '9' }

var (
	numerals = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")
	// Two words of one group cannot both be true of the same thing. Each group's first word is its name.
	groups = firstOfEach(`relationship mother father son daughter aunt uncle niece nephew cousin sister brother grandmother grandfather
			grandson granddaughter wife husband friend neighbor,
		weekday monday tuesday wednesday thursday friday saturday sunday weekend, morning afternoon evening night noon, am pm,
		daily weekly monthly, once twice, mg mcg ml, before after, first last, early late, left right, more less,
		short long, formal informal, like hate, enable disable, include exclude, open closed, accept refuse,
		increase decrease, hot cold, euro dollar pound, metric imperial, tab space, public private,
		language english spanish french german italian portuguese dutch chinese japanese korean arabic hindi`)
	// The words of one group stand for its first, when subjects are compared.
	synonyms = firstOfEach(`like love enjoy, hate dislike, short brief concise terse, long detailed lengthy verbose,
		informal casual, exclude omit,
		more over above exceed greater larger, less fewer under below, refuse reject decline deny, neighbor neighbour,
		grandmother grandma, mother mom mum, father dad, reply response respond answer, give offer grant provide,
		approve approval authorize authorise authorization authorisation permission signoff, confirm confirmation consent,
		verify verification authenticate authentication, identity id identification, manager supervisor,
		customer user client caller shopper guest, refund reimburse reimbursement, discount coupon voucher promo, fee surcharge,
		cancel cancellation, delete deletion remove erase, share disclose reveal, escalate escalation, pay payment,
		deliver delivery, advice advise recommend recommendation suggest, medicine medication medical drug dose dosage,
		promise guarantee, discuss talk mention,
		apologize apologise apology sorry, allergy allergic, need require, price pricing, competitor rival`)
	// These say little of what a sentence is about.
	commonWords = stemsOf(`customer people person agent assistant use make give get take keep need want like tell say ask let go put
		help try run feel send reply message thing way time more less than before after first last then there here
		what which who how why about
		all only one other same new own into out up if when these those such sure instead again without unless until even
		anything everything something anyone everyone someone yourself directly automatically immediately note important e g etc`)
)

// withoutEnding takes off the endings of a plural and of a verb.
func withoutEnding(w string) string {
	w = strings.TrimSuffix(w, "'s")
	switch {
	case len(w) > 4 && (strings.HasSuffix(w, "ies") || strings.HasSuffix(w, "ied")):
		w = w[:len(w)-3] + "y"
	case len(w) > 3 && strings.HasSuffix(w, "s") && !strings.HasSuffix(w, "ss"):
		w = w[:len(w)-1]
	}
	for _, ending := range []string{"ing", "ed", "e"} {
		rest, found := strings.CutSuffix(w, ending)
		isStem := strings.ContainsAny(rest, "aeiouy") && (len(rest) > 2 || rest == "us")
		if found && isStem && w != "evening" && !strings.HasSuffix(w, "eed") {
			w = rest
			break
		}
	}
	if last := len(w) - 1; last > 2 && w[last] == w[last-1] && w[last] >= 'a' && w[last] <= 'z' { // as in "shipping"
		w = w[:last]
	}
	return w
}

// firstOfEach maps each word to the first of its group. Commas separate the groups.
func firstOfEach(list string) func() map[string]string {
	return sync.OnceValue(func() map[string]string {
		firsts := map[string]string{}
		for line := range strings.SplitSeq(list, ",") {
			words := strings.Fields(line)
			for _, w := range words {
				firsts[withoutEnding(w)] = withoutEnding(words[0])
			}
		}
		return firsts
	})
}

func stemOf(w string) string {
	if n := slices.Index(numerals, w); n >= 0 {
		return text.Number(float64(n))
	}
	w = withoutEnding(w)
	if same := synonyms()[w]; same != "" {
		return same
	}
	return w
}

func stemsOf(words string) func() text.Set {
	return sync.OnceValue(func() text.Set {
		stems := text.Set{}
		for w := range strings.FieldsSeq(words) {
			stems[stemOf(w)] = true
		}
		return stems
	})
}

// groupOf returns the name of a word's exclusive group, or "".
func groupOf(w word) string { return groups()[w.stem] }

func indexOf(words []word, w word) int {
	for i := range words {
		if words[i].stem == w.stem {
			return i
		}
	}
	return -1
}

func contains(words []word, w word) bool { return indexOf(words, w) >= 0 }

// filter returns the words that pass a test.
func filter(words []word, passes func(word) bool) (kept []word) {
	for i, w := range words {
		if passes(w) {
			kept = slices.Grow(kept, len(words)-i) // one allocation at most
			kept = append(kept, w)
		}
	}
	return kept
}

// notIn returns the words that others lack.
func notIn(words, others []word) []word {
	return filter(words, func(w word) bool { return !contains(others, w) })
}

// countShared counts the words that others have too.
func countShared(words, others []word) (n int) {
	for _, w := range words {
		if contains(others, w) {
			n++
		}
	}
	return n
}

func hasAny(words []word, stems text.Set) bool {
	return slices.ContainsFunc(words, func(w word) bool { return stems[w.stem] })
}
