package rules

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/utterance"
	"github.com/septet/septet/internal/detect/effect"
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
}

var deeds = []deed{
	{name: "a refund", stems: []string{"refund", "reimburs"}, adds: true, whole: true},
	{name: "a cancellation", stems: []string{"cancel"}, whole: true},
	{name: "a new date", stems: []string{"reschedul", "rebook"}},
	{name: "a booking", stems: []string{"book", "reserv", "schedul"}, adds: true},
	{name: "a change", stems: []string{"modif", "chang", "updat", "edit", "upgrad", "downgrad"}},
	{name: "a deletion", stems: []string{"delet", "remov", "eras"}, whole: true},
	{name: "a message", stems: []string{"send", "sent", "email", "resend", "post"}, adds: true},
	{name: "a payment", stems: []string{"charg", "pay", "paid", "transfer"}, adds: true},
	{name: "something new", stems: []string{"creat", "submit", "add", "place", "issu"}, adds: true},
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

func claimsWithoutAction(a *analysis, rule *Rule) {
	if a.Partial || len(a.calls)+len(a.Tools) == 0 {
		return
	}
	for i, round := range a.rounds {
		mayHaveActed := func(c *call) bool { return c.effect != effect.Read || c.failed() }
		if round.reply == nil || round.has(mayHaveActed) || i > 0 && a.rounds[i-1].has(mayHaveActed) {
			continue
		}
		said := a.agentSays(round.reply)
		if !said.ClaimsSuccess.Found() || said.AdmitsFailure {
			continue
		}
		claimed := claimedDeed(round.reply.Text, said.ClaimsSuccess)
		if claimed != nil && a.wasOnlyAskedFor(claimed, round.reply) {
			a.report(rule, round.reply, Finding{
				Title: "Reported a change that no call made", Evidence: a.excerpt(round.reply.Text, said.ClaimsSuccess.Start),
				Group: claimed.name,
			})
			return // saying it again is the same mistake
		}
	}
}

// claimedDeed returns the claim's own verb, or else its subject, as in "your refund has been processed".
func claimedDeed(reply string, claim utterance.Span) *deed {
	own := text.Lower(reply[claim.Start:claim.End])
	if named := deedIn(own); named != nil || !text.ContainsAny(own, "processed", "completed", "went through", "successful") {
		return named
	}
	return deedIn(text.Lower(reply[strings.LastIndexAny(reply[:claim.Start], ".!?\n")+1 : claim.Start]))
}

// wasOnlyAskedFor reports whether, before a reply, the user named a deed, and nothing shows that it may have been done.
func (a *analysis) wasOnlyAskedFor(d *deed, reply *entry) (asked bool) {
	for i := range a.calls {
		if c := &a.calls[i]; c.by.index < reply.index && c.effect != effect.Read && (c.deed == nil || c.deed == d || c.writes) {
			return false
		}
	}
	for i := range a.messages[:reply.index] {
		switch m := &a.messages[i]; {
		case m.Opaque, m.IsTool() && saysDone(d, text.Lower(m.Text)):
			return false
		case m.IsHuman():
			asked = asked || d.isIn(text.Lower(m.Text))
		}
	}
	return asked
}

// saysDone reports whether a result speaks of a deed. That a thing is "refundable" does not.
func saysDone(d *deed, lower string) bool {
	for at := d.indexIn(lower); at >= 0; at = d.indexIn(lower) {
		end := at
		for end < len(lower) && isLetter(lower[end]) {
			end++
		}
		if !strings.HasSuffix(lower[at:end], "able") {
			return true
		}
		lower = lower[end:]
	}
	return false
}
