package secret

import (
	"iter"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/personal"
)

// Said is one text of a conversation, with the question that it answers, if any.
type Said = personal.Said

// Context masks the secrets and personal numbers in the texts of one conversation. What one of them gives away, by
// a label or in answer to a question, is masked in the others too. The zero Context goes by each text alone.
// It is not safe for concurrent use.
type Context struct {
	// Texts yields the whole conversation. It is called only when some text needs it.
	Texts iter.Seq[Said]

	finder  personal.Finder
	secrets map[string]string // the name of each secret word; nil until it is needed
}

func (c *Context) numbers() *personal.Finder {
	c.finder.Texts = c.Texts
	return &c.finder
}

// Accounts returns the card numbers, IBANs and identity numbers in a text, in order.
func (c *Context) Accounts(s string) []personal.Number { return c.numbers().Accounts(s) }

// MaskPrivate masks the secrets and personal numbers in a text that stands alone.
func MaskPrivate(s string) string { return new(Context).Mask(s) }

// MaskAccounts masks only card numbers, IBANs and identity numbers, in a text that may need its phone numbers.
func MaskAccounts(s string) string {
	numbers := new(Context).Accounts(s)
	if len(numbers) == 0 {
		return s
	}
	masked := []byte(s)
	for _, n := range numbers {
		copy(masked[n.Start:], n.Mask(s[n.Start:n.End])) // the mask has the number's length
	}
	return string(masked)
}

// MaskNumbers is MaskPrivate for a text that is known to hold no secret, and spares that search.
func MaskNumbers(s string) string {
	before, between, after := new(personal.Finder).MaskAround(s, 0, 0)
	return before + between + after
}

// Mask keeps four digits of each personal number, and nothing of a secret. JSON stays JSON.
func (c *Context) Mask(s string) string {
	masked, _, _ := c.MaskAround(s, len(s), len(s))
	return masked
}

// MaskAround masks all of s, and cuts it into what was before, between and after two offsets.
// A part that is cut out first may no longer look like what it is. A number is never cut.
func (c *Context) MaskAround(s string, start, end int) (before, between, after string) {
	return c.numbers().MaskAround(c.maskSecrets(s), start, end)
}

// Secret returns the name and the offset of the first secret in a text, or "".
func (c *Context) Secret(s string) (name string, at int) {
	if found := Find("", s); len(found) > 0 {
		return found[0].Name, found[0].Start
	}
	for word, name := range c.repeatedSecrets(s) {
		return name, word.start
	}
	return "", 0
}

// maskSecrets keeps every byte at its offset.
func (c *Context) maskSecrets(s string) string {
	found := search("", s)
	for word := range c.repeatedSecrets(s) {
		found = append(found, Match{parts: []span{word}})
	}
	for _, value := range secretFields(s) {
		found = append(found, Match{parts: []span{value}})
	}
	return overwrite(s, found)
}

var secretChars = text.CharsOf(alphanumeric + "_-+/")

// randomWords yields the words that may be a secret, or a part of one.
func randomWords(s string) iter.Seq[span] {
	const shortest = 16
	return func(yield func(span) bool) {
		for at := 0; at < len(s); at++ {
			start := at
			if start > 0 && s[start-1] == '\\' {
				continue
			}
			at = secretChars.Skip(s, at)
			if at-start >= shortest && noise(s[start:at]) >= plainlyRandom && !yield(span{start, at}) {
				return
			}
		}
	}
}

// repeatedSecrets yields the words that are a secret elsewhere, with its name.
func (c *Context) repeatedSecrets(s string) iter.Seq2[span, string] {
	return func(yield func(span, string) bool) {
		if c.Texts == nil {
			return
		}
		for word := range randomWords(s) {
			if c.secrets == nil {
				c.learnSecrets()
			}
			if name := c.secrets[word.in(s)]; name != "" && !yield(word, name) {
				return
			}
		}
	}
}

func (c *Context) learnSecrets() {
	c.secrets = map[string]string{}
	for said := range c.Texts {
		for _, m := range Find("", said.Text) {
			value := said.Text[m.Start:m.End]
			for word := range randomWords(value) {
				c.secrets[word.in(value)] = m.Name
			}
		}
	}
}

var shortSecrets = text.SetOf("pin cvv cvc cvv2 otp passcode")

// secretFields returns the JSON strings whose keys name a secret. They need not look random:
// in a tool's call or result, even a password that a person chose is real.
func secretFields(s string) (values []span) {
	for at := range occurrences(s, `":`) {
		start := blankChars.Skip(s, at+len(`":`)) + 1
		if start >= len(s) || s[start-1] != '"' {
			continue
		}
		name := nameBefore(s, at)
		if !shortSecrets[text.Lower(name[strings.LastIndexByte(name, '_')+1:])] && !isSecretField(name) {
			continue
		}
		end := start
		for ; end < len(s) && s[end] != '"' && s[end] != '\n'; end++ {
			if s[end] == '\\' {
				end++
			}
		}
		if end < len(s) && end > start && !isReference(s[start:end]) && !strings.Contains(s[start:end], maskLabel) {
			values = append(values, span{start, end})
		}
	}
	return values
}

func isSecretField(name string) bool {
	for range cuesIn(name) {
		return kindOfName(name) == secretName && !strings.EqualFold(name, "authorization")
	}
	return false
}
