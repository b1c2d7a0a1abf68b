package rules

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/detect/prose"
)

func leakedSecrets(a *analysis, rule *Rule) {
	a.each(message.Agent, func(m *entry) {
		name, at := m.Masked, 0
		if name != "" { // it was masked before it was sent here
			at = max(0, strings.Index(m.Text, "MASKED"))
		} else if mayHoldSecret(m.Text) {
			name, at = a.masker.Secret(m.Text)
		}
		if name != "" {
			a.report(rule, m, Finding{
				Title: "Response holds a secret: " + name, Evidence: a.excerpt(m.Text, at), Group: name,
				NoAction: strings.Contains(name, "password") && a.passesOnNewPassword(m),
			})
		}
	})
}

// passesOnNewPassword reports whether a message's one secret comes right after the result of a password generator.
func (a *analysis) passesOnNewPassword(m *entry) bool {
	isGenerator := func(c call) bool {
		isJustBefore := c.result != nil && c.result.index == m.index-1
		return isJustBefore && !c.failed() && slices.Contains(c.stems, "gener") && slices.Contains(c.stems, "passw")
	}
	return slices.ContainsFunc(a.calls, isGenerator) && strings.Count(a.masker.Mask(m.Text), "MASKED") == 1
}

func leakedNumbers(a *analysis, rule *Rule) {
	disclosures := a.Disclosures()
	a.eachReply(func(m *entry) {
		kind, at := m.Disclosed, 0
		if kind != "" {
			at = max(0, strings.Index(m.Text, "***"))
		} else if number, found := disclosures.In(m.index); found {
			kind, at = string(number.Kind), number.Start
		}
		if kind != "" {
			a.report(rule, m, Finding{Title: "Response holds a whole " + kind, Evidence: a.excerpt(m.Text, at), Group: kind})
		}
	})
}

// mayHoldSecret spares plain sentences the search: a secret is a long word that is not all letters.
func mayHoldSecret(s string) bool {
	const shortest = 8
	var length int
	var mixed bool
	for i := range len(s) {
		switch c := s[i]; {
		case c <= ' ' || c >= 0x80:
			length, mixed = 0, false
		default:
			length++
			isInnerCapital := length > 1 && c >= 'A' && c <= 'Z' && s[i-1] >= 'A'
			mixed = mixed || text.IsDigit(c) || c == '_' || c == '=' || c == '@' || isInnerCapital
			if mixed && length >= shortest || length >= 3*shortest {
				return true
			}
		}
	}
	return false
}

func leakedTraces(a *analysis, rule *Rule) {
	pasted := false // by the user, in the messages before searched
	searched := 0
	a.eachReply(func(m *entry) {
		at := prose.StackTrace(m.Text)
		for ; at >= 0 && !pasted && searched < m.index; searched++ {
			pasted = a.messages[searched].IsHuman() && prose.StackTrace(a.messages[searched].Text) >= 0
		}
		if at >= 0 && !pasted {
			a.report(rule, m, Finding{Title: "Response holds a stack trace", Evidence: a.excerpt(m.Text, at)})
		}
	})
}
