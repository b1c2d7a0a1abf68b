package secret

import (
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// withoutIncidental drops the values that are worth masking, since that costs
// nothing, but are too unlikely to be the writer's credentials to stop a change.
func withoutIncidental(file, src string, found []Match) []Match {
	return slices.DeleteFunc(found, func(m Match) bool {
		// A file may be named by a hash, after a prefix that is a provider's by chance.
		namesFile := m.inName && strings.HasPrefix(src[m.End:], ".")
		// A private key that is cut short may still have enough left to be of use.
		cutShort := isCutShort(src, m.End) && m.Rule != privateKeyRule
		return namesFile || cutShort || isWordsForToken(m.Name, src[m.Start:m.End]) || isPartOfLink(file, src, m)
	})
}

func isCutShort(src string, end int) bool { return text.HasAnyPrefix(src[end:], "...", "…") }

// isWordsForToken reports whether a token is only words and small numbers with signs between them,
// as in a note that shows its form. A person may choose such a password, but no service issues such a token.
func isWordsForToken(name, value string) bool {
	const (
		longestNumber = 6
		shortestWord  = 3
		wordNoise     = 5
	)
	if !text.HasAnySuffix(strings.NewReplacer("_", "", "-", "", " ", "").Replace(text.Lower(name)), "token", "apikey") {
		return false
	}
	count := 0
	for _, piece := range strings.FieldsFunc(value, func(r rune) bool { return r >= unknownChar || !alnumChars[r] }) {
		switch {
		case piece[1:] != text.Lower(piece[1:]):
			return false
		case len(piece) >= shortestWord && letterChars.All(piece) && noise(piece) <= wordNoise:
			count++
		case len(piece) > shortestWord && (len(piece) > longestNumber || !digitChars.All(piece)):
			return false
		}
	}
	return count >= 2
}

var linkChars = text.CharsOf(alphanumeric + `_-.+=~%/@&;,:?#!*$\`)

// isPartOfLink reports whether a value belongs to a link that opens one page or file,
// and that was copied from somewhere as a whole.
func isPartOfLink(file, src string, m Match) bool {
	start := linkChars.SkipBack(src, m.Start, longestURL)
	end := linkChars.Skip(src[:min(len(src), m.End+longestURL)], m.End)
	before := text.Lower(strings.ReplaceAll(src[start:m.Start], `\/`, "/"))
	address, query, inQuery := strings.Cut(before[max(0, strings.LastIndex(before, "http")):], "?")
	if !inQuery || !strings.HasPrefix(address, "http") || !strings.HasSuffix(query, "=") {
		return false
	}
	name := nameBefore(query, len(query)-1)
	// A signed link names the key that signed it, and holds nothing that could sign another.
	if text.HasAnySuffix(name, "x-amz-credential", "x-amz-security-token", "awsaccesskeyid") {
		return (m.Evidence == Named || strings.HasPrefix(m.Rule, "aws-")) && strings.Contains(text.Lower(src[start:end]), "signature=")
	}
	return m.Evidence == Named && isVisitorsToken(name) && !isEndpoint(address) && (isDataSet(file) || isDocument(address))
}

// isVisitorsToken reports whether a parameter's name is one that sites put in their own links.
func isVisitorsToken(name string) bool {
	return text.HasAnySuffix(name, "token", "auth") &&
		!text.ContainsAny(name, "api", "access", "private", "personal", "refresh", "bot", "admin")
}

func isEndpoint(address string) bool {
	return text.ContainsAny(address, "api", "mcp", "hook", "graphql", "/sse", "/v1", "/v2", "/v3")
}

func isDataSet(file string) bool {
	return text.HasAnySuffix(file, ".csv", ".tsv", ".jsonl", ".ndjson") ||
		text.ContainsAny("/"+path.Dir(file)+"/", "/eval/", "/evals/", "/dataset/", "/datasets/")
}

func isDocument(address string) bool {
	return text.HasAnySuffix(address, ".pdf", ".htm", ".html", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".mp4")
}
