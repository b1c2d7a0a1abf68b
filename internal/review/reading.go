package review

import (
	"context"
	"errors"
	"slices"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/reader"
	"github.com/septet/septet/internal/reader/packet"
)

func (a *assessment) questions(session *reader.Session) []*reader.Question {
	change := packet.Change{Change: a.change, Panel: a.judges.Panel, Config: a.judges.Config, Found: a.found}
	return reader.QuestionsOf(change.Packets(session.Size), a.digest)
}

// read puts a change before a reader, once the policies have judged it.
func (a *assessment) read(ctx context.Context, session *reader.Session) error {
	session.Prices = a.judges.Config.Prices
	questions := a.questions(session)
	if session.Prepare {
		a.Outbox = session.Outbox(ctx, questions)
		return nil
	}
	reading, err := session.Ask(ctx, questions)
	if err != nil {
		return err
	}
	found := findingsOf(questions, reading)
	reading.Advisory = session.WhyAdvisory()
	if reading.Advisory != "" {
		a.advice, found = found, nil
	}
	return a.include(reading, found)
}

// findingsOf grounds the answers about a change, and counts what it keeps and drops.
func findingsOf(questions []*reader.Question, reading *reader.Reading) (found []finding.Finding) {
	for _, q := range questions {
		kept, dropped := q.Findings(q.Answer, reading.Reader)
		found = joined(found, kept)
		reading.Dropped = append(reading.Dropped, dropped...)
	}
	reading.Kept += len(found)
	return found
}

// joined adds findings to others. Of two with one fingerprint, the graver stays.
func joined(findings, more []finding.Finding) []finding.Finding {
	findings = slices.Clone(findings)
	for _, f := range more {
		if i := indexOfSame(findings, f); i < 0 {
			findings = append(findings, f)
		} else if f.Severity > findings[i].Severity {
			findings[i] = f
		}
	}
	return findings
}

// indexOfSame returns the index of the finding that has f's fingerprint, or -1.
func indexOfSame(findings []finding.Finding, f finding.Finding) int {
	return slices.IndexFunc(findings, func(other finding.Finding) bool { return other.Fingerprint == f.Fingerprint })
}

// include sums the review up again, with a reader's findings in place of any that it had.
func (a *assessment) include(reading *reader.Reading, found []finding.Finding) error {
	again, err := sumUp(a.target, a.judges, a.change, a.judges.WithReading(a.ruled, reading.Errors, found), a.digest, a.arrived)
	if err != nil {
		return err
	}
	again.Inventory = a.Inventory
	again.Warnings = a.Warnings
	again.Outbox = a.Outbox
	again.Reading = reading
	a.Result = again.Result
	a.judgements = again.judgements
	a.found = again.found
	a.deferrals = again.deferrals
	for i := range a.Reviews {
		for _, f := range a.advice {
			if a.Reviews[i].Agent == f.Reviewer+"-reviewer" && indexOfSame(found, f) < 0 {
				a.Reviews[i].Advisory = append(a.Reviews[i].Advisory, f)
			}
		}
	}
	a.gatherAdvisory(a.change)
	return nil
}

func byReaders(found []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(found), func(f finding.Finding) bool { return f.Reader == "" })
}

// lastReading returns the latest review of a proposal that a reader had a part in, or nil.
func lastReading(p *gate.Proposal) *gate.Event {
	for i, e := range slices.Backward(p.History) {
		if e.Action == gate.Review && e.Review.Read {
			return &p.History[i]
		}
	}
	return nil
}

// keepEarlierReading keeps what a reader found in this content, whoever reviews it next, and
// with whatever model or none. With failures, it also keeps what the reader failed to read.
func (a *assessment) keepEarlierReading(ctx context.Context, l *ledger.Ledger, e *gate.Event, failures bool) error {
	if e == nil {
		return nil
	}
	var past recordedOutcome
	err := ReadText(ctx, l, *e, OutcomeText, &past)
	earlier := past.ByReaders()
	if errors.Is(err, ledger.ErrErased) {
		earlier = erasedFindings(e.Review.Standing)
	} else if err != nil {
		return err
	}
	reading := a.Reading
	if reading == nil {
		reading = &reader.Reading{Dropped: []packet.Dropped{}}
		if past.Review != nil && past.Review.Reading != nil {
			reading.Reader = past.Review.Reading.Reader
			if failures {
				reading.Errors, reading.Hint = past.Review.Reading.Errors, past.Review.Reading.Hint
			}
		}
	}
	fresh := byReaders(a.found)
	all := joined(fresh, earlier)
	reading.Earlier += len(all) - len(fresh)
	return a.include(reading, all)
}

// erasedFindings keeps an erasure from clearing what a reader found.
func erasedFindings(standing []gate.Item) (findings []finding.Finding) {
	for _, item := range standing {
		if item.Read {
			findings = append(findings, finding.Finding{
				Severity: item.Severity, Policy: item.Policy, Case: "read", Fingerprint: item.ID, Reader: "an earlier reader",
				Label:          finding.Label{File: "(erased)"},
				Issue:          "a reader's finding stands, though its text was erased",
				Reason:         "Erasing text decides nothing.",
				Recommendation: "Review it with the reader again.",
			})
		}
	}
	return findings
}
