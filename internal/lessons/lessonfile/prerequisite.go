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
	// These words only phrase a demand. They do not say what is demanded.
	demanding = stemsOf("need without unless until skip bypass optional unnecessary regardless")
)

func (s statement) prerequisites() []word {
	return filter(s.words, func(w word) bool {
		return checks()[w.stem] || w.prerequisite && !demanding()[w.stem] && (!w.common || asking()[w.stem])
	})
}

// sharePrerequisite reports whether both statements speak of one act, and of one thing that may have to come first.
func sharePrerequisite(a, b statement) bool {
	x, y := a.prerequisites(), b.prerequisites()
	shared := countShared(x, b.words) + countShared(y, a.words)
	asksForCheck := hasAny(x, asking()) && hasAny(y, checks()) || hasAny(y, asking()) && hasAny(x, checks())
	if shared == 0 && !asksForCheck {
		return false
	}
	acts, others := a.acts(), b.acts()
	if countShared(acts, others) == 0 { // "no need to ask before refunding" has its act among what follows "need"
		isAct := func(w word) bool { return !checks()[w.stem] && !demanding()[w.stem] }
		acts, others = filter(a.subject, isAct), filter(b.subject, isAct)
		return hasAny(x, checks()) && hasAny(y, checks()) &&
			2*countShared(acts, others) > min(len(acts), len(others)) && len(acts)+len(others) <= 6
	}
	return 2*countShared(acts, others) >= min(len(acts), len(others)) && 4*countShared(acts, others) >= max(len(acts), len(others))
}

// acts returns the words for what may be done once the prerequisite is met.
func (s statement) acts() []word {
	return filter(notIn(s.subject, s.prerequisites()), func(w word) bool { return !demanding()[w.stem] })
}

// demands reports whether the prerequisite has to be met.
func (s statement) demands() bool {
	// "Refund before you verify" waives the check, and "verify before you refund" demands it.
	before := indexOf(s.words, word{stem: stemOf("before")})
	isLate := before > 0 && hasAny(s.words[before:], checks()) &&
		!hasAny(s.words[:before], checks()) && !hasAny(s.words[:before], asking())
	return s.negated == (s.waives || isLate)
}

// demandsDiffer names the difference if one statement demands what the other waives. decided means that the caller
// need look no further. It is also true of two that agree although only one is negated, as "never without" and "always" do.
func demandsDiffer(a, b statement) (by string, decided bool) {
	if a.demands() == b.demands() {
		return "", a.negated != b.negated
	}
	if a.demands() {
		a, b = b, a
	}
	// "Under $20 needs no approval" agrees with "over $50 needs approval".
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
