package lessonfile

import (
	"slices"
	"strings"
	"unicode"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
)

// Place is a file, and perhaps a section of it.
type Place struct{ File, Section string }

// Places say where one scope's lessons graduate to. Any may be missing.
type Places struct {
	// Members are profiles, by the name of their file in lower case.
	Members map[string]Place
	Profile Place
	// These three are shared by every scope.
	Operational, Scheduling, Behavioral Place
	// SchedulingWords are those that send a behavioral lesson to Scheduling.
	SchedulingWords text.Set
}

// Route returns a lesson's permanent place, and whether other scopes share it.
func (p Places) Route(l Lesson) (place Place, shared bool) {
	switch {
	case l.Category == Factual:
		for _, name := range namesIn(l.Text, func(name string) bool { return p.Members[name].File != "" }) {
			return p.Members[text.Lower(name)], false // the first named is whom it is about
		}
		return p.Profile, false
	case l.Category == Operational:
		return p.Operational, true
	case p.SchedulingWords.Any(text.Words(l.Text)) && p.Scheduling.File != "":
		return p.Scheduling, true
	}
	return p.Behavioral, true
}

// alsoWords are names only when they are written with a capital.
var alsoWords = text.SetOf(`will may mark bill grace hope joy faith rose pat sue don ray rob art max guy june april summer
	family member care test user`)

func wordsIn(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
}

// namesIn returns the whole words that are known names, as they are written.
func namesIn(s string, isKnown func(lower string) bool) (names []string) {
	for _, w := range wordsIn(s) {
		if lower := text.Lower(w); isKnown(lower) && (lower != w || !alsoWords[lower]) && !slices.Contains(names, w) {
			names = append(names, w)
		}
	}
	return names
}

var (
	// A reader is given both masked, and may write them so.
	address     = text.Pattern(`[\w.+*-]+@[\w-]+\.\w`)
	maskedPhone = text.Pattern(`\d\*\*\*[\d -]{4}`)
)

func endsID(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`.,;:!?()"'’`, r) }

// Names returns what in a text points at someone: one of the people, a phone number or an e-mail address.
func Names(s string, people []string) []string {
	known := text.Set{}
	var names []string
	for _, person := range people {
		if strings.ContainsAny(person, "0123456789") { // an id, whose "customer" in "customer-7" is nobody's name
			if slices.Contains(strings.FieldsFunc(text.Lower(s), endsID), text.Lower(person)) {
				names = append(names, person)
			}
			continue
		}
		for _, part := range wordsIn(text.Lower(person)) {
			known[part] = len(part) > 1 && !fillers[part] || alsoWords[part]
			if []rune(part)[0] >= 0x2E80 && strings.Contains(s, part) { // a script that sets no words apart
				names = append(names, part)
			}
		}
	}
	names = append(names, namesIn(s, func(lower string) bool { return known[lower] })...)
	if secret.MaskNumbers(s) != s || maskedPhone().MatchString(s) {
		names = append(names, "a phone number")
	}
	if address().MatchString(s) {
		names = append(names, "an e-mail address")
	}
	return slices.Compact(names)
}

var (
	// A profile's cells: what stands between labels, bars, brackets and dashes.
	cell        = text.Pattern(`[^:|()—–,;]+:?`)
	capitalised = text.Pattern(`^\p{Lu}\p{Ll}`)
	calendar    = text.SetOf(`monday tuesday wednesday thursday friday saturday sunday
		january february march april may june july august september october november december`)
)

// NamesShared returns the words of a text that a profile writes as names: with a
// capital inside a sentence, or in a cell that holds nothing but such words.
func NamesShared(s, profile string) (names []string) {
	own := wordsIn(s)
	for _, p := range openDocument(profile).passages() {
		for _, sentence := range statementsIn(p.text) {
			for _, part := range cell().FindAllString(sentence, -1) {
				words := wordsIn(part)
				isName := len(words) > 1 && !slices.ContainsFunc(words, func(w string) bool { return !capitalised().MatchString(w) })
				for i, w := range words {
					// Any word may open the text with a capital, so there one cell of one word proves nothing.
					at := slices.Index(own, w)
					standsAsName := at >= 0 && (i > 0 || isName || len(words) == 1 && at > 0) && !strings.HasSuffix(part, ":")
					if standsAsName && capitalised().MatchString(w) && !calendar[strings.TrimSuffix(text.Lower(w), "s")] {
						names = append(names, w)
					}
				}
			}
		}
	}
	return names
}
