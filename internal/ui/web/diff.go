package web

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// diffRow is a line of a diff, or a piece of a long one.
type diffRow struct {
	// Kind is added, removed, same, or gap for the start of a hunk.
	Kind     string
	Old, New int
	Text     string
	// GoesOn means that the line is not finished.
	GoesOn bool
	Cards  []*card
}

const longestRow = 2000

// diffRows reads a unified diff that Septet wrote.
func diffRows(unified string) (rows []diffRow) {
	var oldLine, newLine int
	started := false
	for line := range strings.Lines(unified) {
		row := diffRow{Text: strings.TrimRight(line[1:], "\r\n")}
		switch {
		case line[0] == '@':
			was, now, _ := strings.Cut(line, " +")
			_, _ = fmt.Sscanf(was, "@@ -%d", &oldLine) // the rest is a count
			_, _ = fmt.Sscanf(now, "%d", &newLine)
			started = true
			if max(oldLine, newLine) > 1 {
				rows = append(rows, diffRow{Kind: "gap"})
			}
			continue
		case !started || line[0] == '\\':
			continue
		case line[0] == '-':
			row.Kind, row.Old = "removed", oldLine
			oldLine++
		case line[0] == '+':
			row.Kind, row.New = "added", newLine
			newLine++
		default:
			row.Kind, row.Old, row.New = "same", oldLine, newLine
			oldLine++
			newLine++
		}
		for len(row.Text) > longestRow {
			end := longestRow
			for end > longestRow-utf8.UTFMax && !utf8.RuneStart(row.Text[end]) {
				end--
			}
			first := row
			first.Text = row.Text[:end]
			first.GoesOn = true
			rows = append(rows, first)
			row.Text = row.Text[end:]
		}
		rows = append(rows, row)
	}
	return rows
}
