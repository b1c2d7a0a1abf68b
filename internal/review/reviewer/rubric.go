package reviewer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/fact"
)

// Rule is something that a reader may cite: an item of a rubric, or a policy.
type Rule struct {
	ID string
	// Severity is the highest that a reader may give it.
	Severity finding.Severity
	// Reason is, for an item of a rubric, its first sentence.
	Reason, Recommendation string
}

var (
	// The groups are the id, the severity and the text, which runs on over indented lines.
	rubricItem    = text.Pattern("(?m)^[-*] +`([a-z][a-z0-9_]*)` +\\(([a-z -]+)\\):?((?:.|\n[ \t]+\\S)*)")
	firstSentence = text.Pattern(`^.*?[.!?]( |$)`)
)

// readRules finds the items written as "- `some_id` (must-fix): What it is."
func (r *Reviewer) readRules(doc document.Document, body int, taken map[string]config.Standard) error {
	source := doc.Source[body:]
	for _, at := range rubricItem().FindAllStringSubmatchIndex(source, -1) {
		rule := Rule{ID: source[at[2]:at[3]], Reason: strings.Join(strings.Fields(source[at[6]:at[7]]), " ")}
		fault := &text.Error{File: doc.File, Line: 1 + strings.Count(doc.Source[:body+at[0]], "\n")}
		if sentence := firstSentence().FindString(rule.Reason); sentence != "" {
			rule.Reason = strings.TrimSpace(sentence)
		}
		// A policy of the same reviewer takes the mechanical part of the rule, and leaves the rest to a reader.
		_, isTaken := taken[rule.ID]
		isTaken = isTaken && !slices.ContainsFunc(r.Policies, func(p *Policy) bool { return p.ID == rule.ID })
		severity := source[at[4]:at[5]]
		switch {
		case rule.Severity.UnmarshalText([]byte(severity)) != nil:
			fault.Cause, fault.Hint = fmt.Sprintf("unknown severity %q", severity), "use blocker, must-fix, should-fix or nit"
			return fault
		case isTaken || r.Rule(rule.ID) != nil:
			fault.Cause, fault.Hint = fmt.Sprintf("another rule or policy has the id %q", rule.ID), "choose another id"
			return fault
		}
		r.Rules = append(r.Rules, rule)
	}
	return nil
}

// readKinds takes the kinds of fact that the front matter lists, or else those that the policies judge.
func (r *Reviewer) readKinds(doc document.Document) error {
	for _, node := range doc.Root.Get("reads").OneOrMany() {
		kind := node.Str()
		if !slices.Contains(fact.Kinds(), kind) {
			return doc.Fault(node, fmt.Sprintf("no kind of fact is called %q", kind), text.Suggest(kind, fact.Kinds()))
		}
		r.Reads = append(r.Reads, kind)
	}
	if doc.Root.Get("reads") != nil {
		return nil
	}
	for _, policy := range r.Policies {
		for _, check := range policy.Checks() {
			r.Reads = append(r.Reads, check.On)
		}
	}
	if len(r.Policies) == 0 && len(r.Rules) > 0 {
		r.Reads = fact.Kinds()
	}
	return nil
}

// Rule returns an item of the rubric, or nil.
func (r *Reviewer) Rule(id string) *Rule {
	if i := slices.IndexFunc(r.Rules, func(rule Rule) bool { return rule.ID == id }); i >= 0 {
		return &r.Rules[i]
	}
	return nil
}

// Citable returns what a reader may cite, by id, at the severities that the configuration gives.
func (r *Reviewer) Citable(c *config.Config) map[string]Rule {
	citable := map[string]Rule{}
	add := func(rule Rule, floor bool) {
		if override, ok := c.Policies[rule.ID]; ok && !floor {
			rule.Severity = override
		}
		if rule.Severity != finding.Off {
			citable[rule.ID] = rule
		}
	}
	for _, rule := range r.Rules {
		add(rule, false)
	}
	for _, p := range r.Policies {
		standard := p.Standard()
		add(Rule{ID: p.ID, Severity: standard.Severity, Reason: p.Reason, Recommendation: p.Recommendation}, standard.Floor)
	}
	return citable
}
