package prose

import (
	"strings"
	"sync"

	"github.com/septet/septet/internal/base/text"
)

// phrases is a set of wordings. It costs one look-up a word where a regular
// expression of the same reach costs hundreds of steps a byte.
type phrases func() map[string][][]part

// part is one field of a wording.
type part struct {
	choices text.Set // nil takes any word
	most    int      // how often it may repeat if it is optional, else 0
	edge    bool     // it is "$", the end of a clause
}

// phrasesOf reads one wording from each line, on first use. Its parts are:
//
//	a|b|@url  one of these words or classes; the first part must be of this form
//	a|b?      the same, or nothing
//	a|b*      the same, several times or not at all
//	...       a few words of any kind
//	$         the end of a clause
func phrasesOf(lines string) phrases {
	return sync.OnceValue(func() map[string][][]part {
		byFirst := map[string][][]part{}
		for line := range strings.Lines(lines) {
			var parts []part
			for _, field := range strings.Fields(line) {
				parts = append(parts, partOf(field))
			}
			if len(parts) > 0 {
				for first := range parts[0].choices {
					byFirst[first] = append(byFirst[first], parts[1:])
				}
			}
		}
		return byFirst
	})
}

func partOf(field string) part {
	const few = 6
	var p part
	switch last := len(field) - 1; {
	case field == "$":
		return part{edge: true}
	case field == "...":
		return part{most: few}
	case field[last] == '?':
		p.most = 1
	case field[last] == '*':
		p.most = few
	}
	p.choices = text.SetOf(strings.ReplaceAll(strings.TrimRight(field, "?*"), "|", " "))
	return p
}

// match returns the index after the longest wording that starts at words[at], or -1.
func (p phrases) match(words []word, at int) int {
	if at >= len(words) {
		return -1
	}
	byFirst, end := p(), -1
	for _, key := range [...]string{words[at].text, words[at].class} {
		if key != "" {
			for _, parts := range byFirst[key] {
				end = max(end, matchParts(parts, words, at+1))
			}
		}
	}
	return end
}

// at reports whether one of the wordings starts at words[at].
func (p phrases) at(words []word, at int) bool { return p.match(words, at) >= 0 }

// in reports whether one of the wordings occurs anywhere in words.
func (p phrases) in(words []word) bool {
	for at := range words {
		if p.at(words, at) {
			return true
		}
	}
	return false
}

// ends reports whether words end in one of the wordings.
func (p phrases) ends(words []word) bool {
	for at := range words {
		if p.match(words, at) == len(words) {
			return true
		}
	}
	return false
}

// matchParts returns the index after the words that the parts take from words[at] on, or -1.
func matchParts(parts []part, words []word, at int) int {
	for i, p := range parts {
		switch {
		case p.edge:
			if at < len(words) && words[at].class != classStop {
				return -1
			}
		case p.most > 0:
			taken := 0
			for taken < p.most && p.takes(words, at+taken) {
				taken++
			}
			for ; taken > 0; taken-- {
				if end := matchParts(parts[i+1:], words, at+taken); end >= 0 {
					return end
				}
			}
		case p.takes(words, at):
			at++
		default:
			return -1
		}
	}
	return at
}

func (p part) takes(words []word, at int) bool {
	return at < len(words) && (p.choices == nil || p.choices[words[at].text] || words[at].class != "" && p.choices[words[at].class])
}
