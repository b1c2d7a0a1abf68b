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
	"github.com/septet/septet/internal/review/extract"
)

func (a *assessment) questions(ctx context.Context, session *reader.Session) []*reader.Question {
	change := packet.Change{Change: a.change, Panel: a.judges.Panel, Config: a.judges.Config, Found: a.found}
	session.Files = a.target.filesForReader(ctx, a.judges, ".")
	if session.Files != nil {
		change.TextOf = session.Files.TextOf
	}
	return reader.QuestionsOf(change.Packets(session.Size), a.digest)
}

// read puts a change before a reader, once the policies have judged it.
func (a *assessment) read(ctx context.Context, session *reader.Session) error {
	session.Prices = a.judges.Config.Prices
	questions := a.questions(ctx, session)
	if session.Prepare && session.Answers == nil {
		a.Outbox = session.Outbox(ctx, questions)
		return nil
	}
	reading, err := session.Ask(ctx, questions)
	if err != nil {
		return err
	}
	seconds := secondLooks(questions, reading, a.digest)
	if session.Prepare {
		a.Outbox = session.Outbox(ctx, seconds)
		a.Outbox.CarryAnswers(questions)
		return nil
	}
	found, err := confirm(ctx, session, seconds, reading)
	if err != nil {
		return err
	}
	found = slices.DeleteFunc(found, func(f finding.Finding) bool { return f.Policy == evalRule }) // only a trial can show that
	broken, err := a.tryEvals(ctx, session, reading)
	if err != nil {
		return err
	}
	found = append(found, broken...)
	if a.change.Surroundings != nil {
		reading.LeftOut = a.change.Surroundings.LeftOut
	}
	reading.Advisory = session.WhyAdvisory()
	if reading.Advisory != "" {
		a.advice, found = found, nil
	} else {
		reading.Covered = a.coveredBy(questions)
	}
	return a.include(reading, found)
}

// coveredBy returns the files that no rule can read for their language, and that a reader has read in full.
func (a *assessment) coveredBy(questions []*reader.Question) (files []string) {
	for _, skip := range a.change.Coverage.Unread() {
		asked := slices.DeleteFunc(slices.Clone(questions), func(q *reader.Question) bool { return !slices.Contains(q.Files(), skip.File) })
		isRead := len(asked) > 0 && !slices.ContainsFunc(asked, func(q *reader.Question) bool { return q.Err != nil })
		if isRead && skip.Reason == extract.UnknownLanguage {
			files = append(files, skip.File)
		}
	}
	return files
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
	a.change.Coverage.MarkRead(reading.Covered)
	again, err := sumUp(a.target, a.judges, a.change, a.judges.WithReading(a.ruled, reading.Errors, found), a.digest, a.arrived)
	if err != nil {
		return err
	}
	again.Inventory = a.Inventory
	again.Warnings = a.Warnings
	again.Outbox = a.Outbox
	again.Evals = a.Evals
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
			reading.Reader, reading.Covered = past.Review.Reading.Reader, past.Review.Reading.Covered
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
