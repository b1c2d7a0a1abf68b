package reviewer

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/fact"
)

// This file runs the "derive" list of a built-in policy. Some documented fields of facts hold a judgement, such as
// a tool's sandbox_gaps and required_mode, or what an unresolved field wants. The policy that owns the judgement
// fills them in from neutral fields before the sides are paired, so that other policies and reports can read them.
//
// An entry of the list is a Check that reads only "now". Its first matching case has a "set" in place of a finding.

// Deriver returns a function that fills in the derived fields of a fact. It returns a copy if there are any.
func (p Panel) Deriver(c *config.Config) func(fact.Fact) (fact.Fact, error) {
	checks := map[string][]*Check{} // by kind of fact
	for _, r := range p {
		for _, policy := range r.Policies {
			for _, check := range policy.Derive {
				checks[check.On] = append(checks[check.On], check)
			}
		}
	}
	return func(f fact.Fact) (fact.Fact, error) {
		s := newScope(fact.Pair{Now: f}, c, false)
		for _, check := range checks[f.Head().Kind] {
			if err := s.derive(check); err != nil {
				return nil, err
			}
		}
		return s.pair.Now, nil
	}
}

// derive applies the first case of a check that holds.
func (s *scope) derive(check *Check) error {
	var failure error
	holds := func(rule condition) bool {
		result, err := s.holds(rule)
		if _, isUnknown := errors.AsType[unknown](err); !isUnknown {
			failure = cmp.Or(failure, err)
		}
		return result
	}
	if check.appliesTo(s.pair) && holds(check.where) {
		for _, c := range check.Cases {
			if holds(c.when) {
				return cmp.Or(failure, s.set(c))
			}
		}
	}
	return failure
}

// set replaces the scope's fact with a copy that has the fields of a case.
func (s *scope) set(c *Case) error {
	derived := fact.Copy(s.pair.Now)
	span := s.label(c.Pointer, "").Span
	for _, field := range c.Set.Members() {
		value := s.fill(field, span)
		// A list gains the new members, and an object the new keys.
		switch old := fact.Value(derived, field.Key).(type) {
		case []any:
			value = slices.Concat(old, value.([]any))
		case map[string]any:
			maps.Copy(value.(map[string]any), old)
		}
		delete(s.fields, "now."+field.Key)
		if err := fact.Set(derived, field.Key, value); err != nil {
			return err
		}
	}
	s.pair.Now = derived
	return nil
}

// fill returns a value with its placeholders filled in. A text that is only a placeholder
// gives that field's value, of whatever type. A member of a list is placed at span.
func (s *scope) fill(n *document.Node, span text.Span) any {
	switch n.Kind {
	case document.String:
		if slot := placeholder().FindStringSubmatch(n.Text); slot != nil && slot[0] == n.Text {
			return s.get(slot[1])
		}
		return s.render(n.Text)
	case document.Array:
		var items []any
		for _, item := range n.Children {
			items = append(items, s.fill(item, span))
		}
		return items
	case document.Object:
		object := map[string]any{}
		if n.Key == "" {
			object["span"] = span
		}
		for _, member := range n.Children {
			object[member.Key] = s.fill(member, span)
		}
		return object
	}
	return n.Value()
}

// checkSet checks a case of a "derive" list.
func checkSet(l *linter, c *Case) error {
	for _, field := range c.Set.Members() {
		if _, err := l.field(field, "now."+field.Key); err != nil {
			return err
		}
	}
	for n := range c.Set.All() {
		if err := l.template(n, n.Text); err != nil {
			return err
		}
	}
	return l.rule(c.When)
}
