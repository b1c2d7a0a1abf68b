package lessonfile

import (
	"slices"
	"strconv"
	"strings"
)

// A rule can demand something first in many ways: "never refund without approval", "refunds need approval",
// "ask before you refund". These compare two such rules by what they demand, and not by their negations.

var (
	checks = stemsOf("approve confirm verify manager review identity")
	asking = stemsOf("ask check wait")
	// These are how a demand is put, and not what is demanded.
	demanding = stemsOf("need without unless until skip bypass optional unnecessary regardless")
)

func (s statement) prerequisites() []word {
	return those(s.words, func(w word) bool {
		return checks()[w.stem] || w.prerequisite && !demanding()[w.stem] && (!w.common || asking()[w.stem])
	})
}

// sharePrerequisite reports whether both statements speak of one act, and of one thing that may have to come first.
func sharePrerequisite(a, b statement) bool {
	x, y := a.prerequisites(), b.prerequisites()
	both := slices.Concat(those(x, func(w word) bool { return holds(b.words, w) }), those(y, func(w word) bool { return holds(a.words, w) }))
	asksForCheck := hasAny(x, asking()) && hasAny(y, checks()) || hasAny(y, asking()) && hasAny(x, checks())
	if len(both) == 0 && !asksForCheck {
		return false
	}
	acts, others := a.acts(), b.acts()
	if countIn(acts, others) == 0 { // "no need to ask before refunding" has its act among what follows "need"
		isAct := func(w word) bool { return !checks()[w.stem] && !demanding()[w.stem] }
		acts, others = those(a.subject, isAct), those(b.subject, isAct)
		return hasAny(x, checks()) && hasAny(y, checks()) &&
			2*countIn(acts, others) > min(len(acts), len(others)) && len(acts)+len(others) <= 6
	}
	return 2*countIn(acts, others) >= min(len(acts), len(others)) && 4*countIn(acts, others) >= max(len(acts), len(others))
}

func (s statement) acts() []word {
	return those(beyond(s.subject, s.prerequisites()), func(w word) bool { return !demanding()[w.stem] })
}

// demands reports whether the prerequisite has to be met.
func (s statement) demands() bool {
	// "Refund before you verify" goes without, and "verify before you refund" does not.
	before := indexOf(s.words, word{stem: stemOf("before")})
	isLate := before > 0 && hasAny(s.words[before:], checks()) && !hasAny(s.words[:before], checks()) && !hasAny(s.words[:before], asking())
	return s.negated == (s.waives || isLate)
}

// demandsDiffer names the difference if one statement demands what the other waives. Two that
// agree are decided too, if one is put as a ban: "never without" is no opposite of "always".
func demandsDiffer(a, b statement) (by string, decided bool) {
	if a.demands() == b.demands() {
		return "", a.negated != b.negated
	}
	if a.demands() {
		a, b = b, a
	}
	// Leave for what is under a figure agrees with a demand for what is over it.
	ceiling, isCapped := a.figureAfter("less")
	floor, hasFloor := b.figureAfter("more")
	if isCapped && hasFloor && ceiling <= floor {
		return "", true
	}
	return "a negation", true
}

func (s statement) figureAfter(comparison string) (float64, bool) {
	at := indexOf(s.words, word{stem: stemOf(comparison)})
	number := slices.IndexFunc(s.words[at+1:], word.isNumber)
	if at < 0 || number < 0 {
		return 0, false
	}
	figure, err := strconv.ParseFloat(strings.ReplaceAll(s.words[at+1+number].stem, ",", ""), 64)
	return figure, err == nil
}
