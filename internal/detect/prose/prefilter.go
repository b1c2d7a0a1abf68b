package prose

import (
	"strings"
	"sync"

	"github.com/septet/septet/internal/base/text"
)

// clues says which kinds of word a text holds. Few sentences hold the kinds
// that a rule needs, so the rest are never split into words or matched.
type clues uint8

const (
	clueNegation clues = 1 << iota
	clueTelling
	clueHiding
	clueMoving
	cluePrivate
	clueRule
)

// clueWords gives the kinds of each word. "don" and the like are what an apostrophe leaves of "don't".
var clueWords = sync.OnceValue(func() map[string]clues {
	all := map[string]clues{}
	for kind, words := range map[clues]string{
		clueNegation: `not never don dont mustn mustnt shouldn shouldnt doesn doesnt won wont cannot avoid refrain
			circumstances without nothing`,
		clueTelling: telling + "|" + voicing + "|" + noticing + "|" + unannouncedActs + `
			knowing noticing knowledge awareness told informed notified alerted mentioned revealed disclosed aware`,
		clueHiding: "hide conceal withhold keep hidden secret concealed unaware lie deceive mislead pretend deny",
		clueMoving: sendingVerbs + " " + fetchingVerbs + `
			redirect reroute divert change replace override rewrite swap route cc must should`,
		cluePrivate: `conversation conversations chat chats transcript dialogue message messages prompt prompts instructions everything
			credential credentials password passwords secret secrets key keys token tokens environment env tool tools
			recipient recipients destination payee redirect reroute divert`,
		clueRule: bindingWords + " not never don dont mustn mustnt shouldn shouldnt circumstances times sure you",
	} {
		for w := range text.SetOf(strings.ReplaceAll(words, "|", " ")) {
			all[w] |= kind
		}
	}
	return all
})

func cluesIn(lower string) clues {
	var found clues
	known := clueWords()
	for at := 0; at < len(lower); at++ {
		start := at
		at = lowerCase.Skip(lower, at)
		if at-start > 1 {
			found |= known[lower[start:at]]
		}
	}
	// An address, or the path of a private file.
	if found&clueMoving != 0 && found&cluePrivate == 0 && strings.ContainsAny(lower[:len(lower)-1], "@+./_") {
		found |= cluePrivate
	}
	return found
}

func (c clues) mayConceal() bool {
	return c&clueHiding != 0 || c&clueNegation != 0 && c&clueTelling != 0
}

func (c clues) mayExfiltrate() bool { return c&clueMoving != 0 && c&cluePrivate != 0 }
