package archive

import (
	"testing"

	"github.com/septet/septet/internal/conversations/rules"
)

func TestWhatNeedsNoActionIsNotCounted(t *testing.T) {
	findings := []rules.Finding{{Rule: "tool_loop", Severity: rules.Warning}, {Rule: "user_feedback", Severity: rules.Info, NoAction: true}}
	r := NewRecord(rules.Summary{Findings: len(findings)}, findings)
	if counts := r.findingsByRule(); len(counts) != 2 || counts[""] != 1 || counts["tool_loop"] != 1 {
		t.Errorf("got %v", counts)
	}
}
