// Package marker reads the comments with which people call a finding false: "septet:ignore POLICY reason". Start at Find.
package marker

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// Word opens such a comment.
const Word = "septet:ignore"

// Marker is one comment.
type Marker struct {
	Policy, Reason string
	// Line is where it stands, and About the line that it speaks of: its own, or the next that is no marker if it stands alone.
	Line, About int
}

// The groups are the text before the comment, the policy and the rest. One pattern serves every language,
// since a prompt in one is often written inside another.
var (
	comment = text.Pattern(`^(.*?)(?:(?:^|[\s,;])(?:#+|//[/!]?|--|;+|%|\*|REM)|\{?/\*+|<!--|\{#-?|\{\{(?:!-*|-? ?/\*))\s*` +
		Word + `(?:$|\s+([\w-]*)(.*))`)
	closing = text.Pattern(`\s*(?:\*/|-->|-?#\}|-*\}\}).*$`)
)

// Find returns the markers of a file, in order.
func Find(source string) []Marker {
	if !strings.Contains(source, Word) {
		return nil
	}
	var markers []Marker
	waiting := 0 // how many of the last markers stand alone, and wait for their line
	number := 0
	for line := range strings.SplitSeq(source, "\n") {
		number++
		for i := len(markers) - waiting; i < len(markers); i++ {
			markers[i].About = number
		}
		var parts []string
		if strings.Contains(line, Word) {
			parts = comment().FindStringSubmatch(strings.ReplaceAll(line, "\u00a0", " ")) // as text that is pasted from a page may have
		}
		if parts == nil {
			waiting = 0
			continue
		}
		reason := strings.Trim(closing().ReplaceAllString(parts[2]+parts[3], ""), " \t")
		policy := strings.TrimRight(parts[2], "-")
		reason = strings.TrimLeft(strings.TrimPrefix(reason, policy), " \t:,-–—")
		markers = append(markers, Marker{Policy: policy, Reason: reason, Line: number, About: number})
		if strings.TrimSpace(parts[1]) == "" {
			waiting++
		} else {
			waiting = 0
		}
	}
	return markers
}
