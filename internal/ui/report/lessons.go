package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/lessons/lessonfile"
)

var actColours = map[string]style{
	"added": green, "merged": green, "tied": green, "append": green, "staged": cyan, "conflict": red, "reword": yellow, "evicted": yellow, "superseded": yellow, "retracted": yellow,
	"remains": red, "removed": yellow, "graduated": faint,
	"skip": faint, "skipped": faint, "duplicate": faint, "known": faint,
}

// Done writes what a command did to lessons and files.
func Done(w io.Writer, d *lessons.Outcome, options Options) error {
	t := newTerminal(w, options)
	printOutcome(t, d, "")
	return t.out.Flush()
}

func printNotes(t *terminal, notes []string, indent string) {
	for _, note := range notes {
		t.printf("%s%s %s", indent, t.paint(bold, "note:"), note)
	}
}

func printOutcome(t *terminal, d *lessons.Outcome, indent string) {
	printNotes(t, d.Notes, indent)
	for _, file := range d.Diffs {
		for line := range strings.Lines(file.Diff) {
			colour := map[byte]style{'+': green, '-': red, '@': faint}[line[0]]
			if strings.HasPrefix(line, " ::") { // a CI log ignores the space, and would obey the rest
				line = ` :\` + line[2:]
			}
			t.printf("%s", t.paint(colour, strings.TrimSuffix(line, "\n")))
		}
		t.printf("")
	}
	for _, a := range d.Acts {
		printAct(t, a, indent)
	}
	if d.Review != nil {
		printLessonReview(t, d)
	}
	switch {
	case d.DryRun:
		t.printf("%s%s", indent, t.paint(bold, "dry run: nothing was written"))
	case d.Next != "":
		t.printf("%s%s %s", indent, t.paint(bold, map[bool]string{true: "stopped:", false: "next:"}[d.Unfinished]), d.Next)
	}
}

func printAct(t *terminal, a lessons.Act, indent string) {
	const margin = "           "
	what, notes := a.Lesson, []string{a.File, a.Detail}
	switch {
	case a.Item != nil:
		what = fmt.Sprint(*a.Item, ". ", what)
	case what == "":
		what, notes = strings.Trim(a.File+": "+a.Detail, ": "), nil
	}
	t.printf("%s%s %s", indent, t.paint(actColours[a.Action], pad(a.Action, len(margin)-1)), what)
	for i, note := range notes {
		if note != "" {
			t.printf("%s%s%s", indent, margin, t.paint(faint, []string{"→ ", ""}[i]+note))
		}
	}
	for _, m := range a.Matches {
		relation := map[lessonfile.Relation]string{lessonfile.Duplicate: "repeats", lessonfile.Conflict: "differs by " + m.By + " from", lessonfile.Near: "is close to"}[m.Relation]
		t.printf("%s%s%s %s", indent, margin, t.paint(faint, fmt.Sprintf("%s %s:%d:", relation, m.File, m.Line)), m.Text)
		if m.Under != "" {
			t.printf("%s%s%s %s", indent, margin, t.paint(faint, "which goes with:"), m.Under)
		}
	}
}

// printLessonReview leaves out the findings of conflicts, which have been shown with both sides.
func printLessonReview(t *terminal, d *lessons.Outcome) {
	r := *d.Review
	if slices.ContainsFunc(d.Acts, func(a lessons.Act) bool { return a.Action == "conflict" }) {
		r.Findings = slices.DeleteFunc(slices.Clone(r.Findings), func(f finding.Finding) bool { return f.Case == "conflict" })
	}
	for _, f := range r.Findings {
		t.printf("%s %s", t.paint(severityColours[f.Severity], fmt.Sprintf("%s[%s]:", f.Severity, f.Policy)), f.Issue)
		if f.Source != "" {
			t.printf("   %s %s", t.paint(blue, "|"), t.fit(f.Source, t.Width-6))
		}
		t.printf("   %s %s reviewer, fingerprint %s: %s", t.paint(blue, "="), f.Reviewer, f.Fingerprint, f.Recommendation)
	}
	printUnread(t, r.Coverage)
	for _, review := range r.Reviews {
		for _, failure := range review.Errors {
			t.printf("%s %s: %s", t.paint(bold+";"+red, "error:"), review.Agent, failure)
		}
	}
}

// Lessons writes a scope's lessons, each with where it came from.
func Lessons(w io.Writer, list *lessons.LessonList, options Options) error {
	t := newTerminal(w, options)
	printNotes(t, list.Notes, "")
	count := text.Count(len(list.Lessons), "lesson")
	if list.Cap > 0 {
		count += fmt.Sprint(", of at most ", list.Cap)
	}
	t.printf("%s %s", t.paint(bold, list.File+":"), count)
	for _, l := range list.Lessons {
		t.printf("  %s  %s  %s", t.paint(faint, pad(l.Date, 10)), t.paint(cyan, pad(string(l.Category), 11)), l.Text)
		var known []string
		if from := l.From; from != nil && from.File != "" {
			if known = append(known, fmt.Sprintf("from %s:%d", from.File, from.Line)); from.Turn != nil {
				known[0] += fmt.Sprint(" turn ", *from.Turn)
			}
		} else if from != nil {
			known = append(known, "from "+from.Review)
		}
		if l.Rule != "" {
			known = append(known, "checked by "+l.Rule)
		}
		if len(known) > 0 {
			t.printf("%s%s", pad("", 27), t.paint(faint, strings.Join(known, ", ")))
		}
	}
	return t.out.Flush()
}

// History writes a scope's operations.
func History(w io.Writer, history []lessons.HistoryItem, options Options) error {
	t := newTerminal(w, options)
	if len(history) == 0 {
		t.printf("Septet has changed nothing here.")
	}
	for _, op := range history {
		t.printf("%4d  %s  %s %s%s", op.Number, t.paint(faint, op.Time.Format(minute)), pad(op.Kind, 9), t.paint(yellow, map[bool]string{true: "[undone] "}[op.Undone]), op.Summary)
		if t.Verbose {
			t.printf("      %s", t.paint(faint, strings.Join(op.Files, ", ")))
		}
	}
	return t.out.Flush()
}

// Staging writes the piles.
func Staging(w io.Writer, list []lessons.Staged, options Options) error {
	t := newTerminal(w, options)
	if len(list) == 0 {
		t.printf("Nothing is staged. septet scan --stage stages a review.")
	}
	for i, s := range list {
		if i == 0 || list[i-1].Pile != s.Pile {
			t.printf("%s", t.paint(bold, s.Pile+"/"))
		}
		t.printf("  %s  %s", s.Name, t.paint(faint, t.fit(strings.Trim(s.Source+": "+s.Summary, ": "), t.Width-width(s.Name)-4)))
		for n, item := range s.Items {
			state := ""
			if s.States[n] != "staged" {
				state = "  " + s.States[n]
			}
			t.printf("    %d. %s%s", n, t.fit(item, t.Width-8-len(state)), t.paint(green, state))
		}
	}
	if len(list) > 0 && list[len(list)-1].Pile == lessons.ScopesPile {
		t.printf("%s septet staging list --scope %s", t.paint(bold, "next:"), list[len(list)-1].Name)
	}
	return t.out.Flush()
}

var outcomes = map[lessonfile.Outcome]struct {
	words  string
	colour style
}{lessonfile.Fell: {"fell", green}, lessonfile.Rose: {"rose", red}, lessonfile.Unchanged: {"changed nothing", yellow}, lessonfile.Unknown: {"too little data", faint}}

// Outcome says in a word or two whether a lesson worked.
func Outcome(o lessonfile.Outcome) string { return outcomes[o].words }

// Effects writes each lesson's violations before and after it.
func Effects(w io.Writer, e *lessons.Effects, options Options) error {
	t := newTerminal(w, options)
	var idle []string
	for _, l := range e.Lessons {
		t.printf("%s %s", t.paint(bold+";"+outcomes[l.Outcome].colour, outcomes[l.Outcome].words+":"), l.Lesson)
		for i, rate := range []lessonfile.Rate{l.Before, l.After} {
			figures := "no " + l.Opportunity + "s"
			if share := rate.Share; share != nil {
				figures = fmt.Sprintf("%5.1f per 100 %ss (95%%: %.1f to %.1f), %d in %s",
					share.Rate, l.Opportunity, share.Low, share.High, rate.Broken(), text.Count(rate.Opportunities, l.Opportunity))
			}
			t.printf("  %s %s", t.paint(faint, []string{"before", "after "}[i]), figures)
		}
		if t.printf(""); l.Outcome == lessonfile.Unchanged || l.Outcome == lessonfile.Rose {
			idle = append(idle, l.Lesson)
		}
	}
	if len(idle) > 0 {
		t.printf("%s", t.paint(bold, "These did not help; reword them, graduate them, or take them out:"))
	}
	for _, words := range idle {
		t.printf("  - %s", words)
	}
	if e.Undated > 0 {
		t.printf("left out: %s with no time", text.Count(e.Undated, "turn"))
	}
	if len(e.Unmeasured) > 0 || len(e.Lessons) == 0 {
		t.printf("not measured: %s tied to no rule; septet lessons add --help says how to give one", text.Count(len(e.Unmeasured), "lesson"))
	}
	return t.out.Flush()
}
