package review

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project/git"
	"github.com/septet/septet/internal/review/fact"
)

// The texts beside a review's entry, besides its title and judges.
const (
	ChangeText  = "change"
	OutcomeText = "outcome"
	// noteText is beside a person's step.
	noteText = "note"
)

// recordedChange is all that replay needs. Its text is masked.
type recordedChange struct {
	*fact.Change `secret:"masked"`
	// Base and Head hold the files that changed or that a finding points at.
	Base      map[string]string `json:"base_text" secret:"masked"`
	Head      map[string]string `json:"head_text" secret:"masked"`
	Deferrals []gate.Decision   `json:"deferrals"`
	Source    source            `json:"source"`
}

// recordedOutcome is the review as it was before any overturn.
type recordedOutcome struct {
	Review *Result `json:"review"`
	// Found is every finding, by reviewer.
	Found map[string][]finding.Finding `json:"found"`
}

// Origin returns an event that says who made the change, and on which line of work. It also sets the title.
func (t *Target) Origin(ctx context.Context) (gate.Event, error) {
	from := git.Origin{Branch: t.BaseName + " → " + t.HeadName, Uncommitted: true}
	var err error
	switch {
	case t.madeUp != nil:
		from = *t.madeUp
	case t.audit:
		from.Branch = "audit of " + cmp.Or(strings.Join(t.named, " "), ".")
	case t.source.Head == "":
		from, err = t.Repo.Origin(&t.Comparison)
	}
	t.from = from
	e := gate.Event{Authors: from.Authors, Committed: from.Committed}
	if line := cmp.Or(from.Line, from.Branch); line != "" {
		e.Line = finding.Fingerprint(append([]string{line}, t.named...)...)
	}
	title := strings.Trim(from.Branch+": "+from.Subject, ": ")
	if from.Uncommitted {
		e.Proposer = t.User(ctx)
		if t.source.Head == "" && !t.audit {
			title += " (uncommitted)"
		}
	}
	t.Title = text.Clip(secret.MaskAccounts(secret.Mask(title)), 100)
	return e, err
}

// record appends the review, unless it only reads, and returns what people have decided of this content.
func (a *assessment) record(ctx context.Context, l *ledger.Ledger, onlyRead bool) (*gate.Proposal, error) {
	if onlyRead {
		p, err := l.Proposal(ctx, a.digest)
		if err != nil {
			return nil, err
		}
		return p, a.keepEarlierReading(ctx, l, lastReading(p), false)
	}
	p, err := a.append(ctx, l, false)
	// A job's own ledger goes away with it, so only one that was chosen is worth the entries.
	if err == nil && a.job != nil && a.job.HasReadComments && a.target.ChosenDB() != "" {
		p, err = a.recordOverturns(ctx, l)
	}
	if err != nil {
		return nil, err
	}
	a.State = p.State()
	return p, nil
}

// append adds the review to the chain. With skipRepeat, one that says just what the last did is left out.
func (a *assessment) append(ctx context.Context, l *ledger.Ledger, skipRepeat bool) (*gate.Proposal, error) {
	// Most content has had no reader, so the ledger is not asked beforehand.
	for known := (*gate.Event)(nil); ; {
		var latest *gate.Event
		p, err := a.appendIf(ctx, l, skipRepeat, func(p *gate.Proposal) bool {
			latest = lastReading(p)
			return latest == nil || known != nil && known.Texts[OutcomeText] == latest.Texts[OutcomeText]
		})
		if !errors.Is(err, errBehind) {
			return p, err
		}
		// The gate's own commands cannot ask a reader, so they take over its failures too.
		if err := a.keepEarlierReading(ctx, l, latest, skipRepeat); err != nil {
			return nil, err
		}
		known = latest
	}
}

var errBehind = &text.Error{Cause: "the ledger has a reading that this review lacks"}

func (a *assessment) appendIf(
	ctx context.Context, l *ledger.Ledger, skipRepeat bool, isCurrent func(*gate.Proposal) bool,
) (*gate.Proposal, error) {
	event, err := a.origin()
	if err != nil {
		return nil, err
	}
	added, err := a.target.addedRecords(ctx, a.change, &event)
	if err != nil {
		return nil, err
	}
	texts, err := a.texts(ctx)
	if err != nil {
		return nil, err
	}
	event.Action = gate.Review
	event.Time = a.arrived
	event.Review = a.summary(texts[ledger.Judges])
	a.creditRecords(&event, added)
	return l.Update(ctx, a.digest, func(p *gate.Proposal) ([]ledger.Draft, error) {
		if !isCurrent(p) {
			return nil, errBehind
		}
		if skipRepeat && p.Repeats(event) && !p.AddsAuthors(event) {
			return nil, nil
		}
		drafts := []ledger.Draft{{Event: event, Texts: texts}}
		for _, f := range a.found {
			_, policy := a.judges.Panel.Policy(f.Policy)
			if f.Reader == "" && policy.Leak && f.Severity == finding.Blocker && !p.HasLeak(f.Fingerprint) {
				drafts = append(drafts, ledger.Draft{Event: gate.Event{Action: gate.Security, Time: a.arrived, Item: new(itemOf(f))}})
			}
		}
		return drafts, nil
	})
}

// maxKept bounds the files' text that one review keeps. It is for quoting and for drafts, not for replay.
const maxKept = 2 << 20

func (a *assessment) texts(ctx context.Context) (map[string][]byte, error) {
	c := *a.change
	kept := recordedChange{&c, map[string]string{}, map[string]string{}, a.deferrals, a.target.source}
	room := maxKept
	keep := func(name string) {
		size := len(c.BaseText[name]) + len(c.HeadText[name])
		if _, isKept := kept.Head[name]; !isKept && size > 0 && size <= room {
			kept.Base[name], kept.Head[name] = textsToKeep(&c, name)
			room -= size
		}
	}
	outcome := recordedOutcome{new(*a.Result), map[string][]finding.Finding{}}
	for _, f := range a.found {
		outcome.Found[f.Reviewer] = append(outcome.Found[f.Reviewer], f)
	}
	for _, label := range labelsOf(a.found) {
		keep(label.File)
	}
	for _, file := range c.Files {
		if !c.Audit {
			keep(file.Path)
			keep(file.OldPath)
		}
	}
	for _, skip := range c.Coverage.Unread() {
		keep(skip.File)
	}
	if c.Audit { // the diff would be the whole repository, and most of it is skipped
		c.Files, c.Coverage.Skipped = nil, c.Coverage.Unread()
	}
	outcome.Review.Files, outcome.Review.Coverage = nil, fact.Coverage{} // the change has them
	texts := map[string][]byte{ledger.Title: []byte(a.target.Title)}
	values := map[string]any{ChangeText: secret.MaskAll(kept), OutcomeText: secret.MaskAll(outcome), ledger.Judges: a.judges.Files()}
	contents, err := a.contents(ctx)
	if err != nil {
		return nil, err
	} else if contents != nil {
		values[contentsText] = secret.MaskAll(contents)
	}
	for name, value := range values {
		if texts[name], err = json.Marshal(value); err != nil {
			return nil, err
		}
	}
	if a.awaited != nil {
		texts[submissionText] = a.awaited
	}
	return texts, nil
}

func itemOf(f finding.Finding) gate.Item {
	return gate.Item{ID: f.Fingerprint, Severity: f.Severity, Reviewer: f.Reviewer, Policy: f.Policy, Read: f.Reader != ""}
}

func (a *assessment) summary(judges []byte) *gate.Assessment {
	base, _, _ := strings.Cut(a.Reviews[0].Subject.DiffRef, "..")
	s := &gate.Assessment{
		Base:      finding.Fingerprint(base),
		ID:        a.Reviews[0].ID[:IDLength],
		Audit:     a.Audit,
		Read:      a.Reading != nil,
		Approvers: a.judges.Config.Gate.Approvers(a.target.Paths),
	}
	for _, f := range a.Findings {
		if stopsChange(f) {
			s.Standing = append(s.Standing, itemOf(f))
		}
	}
	for _, name := range a.UnreadNames() {
		s.Standing = append(s.Standing, UnreadItem(name))
	}
	outcome := []string{string(judges), fmt.Sprint(s.Standing, s.Approvers)}
	for _, j := range a.judgements {
		work := gate.Work{
			Name:         j.Reviewer.Name,
			Version:      j.Reviewer.Version,
			Exercised:    j.Exercised,
			Milliseconds: int(j.Done.Sub(a.arrived).Milliseconds()),
		}
		for _, f := range j.Findings {
			outcome = append(outcome, f.Fingerprint)
			if f.Severity != finding.Off {
				work.Findings[f.Severity-1]++
			}
		}
		s.Reviewers = append(s.Reviewers, work)
	}
	s.Outcome = finding.Fingerprint(outcome...)
	return s
}

// Record runs the reviewers on a settled target, and appends the review unless it says just what the last did.
func (t *Target) Record(ctx context.Context, l *ledger.Ledger, r Request, arrived time.Time) (*gate.Proposal, error) {
	a, err := t.assess(ctx, r, arrived)
	if err != nil {
		return nil, err
	}
	return a.append(ctx, l, true)
}

// RecordWithin is Record with a limit on the time that the reviewers take.
func (t *Target) RecordWithin(ctx context.Context, l *ledger.Ledger, arrived time.Time, limit time.Duration) (*gate.Proposal, error) {
	done := make(chan struct{})
	assessed := work.Start(func() (*assessment, error) {
		defer close(done)
		return t.assess(ctx, Request{}, arrived)
	})
	select {
	case <-done:
	case <-time.After(limit):
		return nil, fmt.Errorf("it took more than %v", limit)
	}
	a, err := assessed()
	if err != nil {
		return nil, err
	}
	return a.append(ctx, l, true)
}
