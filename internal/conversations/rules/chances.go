package rules

import "github.com/septet/septet/internal/conversations/message"

// The chances that every conversation offers. Each tool adds two more, for its calls and its failed calls.
const (
	PerConversation = "conversation"
	PerTurn         = "turn"
	PerCall         = "call of "
	perFailedCall   = "failed call of "
)

// ChanceOf names the kind of moment at which a finding could have been made, which is what its rate is for.
func ChanceOf(f Finding) string {
	switch {
	case f.Rule == "error_as_success":
		return perFailedCall + f.Tool
	case f.Rule == "human_requested", f.Rule == "claim_without_action", f.Rule == "tool_loop": // a loop would dilute a rate for each call
		return PerConversation
	case f.Tool != "":
		return PerCall + f.Tool
	}
	return PerTurn
}

// chances counts the conversation's moments of each kind.
func (a *analysis) chances(s *Summary) map[string]int {
	counts := map[string]int{PerConversation: 1, PerTurn: max(s.AgentTurns, s.UserTurns)}
	for i := range a.calls {
		if c := &a.calls[i]; c.by.judged {
			name := maskID(c.Name)
			counts[PerCall+name]++
			if c.failed() {
				counts[perFailedCall+name]++
			}
		}
	}
	return counts
}

// ChancesShown counts a conversation's moments from its transcript and findings, where its log is no longer at hand.
func ChancesShown(s *Summary, findings []Finding) map[string]int {
	counts := map[string]int{PerConversation: 1, PerTurn: max(s.AgentTurns, s.UserTurns)}
	for _, line := range s.Transcript {
		if line.Origin == message.Agent && line.Tool != "" {
			counts[PerCall+line.Tool]++
		}
	}
	for _, f := range findings {
		if f.Rule == "tool_error" {
			counts[perFailedCall+f.Tool]++
		}
	}
	return counts
}

// IsSure reports whether a finding is surely the agent's fault.
func (f Finding) IsSure() bool { return !unsure[f.Rule] && f.Severity.Rank() > Info.Rank() }

// Teaches returns a finding's lesson, or the one that would be drafted from it, or "".
func (f Finding) Teaches() string {
	if f.Lesson != nil {
		return *f.Lesson
	}
	if f.Rule == "tool_error" {
		if draft := draftOf(f, nil); draft != nil {
			return draft.Lesson
		}
	}
	return ""
}
