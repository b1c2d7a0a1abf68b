package review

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
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/detect/secret"
)

// Recalled is a review as the ledger has it.
type Recalled struct {
	Event gate.Event
	recordedChange
	recordedOutcome
}

// Recall reads one of a proposal's reviews, or for "" its latest. It gives
// ledger.ErrErased if the text is gone, and nil if there never was a review.
func Recall(ctx context.Context, l *ledger.Ledger, p *gate.Proposal, id string) (*Recalled, error) {
	var r *Recalled
	for _, e := range p.History {
		if e.Action == gate.Review && (id == "" || e.Review.ID == id) {
			r = &Recalled{Event: e}
		}
	}
	if r == nil {
		return nil, nil
	}
	for name, into := range map[string]any{ChangeText: &r.recordedChange, OutcomeText: &r.recordedOutcome} {
		if err := ReadText(ctx, l, r.Event, name, into); err != nil {
			return nil, err
		}
	}
	if r.Change == nil || r.Review == nil {
		return nil, unreadableText(l, r.Event, errors.New("it is empty"))
	}
	r.BaseText, r.HeadText = r.Base, r.Head
	r.Review.Files, r.Review.Coverage = r.Files, r.Coverage
	r.Review.gather(r.Change)
	return r, nil
}

// ReadText decodes one of the texts beside an event.
func ReadText(ctx context.Context, l *ledger.Ledger, e gate.Event, name string, into any) error {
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
	return problem.InFile(
		l.Name,
		fmt.Sprintf("the record of %s cannot be read: %v", gate.Short(e.Proposal), err),
		"a newer Septet may have written it",
	)
}

// Note is what a person typed.
type Note struct {
	Reason string `json:"reason,omitempty"`
	// Subject is the finding's issue, or the name of what was not read.
	Subject string `json:"subject,omitempty"`
	// Salt keeps the hash of an erased note from confirming a guess.
	Salt string `json:"salt"`
}

// NoteOf returns what a person typed with an event, which may be nothing.
func NoteOf(ctx context.Context, l *ledger.Ledger, e gate.Event) (n Note) {
	if e.Action == gate.Overturn && e.From != "" {
		e = overturnBehind(ctx, l, e)
	}
	if e.Texts[noteText] != "" && ReadText(ctx, l, e, noteText, &n) != nil {
		n.Reason = "(erased)"
	}
	return n
}

// WithNote returns an event as the ledger takes it, with the person's reason beside it.
func WithNote(e gate.Event, reason, subject string) ledger.Draft {
	draft := ledger.Draft{Event: e, Texts: map[string][]byte{}}
	if reason != "" {
		draft.Texts[noteText], _ = json.Marshal(Note{secret.Mask(reason), subject, rand.Text()}) // strings always encode
	}
	return draft
}

// ByReaders returns the findings that a reader made, gravest first.
func (o recordedOutcome) ByReaders() (found []finding.Finding) {
	for _, findings := range o.Found {
		found = append(found, byReaders(findings)...)
	}
	slices.SortFunc(found, finding.ByUrgency)
	return found
}
