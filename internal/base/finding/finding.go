// Package finding defines what reviewers report: a Finding, its Severity, and the Review that holds one reviewer's findings.
package finding

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/text"
)

// Finding is one thing that a policy or a reader objects to.
type Finding struct {
	ID       string   `json:"finding_id"`
	Severity Severity `json:"severity"`
	Label
	Issue          string  `json:"issue"`
	Policy         string  `json:"policy_id"`
	Case           string  `json:"case"`
	Reason         string  `json:"reason"`
	Recommendation string  `json:"recommendation"`
	Fingerprint    string  `json:"fingerprint"`
	Related        []Label `json:"related,omitempty"`
	// Edits fix the finding, if that is mechanical.
	Edits []Edit `json:"edits,omitempty"`

	// Alike counts the other findings that were merged into this one.
	Alike int `json:"alike,omitempty"`
	// Former is the fingerprint without the fact's site. A stored decision may name the finding by either.
	Former   string `json:"-"`
	Reviewer string `json:"-"`
	// Reader is the model or the file of answers that the finding came from, and Quote is the text that supports it.
	// A policy's finding has neither.
	Reader string `json:"reader,omitempty"`
	Quote  string `json:"quote,omitempty"`
}

// Label points at source text.
type Label struct {
	File string `json:"file"`
	text.Span
	// Old means that the place is in the base, as it is for something that was removed.
	Old  bool   `json:"in_base,omitempty"`
	Text string `json:"label,omitempty"`
	// Step marks a related place that is on the way of the data, in the order given.
	Step bool `json:"step,omitempty"`
	// Source is the line pointed at, with secrets masked. A long one is cut
	// short, and SourceColumn is then the column of its first character.
	Source       string `json:"-" secret:"masked"`
	SourceColumn int    `json:"-"`
}

// Way returns the steps of the data that a finding is about, ending with its own place. Most findings have none.
func (f Finding) Way() (steps []Label) {
	for _, label := range f.Related {
		if label.Step {
			steps = append(steps, label)
		}
	}
	if steps == nil {
		return nil
	}
	last := f.Label
	last.Text = cmp.Or(last.Text, "it ends here")
	return append(steps, last)
}

// Fingerprint identifies a finding by its parts, which hold no line number and no secret.
func Fingerprint(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:6])
}

// ByUrgency orders findings by falling severity, and then by their place in the files.
func ByUrgency(a, b Finding) int {
	return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line),
		cmp.Compare(a.Column, b.Column), cmp.Compare(a.Policy, b.Policy), cmp.Compare(a.Fingerprint, b.Fingerprint))
}

// The statuses of a review.
const (
	Pass  = "pass"
	Fail  = "fail"  // a blocker or must-fix stands
	Error = "error" // a policy could not run
)

// Review is the envelope that every reviewer fills in.
type Review struct {
	ID       string    `json:"review_id"`
	Agent    string    `json:"reviewer_agent"`
	Version  string    `json:"reviewer_version"`
	Owner    string    `json:"reviewer_owner"`
	Subject  Subject   `json:"subject"`
	Status   string    `json:"status"`
	Findings []Finding `json:"findings"`
	// Advisory are a reader's findings that do not count, because a rerun could clear them.
	Advisory     []Finding `json:"advisory,omitempty"`
	EvidenceRefs []string  `json:"evidence_refs"`
	TraceID      string    `json:"trace_id"`
	CompletedAt  time.Time `json:"completed_at"`
	Errors       []string  `json:"errors,omitempty"`
	NotRun       []NotRun  `json:"not_run,omitempty"`
}

// NotRun is a policy that could not run. Wants says what the user can add so that it does.
type NotRun struct {
	Policy string `json:"policy_id"`
	Wants  string `json:"wants"`
}

// Subject says what was reviewed.
type Subject struct {
	Kind        string `json:"kind"`
	PackID      string `json:"pack_id,omitempty"`
	FromVersion string `json:"from_version,omitempty"`
	ToVersion   string `json:"to_version,omitempty"`
	ToolName    string `json:"tool_name,omitempty"`
	DiffRef     string `json:"diff_ref"`
}
