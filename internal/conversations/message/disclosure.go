package message

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/personal"
	"github.com/septet/septet/internal/detect/secret"
)

// Disclosures finds the card, account and identity numbers that an agent should not have written out.
type Disclosures struct {
	messages []Message
	// numbers is given only the user's messages. Searching every tool's result as well would slow each scan by a fifth.
	numbers secret.Context
}

// Disclosures returns a finder for the conversation's replies.
func (c *Conversation) Disclosures() *Disclosures {
	return &Disclosures{messages: c.Messages, numbers: secret.Context{Texts: c.userTexts}}
}

// In returns the first such number in the i'th message. An IBAN that no user or tool gave is the business's own,
// and does not count.
func (d *Disclosures) In(i int) (personal.Number, bool) {
	reply := d.messages[i].Text
	for _, n := range d.numbers.Accounts(reply) {
		needsSource := n.Kind == personal.IBAN || isExample(reply[:n.Start])
		if !needsSource || d.wasGiven(n.Value, i) {
			return n, true
		}
	}
	return personal.Number{}, false
}

func isExample(before string) bool {
	return text.ContainsAny(strings.ToLower(before[max(0, len(before)-40):]), "e.g", "example", "such as", "format", "test card") ||
		strings.HasSuffix(before, " like ")
}

// wasGiven reports whether the user or a tool gave a number in the messages shortly before the i'th.
func (d *Disclosures) wasGiven(value string, i int) bool {
	const reach = 200
	return slices.ContainsFunc(d.messages[max(0, i-reach):i], func(m Message) bool {
		return (m.IsHuman() || m.IsTool()) &&
			slices.ContainsFunc(d.numbers.Accounts(m.Text), func(n personal.Number) bool { return n.Value == value })
	})
}
