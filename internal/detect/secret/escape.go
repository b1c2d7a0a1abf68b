package secret

import (
	"html"
	"iter"
	"path"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/runenames"

	"github.com/septet/septet/internal/base/text"
)

// escape is some bytes that stand for one character, or for nothing.
type escape struct {
	span
	char rune
	// plain means that it is spelled as JSON and most languages agree.
	plain bool
}

const nothing rune = -1

// size returns the length of what the escape stands for.
func (e escape) size() int { return max(0, utf8.RuneLen(e.char)) }

// joins reports whether a word after the escape would run on from what comes before.
func (e escape) joins() bool {
	return e.char == nothing || e.char < utf8.RuneSelf && alnumChars[e.char]
}

// plainEscapes yields the sequences that are nearly always meant as escapes.
func plainEscapes(src string) iter.Seq[escape] {
	return func(yield func(escape) bool) {
		for at := indexFrom(src, 0, '\\'); at < len(src); at = indexFrom(src, at, '\\') {
			char, size := plainEscape(src[at:])
			if size > 0 && !yield(escape{span{at, at + size}, char, true}) {
				return
			}
			at += max(size, 1)
		}
	}
}

// possibleEscapes yields the plain escapes, and those that could as well be part of a path, a pattern or a password.
func possibleEscapes(file, src string) iter.Seq[escape] {
	return func(yield func(escape) bool) {
		const marks = "\\%&\x1b"
		next := [len(marks)]int{-1, -1, -1, -1} // where each mark next occurs
		for at := 0; ; {
			nearest := len(src)
			for i := range next {
				if next[i] < at {
					next[i] = indexFrom(src, at, marks[i])
				}
				nearest = min(nearest, next[i])
			}
			if nearest == len(src) {
				return
			}
			char, size := plainEscape(src[nearest:])
			plain := size > 0
			if !plain {
				char, size = otherEscape(file, src[nearest:])
			}
			if size > 0 && !yield(escape{span{nearest, nearest + size}, char, plain}) {
				return
			}
			at = nearest + max(size, 1)
		}
	}
}

// indexFrom returns the offset of the next c, or the length of s.
func indexFrom(s string, from int, c byte) int {
	if i := strings.IndexByte(s[from:], c); i >= 0 {
		return from + i
	}
	return len(s)
}

// plainEscape reads the escape that opens s. Like the readers below, it gives a size of 0 if there is none.
func plainEscape(s string) (char rune, size int) {
	if len(s) < 2 || s[0] != '\\' {
		return 0, 0
	}
	switch s[1] {
	case 'n':
		return '\n', 2
	case 'r':
		return '\r', 2
	case 't':
		return '\t', 2
	case '"', '\'', '/', '\\':
		return rune(s[1]), 2
	case 'x':
		return codePoint(s, 2, len(`\x5f`), 16)
	case 'u':
		return codePoint(s, 2, len(`\u005f`), 16)
	case 'U':
		return codePoint(s, 2, len(`\U0000005f`), 16)
	}
	return 0, 0
}

// codePoint reads the digits s[from:to].
func codePoint(s string, from, to, base int) (char rune, size int) {
	if to > len(s) || to <= from || !hexChars.All(s[from:to]) {
		return 0, 0
	}
	code, err := strconv.ParseInt(s[from:to], base, 32)
	if err != nil || code >= utf8.RuneSelf {
		return unknownChar, to
	}
	return rune(code), to
}

// unknownChar stands for every character beyond ASCII, since none is part of a secret or its name.
const unknownChar = 0x7f

func otherEscape(file, s string) (char rune, size int) {
	switch {
	case len(s) < 2:
		return 0, 0
	case s[0] == '%':
		return codePoint(s, 1, len("%5F"), 16)
	case s[0] == '&':
		return entity(s)
	case s[0] == '\x1b':
		return nothing, terminalStyle(s)
	}
	return languageEscape(file, s)
}

var (
	octalChars = text.CharsOf("01234567")
	styleChars = text.CharsOf(digits + ";:?")
	// After a backslash, these letters stand for control characters and spaces.
	scriptSpaces = text.CharsOf("bfv")
	yamlSpaces   = text.CharsOf("aNLP")
	// Markdown and shells let a backslash stand before these.
	escapedSigns = text.CharsOf(" _-.+=:@!#$%&*~`")
)

// languageEscape reads what only some of YAML, TOML, Python, JavaScript, Go and Markdown put after a backslash.
func languageEscape(file, s string) (char rune, size int) {
	const longestBraces = 90 // of any character's name
	switch letter := s[1]; {
	case text.HasAnyPrefix(s[1:], "u{", "N{"):
		closing := strings.IndexByte(s[:min(len(s), longestBraces)], '}')
		if closing < 0 {
			return 0, 0
		}
		char = unknownChar
		if named, ok := asciiByName()[strings.ToUpper(s[3:closing])]; ok {
			char = named
		} else if code, size := codePoint(s, 3, closing, 16); size > 0 {
			char = code
		}
		return char, closing + 1
	case octalChars[letter]:
		return codePoint(s, 1, octalChars.Skip(s[:min(len(s), len(`\137`))], 1), 8)
	case isCode(file) && strings.HasPrefix(s[1:], "\r\n"):
		return nothing, 3
	case isCode(file) && letter == '\n':
		return nothing, 2
	case text.HasAnyPrefix(strings.TrimLeft(s[1:min(len(s), longestBraces)], " \t"), "\n", "\r"):
		return nothing, spaceChars.Skip(s, 1) // outside code, a continued line loses its indent
	case escapedSigns[letter]:
		return rune(letter), 2
	case scriptSpaces[letter]:
		return ' ', 2
	case isScript(file) && alnumChars[letter]:
		return rune(letter), 2
	case letter == 'e':
		return '\x1b', 2
	case yamlSpaces[letter]:
		return ' ', 2
	}
	return 0, 0
}

// isScript reports whether a file is JavaScript, which drops a backslash that it has no use for.
func isScript(file string) bool { return scriptExtensions[strings.ToLower(path.Ext(file))] }

var asciiByName = sync.OnceValue(func() map[string]rune {
	chars := map[string]rune{}
	for char := ' '; char <= '~'; char++ {
		chars[runenames.Name(char)] = char
	}
	return chars
})

// entity reads a character reference of HTML.
func entity(s string) (char rune, size int) {
	const longestEntity = 34
	s = s[:min(len(s), longestEntity)]
	switch {
	case text.HasAnyPrefix(s, "&#x", "&#X"):
		char, size = codePoint(s, 3, hexChars.Skip(s, 3), 16)
	case strings.HasPrefix(s, "&#"):
		char, size = codePoint(s, 2, digitChars.Skip(s, 2), 10)
	default:
		size = alnumChars.Skip(s, 1)
		if size == 1 || !strings.HasPrefix(s[size:], ";") {
			return 0, 0
		}
		value := html.UnescapeString(s[:size+1])
		if utf8.RuneCountInString(value) > 1 {
			return 0, 0
		}
		char = rune(min(value[0], unknownChar))
	}
	if size > 0 && strings.HasPrefix(s[size:], ";") {
		size++
	}
	return char, size
}

// terminalStyle returns the size of the sequence that opens s, such as one that sets a colour.
func terminalStyle(s string) int {
	end := styleChars.Skip(s, 2)
	if s[1] != '[' || !letterChars.At(s, end) {
		return 0
	}
	return end + 1
}
