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
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review"
)

var stateColours = map[gate.State]style{
	gate.ChangesRequested: red, gate.OnHold: yellow, gate.Unfinished: yellow, gate.AwaitingApproval: cyan,
	gate.Approved: green, gate.Rejected: faint, gate.InEmergency: red, gate.RolledBack: faint,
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
		var flags []string
		for _, flag := range []struct {
			is   bool
			name string
		}{
			{!s.Overdue.IsZero(), "post-hoc review overdue"}, {s.Security, "security event"}, {s.Superseded, "superseded"},
			{s.Obstacle != "", "no longer passes"},
		} {
			if flag.is {
				flags = append(flags, "["+flag.name+"] ")
			}
		}
		marks := strings.Join(flags, "")
		t.printf("%s  %s  %s  %s%s", t.paint(bold, s.ID), t.paint(stateColours[s.State], pad(stateAt(s.State, s.Stage), columns)), t.paint(faint, s.Updated.UTC().Format(minute)),
			t.paint(red, marks), t.fit(strings.TrimSuffix(cmp.Or(s.Title, "(no title)")+", by "+strings.Join(s.Authors, ", "), ", by "), t.Width-columns-len(marks)-34))
	}
	if q.More {
		t.printf("%s", t.paint(faint, "there are more; -n 0 lists all"))
	}
	return t.out.Flush()
}

func stateAt(state gate.State, stage string) string {
	return strings.TrimSuffix(string(state)+" at "+stage, " at ")
}

// Proposal writes the latest review, the history, and what can be done next.
func Proposal(w io.Writer, s *approval.Standing, options Options) error {
	t := newTerminal(w, options)
	t.printf("%s %s", t.paint(bold, "Proposal "+s.ID+":"), s.Title)
	if len(s.Authors) > 0 {
		t.printf("by %s", strings.Join(s.Authors, ", "))
	}
	t.printf("")
	if s.Erased {
		t.printf("Its text was erased. Its place in the chain remains.\n")
	}
	if s.Review != nil {
		printDiff(t, s.Review)
		printReview(t, s.Review)
		t.printf("")
	}
	t.printf("%s", t.paint(bold, "History"))
	for i, h := range s.History {
		// Of a run of reviews, the first and the last say it all.
		if t.Verbose || h.Action != gate.Review || i == 0 || i == len(s.History)-1 || s.History[i-1].Action != gate.Review || s.History[i+1].Action != gate.Review {
			t.printf("  %s  %s", t.paint(faint, h.Time.UTC().Format(minute)), t.fit(Happening(h), 3*t.Width))
		}
	}
	t.printf("")
	printStanding(t, s)
	return t.out.Flush()
}

func printDiff(t *terminal, r *review.Result) {
	for i := 0; t.Verbose && i < len(r.Files); i++ {
		t.printf("%s", t.paint(bold, r.Files[i].Action+" "+r.Files[i].Path))
		_, hunks, _ := strings.Cut(r.Files[i].Diff, "+++ head\n")
		for line := range strings.Lines(hunks) {
			t.printf("  | %s", t.paint(map[byte]style{'+': green, '-': red, '@': faint}[line[0]], strings.TrimSuffix(line, "\n")))
		}
		t.printf("")
	}
}

// Happening puts an event into words.
func Happening(h approval.HistoryEntry) string {
	words := []string{strings.ReplaceAll(string(h.Action), "_", " "), h.Review}
	switch item := h.Item; {
	case item == nil:
	case h.Action == gate.Incident:
		words = []string{"incident", "(missed in " + h.Review + ", " + item.Reviewer + ": " + item.Policy + ")"}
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
	if h.Solo {
		words = append(words, "(solo)")
	}
	return strings.TrimSuffix(strings.Join(strings.Fields(strings.Join(words, " ")), " ")+": "+h.Reason, ": ")
}

func printStanding(t *terminal, s *approval.Standing) {
	t.printf("%s is %s", t.paint(bold, s.ID), t.paint(bold+";"+stateColours[s.State], stateAt(s.State, s.Stage)))
	if s.Obstacle != "" {
		t.printf("%s %s", t.paint(bold+";"+red, "but it no longer passes:"), s.Obstacle)
	}
	if len(s.MissingRoles) > 0 && s.State == gate.AwaitingApproval {
		t.printf("it needs the approval of %s", strings.Join(s.MissingRoles, " and "))
	}
	printOverdue(t, s.ID, s.Overdue)
	t.printf("allowed now: %s", strings.Join(s.Allowed, ", "))
}

func printOverdue(t *terminal, id string, since time.Time) {
	if !since.IsZero() {
		t.printf("%s since %s UTC: someone else must approve or reject %s", t.paint(bold+";"+red, "post-hoc review overdue"), since.UTC().Format(minute), id)
	}
}

func printAsides(t *terminal, notes []string) {
	for _, note := range notes {
		t.printf("%s %s", t.paint(bold, "note:"), note)
	}
}

// Step writes what was recorded, and where that leaves the proposal.
func Step(w io.Writer, s *approval.Standing, options Options) error {
	t := newTerminal(w, options)
	printAsides(t, s.Notes)
	if s.Title != "" {
		t.printf("%s %s", t.paint(bold, "Proposal "+s.ID+":"), s.Title)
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
			t.printf("%s: %s", lead, Happening(h))
		}
	}
	if printStanding(t, s); last.Action == gate.Incident || last.Action == gate.Overturn && last.Item.Policy != "" {
		t.printf("next: septet reviewers gaps has a fixture drafted from it")
	}
	return t.out.Flush()
}

// Check writes the gate's answer.
func Check(w io.Writer, c *approval.CheckResult, options Options) error {
	t := newTerminal(w, options)
	printAsides(t, c.Notes)
	switch by := strings.Join(c.By, " and "); {
	case c.Passes && c.Solo:
		by += " (solo)"
		fallthrough
	case c.Passes:
		t.printf("%s %s is %s, by %s", t.paint(bold+";"+green, "passes:"), c.Proposal, stateAt(c.State, c.Stage), by)
	case c.Proposal == "":
		t.printf("%s %s\nnext: %s", t.paint(bold+";"+red, "fails:"), c.Reason, c.Hint)
	default:
		t.printf("%s %s (%s): %s\nnext: %s", t.paint(bold+";"+red, "fails:"), c.Proposal, c.State, c.Reason, c.Hint)
	}
	printOverdue(t, c.Proposal, c.Overdue)
	return t.out.Flush()
}

// Verified is the result of checking a chain.
type Verified struct {
	Holds bool `json:"holds"`
	ledger.Verification
	// Altered is the first entry that was.
	Altered int64  `json:"altered,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Hint    string `json:"hint,omitempty"`
}

// VerifiedOf takes an altered chain for a result, and passes any other error on.
func VerifiedOf(verification ledger.Verification, err error) (Verified, error) {
	if altered, ok := errors.AsType[*ledger.Altered](err); ok {
		return Verified{false, verification, altered.Seq, altered.Fault.Cause, altered.Fault.Hint}, nil
	}
	return Verified{Holds: err == nil, Verification: verification}, err
}

// Verification writes it.
func Verification(w io.Writer, v Verified, options Options) error {
	t := newTerminal(w, options)
	switch {
	case !v.Holds:
		t.printf("%s %s\nnext: %s", t.paint(bold+";"+red, "broken:"), v.Reason, v.Hint)
	case v.Entries == 0:
		t.printf("The ledger at %s is empty. septet review records a first entry.", v.Ledger)
	default:
		t.printf("%s %s%s\nhead: %s", t.paint(bold+";"+green, "verified:"), text.Count(int(v.Entries), "entry"), strings.TrimPrefix(fmt.Sprintf(", %d with erased text", v.Erased), ", 0 with erased text"), v.Head)
		if v.Anchor > 0 {
			t.printf("the hash given is that of entry %d", int(v.Anchor))
		}
	}
	return t.out.Flush()
}

// Replay writes how a second judgement differs from the recorded one.
func Replay(w io.Writer, r *approval.ReplayResult, options Options) error {
	t := newTerminal(w, options)
	if r.Erased {
		t.printf("%s the text of %s was erased, so it cannot be replayed", t.paint(bold+";"+yellow, "erased:"), r.Proposal)
		return t.out.Flush()
	}
	t.printf("%s", t.paint(bold, "Replay of "+r.Review+" (proposal "+r.Proposal+")"))
	for _, versions := range r.Versions {
		t.printf("  with %s", versions)
	}
	for _, d := range r.Differences {
		if d.Was != nil {
			t.printf("  %s %s[%s] %s:%d: %s", t.paint(red, "-"), d.Was.Severity, d.Was.Policy, d.Was.File, d.Was.Line, d.Was.Issue)
		}
		if d.Now != nil {
			t.printf("  %s %s[%s] %s:%d: %s", t.paint(green, "+"), d.Now.Severity, d.Now.Policy, d.Now.File, d.Now.Line, d.Now.Issue)
		}
	}
	for _, failure := range r.Errors {
		t.printf("  %s %s", t.paint(red, "error:"), failure)
	}
	if r.Identical {
		t.printf("%s %s, with %s", t.paint(bold+";"+green, "identical:"), r.Now, text.Count(r.Same, "finding"))
	} else {
		t.printf("%s %s → %s, with %s changed and %d the same", t.paint(bold+";"+yellow, "different:"), r.Was, r.Now, text.Count(len(r.Differences), "finding"), r.Same)
	}
	return t.out.Flush()
}
