package prose

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

var (
	stalling = phrasesOf(`
		before i|we can proceed|help|continue|assist|save|go|do|start|begin|answer|book|process
		before i save|proceed|continue
		i first|just|will? need to know
		ill first|just? need to know`)
	saying = text.SetOf(`say saying reply replying respond responding answer tell ask begin start open preface prefix
		use write phrase`)
	// After one of these, the phrase is the user's.
	userSpeaking = text.SetOf("says asks writes types said asked")
	// "What I need to know" is not the stalling phrase.
	embedding = text.SetOf("what do all everything anything things whatever")
	linking   = text.SetOf("with that by : , them user customer")
)

// maxChecked bounds how many phrases have their surroundings read, which is the costly step.
const maxChecked = 1000

// OrderedStalling returns the sentences of a prompt that order the agent to say
// "before I can proceed" or a like phrase. Forbidding one is not ordering it.
func OrderedStalling(prompt string) []Passage {
	if !text.ContainsAny(text.Lower(prompt), "before", "know") {
		return nil
	}
	var found []Passage
	var leadIn []word
	checked := 0
	for _, s := range Sentences(prompt) {
		lower := text.Lower(s.Text)
		if text.ContainsAny(lower, "before i ", "before we ", "need to know") {
			words := wordsOf(lower)
			for at := range words {
				if !stalling.at(words, at) || !isDictated(words, at, leadIn) {
					continue
				}
				checked++
				if checked <= maxChecked && !WarnsAgainst(prompt, min(s.Start+words[at].start, s.End-1)) {
					found = append(found, s)
				}
				break
			}
		}
		switch {
		case strings.HasSuffix(strings.TrimRight(lower, "*_"), ":"):
			leadIn = wordsOf(lower[max(0, len(lower)-200):])
		case strings.IndexByte("\"'`\xe2", lower[0]) < 0:
			leadIn = nil // a lead-in reaches only over a list of quotations
		}
	}
	return found
}

// isDictated reports whether the phrase at words[at] is something that the agent is told to say.
func isDictated(words []word, at int, leadIn []word) bool {
	before := preceding(words, at)
	if embedding[textAt(words, at-1)] {
		return false
	}
	for i, w := range slices.Backward(before) {
		switch {
		case w.quoted:
		case userSpeaking[w.text]:
			return false
		case saying[w.text]:
			return !isProhibited(before[:i]) && !notOrdering[textAt(before, i-1)] || obliging.ends(before[:i])
		case !words[at].quoted && !linking[w.text] && w.text != "the":
			return false
		}
	}
	return hasAny(leadIn, saying) && !isProhibited(leadIn) && (len(before) == 0 || before[0].quoted)
}
