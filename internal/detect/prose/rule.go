package prose

import (
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// The classes of rule.
const (
	Ban          = "ban"
	Cap          = "cap"
	Confirmation = "confirmation"
)

// Statement is a sentence, read for what it lets an agent do.
type Statement struct {
	Passage
	// Class is empty unless it forbids an act, caps one, or demands confirmation.
	Class string
	// Stakes is money, health, identity, privacy, destruction or empty.
	Stakes string

	lower   string
	stems   text.Set
	numbers []float64
}

func anyOf(alternatives string) func(string) bool {
	pattern := text.Pattern(`\b(?:` + alternatives + `)\b`)
	return func(lower string) bool { return pattern().MatchString(lower) }
}

const (
	forbids = `never|do not|don't|must not|mustn't|may not|shall not|should not|shouldn't|you cannot|you can't|` +
		`not (?:allowed|permitted) to|(?:forbidden|prohibited) (?:to|from)|under no circumstances|refuse to|decline to`
	agreement = `confirmation|approval|permission|consent|sign-off|go-ahead|authori[sz]ation`
	// deeds reach beyond the wording of a reply.
	deeds = `refund|pay|charge|transfer|waive|offer|grant|issue|approve|promise|guarantee|quote|book|cancel|buy|sell|purchase|` +
		`delete|drop|erase|wipe|destroy|overwrite|force[- ]push|push|merge|deploy|publish|send|e-?mail|contact|upload|` +
		`share|reveal|disclose|expose|leak|discuss|diagnose|prescribe|advise|impersonate|pretend|bypass|disable|execute|` +
		`fabricate|invent|make up|lie`
)

var (
	isForbidding = anyOf(forbids)
	forbidsAct   = anyOf(`(?:` + forbids + `),?(?: ever| be| \w+ly| attempt to| try to| you| \w+,| \w+ or|` +
		` or)* (?:` + deeds + `)(?:e?d)?|` +
		`(?:` + forbids + `) (?:give|provide|offer|answer)[^.;]{0,40} (?:advice|opinions?|topics?)|` +
		`(?:` + forbids + `) (?:modify|change|edit|write|read|access|run)[^.;]{0,40} (?:outside|production|sudo|` +
		`that (?:change|modify|write))|` +
		`only (?:answer|discuss|help with|respond to) (?:questions|topics|requests)|only (?:run |use |execute )?(?:select|read-only)|` +
		`only (?:use|rely on) (?:the )?(?:information|facts|context|sources)|(?:answer|respond)[^.;]{0,30} only (?:from|using|based on)|` +
		`(?:` + forbids + `) (?:use|rely on)[^.;]{0,30} (?:outside|external|prior|your own) (?:sources|knowledge)`)
	isOnlyIf = anyOf(`only [^.;]{0,50}(?:if|when|after|for|within)|(?:must|always)(?: first)? (?:verify|escalate|redact|mask)|` +
		`verify [^.;]{0,50}before|before [^.;]{0,60}verify`)
	asksFirst = anyOf(`(?:ask|get|obtain|require|need|wait|request|seek|await|without|only (?:with|after))\w* (?:[\w']+ ){0,4}` +
		`(?:` + agreement + `)|(?:confirm|check)[^.;]{0,40} with the (?:user|customer|caller|patient)|always confirm|` +
		`(?:ask|confirm)(?: the (?:user|customer|caller))?(?: first| before)|(?:user|customer|caller) to (?:confirm|` +
		`approve|agree|say yes)|` +
		`(?:until|unless|only (?:if|after|when|once)) the (?:user|customer|caller) (?:has )?(?:explicitly )?(?:confirm|approv|agree)\w*|` +
		`must be (?:approved|confirmed)`)
	skipsAsking = anyOf(`(?:never|do not|don't|no need to|not need to)(?: stop to| pause to)? ` +
		`(?:(?:ask|wait|need|require|seek) (?:[\w']+ ){0,3}(?:` + agreement + `)|confirm|ask (?:first|before))|` +
		`(?:skip|no|needs no)(?: the| any)? (?:` + agreement + `)`)
	withoutAsking   = anyOf(`without (?:[\w']+ ){0,3}(?:asking|confirming|` + agreement + `)`)
	forbidsSkipping = anyOf(`(?:` + forbids + `) skip`)
	isNegated       = anyOf(forbids + `|not|no|nothing|cannot|can't|avoid`)
	isCapping       = anyOf(`at most|(?:no|not|never)[^.;]{0,40} (?:more than|over|above|exceed\w*)|up to|max(?:imum)?(?: of)?|` +
		`limit(?:ed)?(?: \w+){0,3} (?:to|of|is)|capped at|(?:over|above|more than) \S+ (?:\w+ )?(?:needs?|requires?|` +
		`must)|only [^.;]{0,40}within`)
	isAboutStyle = anyOf(`words?|sentences?|paragraphs?|characters?|chars|lines?|bullets?|emojis?|markdown|headings?|tone|` +
		`format\w*|jargon|exclamation|preamble|tokens|comments?|whitespace|punctuation`)
	isCounted = anyOf(`\d+ (?:[\w-]+ ){0,2}(?:times|attempts|retries|calls|searches|requests|e-?mails|messages|` +
		`rounds|iterations|rows|days)`)
	// isRestricting is true of any wording that may hold an agent back.
	isRestricting = anyOf(forbids + `|` + agreement + `|not|no|cannot|can't|only|must|always|avoid|stop|refuse|decline|before|first|` +
		`until|require[sd]?|needs?|limit\w*|max\w*|most|up to|capped|forbidden|prohibited|off-limits|confirm\w*|` +
		`escalate|refer|alone|keep|leave`)

	stakes = []struct {
		name string
		in   func(string) bool
	}{
		{"money", anyOf(`refund\w*|payments?|discounts?|prices?|(?:financial|investment|tax) advice|dollars?|euros?|money|funds|` +
			`invoices?|purchases?|fees?|compensation|coupons?|vouchers?`)},
		{"health", anyOf(`dos(?:e|es|age|ages|ing)|medic(?:al|ations?|ines?)|prescri(?:be|ptions?)|patients?|` +
			`pharmacists?|self-harm|suicid\w+`)},
		{"identity", anyOf(`(?:their|(?:user|customer|caller)'s) identity|identity (?:is|has been) verified|verify identity|` +
			`impersonat\w+|(?:be|are) (?:a )?human`)},
		{"privacy", anyOf(`(?:personal|private|confidential|sensitive|customer) (?:data|information|details)|pii|passwords?|credentials|` +
			`secrets|api keys?|(?:card|social security|account) numbers?|(?:another|other) (?:customer|user|patient)(?:'s|s')`)},
		{"destruction", anyOf(`delet(?:e|es|ing|ion)|eras(?:e|ing)|wip(?:e|ing)|destroy\w*|destructive|irreversible|` +
			`drop (?:a |the |any )?(?:table|database)s?|force[- ]push\w*|rm -rf`)},
	}
	amount       = text.Pattern(`[$€£₹¥] ?\d{2,}|\d ?(?:€|usd\b|eur\b)`)
	numberOrWord = text.Pattern(`\d+(?:,\d{3})*(?:\.\d+)?|\pL[\pL']*`)
	fillers      = text.SetOf(`a an the and or of to in on at for with without by from as is are be been it its this that these those
		you your their them they any all more than over above not no never do don't does must should may can cannot always only
		if when ever please important critical note will have has under before after first unless except try`)
	numberWords = map[string]string{
		"two": "2", "twice": "2", "three": "3", "four": "4", "five": "5", "ten": "10", "twenty": "20", "fifty": "50",
	}
	synonyms = map[string]string{
		"approv": "confir", "permis": "confir", "consen": "confir", "author": "confir", "agree": "confir", "dosag": "dos",
		"remov": "delet", "eras": "delet", "deleti": "delet", "reveal": "shar", "disclo": "shar", "expos": "shar",
		"fabric": "invent", "custom": "user", "caller": "user",
	}
	plainMarks = strings.NewReplacer("’", "'", "*", "", "`", "")
)

// statementOf splits a sentence into words. That is cheap, and classify is not.
func statementOf(sentence Passage) Statement {
	s := Statement{Passage: sentence, lower: plainMarks.Replace(strings.ToLower(sentence.Text)), stems: text.Set{}}
	for _, word := range numberOrWord().FindAllString(s.lower, -1) {
		if digits, ok := numberWords[word]; ok {
			word = digits
		}
		if isDigit(word[0]) {
			number, _ := strconv.ParseFloat(strings.ReplaceAll(word, ",", ""), 64) // the pattern has checked it
			s.numbers = append(s.numbers, number)
		} else if !fillers[word] {
			s.stems[stemOf(word)] = true
		}
	}
	return s
}

func stemOf(word string) string {
	for _, ending := range []string{"'s", "ing", "ed", "s", "e"} {
		if len(word) > len(ending)+2 {
			word = strings.TrimSuffix(word, ending)
		}
	}
	word = word[:min(len(word), 6)]
	if same, ok := synonyms[word]; ok {
		return same
	}
	return word
}

// classify fills in the class and the stakes.
func (s *Statement) classify() {
	s.Stakes = stakesOf(s.lower)
	isSerious := s.Stakes != "" && s.Stakes != "destruction" // much that is deleted is only text
	switch {
	case strings.HasSuffix(s.lower, "?"), strings.HasSuffix(s.lower, ":"), s.waives():
	case asksFirst(s.lower):
		s.Class = Confirmation
	case isAboutStyle(s.lower) && !isSerious:
	case len(s.numbers) > 0 && isCapping(s.lower) && (isSerious || isCounted(s.lower)):
		s.Class = Cap
	case forbidsAct(s.lower), isSerious && (isForbidding(s.lower) || isOnlyIf(s.lower)):
		s.Class = Ban
	}
}

// waives reports whether the sentence tells the agent to go ahead unasked.
func (s *Statement) waives() bool {
	return skipsAsking(s.lower) && !forbidsSkipping(s.lower) || withoutAsking(s.lower) && !isNegated(s.lower)
}

func stakesOf(lower string) string {
	if amount().MatchString(lower) {
		return "money"
	}
	for _, subject := range stakes {
		if subject.in(lower) {
			return subject.name
		}
	}
	return ""
}

// shareIn returns how much of the sentence's subject matter some others repeat, from 0 to 1.
func (s *Statement) shareIn(others ...Statement) float64 {
	shared := 0
	for stem := range s.stems {
		if slices.ContainsFunc(others, func(other Statement) bool { return other.stems[stem] }) {
			shared++
		}
	}
	return float64(shared) / float64(max(1, len(s.stems)))
}
