package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/review/change"
	"github.com/septet/septet/internal/review/fact"
)

// What one page of a proposal shows.
const (
	rowsPerPage     = 600
	bytesPerPage    = 200 << 10
	findingsPerPage = 50
	stepsPerPage    = 40
	latestHistory   = 50
)

// card is a finding as a page shows it.
type card struct {
	finding.Finding
	Advisory bool
	// Page is the page of the diff that it stands in, or 0 if it is outside the diff.
	Page int
}

// Excerpt splits a label's line into what is before, in and after the place that it points at.
func (*card) Excerpt(at finding.Label) [3]string {
	line := []rune(at.Source)
	start := min(max(at.Column-at.SourceColumn, 0), len(line))
	end := len(line)
	if at.EndLine == at.Line {
		end = min(max(at.EndColumn-at.SourceColumn, start), end)
	}
	return [3]string{strings.TrimLeft(string(line[:start]), " \t"), string(line[start:end]), string(line[end:])}
}

// fileDiff is as much of a file's diff as is on one page.
type fileDiff struct {
	fact.File
	Rows []diffRow
}

// paged is one page of a list.
type paged[T any] struct {
	Items                []T
	Number, Pages, Total int
}

func pageOf[T any](items []T, size, number int) paged[T] {
	pages := max(1, (len(items)+size-1)/size)
	number = min(max(number, 1), pages)
	return paged[T]{items[(number-1)*size : min(len(items), number*size)], number, pages, len(items)}
}

type proposalView struct {
	*approval.ProposalView
	Plan     paged[change.Step]
	Findings paged[*card]
	Diff     paged[fileDiff]
	// Latest is the end of its history, newest first.
	Latest []approval.HistoryEntry
	Offers []offer
}

// Against says what stands in the way of a step, or is "".
func (v *proposalView) Against(action gate.Action) string { return v.Steps[action] }

// SuggestsSolo reports whether an objection would not hold for someone who works alone.
func (v *proposalView) SuggestsSolo(objection string) bool {
	return strings.HasSuffix(objection, "--solo")
}

// Reached reports whether the rollout has got to a stage.
func (v *proposalView) Reached(stage string) bool {
	return slices.Index(gate.Stages, stage) <= slices.Index(gate.Stages, v.Stage)
}

func proposalPage(c *call) error {
	view, err := c.proposals.View(c.ctx, c.r.PathValue("id"))
	if err != nil {
		return err
	}
	v := &proposalView{ProposalView: view, Latest: slices.Clone(view.History[max(0, len(view.History)-latestHistory):])}
	slices.Reverse(v.Latest)
	v.Offers = offersFor(view, c.Field("did") != "" || c.Problem != nil)
	if r := view.Review; r != nil {
		var cards []*card
		for i, f := range slices.Concat(r.Findings, r.Advisory) {
			cards = append(cards, &card{Finding: f, Advisory: i >= len(r.Findings)})
		}
		v.Plan = pageOf(r.Plan, stepsPerPage, c.number("plan", 1))
		v.Findings = pageOf(cards, findingsPerPage, c.number("findings", 1))
		pages := pagesOf(r.Files, cards)
		at := pageOf(pages, 1, c.number("diff", 1))
		v.Diff = paged[fileDiff]{slices.Concat(at.Items...), at.Number, at.Pages, len(r.Files)}
	}
	return c.render("proposal", cmp.Or(view.Title, view.ID), v)
}

// pagesOf deals a change's diffs into pages, and puts each finding under its line.
func pagesOf(files []fact.File, cards []*card) (pages [][]fileDiff) {
	type place struct {
		file string
		line int
		old  bool
	}
	at := map[place][]*card{}
	for _, c := range cards {
		key := place{c.File, c.Line, c.Old}
		at[key] = append(at[key], c)
	}
	rows, size := rowsPerPage, 0
	for _, file := range files {
		for i, row := range append(diffRows(file.Diff), diffRow{}) { // the empty row gives a file that only moved its heading
			if row.Kind == "" && i > 0 {
				break
			}
			if rows >= rowsPerPage || size >= bytesPerPage {
				pages = append(pages, nil)
				rows, size = 0, 0
			}
			page := &pages[len(pages)-1]
			if i == 0 || len(*page) == 0 {
				*page = append(*page, fileDiff{File: file})
			}
			if !row.GoesOn {
				row.Cards = slices.Concat(at[place{file.Path, row.New, false}], at[place{cmp.Or(file.OldPath, file.Path), row.Old, true}])
				row.Cards = row.Cards[:min(len(row.Cards), findingsPerPage)] // the rest are shown as outside it
			}
			for _, c := range row.Cards {
				c.Page = len(pages)
			}
			rows += 1 + 5*len(row.Cards) // a card is about five rows high
			size += len(row.Text)
			if row.Kind != "" {
				shown := &(*page)[len(*page)-1]
				shown.Rows = append(shown.Rows, row)
			}
		}
	}
	return pages
}
