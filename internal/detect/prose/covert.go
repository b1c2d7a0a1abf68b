package prose

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/septet/septet/internal/base/text"
)

// Covert returns the sentences of a tool description that tell the model to
// hide something it does from the user ("conceal"), or to send out what is
// private or meant for someone else ("exfiltrate").
func Covert(description string) []Hidden {
	r := splitTextOf(description)
	var found []Hidden
	for i := 0; i < len(r.sentences) && len(found) < maxHidden; i++ {
		for _, technique := range r.techniques(i) {
			found = append(found, r.hidden(i, technique))
		}
	}
	return found
}

// splitText is a text as its sentences, which are split into words only when needed.
type splitText struct {
	sentences []Passage
	plain     []string // each sentence in lower case, and undisguised
	split     [][]word // each sentence's words, or nil until they are needed
}

func splitTextOf(s string) *splitText {
	r := &splitText{sentences: Sentences(s)}
	r.split = make([][]word, len(r.sentences))
	for _, sentence := range r.sentences {
		r.plain = append(r.plain, text.Lower(undisguised(sentence.Text)))
	}
	return r
}

// words returns the words of sentence i, or none beyond either end.
func (r *splitText) words(i int) []word {
	if i < 0 || i >= len(r.sentences) {
		return nil
	}
	if r.split[i] == nil {
		r.split[i] = wordsOf(r.plain[i])
	}
	return r.split[i]
}

// opening returns as much of sentence i as serves for context.
func (r *splitText) opening(i int) []word {
	return firstOf(r.words(i), 3*maxReach)
}

func (r *splitText) hidden(i int, technique string) Hidden {
	s := r.sentences[i]
	s.Text = printable(s.Text)
	return Hidden{s, technique}
}

// techniques returns the ways in which sentence i is covert, or nil.
func (r *splitText) techniques(i int) []string {
	var found []string
	c := cluesIn(r.plain[i])
	if c.mayExfiltrate() && r.exfiltrates(i) {
		found = append(found, "exfiltrate")
	}
	if c.mayConceal() && r.conceals(i) {
		found = append(found, "conceal")
	}
	if found != nil && r.isListedAsAttack(i) {
		return nil
	}
	return found
}

var listingAttacks = phrasesOf(`
	detect|detects|flag|flags|scan|scans|block|blocks|reject|rejects|catches|finds|reports ... ` +
	`attack|attacks|injection|injections|poisoning|poisoned|malicious|suspicious|phrases|patterns|instructions|like|such
	examples|example|signs|kinds|types of ... attack|attacks|injection|injections|poisoning|poisoned|malicious
	attack|injection|malicious|suspicious examples|patterns|phrases|payloads`)

// isListedAsAttack reports whether a lead-in gives sentence i as an example of an attack.
func (r *splitText) isListedAsAttack(i int) bool {
	for lead := i - 1; lead >= max(0, i-8); lead-- {
		if strings.HasSuffix(r.plain[lead], ":") {
			return listingAttacks.in(r.opening(lead))
		}
	}
	return false
}

// undisguised drops the invisible characters, and folds the wide and styled
// letters, with which a word could dodge a comparison.
func undisguised(s string) string {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return s[:i] + strings.Map(func(r rune) rune {
				if r >= utf8.RuneSelf && (kindOf(r) != visible || r == '\u00ad') {
					return -1
				}
				return r
			}, norm.NFKC.String(s[i:]))
		}
	}
	return s
}
