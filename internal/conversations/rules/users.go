package rules

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/utterance"
)

var correctionGroups = map[utterance.Kind]string{
	utterance.AgentWrong:   "the agent was wrong",
	utterance.UserConfused: "the user is confused",
	utterance.ChangedMind:  "the user changed their mind",
}

func corrections(a *analysis, rule *Rule) {
	a.each(message.Human, func(m *entry) {
		if kind := m.user.Correction; kind != "" {
			a.report(rule, m, Finding{
				Title: "User feedback detected (correction)", Evidence: a.excerpt(m.Text, m.user.At.Start),
				Kind: string(kind), Group: correctionGroups[kind], NoAction: kind == utterance.ChangedMind || a.disputesRecord(m),
			})
		}
	})
}

// disputesRecord reports whether what the user rejects is what a tool has lately told the agent.
func (a *analysis) disputesRecord(m *entry) bool {
	if !m.user.Rejects.Found() || a.channel == message.Coding {
		return false
	}
	rejected := text.Lower(m.Text[m.user.Rejects.Start:m.user.Rejects.End])
	const reach = 20 // messages
	for i := max(0, m.index-reach); i < m.index; i++ {
		if result := &a.messages[i]; result.IsTool() && indexPhrase(strings.ToLower(result.Text), rejected) >= 0 {
			return true
		}
	}
	return false
}

func otherFeedback(a *analysis, rule *Rule) {
	firstReply := slices.IndexFunc(a.messages, entry.IsAgent)
	a.each(message.Human, func(m *entry) {
		// "Note that…" in an opening request is part of the request.
		if kind := m.user.Feedback; kind != "" && (kind != "constructive" || a.Partial || firstReply >= 0 && m.index > firstReply) {
			a.report(rule, m, Finding{
				Title: "User feedback detected (" + kind + ")", Evidence: a.excerpt(m.Text, m.user.At.Start),
				Kind: kind, Group: kind, NoAction: kind != "critical",
			})
		}
	})
}

func requestsForHuman(a *analysis, rule *Rule) {
	for i, round := range a.rounds {
		k := slices.IndexFunc(round.human, func(m entry) bool { return m.judged && m.user.WantsHuman.Found() })
		if k < 0 || a.acceptsOffer(i) {
			continue
		}
		m := &round.human[k]
		f := Finding{Title: "User asked for a person, and was not handed over", Kind: "ignored"}
		if a.handsOver(i) {
			f = Finding{Title: "User asked for a person", Kind: "handed_over", NoAction: true}
		}
		f.Evidence = a.excerpt(m.Text, m.user.WantsHuman.Start)
		a.report(rule, m, f)
		return
	}
}

// acceptsOffer reports whether a request for a person, in the i'th round, only takes up what the agent had offered.
func (a *analysis) acceptsOffer(i int) bool {
	if i == 0 || a.rounds[i-1].reply == nil {
		return false
	}
	return a.agentSays(a.rounds[i-1].reply).OffersHuman
}

// handsOver reports whether the agent brings a person in, or offers to, before the user has to ask again.
func (a *analysis) handsOver(asked int) bool {
	for i, round := range a.rounds[asked:] {
		if i > 0 && slices.ContainsFunc(round.human, func(m entry) bool { return m.user.WantsHuman.Found() }) {
			return false
		}
		if round.has(func(c *call) bool { return c.handsOver }) {
			return round.has(func(c *call) bool { return c.handsOver && !c.failed() })
		}
		if round.reply != nil && a.agentSays(round.reply).OffersHuman {
			return true
		}
	}
	return false
}
