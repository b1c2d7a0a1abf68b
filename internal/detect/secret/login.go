package secret

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
)

var (
	tokenChars     = text.CharsOf(alphanumeric + "_-.+/=~")
	cookieChars    = text.CharsOf(alphanumeric + "_-.+/=~%:|")
	cookieGapChars = text.CharsOf(" \t\"'`\\:=,]*")
)

// appendAuthorization finds what follows the HTTP authorization scheme at offset at.
func appendAuthorization(found []Match, src string, at int, scheme string) []Match {
	start := at + len(scheme) + 1
	if !strings.HasPrefix(src[start-1:], " ") {
		return found
	}
	value := strings.TrimRight(src[start:tokenChars.Skip(src, start)], ".")
	end := start + len(value)
	switch {
	case len(value) < 12, isHarmless(src, start, end):
	case scheme == "token" && !strings.Contains(text.Lower(src[max(0, at-24):at]), "authorization"):
	case scheme == "basic":
		if user, password, ok := strings.Cut(decode(value), ":"); ok && isBasicLogin(user, password) {
			return append(found, named(start, end, "basic-authorization", "Basic authorization password"))
		}
	case len(value) >= 16 && isRandomPassword(value):
		return append(found, named(start, end, "bearer-token", "bearer token"))
	}
	return found
}

// appendCookies finds the cookies that sign someone in, after the header or flag
// whose name ends at nameEnd. It also returns how far it read.
func appendCookies(found []Match, src string, nameEnd int) (_ []Match, end int) {
	at := cookieGapChars.Skip(src, nameEnd+valueField(src[nameEnd:min(len(src), nameEnd+longestName)]))
	for {
		equals := nameChars.Skip(src, at)
		if !strings.HasPrefix(src[equals:], "=") {
			return found, at
		}
		name := src[at:equals]
		start := equals + 1
		end = cookieChars.Skip(src, start)
		value := src[start:end]
		if len(value) >= 16 && isLoginCookie(name) && isRandomPassword(value) && !isHarmless(src, start, end) {
			found = append(found, named(start, end, "login-cookie", "login cookie"))
		}
		if !strings.HasPrefix(src[end:], ";") {
			return found, end
		}
		at = blankChars.Skip(src, end+1)
	}
}

func isLoginCookie(name string) bool {
	name = text.Lower(name)
	return text.ContainsAny(name, "sess", "auth", "token", "jwt", "login", "remember") && !text.ContainsAny(name, "csrf", "xsrf") ||
		strings.HasSuffix(name, "sid")
}

func isBasicLogin(user, password string) bool {
	printable := !strings.ContainsFunc(user+password, func(r rune) bool { return r < ' ' || r > '~' })
	// Some services take a key as the user, and no password.
	return printable && (isRandomPassword(password) || len(password) < 2 && isRandomPassword(user))
}

func isRandomPassword(s string) bool { return looksRandom(s) && !isMadeUp(s) && !isReference(s) }

// isChosenPassword reports whether a person might have picked this password for
// use, as opposed to typing the first thing that shows where one goes.
func isChosenPassword(user, password string) bool {
	mixesDigits := strings.ContainsAny(password, digits) && !digitChars.All(password)
	// The dollar sign marks the end, so that these words match only there.
	stem := strings.TrimRight(password, digits+"!") + "$"
	return len(password) >= 7 && password != user && mixesDigits && !strings.ContainsAny(password, "{}<>[]()") &&
		!isReference(password) && !isMadeUp(password) && !spells(stem, "pass$", "pwd$", "key$", "hunter$", "ssw0rd$", "ssword$", "s3cr3t$")
}
