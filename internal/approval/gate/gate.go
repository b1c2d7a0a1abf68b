// Package gate turns findings and decisions into a verdict, and says which step a proposal may take next.
// It can deny or hold, but it never approves. It is pure: it reads no clock, file or database.
//
// Decide gives the verdict of one review. A Proposal follows a change over time: Allow checks an Event, and Apply adds it.
package gate

import (
	"fmt"
	"slices"
	"time"

	"github.com/septet/septet/internal/base/finding"
)

// Verdict is the outcome of a review.
type Verdict string

// The verdicts, gravest first.
const (
	Denied     Verdict = "denied"
	Held       Verdict = "held"
	Incomplete Verdict = "incomplete"
	Ready      Verdict = "ready"
)

// Action is what a person decided.
type Action string

// The actions of a Decision.
const (
	Ignore Action = "ignore" // accepts a finding for good
	Defer  Action = "defer"  // puts off a must-fix
	// Overturn calls a blocker a false positive, or accepts something that could not be read.
	Overturn Action = "overturn"
)

// Decision is a person's answer to a finding, wherever it was recorded.
type Decision struct {
	Action      Action `json:"action"`
	Fingerprint string `json:"fingerprint"`
	Reason      string `json:"reason"`
	File        string `json:"file"`
	Line        int    `json:"line"`
	// By is who decided, if the ledger or a pull request says so.
	By string `json:"by,omitempty"`
	// Solo means that an author decided, as a solo project allows.
	Solo bool `json:"solo,omitempty"`
	// Status is that of a decision record; only "accepted", or none, counts.
	Status string `json:"status,omitempty"`
	// Expires is the last day, in UTC, on which the decision counts.
	Expires string `json:"expires,omitempty"`
	// InChange means that the decision arrives with the change that it excuses.
	InChange bool `json:"in_change,omitempty"`
	// InComment means that it is an ignore in a comment, and Stale that this was written before the finding came.
	InComment bool `json:"in_comment,omitempty"`
	Stale     bool `json:"stale,omitempty"`
	// Older means that the decision is an ignore from before the change under review.
	Older bool `json:"-"`
}

// Answer is a finding and a decision about it.
type Answer struct {
	Finding  finding.Finding `json:"finding"`
	Decision Decision        `json:"decision"`
	// Void says why the decision does not count.
	Void string `json:"void,omitempty"`
}

// Outcome is a verdict, and what became of each finding.
type Outcome struct {
	Verdict Verdict
	// Standing are the findings that no decision settled.
	Standing []finding.Finding
	// Settled are the decisions that count, and Void those that name a finding but do not count.
	Settled, Void []Answer
}

// Decide applies decisions to findings. Complete says whether every changed
// agent file was read and every reviewer ran.
func Decide(findings []finding.Finding, decisions []Decision, complete bool, now time.Time) Outcome {
	byFingerprint := map[string][]Decision{}
	for _, decision := range decisions {
		byFingerprint[decision.Fingerprint] = append(byFingerprint[decision.Fingerprint], decision)
	}
	var outcome Outcome
	gravest := finding.Off
	for _, f := range findings {
		if outcome.settle(f, byFingerprint, now) {
			continue
		}
		outcome.Standing = append(outcome.Standing, f)
		gravest = max(gravest, f.Severity)
	}
	outcome.Verdict = verdictOf(gravest, complete)
	return outcome
}

func verdictOf(gravest finding.Severity, complete bool) Verdict {
	switch {
	case gravest == finding.Blocker:
		return Denied
	case gravest == finding.MustFix:
		return Held
	case !complete:
		return Incomplete
	}
	return Ready
}

// settle reports whether a decision settles a finding. It adds that decision to Settled, or else the near misses to Void.
func (o *Outcome) settle(f finding.Finding, byFingerprint map[string][]Decision, now time.Time) bool {
	var void []Answer
	addVoid := func(d Decision, why string) { void = append(void, Answer{Finding: f, Decision: d, Void: why}) }
	for _, decision := range slices.Concat(byFingerprint[f.Fingerprint], byFingerprint[f.Former]) {
		if !decision.Names(f) {
			continue
		}
		why := decision.whyVoid(f, now)
		if why == "" {
			o.Settled = append(o.Settled, Answer{Finding: f, Decision: decision})
			return true
		}
		addVoid(decision, why)
	}
	for length := 4; length < len(f.Fingerprint); length++ {
		for _, decision := range byFingerprint[f.Fingerprint[:length]] {
			addVoid(decision, "it must give the whole fingerprint")
		}
	}
	// Naming a policy would defer findings that nobody has seen yet.
	byPolicy := byFingerprint[f.Policy]
	if len(byPolicy) > 0 && len(void) == 0 && byPolicy[0].InChange && f.Severity == finding.MustFix {
		addVoid(byPolicy[0], "it names the policy, and must name the fingerprint")
	}
	o.Void = append(o.Void, void...)
	return false
}

// Names reports whether the decision is about a finding. Similar faults used to share a fingerprint, so a finding's
// former fingerprint does not count for an older decision, which may be left over from another fault.
func (d Decision) Names(f finding.Finding) bool {
	return d.Fingerprint == f.Fingerprint || f.Former != "" && d.Fingerprint == f.Former && !d.Older
}

// whyVoid says why the decision does not count for a finding that it names, or returns "" if it does count.
func (d Decision) whyVoid(f finding.Finding, now time.Time) string {
	_, err := time.Parse(time.DateOnly, d.Expires)
	switch {
	case d.Action == Defer && f.Severity == finding.Blocker:
		return "a blocker cannot be deferred"
	case d.Action == Ignore && f.Severity == finding.Blocker && (d.InChange || d.InComment):
		return "a blocker needs another person's overturn"
	case d.Stale:
		return "the comment is older than this finding; if it holds for this one too, reword its reason"
	case d.InComment && d.Reason == "":
		return "it needs a reason after the policy"
	case d.Action == Overturn && f.Severity == finding.MustFix:
		return "only a blocker can be overturned"
	case d.Status != "" && d.Status != "accepted":
		return fmt.Sprintf("its status is %s, not accepted", d.Status)
	case d.Expires == "" || d.Expires == "never":
	case err != nil:
		return fmt.Sprintf("its expiry, %q, is not a date such as 2031-01-31", d.Expires)
	case d.HasExpired(now):
		return "it expired on " + d.Expires
	}
	return ""
}

// HasExpired reports whether the decision's last day is over.
func (d Decision) HasExpired(now time.Time) bool {
	lastDay, err := time.Parse(time.DateOnly, d.Expires)
	return err == nil && !now.Before(lastDay.AddDate(0, 0, 1))
}
