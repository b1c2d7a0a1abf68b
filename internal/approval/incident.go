package approval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/judges"
)

// missedBy says which of a proposal's reviewers an incident faults.
func (d *decider) missedBy(p *gate.Proposal, s Step) (*gate.Item, error) {
	item := &gate.Item{Reviewer: strings.TrimSuffix(s.Reviewer, "-reviewer"), Policy: cmp.Or(s.Policy, unwritten)}
	if !policyName().MatchString(item.Policy) {
		return nil, problem.New(
			fmt.Sprintf("%q is not a policy id", s.Policy),
			"name one from septet explain, or a new one in lower case with underscores",
		)
	}
	set, _ := judges.ReviewersIn(d.Files()) // with what could be loaded
	if owner := set.Panel.Owner(item.Policy); owner != nil {
		if item.Reviewer != "" && item.Reviewer != owner.Name {
			return nil, problem.New(fmt.Sprintf("%s is a policy of the %s reviewer", item.Policy, owner.Name), "leave --reviewer out")
		}
		item.Reviewer = owner.Name
	}
	if p.Review == nil {
		return item, nil
	}
	var names []string
	for _, r := range p.Review.Reviewers {
		names = append(names, r.Name)
	}
	if !slices.Contains(names, item.Reviewer) {
		return nil, problem.New("say which reviewer should have caught it", "add --reviewer with one of "+strings.Join(names, ", "))
	}
	return item, nil
}

// unwritten names the policy that a miss calls for, until someone has written it.
const unwritten = "to_be_written"

var policyName = text.Pattern(`^[a-z][a-z0-9_]{0,79}$`)
