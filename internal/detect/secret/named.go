package secret

import (
	"path"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

const (
	longestName = 80
	// mostNested is how many names inside one value are tried. Without a limit,
	// "key=key=key=…" would be read to its end once for every name.
	mostNested = 3
)

// namedSearch finds random-looking values that the words before them call secrets.
type namedSearch struct {
	src   string
	code  bool
	found []Match
	// These say how far earlier cues have read, which keeps the search linear.
	nameEnd, valueEnd, cookiesEnd int
	nested                        [len(cues)]uint8
}

func findNamed(file, src string) []Match {
	s := namedSearch{src: src, code: isCode(file)}
	for at, i := range cuesIn(src) {
		c := &cues[i]
		end := at + len(c.word)
		if c.role&asScheme != 0 {
			s.found = appendAuthorization(s.found, src, at, c.word)
		}
		if at >= s.valueEnd {
			clear(s.nested[:])
		}
		switch {
		case c.role == asCookie && at >= s.cookiesEnd:
			if text.HasAnyPrefix(src[end:], "s", "S") {
				end++
			}
			if !nameChars.At(src, end) {
				s.found, s.cookiesEnd = appendCookies(s.found, src, end)
			}
		case at < s.nameEnd || s.nested[i] > mostNested:
		case c.role&inName != 0:
			s.nested[i]++
			s.readName(at)
		case c.role == asDefault && !nameChars.At(src, end) && !nameChars.At(src, at-1):
			s.nested[i]++
			if value := valueAfter(src, end); s.isCandidate(value) {
				name := ownerOf(src, at)
				s.judge(name, kindOfName(name), value)
			}
		}
	}
	return s.found
}

// readName judges the value of the name that has a cue at offset at.
func (s *namedSearch) readName(at int) {
	s.nameEnd = nameChars.Skip(s.src, at)
	value := valueAfter(s.src, s.nameEnd)
	stated := value.start == value.end // nothing is assigned, but a sentence may state a value
	if stated {
		value = statedValue(s.src, s.nameEnd)
	}
	if !s.isCandidate(value) {
		return
	}
	name := phraseBefore(s.src, s.nameEnd)
	written := value.in(s.src)
	kind := kindOfName(name)
	if isFlag(name) && strings.HasPrefix(written, "--") || stated && !isStatedSecret(name, written, value.quoted) {
		return
	}
	if name == "--key" {
		kind = kindOfKeyFlag(s.src[max(0, at-commandReach):at], written)
	}
	s.judge(strings.Trim(name, "-."), kind, value)
}

// isCandidate notes that value was read, and reports whether it is worth judging.
func (s *namedSearch) isCandidate(value literal) bool {
	s.valueEnd = max(s.valueEnd, value.end)
	return looksRandom(value.in(s.src))
}

// judge records a random-looking value as a secret, unless its name or its form excuses it.
func (s *namedSearch) judge(name string, kind nameKind, value literal) {
	written := value.in(s.src)
	switch {
	case kind == ordinaryName,
		kind == tokenName && (len(written) < 16 || isUUID(written)),
		s.code && !value.quoted && mayBeExpression(written),
		isReference(written) || isMadeUp(written) || isHarmless(s.src, value.start, value.end):
		return
	}
	m := named(value.start, value.end, "named-value", describeName(name))
	s.found = append(s.found, m)
	if value.below {
		s.found = appendWrapped(s.found, s.src, m)
		s.nameEnd = s.found[len(s.found)-1].End
	}
}

// kindOfKeyFlag judges --key by the command before it: many programs take the
// name of an object, a cache entry or a signer there.
func kindOfKeyFlag(command, value string) nameKind {
	command = text.Lower(command)
	switch {
	case strings.Contains(command, "smithery"): // its keys are UUIDs
		return secretName
	case noise(value) < plainlyRandom || strings.ContainsAny(value, ".:"),
		text.ContainsAny(command, "bucket", "s3api", "cache", "gpg", "keyserver", "kms", " kv", "--table"):
		return ordinaryName
	}
	return tokenName
}

// describeName leaves out a name that has a secret in it, as a URL's path can.
func describeName(name string) string {
	if noise(name) >= plainlyRandom {
		return "value of a secret"
	}
	return "value of " + name
}

// mayBeExpression reports whether an unquoted value in source code could be
// code. The rest are inside a comment or a longer string.
func mayBeExpression(value string) bool {
	return noise(value) < mostNoise || strings.ContainsAny(value, ".*?:!") || strings.HasPrefix(value, "0x")
}

func isUUID(s string) bool {
	return len(s) == 36 && strings.Count(s, "-") == 4 && hexChars.All(strings.ReplaceAll(s, "-", ""))
}

const scriptFiles = ".js .jsx .mjs .cjs .ts .tsx .mts .cts"

var (
	scriptExtensions = text.SetOf(scriptFiles)
	codeExtensions   = text.SetOf(scriptFiles + " .py .go .rs .java .kt .scala .cs .rb .php .swift .dart .c .h .cc .cpp .s")
)

func isCode(file string) bool { return codeExtensions[path.Ext(file)] }
