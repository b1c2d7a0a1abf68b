package message

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/detect/secret"
)

// Masker returns a context that masks any text of the conversation, using the other texts to recognise numbers.
func (c *Conversation) Masker() *secret.Context { return &secret.Context{Texts: c.texts} }

// texts yields every text of the conversation, starting with the user's.
func (c *Conversation) texts(yield func(secret.Said) bool) {
	for said := range c.userTexts {
		if !yield(said) {
			return
		}
	}
	for i := range c.Messages {
		m := &c.Messages[i]
		if !m.IsHuman() && !yield(secret.Said{Text: m.Text}) {
			return
		}
		for _, call := range m.Calls {
			if !yield(secret.Said{Text: call.Arguments}) {
				return
			}
		}
	}
}

// userTexts yields the user's texts, each with the agent's question that it answers.
func (c *Conversation) userTexts(yield func(secret.Said) bool) {
	question := ""
	for i := range c.Messages {
		m := &c.Messages[i]
		if m.IsAgent() && m.Text != "" {
			question = m.Text
		} else if m.IsHuman() && !yield(secret.Said{Question: question, Text: m.Text}) {
			return
		}
	}
}

// Mask makes the conversation fit to be sent or stored before it is judged. Each reply notes what was taken out of it,
// so that the rules can still report that.
func (c *Conversation) Mask() {
	whole := Conversation{Messages: c.Messages}
	masker := whole.Masker()
	disclosures := whole.Disclosures()
	c.Fields, c.Outcome = c.MaskedFields(), c.maskedOutcome()
	c.ID = MaskID(c.ID)
	mask(&c.File, &c.Scope)
	c.Messages = slices.Clone(c.Messages) // the masker goes on reading the originals
	for i := range c.Messages {
		m := &c.Messages[i]
		masked := masker.Mask(m.Text)
		if masked != m.Text && m.IsAgent() {
			name, _ := masker.Secret(m.Text)
			number, _ := disclosures.In(i)
			m.Masked = cmp.Or(m.Masked, name)
			m.Disclosed = cmp.Or(m.Disclosed, string(number.Kind))
		}
		m.Text = masked
		m.Calls = slices.Clone(m.Calls)
		mask(&m.File, &m.Speaker, &m.ToolName, &m.Dropped)
		for j := range m.Calls {
			call := &m.Calls[j]
			mask(&call.Name)
			call.Arguments = masker.Mask(call.Arguments)
		}
	}
	for i := range c.Tools {
		mask(&c.Tools[i].Name, &c.Tools[i].Description)
	}
}

// MaskedFields returns a masked copy of the fields. A value is masked beside its name, which may say what a number is.
func (c *Conversation) MaskedFields() map[string]string {
	if len(c.Fields) == 0 {
		return nil
	}
	masker := c.Masker()
	masked := make(map[string]string, len(c.Fields))
	for name, value := range c.Fields {
		// A field is left out if its very name is private.
		if value, ok := strings.CutPrefix(masker.Mask(name+": "+value), name+": "); ok {
			masked[name] = value
		}
	}
	return masked
}

// maskedOutcome returns a masked copy of the outcome, or nil.
func (c *Conversation) maskedOutcome() *Outcome {
	if c.Outcome == nil {
		return nil
	}
	masked := *c.Outcome
	masked.Text = c.Masker().Mask(masked.Text)
	return &masked
}

// Mask makes the signal fit to be sent or stored.
func (s *Signal) Mask() {
	s.Subject = s.MaskedSubject()
	mask(&s.File, &s.Scope, &s.Detail)
}

// MaskedSubject returns the subject masked. One that is known to be a phone number is masked however it is written.
func (s *Signal) MaskedSubject() string {
	characters := []rune(s.Subject)
	if (s.Kind == PHIBlocked || s.Kind == UnknownNumber) && len(characters) >= 10 {
		return string(characters[:4]) + "***" + string(characters[len(characters)-4:])
	}
	return secret.MaskPrivate(s.Subject)
}

func mask(fields ...*string) {
	for _, field := range fields {
		*field = secret.MaskPrivate(*field)
	}
}

// MaskID masks an id. One that holds a secret also gets a hash, or two such ids would look the same and one conversation
// would replace the other. A token is too long to guess from its hash.
func MaskID(id string) string {
	if secret.Mask(id) != id {
		return fmt.Sprintf("%s %.8x", secret.MaskPrivate(id), sha256.Sum256([]byte(id)))
	}
	return secret.MaskPrivate(id)
}
