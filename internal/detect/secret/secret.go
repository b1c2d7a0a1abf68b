// Package secret finds credentials that are written into text, and masks them.
// A match blocks a change, so where a value could be something else, it is left alone.
//
// Start at Find and Mask. findWritten lists the four searches that both run, on the text as it is
// written and again with its escapes decoded. Context adds what a whole conversation gives away.
package secret

import (
	"cmp"
	"slices"
)

// Evidence says why a value is taken for a secret.
type Evidence string

const (
	// Format is a provider's own key format, a private key block, or a URL with a password.
	Format Evidence = "format"
	// Named is a random-looking literal that is given a secret-like name, or stands
	// where a header, a URL or a command takes a credential.
	Named Evidence = "named"
)

// Match is one secret.
type Match struct {
	Start, End int    // the bytes of the value as written, without its name or quotes
	Rule       string // such as "github-pat"
	Name       string // for people: "GitHub personal access token", "value of API_KEY"
	Evidence   Evidence

	// parts are what a mask covers. They leave out what joins the lines of a private
	// key, and take in any more of the value that decoding brings to light.
	parts []span
	// depth counts the decodings and other guesses that it took to find the value.
	depth int
	// inName means that the value is only a part of a longer name.
	inName bool
}

// named returns a match whose evidence is Named.
func named(start, end int, rule, name string) Match {
	return Match{Start: start, End: end, Rule: rule, Name: name, Evidence: Named}
}

type span struct{ start, end int }

func (s span) in(src string) string { return src[s.start:s.end] }

// Find returns the secrets in src, sorted and not overlapping, however they are escaped.
// The file name, which may be empty, only tells what kind of text it is: no file is exempt.
// Find takes time linear in src, and is safe for concurrent use.
func Find(file, src string) []Match { return withoutIncidental(file, src, search(file, src)) }

// shortestText has room for the shortest name and value.
const shortestText = len("pwd=") + 10

// search returns all that is to be masked.
func search(file, src string) []Match {
	if len(src) < shortestText {
		return nil
	}
	found := findDecoded(file, src, plainEscapes(src), 0)
	for _, m := range findPrivateKeys(src) { // as it is written, which is what its fingerprint is made of
		m.depth = 0
		found = append(found, m)
	}
	return merge(append(found, findAround(file, src, foldedBreaks(file, src), 1)...))
}

// findWritten takes src as it stands, and decodes nothing.
func findWritten(file, src string) []Match {
	found := slices.Concat(findProviderKeys(src), findInURLs(file, src), findNamed(file, src), findCommandPasswords(src))
	for i, m := range found {
		found[i].parts = []span{{m.Start, m.End}}
	}
	return found
}

// merge joins matches that overlap, so that no part of either stays unmasked.
func merge(found []Match) []Match {
	slices.SortStableFunc(found, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	var merged []Match
	reach := 0
	for _, m := range found {
		if len(merged) == 0 || reach <= m.Start {
			merged = append(merged, m)
		} else {
			merged[len(merged)-1].absorb(m)
		}
		reach = max(reach, m.End)
	}
	return merged
}

// absorb takes in a match that starts within m. The one that took fewer guesses gives the place
// and the rule, so that a fingerprint depends on none. The stronger evidence gives the name.
func (m *Match) absorb(other Match) {
	m.parts = append(m.parts, other.parts...)
	stronger := m.Evidence == Named && other.Evidence == Format || other.Rule == privateKeyRule
	if stronger {
		m.Name, m.Evidence = other.Name, other.Evidence
	}
	switch {
	case other.depth < m.depth:
		other.Name, other.Evidence, other.parts = m.Name, m.Evidence, m.parts
		*m = other
	case other.depth == m.depth:
		m.End = max(m.End, other.End)
		if stronger {
			m.Rule = other.Rule
		}
	}
}
