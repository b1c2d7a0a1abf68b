package report

import (
	"cmp"
	"io"
	"net/url"
	"strings"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/review/judges"
)

// object is JSON that is only written, and that a published schema defines.
type object = map[string]any

// mostResults is what GitHub takes in one run. It refuses a file with more.
const mostResults = 25_000

// SARIF writes version 2.1.0, as GitHub's code scanning reads it.
func SARIF(w io.Writer, r *review.Result, version string) error {
	rules, results := []object{}, []object{}
	ruleIndex := map[string]int{}
	remarks := remarksOf(r)
	for _, m := range remarks[:min(len(remarks), mostResults)] {
		if _, known := ruleIndex[m.Policy]; !known {
			ruleIndex[m.Policy] = len(rules)
			rules = append(rules, sarifRule(m))
		}
		result := object{
			"ruleId": m.Policy, "ruleIndex": ruleIndex[m.Policy], "level": levels[m.kind].sarif,
			"message":   sarifText(m.Issue + ". Fix: " + m.Recommendation),
			"locations": []object{sarifLocation(m.Reviewed)},
			// GitHub's upload action adds primaryLocationLineHash, and warns of any value there but its own.
			"partialFingerprints": object{"septet/v1": m.Fingerprint},
			"properties":          object{"severity": m.kind, "fingerprint": m.Fingerprint},
		}
		if steps := sarifSteps(m.Way()); steps != nil {
			result["codeFlows"] = []object{{"threadFlows": []object{{"locations": steps}}}}
		}
		if len(m.Edits) > 0 {
			result["fixes"] = []object{sarifFix(m.Finding)}
		}
		results = append(results, result)
	}
	// An incomplete review is told by its results. For a run whose invocation failed, GitHub shows none.
	return JSON(w, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "Septet", "version": version, "rules": rules}},
			"columnKind": "unicodeCodePoints", "results": results,
			"properties": object{"verdict": r.Verdict, "complete": r.Complete},
		}},
	})
}

func sarifRule(m remark) object {
	summary := strings.ReplaceAll(m.Policy, "_", " ")
	tags := []string{cmp.Or(m.Reviewer, m.kind)}
	panel, _ := judges.BuiltIn() // they loaded for the review, so they load now
	if _, policy := panel.Policy(m.Policy); policy != nil {
		summary = policy.Summary
		tags = append(tags, policy.Frameworks...)
	}
	return object{
		"id": m.Policy, "shortDescription": sarifText(summary), "fullDescription": sarifText(cmp.Or(m.Reason, summary)),
		"help": sarifText(m.Reason + " " + m.Recommendation), "properties": object{"tags": tags},
	}
}

// sarifText has a Markdown form for the tools that repost it. Even the plain form could hold a link.
func sarifText(s string) object {
	return object{"text": oneLine(strings.ReplaceAll(s, "](", "] (")), "markdown": prose(s)}
}

func sarifLocation(at review.Place) object {
	line := max(at.Line, 1)
	region := object{"startLine": line, "endLine": max(at.EndLine, line)}
	if at.Column > 0 && (at.EndLine > at.Line || at.EndColumn > at.Column) {
		region["startColumn"], region["endColumn"] = at.Column, max(at.EndColumn, 1)
	}
	return object{"physicalLocation": object{"artifactLocation": object{"uri": urlPath(at.File)}, "region": region}}
}

func sarifFix(f finding.Finding) object {
	var replacements []object
	for _, e := range f.Edits {
		replacements = append(replacements, object{
			"deletedRegion":   object{"startLine": e.Line, "startColumn": e.Column, "endLine": e.EndLine, "endColumn": e.EndColumn},
			"insertedContent": object{"text": e.Text},
		})
	}
	change := object{"artifactLocation": object{"uri": urlPath(f.File)}, "replacements": replacements}
	return object{"description": sarifText(f.Recommendation), "artifactChanges": []object{change}}
}

// sarifSteps leaves out those in the base, since a result can only point into the head.
func sarifSteps(way []finding.Label) (steps []object) {
	for _, step := range way {
		if !step.Old {
			location := sarifLocation(review.Place{File: step.File, Span: step.Span})
			location["message"] = sarifText(step.Text)
			steps = append(steps, object{"location": location})
		}
	}
	return steps
}

// urlPath leaves nothing that could start a scheme or end a Markdown link.
func urlPath(file string) string {
	return strings.NewReplacer("%2F", "/", "+", "%20").Replace(url.QueryEscape(file))
}
