package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/marker"
)

// repeatsShown is how many more of a kind are listed under the first. Blockers
// and must-fixes are all listed.
const repeatsShown = 8

var severityColours = map[finding.Severity]style{finding.Blocker: red, finding.MustFix: yellow, finding.ShouldFix: cyan, finding.Nit: faint}

// byCase groups the findings that have the same advice. With apart, each is a group of its own.
func byCase(all []finding.Finding, apart bool) (groups [][]finding.Finding) {
	index := map[string]int{}
	for _, f := range all {
		key := f.Policy + " " + f.Case
		if apart || f.Reader != "" { // a reader gives each finding its own advice
			groups = append(groups, []finding.Finding{f})
		} else if i, seen := index[key]; seen {
			groups[i] = append(groups[i], f)
		} else {
			index[key] = len(groups)
			groups = append(groups, []finding.Finding{f})
		}
	}
	return groups
}

// printFindings shows the first of each case in full, and its repeats a line each.
func printFindings(t *terminal, all []finding.Finding, base, prefix string) {
	explained := map[string]bool{}
	for _, group := range byCase(all, t.Verbose) {
		f, repeats := group[0], group[1:]
		gutter := t.diagnostic(f, base, prefix)
		note := func(name, content string) { t.printf("%s %s %s: %s", gutter, t.paint(blue, "="), name, content) }
		if !explained[f.Reason] {
			note("why", f.Reason)
		}
		note("fix", f.Recommendation)
		if slices.ContainsFunc(group, func(f finding.Finding) bool { return len(f.Edits) > 0 }) {
			note("edit", "septet review --fix")
		}
		if f.Alike > 0 {
			note("with it", fmt.Sprintf("%d more with the same cause", f.Alike))
		}
		note("reviewer", reviewerOf(f)+", fingerprint "+f.Fingerprint)
		if f.Severity == finding.MustFix && prefix == "" && !explained["defer"] {
			note("or", "septet gate defer "+f.Fingerprint+" --reason …")
			note("if wrong", ignoreHint(f, strings.Clone))
			explained["defer"] = true
		}
		if !explained[f.Policy] {
			note("docs", "septet explain "+f.Policy)
		}
		explained[f.Reason], explained[f.Policy] = true, true
		for i, repeat := range repeats {
			if i == repeatsShown && f.Severity < finding.MustFix {
				note("also", fmt.Sprintf("%d more (--verbose)", len(repeats)-i))
				break
			}
			note("also", fmt.Sprintf("%s: %s [%s]", place(repeat.Label, base), repeat.Issue, repeat.Fingerprint))
		}
		t.printf("")
	}
}

// ignoreHint says how to call a finding false. JSON has no comments, and what was removed has no line.
func ignoreHint(f finding.Finding, asCode func(string) string) string {
	if f.Old || path.Ext(f.File) == ".json" {
		return "list its fingerprint under ignore in " + asCode(config.FileName)
	}
	return "comment " + asCode(marker.Word+" "+f.Policy+" REASON") + " beside the line"
}

// reviewerOf names a finding's reviewer, and its reader if it had one.
func reviewerOf(f finding.Finding) string {
	if f.Reader == "" {
		return f.Reviewer
	}
	return f.Reviewer + " as read by " + f.Reader
}

func place(label finding.Label, base string) string {
	at := fmt.Sprintf("%s:%d:%d", label.File, label.Line, label.Column)
	if label.Old {
		return at + " (on " + base + ")"
	}
	return at
}

// diagnostic writes a finding's headline and source, and returns the blank gutter that it used.
func (t *terminal) diagnostic(f finding.Finding, base, prefix string) string {
	colour := severityColours[f.Severity]
	t.printf("%s %s", t.paintf(bold+";"+colour, "%s%s[%s]:", prefix, f.Severity, f.Policy), t.paint(bold, f.Issue))
	labels := t.labelsOf(f)
	digits := 2
	for _, label := range labels {
		digits = max(digits, len(strconv.Itoa(label.Line)))
	}
	gutter, bar := strings.Repeat(" ", digits), t.paint(blue, "|")
	t.printf("%s%s %s", gutter, t.paint(blue, "-->"), place(f.Label, base))
	t.printf("%s %s", gutter, bar)
	last, previous, shown := f.Label, 0, ""
	for _, label := range labels {
		if !isBeside(label, last) {
			t.printf("%s%s %s", gutter, t.paint(blue, ":::"), place(label, base))
			previous = 0
		} else if previous > 0 && (label.Line > previous+1 || label.Line < previous) {
			t.styled("", blue, "...")
		}
		line, offset, length := t.window(label, digits+3)
		if label.Line != previous || line != shown {
			t.printf("%s %s %s", t.paintf(blue, "%*d", digits, label.Line), bar, line)
		}
		mark, markColour := "-", blue
		if isBeside(label, f.Label) && label.Span == f.Span {
			mark, markColour = "^", colour
		}
		t.printf("%s %s %s%s",
			gutter, bar, strings.Repeat(" ", offset), t.paint(markColour, strings.TrimSpace(strings.Repeat(mark, length)+" "+label.Text)))
		last, previous, shown = label, label.Line, line
	}
	t.printf("%s %s", gutter, bar)
	return gutter
}

func isBeside(a, b finding.Label) bool { return a.File == b.File && a.Old == b.Old }

// relatedShown is how many places are quoted besides a finding's own and its steps.
const relatedShown = 3

// labelsOf puts a finding's places in the order to read them: along the data if it has steps, and else by line.
func (t *terminal) labelsOf(f finding.Finding) []finding.Label {
	others := slices.DeleteFunc(slices.Clone(f.Related), func(label finding.Label) bool { return label.Step })
	if !t.Verbose {
		others = others[:min(len(others), relatedShown)]
	}
	way := f.Way()
	for i := range way {
		way[i].Text = fmt.Sprintf("%d. %s", i+1, way[i].Text)
	}
	if way == nil {
		others = append([]finding.Label{f.Label}, others...)
	}
	elsewhere := func(label finding.Label) string {
		return onlyIf(!isBeside(label, f.Label), fmt.Sprint(label.File, label.Old))
	}
	slices.SortStableFunc(others, func(a, b finding.Label) int {
		return cmp.Or(strings.Compare(elsewhere(a), elsewhere(b)), a.Line-b.Line)
	})
	return append(way, others...)
}

// window returns the part of a label's line that fits, and the columns to underline in it.
func (t *terminal) window(label finding.Label, margin int) (line string, offset, length int) {
	runes := []rune(label.Source)
	room := max(t.Width-margin, 40)
	start := min(max(label.Column-label.SourceColumn, 0), len(runes))
	end := len(runes)
	if label.EndLine == label.Line {
		end = min(max(label.EndColumn-label.SourceColumn, start), end)
	}
	before, marked := string(runes[:start]), string(runes[start:end])
	if width(before+marked) > room || label.SourceColumn > 1 {
		from := 0
		for from < start && width(string(runes[from:start])) > room/3 {
			from++
		}
		if from > 0 || label.SourceColumn > 1 {
			before = "…" + string(runes[from:start])
		}
	}
	line = cut(before+string(runes[start:]), room)
	offset = width(before)
	return line, offset, max(1, min(width(marked), width(line)-offset))
}
