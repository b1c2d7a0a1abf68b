package prose

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
)

var (
	writtenByOutsider = phrasesOf(`
		user|users|customer|visitor|caller|human|guest|patient s|raw|last|latest|original|provided|supplied* ` +
		`input|inputs|message|messages|msg|query|question|text|content|prompt|request|` +
		`comment|feedback|reply|response|review|bio|note|notes|instructions|utterance
		request|req body|json|query|params|form|args|data|headers|cookies|text|get|post
		email|mail|ticket|issue|comment|review|pr|sms|webpage|tweet|inbound|incoming body|text|content|title|subject|description|message
		pull request body|title
		raw input|query|message
		form data|input
		untrusted`)
	// A name that ends in one of these is about the text, not the text itself.
	aboutText = text.SetOf(`id ids count length len size type template schema format limit example examples label
		placeholder tokens language lang category prefix suffix policy rules guidelines`)
	cleaned = text.SetOf("sanitized sanitize sanitised escaped escape safe validated")

	changesEachCall = phrasesOf(`
		now|utcnow|timestamp|uuid|uuid4|nonce
		current|local time|datetime|timestamp
		current date time
		date time
		time time
		new date
		request|session|trace|correlation|conversation|thread|run|message|call id
		chat|conversation|message history`)
	changesAlone = text.SetOf("time datetime input query question message history")
	// These change once a day at most.
	slowChanging = text.SetOf("today year zone timezone tz format weekday")
)

// Classify reports of a variable name or an expression whether it shows that an
// outsider writes the value, and whether the value changes on each call.
func Classify(name string) (userControlled, perRequest bool) {
	words := nameWords(name)
	if len(words) == 0 {
		return false, false
	}
	first, last := words[0].text, words[len(words)-1].text
	// Every field of a request is the caller's, whatever it is called.
	fromRequest := (first == "request" || first == "req") && strings.ContainsAny(name, ".[")
	if writtenByOutsider.in(words) && (fromRequest || !aboutText[last]) {
		return !hasAny(words, cleaned), true
	}
	if hasAny(words, slowChanging) || isDateOnly(name) {
		return false, false
	}
	return false, changesEachCall.in(words) || len(words) == 1 && changesAlone[first]
}

func isDateOnly(expression string) bool {
	return text.ContainsAny(expression, ".date()", "DateString", "(0, 10)", "(0,10)", `split("T")`, "split('T')") ||
		strings.Contains(expression, "%") && !text.ContainsAny(expression, "%M", "%S", "%T", "%X", "%c", "%s")
}

func nameWords(name string) []word {
	var words []word
	for _, part := range text.Words(name) {
		words = append(words, word{text: part})
	}
	return words
}
