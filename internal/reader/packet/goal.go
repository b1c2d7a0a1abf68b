package packet

import (
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
)

// The outcomes of a user's goal.
const (
	Met     = "met"
	NotMet  = "not_met"
	Unclear = "unclear"
)

// Goal is a reader's view of whether a conversation ended as it should have.
type Goal struct {
	Reason  string `json:"reason"`
	Outcome string `json:"outcome"`
}

// goalAt reads a goal, or its outcome alone. It returns nil if none is given.
func goalAt(n *document.Node) *Goal {
	outcome := n.Get("outcome").Str()
	if !n.Is(document.Object) {
		outcome = n.Str()
	}
	if outcome == "" {
		return nil
	}
	return &Goal{Reason: n.Get("reason").Str(), Outcome: outcome}
}

// Checked returns the goal fit to be kept and shown. An outcome that is not known is unclear.
func (g Goal) Checked() Goal {
	outcome := strings.Join(wordsOf(text.Lower(g.Outcome)), "_")
	if outcome != Met && outcome != NotMet {
		outcome = Unclear
	}
	return Goal{Reason: sentence(g.Reason, 400), Outcome: outcome}
}
