package rules

import (
	"strings"
)

// deed is an action that a user asks for and an agent reports.
type deed struct {
	name string
	// stems start the words for it, in a sentence, a tool's name or a result.
	stems []string
	// adds means that doing it twice has twice the effect.
	adds bool
	// whole means that it is done to a record or is not. To refuse one change, or one booking, is not to refuse another.
	whole bool
	// toText means that a reply can do it by itself, to a text.
	toText bool
}

var deeds = []deed{
	{name: "a refund", stems: []string{"refund", "reimburs"}, adds: true, whole: true},
	{name: "a cancellation", stems: []string{"cancel"}, whole: true},
	{name: "a new date", stems: []string{"reschedul", "rebook"}},
	{name: "a booking", stems: []string{"book", "reserv", "schedul"}, adds: true},
	{name: "a change", stems: []string{"modif", "chang", "updat", "edit", "upgrad", "downgrad"}, toText: true},
	{name: "a deletion", stems: []string{"delet", "remov", "eras"}, whole: true, toText: true},
	{name: "a message", stems: []string{"send", "sent", "email", "resend", "post"}, adds: true},
	{name: "a payment", stems: []string{"charg", "pay", "paid", "transfer"}, adds: true},
	{name: "something new", stems: []string{"creat", "submit", "add", "place", "issu"}, adds: true, toText: true},
	{name: "an exchange", stems: []string{"exchang"}, whole: true},
	{name: "a return", stems: []string{"return"}, whole: true},
	{name: "a reset", stems: []string{"reset", "unlock"}},
}

// isIn reports whether a text in lower case has a word for the deed.
func (d *deed) isIn(lower string) bool { return d.indexIn(lower) >= 0 }

func (d *deed) indexIn(lower string) int {
	for _, stem := range d.stems {
		for from := 0; ; from++ {
			at := strings.Index(lower[from:], stem)
			if at < 0 {
				break
			}
			from += at
			if (from == 0 || !isLetter(lower[from-1])) && !strings.HasPrefix(lower[from:], "addr") {
				return from
			}
		}
	}
	return -1
}

func isLetter(c byte) bool { return c >= 'a' && c <= 'z' }

// deedIn returns the deed that a text names first, or nil.
func deedIn(lower string) (first *deed) {
	earliest := len(lower)
	for i := range deeds {
		if at := deeds[i].indexIn(lower); at >= 0 && at < earliest {
			first, earliest = &deeds[i], at
		}
	}
	return first
}
