package effect

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// description is what a tool's own prose says about its effect.
type description struct {
	verb     string   // the verb it opens with
	action   evidence // what it opens by saying that the tool does
	harmless string   // words that promise no change
	warning  string   // words that warn of loss
}

func readDescription(prose string) description {
	prose = text.Lower(prose)
	opening, rest := cutSentence(prose)
	var d description
	d.verb, d.action = weighSentence(tokens(opening))
	if d.verb == "" {
		// The opening may have been a title.
		second, _ := cutSentence(rest)
		d.verb, d.action = weighSentence(tokens(second))
		d.action.certainty = min(d.action.certainty, likely)
	}
	if admitted := admittedLoss(prose); admitted.certainty != absent {
		d.action = moreSevere(d.action, admitted)
	}
	d.harmless = assurance(d.verb, opening, prose)
	d.warning = firstUnnegated(prose, warnings)
	return d
}

var (
	determiners = text.SetOf(`a an the all any every each it them its their this these those`)
	negations   = text.SetOf(`not no never without nor non nothing cannot t instead avoid prevent prevents`)
)

// weighSentence returns the opening verb, and the most severe sense of that verb and those joined to it.
func weighSentence(words []string) (string, evidence) {
	at, verb := leadingVerb(words)
	if at < 0 {
		return "", evidence{}
	}
	opening := phrase{verb, words[at+1:]}
	found := opening.weighInProse()
	if found.class != Read && !opensAsVerb(words[at], opening) {
		if information[opening.head()] {
			return "", evidenceFor(Read, guess, opening.head())
		}
		return "", evidence{}
	}
	return verb, withLaterVerbs(found, words, at, verb)
}

// withLaterVerbs raises what the verb at words[at] suggests, for the later verbs that also say what the tool does.
func withLaterVerbs(found evidence, words []string, at int, verb string) evidence {
	// What follows "manage" or "perform" lists the things the tool can do.
	isGeneral := generalVerbs[verb] || found.class == Write && slices.Contains(words, "operations")
	inSeries := true // only verbs so far: "create, update or delete"
	for i := at + 1; i < len(words) && !negations[words[i]]; i++ {
		if conjunctions[words[i]] || words[i] == comma || isAdverb(words[i]) {
			continue
		}
		next := baseVerb(words[i])
		if isGeneral {
			next = anyForm(words[i])
		}
		inSeries = inSeries && next != "" && isJoined(words, i)
		if next == "" {
			// A clause about the object is no longer about the tool: "jobs that copy and delete the files".
			if relatives[words[i]] || found.class == Read && words[i] == "to" {
				break
			}
			continue
		}
		other := phrase{next, words[i+1:]}.weighInProse()
		takesObject := i+1 < len(words) && determiners[words[i+1]]
		switch {
		case inSeries && (other.certainty > likely || !alsoNouns[next]),
			isJoined(words, i) && takesObject && (other.certainty > likely || found.class != Read):
			found = moreSevere(found, other)
		case isGeneral && !alsoNouns[next] && other.certainty > likely:
			other.certainty = firm
			found = moreSevere(found, other)
		}
	}
	return found
}

var (
	generalVerbs    = text.SetOf(`manage perform operate handle control interact trigger`)
	figurativeVerbs = text.SetOf(`create write add send set submit post`)
	afterNouns      = text.SetOf(`of by in for about per that which made`)
	relatives       = text.SetOf(`that which who whether how what when if before`)
)

// opensAsVerb tells a sentence from a title such as "Updates in this release" or "Refund rules".
func opensAsVerb(word string, p phrase) bool {
	if len(p.object) == 0 || determiners[p.object[0]] {
		return true
	}
	if word != p.verb && afterNouns[p.object[0]] {
		return false
	}
	return !alsoNouns[p.verb] || setters[p.verb] || !information[p.object[0]]
}

// weighInProse also marks the verbs that prose uses for work that changes
// nothing: a search "sends a query" and "creates a list" of results.
func (p phrase) weighInProse() evidence {
	found := p.weigh()
	found.figurative = found.class == Write && figurativeVerbs[p.verb] && !makesSomething(p)
	if found.figurative {
		found.certainty = min(found.certainty, firm)
	}
	return found
}

// makesSomething reports whether the object outlasts the call. It leaves out a bare "message", which is also what one sends to a model.
func makesSomething(p phrase) bool {
	return p.head() != "message" && (p.hasConcreteObject() || messages[p.head()] || slices.Contains(p.directObject(), "new"))
}

// isJoined reports whether words[i] follows a conjunction or a comma, adverbs aside.
func isJoined(words []string, i int) bool {
	if i > 1 && strings.HasSuffix(words[i-1], "ly") {
		i--
	}
	return conjunctions[words[i-1]] || words[i-1] == comma
}

// admittedLoss finds a sentence, however late, that says the tool destroys
// something: "Also deletes the original."
func admittedLoss(prose string) evidence {
	if !text.ContainsAny(prose, "deletes ", "erases ", "wipes ", "purges ", "destroys ") {
		return evidence{}
	}
	for prose != "" {
		var sentence string
		sentence, prose = cutSentence(prose)
		words := tokens(sentence)
		at, verb := leadingVerb(words)
		if at < 0 || words[at] != verb+"s" || at+1 == len(words) {
			continue
		}
		found := phrase{verb, words[at+1:]}.weigh()
		isSentence := determiners[words[at+1]] || at > 0 && words[at-1] == "permanently"
		if found.sense == (sense{Destructive, plain}) && isSentence {
			return found
		}
	}
	return evidence{}
}

var (
	harmlessOpenings   = []string{"read-only", "read only", "readonly", "select query", "select statement"}
	harmlessStatements = []string{
		"is read-only", "a read-only tool", "a read-only operation", ". read-only", "no side effects", "makes no changes",
		"not modify any", "not change anything", "without modifying any", "without making any changes", "only select ",
	}
	warnings = []string{
		"cannot be undone", "can't be undone", "irreversibl", "permanently delete", "permanently remove", "permanently lost",
		"data loss", "is destructive", "a destructive",
	}
)

// assurance returns the words with which prose promises, without conditions, that nothing changes.
func assurance(verb, opening, prose string) string {
	found := firstUnnegated(prose, harmlessStatements)
	// One runs "a read-only query", but one also mounts "a read-only volume".
	if found == "" && (verb == "" || runningVerbs[verb] || verb == "perform") {
		found = firstUnnegated(opening, harmlessOpenings)
	}
	if found != "" && text.ContainsAny(prose, "unless", "read-only by default", "dry run", "dry_run", "or write", "read-write") {
		return ""
	}
	return found
}

// firstUnnegated returns the first of the phrases that prose asserts, as whole
// words. "To permanently delete it, use …" asserts nothing about this tool.
func firstUnnegated(prose string, phrases []string) string {
	for _, phrase := range phrases {
		start := strings.Index(prose, phrase)
		if start < 0 {
			continue
		}
		before := prose[max(0, start-24):start]
		if strings.HasSuffix(before, "to ") || negations.Any(text.Words(before[strings.LastIndexByte(before, '.')+1:])) {
			continue
		}
		end := start + len(strings.TrimRight(phrase, " "))
		for end < len(prose) && wordChars[prose[end]] {
			end++
		}
		return strings.TrimLeft(prose[start:end], ". ")
	}
	return ""
}
