package approval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/judges"
)

// missedBy says which of a proposal's reviewers an incident faults.
func (by *decider) missedBy(p *gate.Proposal, s Step) (*gate.Item, error) {
	item := &gate.Item{Reviewer: strings.TrimSuffix(s.Reviewer, "-reviewer"), Policy: cmp.Or(s.Policy, unwritten)}
	if !policyName().MatchString(item.Policy) {
		return nil, &text.Error{Cause: fmt.Sprintf("%q is not a policy id", s.Policy), Hint: "name one from septet explain, or a new one in lower case with underscores"}
	}
	set, _ := judges.ReviewersIn(by.Files()) // with what could be loaded
	if owner := set.Panel.Owner(item.Policy); owner != nil {
		if item.Reviewer != "" && item.Reviewer != owner.Name {
			return nil, &text.Error{Cause: fmt.Sprintf("%s is a policy of the %s reviewer", item.Policy, owner.Name), Hint: "leave --reviewer out"}
		}
		item.Reviewer = owner.Name
	}
	var names []string
	for i := 0; p.Review != nil && i < len(p.Review.Reviewers); i++ {
		names = append(names, p.Review.Reviewers[i].Name)
	}
	if p.Review != nil && !slices.Contains(names, item.Reviewer) {
		return nil, &text.Error{Cause: "say which reviewer should have caught it", Hint: "add --reviewer with one of " + strings.Join(names, ", ")}
	}
	return item, nil
}

// unwritten names the policy that a miss calls for, until someone has written it.
const unwritten = "to_be_written"

var policyName = text.Pattern(`^[a-z][a-z0-9_]{0,79}$`)
