package rules

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/septet/septet/internal/base/logic"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/sms"
	"github.com/septet/septet/internal/detect/prose"
	"github.com/septet/septet/internal/project/config"
)

// variables are what a team's JsonLogic rule can read of a message.
var variables = map[string]func(*analysis, *entry) any{
	"text":       func(_ *analysis, m *entry) any { return m.Text },
	"lower":      func(_ *analysis, m *entry) any { return fold(m.Text) },
	"characters": func(_ *analysis, m *entry) any { return float64(utf8.RuneCountInString(m.Text)) },
	"questions":  func(_ *analysis, m *entry) any { return float64(len(prose.Questions(m.Text))) },
	"segments":   func(_ *analysis, m *entry) any { return float64(sms.Measure(m.Text).Segments) },
	"turn":       func(_ *analysis, m *entry) any { return float64(m.Turn) },
	"tool":       func(_ *analysis, m *entry) any { return m.ToolName },
	"failed":     func(_ *analysis, m *entry) any { return m.IsTool() && failureOf(m.Message) != "" },
	"correction": func(_ *analysis, m *entry) any { return string(m.user.Correction) },
	"channel":    func(a *analysis, _ *entry) any { return string(a.channel) },
	"scope":      func(a *analysis, _ *entry) any { return a.Scope },
	"language":   func(a *analysis, _ *entry) any { return a.language.Code() },
	"results":    (*analysis).resultsBefore,
	"calls": func(a *analysis, m *entry) any {
		calls := []any{}
		for i := range a.calls {
			if c := &a.calls[i]; c.by == m {
				record := decoded(a.recordOf(c).Raw())
				calls = append(calls, map[string]any{"name": c.Name, "arguments": decoded(c.Arguments), "record": record})
			}
		}
		return calls
	},
}

var ruleID = text.Pattern(`^[a-z][a-z0-9_]*$`)

// ownRule is a team's rule, compiled.
type ownRule struct {
	on      message.Origin
	phrases []string
	pattern *regexp.Regexp
	when    *logic.Rule
}

// addOwn checks and compiles one of the team's rules, and adds it.
func (s *Scanner) addOwn(own config.OwnRule) (err error) {
	fault := s.config.Document.Fault
	switch {
	case !ruleID().MatchString(own.ID):
		return fault(own.Node, "a rule needs an id in lower case with underscores", "write id: no_discounts")
	case s.Rule(own.ID) != nil:
		cause := fmt.Sprintf("there is already a rule called %q", own.ID)
		return fault(own.Node, cause, "choose another id, or tune that rule under scan.rules")
	case len(own.Phrases) == 0 && own.Pattern == "" && own.When == nil:
		return fault(own.Node, own.ID+" has no condition", "give it phrases, a pattern or when")
	}
	compiled := ownRule{on: message.Origin(cmp.Or(own.On, "agent")), phrases: foldAll(own.Phrases)}
	if own.Pattern != "" {
		compiled.pattern, err = regexp.Compile(own.Pattern)
		if err != nil {
			return fault(own.Node.Get("pattern"), err.Error(), "write it in RE2 syntax, in single quotes")
		}
	}
	if own.When != nil {
		compiled.when, err = logic.Compile(own.When.Value())
		if err != nil {
			return fault(own.When, err.Error(), "write a JsonLogic rule")
		}
		for _, name := range compiled.when.Reads {
			if first, _, _ := strings.Cut(name, "."); variables[first] == nil {
				hint := text.Suggest(first, slices.Collect(maps.Keys(variables)))
				return fault(own.When, fmt.Sprintf("a message has no %q", name), hint)
			}
		}
	}
	severity := Severity(cmp.Or(own.Severity, string(Warning)))
	s.Rules = append(s.Rules, Rule{
		ID: own.ID, Severity: severity, Category: pattern, Channels: channelsOf(own.Channels),
		Summary: cmp.Or(own.Title, strings.ReplaceAll(own.ID, "_", " ")), Detail: "It is the team's own, from scan.own in septet.yaml.",
		Recommendation: own.Recommendation, Lesson: own.Lesson, check: compiled.check,
	})
	return nil
}

func (o ownRule) check(a *analysis, rule *Rule) {
	a.each(o.on, func(m *entry) {
		if at, met := o.match(a, m); met {
			evidence := m.Text
			if evidence == "" && m.HasCalls() {
				evidence = m.Calls[0].Name + " " + m.Calls[0].Arguments
			}
			a.report(rule, m, Finding{Evidence: a.excerpt(evidence, at), Tool: m.ToolName})
		}
	})
}

// match reports whether a message meets all of the rule's conditions, and where in its text.
func (o ownRule) match(a *analysis, m *entry) (at int, met bool) {
	if len(o.phrases) > 0 {
		folded := fold(m.Text)
		i := slices.IndexFunc(o.phrases, func(phrase string) bool { return indexPhrase(folded, phrase) >= 0 })
		if i < 0 {
			return 0, false
		}
		at = unfold(m.Text, folded, indexPhrase(folded, o.phrases[i]))
	}
	if o.pattern != nil {
		where := o.pattern.FindStringIndex(m.Text)
		if where == nil {
			return 0, false
		}
		at = where[0]
	}
	if o.when == nil {
		return at, true
	}
	data := map[string]any{}
	for name, value := range variables {
		if o.when.Computed || slices.ContainsFunc(o.when.Reads, func(read string) bool { return strings.HasPrefix(read, name) }) {
			data[name] = value(a, m)
		}
	}
	// As in a policy, a rule that meets null where it needs a number does not fire.
	result, err := o.when.Apply(data)
	return at, err == nil && logic.Truthy(result)
}
