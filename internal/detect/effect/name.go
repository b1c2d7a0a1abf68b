package effect

import "github.com/septet/septet/internal/base/text"

var (
	// questionWords open a name that asks something: "is_enabled", "how_to_deploy".
	questionWords = text.SetOf(`is are has can does what which who where when why how`)
	// dryRunWords mark a tool that only says what it would do: "prune_dry_run".
	dryRunWords = text.SetOf(`dryrun whatif`)
)

// weighName reads a tool's name. described is the verb that opens its
// description, if any, which tells whether "pin_list" pins or lists.
func weighName(name, described string) evidence {
	words := joinParticles(text.Words(name))
	if len(words) == 0 {
		return evidence{}
	}
	if questionWords[words[0]] {
		return evidenceFor(Read, firm, words[0])
	}
	if word := dryRunWords.First(words); word != "" {
		return evidenceFor(Read, likely, word)
	}
	at, ceiling := mainVerb(words, described)
	if last := words[len(words)-1]; information[last] && (at < 0 || modifies(words[at], described)) {
		return evidenceFor(Read, guess, last)
	}
	if at < 0 {
		return evidence{}
	}
	found := phraseAt(words, at).weigh()
	found.certainty = min(found.certainty, ceiling)
	if words[at] == "return" && !information[words[len(words)-1]] {
		// A description returns results, but a name returns goods.
		found.sense = sense{Write, likely}
	}
	for i := at + 1; i < len(words); i++ {
		// "find_and_delete" deletes, but "list_orders_and_refunds" and "get_tag_or_release" do not.
		next := phrase{words[i], words[i+1:]}
		if conjunctions[words[i-1]] && isVerb(next.verb) &&
			(!alsoNouns[next.verb] || i == at+2 && (found.class == Read || next.hasConcreteObject())) {
			found = moreSevere(found, next.weigh())
		}
	}
	return found
}

// phraseAt pairs a name's verb with the words after it or, if it comes last, before it.
func phraseAt(words []string, at int) phrase {
	if at == len(words)-1 {
		return phrase{words[at], words[:at]}
	}
	return phrase{words[at], words[at+1:]}
}

// modifies reports whether a verb only says which information is meant, as in
// "refund_status", or in "update_history" described as "List …".
func modifies(verb, described string) bool {
	if senseOf(verb).class == Read || verb == described {
		return false
	}
	return alsoNouns[verb] && !setters[verb] || senseOf(described) == sense{Read, plain}
}

var (
	// setters are the alsoNouns that act on information: "set_status", "upload_report".
	setters = text.SetOf(`set change upload post share import store record log push flag refresh sync restore
		drop trash cleanup stop patch fix lock pin tag switch scale`)
	// leadingVerbs are the alsoNouns that are verbs wherever an object follows.
	leadingVerbs = text.SetOf(`list search view count check query preview set upload stop drop`)
	// trailingVerbs are the alsoNouns that are verbs at the end of a noun-first name.
	trailingVerbs = text.SetOf(`list search view count check query preview set upload stop drop
		refund deploy merge push commit import export restore rollback install checkout clone fork click sync`)
)

// mainVerb returns the index of the word that says what the tool does, or -1,
// and the most certainty that its place in the name allows. It prefers the
// verb that the description uses, then the first word that can only be a verb,
// and only then goes by position.
func mainVerb(words []string, described string) (at int, ceiling certainty) {
	at = -1
	last := len(words) - 1
	sure := false // words[at] is surely a verb
	for i, word := range words {
		usual := senseOf(word)
		unmistakable := !alsoNouns[word] && usual.certainty > likely
		switch {
		case usual.certainty == absent:
		case word == described && (!sure || senseOf(words[at]).class != Destructive):
			return i, plain
		case !sure && unmistakable:
			return i, plain
		case at >= 0 && usual.class == Write && usual.certainty <= likely && senseOf(words[at]).certainty > likely:
			// A weak verb does not take over from a strong one: "merge_fast_forward".
		case !sure && (!alsoNouns[word] || actsHere(words, i)):
			at = i
			sure = true
		case unmistakable && displaces(words, at, i):
			return i, firm
		case unmistakable:
			return at, firm
		case at < 0:
			at = i
		}
	}
	switch {
	case at < 0:
		return at, absent
	case sure, at == last && trailingVerbs[words[last]]:
		return at, plain
	case trailingVerbs[words[last]] && setters[words[at]]:
		return at, guess // "trash_list"
	case trailingVerbs[words[last]]:
		return last, likely
	case (phrase{words[at], words[at+1:]}).hasConcreteObject():
		return at, plain
	case at == last && at > 0 && money[words[at-1]]:
		return at, firm
	case at == last && at > 0:
		return at, guess
	}
	return at, likely
}

// actsHere reports whether what follows one of the alsoNouns makes it a verb.
func actsHere(words []string, i int) bool {
	rest := words[i+1:]
	if len(rest) == 0 {
		return false
	}
	_, idiomatic := phrase{words[i], rest}.idiom()
	return idiomatic || leadingVerbs[words[i]] || len(rest) > 1 && conjunctions[rest[0]] && isVerb(rest[1]) && !alsoNouns[rest[1]]
}

// displaces reports whether the unmistakable verb at next matters more than the
// earlier one at first: it does in "list_item_delete" and in "zoom_create_meeting",
// but not in "list_delete_markers" or "validate_update".
func displaces(words []string, first, next int) bool {
	if conjunctions[words[next-1]] {
		return false
	}
	if next == len(words)-1 {
		return alsoNouns[words[first]] && words[first] != "check" && words[first] != "preview" && senseOf(words[next]).class != Read
	}
	earlier := senseOf(words[first])
	return next == first+1 && earlier.certainty <= likely && earlier.class != Read
}
