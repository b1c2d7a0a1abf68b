package change

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/extract"
)

// This file searches code and settings for a name as text. Septet's list of tools may be
// partial, so a name counts as missing only if nothing in the repository could be defining it.

var (
	wordChars      = text.CharsOf("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-")
	declaringWords = text.SetOf("def fn func function const let var class struct type import case in return")
)

// spelling is the same for read_file, readFile and ReadFileTool, since frameworks derive one from another.
func spelling(name string) string { return string(appendSpelling(nil, []byte(name))) }

func appendSpelling(to, word []byte) []byte {
	for _, c := range word {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		if c != '_' && c != '-' {
			to = append(to, c)
		}
	}
	return bytes.TrimSuffix(bytes.TrimSuffix(to, []byte("async")), []byte("tool"))
}

// declarations returns the wanted spellings that code or settings use as names, and the files that do.
func (b *builder) declarations(wanted text.Set) (declared text.Set, files []string, err error) {
	var paths []string
	err = snapshot.Walk(b.Head, ".", func(name string, mode snapshot.Mode) bool {
		if mode == snapshot.File && (extract.IsProgram(name, "") || extract.IsStructured(name)) && b.areaOf(name) == "" {
			paths = append(paths, name)
		}
		return mode == snapshot.Dir && b.mayEnter(name)
	})
	if err != nil {
		return nil, nil, err
	}
	declared = text.Set{}
	var lock sync.Mutex
	files, err = snapshot.Search(b.Head, paths, func(_ string, data []byte) bool {
		found := declaredIn(string(data), wanted)
		lock.Lock()
		defer lock.Unlock()
		maps.Copy(declared, found)
		return len(found) > 0
	})
	slices.Sort(files)
	return declared, files, err
}

func declaredIn(content string, wanted text.Set) text.Set {
	found := text.Set{}
	var spelt []byte
	for start := 0; start < len(content); start++ {
		end := wordChars.Skip(content, start)
		if end == start {
			continue
		}
		spelt = appendSpelling(spelt[:0], []byte(content[start:end]))
		if wanted[string(spelt)] && isDeclaration(text.Tail(content[:start], 40), content[start:end], content[end:]) {
			found[string(spelt)] = true
		}
		start = end
	}
	return found
}

// isDeclaration tells a name in code from one in a sentence, by what stands around it.
func isDeclaration(before, word, after string) bool {
	isQuoted := text.HasAnySuffix(before, `"`, "'") && text.HasAnyPrefix(after, `"`, "'")
	if isQuoted {
		before = before[:len(before)-1]
	}
	lead := strings.TrimRight(before, " \t")
	previous := lead[wordChars.SkipBack(lead, len(lead), len(lead)):]
	switch {
	case declaringWords[previous] && (isQuoted || previous != "in"), unicode.IsUpper(rune(word[0])), strings.HasSuffix(before, "."):
		return true
	case isQuoted:
		return previous == "" || previous == "-" || text.HasAnyPrefix(after[1:], "\n", "\r", " do\n")
	case text.HasAnyPrefix(after, "\n", "\r"):
		return text.HasAnySuffix(lead, ":", "-")
	}
	return text.HasAnyPrefix(after, "=", " =") || text.HasAnyPrefix(after, ":", "?:") && previous == ""
}
