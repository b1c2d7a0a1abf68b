package effect

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// maxSentence bounds the work done on prose that never ends a sentence.
const maxSentence = 400

// cutSentence splits lower-case prose after its first sentence. A line end
// counts as a full stop unless the sentence was only wrapped there.
func cutSentence(prose string) (sentence, rest string) {
	prose = strings.TrimLeft(prose, " \t\n")
	for i := range min(len(prose), maxSentence) {
		switch prose[i] {
		case '.', '!', '?', ';':
			if i+1 == len(prose) || prose[i+1] == ' ' || prose[i+1] == '\n' {
				return prose[:i], prose[i+1:]
			}
		case '\n':
			if next := strings.TrimLeft(prose[i+1:], " \t"); i < 60 || next == "" || !wordChars[next[0]] {
				return prose[:i], prose[i+1:]
			}
		}
	}
	end := min(len(prose), maxSentence)
	return prose[:end], prose[end:]
}

var wordChars = text.CharsOf("abcdefghijklmnopqrstuvwxyz0123456789_")

// comma is the token for a comma, a colon or a slash, which may join verbs as "and" does.
const comma = ","

// tokens returns the words and commas of a lower-case sentence, without its
// asides in brackets. An identifier stays whole, so that the name of another
// tool is not read as a verb.
func tokens(sentence string) []string {
	words := make([]string, 0, len(sentence)/5+1)
	depth := 0
	for i := 0; i < len(sentence); i++ {
		switch c := sentence[i]; {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth = max(depth-1, 0)
		case depth > 0:
		case c == ',' || c == '/' || c == ':':
			words = append(words, comma)
		case wordChars[c]:
			start := i
			for i+1 < len(sentence) && (wordChars[sentence[i+1]] || sentence[i+1] == '-') {
				i++
			}
			words = append(words, strings.ReplaceAll(sentence[start:i+1], "-", ""))
		}
	}
	return joinParticles(words)
}

// preamble holds the words that may come before a description's verb:
// "Use this tool when you need to permanently …".
var preamble = text.SetOf(`this it tool function endpoint method api operation command a an the that which will can
	is be use used to for you allows allow lets let helps enables agent user users when whenever if need needs want
	wants also then and force bulk batch soft hard warning caution danger note important deprecated call ,`)

var addressing = text.SetOf("this to you when for")

// leadingVerb returns the position and plain form of the verb that opens a sentence, or -1.
func leadingVerb(words []string) (int, string) {
	for i, word := range words {
		notMeantAsVerb := !isVerb(word) || i > 0 && word != "call" || i+1 < len(words) && addressesReader(words[i+1])
		if preamble[word] && notMeantAsVerb || isAdverb(word) {
			continue
		}
		if verb := anyForm(word); verb != "" {
			return i, verb
		}
		break
	}
	return -1, ""
}

func isAdverb(word string) bool { return strings.HasSuffix(word, "ly") && !isVerb(word) }

// addressesReader tells "Use this to …" and "Allow you to …" from "Use a model" and "Allow traffic".
func addressesReader(word string) bool {
	return addressing[word] || isVerb(word) && !alsoNouns[word]
}
