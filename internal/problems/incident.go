package problems

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/project"
)

// reviewersOf says which reviewer's concern a rule's problem is. Any other is for product.
var reviewersOf = map[string]string{
	"tool_error": "reliability", "error_as_success": "reliability", "tool_loop": "reliability", "duplicate_write": "reliability",
	"empty_response": "reliability", "invalid_arguments": "architecture",
	"unconfirmed_write": "compliance", "write_against_state": "compliance", "tool_order": "compliance",
	"leaked_secret": "security", "leaked_personal_number": "security",
}

// AsIncident fills in what a step leaves out from a problem: the change, which is its likeliest suspect, the reason, and what missed it.
func AsIncident(ctx context.Context, proj *project.Project, id string, step *approval.Step) error {
	s, err := open(ctx, proj)
	if err != nil {
		return err
	}
	seen, err := s.tracker.Find(ctx, id)
	s.close()
	if err != nil {
		return err
	}
	cause := strings.TrimSpace(seen.Rule + " " + seen.Tool)
	step.Reason = strings.TrimSuffix(fmt.Sprintf("problem %s, %s; %s", seen.ID, cause, step.Reason), "; ")
	if step.Policy == "" {
		// Misses of one kind add up to a gap under this name.
		step.Policy = "prevents_" + seen.Rule
		step.Reviewer = cmp.Or(step.Reviewer, reviewersOf[seen.Rule], "product")
	}
	if len(step.Args) > 0 {
		return nil
	}
	if seen.Suspect == "" {
		return problem.New("problem "+seen.ID+" has no suspect", "name the proposal, or run septet problems --by in the agent's repository")
	}
	step.Args, step.MayReview = []string{seen.Suspect}, true
	return nil
}
