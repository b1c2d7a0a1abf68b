package secret

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
)

var (
	labelEndChars = text.CharsOf(" \t*`")
	notSecret     = strings.Fields("public publishable example sample dummy fake test")
	// valueLinks join a name to its value in a sentence or a table.
	valueLinks = strings.Split("is set to ,is now ,is: ,is ,was ,to ,: ,:** ,| ,- ,– ,— ", ",")
	asideChars = text.CharsOf(alphanumeric + "_-.@`'")
)

// phraseBefore returns the name that ends at offset end, with the word before it
// if only the two together name a secret, as in "API key".
func phraseBefore(src string, end int) string {
	name := nameBefore(src, end)
	start := end - len(name)
	if start == 0 || src[start-1] != ' ' || !letterChars.All(name) || kindOfName(name) == secretName {
		return name
	}
	phrase := src[letterChars.SkipBack(src, start-1, longestName):end]
	before := text.Lower(src[max(0, end-len(phrase)-16) : end-len(phrase)])
	if kindOfName(phrase) != secretName || text.ContainsAny(before, notSecret...) {
		return name
	}
	return phrase
}

// statedValue returns the value that a sentence or a table gives to the name that
// ends at nameEnd, or an empty one.
func statedValue(src string, nameEnd int) literal {
	near := src[:min(len(src), nameEnd+longestName)]
	at := labelEndChars.Skip(near, nameEnd)
	if at == nameEnd {
		return literal{}
	}
	if strings.HasSuffix(near[:at], " `") { // the password `value`
		return literalAt(src, at-1)
	}
	at = skipAside(near, at)
	for _, link := range valueLinks {
		if strings.HasPrefix(near[at:], link) {
			return unbolded(src, literalAt(src, at+len(link)))
		}
	}
	return literal{}
}

// skipAside passes "(staging)" or "for the staging database".
func skipAside(s string, at int) int {
	if strings.HasPrefix(s[at:], "(") {
		return labelEndChars.Skip(s, at+strings.IndexByte(s[at:], ')')+1)
	}
	if strings.HasPrefix(s[at:], "for ") {
		const mostWords = 5
		for range mostWords {
			if !text.HasAnyPrefix(s[at:], "is ", "is:", "was ", "to ", "- ") {
				at = labelEndChars.Skip(s, asideChars.Skip(s, at))
			}
		}
	}
	return at
}

func unbolded(src string, value literal) literal {
	if written := value.in(src); len(written) > 4 && strings.HasPrefix(written, "**") && strings.HasSuffix(written, "**") {
		return literal{start: value.start + 2, end: value.end - 2, quoted: true}
	}
	return value
}

// isStatedSecret keeps out what else a sentence puts after a name: an algorithm,
// the name of a resource, a commit.
func isStatedSecret(name, written string, quoted bool) bool {
	const shortest = 20
	const commitLength = 40
	lower := text.Lower(name)
	if text.HasAnySuffix(lower, "password", "passphrase") && quoted {
		return true
	}
	// "The secret is X" may name a resource, but "the API key is X" gives the key.
	isPlainName := kindOfName(name) == secretName &&
		!text.HasAnySuffix(lower, "secret", "secrets", "credential", "credentials", "authorization")
	isID := isUUID(written) || len(written) == commitLength && hexChars.All(written)
	return len(written) >= shortest && noise(written) >= plainlyRandom && !strings.Contains(written, ":") && (isPlainName || !isID)
}
