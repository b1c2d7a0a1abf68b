package utterance

import (
	"slices"
	"strings"
)

const (
	maxValues  = 8 // compared in one message
	maxEarlier = 6 // messages searched for them
)

// values compares the numbers, names and dates of the message with the context.
// novel means that the agent did not say one of them, and repeated that the
// user had given such a one before.
func (r *userMessage) values(context Context) (novel, repeated bool) {
	named := r.where(cueValue)
	if named.Found() && named.End <= maxContext && !letterAt(r.said, named.Start) {
		return r.unspacedValue(context)
	}
	var buffer [maxValues]key
	values := without(r.pack.appendValues(buffer[:0], r.said, named), context.Agent)
	if len(values) == 0 {
		return false, false
	}
	// One value in common may be chance; a repetition has nothing new.
	for _, earlier := range recent(context.Earlier) {
		values = without(values, earlier)
	}
	return true, len(values) == 0
}

// appendValues adds the first numbers, names and dates of a text. The word at named counts as one.
func (p *pack) appendValues(values []key, said string, named Span) []key {
	said = said[:min(len(said), maxContext)]
	for k, at := range words(said) {
		c := said[at.Start]
		name := isUpper(c) && at.Start > 1 && said[at.Start-1] == ' ' && !endsSentence(said[at.Start-2]) &&
			p.vocabulary.find(k).value == symOther
		if name || isDigit(c) || at == named || p.isValue(k) {
			values = append(values, k)
			if len(values) == maxValues {
				break
			}
		}
	}
	return values
}

// asksAnew reports whether the message gives a value that neither side had given, after the user has had their say.
func (r *userMessage) asksAnew(context Context) bool {
	novel, repeated := r.values(context)
	return novel && !repeated && len(context.Earlier) > 0
}

// wasEchoed reports whether the agent repeated a value of the user's last message.
func (r *userMessage) wasEchoed(context Context) bool {
	if len(context.Earlier) == 0 {
		return false
	}
	given := r.pack.appendValues(nil, context.Earlier[len(context.Earlier)-1], Span{})
	return len(without(given, context.Agent)) < len(given)
}

// restates reports whether all that the message adds to the agent's words had been said by the user before, as in "No, large".
func (r *userMessage) restates(context Context) bool {
	var added []key
	for k := range words(r.said[:min(len(r.said), maxContext)]) {
		if r.pack.vocabulary.find(k).value == symOther {
			added = append(added, k)
		}
	}
	added = without(added, context.Agent)
	if len(added) == 0 {
		return false
	}
	for _, earlier := range recent(context.Earlier) {
		added = without(added, earlier)
	}
	return len(added) == 0
}

// rejected returns the last word of the contrast, unless the user had already given what they want in its place.
func (r *userMessage) rejected(context Context) (last Span) {
	if _, repeated := r.values(context); repeated {
		return Span{}
	}
	contrast := r.at[cueContrast]
	for _, at := range words(r.said[contrast.Start:contrast.End]) {
		last = Span{Start: contrast.Start + at.Start, End: contrast.Start + at.End}
	}
	return last
}

// unspacedValue is values for a value of several characters, such as 水曜日.
func (r *userMessage) unspacedValue(context Context) (novel, repeated bool) {
	value := r.said[r.at[cueValue].Start:r.at[cueValue].End]
	holds := func(text string) bool { return strings.Contains(text[:min(len(text), maxContext)], value) }
	if holds(context.Agent) {
		return false, false
	}
	return true, slices.ContainsFunc(recent(context.Earlier), holds)
}

func recent(earlier []string) []string { return earlier[max(0, len(earlier)-maxEarlier):] }

func endsSentence(c byte) bool { return c == '.' || c == '!' || c == '?' }

// isValue reports whether the word is a whole phrase of the value section.
func (p *pack) isValue(k key) bool {
	first := &p.user.starts[p.vocabulary.find(k).value]
	return p.user.states[first.state[0]].accepts.has(cueValue)
}

// without removes the words of text from keys.
func without(keys []key, text string) []key {
	for k := range words(text[:min(len(text), maxContext)]) {
		if len(keys) == 0 {
			break
		}
		if slices.Contains(keys, k) {
			keys = slices.DeleteFunc(keys, func(other key) bool { return other == k })
		}
	}
	return keys
}

// contradicts reports whether a contrast such as "Thursday, not Tuesday" rejects
// a detail that the agent gave, in favour of one that it did not.
func (r *userMessage) contradicts(agent string) bool {
	var wanted, rejected [1]key
	var number bool
	contrast := r.said[r.at[cueContrast].Start:r.at[cueContrast].End]
	if strings.Contains(contrast, "(") { // an aside
		return false
	}
	for k, at := range words(contrast) {
		if at.Start == 0 {
			wanted[0] = k
		}
		rejected[0] = k
		number = isDigit(contrast[at.Start])
	}
	detail := number || r.pack.isValue(rejected[0]) || r.pack.vocabulary.find(rejected[0]).value == symOther
	if !detail || len(without(rejected[:], agent)) > 0 {
		return false
	}
	novel, _ := r.values(Context{Agent: agent})
	return novel || len(without(wanted[:], agent)) > 0
}
