package report

import (
	"io"
	"strings"

	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/review/fact"
)

// Rewrite writes what --fix, --baseline or --undo did.
func Rewrite(w io.Writer, r *review.Rewrite, isDry bool, options Options) error {
	t := newTerminal(w, options)
	printUnified(t, r.Diffs)
	printNotes(t, r.Notes, "")
	switch {
	case isDry && len(r.Diffs) > 0:
		t.styled("", bold, "dry run: nothing was written")
	case r.CanUndo:
		t.printf("%s; septet review --undo takes it back\n", t.paint(bold, r.Summary))
	default:
		t.printf("%s\n", t.paint(bold, r.Summary))
	}
	return t.flush()
}

func printUnified(t *terminal, files []fact.File) {
	for _, file := range files {
		for line := range strings.Lines(file.Diff) {
			colour := diffColours[line[0]]
			if strings.HasPrefix(line, " ::") { // a CI log ignores the space, and would obey the rest
				line = ` :\` + line[2:]
			}
			t.styled("", colour, strings.TrimSuffix(line, "\n"))
		}
		t.printf("")
	}
}
