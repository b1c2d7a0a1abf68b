package shell

import (
	"bytes"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/septet/septet/internal/base/text"
)

var operator = text.Pattern(`^(?:&&|\|\||[|;&])`)

// Split returns the words of a command with their quoting removed. Operators
// such as && and | are words of their own, and a comment is dropped. It never
// fails: a quote or bracket that is out of place is part of its word.
func Split(command string) []string {
	var all []string
	parser := syntax.NewParser()
	rest := masked(command)
	for repairs := 0; repairs < maxRepairs; {
		words, stop := leadingWords(parser, command, rest)
		if stop >= len(rest) {
			return append(all, words...)
		}
		found := operator().Find(rest[stop:min(stop+2, len(rest))])
		if found == nil {
			rest[stop] = filler
			repairs++
			continue
		}
		all = append(append(all, words...), string(found))
		command = command[stop+len(found):]
		rest = rest[stop+len(found):]
	}
	return append(all, strings.Fields(command)...)
}

// leadingWords returns the words up to the first thing that is none, and its offset.
func leadingWords(parser *syntax.Parser, command string, copied []byte) (words []string, stop int) {
	for word, err := range parser.WordsSeq(bytes.NewReader(copied)) {
		if err != nil {
			return words, errorOffset(err)
		}
		words = append(words, unquoted(command, word.Parts, nil))
	}
	return words, len(copied)
}

// Commands returns the words of each simple command in a script, however it is nested.
func Commands(script string) [][]string {
	var all [][]string
	for _, statement := range parseLoosely(masked(script)) {
		for n := range syntax.Preorder(statement) {
			call, ok := n.(*syntax.CallExpr)
			if !ok || len(call.Args) == 0 {
				continue
			}
			var words []string
			for _, word := range call.Args {
				words = append(words, unquoted(script, word.Parts, nil))
			}
			all = append(all, words)
		}
	}
	return all
}

// Join writes words as the command line that gives them.
func Join(words []string) string {
	var quoted []string
	for _, word := range words {
		if strings.ContainsAny(word, " |;&\n") {
			word = "'" + strings.ReplaceAll(word, "'", `"`) + "'"
		}
		quoted = append(quoted, word)
	}
	return strings.Join(quoted, " ")
}
