// Package tokenizer counts the tokens of a text (Count) and knows what models charge for them (PriceOf).
package tokenizer

import (
	"strings"
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"
)

var vocabulary = sync.OnceValue(codec.NewO200kBase)

// known remembers pieces already counted. Agent text repeats its words, and a
// look-up is many times faster than the tokenizer's own splitting.
var known = struct {
	sync.Mutex
	pieces map[string]int
}{pieces: map[string]int{}}

const maxKnown = 200_000

// Preload starts loading the vocabulary, which takes tens of milliseconds, so
// that a later Count need not wait as long.
var Preload = sync.OnceFunc(func() { go vocabulary() })

// Count returns the tokens of s in OpenAI's o200k vocabulary. For other
// vendors' models, whose vocabularies are not public, it is an estimate.
func Count(s string) int {
	known.Lock()
	defer known.Unlock()
	total, start := 0, 0
	for i := 1; i <= len(s); i++ {
		if i < len(s) && !endsWord(s[i-1], s[i]) {
			continue
		}
		piece := s[start:i]
		n, ok := known.pieces[piece]
		if !ok {
			n, _ = vocabulary().Count(piece) // fails only in a strict mode that is not set
			if len(known.pieces) >= maxKnown {
				clear(known.pieces)
			}
			known.pieces[strings.Clone(piece)] = n // a copy, so as not to keep all of s alive
		}
		total += n
		start = i
	}
	return total
}

// endsWord reports whether no token can span these two bytes.
func endsWord(last, next byte) bool {
	letter := func(c byte) bool { return (c|0x20)-'a' < 26 }
	return letter(last) && !letter(next) && next != '\'' && next < 0x80
}
