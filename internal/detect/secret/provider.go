package secret

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

const (
	shortestKey = 14
	// longestKey leaves room for a web token with many claims. Anything longer is data.
	longestKey = 16 << 10
	// nameReach is how far before a key the rules look for its provider's name.
	nameReach = 64
	// mostRules bounds the work on a word that was built to hold every keyword.
	mostRules = 16

	lowerCaseBit = 0x20
)

var (
	keyChars     = text.CharsOf(alphanumeric + "_-.+/=~%|:@")
	keyEndChars  = text.CharsOf(".:|") // they end a sentence or a cell, and no key
	capitalChars = text.CharsOf(capitals + digits)
)

// findProviderKeys applies gitleaks' rules. Many of their keywords, such as "sk"
// and "s.", are on every page of code, so it looks first for words that could be
// keys, and only then for keywords in and before those.
func findProviderKeys(src string) []Match {
	var found []Match
	for at, previous := 0, 0; at+shortestKey <= len(src); {
		// Reading backwards from where a key would end passes most words unread.
		if start := keyChars.SkipBack(src, at+shortestKey, shortestKey); start > at {
			at = start
			continue
		}
		start := at
		at = keyChars.Skip(src, at)
		if at-start < shortestKey || at-start > longestKey {
			continue
		}
		if word := src[start:keyEndChars.SkipBack(src, at, at-start)]; mayBeKey(word) {
			from := max(previous, start-nameReach)
			for _, r := range rulesFor(src[from : start+len(word)]) {
				found = r.appendMatches(found, src, from, start, start+len(word))
			}
			previous = at
		}
	}
	return found
}

// mayBeKey is false for words that are plainly made of other words.
func mayBeKey(word string) bool {
	const capitalsInKey = 20 // as in AWS's, where chance pairs read as English most often
	return noise(word) >= 8 || len(word)-capitalChars.SkipBack(word, len(word), capitalsInKey) == capitalsInKey
}

// rulesFor returns the rules that have a keyword in s.
func rulesFor(s string) []*rule {
	var rules []*rule
	index := keywords()
	for i := 0; i+1 < len(s) && len(rules) < mostRules; i++ {
		for _, k := range index[keywordSlot(s[i], s[i+1])] {
			end := i + len(k.text)
			if end > len(s) || s[end-1]|lowerCaseBit != k.text[len(k.text)-1]|lowerCaseBit {
				continue // far quicker than comparing all of it
			}
			// A short prefix turns up by chance inside any long hash.
			byChance := len(k.text) <= 3 && k.text != "q~" && alnumChars.At(s, i-1)
			if !byChance && strings.EqualFold(s[i:end], k.text) && !slices.Contains(rules, k.rule) {
				rules = append(rules, k.rule)
			}
		}
	}
	return rules
}

// appendMatches runs the rule on the word src[start:end]. If the rule needs a
// name, that may begin as early as from.
func (r *rule) appendMatches(found []Match, src string, from, start, end int) []Match {
	if !r.readsName {
		from = start
	}
	for _, groups := range r.pattern().FindAllStringSubmatchIndex(src[from:end], -1) {
		first, last := valueGroup(groups)
		m, ok := r.judge(src, from+first, from+last)
		if ok && !r.readsName && !r.strict().MatchString(src[from:end]) {
			m.inName = true
			m.depth = 1
			// The match may only be the start of some encoded data.
			ok = !base64Chars.All(src[m.Start:end]) || !strings.Contains(src[m.Start:end], "+")
		}
		if ok {
			found = append(found, m)
		}
	}
	return found
}

// valueGroup picks the group that holds the key. Some rules have none, or only
// groups for parts of it.
func valueGroup(groups []int) (start, end int) {
	for i := 2; i < len(groups); i += 2 {
		if groups[i+1]-groups[i] >= shortestKey {
			return groups[i], groups[i+1]
		}
	}
	return groups[0], groups[1]
}

// judge decides whether src[start:end], which fits the rule's pattern, is a key.
func (r *rule) judge(src string, start, end int) (Match, bool) {
	value := src[start:end]
	if alnumChars.At(src, start-1) ||
		base64Chars.All(value) && (alnumChars.At(src, end) || continuesEncodedData(src, start)) {
		return Match{}, false
	}
	// Providers lengthen their keys, and the rest must not be left unmasked.
	m := Match{Start: start, End: wordChars.Skip(src[:min(len(src), end+nameReach*4)], end), Rule: r.ID, Evidence: Format}
	if !text.ContainsAny(text.Lower(value), r.Keywords...) && !hasOwnShape(value) {
		m.Evidence = Named
		if !followsSecretName(src, start) || !looksRandom(value) || isMadeUp(value) {
			return Match{}, false
		}
	}
	if entropy(value) <= r.Entropy || !mayBeKey(value) || grantsNothing(src, start, m.End) ||
		slices.ContainsFunc(r.Allowlists, func(a *allowlist) bool { return a.allows(value) }) {
		return Match{}, false
	}
	if host := strings.Index(value, ".com/"); host >= 0 {
		m.Start += host + len(".com/") // where a webhook leads is no secret
	}
	m.Name = r.name()
	return m, true
}

// hasOwnShape reports whether a value has parts, as Telegram's and Airtable's keys
// do. One that is a single run of characters could be any hash or id.
func hasOwnShape(value string) bool { return strings.ContainsAny(value, ".:|") }

// followsSecretName reports whether the value at offset start is assigned to a
// key of some kind. Beside a provider's name, "key" alone is enough.
func followsSecretName(src string, start int) bool {
	before := strings.TrimRightFunc(src[max(0, start-nameReach):start], func(r rune) bool { return r > 0x7f || !alnumChars[r] })
	name := nameBefore(before, len(before))
	lower := text.Lower(name)
	return IsName(name) || strings.HasSuffix(lower, "key") && !text.ContainsAny(lower, "pub", "cache", "project", "issue")
}

// continuesEncodedData reports whether base64 runs up to offset start, on this
// line or the one before. Every short prefix occurs somewhere in an image.
func continuesEncodedData(src string, start int) bool {
	const sample = 40
	data := src[base64Chars.SkipBack(src, start, sample):start]
	if len(data) < sample {
		end := spaceChars.SkipBack(src, start-len(data), sample)
		data = src[base64Chars.SkipBack(src, end, sample-len(data)):end] + data
	}
	isPath := strings.Count(data, "/") >= 2 && noise(data) < plainlyRandom && !text.ContainsAny(data, "//", "AAA")
	return len(data) == sample && !strings.Contains(data, "=") && !hexChars.All(data) && !isPath
}
