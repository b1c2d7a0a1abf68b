package rules

import (
	"slices"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/project/config"
)

// Ban is what breaks a lesson. Any part of it may be empty.
type Ban struct {
	// Phrases are what the agent must not say, and Programs what it must not run.
	Phrases, Programs []string
	Order             config.OrderRule
	// Refusal is an error of the order's tool, with its ids and numbers taken out.
	Refusal string
}

// BrokeLesson comes before the lesson in the summary of its rule.
const BrokeLesson = "Broke the lesson: "

// AddLesson adds the rule that a lesson carries. It judges only the conversations whose scope it covers.
func (s *Scanner) AddLesson(id, lesson string, covers func(scope string) bool, ban Ban) {
	own := ownRule{on: message.Agent, phrases: foldAll(ban.Phrases)}
	if s.Rule(id) == nil {
		s.Rules = append(s.Rules, Rule{
			ID: id, Severity: Warning, Category: skillViolation, Summary: BrokeLesson + lesson,
			Detail: "It is a lesson's own rule.", Recommendation: "If it keeps being broken, reword the lesson or graduate it",
			check: func(*analysis, *Rule) {},
		})
	}
	// Many scopes may have learned the same lesson.
	rule := s.Rule(id)
	earlier := rule.check
	rule.check = func(a *analysis, rule *Rule) {
		found := len(a.findings)
		earlier(a, rule)
		if len(a.findings) > found || !covers(a.Scope) {
			return
		}
		if len(own.phrases) > 0 {
			own.check(a, rule)
		}
		if ban.Order.Tool != "" {
			checkOrder(a, rule, ban.Order)
		}
		ban.checkCalls(a, rule)
	}
}

func (b Ban) checkCalls(a *analysis, rule *Rule) {
	for i := range a.calls {
		c := &a.calls[i]
		isRefused := b.Refusal != "" && c.Name == b.Order.Tool && c.failed() && errorPattern(a.errorLine(c.failure)) == b.Refusal
		if isRefused || c.shell && slices.ContainsFunc(b.Programs, c.runs) {
			a.report(rule, c.by, Finding{Evidence: a.callEvidence(c), Tool: c.Name})
		}
	}
}

// Only switches every other rule off, and these on in every channel.
func (s *Scanner) Only(ids []string) {
	for i := range s.Rules {
		if rule := &s.Rules[i]; slices.Contains(ids, rule.ID) {
			rule.Channels = nil
			rule.Severity = Warning
		} else {
			rule.Severity = Off
		}
	}
}
