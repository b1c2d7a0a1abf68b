package review

import (
	"context"
	"path"
	"slices"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/adr"
	"github.com/septet/septet/internal/review/change"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/review/judges"
)

// AddedRecords tells the decision records that a change adds from the rest of it.
type AddedRecords struct {
	// Rest is the digest that the change would have without them.
	Rest    string        `json:"rest"`
	Records []AddedRecord `json:"records"`
}

// AddedRecord is a new decision record that defers something, and is no part of the agent.
type AddedRecord struct {
	File string `json:"file"`
	// Digest is that of adding this file alone.
	Digest string `json:"digest"`
	// Bare means that it is just as septet gate defer writes it, so all that it says of its own is the reason.
	Bare bool `json:"bare,omitempty"`
	// Writers made the commits that touch it and nothing but such records.
	Writers []string `json:"writers,omitempty"`
	// Proposer had it uncommitted.
	Proposer string `json:"proposer,omitempty"`
}

// addedRecords returns the records that a change adds, or nil. It takes those who wrote nothing else out of the event from Origin.
func (t *Target) addedRecords(ctx context.Context, c *fact.Change, origin *gate.Event) (*AddedRecords, error) {
	if t.submitted != nil {
		return t.submitted.Added, nil
	}
	files := slices.DeleteFunc(slices.Clone(t.Paths), func(name string) bool { return !t.isAddedRecord(name, c) })
	if len(files) == 0 {
		return nil, nil
	}
	base, head := t.sides()
	rest := slices.DeleteFunc(slices.Clone(t.Paths), func(name string) bool { return slices.Contains(files, name) })
	digest, err := change.Content(ctx, base, head, rest)
	if err != nil || digest == "" {
		return nil, err
	}
	added := &AddedRecords{Rest: digest}
	for _, name := range files {
		record := AddedRecord{File: name, Bare: adr.IsBare(name, judges.TextOf(t.Head, name))}
		if record.Digest, err = change.Content(ctx, base, head, []string{name}); err != nil {
			return nil, err
		}
		added.Records = append(added.Records, record)
	}
	if t.Repo == nil || len(t.from.Commits) == 0 {
		return added, nil
	}
	shares, err := t.Repo.Shares(&t.Comparison, t.from, files)
	if err != nil || len(shares.Rest) == 0 { // with no commit of the rest, nothing shows who did not write it
		return added, err
	}
	origin.Authors = shares.Rest
	for i, name := range files {
		added.Records[i].Writers = shares.Writers[name]
		if slices.Contains(shares.Uncommitted, name) {
			added.Records[i].Proposer = origin.Proposer
		}
	}
	if !slices.ContainsFunc(shares.Uncommitted, func(name string) bool { return !slices.Contains(files, name) }) {
		origin.Proposer = ""
	}
	return added, nil
}

func (t *Target) isAddedRecord(name string, c *fact.Change) bool {
	isInFolder := slices.ContainsFunc(adr.Folders, func(folder string) bool { return snapshot.Under(name, folder) })
	if t.audit || !isInFolder || path.Ext(name) != ".md" {
		return false
	}
	isUnread := slices.ContainsFunc(c.Coverage.Unread(), func(skip fact.Skip) bool { return skip.File == name })
	if isUnread || slices.Contains(c.Coverage.Read, name) {
		return false
	}
	// A file that cannot be read is no record, and the digest reports it.
	was, baseErr := snapshot.Stat(t.Base, name)
	now, headErr := snapshot.Stat(t.Head, name)
	if baseErr != nil || headErr != nil || was != snapshot.Missing || now != snapshot.File {
		return false
	}
	executable, err := t.HeadStamps.Executable(name)
	return err == nil && !executable && len(adr.Parse(judges.TextOf(t.Head, name)).Defers) > 0
}

// creditRecords completes a review's event with its core, and with the writers of its records.
// Whoever adds a bare deferral has made a decision, as one who overturns has. Whoever writes anything more is an author.
func (a *assessment) creditRecords(e *gate.Event, added *AddedRecords) {
	if added == nil {
		return
	}
	ofRest := append(slices.Clone(e.Authors), e.Proposer, "")
	e.Authors = slices.Clone(e.Authors)
	e.AllBare = true
	var idle []string
	for _, record := range added.Records {
		defers := a.onlyDefersMustFixes(record.File)
		if !defers {
			idle = append(idle, record.Digest)
		}
		if !defers || !record.Bare {
			e.AllBare = false
			e.Authors = append(e.Authors, record.Writers...)
			if record.Proposer != "" {
				e.Proposer = record.Proposer
			}
		}
		for _, writer := range append(slices.Clone(record.Writers), record.Proposer) {
			if !slices.Contains(ofRest, writer) && !slices.Contains(e.Deferrers, writer) {
				e.Deferrers = append(e.Deferrers, writer)
			}
		}
	}
	// A record that defers nothing here is content like any other.
	e.Review.Core = added.Rest
	if len(idle) > 0 {
		e.Review.Core = change.Joined(append(slices.Sorted(slices.Values(idle)), added.Rest))
	}
	e.Review.Outcome = finding.Fingerprint(e.Review.Outcome, e.Review.Core)
}

var fingerprint = text.Pattern(`^[0-9a-f]{8,}$`)

// onlyDefersMustFixes reports whether a record names a must-fix of this change and no other fingerprint, and is itself faultless.
func (a *assessment) onlyDefersMustFixes(file string) bool {
	if slices.ContainsFunc(a.found, func(f finding.Finding) bool { return f.File == file }) {
		return false
	}
	namesOne := false
	for _, deferral := range a.deferrals {
		if deferral.File != file {
			continue
		}
		if slices.ContainsFunc(a.found, func(f finding.Finding) bool { return f.Severity == finding.MustFix && deferral.Names(f) }) {
			namesOne = true
		} else if fingerprint().MatchString(deferral.Fingerprint) {
			return false
		}
	}
	return namesOne
}
