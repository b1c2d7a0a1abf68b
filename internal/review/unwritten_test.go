package review

import (
	"testing"

	"github.com/septet/septet/internal/review/judges"
)

func TestTokensAreCountedFromTheCostReviewersThreshold(t *testing.T) {
	panel, err := judges.BuiltIn()
	if err != nil {
		t.Fatal(err)
	}
	for tokens, want := range map[int]bool{0: false, 1000: false, 1001: true} {
		if got := noticesGrowth(panel, tokens); got != want {
			t.Errorf("a growth of %d tokens is noticed: %v, want %v", tokens, got, want)
		}
	}
}
