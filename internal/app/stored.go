package app

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
)

// recalled is a review as the ledger has it.
type recalled struct {
	event gate.Event
	recordedChange
	recordedOutcome
}

// recall reads one of a proposal's reviews, or for "" its latest. It gives
// ledger.ErrErased if the text is gone, and nil if there never was a review.
func recall(ctx context.Context, l *ledger.Ledger, p *gate.Proposal, id string) (*recalled, error) {
	var r *recalled
	for _, e := range p.History {
		if e.Action == gate.Review && (id == "" || e.Review.ID == id) {
			r = &recalled{event: e}
		}
	}
	if r == nil {
		return nil, nil
	}
	for name, into := range map[string]any{changeText: &r.recordedChange, outcomeText: &r.recordedOutcome} {
		if err := readText(ctx, l, r.event, name, into); err != nil {
			return nil, err
		}
	}
	if r.Change == nil || r.Review == nil {
		return nil, unreadableText(l, r.event, errors.New("it is empty"))
	}
	r.BaseText, r.HeadText = r.Base, r.Head
	r.Review.Files, r.Review.Coverage = r.Files, r.Coverage
	r.Review.gather(r.Change)
	return r, nil
}

func readText(ctx context.Context, l *ledger.Ledger, e gate.Event, name string, into any) error {
	content, err := l.Text(ctx, e, name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(content, into); err != nil {
		return unreadableText(l, e, err)
	}
	return nil
}

func unreadableText(l *ledger.Ledger, e gate.Event, err error) error {
	return &text.Error{File: l.Name, Cause: fmt.Sprintf("the record of %s cannot be read: %v", gate.Short(e.Proposal), err), Hint: "a newer Septet may have written it"}
}

// note is what a person typed.
type note struct {
	Reason string `json:"reason,omitempty"`
	// Subject is the finding's issue, or the name of what was not read.
	Subject string `json:"subject,omitempty"`
	// Salt keeps the hash of an erased note from confirming a guess.
	Salt string `json:"salt"`
}

func noteOf(ctx context.Context, l *ledger.Ledger, e gate.Event) (n note) {
	if e.Texts[noteText] != "" && readText(ctx, l, e, noteText, &n) != nil {
		n.Reason = "(erased)"
	}
	return n
}

func withNote(e gate.Event, reason, subject string) ledger.Draft {
	draft := ledger.Draft{Event: e, Texts: map[string][]byte{}}
	if reason != "" {
		draft.Texts[noteText], _ = json.Marshal(note{secret.Mask(reason), subject, rand.Text()}) // strings always encode
	}
	return draft
}

func (o recordedOutcome) byReaders() (found []finding.Finding) {
	for _, findings := range o.Found {
		found = append(found, byReaders(findings)...)
	}
	slices.SortFunc(found, finding.ByUrgency)
	return found
}
