package ledger

import (
	"context"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/metric"
	"github.com/septet/septet/internal/project/database"
)

// A mark is a row of septet_marks, which indexes the proposals to which something happened.
const (
	securityMark = "security"
	lapseMark    = "lapse"
	coreMark     = "core " // followed by a gate.Assessment's Core
	gapMark      = "gap "  // followed by a metric.Pattern
)

func (w *writer) mark(mark, digest string) error {
	const insert = `INSERT INTO septet_marks VALUES ($1, $2, $3, $4) ON CONFLICT (chain, mark, proposal) DO UPDATE SET seq = excluded.seq`
	return w.exec(insert, mark, digest, w.head.Seq)
}

// measure counts and marks an event, given the proposal as it stood before the event.
func (w *writer) measure(before *gate.Proposal, event gate.Event) error {
	for _, count := range metric.Counts(before, event) {
		w.counts[metric.Count{Day: count.Day, Reviewer: count.Reviewer, Name: count.Name}] += count.N
	}
	for _, pattern := range metric.Patterns(before, event) {
		if err := w.mark(gapMark+pattern.String(), event.Proposal); err != nil {
			return err
		}
	}
	if event.Action == gate.Review && event.Review.Core != "" {
		return w.mark(coreMark+event.Review.Core, event.Proposal)
	}
	if event.Action == gate.Security {
		return w.mark(securityMark, event.Proposal)
	}
	return nil
}

func (w *writer) writeCounts() error {
	var rows [][]any
	for count, n := range w.counts {
		rows = append(rows, []any{w.chain, count.Day, count.Reviewer, count.Name, n})
	}
	const addToStored = `ON CONFLICT (chain, day, reviewer, name) DO UPDATE SET n = septet_counters.n + excluded.n`
	return w.db.Insert(w.ctx, w.tx, "septet_counters", rows, addToStored)
}

// Counts returns the daily counters from one day to another, both included.
func (l *Ledger) Counts(ctx context.Context, from, to string) (counts []metric.Count, err error) {
	// A year has some 30,000 counters. Fetching a row costs more than splitting a string, so each row joins a reviewer's day.
	const query = "SELECT day, reviewer, string_agg(name || '\t' || n, '\n') FROM septet_counters " +
		"WHERE chain = $1 AND day >= $2 AND day <= $3 GROUP BY day, reviewer"
	var c metric.Count
	var joined string
	rows := l.query(ctx, query, from, to)
	for range rows.ScanEach(&c.Day, &c.Reviewer, &joined) {
		for counter := range strings.SplitSeq(joined, "\n") {
			name, n, _ := strings.Cut(counter, "\t")
			c.Name = name
			c.N, _ = strconv.Atoi(n) // the query wrote a number
			counts = append(counts, c)
		}
	}
	return counts, rows.Err()
}

// Gap is a pattern, and how many proposals show it.
type Gap struct {
	metric.Pattern
	Proposals int
}

// Gaps returns every pattern of misses, overturns and denials.
func (l *Ledger) Gaps(ctx context.Context) (gaps []Gap, err error) {
	var mark string
	var n int
	rows := l.query(ctx, `SELECT mark, count(*) FROM septet_marks WHERE chain = $1 AND mark LIKE $2 GROUP BY mark`, gapMark+"%")
	for range rows.ScanEach(&mark, &n) {
		gaps = append(gaps, Gap{Pattern: metric.ParsePattern(strings.TrimPrefix(mark, gapMark)), Proposals: n})
	}
	return gaps, rows.Err()
}

// Evidence returns the digests of the latest proposals that show a pattern.
func (l *Ledger) Evidence(ctx context.Context, pattern metric.Pattern, limit int) ([]string, error) {
	const query = `SELECT proposal FROM septet_marks WHERE chain = $1 AND mark = $2 ORDER BY seq DESC LIMIT $3`
	return database.Column[string](l.query(ctx, query, gapMark+pattern.String(), limit))
}
