package reviewer

import (
	"cmp"
	"slices"
	"sync"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/logic"
)

// condition is a rule that is compiled on first use, since a review meets few kinds of fact. A nil one always holds.
type condition func() (*logic.Rule, error)

func conditionOf(n *document.Node) condition {
	if n == nil {
		return nil
	}
	return sync.OnceValues(func() (*logic.Rule, error) { return logic.Compile(n.Value()) })
}

// complete fills in what a policy's parts take from the policy. It fails only for a null in one of their lists.
func (p *Policy) complete(doc document.Document) error {
	if slices.Contains(p.Fixes, nil) {
		return nullIn(doc, p.Node.Get("fixes"))
	}
	for _, fix := range p.Fixes {
		fix.when = conditionOf(fix.When)
	}
	for _, check := range slices.Concat(p.Checks(), p.Derive) {
		if check == nil {
			return nullIn(doc, p.Node.Get("also"))
		}
		if slices.Contains(check.Cases, nil) {
			return nullIn(doc, check.Node.Get("cases"))
		}
		check.Profile = cmp.Or(check.Profile, p.Profile, Everyday)
		check.where = conditionOf(check.Where)
		for _, c := range check.Cases {
			c.when = conditionOf(c.When)
			if !slices.Contains(p.Derive, check) {
				c.complete(p, check)
			}
		}
	}
	return nil
}

func (c *Case) complete(p *Policy, check *Check) {
	c.Name = cmp.Or(c.Name, check.On)
	c.Floor = c.Floor || p.Floor
	c.Reason = cmp.Or(c.Reason, p.Reason)
	c.Recommendation = cmp.Or(c.Recommendation, p.Recommendation)
	for _, fix := range p.Fixes {
		if slices.Contains(fix.Cases, c.Name) {
			c.fixes = append(c.fixes, fix)
		}
	}
}

func nullIn(doc document.Document, list *document.Node) error {
	return doc.Fault(list, "the list holds a null", "remove it")
}
