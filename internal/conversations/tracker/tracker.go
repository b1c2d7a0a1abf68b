// Package tracker keeps what must last between two looks at a team's problems: which were seen, what people said of them,
// and what readers found. It lives in the ledger's database, so a team that shares one shares these.
package tracker

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"

	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/conversations/trend"
	"github.com/septet/septet/internal/project/database"
)

var migrations = []string{`
CREATE TABLE septet_problems (
	chain TEXT NOT NULL, id TEXT NOT NULL, seen TEXT NOT NULL, mark TEXT NOT NULL, PRIMARY KEY (chain, id))`,
}

// Tracker holds the problems of one repository.
type Tracker struct {
	ledger *ledger.Ledger
	db     *database.DB
}

// Open makes the tracker's table if it is missing.
func Open(ctx context.Context, l *ledger.Ledger) (*Tracker, error) {
	return &Tracker{ledger: l, db: l.Database()}, l.Database().Migrate(ctx, "septet_problem_schema", migrations)
}

// Of returns the tracker of another repository in the same database.
func (t *Tracker) Of(l *ledger.Ledger) *Tracker { return &Tracker{ledger: l, db: t.db} }

// Seen is a problem as it last stood. It quotes no conversation, so no erasure need reach it.
type Seen struct {
	ID, Rule, Tool string
	Last           time.Time
	Group          string
	// Suspect is the likeliest, as a proposal's id or a commit's.
	Suspect string
}

// SeenOf returns what is kept of a problem.
func SeenOf(p *trend.Problem) Seen {
	seen := Seen{ID: p.ID, Rule: p.Rule, Tool: p.Tool, Last: p.Last, Group: p.Rates[len(p.Rates)-1].Group}
	if len(p.Suspects) > 0 {
		seen.Suspect = cmp.Or(p.Suspects[0].Proposal, p.Suspects[0].Commit)
	}
	return seen
}

// maxKept is how many problems of one report a person can then name.
const maxKept = 500

// Keep notes the problems of a report.
func (t *Tracker) Keep(ctx context.Context, r *trend.Report) error {
	var rows [][]any
	for _, p := range r.Problems[:min(len(r.Problems), maxKept)] {
		encoded, _ := json.Marshal(SeenOf(p)) // it is plain data
		rows = append(rows, []any{t.ledger.Repository(), p.ID, string(encoded), ""})
	}
	return t.db.Transact(ctx, func(tx *sql.Tx) error {
		return t.db.Insert(ctx, tx, "septet_problems", rows, "ON CONFLICT (chain, id) DO UPDATE SET seen = excluded.seen")
	})
}

// Find returns the problem whose id starts with a prefix.
func (t *Tracker) Find(ctx context.Context, prefix string) (Seen, error) {
	const query, shortest = `SELECT seen FROM septet_problems WHERE chain = $1 AND substr(id, 1, $2) = $3 LIMIT 2`, 4
	found, err := database.JSONColumn[Seen](t.db.Select(ctx, t.db, query, t.ledger.Repository(), len(prefix), prefix))
	switch {
	case err != nil:
		return Seen{}, err
	case len(found) != 1 || len(prefix) < shortest:
		cause := fmt.Sprintf("no one problem here has the id %q", prefix)
		return Seen{}, problem.New(cause, "septet problems LOGS gives the ids; four characters will do")
	}
	return found[0], nil
}

// Mark mutes a problem or marks it fixed. An empty name takes the mark away.
func (t *Tracker) Mark(ctx context.Context, seen Seen, name string, now time.Time) error {
	mark := trend.Mark{Name: name, After: seen.Last, Group: seen.Group}
	// What went wrong between the last look and the fix is no return. Old logs are being replayed, and say nothing of today.
	const recent = 30 * 24 * time.Hour
	if seen.Last.Before(now) && now.Sub(seen.Last) < recent {
		mark.After = now
	}
	encoded, _ := json.Marshal(mark) // it is plain data
	return t.db.Transact(ctx, func(tx *sql.Tx) error {
		const update = `UPDATE septet_problems SET mark = $3 WHERE chain = $1 AND id = $2`
		return t.db.Repeat(ctx, tx, update, [][]any{{t.ledger.Repository(), seen.ID, string(encoded)}})
	})
}

// Marks returns what people have said, by id.
func (t *Tracker) Marks(ctx context.Context) (map[string]trend.Mark, error) {
	rows := t.db.Select(ctx, t.db, `SELECT id, mark FROM septet_problems WHERE chain = $1 AND mark <> ''`, t.ledger.Repository())
	marks := map[string]trend.Mark{}
	var id, encoded string
	for range rows.ScanEach(&id, &encoded) {
		var mark trend.Mark
		if err := json.Unmarshal([]byte(encoded), &mark); err != nil {
			return nil, t.db.Explain(err)
		}
		marks[id] = mark
	}
	return marks, rows.Err()
}
