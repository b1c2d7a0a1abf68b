package ledger

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/project/database"
)

// Proposal returns the proposal with this digest. If the chain does not have it, its history is empty.
// Only the entries are read, so that no derived table can decide anything.
func (l *Ledger) Proposal(ctx context.Context, digest string) (*gate.Proposal, error) {
	p := &gate.Proposal{Digest: digest}
	var e entry
	rows := l.query(ctx, `SELECT seq, prev, hash, body FROM septet_entries WHERE chain = $1 AND proposal = $2 ORDER BY seq`, digest)
	for range rows.ScanEach(&e.Seq, &e.Prev, &e.Hash, (*[]byte)(&e.Body)) {
		if err := l.apply(p, e); err != nil {
			return p, err
		}
	}
	return p, rows.Err()
}

func (l *Ledger) apply(p *gate.Proposal, e entry) error {
	event, err := l.decode(e)
	if err != nil {
		return err
	}
	if event.Proposal != p.Digest || e.Seq < 1 {
		return l.altered(e.Seq, "it is filed in the wrong place")
	}
	p.Apply(event)
	return nil
}

// Match is a proposal that an id may mean. Review is set if the id is that of one of its reviews.
type Match struct{ Digest, Review string }

const maxMatches = 10

// Find returns the first few proposals, or reviews, whose id starts with prefix.
func (l *Ledger) Find(ctx context.Context, prefix string) ([]Match, error) {
	query := `SELECT proposal, '' FROM septet_proposals WHERE chain = $1 AND proposal >= $2 AND proposal < $3 ORDER BY proposal LIMIT $4`
	if strings.HasPrefix(prefix, "rv_") {
		query = `SELECT DISTINCT proposal, review FROM septet_entries
			WHERE chain = $1 AND review >= $2 AND review < $3 ORDER BY review LIMIT $4`
	}
	rows := l.query(ctx, query, prefix, prefix+"~", maxMatches) // ~ sorts after every character of an id
	return database.Collect(rows, func(m *Match) []any { return []any{&m.Digest, &m.Review} })
}

// The values of septet_proposals.standing, which says where in the list a proposal belongs.
const (
	superseded = iota // its branch moved on before anybody decided
	undecided
	decided
	overdue // it has an open post-hoc review
)

// updateSummary writes the row that List reads for a proposal, to which the latest event has been applied.
func (w *writer) updateSummary(p *gate.Proposal, latest gate.Event) error {
	if p.Digest == "" {
		return nil
	}
	var overdueSince, titleHash string
	standing := undecided
	if p.PostHoc != nil {
		standing = overdue
		overdueSince = p.PostHoc.Time.Format(time.RFC3339)
	} else if p.IsDecided() {
		standing = decided
	}
	for _, e := range p.History {
		titleHash = cmp.Or(e.Texts[Title], titleHash)
	}
	if latest.Line != "" {
		if err := w.supersede(latest); err != nil {
			return err
		}
	}
	if p.Lapse() != nil {
		if err := w.mark(lapseMark, p.Digest); err != nil {
			return err
		}
	}
	// Only a review or a decision brings back a proposal that was superseded.
	newStanding := "$8"
	if standing == undecided && latest.Action != gate.Review {
		newStanding = fmt.Sprintf("CASE septet_proposals.standing WHEN %d THEN %[1]d ELSE $8 END", superseded)
	}
	return w.exec(`INSERT INTO septet_proposals VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
		ON CONFLICT (chain, proposal) DO UPDATE
		SET seq = $3, line = $4, state = $5, verdict = $6, stage = $7, standing = `+newStanding+`,
		authors = $9, title = $10, updated = $11, overdue = $12`,
		p.Digest, w.head.Seq, p.Line, string(p.State()), string(p.Verdict()), p.Stage, standing,
		strings.Join(p.Authors, " "), titleHash, latest.Time.Format(time.RFC3339), overdueSince)
}

// supersede sets aside the other undecided proposals of an event's line. It spares those from a later commit,
// since jobs finish out of order and old ones are run again.
func (w *writer) supersede(latest gate.Event) error {
	const query = `SELECT proposal FROM septet_proposals WHERE chain = $1 AND line = $2 AND standing = $3 AND proposal <> $4`
	digests, err := database.Column[string](w.query(w.ctx, query, latest.Line, undecided, latest.Proposal))
	if err != nil {
		return err
	}
	for _, digest := range digests {
		other, err := w.Proposal(w.ctx, digest)
		if err != nil {
			return err
		}
		if !latest.Committed.IsZero() && other.Committed.After(latest.Committed) {
			continue
		}
		if err := w.exec(`UPDATE septet_proposals SET standing = $3 WHERE chain = $1 AND proposal = $2`, digest, superseded); err != nil {
			return err
		}
	}
	return nil
}
