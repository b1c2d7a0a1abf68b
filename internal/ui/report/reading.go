package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/reader"
	"github.com/septet/septet/internal/reader/packet"
	"github.com/septet/septet/internal/review/fact"
)

// Packets writes the page that a reader answers.
func Packets(w io.Writer, o *reader.Outbox, options Options) error {
	t := newTerminal(w, options)
	printPage(t, o)
	return t.flush()
}

func printPage(t *terminal, o *reader.Outbox) {
	for line := range strings.Lines(o.Page) {
		t.printf("%s", strings.TrimSuffix(line, "\n"))
	}
}

// Estimate writes what would be sent, and then what that would take.
func Estimate(w io.Writer, o *reader.Outbox, options Options) error {
	t := newTerminal(w, options)
	printPage(t, o)
	t.heading("Nothing was sent.")
	columns, calls := 0, 0
	for _, p := range o.Packets {
		columns = max(columns, width(p.Reviewer))
	}
	for _, p := range o.Packets {
		size := "recorded"
		if !p.Recorded {
			size = text.Count(p.Tokens, "token")
			calls++
		}
		t.printf("  %s %14s  %s", pad(p.Reviewer, columns), size, t.fit(p.About, t.Width-columns-19))
	}
	estimate := fmt.Sprintf("%s, with about %s in and %s out",
		text.Count(calls, "call"), text.Count(o.Estimate.InputTokens, "token"), number(o.Estimate.OutputTokens))
	if o.Estimate.Cents != nil {
		estimate += ": about " + cents(*o.Estimate.Cents) + ", before caching and look-ups"
	}
	t.labelled(bold, "estimate:", "%s", estimate)
	t.labelled(bold, "budget:", "%s, %s and %v", text.Count(o.Budget.Tokens, "token"), cents(o.Budget.Cents), o.Budget.Time)
	if o.Estimate.Cents == nil && calls > 0 && o.Reader != "" {
		t.printf("note: %s has no known price, so only tokens and time bound it; septet.yaml takes prices", o.Reader)
	}
	if err := o.Budget.Exceeded(reader.Usage{InputTokens: o.Estimate.InputTokens}); err != nil {
		t.printf("note: %s", err)
	}
	for _, note := range o.Notes {
		t.printf("note: %s", note)
	}
	return t.flush()
}

func cents(n float64) string { return text.Number(n) + "¢" }

// Reading writes what a reader did, where no report has a place for it.
func Reading(w io.Writer, r *reader.Reading, options Options) error {
	t := newTerminal(w, options)
	printFailures(t, r.Errors)
	printReading(t, r)
	return t.flush()
}

// printFailures puts reviewers that failed in the same way on one line.
func printFailures(t *terminal, byReviewer map[string][]string) {
	const few = 5
	var order []string
	who := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(byReviewer)) {
		for _, failure := range byReviewer[name] {
			if who[failure] == nil {
				order = append(order, failure)
			}
			who[failure] = append(who[failure], name)
		}
	}
	for i, failure := range order {
		if i == few && !t.Verbose {
			t.labelled(boldRed, "error:", "and %d more (--verbose)", len(order)-few)
			break
		}
		t.labelled(boldRed, "error:", "%s: %s", strings.Join(slices.Compact(who[failure]), ", "), failure)
	}
}

func printLeftOut(t *terminal, files []fact.Skip) {
	byReason := map[string]int{}
	for _, file := range files {
		byReason[file.Reason]++
	}
	var counts []string
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		counts = append(counts, fmt.Sprintf("%s (%d)", reason, byReason[reason]))
	}
	t.printf("not shown to the reader: %s", strings.Join(counts, ", "))
}

func printReading(t *terminal, r *reader.Reading) {
	if r == nil {
		return
	}
	if r.Packets > 0 {
		t.printf("read by %s: %s", r.Reader, readingSummary(r))
	} else if r.Asked {
		t.printf("not read by %s: nothing here is for a reader", r.Reader)
	}
	if len(r.LeftOut) > 0 {
		printLeftOut(t, r.LeftOut)
	}
	if r.Earlier > 0 {
		t.printf("kept from an earlier reading of this content: %s", text.Count(r.Earlier, "finding"))
	}
	reasons := map[string]int{}
	for _, dropped := range r.Dropped {
		reasons[dropped.Why]++
	}
	if len(reasons) > 0 && !t.Verbose {
		t.printf("dropped: %s (--verbose)", tally(reasons))
	}
	for i := 0; t.Verbose && i < len(r.Dropped); i++ {
		t.printf("dropped (%s): %s", r.Dropped[i].Why, r.Dropped[i].Claim)
	}
	if r.Advisory != "" && r.Packets > 0 {
		t.labelled(yellow, "advisory:", "its findings do not count towards the verdict: %s", r.Advisory)
	}
	for _, note := range r.Notes {
		t.printf("note: %s", note)
	}
	if r.Hint != "" {
		t.printf("hint: %s", r.Hint)
	}
}

// readingSummary counts a reading's packets, findings and cost.
func readingSummary(r *reader.Reading) string {
	packets := text.Count(r.Packets, "packet")
	if r.Failed > 0 {
		packets = fmt.Sprintf("%d of %s", r.Packets-r.Failed, packets)
	}
	if r.Recorded > 0 {
		packets += fmt.Sprintf(" (%d from the ledger)", r.Recorded)
	}
	parts := []string{packets, text.Count(r.Kept, "finding")}
	if r.LookUps > 0 {
		parts = append(parts, text.Count(r.LookUps, "look-up"))
	}
	return strings.Join(append(parts, usageParts(r.Usage)...), ", ")
}

// ReadingProgress says in one line how far a model has read, and what that has cost.
func ReadingProgress(p reader.Progress) string {
	packets := fmt.Sprintf("reading: %d of %s", p.Done, text.Count(p.Packets, "packet"))
	return strings.Join(append([]string{packets}, usageParts(p.Usage)...), ", ")
}

func usageParts(u reader.Usage) (parts []string) {
	if u.InputTokens > 0 {
		tokens := text.Count(u.InputTokens+u.OutputTokens, "token")
		if u.CachedTokens > 0 {
			tokens += " (" + number(u.CachedTokens) + " cached)"
		}
		parts = append(parts, tokens)
	}
	if u.Cents != nil {
		parts = append(parts, cents(*u.Cents))
	}
	return parts
}

// printGoals counts the outcomes, and names the conversations that did not end as they should have.
func printGoals(t *terminal, goals []conversations.Goal) {
	if len(goals) == 0 {
		return
	}
	counts := map[string]int{}
	for _, g := range goals {
		counts[g.Outcome]++
	}
	t.printf("\nThe user's goal: %d met, %d not met, %d unclear", counts[packet.Met], counts[packet.NotMet], counts[packet.Unclear])
	for _, g := range goals {
		if g.Outcome == packet.NotMet {
			t.paragraph("  ", strings.TrimSuffix("not met in "+g.Conversation+": "+g.Reason, ": "))
		}
	}
}

// printThemes writes what a reader found in conversations.
func printThemes(t *terminal, r *lessons.LogReading) {
	if r == nil {
		return
	}
	t.printf("\n%s: the first %d of the ranking, and %d at random", t.paint(bold, "Read by "+r.Reader), len(r.Top), len(r.Sampled))
	printGoals(t, r.Goals)
	for _, theme := range r.Themes {
		t.printf("\n%s %s: in %s", t.paintf(scanColours[theme.Severity], "%s[%s]", theme.Severity, theme.Rule),
			t.paint(bold, theme.Name), text.Count(theme.Conversations, "conversation"))
		for i, f := range theme.Findings {
			if i == 2 && len(theme.Findings) > 3 && !t.Verbose {
				t.styled("  ", faint, fmt.Sprintf("and %d more", len(theme.Findings)-i))
				break
			}
			t.paragraph("  ", f.Title)
			printSample(t, f)
			if f.Lesson != nil && r.Staged == nil {
				t.printf("    %s lesson: %s", t.paint(blue, "="), *f.Lesson)
			}
		}
	}
	t.printf("")
	for i := 0; r.Staged == nil && i < len(r.Proposals); i++ {
		t.styled("", bold, "Proposal")
		t.quote(r.Proposals[i].Markdown)
		t.printf("")
	}
	for _, done := range r.Staged {
		t.styled("", bold, "Staged for "+done.Scope)
		printOutcome(t, done, "  ")
		t.printf("")
	}
	printFailures(t, r.Errors)
	printReading(t, r.Reading)
}
