package packet

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/review/reviewer"
)

// reviewedChange is what an answer about a change is checked against.
type reviewedChange struct {
	Change
	reviewer *reviewer.Reviewer
}

// Findings keeps the claims that cite a rule of the packet's reviewer and quote a line that changed, and drops the rest.
func (p *Packet) Findings(a Answer, reader string) (kept []finding.Finding, dropped []Dropped) {
	citable := p.change.reviewer.Citable(p.change.Config)
	for _, claim := range a.Findings {
		rule, isCitable := citable[strings.Trim(claim.Rule, "`")]
		at, why := p.changedRow(claim)
		if named, isChanged := p.namedRow(claim); why != "" && isChanged && p.wasShown(claim) {
			at, why = named, ""
		}
		switch {
		case !isCitable:
			why = NoRule
		case why != "":
		case claim.Issue == "":
			why = NoIssue
		default:
			f := p.change.findingAt(at, rule, claim, reader)
			if !repeatsAny(f, slices.Concat(p.change.Found, kept)) {
				kept = append(kept, f)
				continue
			}
			why = Repeats
		}
		dropped = append(dropped, p.drop(why, claim.Rule, claim.Issue))
	}
	return kept, dropped
}

// namedRow returns the changed line that a claim names, an added one before a removed one. A reader may be off by a line or two.
func (p *Packet) namedRow(claim Claim) (row, bool) {
	const slack = 2
	for off := 0; off <= slack && claim.Line > 0; off++ {
		for _, action := range []string{fact.Added, fact.Removed} {
			i := slices.IndexFunc(p.rows, func(r row) bool {
				return r.action == action && r.file == cleanPath(claim.File) && max(r.line-claim.Line, claim.Line-r.line) == off
			})
			if i >= 0 {
				return p.rows[i], true
			}
		}
	}
	return row{}, false
}

// wasShown reports whether a claim's quote is in the packet, or in a file that the reader could look up.
func (p *Packet) wasShown(claim Claim) bool {
	if len(occurrences(p.rows, claim.Quote)) > 0 {
		return true
	}
	if p.change.TextOf == nil {
		return false
	}
	whole := fact.Excerpt{Text: p.change.TextOf(cleanPath(cmp.Or(claim.QuoteFile, claim.File))), Line: 1}
	return len(occurrences(excerptRows(whole, fact.Same), claim.Quote)) > 0
}

func cleanPath(file string) string {
	return strings.TrimPrefix(strings.ReplaceAll(file, `\`, "/"), "./")
}

// ruleOf returns the rule that a reader's finding cites.
func (c *reviewedChange) ruleOf(f finding.Finding) reviewer.Rule {
	i := slices.IndexFunc(c.Panel, func(r *reviewer.Reviewer) bool { return r.Name == f.Reviewer })
	return c.Panel[i].Citable(c.Config)[f.Policy]
}

// repeatsAny reports whether another finding of the same policy covers the line of f.
func repeatsAny(f finding.Finding, others []finding.Finding) bool {
	return slices.ContainsFunc(others, func(other finding.Finding) bool {
		coversLine := other.Line <= f.Line && f.Line <= max(other.Line, other.EndLine)
		return other.Policy == f.Policy && other.File == f.File && other.Old == f.Old && coversLine
	})
}

// changedRow finds the changed line that a claim quotes, or says why there is none.
// The claim's own line number only chooses among several such lines.
func (p *Packet) changedRow(claim Claim) (best row, why string) {
	file := cleanPath(claim.File)
	isInFile := func(r row) bool {
		return r.file == file || oneLine(r.file) == file || strings.HasPrefix(r.heading, "file "+file+" (renamed from ")
	}
	distance := func(r row) int { return max(r.line-claim.Line, claim.Line-r.line) }
	var changed []row
	why = NoQuote
	// A quote is looked for in the file as it is, and then as it was, never in a mixture.
	for _, leftOut := range []string{fact.Removed, fact.Added} {
		side := slices.DeleteFunc(slices.Clone(p.rows), func(r row) bool { return r.action == leftOut || !isInFile(r) })
		for _, rows := range occurrences(side, claim.Quote) {
			why = NotNew
			if i := slices.IndexFunc(rows, func(r row) bool { return r.action != fact.Same }); i >= 0 {
				changed = append(changed, rows[i])
			}
		}
	}
	if len(changed) == 0 {
		return best, why
	}
	return slices.MinFunc(changed, func(a, b row) int { return distance(a) - distance(b) }), ""
}

func (c *reviewedChange) findingAt(at row, rule reviewer.Rule, claim Claim, reader string) finding.Finding {
	// A reader may lower the rule's own severity, but not raise it.
	severity := rule.Severity
	if given := slices.Index(finding.SeverityNames, text.Lower(claim.Severity)); given > 0 {
		severity = min(severity, finding.Severity(given))
	}
	label := finding.Label{File: at.file, Old: at.action == fact.Removed}
	source := c.HeadText[at.file]
	if label.Old {
		source = c.BaseText[at.file]
	}
	line := text.NewIndex(source).Line(at.line)
	marked, _, _ := strings.Cut(claim.Quote, "\n")
	if !strings.Contains(line, marked) || strings.TrimSpace(marked) == "" {
		marked = strings.TrimSpace(line)
	}
	before, _, _ := strings.Cut(line, marked)
	column := utf8.RuneCountInString(before) + 1
	label.Span = text.Span{Line: at.line, Column: column, EndLine: at.line, EndColumn: column + utf8.RuneCountInString(marked)}
	return finding.Finding{
		Reviewer: c.reviewer.Name, Policy: rule.ID, Case: "read", Severity: severity, Label: label,
		Issue:          sentence(claim.Issue, 400),
		Reason:         rule.Reason,
		Recommendation: cmp.Or(sentence(claim.Recommendation, 400), rule.Recommendation, "Change it, or say why it is safe."),
		// A reader words the issue differently each time, so the line is what identifies the finding.
		Fingerprint: finding.Fingerprint(rule.ID, "read", at.file, at.action, normalise(at.text)),
		Reader:      reader,
		Quote:       sentence(claim.Quote, 400),
	}
}
