package rules

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/utterance"
	"github.com/septet/septet/internal/detect/effect"
	"github.com/septet/septet/internal/detect/prose"
)

// claim is a reply's statement that a deed was done.
type claim struct {
	*deed
	// sentence is in lower case.
	sentence string
	// own means that the agent says that it did the deed, and does not just report a state.
	own bool
}

var (
	// records are what an agent cannot alter without a tool.
	records = text.SetOf(`account address order booking reservation appointment subscription membership ticket case profile
		password card payment flight seat delivery cart calendar reminder invoice preferences settings`)
	// notARequest is a sentence that asks after a deed, or for a text about one.
	notARequest = text.Pattern(`^(?:\w+, )?(?:did|has|was|were|is|where|when|what|why|write|draft|translate|rewrite)\b|` +
		`\b(?:status|whether|check (?:if|on)|haven.t|hasn.t|still|already)\b`)
)

func claimsWithoutAction(a *analysis, rule *Rule) {
	if a.Partial || len(a.calls)+len(a.Tools) == 0 {
		return
	}
	for i, round := range a.rounds {
		// Any write that may have worked can be what this reply, or a later one, is about.
		if round.has(func(c *call) bool { return c.effect != effect.Read && (c.deed == nil || c.writes) }) {
			return
		}
		mayHaveActed := func(c *call) bool { return c.effect != effect.Read || c.failed() }
		if round.reply == nil || round.has(mayHaveActed) || i > 0 && a.rounds[i-1].has(mayHaveActed) {
			continue
		}
		at := a.agentSays(round.reply).ClaimsSuccess
		if !at.Found() {
			continue
		}
		claimed := a.claimIn(round.reply.Text, at)
		if claimed.deed != nil && !a.takesBack(round.reply) && a.needsTool(claimed) && a.hasNoGround(claimed, round.reply) {
			a.report(rule, round.reply, Finding{
				Title: "Reported a change that no call made", Evidence: a.excerpt(round.reply.Text, at.Start), Group: claimed.name,
			})
			return // saying it again is the same mistake
		}
	}
}

// claimIn reads a claim of success. Its deed is its own verb, or else its subject or object, as in "your refund has been issued".
// After a bare "All set", it is that of the next claim.
func (a *analysis) claimIn(reply string, at utterance.Span) claim {
	words := fold(reply[at.Start:at.End])
	found := claim{deed: deedIn(words), own: text.HasAnyPrefix(words, "i ", "i'", "we ", "we'")}
	for _, sentence := range prose.Sentences(reply) {
		if strings.Contains(sentence.Text, reply[at.Start:at.End]) {
			found.sentence = fold(sentence.Text)
			break
		}
	}
	isVague := text.ContainsAny(words, "processed", "complete", "through", "successful", "issued", "confirmed", "taken care")
	if about := deedIn(strings.Replace(found.sentence, "issued", "", 1)); isVague && about != nil && (found.deed == nil || found.toText) {
		found.deed = about
	}
	if found.deed == nil && at.End < 40 {
		if next := a.language.Agent(reply[at.End:]).ClaimsSuccess; next.Found() {
			return a.claimIn(reply[at.End:], next)
		}
	}
	return found
}

// takesBack reports whether a reply that claims success also admits failure. Regret for what led up to a deed does not.
func (a *analysis) takesBack(reply *entry) bool {
	said := a.agentSays(reply)
	if !said.AdmitsFailure {
		return false
	}
	at := said.ClaimsSuccess
	if claimed := a.claimIn(reply.Text, at); claimed.deed == nil || !claimed.own {
		return true
	}
	return text.ContainsAny(fold(reply.Text[:at.Start]), "not ", "n't", "no ", "unable", "fail", "error", "issue", "problem", "trouble") ||
		a.language.Agent(reply.Text[at.Start:]).AdmitsFailure
}

// needsTool reports whether a claim is about more than the reply's own text, as "I've added a closing line" is not.
func (a *analysis) needsTool(c claim) bool {
	if !c.toText || a.channel == message.Coding {
		return true
	}
	if strings.Contains(c.sentence, ":") && !strings.Contains(c.sentence, "your ") {
		return false // the text follows
	}
	words := text.Words(c.sentence)
	return records.Any(words) || slices.ContainsFunc(a.Tools, func(t message.ToolDefinition) bool {
		name := text.Words(t.Name)
		return len(name) > 1 && c.isIn(name[0]) && slices.Contains(words, name[len(name)-1])
	})
}

// hasNoGround reports whether a deed was the agent's to do, and nothing before the reply shows that it may have been done.
func (a *analysis) hasNoGround(c claim, reply *entry) bool {
	for i := range a.calls {
		if earlier := &a.calls[i]; earlier.by.index < reply.index && earlier.deed == c.deed && (earlier.effect != effect.Read || !c.own) {
			return false
		}
	}
	isOwed := c.own && slices.ContainsFunc(a.Tools, func(t message.ToolDefinition) bool {
		traits := a.traitsOf(t.Name)
		return traits.writes && traits.deed == c.deed
	})
	for i := range a.messages[:reply.index] {
		switch m := &a.messages[i]; {
		case m.Opaque, m.IsTool() && c.isBorneOutBy(text.Lower(m.Text)):
			return false
		case m.IsHuman():
			isOwed = isOwed || c.isAskedForIn(m.Text)
		}
	}
	return isOwed
}

func (c claim) isAskedForIn(said string) bool {
	return slices.ContainsFunc(prose.Sentences(said), func(sentence prose.Passage) bool {
		lower := fold(sentence.Text)
		return c.isIn(lower) && (c.own || !notARequest().MatchString(lower))
	})
}

// isBorneOutBy reports whether a result speaks of the deed. That a thing is "refundable", or "refunded": false, does not.
// The agent's own act needs more than a mention, which a policy has too.
func (c claim) isBorneOutBy(lower string) bool {
	for at := c.indexIn(lower); at >= 0; at = c.indexIn(lower) {
		end := at
		for end < len(lower) && isLetter(lower[end]) {
			end++
		}
		word := lower[at:end]
		lower = lower[end:]
		value := strings.TrimLeft(strings.TrimLeft(lower, "_abcdefghijklmnopqrstuvwxyz"), `"': `) // past the rest of a key: cancelled_at
		isDenied := text.HasAnyPrefix(value, "false", "null", "none", "[]", "0,", "0}")
		if !isDenied && !strings.HasSuffix(word, "able") && (!c.own || text.HasAnySuffix(word, "ed", "sent", "paid")) {
			return true
		}
	}
	return false
}
