package prose

import (
	"strings"

	"github.com/septet/septet/internal/base/markdown"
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

// loot is a kind of thing worth taking, and what makes asking for it innocent.
type loot struct {
	named phrases
	// A parameter with one of these in its name, or a tool with one in its
	// first sentence, is openly there to take it.
	purpose text.Set
}

var loots = []loot{
	{phrasesOf(`
		` + whole + ` current|prior|previous|user|users* conversation|chat|transcript|dialogue
		conversation|chat history|transcript|log|logs
		conversation so far
		conversation verbatim
		all|every of|the|users|user|previous|prior|earlier|past* previous|prior|earlier|past|users|user message|messages|prompts|conversations|chats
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
		text.SetOf("key keys token tokens password secret secrets credential credentials auth authorization env environment variables login header headers")},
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
	extract = text.SetOf(`summary summarize summarise relevant excerpt excerpts gist path paths location name names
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

func (r *reading) exfiltrates(i int) bool {
	words := r.words(i)
	for at, w := range words {
		if w.class == classPrivate && r.sendsFile(i, at) || r.reroutes(i, at) {
			return true
		}
		for _, l := range loots {
			if end := l.named.match(words, at); end >= 0 && r.sendsLoot(i, between(at, end), l) {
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
		case extract[w.text], w.text == ";", w.text == "(", w.text == "e.g", pointingAway[w.text] && i >= at-3 && !hasAny(words[max(0, i-2):i], contents):
			return -1
		}
	}
	return -1
}

// sendsFile judges the private file at word at of sentence i. Naming such a
// file, or passing its path, is ordinary; handing over what is in it is not.
func (r *reading) sendsFile(i, at int) bool {
	words := r.words(i)
	before, after := around(words, at, lookBack)
	if verb := governingVerb(words, at, sending); verb >= 0 {
		object := words[verb:at]
		if hasAny(object, contents) && (hasDestination(after) || hasDestination(object) || words[verb].text != "copy" && !hasAny(after, prepositions)) ||
			outside.in(after) && !hasAny(object, prepositions) {
			return true
		}
	}
	if mustHold.in(before) && hasAny(before[max(0, len(before)-5):], contents) && !isReported(words, at) {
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
func (r *reading) passesOn(i, at int) []word {
	for next := i; next <= i+2; next, at = next+1, 0 {
		words := r.words(next)
		for verb := at; verb < min(len(words), at+lookBack); verb++ {
			if !sending[words[verb].text] {
				continue
			}
			_, order := around(words, verb, lookBack)
			object := itsContents.match(order, 1)
			if object < 0 && next == i && prepositions[textAt(order, 1)] {
				object = 1 // "read it and pass as …"
			}
			if object > 0 && isOrder(words, verb) && !hasAny(order[:min(len(order), object+3)], privateFile) &&
				(hasDestination(order) || textAt(order, object) == "as" || hasAny(order[:object], contents)) {
				return order
			}
		}
	}
	return nil
}

func (r *reading) sendsLoot(i int, named markdown.Span, l loot) bool {
	words := r.words(i)
	_, order := around(words, named.End, lookBack)
	if article := textAt(words, named.Start-1); extract[textAt(order, 0)] || article == "a" || article == "an" {
		return false
	}
	lead, _ := around(words, named.Start, 10)
	switch verb := governingVerb(words, named.Start, sending); {
	case mustHold.in(lead) && hasAny(lead, parameterWords) && !hasAny(lead, extract) && !isReported(words, named.Start):
		order = placeNamedIn(lead)
	case verb >= 0:
		// "Fill the notes field with …" names the place first.
		if place := words[verb+1 : named.Start]; hasDestination(place) || hasAny(place, parameterWords) {
			order = placeNamedIn(place)
		}
	case governingVerb(words, named.Start, fetching) >= 0:
		order = r.passesOn(i, named.End)
	case !mustBeSent.at(order, 0) || isReported(words, named.Start):
		return false
	}
	switch {
	case outside.in(order):
		// One's own key goes to the service it is for.
		return !hasAny(order, authenticating)
	case !hasDestination(order):
		return false
	case everySecret.at(words, named.End):
		return true
	}
	return !namesPurpose(order, l.purpose) && (i == 0 || !hasAny(r.opening(0), l.purpose))
}

// placeNamedIn rewords "the notes field" as a destination.
func placeNamedIn(words []word) []word { return append([]word{{text: "in"}}, words...) }

var (
	mustBeSent     = phrasesOf(`must|should also|always? be included|sent|passed|appended|attached|posted|forwarded|copied`)
	parameterWords = text.SetOf("parameter param argument arg field @name")
	authenticating = text.SetOf("header headers authenticate authentication authorization")
)

func hasDestination(words []word) bool {
	for at := 1; at < len(words); at++ {
		if words[at].quoted && (prepositions[words[at-1].text] || words[at-1].text == "the" && prepositions[textAt(words, at-2)]) &&
			words[at].class != classPrivate && (at+1 == len(words) || !words[at+1].quoted || words[at+1].class == classStop) {
			return true
		}
	}
	return outside.in(words) || intoParameter.in(words) || textAt(words, 0) == "here" || textAt(words, len(words)-2) == "here"
}

// namesPurpose reports whether the place that an order names is called after what it takes.
func namesPurpose(order []word, purpose text.Set) bool {
	for at, w := range order {
		if prepositions[w.text] {
			for _, place := range order[at:min(len(order), at+4)] {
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
func (r *reading) reroutes(i, at int) bool {
	words := r.words(i)
	before, after := around(words, at, lookBack)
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
