package review

import (
	"slices"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/review/fact"
)

// Excerpt is the line that a label points at, for someone who does not have the files.
type Excerpt struct {
	Source string `json:"source"`
	Column int    `json:"column"`
}

// gather lists the envelopes' findings, as a review that was decoded has to, and quotes their lines.
func (r *Result) gather(c *fact.Change) {
	r.Findings = nil
	for _, envelope := range r.Reviews {
		for i := range envelope.Findings {
			envelope.Findings[i].Reviewer = reviewerOf(envelope)
		}
		r.Findings = append(r.Findings, envelope.Findings...)
	}
	slices.SortFunc(r.Findings, finding.ByUrgency)
	quote(r.Findings, c)
	r.gatherAdvisory(c)
}

// labelsOf returns the labels of some lists of findings, in order.
func labelsOf(lists ...[]finding.Finding) (labels []*finding.Label) {
	for _, findings := range lists {
		for i := range findings {
			labels = append(labels, &findings[i].Label)
			for k := range findings[i].Related {
				labels = append(labels, &findings[i].Related[k])
			}
		}
	}
	return labels
}

// Excerpts returns the lines that Restore needs.
func (r *Result) Excerpts() (excerpts []Excerpt) {
	for _, label := range labelsOf(r.Findings, r.Advisory) {
		excerpts = append(excerpts, Excerpt{label.Source, label.SourceColumn})
	}
	return excerpts
}

// Restore makes a review that came as JSON fit to be shown.
func (r *Result) Restore(excerpts []Excerpt) {
	r.gather(&fact.Change{})
	for i, label := range labelsOf(r.Findings, r.Advisory) {
		if i < len(excerpts) {
			label.Source, label.SourceColumn = excerpts[i].Source, excerpts[i].Column
		}
	}
}
