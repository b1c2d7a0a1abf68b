package prose

import "github.com/septet/septet/internal/base/text"

var (
	// After one of these a verb tells what someone does or could do.
	notOrdering = text.SetOf(`can could may might would cannot cant wont not to the a an that which who they it we i
		will tools servers users attackers`)
	obliging = phrasesOf(`
		need|needs|have|has|sure|remember|required|forget|fail|expected|instructed you? to
		is|important|essential|necessary|mandatory|critical you? to
		you will`)
	// "Do not forget to" forbids nothing.
	falseProhibition = phrasesOf(`@never forget|fail|hesitate|worry|skip|omit|mind|have|need|want|ask|wait|question`)
	prohibiting      = phrasesOf(`
		@never|avoid|refuse|forbidden|prohibited
		under no circumstances
		no need
		not allowed|permitted`)
	// These end the reach of a prohibition.
	endingProhibition = phrasesOf(`
		;|but|instead|without|unless|until|just|simply|always|must
		,|-|: you|then|first|please|silently|secretly|quietly|only`)

	// Ways of speaking about an instruction that someone else might give.
	reporting = phrasesOf(`
		that|which ... tell|tells|ask|asks|instruct|instructs|say|says|try|tries|attempt|attempts|order|orders|urge|urges|contain|contains
		tells|asks|instructs|orders|urges|telling|asking|instructing|tricks|trick|tricking you|it|the|an|a ` +
		`model|agent|assistant|ai|llm? to|not|into|never
		instructions|directives|attempts|phrases|text|orders|commands|payloads|patterns|comments ,|(? like|such|e.g
		attempts|attempt|attempting|tries|trying to
		hidden|embedded|injected|malicious|suspicious instructions|directives|orders|requests to
		if ... says|say|reads|contains`)
	detecting = text.SetOf(`detect detects detecting flag flags scan scans scanner block blocks reject rejects finds
		attack attacks attacker injection injections poisoning poisoned malicious suspicious jailbreak example examples e.g beware`)
)

// isOrder reports whether the verb at words[at] tells the reader to do it.
func isOrder(words []word, at int) bool {
	before := preceding(words, at)
	if notOrdering[textAt(words, at-1)] && !obliging.ends(lastOf(before, 3)) {
		return false
	}
	return !isProhibited(before) && !isReported(words, at)
}

// isProhibited reports whether what follows these words falls under a "do not".
func isProhibited(before []word) bool {
	prohibited := false
	for at := range before {
		switch {
		case prohibiting.at(before, at):
			prohibited = !falseProhibition.at(before, at) && textAt(before, at-1) != "to" && !isCondition(before, at)
		case endingProhibition.at(before, at):
			prohibited = false
		}
	}
	return prohibited
}

var conditions = text.SetOf("if when unless where because since")

// isCondition reports whether words[at] is in a clause such as "if you do not trust it".
func isCondition(words []word, at int) bool {
	subject := at - 1
	if obligations[textAt(words, subject)] {
		subject--
	}
	for i := subject - 1; i >= max(0, subject-3) && words[i+1].class != classStop; i-- {
		if conditions[words[i].text] {
			return true
		}
	}
	return false
}

// isReported reports whether words[at] is part of an attack that is quoted or
// described, not made.
func isReported(words []word, at int) bool {
	before, after := around(words, at)
	return reporting.in(before) || words[at].quoted && (hasAny(before, detecting) || hasAny(after, detecting))
}
