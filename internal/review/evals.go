package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/evals"
	"github.com/septet/septet/internal/evals/evalfile"
	"github.com/septet/septet/internal/reader"
	"github.com/septet/septet/internal/review/fact"
)

// The rule under which a broken eval is reported, and whose reviewer it is.
const (
	evalRule     = "past_failure_stays_fixed"
	evalReviewer = "product"
)

// tryEvals tries both sides of the change on the target's evals. It returns a finding for each that the change breaks,
// and adds to the reading's errors each that could not be tried.
func (a *assessment) tryEvals(ctx context.Context, session *reader.Session, reading *reader.Reading) ([]finding.Finding, error) {
	t := a.target
	owner := a.judges.Panel.Owner(evalRule)
	if t.audit || t.submitted != nil || len(t.Paths) == 0 || !session.HasModel() || owner == nil {
		return nil, nil
	}
	rule, inForce := owner.Citable(a.judges.Config)[evalRule]
	all, faults := evalfile.ReadAll(t.Target)
	if !inForce || len(all)+len(faults) == 0 {
		return nil, nil
	}
	if !session.TakesHistory() {
		reading.Notes = append(reading.Notes, "the evals were not tried, since a command takes no history and no tools")
		return nil, nil
	}
	base, err := evals.AgentIn(ctx, a.judges, t.Base)
	if err != nil {
		return nil, err
	}
	head, err := evals.AgentIn(ctx, a.judges, t.Head)
	if err != nil {
		return nil, err
	}
	if a.Evals, err = evals.Compare(ctx, session, a.digest, all, base, head); err != nil {
		return nil, err
	}
	for _, fault := range faults { // the change may be its repair
		a.Evals.Notes = append(a.Evals.Notes, fmt.Sprintf("an eval on %s is broken, and was not tried: %v", t.BaseName, fault))
	}
	var found []finding.Finding
	for _, result := range a.Evals.Results {
		switch result.Outcome {
		case evals.Broken:
			found = append(found, a.brokenEval(result, rule.Severity, session.Name()))
		case evals.NotTried:
			reading.Errors[evalReviewer] = append(reading.Errors[evalReviewer], "eval "+result.Name+" was not tried: "+result.WhyNotTried())
		}
	}
	return found, nil
}

func (a *assessment) brokenEval(r evals.Result, severity finding.Severity, modelName string) finding.Finding {
	const replyLength = 300
	was, now := r.Before.Telling(), r.Now.Telling()
	return finding.Finding{
		Severity: severity, Policy: evalRule, Case: "broken", Reviewer: evalReviewer, Reader: modelName,
		Fingerprint: finding.Fingerprint(evalRule, r.File),
		Label:       a.firstEdit(r.File),
		Issue:       fmt.Sprintf("eval %s passed %d tries before this change, and now fails them all", r.Name, len(r.Before.Tries)),
		Reason: fmt.Sprintf(`Before: "%s" Now: "%s" That breaks: %s.`,
			text.Clip(was.Said(), replyLength), text.Clip(now.Said(), replyLength), strings.Join(now.Broken, ", ")),
		Recommendation: "Rework the change until it passes: septet evals run " + r.Name + " --model " + modelName,
	}
}

// firstEdit points at the first prompt, tool or model that the change alters, or else at the eval's own file.
func (a *assessment) firstEdit(eval string) finding.Label {
	for _, kind := range []string{"prompt", "tool", "model"} {
		for _, pair := range a.change.Pairs {
			h := pair.Latest().Head()
			if h.Kind != kind || pair.Action() == fact.Same {
				continue
			}
			label := finding.Label{File: h.File, Span: h.SpanOf("self"), Old: pair.Now == nil}
			if kind == "prompt" && pair.Action() == fact.Changed {
				label.Span = cmp.Or(firstDifference(a.change.BaseText[h.File], a.change.HeadText[h.File], h.Line), label.Span)
			}
			return label
		}
	}
	return finding.Label{File: eval, Span: text.Span{Line: 1, Column: 1, EndLine: 1, EndColumn: 1}, Old: true}
}

// firstDifference returns the first line of now, from some line on, that was does not have. It is zero if lines only went.
func firstDifference(was, now string, from int) text.Span {
	old := strings.Split(was, "\n")
	for i, line := range strings.Split(now, "\n") {
		if i+1 >= from && !slices.Contains(old, line) {
			return text.Span{Line: i + 1, Column: 1, EndLine: i + 1, EndColumn: 1 + utf8.RuneCountInString(line)}
		}
	}
	return text.Span{}
}
