package ledger

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/metric"
)

// Draft is an event that has not been appended yet, with the texts to store beside it, by name.
type Draft struct {
	gate.Event
	Texts map[string][]byte
}

// Update calls decide with a proposal as it stands, and appends the drafts that decide returns if the gate allows
// every one. Decisions that count for a related proposal too are repeated there.
// All of that is one transaction, which is durable when Update returns.
func (l *Ledger) Update(ctx context.Context, digest string, decide func(*gate.Proposal) ([]Draft, error)) (p *gate.Proposal, err error) {
	err = l.write(ctx, func(w *writer) error {
		p, err = w.Proposal(ctx, digest)
		if err != nil {
			return err
		}
		drafts, err := decide(p)
		if err != nil {
			return err
		}
		for _, draft := range drafts {
			if err := w.inherit(p, &draft.Event); err != nil {
				return err
			}
			if err := w.appendDraft(p, draft); err != nil {
				return err
			}
			if err := w.passOn(p, draft.Event); err != nil {
				return err
			}
		}
		return nil
	})
	return p, err
}

// writer changes a chain inside one transaction, which holds the chain's lock.
type writer struct {
	*Ledger
	ctx  context.Context
	tx   *sql.Tx
	head entry
	// counts are added to the stored counters once, at the end. The N of each key is 0.
	counts   map[metric.Count]int
	erased   bool
	prepared map[string]*sql.Stmt
}

// write does all of some work or none. If the work erased anything, the database is then scrubbed.
func (l *Ledger) write(ctx context.Context, work func(*writer) error) error {
	w := &writer{ctx: ctx, counts: map[metric.Count]int{}, prepared: map[string]*sql.Stmt{}}
	err := l.db.Transact(ctx, func(tx *sql.Tx) error {
		w.Ledger = l.within(tx)
		w.tx = tx
		// The update changes nothing, but locks the chain's row.
		const lock = `INSERT INTO septet_chains VALUES ($1, 0, '')
			ON CONFLICT (chain) DO UPDATE SET seq = septet_chains.seq RETURNING seq, hash`
		if _, err := w.query(ctx, lock).ScanOne(&w.head.Seq, &w.head.Hash); err != nil {
			return err
		}
		before := w.head.Seq
		if err := work(w); err != nil || w.head.Seq == before {
			return err
		}
		if err := w.writeCounts(); err != nil {
			return err
		}
		return w.exec(`UPDATE septet_chains SET seq = $2, hash = $3 WHERE chain = $1`, w.head.Seq, w.head.Hash)
	})
	if err == nil && w.erased {
		return l.db.Scrub(ctx)
	}
	return err
}

// exec runs a statement with the chain as $1. It prepares each statement only once, since an import repeats them.
func (w *writer) exec(statement string, args ...any) (err error) {
	if w.prepared[statement] == nil {
		w.prepared[statement], err = w.tx.PrepareContext(w.ctx, statement)
		if err != nil {
			return err
		}
	}
	_, err = w.prepared[statement].ExecContext(w.ctx, append([]any{w.chain}, args...)...)
	return err
}

func (w *writer) appendDraft(p *gate.Proposal, draft Draft) error {
	event := draft.Event
	event.Proposal = p.Digest
	event.Time = event.Time.UTC().Truncate(time.Millisecond)
	event.Texts = map[string]string{}
	if err := p.Allow(event); err != nil {
		return err
	}
	for name, content := range draft.Texts {
		event.Texts[name] = hashOf(content)
		if err := w.storeText(event, name, content); err != nil {
			return err
		}
	}
	body, err := json.Marshal(event)
	if err != nil {
		return err
	}
	e := entry{Seq: w.head.Seq + 1, Prev: w.head.Hash, Body: body}
	e.Hash = e.computeHash()
	if err := w.appendEntry(p, e, event); err != nil || w.watcher == nil {
		return err
	}
	return w.watcher(w.ctx, w.tx, Appended{Repository: w.chain, Seq: e.Seq, Event: event, Proposal: p})
}

// appendEntry stores an entry, and brings the proposal and the derived tables up to date.
func (w *writer) appendEntry(p *gate.Proposal, e entry, event gate.Event) error {
	const insert = `INSERT INTO septet_entries VALUES ($1, $2, $3, $4, $5, $6, $7)`
	if err := w.exec(insert, e.Seq, event.Proposal, reviewID(event), string(e.Body), e.Prev, e.Hash); err != nil {
		return err
	}
	w.head = e
	if err := w.measure(p, event); err != nil {
		return err
	}
	p.Apply(event)
	if event.Action == gate.Erase {
		w.erased = true
		for _, table := range []string{"septet_texts", "septet_answers"} {
			if err := w.exec(`DELETE FROM `+table+` WHERE chain = $1 AND owner = $2`, p.Digest); err != nil {
				return err
			}
		}
	}
	return w.updateSummary(p, event)
}
