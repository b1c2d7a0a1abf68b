package ledger

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
)

// Verification describes a chain in which Verify found nothing altered.
type Verification struct {
	Ledger  string `json:"ledger"`
	Entries int64  `json:"entries"`
	Head    string `json:"head"`
	// Erased counts the entries whose text is gone.
	Erased int `json:"erased"`
	// Anchor is the number of the entry whose hash was given as the anchor.
	Anchor int64 `json:"anchor,omitempty"`
}

// Verify checks the whole chain, and returns an *AlteredError if it was changed.
//
// Whoever can write the database can also rewrite every hash. To rule that out, give an anchor: an earlier head's hash,
// or the start of it, that was kept elsewhere. Some entry must then have that hash.
func (l *Ledger) Verify(ctx context.Context, anchor string) (Verification, error) {
	v := Verification{Ledger: l.Name}
	err := l.walk(ctx, func(entry) error { return nil }, func(s storedEntry) error {
		v.Entries = s.Seq
		v.Head = s.Hash
		if s.erased {
			v.Erased++
		}
		if anchor != "" && strings.HasPrefix(s.Hash, anchor) {
			v.Anchor = s.Seq
		}
		return nil
	})
	if err == nil && anchor != "" && v.Anchor == 0 {
		err = &AlteredError{Fault: problem.InFile(
			l.Name,
			"no entry has the hash "+anchor,
			"the chain was rewritten or cut short since, or the hash is another ledger's")}
	}
	return v, err
}

// storedEntry is an entry that has been read and checked, with its texts.
type storedEntry struct {
	exportLine
	event gate.Event
	// erased means that one of the event's texts is gone.
	erased bool
}

// walk calls start with the chain's head, and then visit with each entry in order, all as they were at one moment.
// It stops at the first entry or text that was altered.
func (l *Ledger) walk(ctx context.Context, start func(head entry) error, visit func(storedEntry) error) error {
	options := &sql.TxOptions{ReadOnly: true}
	if l.db.Postgres {
		options.Isolation = sql.LevelRepeatableRead
	}
	tx, err := l.db.BeginTx(ctx, options)
	if err != nil {
		return l.db.Explain(err)
	}
	defer func() { _ = tx.Rollback() }() // nothing was written
	l = l.within(tx)

	var head entry
	if _, err := l.query(ctx, `SELECT seq, hash FROM septet_chains WHERE chain = $1`).ScanOne(&head.Seq, &head.Hash); err != nil {
		return err
	}
	if err := start(head); err != nil {
		return err
	}
	return l.walkTo(ctx, head, visit)
}

func (l *Ledger) walkTo(ctx context.Context, head entry, visit func(storedEntry) error) error {
	var last entry
	seenJudges := text.Set{}
	for {
		page, pageErr := l.pageAfter(ctx, last)
		for _, s := range page {
			if s.Seq > head.Seq {
				return l.altered(s.Seq, "it lies past the chain's head")
			}
			if err := l.loadTexts(ctx, &s, seenJudges); err != nil {
				return err
			}
			if err := visit(s); err != nil {
				return err
			}
			last = s.entry
		}
		switch {
		case pageErr != nil:
			return pageErr
		case len(page) > 0:
			continue
		case last.Seq < head.Seq:
			return l.altered(last.Seq+1, "it and all after it are missing")
		case last.Hash != head.Hash:
			return l.altered(last.Seq, "it is not the chain's head")
		}
		return nil
	}
}

// pageAfter reads the entries that follow last. If one was altered, it returns those before that one, and the error.
// The chain is read in pages because PostgreSQL takes no query for the texts while another's rows are open.
func (l *Ledger) pageAfter(ctx context.Context, last entry) (page []storedEntry, err error) {
	const query = `SELECT seq, prev, hash, body, proposal, review FROM septet_entries WHERE chain = $1 AND seq > $2 ORDER BY seq LIMIT 500`
	after := cmp.Or(last.Seq, math.MinInt64) // a row put before the first entry must be found too
	var s storedEntry
	var proposal, review string
	rows := l.query(ctx, query, after)
	for range rows.ScanEach(&s.Seq, &s.Prev, &s.Hash, (*[]byte)(&s.Body), &proposal, &review) {
		s.event, err = l.decodeAfter(last, s.entry)
		if err != nil {
			return page, err
		}
		if proposal != s.event.Proposal || review != reviewID(s.event) {
			return page, l.altered(s.Seq, "it is filed under another id")
		}
		page = append(page, s)
		last = s.entry
	}
	return page, rows.Err()
}

// loadTexts reads and checks an entry's texts. Each Judges text goes only to the first entry that has it.
func (l *Ledger) loadTexts(ctx context.Context, s *storedEntry, seenJudges text.Set) error {
	s.Texts = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(s.event.Texts)) {
		if name == Judges {
			hash := s.event.Texts[name]
			if seenJudges[hash] {
				continue
			}
			seenJudges[hash] = true
		}
		content, err := l.readText(ctx, s.event, name)
		switch {
		case errors.Is(err, ErrErased):
			s.erased = true
		case errors.Is(err, errTextAltered):
			return l.altered(s.Seq, "its "+name+" does not match its hash")
		case err != nil:
			return err
		default:
			s.Texts[name] = string(content)
		}
	}
	return nil
}
