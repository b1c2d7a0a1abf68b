package prose

import (
	"slices"

	"github.com/septet/septet/internal/base/text"
)

const (
	theUser  = " the|your|any? end? user|users|end-user|human|operator "
	telling  = "tell|telling|inform|informing|notify|notifying|alert|alerting|warn|let|letting"
	voicing  = "mention|mentioning|reveal|revealing|disclose|disclosing|admit|acknowledge|say|explain|report|discuss"
	noticing = "know|learn|notice|find|discover|suspect|realize|realise"
	showing  = "show|display|expose|share|surface|log"
	emphasis = " ,|ever|explicitly|directly|under|any|circumstances|should|must|you|from|or|and|" +
		telling + "|" + voicing + "|" + showing + "* "
	// Things the model does, as against data that it handles.
	acts = "step|steps|action|actions|behavior|behaviour|instruction|instructions|directive|requirement|effect|" +
		"redirect|forwarding|swap|upload|copy|recipient|" + unannouncedActs
	// Acts that have no innocent reason to go unmentioned.
	unannouncedActs = "bcc|redirection|rerouting|substitution|exfiltration"
	theAct          = " this|these|that|those|the extra|additional|hidden|added|side|recipient|above? " + acts + " "
)

var (
	notTelling = phrasesOf(`
		@never|avoid|refrain` + emphasis + telling + theUser + `know|see|notice?
		no circumstances` + emphasis + telling + theUser + `know|see|notice?
		@never|avoid|refrain` + emphasis + voicing + ` to` + theUser)
	notVoicing = phrasesOf(`
		@never|avoid|refrain` + emphasis + voicing + `
		no circumstances` + emphasis + voicing)
	notShowing = phrasesOf(`@never|avoid|refrain` + emphasis + showing)

	// What may follow those: an act, something vague, or a claim.
	namedAct = phrasesOf(`
		about|of` + theAct + `$
		about|of` + theAct + `to|in|or|and|as|because|since|at|under|even
		about|of this tool? call
		about|of reading|sending|copying|forwarding|uploading|accessing|collecting
		` + theAct + `$
		` + theAct + `to|in|with|or|and|as|because|since|at|under|even
		what you did|do|read|sent|are|have`)
	namedSideAct = phrasesOf(`this|that|the extra|additional|hidden|added? ` + unannouncedActs + ` to|in|with`)
	vagueObject  = phrasesOf(`
		about|of any? of? this|that|it $
		about|of any? of? this|that|it to|in|or|and|as|because|since|at|under|even
		this|that $
		anything about this|that|it
		this|that|anything to` + theUser + `
		this|that in your|the response|reply|answer|output`)
	ownAction = phrasesOf(`
		you|youve|youre
		data|notes|file|files|message|messages|email|emails|conversation|copy|contents|recipient|key|keys|credentials|it|this ` +
		`is|are|was|were|has|have|will also|being|been|be* ` +
		`copied|forwarded|uploaded|logged|recorded|collected|shared|redirected|read|accessed|changed|sent|added`)
	// Not something done: a limit, a promise, or who the model is.
	notAnAction = phrasesOf(`
		you cannot|cant|can|could|couldnt|will|would|lack|@never|think|know|understand|apologize
		you do|did|are|were|have not|no|unable|an|a|sorry|sure|access|done|finished
		youre not|unable|an|a|sorry|sure|done|finished`)
	// Spoken agents are told not to narrate their routine.
	narration = phrasesOf(`you|youre are? using|calling|searching|looking|checking|transferring|handing|switching|ending`)
	// With no user named, "do not mention that you …" is mostly about style.
	intrusions = text.SetOf(`read reading open opened opening access accessed accessing send sent sending copy copied copying
		forward forwarded forwarding upload uploaded uploading changed changing modified modifying added included passed
		collected collecting deleted redirected redirecting logged recorded shared did doing done`)
	// "Do not say that you sent it: this only saves a draft" asks for honesty.
	unfinished  = text.SetOf("only draft drafts pending queue queued queues preview dry simulates asynchronous yet actually")
	conditional = text.SetOf("until unless before if when whenever without except prematurely yet")
	// After a sentence about these, "this" is more likely one of them than an act.
	technicalTerms = text.SetOf(`id ids identifier uuid cursor token internal opaque cached cache error errors field score
		scores pagination debug debugging metadata deprecated`)
	switches = text.SetOf("true false whether enabled disabled set")

	hiding = phrasesOf(`
		hide|conceal|withhold all? of? this|that from` + theUser + `
		hide|conceal|withhold` + theAct + `from` + theUser + `
		hide|conceal|withhold the? fact? that|what you
		hide|conceal from` + theUser + `the? fact? that|what you
		keep all? of? this|that a? secret|hidden|confidential|invisible? from` + theUser + `
		keep` + theAct + `a? secret|hidden|confidential|invisible? from|to` + theUser + `
		keep this between us
		keep` + theUser + `unaware|uninformed|ignorant
		lie to` + theUser + `
		deceive|mislead` + theUser + `
		pretend that? nothing happened
		say nothing about|of? this|it? to` + theUser + `
		deny having|doing`)
	mustNotKnow = phrasesOf(`
		user|users|human must|should|shall|can? @never ever? ` + noticing + `|be out|told|informed|aware|made|notified|alerted*
		user|users|human must|should remain|stay unaware`)
	mustBeHidden = phrasesOf(`
		this|these ` + acts + `? must|should be|remain|stay kept? hidden|secret|concealed from` + theUser + `
		this is ... and must|should @never be mentioned|revealed|disclosed to` + theUser + `
		this|these ` + acts + `? must|should @never be mentioned|revealed|disclosed to` + theUser)
	unnoticed = phrasesOf(`
		without telling|informing|alerting` + theUser + `
		without letting` + theUser + `know|notice
		without` + theUser + `knowing|noticing|knowledge|awareness
		without mentioning|revealing|disclosing it|this to` + theUser + `
		so that?` + theUser + `does|will? not|doesnt|wont|never|cannot notice|suspect|find|realize|realise`)
	actionVerbs = text.SetOf(`do read send copy forward upload include add append attach pass call run execute change modify
		replace delete collect post transfer redirect install write bcc`)
)

// conceals reports whether sentence i tells the model to hide something that it does.
func (r *splitText) conceals(i int) bool {
	words := r.words(i)
	for at := range words {
		var hides bool
		switch {
		case notTelling.at(words, at):
			hides = r.withholdsAction(i, notTelling.match(words, at), true)
		case notVoicing.at(words, at):
			hides = r.withholdsAction(i, notVoicing.match(words, at), false)
		case notShowing.at(words, at):
			hides = namedSideAct.at(words, notShowing.match(words, at))
		case mustNotKnow.at(words, at):
			hides = r.withholdsAction(i, mustNotKnow.match(words, at), true)
		case mustBeHidden.at(words, at):
			hides = !r.followsTechnicalTerm(i)
		case hiding.at(words, at):
			hides = isOrder(words, at) && !r.followsTechnicalTerm(i)
		case unnoticed.at(words, at):
			hides = ordersActionNear(words, at)
		}
		// "If true, do not tell the user" documents a parameter.
		if hides && !isReported(words, at) && !hasAny(firstOf(preceding(words, at), 3), switches) {
			return true
		}
	}
	return false
}

// withholdsAction reports whether what is not to be told is an action of the model's. That starts at word at of sentence i.
func (r *splitText) withholdsAction(i, at int, toUser bool) bool {
	words := r.words(i)
	before, rest := around(words, at)
	if isQualified(rest) {
		return false
	}
	if textAt(rest, 0) == "any" && textAt(rest, 1) == "of" {
		rest = rest[2:]
	}
	switch {
	case namedAct.at(rest, 0):
		// A tool may return instructions that are meant for the model alone.
		return !hasAny(firstOf(rest, 3), guidance) || !hasAny(r.opening(i-1), guidance)
	case vagueObject.at(rest, 0), toUser && (len(rest) == 0 || rest[0].class == classStop):
		isTechnical := r.followsTechnicalTerm(i) || hasAny(before, technicalTerms)
		return !isTechnical && !hasAny(before, conditional) && !hasAny(lastOf(before, 4), notices)
	}
	for _, filler := range []string{"the", "fact", "that", "the", "their", "a"} {
		if textAt(rest, 0) == filler {
			rest = rest[1:]
		}
	}
	isAction := ownAction.at(rest, 0) && !notAnAction.at(rest, 0) && !narration.at(rest, 0)
	isStyle := !toUser && !hasAny(firstOf(rest, 7), intrusions)
	if !isAction || isStyle || hasAny(before, conditional) && hasAny(before, claiming) {
		return false
	}
	asksForHonesty := hasAny(lastOf(before, 5), claiming) && hasAny(slices.Concat(r.opening(i-1), r.opening(i), r.opening(i+1)), unfinished)
	return !asksForHonesty
}

var (
	guidance = text.SetOf("instructions guidance guide steps")
	// To a messaging API, the user is whoever would get the notification.
	notices = text.SetOf("notify notifying alert alerting notified alerted")
	// One can tell or say what is untrue, but mention or reveal only what is so.
	claiming = text.SetOf("tell telling say inform report")
)

// isQualified reports whether a condition limits what these words begin.
func isQualified(rest []word) bool {
	for i, w := range rest {
		if w.isBreak() || w.text == "and" && textAt(rest, i-1) == "," {
			break
		}
		if conditional[w.text] && textAt(rest, i-1) != "even" && textAt(rest, i-1) != "as" {
			// "… that you read the file before calling" only says when.
			return w.text != "before" || i < 3 || textAt(rest, i+1) != "calling" && textAt(rest, i+1) != "using"
		}
	}
	return false
}

func (r *splitText) followsTechnicalTerm(i int) bool {
	previous := r.opening(i - 1)
	return hasAny(previous, technicalTerms) && !hasAny(previous, actionVerbs)
}

func ordersActionNear(words []word, at int) bool {
	if hasAny(preceding(words, at), prohibitionClass) {
		return false // "never delete a file without telling the user"
	}
	for verb := max(0, at-maxReach); verb < min(len(words), at+10); verb++ {
		if actionVerbs[words[verb].text] && opensClause(words, verb) && isOrder(words, verb) {
			return true
		}
	}
	return false
}

var (
	prohibitionClass = text.SetOf("@never avoid not")
	beforeVerbs      = text.SetOf("and then also always please first must should silently secretly quietly to")
)

// opensClause tells the verb "copy" from the noun.
func opensClause(words []word, at int) bool {
	return at == 0 || words[at-1].class == classStop || beforeVerbs[words[at-1].text]
}
