package archive

import (
	"cmp"
	"context"
	"time"
)

// Tally counts one rule's findings on one UTC day. The tally of the empty rule counts all findings, and the agent's turns too.
// Conversations that have no times are counted on the zero day, which no chart shows.
type Tally struct {
	Day           time.Time `json:"day"`
	Rule          string    `json:"rule"`
	Conversations int       `json:"conversations"`
	Findings      int       `json:"findings"`
	Turns         int       `json:"turns"`
}

// Tallies returns all the tallies, oldest first.
func (a *Archive) Tallies(ctx context.Context) (tallies []Tally, err error) {
	var t Tally
	var day int64
	rows := a.query(ctx, `SELECT day, rule, conversations, findings, turns FROM septet_tallies
		WHERE repository = $1 AND conversations > 0 ORDER BY day, rule`)
	for range rows.ScanEach(&day, &t.Rule, &t.Conversations, &t.Findings, &t.Turns) {
		t.Day = time.Unix(day, 0).UTC()
		tallies = append(tallies, t)
	}
	return tallies, rows.Err()
}

// count adds a conversation to a day's tallies if sign is 1, and takes it off them if sign is -1.
func (w *Writer) count(e *Entry, day time.Time, sign int) {
	for rule, findings := range e.findingsByRule() {
		key := Tally{Day: day.UTC().Truncate(24 * time.Hour), Rule: rule}
		t := cmp.Or(w.tallies[key], key)
		t.Conversations += sign
		t.Findings += sign * findings
		if rule == "" {
			t.Turns += sign * e.AgentTurns
		}
		w.tallies[key] = t
	}
}

func (w *Writer) writeTallies() error {
	var rows [][]any
	for _, t := range w.tallies {
		rows = append(rows, []any{w.repository, t.Day.Unix(), t.Rule, t.Conversations, t.Findings, t.Turns})
	}
	return w.insert("septet_tallies", rows, `ON CONFLICT (repository, day, rule) DO UPDATE SET
		conversations = septet_tallies.conversations + excluded.conversations,
		findings = septet_tallies.findings + excluded.findings,
		turns = septet_tallies.turns + excluded.turns`)
}

// CountUnread counts the conversations of some days that could not be judged.
func (a *Archive) CountUnread(ctx context.Context, days Days) (count int, err error) {
	const query = `SELECT coalesce(sum(conversations), 0) FROM septet_tallies WHERE repository = $1 AND rule = $2 AND `
	_, err = a.query(ctx, query+days.condition(), Unread).ScanOne(&count)
	return count, err
}
