package secret

import (
	"encoding/base64"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// spells reports whether s holds one of the lower-case words in a case that a
// person would type. Matching any mixture of cases would excuse some random keys.
func spells(s string, words ...string) bool {
	lower := text.Lower(s)
	for _, word := range words {
		if at := strings.Index(lower, word); at >= 0 {
			written := s[at : at+len(word)]
			if written[1:] == word[1:] || written == strings.ToUpper(word) {
				return true
			}
		}
	}
	return false
}

// isPlaceholder reports whether a value only stands in for a secret, even if it
// has a provider's format.
func isPlaceholder(value string) bool {
	return spells(value, placeholderWords...) || text.ContainsAny(value, documentedKeys...)
}

var (
	placeholderWords = strings.Fields(`example sample dummy fake your placeholder changeme changeit change_me change-me
		replace insert redacted masked xxxx **** ... … 00000000 123456789 abcdefgh`)
	madeUpWords = strings.Fields(`test mock demo invalid secret password token abc123 a1b2c3 1a2b3c 123456 654321 abcdef deadbeef qwerty`)
	// documentedKeys are parts of the keys in Stripe's, GitHub's and Twitter's own
	// manuals, and of the OAuth specifications' tokens, which get copied everywhere.
	documentedKeys = strings.Fields(`
		4eC39HqLyjWDarjt BQokikJOvBiI2HlW 26PHem9AhJZvU623 16C7e42F292c6912 1B4a2e77838347a e72e16c7e42f292c
		2YotnFZFEjr1zCsi tGzv3JOkF0XG5Qx2 mF_9.B5f-4.1JqM 7Fjfp0ZBr1KtDRbn L8qq9PZyRg6ieKGE czZCaGRSa3F0Mzpn`)
	referencePrefixes = strings.Fields("env: file: vault: arn: urn: ref+ projects/ os.environ process.env")
	publicPrefixes    = strings.Fields(`pk_ pk. pk- pub_ pubkey- public- phc_ sb_publishable_ pat_pub
		sha1- sha256- sha384- sha512- sha256: sha512: md5: h1: $2a$ $2b$ $2y$ $argon2 $5$ $6$ $pbkdf2 pbkdf2 scrypt:
		ENC[ enc: encrypted: AAAAB3Nza AAAAC3Nza`)
)

// isMadeUp excuses more than isPlaceholder does. It is for a value whose only evidence is its name.
func isMadeUp(value string) bool {
	return isPlaceholder(value) || spells(value, madeUpWords...)
}

// isReference reports whether a value says where a secret is kept, or is a
// template or pattern for one.
func isReference(value string) bool {
	encloses := func(opening, closing string) bool {
		_, rest, ok := strings.Cut(value, opening)
		return ok && strings.Contains(rest, closing)
	}
	return strings.IndexByte("$%@<[{(^~#!*&", value[0]) >= 0 && !isSymbolPassword(value) ||
		text.ContainsAny(value, "${", "$(", "{{", "://", "%s", "%(", ".*", ".+") ||
		encloses("{", "}") || encloses("<", ">") || encloses("[", "]") || encloses("(", ")") ||
		text.HasAnyPrefix(text.Lower(value), referencePrefixes...) ||
		isFilePath(value)
}

// isSymbolPassword tells a password that opens with a symbol from $NAME, %NAME% or !tag.
func isSymbolPassword(value string) bool {
	rest := value[1:]
	return rest != strings.ToUpper(rest) && !strings.ContainsAny(rest, "_/") && looksRandom(rest)
}

func isFilePath(value string) bool {
	// One base64 key in 64 starts with a slash too, but has no word after it.
	first, _, nested := strings.Cut(strings.TrimLeft(value, "./"), "/")
	opensWithWord := len(first) > 2 && first == text.Lower(first) && noise(first) < 5
	return text.HasAnyPrefix(value, "./", "../") ||
		value[0] == '/' && nested && (!base64Chars.All(value) || opensWithWord) ||
		text.HasAnySuffix(value, ".json", ".pem", ".key", ".txt", ".p8", ".p12", ".yaml", ".yml")
}

// isPublic reports whether a random-looking value is meant to be seen: a
// publishable key, a digest, an address, or something already encrypted.
func isPublic(value string) bool {
	const addressLength = 42
	return text.HasAnyPrefix(value, publicPrefixes...) || len(value) == addressLength && strings.HasPrefix(value, "0x")
}

// isHarmlessWebToken reports whether a value is a JSON web token that grants
// nothing: unsigned, anonymous, or from a manual.
func isHarmlessWebToken(value string) bool {
	if !strings.HasPrefix(value, "eyJ") {
		return false
	}
	parts := strings.SplitN(value, ".", 4)
	if len(parts) == 1 {
		return strings.Contains(decode(value), `"alg"`) // a header alone
	}
	const shortestSignature = 43 // HMAC-SHA256
	if len(parts) == 2 || len(parts) == 3 && len(parts[2]) < shortestSignature {
		return true
	}
	claims := strings.ReplaceAll(decode(parts[1]), " ", "")
	return text.ContainsAny(claims, `"role":"anon"`, "supabase-demo", "JohnDoe", "1234567890", "example.com", "example.org")
}

// decode returns as much of s as is base64, in either alphabet.
func decode(s string) string {
	encoding := base64.RawStdEncoding
	if strings.ContainsAny(s, "-_") {
		encoding = base64.RawURLEncoding
	}
	decoded, _ := encoding.DecodeString(strings.TrimRight(s, "="))
	return string(decoded)
}

// isFirebaseKey reports whether src[start:end] is the key of a Firebase app,
// which has the form of Google's secret keys but is sent to every visitor.
func isFirebaseKey(src string, start, end int) bool {
	return strings.HasPrefix(src[start:end], "AIza") &&
		text.ContainsAny(text.Lower(around(src, start, end, 300)), "firebase", "authdomain", "current_key", "gcm_sender_id")
}

// isHarmless reports whether src[start:end] grants nothing or is cut short. It is for a value whose full length no format gives.
func isHarmless(src string, start, end int) bool {
	return isCutShort(src, end) || grantsNothing(src, start, end)
}

// grantsNothing reports whether src[start:end] gives access to nothing, whichever rule found it.
func grantsNothing(src string, start, end int) bool {
	value := src[start:end]
	return isPlaceholder(value) || isPublic(value) || isHarmlessWebToken(value) || isFirebaseKey(src, start, end)
}
