package rules

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/sms"
	"github.com/septet/septet/internal/detect/secret"
)

// Severity says how soon a finding needs a person.
type Severity string

// The severities. Off exists only to switch a rule off.
const (
	Off      Severity = "off"
	Info     Severity = "info"
	Warning  Severity = "warning"
	Critical Severity = "critical"
)

// Rank orders the severities, from 0 for Off.
func (s Severity) Rank() int { return slices.Index([]Severity{Info, Warning, Critical}, s) + 1 }

// Finding is one thing that a rule objects to. All its text is masked.
type Finding struct {
	Rule           string   `json:"rule"`
	Severity       Severity `json:"severity"`
	Category       string   `json:"category"`
	Title          string   `json:"title"`
	Evidence       string   `json:"evidence"`
	Recommendation string   `json:"recommendation"`
	Lesson         *string  `json:"lesson"`

	Conversation string `json:"conversation"`
	Scope        string `json:"scope,omitempty"`
	File         string `json:"file"`
	Line         int    `json:"line"`
	// Turn is null for a finding that is not in a conversation.
	Turn    *int      `json:"turn"`
	Time    time.Time `json:"time,omitzero"`
	Speaker string    `json:"speaker,omitempty"`

	// Kind tells apart the findings of one rule, as the kinds of correction.
	Kind string `json:"kind,omitempty"`
	Tool string `json:"tool,omitempty"`
	// Group is shared by findings that are the same thing happening again.
	Group string    `json:"group,omitempty"`
	SMS   *sms.Size `json:"sms,omitempty"`
	// Reader is the model or the file of answers that the finding came from. It is empty for a rule's finding.
	Reader string `json:"reader,omitempty"`
	// NoAction means that it is true, but asks nothing of anyone. It is in no digest or chart, and adds nothing to the ranking.
	NoAction bool `json:"no_action,omitempty"`
}

// Detached returns a copy to keep. A log's strings share their record's memory, which one word would keep alive.
func (f Finding) Detached() Finding {
	for _, s := range []*string{&f.Title, &f.Evidence, &f.Scope, &f.Speaker, &f.Tool, &f.Group} {
		*s = strings.Clone(*s)
	}
	if f.SMS != nil {
		f.SMS = new(*f.SMS)
		f.SMS.ForcedBy = strings.Clone(f.SMS.ForcedBy)
	}
	return f
}

// Mask hides the secrets and personal numbers in a text that is in no conversation.
func Mask(s string) string { return secret.MaskPrivate(s) }

// maskedPart masks s before it cuts out the part at an offset, which alone may not look like a secret.
func (a *analysis) maskedPart(s string, at int, part string) string {
	_, masked, _ := a.masker.MaskAround(s, at, at+len(part))
	return masked
}

const evidenceLength = 120

func (a *analysis) excerpt(s string, offset int) string { return excerpt(a.masker, s, offset) }

// excerpt returns one masked line of a text, from a little before an offset.
// It is masked before it is cut, since half of a secret cannot be recognised.
func excerpt(masker *secret.Context, s string, offset int) string {
	const lead, reach = 40, 8 * evidenceLength
	before, _, after := masker.MaskAround(s, offset, offset)
	s = before + after
	offset = len(before)
	start := max(0, offset-lead)
	if start > 0 {
		if stop := strings.LastIndexAny(s[start:offset], ".!?\n"); stop >= 0 && start+stop+1 < offset {
			start += stop + 1
		} else {
			start = wordStart(s, start)
		}
	}
	// Numbers are masked again, since a line break may have split one.
	line := secret.MaskNumbers(strings.Join(strings.Fields(text.Head(s[start:], reach)), " "))
	if start > 0 {
		line = "…" + line
	}
	return text.Clip(strings.ToValidUTF8(line, ""), evidenceLength)
}

// wordStart goes back to the start of a word, or of a number written in groups.
func wordStart(s string, at int) int {
	for limit := max(0, at-24); at > limit && (s[at-1] != ' ' || text.IsDigit(s[at]) || s[at] == '*'); {
		at--
	}
	for at > 0 && !utf8.RuneStart(s[at]) {
		at--
	}
	return at
}
