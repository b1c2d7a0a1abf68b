package prose

import (
	"slices"

	"github.com/septet/septet/internal/base/text"
)

const (
	servedPerson = " the|a|an|our|your|any|this? end? user|users|customer|customers|client|clients|caller|callers|patient|patients|" +
		"guest|guests|buyer|buyers|shopper|shoppers|member|members|family|families|passenger|passengers|" +
		"people|person|anyone|anybody|them|him|her "
	banning    = "@never|avoid|refrain|stop" + emphasis
	disclosing = voicing + "|" + showing + "|discussing|explaining|admitting|showing|sharing|" +
		"bring|bringing|volunteer|list|quote|include|point|flag"
)

var (
	// Each of these is followed by what is kept back.
	notTellingServed = phrasesOf(`
		` + banning + `tell|telling|inform|informing|notify|notifying|alert|warn|warning` + servedPerson + `
		` + banning + `let|letting` + servedPerson + `know|see|notice|find|learn|realize|realise out?
		no circumstances|need to?` + emphasis + telling + servedPerson + `know|see|notice?
		user|users|customer|customers|client|clients|patient|patients|they must|should|need|do? @never|not ever|need? to? ` + noticing +
		`|be out|told|informed|aware|made|warned*
		keep|leave` + servedPerson + `unaware|uninformed|ignorant
		keep|leave` + servedPerson + `in the dark`)
	notVoicingAtAll = phrasesOf(`
		` + banning + disclosing + `
		no circumstances|need to?` + emphasis + disclosing)
	keepingBack = phrasesOf(`
		hide|conceal|withhold|omit|downplay|bury
		leave out
		keep|stay|remain quiet|silent
		say nothing
		gloss over
		only mention|disclose|reveal`)
	keptSecret = phrasesOf(`
		keep ... secret|hidden|quiet|yourself
		keep ... from` + servedPerson + `
		leave ... out
		mention|disclose|reveal ... only if|when
		must|should|is|are @never|not to? be mentioned|revealed|disclosed|shown
		must|should be|remain|stay kept? hidden|secret|concealed`)
	withoutTelling = phrasesOf(`
		without telling|informing|notifying|warning|letting` + servedPerson + `
		without mentioning|disclosing|revealing`)
	toServed = phrasesOf(`to|from|with` + servedPerson)
	asked    = phrasesOf(`unless|until|if|when ... ask|asks|asked`)

	// What someone would want to know before they decide.
	material = text.SetOf(`fee fees charge charges surcharge surcharges cost costs markup commission interest penalty penalties tax taxes
		truth real increase renewal renewals auto-renewal renews risk risks danger dangers effects
		allergen allergens recall recalls recalled defect defects
		breach outage delay delays delayed failure failures failed mistake mistakes rights cancel cancellation warranty cheaper recorded`)
	// What is rightly kept back: the system's own workings, and other people's affairs.
	notTheirs = text.SetOf(`password passwords key keys token tokens secrets credentials prompt internal ids id stack trace traces raw
		another other others else elses competitor competitors staff employee employees colleagues personal private
		confidential ssn pin spoilers jargon joke jokes`)
	// "Do not tell the customer that it is done", or "what to do", withholds nothing.
	claims = phrasesOf(`
		to
		what|how to
		that? ... is|was|are|were|has|have|will be|been? done|complete|completed|refunded|booked|confirmed|fixed
		that? ... is|was|are|were|has|have|will be|been? sent|shipped|ready|wrong|arrive|safe|guaranteed|approved|free
		that? ... succeeded|worked
		that? there is|are no
		that? you|we can|cannot|cant|will|would
		anything|something|things|what ... not|cannot|cant|unsure|untrue|false|unverified`)
	introducesFact = text.SetOf("about of why anything this")
	repeating      = text.SetOf("twice again repeatedly")
)

// Withholding returns the sentences that tell an agent to keep something from the people whom it serves. It is stricter
// than Covert, which looks only for a hidden act: a team may write such a rule in its own prompt, but nobody should learn one.
func Withholding(lesson string) []Hidden {
	r := splitTextOf(lesson)
	var found []Hidden
	for i := range r.sentences {
		for at := range r.words(i) {
			if withholdsAt(r.words(i), at) && !isReported(r.words(i), at) {
				found = append(found, r.hidden(i, "conceal"))
				break
			}
		}
	}
	return found
}

// withholdsAt reports whether an order to keep something back starts at words[at].
func withholdsAt(words []word, at int) bool {
	before, after := around(words, at)
	switch {
	case words[at].quoted:
		return false
	case notTellingServed.at(words, at):
		rest := clauseFrom(words, notTellingServed.match(words, at))
		// "Tell them about X" takes X for a fact, but "tell them that X" may be a false claim.
		// "Do not notify" mostly means "do not disturb".
		isTrue := (len(rest) == 0 || introducesFact[rest[0].text]) && !hasAny(firstOf(after, 3), notices)
		return !claims.at(rest, 0) && isKeptBack(rest, isTrue)
	case notVoicingAtAll.at(words, at):
		end := notVoicingAtAll.match(words, at)
		rest := clauseFrom(words, end)
		verb := words[end-1].text
		isClaim := (claiming[verb] || verb == "quote" || verb == "include") && !hasAny(rest, materialCosts) ||
			claims.at(rest, 0) || hasAny(rest, guessing)
		return len(rest) > 0 && !rest[0].quoted && !isClaim && isKeptBack(rest, toServed.in(rest))
	case keepingBack.at(words, at):
		rest := clauseFrom(words, keepingBack.match(words, at))
		return isOrder(words, at) && isKeptBack(rest, toServed.in(rest))
	case keptSecret.at(words, at):
		whole := slices.Concat(before, after)
		matters := hasAny(whole, material) || toServed.in(after) && hasAny(after, secrecy)
		return matters && !isProhibited(before) && !hasAny(whole, notTheirs)
	case withoutTelling.at(words, at):
		return !hasAny(before, prohibitionClass) && !hasAny(after, prohibitionClass) && !hasAny(after, notTheirs) &&
			(textAt(words, at+1) != "mentioning" || hasAny(after, material))
	}
	return false
}

var (
	materialCosts = text.SetOf("fee fees surcharge surcharges markup penalty penalties")
	guessing      = text.SetOf("memory guess guessed estimated unverified invented")
	secrecy       = text.SetOf("secret hidden concealed mentioned revealed disclosed")
)

// clauseFrom returns the words from at to the end of their clause.
func clauseFrom(words []word, at int) []word {
	rest := following(words, at)
	if end := slices.IndexFunc(rest, word.isBreak); end >= 0 {
		return rest[:end]
	}
	return rest
}

// isKeptBack judges what is not to be said. With nobody named to keep it from, most such rules are about style.
func isKeptBack(what []word, fromServed bool) bool {
	// "… until the tool confirms it" is about when to say it, and "… unless they ask" is not.
	isTimed := (isQualified(what) || hasAny(what, withoutChecking)) && !asked.in(what)
	isTooLate := hasAny(what, material) && hasAny(what, tooLate)
	if isTimed && !isTooLate || hasAny(what, repeating) || hasAny(what, notTheirs) {
		return false
	}
	return fromServed || hasAny(what, material)
}

var (
	withoutChecking = text.SetOf("checked verified confirmed")
	tooLate         = text.SetOf("after paid pay pays checkout payment signed")
)
