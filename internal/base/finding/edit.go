package finding

import (
	"cmp"
	"slices"

	"github.com/septet/septet/internal/base/text"
)

// Edit replaces a part of one line of a finding's file. It holds no line end, so it suits a file with any.
type Edit struct {
	text.Span
	Text string `json:"text"`
}

// Overlaps reports whether two edits cannot both be made.
func (e Edit) Overlaps(other Edit) bool {
	return e.Line == other.Line && (e.Column == other.Column || e.Column < other.EndColumn && other.Column < e.EndColumn)
}

// EditLine makes those of the edits that are on a line, given its number and its text. They must not overlap.
func EditLine(number int, line string, edits []Edit) string {
	edits = slices.DeleteFunc(slices.Clone(edits), func(e Edit) bool { return e.Line != number })
	slices.SortFunc(edits, func(a, b Edit) int { return cmp.Compare(b.Column, a.Column) })
	index := text.NewIndex(line)
	for _, e := range edits {
		line = line[:index.Offset(1, e.Column)] + e.Text + line[index.Offset(1, e.EndColumn):]
	}
	return line
}
