package review

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/septet/septet/internal/base/text"
)

func TestALineIsFollowedThroughEdits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var from, to []string
		for i, fate := range rapid.SliceOfN(rapid.SampledFrom([]string{"kept", "kept", "removed", "added"}), 1, 30).Draw(t, "lines") {
			line := fmt.Sprintln(fate, i)
			if fate != "added" {
				from = append(from, line)
			}
			if fate != "removed" {
				to = append(to, line)
			}
		}
		move, previous := mapLines(strings.Join(from, ""), strings.Join(to, "")), 1
		for i, line := range from {
			got, kept := move(text.Span{Line: i + 1, EndLine: i + 1})
			want := slices.Index(to, line) + 1
			if kept != (want > 0) || kept && got.Line != want || got.Line < previous || got.Line > max(len(to), 1) {
				t.Fatalf("line %d of %q went to %d of %q, kept: %v", i+1, from, got.Line, to, kept)
			}
			if kept {
				previous = got.Line
			}
		}
	})
}
