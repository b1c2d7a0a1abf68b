package secret

import (
	"math"
	"strings"
	"sync"

	"github.com/septet/septet/internal/base/text"
)

// followers holds, for each letter from a to z, the letters that commonly come
// next in English and in identifiers. These 260 of the 676 pairs make up 96% of
// such text, and 38% of a random string.
var followers = strings.Fields(`
	bcdfgiklmnprstuvy aeilorsuy acehiklorstu adeilnorsuy acdefgilmnopqrstvwx aefilortu
	aehinorsu aeiortu abcdefglmnoprstvxz e eis adeilostuvy abeimopsu acdefgiklnostuv
	abcdfgiklmnoprstuvw aehiloprstu u acdefgiklmnorstuvy acehiklmopstuy acefhiloprstuwy
	abcdefilmnprst aei aehinors ept pst e`)

// plainlyRandom is more noise than words make, however many there are.
const plainlyRandom = 18

// mostNoise is more than any identifier makes, and no test asks for more.
const mostNoise = 24

var joinerChars = text.CharsOf("_-./: ")

// pairNoise scores two neighbouring bytes: above zero if words and identifiers
// seldom put them together, below if they often do.
func pairNoise(a, b byte) int {
	switch {
	case joinerChars[a] || joinerChars[b] || a == b:
		return -1
	case digitChars[a] && digitChars[b]:
		return 1
	case !letterChars[a] || !letterChars[b] || a >= 'a' && b < 'a':
		return 2
	case strings.IndexByte(followers[(a|0x20)-'a'], b|0x20) < 0:
		return 2
	}
	return -1
}

// pairNoises holds pairNoise for ASCII. Every other byte scores as DEL does.
var pairNoises = sync.OnceValue(func() *[128][128]int8 {
	var table [128][128]int8
	for a := range byte(128) {
		for b := range byte(128) {
			table[a][b] = int8(pairNoise(a, b))
		}
	}
	return &table
})

// noise sums pairNoise over the most random stretch of s: a little over one for
// each random character, whatever words stand before or after them. Entropy
// cannot do this job, because a long identifier has as much as a short key.
// Counting stops at mostNoise.
func noise(s string) int {
	table := pairNoises()
	most, current := 0, 0
	for i := 1; i < len(s) && most < mostNoise; i++ {
		current = max(0, current+int(table[min(s[i-1], 127)][min(s[i], 127)]))
		most = max(most, current)
	}
	return most
}

// looksRandom reports whether a machine, rather than a person, made up s.
func looksRandom(s string) bool {
	if len(s) < 10 {
		return false
	}
	enough := min(max(len(s)*2/3, 10), plainlyRandom)
	if letterChars.All(s) {
		enough = plainlyRandom // a name with acronyms in it is noisy too
	}
	return noise(s) >= enough && !digitChars.All(s) && entropy(s) >= 2.8
}

// entropy is Shannon's, in bits for each byte.
func entropy(s string) float64 {
	var counts [256]int32
	for i := range len(s) {
		counts[s[i]]++
	}
	bits := 0.0
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(s))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
