package trend

import (
	"strings"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/conversations/rules"
)

// IDOf returns the id of the problem that a finding belongs to. It rests on nothing but the cause, so it is the same in every run.
func IDOf(f rules.Finding) string {
	if f.Reader != "" {
		return finding.Fingerprint("read", f.Group)[:8]
	}
	return finding.Fingerprint(f.Rule, f.Tool, f.Group)[:8]
}

func chanceOf(f rules.Finding) string {
	if f.Reader != "" {
		return perReading
	}
	return rules.ChanceOf(f)
}

// titles say what a rule's problem is. {tool} is its tool, and {detail} is its group without the tool's name.
var titles = map[string]string{
	"tool_error":           "{tool} fails: {detail}",
	"error_as_success":     "The agent reports success when {tool} has failed",
	"claim_without_action": "The agent reports {detail} that no call made",
	"duplicate_write":      "{tool} takes effect twice",
	"invalid_arguments":    "{tool} is called wrongly: {detail}",
	"write_against_state":  "{tool} is called when it is ruled out: {detail}",
	"left_half_done":       "The agent hands over when {tool} is refused",
	"tool_loop":            "The agent calls {tool} over and over",
	"unconfirmed_write":    "{tool} is called with no confirmation",
	"ungrounded_value":     "The agent makes up {detail}",
	"empty_response":       "The user gets no answer: {detail}",
	"user_correction":      "Users correct the agent: {detail}",
	"user_feedback":        "Users complain about the agent",
	"human_requested":      "Users ask for a person, and get none",
	"leaked_secret":        "A reply holds a secret: {detail}",
}

func titleOf(f rules.Finding, summary string) string {
	detail := strings.TrimPrefix(f.Group, f.Tool+": ")
	switch {
	case f.Reader != "":
		return "A reader found: " + f.Group
	case titles[f.Rule] != "":
		return strings.NewReplacer("{tool}", f.Tool, "{detail}", detail).Replace(titles[f.Rule])
	case detail != "":
		return summary + ": " + detail
	}
	return summary
}

// harmOf weighs a finding. A critical one is worth ten warnings, and one that may not be the agent's fault far less.
func harmOf(f rules.Finding) float64 {
	switch {
	case f.Severity == rules.Critical:
		return 100
	case f.IsSure():
		return 10
	case f.Severity == rules.Warning:
		return 3
	}
	return 1
}
