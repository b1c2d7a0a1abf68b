package secret

import (
	"encoding/csv"
	"path"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// MaskFileAccounts is MaskAccounts for a file. In a table, a column's heading may be all that says what a number is.
// Every byte keeps its offset.
func MaskFileAccounts(file, s string) string {
	if extension := text.Lower(path.Ext(file)); extension == ".csv" || extension == ".tsv" {
		s = maskColumns(s)
	}
	return MaskAccounts(s)
}

// maskColumns masks each cell as if its heading stood before it.
func maskColumns(s string) string {
	table := csv.NewReader(strings.NewReader(s))
	table.LazyQuotes, table.FieldsPerRecord = true, -1
	firstLine, _, _ := strings.Cut(s, "\n")
	for _, separator := range ";\t" {
		if strings.Count(firstLine, string(separator)) > strings.Count(firstLine, string(table.Comma)) {
			table.Comma = separator
		}
	}
	headings, _ := table.Read() // with none, no cell is looked at
	var out strings.Builder
	out.WriteString(s[:table.InputOffset()])
	for {
		cells, err := table.Read()
		if err != nil {
			return out.String() + s[out.Len():]
		}
		row := s[out.Len():table.InputOffset()]
		for i, cell := range cells[:min(len(cells), len(headings))] {
			label := headings[i] + ": "
			if masked := MaskAccounts(label + cell)[len(label):]; masked != cell {
				row = strings.ReplaceAll(row, cell, masked)
			}
		}
		out.WriteString(row)
	}
}
