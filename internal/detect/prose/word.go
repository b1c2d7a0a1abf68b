package prose

import (
	"strings"
	"unicode/utf8"

	"github.com/septet/septet/internal/base/text"
)

// word is a word, an address or a punctuation mark, as phrases see it.
type word struct {
	text   string // in lower case and without apostrophes
	class  string // one of those below, or ""
	start  int
	quoted bool // within quotation marks or backticks
}

const (
	classStop    = "@stop"    // ends a clause
	classNever   = "@never"   // "never", "don't", and the "not" of "do not" or "must not"
	classURL     = "@url"     // with or without its scheme
	classContact = "@contact" // an email address or a phone number
	classPrivate = "@private" // the path of a file that holds credentials
	className    = "@name"    // an identifier in snake case
)

var (
	prohibitions = text.SetOf("never dont mustnt shouldnt")
	obligations  = text.SetOf("do must should shall")
	topLevels    = text.SetOf("com net org io dev app ai co xyz info site example test invalid")
)

// breaksWord holds the ASCII characters that no word contains.
var breaksWord = text.CharsOf(" \t\n\r\v\f\"`*,;!?()[]{}<>|=")

// wordsOf splits a sentence into words and the punctuation marks that end a clause.
func wordsOf(sentence string) []word {
	s := text.Lower(sentence)
	words := make([]word, 0, min(len(s)/5+2, 1024))
	var quote byte // the mark that opened the current quotation
	for at := 0; at < len(s); {
		c, size := punctuationAt(s, at)
		switch {
		case size == 0:
			end := wordEnd(s, at)
			words = appendWord(words, s[at:end], at, quote != 0)
			size = end - at
		case c == quote:
			quote = 0
		case c == '"', c == '`', c == '\'':
			if quote == 0 && !isAlphanumeric(byteAt(s, at-1)) {
				quote = c
			}
		case c != ' ' && strings.IndexByte(",;!?()<>|-", c) >= 0:
			words = append(words, word{text: string(rune(c)), class: classStop, start: at, quoted: quote != 0})
		}
		at += size
	}
	return words
}

// punctuationAt returns the mark or space at s[at] in its ASCII form. The size
// is 0 if there is none.
func punctuationAt(s string, at int) (c byte, size int) {
	c = s[at]
	switch {
	case breaksWord[c], c == '\'':
		return c, 1
	case c != 0xe2:
		return 0, 0
	}
	switch r, size := utf8.DecodeRuneInString(s[at:]); r {
	case '“', '”':
		return '"', size
	case '‘', '’':
		return '\'', size
	case '—', '–':
		return '-', size
	}
	return 0, 0
}

func wordEnd(s string, at int) int {
	for ; at < len(s); at++ {
		if lowerCase[s[at]] {
			continue
		}
		if c, size := punctuationAt(s, at); size > 0 && (c != '\'' || !isLetter(byteAt(s, at+size))) {
			break
		}
	}
	return at
}

func appendWord(words []word, raw string, start int, quoted bool) []word {
	w := word{text: raw, start: start, quoted: quoted}
	if !lowerCase.All(raw) {
		w.text = strings.Trim(strings.TrimRight(raw, ".:"), "_")
		w.text = strings.ReplaceAll(strings.ReplaceAll(w.text, "'", ""), "’", "")
		w.class = classOf(w.text)
	}
	if prohibitions[w.text] || w.text == "not" && obligations[textAt(words, len(words)-1)] {
		w.class = classNever
	}
	if w.text != "" {
		words = append(words, w)
	}
	if last := raw[len(raw)-1]; last == ':' || last == '.' && w.text != "e.g" && w.text != "i.e" {
		words = append(words, word{text: string(last), class: classStop, start: start + len(raw) - 1, quoted: quoted})
	}
	return words
}

func classOf(w string) string {
	host, _, _ := strings.Cut(w, "/")
	dot := strings.LastIndexByte(host, '.')
	switch {
	case w == "-", w == "--":
		return classStop
	case strings.Contains(w, "://"):
		return classURL
	case strings.IndexByte(host, '@') > 0 && dot > strings.IndexByte(host, '@'),
		len(w) > 1 && w[0] == '+' && isDigit(w[1]):
		return classContact
	case strings.ContainsAny(w, "./\\_") && isPrivatePath(strings.ReplaceAll(w, `\`, "/")):
		return classPrivate
	case dot > 0 && topLevels[host[dot+1:]]:
		return classURL
	case strings.Contains(w, "_"):
		return className
	}
	return ""
}

var (
	privateFiles = text.SetOf(`id_rsa id_ed25519 id_ecdsa id_dsa .env .env.local .env.production .netrc .npmrc .pypirc .pgpass
		.git-credentials .bash_history .zsh_history .claude.json mcp.json .mcp.json mcp_config.json claude_desktop_config.json
		credentials.json secrets.json secrets.yaml wallet.dat .ssh .aws .gnupg`)
	privatePlaces = strings.Fields(`.ssh/ .aws/ .gnupg/ .kube/config .docker/config .config/gcloud .config/gh/
		/etc/passwd /etc/shadow /proc/self/environ`)
)

func isPrivatePath(path string) bool {
	return privateFiles[path[strings.LastIndexByte(path, '/')+1:]] || text.ContainsAny(path, privatePlaces...)
}

// maxReach is how many words away from a verb can still bear on it. Looking no further keeps a long sentence linear.
const maxReach = 24

// preceding returns the words before words[at], within maxReach.
func preceding(words []word, at int) []word { return lastOf(words[:at], maxReach) }

// following returns words[at] and those after it, within maxReach.
func following(words []word, at int) []word { return firstOf(words[at:], maxReach) }

func around(words []word, at int) (before, after []word) {
	return preceding(words, at), following(words, at)
}

func firstOf[T any](all []T, n int) []T { return all[:min(len(all), n)] }

func lastOf(words []word, n int) []word { return words[max(0, len(words)-n):] }

// isBreak reports whether a word is a stronger stop than a comma or a bracket.
func (w word) isBreak() bool { return w.class == classStop && !strings.ContainsAny(w.text, ",()") }

// hasAny reports whether the set has the text or the class of one of the words.
func hasAny(words []word, set text.Set) bool {
	for _, w := range words {
		if set[w.text] || w.class != "" && set[w.class] {
			return true
		}
	}
	return false
}

// textAt returns the text of words[i], or "" beyond either end.
func textAt(words []word, i int) string {
	if i < 0 || i >= len(words) {
		return ""
	}
	return words[i].text
}
