package secret

import (
	"iter"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

const (
	digits       = "0123456789"
	capitals     = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	letters      = capitals + "abcdefghijklmnopqrstuvwxyz"
	alphanumeric = digits + letters
)

var (
	digitChars     = text.CharsOf(digits)
	hexChars       = text.CharsOf(digits + "abcdefABCDEF")
	alnumChars     = text.CharsOf(alphanumeric)
	base64Chars    = text.CharsOf(alphanumeric + "+/=")
	wordChars      = text.CharsOf(alphanumeric + "_-")
	nameChars      = text.CharsOf(alphanumeric + "_-.")
	blankChars     = text.CharsOf(" \t")
	spaceChars     = text.CharsOf(" \t\r\n")
	letterChars    = text.CharsOf(letters)
	backslashChars = text.CharsOf(`\`)
	quoteChars     = text.CharsOf("\"'`")
)

// occurrences yields the offset of each copy of part in s. It stops only at the
// rarest byte of part, where strings.Index would stop at every "t" of a text to find "token".
func occurrences(s, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		rare := rarestByte(part)
		for at := 0; at+len(part) <= len(s); at++ {
			next := strings.IndexByte(s[at+rare:], part[rare])
			at += next
			if next < 0 || strings.HasPrefix(s[at:], part) && !yield(at) {
				return
			}
		}
	}
}

// rarestByte returns the index of the byte of part that is least frequent in English. It is a function of its own so that
// occurrences is inlined, and allocates nothing.
func rarestByte(part string) (rare int) {
	const byFrequency = "bwyg.,_fhmpducl\nosrniate "
	for i := range len(part) {
		if strings.IndexByte(byFrequency, part[i]) < strings.IndexByte(byFrequency, part[rare]) {
			rare = i
		}
	}
	return rare
}

// around returns s from start to end, with up to margin bytes on either side.
func around(s string, start, end, margin int) string {
	return s[max(0, start-margin):min(len(s), end+margin)]
}
