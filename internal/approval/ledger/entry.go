package ledger

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
)

// entry is an event in its place in the chain.
type entry struct {
	Seq int64 `json:"seq"`
	// Prev is the Hash of the entry before.
	Prev string `json:"prev"`
	Hash string `json:"hash"`
	// Body is the event's JSON, byte for byte as it was hashed.
	Body json.RawMessage `json:"event"`
}

func hashOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

func (e entry) computeHash() string {
	return hashOf(fmt.Appendf(nil, "%d\n%s\n%s", e.Seq, e.Prev, e.Body))
}

// decode checks an entry against its own hash, and returns its event.
func (l *Ledger) decode(e entry) (event gate.Event, err error) {
	if e.computeHash() != e.Hash || json.Unmarshal(e.Body, &event) != nil || !hasRequiredFields(event) {
		return event, l.altered(e.Seq, "its content does not match its hash")
	}
	return event, nil
}

// decodeAfter is decode for an entry that must come right after previous.
func (l *Ledger) decodeAfter(previous, e entry) (event gate.Event, err error) {
	expected := previous.Seq + 1
	if e.Seq < expected {
		return event, l.altered(expected, "another was put before it")
	}
	if e.Seq > expected {
		return event, l.altered(expected, "it is missing")
	}
	event, err = l.decode(e)
	if err == nil && e.Prev != previous.Hash {
		err = l.altered(max(previous.Seq, 1), "the next entry was written after another hash")
	}
	return event, err
}

func hasRequiredFields(e gate.Event) bool {
	switch e.Action {
	case gate.Review:
		return e.Review != nil
	case gate.Overturn, gate.Withdraw, gate.Incident:
		return e.Item != nil
	}
	return true
}

func reviewID(e gate.Event) string {
	if e.Review == nil {
		return ""
	}
	return e.Review.ID
}

// AlteredError is the error for a chain that was changed after it was written.
type AlteredError struct {
	Fault *text.Error
	// Seq is the first entry that cannot be trusted, or 0 if that is not known.
	Seq int64
}

func (a *AlteredError) Error() string { return a.Fault.Error() }

// Unwrap returns the *text.Error, which has the cause and the hint.
func (a *AlteredError) Unwrap() error { return a.Fault }

func (l *Ledger) altered(seq int64, how string) error {
	return &AlteredError{Seq: seq, Fault: problem.InFile(
		l.Name,
		fmt.Sprintf("entry %d was altered: %s", seq, how),
		"trust nothing from there on; import an earlier export into a new ledger")}
}
