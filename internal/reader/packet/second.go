package packet

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
)

// SecondLook stands where a reviewer's name would, on a packet that tries to refute what the reviewers found.
const SecondLook = "second-look"

//go:embed instructions/second.md
var secondRubric string

// Verdict is what a second look makes of one candidate.
type Verdict struct {
	Candidate int    `json:"candidate"`
	Reason    string `json:"reason"`
	Verdict   string `json:"verdict"`
	Severity  string `json:"severity,omitempty"`
}

const confirmed, refuted, duplicate = "confirmed", "refuted", "duplicate"

// Again returns the second look at the findings in a packet's material. It starts as the packet does, so a provider has that cached.
func (p *Packet) Again(candidates []finding.Finding) *Packet {
	var listed []string
	for i, f := range candidates {
		most := p.change.ruleOf(f).Severity
		listed = append(listed, oneLine(fmt.Sprintf("%d. %s:%d, %s, at most %s: %s", i+1, f.File, f.Line, f.Policy, most, f.Issue)))
	}
	var m material
	m.section("Candidates", listed)
	again := *p
	again.Reviewer, again.Rubric, again.candidates = SecondLook, secondRubric+"\n"+m.fenced(), candidates
	return again.withID("")
}

// Candidates returns the findings that a second look is about.
func (p *Packet) Candidates() []finding.Finding { return p.candidates }

// Confirmed applies a second look. A candidate on which it says nothing stands as it was.
func (p *Packet) Confirmed(a Answer) (kept []finding.Finding, dropped []Dropped) {
	for i, f := range p.candidates {
		var v Verdict
		if at := slices.IndexFunc(a.Verdicts, func(v Verdict) bool { return v.Candidate == i+1 }); at >= 0 {
			v = a.Verdicts[at]
		}
		switch text.Lower(v.Verdict) {
		case refuted:
			dropped = append(dropped, p.drop(Refuted, f.Policy, f.Issue+" But: "+v.Reason))
			continue
		case duplicate:
			if len(kept) > 0 || i < len(p.candidates)-1 { // they cannot all repeat another
				dropped = append(dropped, p.drop(Repeats, f.Policy, f.Issue))
				continue
			}
		case confirmed:
			if given := slices.Index(finding.SeverityNames, text.Lower(v.Severity)); given > 0 {
				f.Severity = min(p.change.ruleOf(f).Severity, finding.Severity(given))
			}
		}
		kept = append(kept, f)
	}
	return kept, dropped
}

// IsSameFault reports whether two reviewers have said the same thing of the same line.
func IsSameFault(a, b finding.Finding) bool {
	if a.File != b.File || a.Line != b.Line || a.Old != b.Old {
		return false
	}
	words := text.SetOf(strings.Join(text.Words(a.Issue), " "))
	others := text.Words(b.Issue)
	shared := len(slices.DeleteFunc(slices.Clone(others), func(word string) bool { return !words[word] }))
	return 2*shared > len(others)
}
