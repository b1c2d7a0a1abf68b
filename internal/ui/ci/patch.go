package ci

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review"
)

var hunkHeader = text.Pattern(`^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,(\d+))?`)

// anchorSuggestion returns a comment on just the lines that a suggestion replaces, or nil unless one hunk has them all.
func anchorSuggestion(files []*github.CommitFile, at review.Places) *github.DraftReviewComment {
	s := at.Suggestion
	i := slices.IndexFunc(files, func(file *github.CommitFile) bool { return file.GetFilename() == at.Pushed.File })
	if s == nil || i < 0 {
		return nil
	}
	for line := range strings.Lines(files[i].GetPatch()) {
		header := hunkHeader().FindStringSubmatch(line)
		if header == nil {
			continue
		}
		start, _ := strconv.Atoi(header[2]) // they are digits
		length, _ := strconv.Atoi(cmp.Or(header[3], "1"))
		if s.First < start || s.Last >= start+length {
			continue
		}
		draft := &github.DraftReviewComment{Path: &at.Pushed.File, Line: &s.Last, Side: new("RIGHT")}
		if s.First < s.Last {
			draft.StartLine, draft.StartSide = &s.First, draft.Side
		}
		return draft
	}
	return nil
}

// anchor finds a finding's line in the diff as GitHub has it, or returns nil. The left side is
// the merge base, which a shallow clone lacks, so a removed line is found there by its text.
func anchor(files []*github.CommitFile, f finding.Finding, at review.Place) *github.DraftReviewComment {
	i := slices.IndexFunc(files, func(file *github.CommitFile) bool { return file.GetFilename() == at.File })
	if i < 0 {
		return nil
	}
	var left, right int            // the current line's number on each side
	var kept, removed, nearest int // the best line on the right, the best on the left, and how far off that one is
	source := strings.TrimSpace(f.Source)
	for line := range strings.Lines(files[i].GetPatch()) { // a large or binary file has none
		switch header := hunkHeader().FindStringSubmatch(line); {
		case header != nil:
			left, _ = strconv.Atoi(header[1]) // they are digits
			right, _ = strconv.Atoi(header[2])
		case line[0] == '-':
			distance := max(right-at.Line, at.Line-right) + max(left-f.Line, f.Line-left)
			if f.Old && source != "" && strings.Contains(line, source) && (removed == 0 || distance < nearest) {
				removed, nearest = left, distance
			}
			left++
		case line[0] != '\\':
			if kept == 0 && at.Line <= right && right <= max(at.Line, at.EndLine) {
				kept = right
			}
			right++
			if line[0] != '+' {
				left++
			}
		}
	}
	switch {
	case removed > 0:
		return &github.DraftReviewComment{Path: &at.File, Line: &removed, Side: new("LEFT")}
	case kept > 0:
		return &github.DraftReviewComment{Path: &at.File, Line: &kept, Side: new("RIGHT")}
	}
	return nil
}
