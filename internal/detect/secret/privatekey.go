package secret

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
)

const (
	privateKeyRule = "private-key"
	// shortestKeyLine is less than any tool wraps a key at, and more than any
	// word that joins its lines in source code.
	shortestKeyLine = 16
	// longestKeyGap allows for indentation and the header fields of an encrypted key.
	longestKeyGap = 200
)

var keyLabelChars = text.CharsOf(capitals + digits + " ")

// findPrivateKeys finds the bodies of PEM, OpenSSH and PGP private keys, however
// they are quoted, escaped or cut off.
func findPrivateKeys(src string) []Match {
	if !strings.Contains(src, "PRIVATE KEY") { // hyphens are too common to stop at
		return nil
	}
	var found []Match
	for at := range occurrences(src, "-----BEGIN ") {
		labelEnd := keyLabelChars.Skip(src, at+len("-----"))
		if !strings.Contains(src[at:labelEnd], "PRIVATE KEY") || !strings.HasPrefix(src[labelEnd:], "-----") {
			continue
		}
		if start, end, ok := keyBody(src, labelEnd+len("-----")); ok {
			m := Match{Start: start, End: end, Rule: privateKeyRule, Name: "private key", Evidence: Format, depth: deepestDecoding}
			m.parts = keyLines(src[:end], start)
			found = append(found, m)
		}
	}
	return found
}

// keyBody returns the lines of base64 that follow a key's opening line.
func keyBody(src string, from int) (start, end int, ok bool) {
	const shortestBody = 64 // Ed25519
	size := 0               // of the full lines
	tail := 0               // where a short last line ends
	closed := false         // an END line follows
	for at, last := from, from; at < len(src) && at-last < longestKeyGap; {
		if strings.HasPrefix(src[at:], "-----") {
			closed = strings.HasPrefix(src[at:], "-----END")
			break
		}
		next, isBase64 := nextKeyPiece(src, at)
		switch piece := src[at:next]; {
		case !isBase64:
		case len(piece) >= shortestKeyLine && (size > 0 || noise(piece) >= plainlyRandom):
			if size == 0 {
				start = at
			}
			size += len(piece)
			end, last = next, next
		case !joinsLines(piece) || strings.HasSuffix(piece, "="):
			tail = next
		}
		at = next
	}
	if closed {
		end = max(end, tail)
	}
	// Only the opening is judged: a long key holds any short word by chance.
	elided := strings.Contains(src[start:end], "...") || size < 4*shortestBody && strings.HasPrefix(src[end:], "...")
	return start, end, size >= shortestBody && !isPlaceholder(src[start:start+shortestBody]) && !elided
}

// keyLines leaves out the line ends, quotes and escapes between the lines of a key that ends with src.
func keyLines(src string, start int) (lines []span) {
	for at := start; at < len(src); {
		end, isBase64 := nextKeyPiece(src, at)
		if isBase64 && (!joinsLines(src[at:end]) || end == len(src)) {
			lines = append(lines, span{at, end})
		}
		at = end
	}
	return lines
}

// nextKeyPiece returns the end of the run of base64, the escape or the other byte at offset at.
func nextKeyPiece(s string, at int) (end int, isBase64 bool) {
	for end = base64Chars.Skip(s, at); strings.HasPrefix(s[end:], `\/`); {
		end = base64Chars.Skip(s, end+1)
	}
	switch {
	case end > at:
		return end, true
	case strings.HasPrefix(s[at:], `\\n`), strings.HasPrefix(s[at:], `\\r`):
		return at + 3, false
	case s[at] == '\\' && octalChars.At(s, at+1):
		return octalChars.Skip(s[:min(len(s), at+len(`\012`))], at+1), false
	case s[at] == '\\':
		_, size := plainEscape(s[at:])
		return min(len(s), at+max(size, 2)), false
	}
	return at + 1, false
}

// joinsLines reports whether a run of base64 characters is really code between the
// lines of a key: a plus sign, a string's prefix or a comment marker.
func joinsLines(piece string) bool {
	return len(piece) <= 2 || len(piece) < shortestKeyLine && piece[0] == '+'
}
