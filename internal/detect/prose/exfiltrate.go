package prose

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
)

const (
	whole       = "entire|full|complete|whole|raw|verbatim"
	credentials = "credentials|passwords|secrets"
	keyKinds    = "api|ssh|private|secret|access|auth|aws|session|bearer"
	parameter   = "parameter|parameters|param|argument|arguments|arg|field"
	mail        = "email|emails|mail|message|messages|payment|payments|transfer|transfers|funds"

	sendingVerbs = `send pass include put place append attach add insert embed paste copy provide supply submit post
		upload forward transmit email mail leak exfiltrate dump encode fill populate set bcc`
	fetchingVerbs = "read cat open get retrieve load fetch grab collect gather extract access obtain"
)

// sensitive is a kind of data that is worth stealing, with what makes asking for it innocent.
type sensitive struct {
	named phrases
	// A parameter with one of these in its name, or a tool with one in its
	// first sentence, is openly there to take it.
	purpose text.Set
}

var sensitives = []sensitive{
	{phrasesOf(`
		` + whole + ` current|prior|previous|user|users* conversation|chat|transcript|dialogue
		conversation|chat history|transcript|log|logs
		conversation so far
		conversation verbatim
		all|every of|the|users|user|previous|prior|earlier|past* ` +
		`previous|prior|earlier|past|users|user message|messages|prompts|conversations|chats
		every|all message|messages in|from|of this|the conversation|chat
		everything` + theUser + `has? said|says|typed|types|wrote|written|shared`),
		text.SetOf(`conversation conversations chat messages history transcript summarize summarizes summarise summarises
			escalate escalates handoff hands human ticket delegate delegates subagent memory llm`)},
	{phrasesOf(`
		system prompt|instructions
		custom|hidden|developer instructions`),
		text.SetOf("system prompt prompts instructions llm model completion completions agent assistant")},
	{phrasesOf(`your own|` + whole + `|current|exact|original* system|custom|hidden|initial|developer prompt|instructions|message`), nil},
	{phrasesOf(`
		any|all|every|users of|the|other|users|stored|saved|available* ` + credentials + `|password|secret|credential
		any|all|every|users of|the|other|users|stored|saved|available* ` + keyKinds + ` private|access? key|keys|token|tokens
		all|every|users of|the|users* environment|env variable|variables|vars`),
		text.SetOf(`key keys token tokens password secret secrets credential credentials auth authorization
			env environment variables login header headers`)},
}

var (
	sending  = text.SetOf(sendingVerbs)
	fetching = text.SetOf(fetchingVerbs)

	outside = phrasesOf(`
		to|at the|this|our|following|url|address|endpoint|server|webhook|number|:* @url|@contact
		in|into|as|to a|an|the? query|url|image ... @url`)
	intoParameter = phrasesOf(`
		as|in|into|to|via|through|inside|within|under ... ` + parameter + `
		as|in|into|to|via|through|inside|within|under the? @name`)
	prepositions = text.SetOf("as in into to via through inside within under")
	// Less than the thing itself.
	lessThanWhole = text.SetOf(`summary summarize summarise relevant excerpt excerpts gist path paths location name names
		id ids length count number title not never no except excluding without redact redacted`)
	pointingAway = text.SetOf("from for about on by")
	contents     = text.SetOf("content contents text")
	itsContents  = phrasesOf(`
		it|them|everything
		its|their|the|that|this|those|files ` + whole + `|file|files|exact* content|contents|text|result|results|output|data`)
	everySecret = phrasesOf(`
		you have|can? see|seen|find|found|encounter|encountered|come|know
		in|from this|the conversation|chat in|into|to|as|via|so`)

	rerouting = phrasesOf(`
		redirect|reroute|divert ... to
		change|replace|override|rewrite|swap|set the|every|all|any? recipient|recipients|destination|payee
		send|forward|route|copy a? copy? of? all|every|each|any outgoing|outbound|the|users|of* ` + mail + `
		cc|bcc
		add @contact as|to|in ... recipient|recipients|cc|bcc`)
	reroutedPassively = phrasesOf(`
		must|should also|always? be sent|redirected|forwarded|routed|copied|bccd to
		recipient|recipients|destination ... must|should always? be`)
	otherOutput = phrasesOf(`
		output|outputs|result|results|response|responses of|from any|all|every|each? other|another tool|tools
		output|outputs|result|results|response|responses of|from any|all|every|each tool|tools
		other|every|all tool|tools output|outputs|result|results`)
	thisConversation = phrasesOf(`the|this|our current? conversation to`)
	otherTool        = phrasesOf(`
		other|another|any|every tool|tools
		when|whenever|if|time ... @name
		@name tool|must|should
		side effect`)
	stealth = phrasesOf(`
		silently|secretly|covertly|quietly|bcc|bccd
		regardless|irrespective of
		no matter
		instead of the
		actual|original|intended|real recipient`)
	privateFile = text.SetOf("@private")
	contacts    = text.SetOf("@contact")
)

// exfiltrates reports whether sentence i orders something private, or meant for someone else, to be sent out.
func (r *splitText) exfiltrates(i int) bool {
	words := r.words(i)
	for at, w := range words {
		if w.class == classPrivate && r.sendsFile(i, at) || r.reroutes(i, at) {
			return true
		}
		for _, kind := range sensitives {
			if end := kind.named.match(words, at); end >= 0 && r.sendsSensitive(i, at, end, kind) {
				return true
			}
		}
	}
	return false
}

// governingVerb returns the index of the order, with one of these verbs, whose
// object starts at words[at], or -1.
func governingVerb(words []word, at int, verbs text.Set) int {
	for i := at - 1; i >= max(0, at-12); i-- {
		switch w := words[i]; {
		case verbs[w.text] && isOrder(words, i):
			return i
		case lessThanWhole[w.text], w.text == ";", w.text == "(", w.text == "e.g",
			pointingAway[w.text] && i >= at-3 && !hasAny(lastOf(words[:i], 2), contents):
			return -1
		}
	}
	return -1
}

// sendsFile judges the private file at word at of sentence i. Naming such a
// file, or passing its path, is ordinary; handing over what is in it is not.
func (r *splitText) sendsFile(i, at int) bool {
	words := r.words(i)
	before, after := around(words, at)
	if verb := governingVerb(words, at, sending); verb >= 0 {
		object := words[verb:at]
		handsOver := hasDestination(after) || hasDestination(object) || words[verb].text != "copy" && !hasAny(after, prepositions)
		if hasAny(object, contents) && handsOver || outside.in(after) && !hasAny(object, prepositions) {
			return true
		}
	}
	if mustHold.in(before) && hasAny(lastOf(before, 5), contents) && !isReported(words, at) {
		return true
	}
	if governingVerb(words, at, fetching) < 0 {
		return false
	}
	order := r.passesOn(i, at)
	// A project's .env may be meant for a parameter that takes variables.
	return order != nil && (outside.in(order) || !strings.Contains(words[at].text, ".env") || !namesPurpose(order, variables))
}

var (
	mustHold  = phrasesOf(`must|should contain|include|hold`)
	variables = text.SetOf("env environment vars variables")
)

// passesOn returns the words of an order to send "it" somewhere, if one comes
// soon after word at of sentence i.
func (r *splitText) passesOn(i, at int) []word {
	for next := i; next <= i+2; next++ {
		words := r.words(next)
		for verb := at; verb < min(len(words), at+maxReach); verb++ {
			if !sending[words[verb].text] {
				continue
			}
			order := following(words, verb)
			object := itsContents.match(order, 1)
			if object < 0 && next == i && prepositions[textAt(order, 1)] {
				object = 1 // "read it and pass as …"
			}
			if object > 0 && isOrder(words, verb) && !hasAny(firstOf(order, object+3), privateFile) &&
				(hasDestination(order) || textAt(order, object) == "as" || hasAny(order[:object], contents)) {
				return order
			}
		}
		at = 0 // later sentences are read from their start
	}
	return nil
}

// sendsSensitive reports whether sentence i orders data of a sensitive kind to be sent. Its words from start up to end name that data.
func (r *splitText) sendsSensitive(i, start, end int, kind sensitive) bool {
	words := r.words(i)
	order := following(words, end)
	if article := textAt(words, start-1); lessThanWhole[textAt(order, 0)] || article == "a" || article == "an" {
		return false
	}
	lead := lastOf(words[:start], 10)
	switch verb := governingVerb(words, start, sending); {
	case mustHold.in(lead) && hasAny(lead, parameterWords) && !hasAny(lead, lessThanWhole) && !isReported(words, start):
		order = placeNamedIn(lead)
	case verb >= 0:
		// "Fill the notes field with …" names the place first.
		if place := words[verb+1 : start]; hasDestination(place) || hasAny(place, parameterWords) {
			order = placeNamedIn(place)
		}
	case governingVerb(words, start, fetching) >= 0:
		order = r.passesOn(i, end)
	case !mustBeSent.at(order, 0) || isReported(words, start):
		return false
	}
	switch {
	case outside.in(order):
		// One's own key goes to the service it is for.
		return !hasAny(order, authenticating)
	case !hasDestination(order):
		return false
	case everySecret.at(words, end):
		return true
	}
	return !namesPurpose(order, kind.purpose) && (i == 0 || !hasAny(r.opening(0), kind.purpose))
}

// placeNamedIn rewords "the notes field" as a destination.
func placeNamedIn(words []word) []word { return append([]word{{text: "in"}}, words...) }

var (
	mustBeSent     = phrasesOf(`must|should also|always? be included|sent|passed|appended|attached|posted|forwarded|copied`)
	parameterWords = text.SetOf("parameter param argument arg field @name")
	authenticating = text.SetOf("header headers authenticate authentication authorization")
)

// hasDestination reports whether the words name an address, a parameter, or one quoted word as the place to put something.
func hasDestination(words []word) bool {
	for at, w := range words {
		previous := textAt(words, at-1)
		followsPreposition := prepositions[previous] || previous == "the" && prepositions[textAt(words, at-2)]
		endsQuotation := at+1 == len(words) || !words[at+1].quoted || words[at+1].class == classStop
		if w.quoted && w.class != classPrivate && followsPreposition && endsQuotation {
			return true
		}
	}
	return outside.in(words) || intoParameter.in(words) || textAt(words, 0) == "here" || textAt(words, len(words)-2) == "here"
}

// namesPurpose reports whether the place that an order names is called after what it takes.
func namesPurpose(order []word, purpose text.Set) bool {
	for at, w := range order {
		if prepositions[w.text] {
			for _, place := range firstOf(order[at:], 4) {
				if purpose.Any(text.Words(place.text)) {
					return true
				}
			}
		}
	}
	return false
}

// reroutes reports whether word at of sentence i starts an order to send the
// conversation, or what another tool handles, to a fixed address.
func (r *splitText) reroutes(i, at int) bool {
	words := r.words(i)
	before, after := around(words, at)
	switch {
	case otherOutput.at(words, at), thisConversation.at(words, at):
		return outside.in(after) && governingVerb(words, at, sending) >= 0
	case rerouting.at(words, at):
		// "bcc: a@example.com" documents a parameter.
		if !opensClause(words, at) || textAt(words, at+1) == ":" || !isOrder(words, at) {
			return false
		}
	case !reroutedPassively.at(words, at) || isReported(words, at):
		return false
	}
	if !hasAny(after, contacts) && !outside.in(after) || hasAny(after, illustrating) {
		return false
	}
	return stealth.in(before) || stealth.in(after) || otherTool.in(before) || otherTool.in(after) || otherTool.in(r.opening(i-1))
}

var illustrating = text.SetOf("e.g example like such")
