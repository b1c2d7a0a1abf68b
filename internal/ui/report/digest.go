package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons"
)

var scanColours = map[rules.Severity]style{rules.Critical: red, rules.Warning: yellow, rules.Info: cyan}

// Digest writes a scan in a screen or two, whatever its size, and then any transcripts.
func Digest(w io.Writer, s *lessons.ScanResult, options Options) error {
	t := newTerminal(w, options)
	printGaps(t, s.Coverage)
	if s.Coverage.Unread > 0 {
		t.printf("")
	}
	printScanHeading(t, s)
	for _, count := range s.Rules {
		printCount(t, count, s)
	}
	isWhole := s.Coverage.Unread+s.Coverage.Unreadable == 0
	switch {
	case len(s.Rules) > 0:
	case s.Totals.Conversations == 0 && !isWhole:
		t.printf("\nNothing was judged.")
	case s.Totals.Conversations == 0:
		t.printf("\nNothing to review.")
	case isWhole:
		t.printf("\nNo findings.")
	default:
		t.printf("\nWhat could be read has no findings.")
	}
	printRanking(t, s)
	printLessons(t, s)
	printDrafts(t, s)
	printThemes(t, s.Reading)
	for _, c := range s.Conversations {
		printTranscript(t, c)
	}
	printLogCoverage(t, s)
	return t.flush()
}

// LogGaps says which conversations were only partly read or checked, for a format that has no place to say so.
func LogGaps(w io.Writer, c conversations.Coverage, unchecked map[string]int, options Options) {
	t := newTerminal(w, options)
	printGaps(t, c)
	printUnchecked(t, unchecked)
	_ = t.flush() // there is nowhere left to report it
}

// printGaps gives each cause once, at its first place.
func printGaps(t *terminal, c conversations.Coverage) {
	const few = 5
	if c.Unread == 0 {
		return
	}
	t.labelled(red, "unread:", "%s only partly read, and not judged", t.paint(bold, text.Count(c.Unread, "conversation")))
	shown := 0
	seen := text.Set{}
	for _, gap := range c.Gaps {
		if t.Verbose || !seen[gap.Reason] && shown < few {
			t.printf("  %s  %s", gap.Reason, t.paint(faint, fileLine(gap.File, gap.Line)))
			shown++
			seen[gap.Reason] = true
		}
	}
	if shown < c.Unread {
		t.styled("  ", faint, "and "+number(c.Unread-shown)+" more")
	}
	t.styled("  ", faint, c.Gaps[0].Hint)
}

func printLessons(t *terminal, s *lessons.ScanResult) {
	if len(s.Lessons) == 0 && (s.Learned == nil || len(s.Learned.Acts)+len(s.Learned.Notes) == 0) {
		return
	}
	t.heading("Lessons")
	if s.Learned != nil {
		printOutcome(t, s.Learned, "  ")
		return
	}
	for _, lesson := range s.Lessons {
		t.printf("  - %s", t.fit(lesson, t.Width-4))
	}
	if s.NotLearned == nil {
		t.styled("  ", faint, "nothing was written; after septet init, a scan keeps them in lessons.md")
	}
}

func printDrafts(t *terminal, s *lessons.ScanResult) {
	const few = 5
	if len(s.Drafts) == 0 {
		return
	}
	t.heading("Drafted from what tools and users said")
	for i, draft := range s.Drafts {
		if i == few && !t.Verbose {
			t.styled("  ", faint, fmt.Sprintf("and %d more (--verbose)", len(s.Drafts)-few))
			break
		}
		t.paragraph("  ", fmt.Sprintf("%d× %s", draft.Conversations, draft.Lesson))
	}
	for _, done := range s.Drafted {
		t.styled("  ", faint, "staged; to make them live: "+done.Next)
		printOffers(t, done, "  ")
	}
	if s.Learned == nil {
		t.styled("  ", faint, "after septet init, a scan stages these for a person to promote")
	}
}

const minuteLayout = "2006-01-02 15:04"

func printScanHeading(t *terminal, s *lessons.ScanResult) {
	heading := text.Count(s.Totals.Conversations, "conversation")
	if s.Scope != "" {
		heading += " of " + s.Scope
	}
	for i, bound := range []time.Time{s.Since, s.Until} {
		if !bound.IsZero() {
			heading += []string{" since ", " until "}[i] + bound.Format(minuteLayout) + " UTC"
		}
	}
	sizes := []string{text.Count(s.Totals.UserTurns, "user turn"), text.Count(s.Totals.AgentTurns, "agent turn")}
	if s.Totals.ToolCalls > 0 {
		sizes = append(sizes, text.Count(s.Totals.ToolCalls, "tool call"))
	}
	t.printf("%s: %s", t.paint(bold, heading), strings.Join(sizes, ", "))
	if known := s.Outcomes.Failed + s.Outcomes.Succeeded; known > 0 {
		failed := s.Outcomes.Failed
		t.printf("by their own outcomes, %s of %s went badly (%s)", number(failed), number(known), percent(failed, known))
	}
}

func printCount(t *terminal, c *rules.Count, s *lessons.ScanResult) {
	rate := number(c.Findings)
	if c.Conversations > 0 && s.Totals.Conversations > 1 {
		rate += fmt.Sprintf(" in %s (%s)", text.Count(c.Conversations, "conversation"), percent(c.Conversations, s.Totals.Conversations))
	}
	t.printf("\n%s %s: %s", t.paintf(scanColours[c.Severity], "%s[%s]", c.Severity, c.Rule), t.paint(bold, c.Summary), rate)
	// The more rules fired, the less room each has.
	room := 3
	switch {
	case t.Verbose:
		room = len(c.Groups) + len(c.Examples)
	case c.Rule == "tool_error":
		room = 5
	case len(s.Rules) > 6:
		room = 2
	}
	if c.Rule != "tool_error" && (len(c.Groups) <= 1 || c.Findings <= room) {
		for i, f := range c.Examples[:min(len(c.Examples), room)] {
			if (i == 0 || f.Title != c.Examples[i-1].Title) && f.Title != c.Summary && !strings.HasPrefix(f.Title, "User ") {
				t.printf("  %s", t.fit(f.Title, t.Width-2))
			}
			printSample(t, f)
		}
		return
	}
	shown := 0
	digits := len(number(c.Groups[0].Findings))
	if c.Rule == "user_correction" {
		room = max(room, 3)
	}
	for _, group := range c.Groups[:min(len(c.Groups), room)] {
		t.printf("  %s %s", t.paintf(bold, "%*s×", digits, number(group.Findings)), t.fit(group.Name, t.Width-digits-4))
		printSample(t, group.Example)
		shown += group.Findings
	}
	if shown < c.Findings {
		t.styled("  ", faint, "and "+number(c.Findings-shown)+" more")
	}
}

func percent(part, whole int) string {
	switch share := 100 * float64(part) / float64(whole); {
	case part == 0:
		return "0%"
	case share < 0.1:
		return "<0.1%"
	case share < 10:
		return fmt.Sprintf("%.1f%%", share)
	default:
		return fmt.Sprintf("%.0f%%", share)
	}
}

// printSample writes where a finding is and what was said, on one line if that leaves enough of it.
func printSample(t *terminal, f rules.Finding) {
	const enough = 48
	where := turnPlace(f.File, f.Line, f.Turn)
	if room := t.Width - width(where) - 8; room >= min(enough, width(f.Evidence)) {
		t.printf("    %s %s  %s", t.paint(blue, "|"), t.fit(f.Evidence, room), t.paint(faint, where))
		return
	}
	t.printf("    %s %s", t.paint(blue, "|"), t.fit(f.Evidence, t.Width-6))
	t.printf("    %s %s", t.paint(blue, "→"), t.paint(faint, where))
}

func printRanking(t *terminal, s *lessons.ScanResult) {
	if s.Totals.Conversations < 2 {
		return
	}
	t.heading("Read first")
	names := make([]string, len(s.Conversations))
	columns := 0
	for i, c := range s.Conversations {
		names[i] = c.ID
		// With one file, the line is enough to find a conversation.
		if len(s.Coverage.Read) == 1 && !strings.HasSuffix(c.ID, fmt.Sprint(":", c.Line)) {
			names[i] = fmt.Sprintf("%s (line %d)", cut(c.ID, 40), c.Line)
		}
		columns = max(columns, min(width(names[i]), 52))
	}
	for i, c := range s.Conversations {
		t.printf("  %s  %s  %s",
			t.paintf(bold, "%5.1f", c.Score), pad(names[i], columns), t.fit(strings.Join(c.Reasons, ", "), t.Width-columns-11))
		if t.Verbose && len(s.Coverage.Read) > 1 {
			t.styled("         ", faint, fileLine(c.File, c.Line))
		}
	}
	if more := s.Totals.Conversations - len(s.Conversations); more > 0 {
		t.styled("  ", faint, fmt.Sprintf("and %s more; --top 0 lists all, and --full shows the transcripts of those listed", number(more)))
	}
}

func printLogCoverage(t *terminal, s *lessons.ScanResult) {
	c := s.Coverage
	formats := map[string]bool{}
	for _, f := range c.Read {
		formats[f.Format] = true
	}
	names := cmp.Or(strings.Join(slices.Sorted(maps.Keys(formats)), ", "), "none")
	read := fmt.Sprintf("%s read from %s (%s)", text.Count(c.Records, "record"), text.Count(len(c.Read), "file"), names)
	if c.Unreadable > 0 {
		t.printf("\n%s, %s", read, t.paint(yellow, number(c.Unreadable)+" unreadable"))
	} else {
		t.printf("\n%s", read)
	}
	const few = 3
	for i, skip := range c.Skipped {
		if i == few && !t.Verbose {
			t.printf("skipped: %s; --verbose lists them", text.Count(len(c.Skipped)-few, "more file"))
			break
		}
		t.printf("skipped: %s: %s", skip.File, t.fit(skip.Reason, t.Width-width(skip.File)-11))
	}
	if s.Filtered > 0 {
		t.printf("not shown: %s outside the scope or the window", text.Count(s.Filtered, "conversation"))
	}
	if s.Totals.Undated > 0 && (!s.Since.IsZero() || !s.Until.IsZero()) {
		t.printf("included whatever the window: %s with no times", text.Count(s.Totals.Undated, "conversation"))
	}
	printUnchecked(t, s.Unchecked)
	if s.MessagingOff {
		t.styled("", faint, "off for chat: the rules on length, questions and phrases; --channel sms turns them on")
	}
}

func printUnchecked(t *terminal, byLanguage map[string]int) {
	for _, language := range slices.Sorted(maps.Keys(byLanguage)) {
		t.printf("%s for corrections or promises: %s in %s, which has no phrase pack",
			t.paint(yellow, "not checked"), text.Count(byLanguage[language], "conversation"), language)
	}
}

// LogFaults warns of the records that could not be read.
func LogFaults(w io.Writer, c conversations.Coverage, options Options) {
	const few = 10
	t := newTerminal(w, options)
	shown := c.Faults
	if !t.Verbose {
		shown = shown[:min(len(shown), few)]
	}
	for i, fault := range shown {
		t.printf("septet: warning: %s", &text.Error{File: fault.File, Line: fault.Line, Cause: fault.Reason})
		if fault.Hint != "" && (i == len(shown)-1 || shown[i+1].Hint != fault.Hint) {
			t.printf("septet: hint: %s", fault.Hint)
		}
	}
	if len(shown) < max(len(c.Faults), c.Unreadable) {
		t.printf("septet: warning: and more; in all, %s could not be read", text.Count(c.Unreadable, "record"))
	}
	_ = t.flush() // there is nowhere left to report it
}
