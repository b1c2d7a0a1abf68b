package web

import (
	"cmp"
	"slices"

	"github.com/septet/septet/internal/review/change"
)

// changedFile is a file in a proposal's list of them.
type changedFile struct {
	change.Edit
	// Number is its place in the list, and Page the page of the diff on which it starts.
	Number, Page   int
	Added, Removed int
	// Skipped is why no reviewer judged it as part of the agent, or "".
	Skipped string
}

// fileDiff is as much of a file's diff as is on one page.
type fileDiff struct {
	*changedFile
	Rows []diffRow
	// Continued means that it started on an earlier page.
	Continued bool
}

// place is a line on one side of a diff.
type place struct {
	file string
	line int
	old  bool
}

// diffPages deals a change's diffs into pages.
type diffPages struct {
	pages [][]fileDiff
	cards map[place][]*card
	// rows and size are those of the last page.
	rows, size int
}

// pagesOf deals a change's diffs into pages, and puts each finding under its line.
func pagesOf(files []*changedFile, cards []*card) [][]fileDiff {
	d := &diffPages{cards: map[place][]*card{}, rows: rowsPerPage}
	for _, c := range cards {
		key := place{c.File, c.Line, c.Old}
		d.cards[key] = append(d.cards[key], c)
	}
	for _, file := range files {
		d.addHeading(fileDiff{changedFile: file})
		file.Page = len(d.pages)
		for _, row := range diffRows(file.Diff) {
			d.addRow(file, row)
		}
	}
	return d.pages
}

func (d *diffPages) isFull() bool { return d.rows >= rowsPerPage || d.size >= bytesPerPage }

func (d *diffPages) addHeading(diff fileDiff) {
	if d.isFull() {
		d.pages = append(d.pages, nil)
		d.rows, d.size = 0, 0
	}
	last := len(d.pages) - 1
	d.pages[last] = append(d.pages[last], diff)
	d.rows += 3 // a heading is about that high
}

func (d *diffPages) addRow(file *changedFile, row diffRow) {
	page := d.pages[len(d.pages)-1]
	if d.isFull() && len(page[len(page)-1].Rows) > 0 { // a heading is never left without a row
		d.addHeading(fileDiff{changedFile: file, Continued: true})
		page = d.pages[len(d.pages)-1]
	}
	if !row.GoesOn {
		row.Cards = slices.Concat(d.cards[place{file.Path, row.New, false}], d.cards[place{cmp.Or(file.OldPath, file.Path), row.Old, true}])
		row.Cards = row.Cards[:min(len(row.Cards), findingsPerPage)] // the rest are shown as outside it
		switch row.Kind {
		case "added":
			file.Added++
		case "removed":
			file.Removed++
		}
	}
	for _, c := range row.Cards {
		c.Page = len(d.pages)
	}
	d.rows += 1 + 5*len(row.Cards) // a card is about five rows high
	d.size += len(row.Text)
	shown := &page[len(page)-1]
	shown.Rows = append(shown.Rows, row)
}
