package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/fact"
)

var stateColours = map[gate.State]style{
	gate.ChangesRequested: red, gate.OnHold: yellow, gate.Unfinished: yellow, gate.AwaitingApproval: cyan,
	gate.Approved: green, gate.Rejected: faint, gate.InEmergency: red, gate.RolledBack: faint, gate.Replaced: faint,
}

// Queue writes a line for each proposal.
func Queue(w io.Writer, q *approval.Queue, options Options) error {
	t := newTerminal(w, options)
	if len(q.Proposals) == 0 {
		t.printf("No proposals. septet review records one.")
	}
	columns := 0
	for _, s := range q.Proposals {
		columns = max(columns, len(stateAt(s.State, s.Stage)))
	}
	for _, s := range q.Proposals {
		marks := onlyIf(!s.Overdue.IsZero(), "[post-hoc review overdue] ") + onlyIf(s.Security, "[security event] ") +
			onlyIf(s.Superseded, "[superseded] ") + onlyIf(s.Obstacle != "", "[no longer passes] ")
		title := joinPresent(", by ", cmp.Or(s.Title, "(no title)"), strings.Join(s.Authors, ", "))
		t.printf("%s  %s  %s  %s%s",
			t.paint(bold, s.ID), t.paint(stateColours[s.State], pad(stateAt(s.State, s.Stage), columns)),
			t.paint(faint, s.Updated.UTC().Format(minuteLayout)), t.paint(red, marks), t.fit(title, t.Width-columns-len(marks)-34))
	}
	if q.More {
		t.styled("", faint, fmt.Sprintf("there are more: -n 0 lists all %d", q.Total))
	}
	return t.flush()
}

func stateAt(state gate.State, stage string) string { return joinPresent(" at ", string(state), stage) }

// Proposal writes the latest review, the history, and what can be done next.
func Proposal(w io.Writer, s *approval.Standing, options Options) error {
	t := newTerminal(w, options)
	t.labelled(bold, "Proposal "+s.ID+":", "%s", s.Title)
	if len(s.Authors) > 0 {
		t.printf("by %s", strings.Join(s.Authors, ", "))
	}
	if len(s.Deferrers) > 0 {
		t.printf("with a deferral by %s", strings.Join(s.Deferrers, ", "))
	}
	printRelatives(t, "comes after", s.Before)
	printRelatives(t, "followed by", s.After)
	t.printf("")
	if s.Erased {
		t.printf("Its text was erased. Its place in the chain remains.\n")
	}
	if s.Review != nil {
		printContents(t, s.Contents)
		printReview(t, s.Review)
		t.printf("")
	}
	t.styled("", bold, "History")
	history := s.WholeHistory()
	isReview := func(i int) bool { return i >= 0 && i < len(history) && history[i].Action == gate.Review }
	for i, h := range history {
		// Of a run of reviews, only the first and the last are shown.
		if t.Verbose || !isReview(i-1) || !isReview(i) || !isReview(i+1) {
			told := onlyIf(h.Proposal != "", "in "+h.Proposal+", ") + DescribeEvent(h)
			t.printf("  %s  %s", t.paint(faint, h.Time.UTC().Format(minuteLayout)), t.fit(told, 3*t.Width))
		}
	}
	t.printf("")
	printStanding(t, s)
	printTasks(t, s)
	return t.flush()
}

// DescribeEvent puts an event into words.
func DescribeEvent(h approval.HistoryEntry) string {
	words := []string{strings.ReplaceAll(string(h.Action), "_", " "), h.Review}
	switch item := h.Item; {
	case item == nil:
	case h.Action == gate.Incident:
		words = []string{"incident", "(missed in " + h.Review + ", " + item.Reviewer + ": " + item.Policy + ")"}
	case item.Policy == "" && h.Action == gate.Withdraw:
		words = append(words, item.ID)
	case item.Policy == "":
		words = []string{"accept unread", cmp.Or(h.Subject, item.ID)}
	default:
		words = append(words, item.ID, "("+item.Policy+")")
	}
	if h.Stage != "" {
		words = append(words, "to", h.Stage)
	}
	if h.Actor != "" {
		words = append(words, "by", h.Actor)
	}
	if len(h.Roles) > 0 {
		words = append(words, "as", strings.Join(h.Roles, " and "))
	}
	if h.From != "" && h.Action == gate.Overturn {
		words = append(words, "(carried over from "+h.From+")")
	} else if h.From != "" {
		words = append(words, "(in favour of its successor "+h.From+")")
	}
	if h.Solo {
		words = append(words, "(solo)")
	}
	return strings.TrimSuffix(strings.Join(strings.Fields(strings.Join(words, " ")), " ")+": "+h.Reason, ": ")
}

func printStanding(t *terminal, s *approval.Standing) {
	t.printf("%s is %s", t.paint(bold, s.ID), t.paint(bold+";"+stateColours[s.State], stateAt(s.State, s.Stage)))
	if s.Obstacle != "" {
		t.labelled(boldRed, "but it no longer passes:", "%s", s.Obstacle)
	}
	if len(s.MissingRoles) > 0 && s.State == gate.AwaitingApproval {
		t.printf("it needs the approval of %s", strings.Join(s.MissingRoles, " and "))
	}
	printOverdue(t, s.ID, s.Overdue)
	t.printf("allowed now: %s", strings.Join(s.Allowed, ", "))
}

func printOverdue(t *terminal, id string, since time.Time) {
	if !since.IsZero() {
		t.printf("%s since %s UTC: someone else must approve or reject %s",
			t.paint(boldRed, "post-hoc review overdue"), since.UTC().Format(minuteLayout), id)
	}
}

// Step writes what was recorded, and where that leaves the proposal.
func Step(w io.Writer, s *approval.Standing, options Options) error {
	t := newTerminal(w, options)
	printNotes(t, s.Notes, "")
	if s.Title != "" {
		t.labelled(bold, "Proposal "+s.ID+":", "%s", s.Title)
	}
	var last approval.HistoryEntry
	for _, h := range s.History {
		if h.Action != gate.Review && h.Action != gate.Security {
			last = h
		}
	}
	lead := "recorded"
	if s.Repeated {
		lead = "already recorded, so nothing was added"
	}
	for _, h := range s.History {
		if h.Time.Equal(last.Time) && h.Action != gate.Review {
			t.printf("%s: %s", lead, DescribeEvent(h))
		}
	}
	for _, id := range s.Closed {
		t.printf("this closes the post-hoc review of %s", id)
	}
	printStanding(t, s)
	if last.Action == gate.Incident || last.Action == gate.Overturn && last.Item.Policy != "" {
		t.printf("next: septet reviewers gaps has a fixture drafted from it")
	}
	return t.flush()
}

// Check writes the gate's answer.
func Check(w io.Writer, c *approval.CheckResult, options Options) error {
	t := newTerminal(w, options)
	printNotes(t, c.Notes, "")
	switch {
	case c.Passes:
		by := strings.Join(c.By, " and ") + onlyIf(c.Solo, " (solo)")
		t.labelled(boldGreen, "passes:", "%s is %s, by %s", c.Proposal, stateAt(c.State, c.Stage), by)
	case c.Proposal == "":
		t.labelled(boldRed, "fails:", "%s\nnext: %s", c.Reason, c.Hint)
	default:
		t.labelled(boldRed, "fails:", "%s (%s): %s\nnext: %s", c.Proposal, c.State, c.Reason, c.Hint)
	}
	printOverdue(t, c.Proposal, c.Overdue)
	return t.flush()
}

// Verified is the result of checking a chain.
type Verified struct {
	Holds bool `json:"holds"`
	ledger.Verification
	// Altered is the number of the first entry that was altered.
	Altered int64  `json:"altered,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Hint    string `json:"hint,omitempty"`
}

// VerifiedOf takes an altered chain for a result, and passes any other error on.
func VerifiedOf(verification ledger.Verification, err error) (Verified, error) {
	if altered, ok := errors.AsType[*ledger.AlteredError](err); ok {
		return Verified{Verification: verification, Altered: altered.Seq, Reason: altered.Fault.Cause, Hint: altered.Fault.Hint}, nil
	}
	return Verified{Holds: err == nil, Verification: verification}, err
}

// Verification writes whether the chain holds, and its head.
func Verification(w io.Writer, v Verified, options Options) error {
	t := newTerminal(w, options)
	switch {
	case !v.Holds:
		t.labelled(boldRed, "broken:", "%s\nnext: %s", v.Reason, v.Hint)
	case v.Entries == 0:
		t.printf("The ledger at %s is empty. septet review records a first entry.", v.Ledger)
	default:
		erased := onlyIf(v.Erased > 0, fmt.Sprintf(", %d with erased text", v.Erased))
		t.labelled(boldGreen, "verified:", "%s%s\nhead: %s", text.Count(int(v.Entries), "entry"), erased, v.Head)
		if v.Anchor > 0 {
			t.printf("the hash given is that of entry %d", int(v.Anchor))
		}
	}
	return t.flush()
}

// Replay writes how a second judgement differs from the recorded one.
func Replay(w io.Writer, r *approval.ReplayResult, options Options) error {
	t := newTerminal(w, options)
	if r.Erased {
		t.labelled(boldYellow, "erased:", "the text of %s was erased, so it cannot be replayed", r.Proposal)
		return t.flush()
	}
	t.styled("", bold, "Replay of "+r.Review+" (proposal "+r.Proposal+")")
	for _, versions := range r.Versions {
		t.printf("  with %s", versions)
	}
	printSide := func(action string, f *finding.Finding) {
		if f != nil {
			t.printf("  %s %s[%s] %s:%d: %s", t.sign(action), f.Severity, f.Policy, f.File, f.Line, f.Issue)
		}
	}
	for _, d := range r.Differences {
		printSide(fact.Removed, d.Was)
		printSide(fact.Added, d.Now)
	}
	for _, failure := range r.Errors {
		t.printf("  %s %s", t.paint(red, "error:"), failure)
	}
	if r.Identical {
		t.labelled(boldGreen, "identical:", "%s, with %s", r.Now, text.Count(r.Same, "finding"))
	} else {
		t.labelled(boldYellow, "different:", "%s → %s, with %s changed and %d the same",
			r.Was, r.Now, text.Count(len(r.Differences), "finding"), r.Same)
	}
	return t.flush()
}
