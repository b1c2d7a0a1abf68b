package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/septet/septet/internal/review/judges"
)

// Golden writes how each reviewer does on its golden set, and every miss.
func Golden(w io.Writer, results []judges.GoldenResult, options Options) error {
	t := newTerminal(w, options)
	label := func(r judges.GoldenResult) string {
		return r.Reviewer + " " + r.Version + onlyIf(r.BuiltIn, " (built in)")
	}
	nameWidth := 0
	for _, r := range results {
		nameWidth = max(nameWidth, width(label(r)))
	}
	t.styled("", faint, pad("", nameWidth+6)+"  fixtures  matched  false positives  false negatives  severity drift")
	for _, r := range results {
		status := t.paint(green, "pass")
		if !r.Passes {
			status = t.paint(boldRed, "fail")
		}
		counts := fmt.Sprintf("%8d %8d %16d %16d %15d", len(r.Scores), r.Matched, r.FalsePositives, r.FalseNegatives, r.SeverityDrift)
		t.printf("%s  %s  %s", status, pad(label(r), nameWidth), counts)
		for _, score := range r.Scores {
			for _, miss := range score.Misses() {
				t.printf("        %s: %s", score.Fixture, miss)
			}
		}
		if len(r.Untested) > 0 {
			t.printf("        note: a firing fixture or a near miss is lacking for %s", strings.Join(r.Untested, ", "))
		}
	}
	return t.flush()
}

// Created lists new files, and says what to do next.
func Created(w io.Writer, paths []string, next ...string) error {
	t := newTerminal(w, Options{})
	for _, path := range paths {
		t.printf("wrote %s", path)
	}
	for _, step := range next {
		t.printf("next: %s", step)
	}
	return t.flush()
}
