package rules

import (
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/utterance"
	"github.com/septet/septet/internal/detect/prose"
)

// A reply may still be on its way to a message this recent.
const replyGrace = 5 * time.Minute

// A coding harness writes one of these when the user stops the agent.
var interruptions = []string{"[Request interrupted", "<turn_aborted>"}

func emptyReplies(a *analysis, rule *Rule) {
	report := func(m *entry, kind, title, evidence string) {
		a.report(rule, m, Finding{Title: title, Evidence: a.excerpt(evidence, 0), Kind: kind, Group: strings.ToLower(title)})
	}
	for i, round := range a.rounds {
		asked := ""
		for k := range round.human {
			m := &round.human[k]
			asked = m.Text
			if a.isUnanswered(m, round, k, i == len(a.rounds)-1) {
				a.report(rule, m, Finding{
					Title: "Message was never answered", Evidence: a.excerpt(m.Text, 0),
					Kind: "unanswered", Group: "message was never answered", NoAction: a.mayJustStop(),
				})
			}
		}
		acted := slices.ContainsFunc(round.agent, func(m entry) bool { return m.IsAgent() && (m.Opaque || m.HasCalls()) })
		var empty *entry
		for k := range round.agent {
			switch m := &round.agent[k]; {
			case !m.IsAgent() || m.Interim || m.Blocked:
			case m.Undelivered:
				report(m, "undelivered", "Response was not delivered", m.Text)
			case a.channel == message.SMS && isFallbackApology(m.Text):
				report(m, "fallback", fallbackTitle, m.Text)
			case m == round.reply && !m.HasCalls():
				if kind, title := a.nonAnswer(round); kind != "" {
					report(m, kind, title, m.Text)
				}
			case !m.isReply() && !m.Opaque && !m.HasCalls():
				empty = m
			default:
				empty = nil
			}
		}
		if empty != nil && round.reply == nil && a.owesWords(round, acted) {
			report(empty, "empty", "Response was empty", asked)
		}
	}
}

// owesWords reports whether a round needs a reply. A goodbye needs none, and a coding agent often has nothing to add to its last call.
func (a *analysis) owesWords(round round, acted bool) bool {
	if acted {
		return a.channel != message.Coding
	}
	return len(round.human) == 0 || !round.lastQuestion().user.Closes || round.lastQuestion().user.Agrees
}

// mayJustStop reports whether the log may end at any turn: one with no times may be cut, and a coding session ends when its user quits.
func (a *analysis) mayJustStop() bool {
	return (a.undated && !a.Live || a.channel == message.Coding) && slices.ContainsFunc(a.messages, entry.IsAgent)
}

// isUnanswered judges the k'th of a round's human messages.
func (a *analysis) isUnanswered(m *entry, round round, k int, isLastRound bool) bool {
	switch {
	case m.user.Closes, strings.HasSuffix(strings.TrimSpace(m.Text), "###"): // as a simulated user ends: ###STOP###
		return false
	case k < len(round.human)-1:
		return a.channel != message.Coding && !m.Time.IsZero() && round.human[k+1].Time.Sub(m.Time) > message.MaxWait
	case !isLastRound || slices.ContainsFunc(round.agent, func(m entry) bool { return !m.IsHarness() }):
		return false
	case slices.ContainsFunc(round.agent, func(m entry) bool { return text.ContainsAny(m.Text, interruptions...) }):
		return false
	case a.Live:
		return m.Time.IsZero() || a.Now.Sub(m.Time.Add(min(0, m.Swapped))) > replyGrace
	}
	// An export or a data set may just stop, so only a plain question or a lone message counts.
	return !a.Partial && (len(prose.Questions(m.Text)) > 0 || !slices.ContainsFunc(a.messages, entry.IsAgent))
}

func repeatedReplies(a *analysis, rule *Rule) {
	for i := 1; i < len(a.rounds); i++ {
		before, now := a.rounds[i-1], a.rounds[i]
		if before.reply == nil || now.reply == nil || len(now.calls) > 0 || now.reply.Blocked || len(now.reply.Text) <= rule.Limit {
			continue
		}
		asked := now.lastQuestion()
		isSameReply := strings.EqualFold(strings.TrimSpace(before.reply.Text), strings.TrimSpace(now.reply.Text))
		isSameQuestion := len(before.human) > 0 && strings.EqualFold(asked.Text, before.lastQuestion().Text)
		if !isSameReply || isSameQuestion || asked.user.Closes {
			continue
		}
		if kind, _ := a.nonAnswer(now); kind == "" { // which empty_response reports
			a.report(rule, now.reply, Finding{
				Title: "Repeated the last reply", Evidence: a.excerpt(now.reply.Text, 0), NoAction: a.bearsRepeating(now),
			})
		}
	}
}

// bearsRepeating reports whether a round's reply is a formula that is right each time:
// the notice of a hand-over, or "Sure, anything else?" after one more instruction.
func (a *analysis) bearsRepeating(round round) bool {
	said := a.agentSays(round.reply)
	acknowledges := said.InvitesMore && !said.AdmitsFailure && len(prose.Questions(round.lastQuestion().Text)) == 0
	wasWrong := round.lastQuestion().user.Correction == utterance.AgentWrong
	return acknowledges && !wasWrong || said.OffersHuman && !asksForMore(round.reply.Text)
}
