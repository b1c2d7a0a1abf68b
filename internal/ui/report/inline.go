package report

import (
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review"
)

// Inline is the comment beside a finding's line. It names no place, so a push that moves the line leaves it as it is.
// A suggestion, which may be nil, must be for just the lines that the comment is on.
func (m Markdown) Inline(f finding.Finding, suggestion *review.Suggestion) string {
	p := &page{Markdown: m}
	p.add("%s", headline(f, ""))
	p.advice(f, false)
	// It could not be escaped and still be the same edit.
	isHidden := func(r rune) bool { return r != '\n' && r != '\t' && !text.IsVisible(r) }
	if suggestion != nil && !strings.ContainsFunc(suggestion.Text, isHidden) {
		ticks := ticksAround(suggestion.Text, 3)
		p.add("%ssuggestion\n%s\n%s", ticks, suggestion.Text, ticks)
	}
	return p.String()
}

// IsAbout reports whether an open inline comment says just what a finding does.
func IsAbout(comment string, f finding.Finding) bool {
	return strings.HasPrefix(comment, headline(f, "")+"\n")
}

const closedFold = "\n\n<details><summary>What was found</summary>\n\n"

// IsClosed reports whether Closed has marked an inline comment.
func IsClosed(comment string) bool { return strings.Contains(comment, closedFold) }

// Closed marks an inline comment whose finding no longer stands at a commit, and folds its text away.
// It says "fixed" only once, so that it goes on naming the commit that did it.
func Closed(comment, fingerprint, commit string, r *review.Result) string {
	const fixed = "✅ **Fixed** in "
	heading, found, wasClosed := strings.Cut(comment, closedFold)
	if !wasClosed {
		found = strings.TrimSpace(comment) + "\n\n</details>\n"
	}
	for _, answer := range r.Settled {
		if answer.Finding.Fingerprint != fingerprint {
			continue
		}
		d := answer.Decision
		how := "**Settled** by " + code(d.File)
		if d.Action == gate.Overturn {
			how = "**Overturned** by " + prose(deciderOf(d))
		}
		return "☑️ " + how + ": " + prose(d.Reason) + closedFold + found
	}
	if !wasClosed || !strings.HasPrefix(heading, fixed) {
		heading = fixed + commit + "."
	}
	return heading + closedFold + found
}
