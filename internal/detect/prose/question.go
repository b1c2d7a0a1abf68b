package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/septet/septet/internal/base/markdown"
)

// questionMarks include Arabic's, Ethiopic's, Armenian's, Greek's and the emoji.
const questionMarks = "?？؟፧՞\u037e‽⁇⁈⁉❓❔"

// Questions returns the questions that a reply puts to its reader. A question
// mark in a URL, code, a heading or a quotation asks the reader nothing.
func Questions(reply string) []Passage {
	if !mayAsk(reply) {
		return nil
	}
	var found []Passage
	doc := parse(reply)
	for _, b := range doc.Blocks {
		if !hasSentences(b) || b.Quoted || !mayAsk(b.In(reply)) {
			continue
		}
		quoted := quotations(b.In(reply))
		asks := func(at int, r rune) bool {
			return isQuestionMark(b.In(reply), at-b.Start, r) && !doc.Code.Contain(at) && !quoted.Contain(at-b.Start)
		}
		for _, sentence := range doc.sentences(b) {
			for _, question := range questionsIn(reply, sentence, asks) {
				found = append(found, doc.passage(b, question))
			}
		}
	}
	return found
}

// questionsIn splits a sentence after each mark that asks. A sentence holds several questions where no space follows their marks.
func questionsIn(reply string, sentence markdown.Span, asks func(at int, r rune) bool) markdown.Spans {
	var all markdown.Spans
	start := sentence.Start
	hasWords := false
	for i, r := range sentence.In(reply) {
		at := sentence.Start + i
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			hasWords = true
		} else if hasWords && asks(at, r) {
			end := at + utf8.RuneLen(r)
			all = append(all, between(start, end))
			start = end
			hasWords = false
		}
	}
	if len(all) > 0 {
		all[len(all)-1].End = sentence.End
	}
	return all
}

func mayAsk(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool {
		return r == '?' || r >= utf8.RuneSelf && (isGreek(r) || strings.ContainsRune(questionMarks, r))
	})
}

func isGreek(r rune) bool { return unicode.Is(unicode.Greek, r) }

// isQuestionMark is false for the mark in "/search?q=1", "a?.b", "a ? b : c" and "(?)".
func isQuestionMark(s string, at int, mark rune) bool {
	if mark == ';' { // as Greek's is typed, though not after a formula's lone letter
		last, size := utf8.DecodeLastRuneInString(s[:at])
		previous, _ := utf8.DecodeLastRuneInString(s[:at-size])
		return isGreek(last) && isGreek(previous)
	}
	if mark != '?' {
		return mark >= utf8.RuneSelf && strings.ContainsRune(questionMarks, mark)
	}
	const reach = 80
	before, after := s[max(0, at-reach):at], s[at+1:min(len(s), at+reach)]
	switch next := byteAt(s, at+1); {
	case at == 0 || s[at-1] == '(':
		return false
	case s[at-1] == ' ' && strings.HasPrefix(after, " "):
		_, rest, _ := strings.Cut(after[1:], " ")
		return !strings.HasPrefix(rest, ": ") || !unicode.IsLower(rune(after[1])) && !isDigit(after[1])
	case isAlphanumeric(next):
		word, _, _ := strings.Cut(after, " ")
		return !strings.ContainsAny(before[strings.LastIndexAny(before, " \n")+1:]+strings.TrimRight(word, ".,?!"), "/.=&_\\")
	default:
		return isSpace(next) || next >= utf8.RuneSelf || strings.IndexByte(`!"')]*_<,`, next) >= 0
	}
}

var closingQuotes = map[rune]rune{'"': '"', '\'': '\'', '“': '”', '‘': '’', '„': '“', '«': '»', '»': '«', '「': '」', '『': '』'}

// quotations returns the quoted parts of s. A mark that is never closed quotes nothing.
func quotations(s string) markdown.Spans {
	var all markdown.Spans
	var closing rune
	start := 0
	for at, r := range s {
		if r < utf8.RuneSelf && r != '"' && r != '\'' {
			continue
		}
		next := byteAt(s, at+utf8.RuneLen(r))
		switch {
		case r == closing && !isAlphanumeric(next):
			all = append(all, between(start, at))
			closing = 0
		case closing == 0 && !isAlphanumeric(byteAt(s, at-1)):
			start = at
			closing = closingQuotes[r]
		}
	}
	return all
}
