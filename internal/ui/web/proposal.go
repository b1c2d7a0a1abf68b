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
	"github.com/septet/septet/internal/review/plan"
)

// What one page of a proposal shows.
const (
	rowsPerPage     = 600
	bytesPerPage    = 200 << 10
	findingsPerPage = 50
	stepsPerPage    = 40
	filesPerPage    = 50
	historyPerPage  = 50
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
	Plan     paged[plan.Step]
	Findings paged[*card]
	Files    paged[*changedFile]
	Diff     paged[fileDiff]
	// Undiffed counts the files whose content differs, and that have no diff.
	Undiffed int
	// Events are its whole history, newest first.
	Events paged[approval.HistoryEntry]
	Offers []offer
}

// Previous returns the id of the proposal just before this one, or "".
func (v *proposalView) Previous() string {
	if len(v.Before) == 0 {
		return ""
	}
	return v.Before[len(v.Before)-1].ID
}

// Split divides a commit's message into its subject and its body.
func (*proposalView) Split(message string) [2]string {
	subject, body, _ := strings.Cut(message, "\n")
	return [2]string{subject, strings.TrimSpace(body)}
}

// Turn returns the address of another page of one of the proposal's lists. The other lists stay where they are.
func (v *proposalView) Turn(c *call, list string, number int) string {
	var pairs []any
	for _, key := range []string{"plan", "findings", "files", "diff", "history"} {
		if key == list {
			pairs = append(pairs, key, number)
		} else if at := c.number(key, 1); at > 1 {
			pairs = append(pairs, key, at)
		}
	}
	return c.Link("/proposals/"+v.ID, pairs...)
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
	history := view.WholeHistory()
	slices.Reverse(history)
	v := &proposalView{ProposalView: view, Events: pageOf(history, historyPerPage, c.number("history", 1))}
	v.Offers = offersFor(view, c.Field("did") != "" || c.Problem != nil)
	if r := view.Review; r != nil {
		var cards []*card
		for i, f := range slices.Concat(r.Findings, r.Advisory) {
			cards = append(cards, &card{Finding: f, Advisory: i >= len(r.Findings)})
		}
		v.Plan = pageOf(r.Plan, stepsPerPage, c.number("plan", 1))
		v.Findings = pageOf(cards, findingsPerPage, c.number("findings", 1))
		files := changedFiles(view.Contents.Files, r.Coverage)
		for _, file := range files {
			if file.Hidden != "" {
				v.Undiffed++
			}
		}
		at := pageOf(pagesOf(files, cards), 1, c.number("diff", 1))
		v.Diff = paged[fileDiff]{slices.Concat(at.Items...), at.Number, at.Pages, len(files)}
		v.Files = pageOf(files, filesPerPage, c.number("files", 1))
	}
	return c.render("proposal", cmp.Or(view.Title, view.ID), v)
}

func changedFiles(edits []change.Edit, coverage fact.Coverage) (files []*changedFile) {
	skipped := map[string]string{}
	for _, skip := range coverage.Skipped {
		skipped[skip.File] = "skipped: " + skip.Reason
		if skip.Unread {
			skipped[skip.File] = "not read"
		}
	}
	for i, edit := range edits {
		files = append(files, &changedFile{Edit: edit, Number: i + 1, Skipped: skipped[edit.Path]})
	}
	return files
}
