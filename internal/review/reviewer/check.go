package reviewer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/controls"
	"github.com/septet/septet/internal/review/fact"
)

// checkPolicies checks everything in a policies.json. taken holds the ids that are in use, and gains those of the file.
func checkPolicies(doc document.Document, policies []*Policy, taken map[string]config.Standard) error {
	for _, p := range policies {
		if err := cmp.Or(checkHeading(doc, p, taken), checkPolicy(doc, p)); err != nil {
			return err
		}
		taken[p.ID] = p.Standard()
	}
	return nil
}

var policyID = text.Pattern(`^[a-z][a-z0-9_]*$`)

// checkHeading checks the keys of a policy that are not part of its checks.
func checkHeading(doc document.Document, p *Policy, taken map[string]config.Standard) error {
	id := cmp.Or(p.Node.Get("id"), p.Node)
	switch {
	case !policyID().MatchString(p.ID):
		return doc.Fault(id, fmt.Sprintf("%q is not a policy id", p.ID), "write one in lower case with underscores, such as tool_has_owner")
	case taken[p.ID].Severity != finding.Off:
		return doc.Fault(id, fmt.Sprintf("another policy has the id %q", p.ID),
			"choose another id; to change a built-in policy's severity, use septet.yaml")
	case p.Reason == "" || p.Recommendation == "":
		return doc.Fault(p.Node, p.ID+" needs a reason and a recommendation", "say why it matters and how to fix it")
	case p.Derive != nil && snapshot.Under(doc.File, config.ReviewersDir): // it could hide from a floor what that judges
		return doc.Fault(p.Node.Get("derive"), "only a built-in policy can derive fields", `write the rule under "cases"`)
	}
	for i, reference := range p.Frameworks {
		if control := controls.Parse(reference); control.Known() && !control.Exists() {
			return doc.Fault(p.Node.Get("frameworks").OneOrMany()[i], fmt.Sprintf("%s has no control %q", control.Title(), control.ID),
				"write one such as nist-ai-rmf:MEASURE 2.7")
		}
	}
	return nil
}

func checkPolicy(doc document.Document, p *Policy) error {
	names := text.Set{}
	for _, check := range slices.Concat(p.Checks(), p.Derive) {
		l, err := linterFor(doc, p, check)
		if err != nil {
			return err
		}
		for _, c := range check.Cases {
			if slices.Contains(p.Derive, check) {
				err = checkSet(l, c)
			} else {
				err = cmp.Or(checkCase(l, c, p, names), checkFixFields(l, c))
			}
			if err != nil {
				return err
			}
		}
	}
	return checkFixes(doc, p, names)
}

// linterFor checks all of a check but its cases, and returns the linter for those.
func linterFor(doc document.Document, p *Policy, check *Check) (*linter, error) {
	l := newLinter(doc, check.On)
	switch {
	case l == nil:
		at := cmp.Or(check.Node.Get("on"), check.Node)
		return nil, doc.Fault(at, fmt.Sprintf("unknown kind of fact %q", check.On), text.Suggest(check.On, fact.Kinds()))
	case check.Profile != Everyday && check.Profile != Governed:
		return nil, doc.Fault(check.Node.Get("profile"), fmt.Sprintf("unknown profile %q", check.Profile), "use everyday or governed")
	case len(check.Cases) == 0:
		return nil, doc.Fault(check.Node, p.ID+" has no cases", "add one with a name, a severity and a message")
	}
	return l, cmp.Or(l.rule(check.Where), l.enterList(check.Node.Get("each")))
}

// checkCase checks a case that gives a finding. names holds those of the policy's earlier cases, and gains this one's.
func checkCase(l *linter, c *Case, p *Policy, names text.Set) error {
	doc := l.document
	switch {
	case names[c.Name]:
		return doc.Fault(c.Node, fmt.Sprintf("%s has two cases named %q", p.ID, c.Name), "give each a name of its own")
	case c.Set != nil:
		return doc.Fault(c.Set, `unknown key "set"`, "remove it")
	case c.Severity == finding.Off || c.Message == "":
		return doc.Fault(c.Node, "a case needs a severity and a message", "use blocker, must-fix, should-fix or nit, and say what is wrong")
	case c.Floor && c.Severity < finding.Blocker:
		return doc.Fault(c.Node.Get("severity"), fmt.Sprintf("%s is below the floor", c.Severity), "a floor case is always a blocker")
	}
	names[c.Name] = true
	if err := l.rule(c.When); err != nil {
		return err
	}
	templates := append([]string{c.Message, c.About, c.Once, c.Reason, c.Recommendation}, c.Formerly...)
	for _, pointer := range append([]Pointer{c.Pointer}, c.Related...) {
		templates = append(templates, pointer.Label)
		if field := cmp.Or(pointer.At, pointer.Each); field != "" {
			if _, err := l.field(c.Node, field); err != nil {
				return err
			}
		}
	}
	return l.template(c.Node, strings.Join(templates, "\n"))
}
