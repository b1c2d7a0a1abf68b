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
	"added": green, "merged": green, "tied": green, "append": green, "staged": cyan, "conflict": red, "remains": red,
	"reword": yellow, "evicted": yellow, "superseded": yellow, "retracted": yellow, "removed": yellow,
	"graduated": faint, "skip": faint, "skipped": faint, "duplicate": faint, "known": faint,
}

// Done writes what a command did to lessons and files.
func Done(w io.Writer, d *lessons.Outcome, options Options) error {
	t := newTerminal(w, options)
	printOutcome(t, d, "")
	return t.flush()
}

func printNotes(t *terminal, notes []string, indent string) {
	for _, note := range notes {
		t.printf("%s%s %s", indent, t.paint(bold, "note:"), note)
	}
}

func printOutcome(t *terminal, d *lessons.Outcome, indent string) {
	printNotes(t, d.Notes, indent)
	printUnified(t, d.Diffs)
	for _, a := range d.Acts {
		printAct(t, a, indent)
	}
	if d.Review != nil {
		printLessonReview(t, d)
	}
	printEvalsOfLesson(t, d.Evals)
	printOffers(t, d, indent)
	switch {
	case d.DryRun:
		t.styled(indent, bold, "dry run: nothing was written")
	case d.Next != "" && d.Unfinished:
		t.printf("%s%s %s", indent, t.paint(bold, "stopped:"), d.Next)
	case d.Next != "":
		t.printf("%s%s %s", indent, t.paint(bold, "next:"), d.Next)
	}
}

func printOffers(t *terminal, d *lessons.Outcome, indent string) {
	for _, offer := range d.Offers {
		t.printf("%s%s %s", indent, t.paint(bold, "to keep it fixed:"), offer)
	}
}

func printAct(t *terminal, a lessons.Act, indent string) {
	margin := indent + "           "
	what := a.Lesson
	switch {
	case a.Item != nil:
		what = fmt.Sprint(*a.Item, ". ", what)
	case what == "":
		what = strings.Trim(a.File+": "+a.Detail, ": ")
		a.File, a.Detail = "", ""
	}
	t.printf("%s%s %s", indent, t.paint(actColours[a.Action], pad(a.Action, 10)), what)
	if a.File != "" {
		t.styled(margin, faint, "→ "+a.File)
	}
	if a.Detail != "" {
		t.styled(margin, faint, a.Detail)
	}
	for _, m := range a.Matches {
		relation := map[lessonfile.Relation]string{
			lessonfile.Duplicate: "repeats", lessonfile.Conflict: "differs by " + m.By + " from", lessonfile.Near: "is close to",
		}[m.Relation]
		t.printf("%s%s %s", margin, t.paintf(faint, "%s %s:%d:", relation, m.File, m.Line), m.Text)
		if m.Under != "" {
			t.printf("%s%s %s", margin, t.paint(faint, "which goes with:"), m.Under)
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
		t.printf("%s %s", t.paintf(severityColours[f.Severity], "%s[%s]:", f.Severity, f.Policy), f.Issue)
		if f.Source != "" {
			t.printf("   %s %s", t.paint(blue, "|"), t.fit(f.Source, t.Width-6))
		}
		t.printf("   %s %s reviewer, fingerprint %s: %s", t.paint(blue, "="), f.Reviewer, f.Fingerprint, f.Recommendation)
	}
	printUnread(t, r.Coverage)
	for _, review := range r.Reviews {
		for _, failure := range review.Errors {
			t.labelled(boldRed, "error:", "%s: %s", review.Agent, failure)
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
	t.labelled(bold, list.File+":", "%s", count)
	for _, l := range list.Lessons {
		t.printf("  %s  %s  %s", t.paint(faint, pad(l.Date, 10)), t.paint(cyan, pad(string(l.Category), 11)), l.Text)
		var known []string
		if from := l.From; from != nil && from.File != "" {
			known = append(known, "from "+turnPlace(from.File, from.Line, from.Turn))
		} else if from != nil {
			known = append(known, "from "+from.Review)
		}
		if l.Rule != "" {
			known = append(known, "checked by "+l.Rule)
		}
		if len(known) > 0 {
			t.styled(pad("", 27), faint, strings.Join(known, ", "))
		}
	}
	return t.flush()
}

// History writes a scope's operations.
func History(w io.Writer, history []lessons.HistoryItem, options Options) error {
	t := newTerminal(w, options)
	if len(history) == 0 {
		t.printf("Septet has changed nothing here.")
	}
	for _, op := range history {
		t.printf("%4d  %s  %s %s%s", op.Number, t.paint(faint, op.Time.Format(minuteLayout)), pad(op.Kind, 9),
			t.paint(yellow, onlyIf(op.Undone, "[undone] ")), op.Summary)
		if t.Verbose {
			t.styled("      ", faint, strings.Join(op.Files, ", "))
		}
	}
	return t.flush()
}

// Staging writes the staged files, under the name of each one's folder.
func Staging(w io.Writer, list []lessons.Staged, options Options) error {
	t := newTerminal(w, options)
	if len(list) == 0 {
		t.printf("Nothing is staged. septet scan --stage stages a review.")
	}
	for i, s := range list {
		if i == 0 || list[i-1].Folder != s.Folder {
			t.styled("", bold, s.Folder+"/")
		}
		t.printf("  %s  %s", s.Name, t.paint(faint, t.fit(strings.Trim(s.Source+": "+s.Summary, ": "), t.Width-width(s.Name)-4)))
		for n, item := range s.Items {
			state := onlyIf(s.States[n] != "staged", "  "+s.States[n])
			t.printf("    %d. %s%s", n, t.fit(item, t.Width-8-len(state)), t.paint(green, state))
		}
	}
	if last := len(list) - 1; last >= 0 && list[last].Folder == lessons.OtherScopes {
		t.labelled(bold, "next:", "septet staging list --scope %s", list[last].Name)
	}
	return t.flush()
}

var outcomes = map[lessonfile.Outcome]struct {
	words  string
	colour style
}{
	lessonfile.Fell: {"fell", green}, lessonfile.Rose: {"rose", red}, lessonfile.Unchanged: {"changed nothing", yellow},
	lessonfile.Unknown: {"too little data", faint},
}

// Outcome says in a word or two whether a lesson worked.
func Outcome(o lessonfile.Outcome) string { return outcomes[o].words }

// Effects writes each lesson's violations before and after it.
func Effects(w io.Writer, e *lessons.Effects, options Options) error {
	t := newTerminal(w, options)
	var unhelpful []string
	for _, l := range e.Lessons {
		t.labelled(bold+";"+outcomes[l.Outcome].colour, outcomes[l.Outcome].words+":", "%s", l.Lesson)
		for i, rate := range []lessonfile.Rate{l.Before, l.After} {
			figures := "no " + l.Opportunity + "s"
			if share := rate.Share; share != nil {
				figures = fmt.Sprintf("%5.1f per 100 %ss (95%%: %.1f to %.1f), %d in %s",
					share.Rate, l.Opportunity, share.Low, share.High, rate.Broken(), text.Count(rate.Opportunities, l.Opportunity))
			}
			t.printf("  %s %s", t.paint(faint, []string{"before", "after "}[i]), figures)
		}
		t.printf("")
		if l.Outcome == lessonfile.Unchanged || l.Outcome == lessonfile.Rose {
			unhelpful = append(unhelpful, l.Lesson)
		}
	}
	if len(unhelpful) > 0 {
		t.styled("", bold, "These did not help; reword them, graduate them, or take them out:")
	}
	for _, words := range unhelpful {
		t.printf("  - %s", words)
	}
	if e.Undated > 0 {
		t.printf("left out: %s with no time", text.Count(e.Undated, "turn"))
	}
	if len(e.Unmeasured) > 0 || len(e.Lessons) == 0 {
		t.printf("not measured: %s tied to no rule; septet lessons add --help says how to give one",
			text.Count(len(e.Unmeasured), "lesson"))
	}
	return t.flush()
}
