package ledger

import (
	"context"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/project/database"
)

// Totals say how many proposals are in each state.
type Totals map[gate.State]int

// Of sums some states, or with none, all.
func (t Totals) Of(states ...gate.State) (sum int) {
	for state, n := range t {
		if len(states) == 0 || slices.Contains(states, state) {
			sum += n
		}
	}
	return sum
}

// Count counts the proposals that a filter chooses, whatever its states, its limit and its Before.
func (l *Ledger) Count(ctx context.Context, f Filter) (Totals, error) {
	f.States, f.Limit, f.Before = nil, 0, 0
	totals := Totals{}
	if f.Words != "" { // titles are compressed, so the database cannot search them
		list, err := l.List(ctx, f)
		for _, s := range list {
			totals[s.State]++
		}
		return totals, err
	}
	least := undecided
	if f.Overdue {
		least = overdue
	} else if f.Superseded {
		least = superseded
	}
	args := database.Args{l.chain, least}
	query := `SELECT p.state, count(*) FROM septet_proposals p WHERE p.chain = $1 AND p.standing >= $2` + f.conditions("", &args)
	var state gate.State
	var n int
	rows := l.db.Select(ctx, l.db, query+` GROUP BY p.state`, args...)
	for range rows.ScanEach(&state, &n) {
		totals[state] = n
	}
	return totals, rows.Err()
}

// Backlog is what waits for someone in one repository.
type Backlog struct{ Overdue, Ready, Stopped int }

// Backlogs returns the Backlog of each of some repositories in the ledger's database.
func (l *Ledger) Backlogs(ctx context.Context, repositories []string) (map[string]Backlog, error) {
	backlogs := map[string]Backlog{}
	if len(repositories) == 0 {
		return backlogs, nil
	}
	args := database.Args{undecided, overdue}
	var chains []string
	for _, name := range repositories {
		chains = append(chains, args.Bind(name))
	}
	query := `SELECT chain, standing, state, count(*) FROM septet_proposals
		WHERE chain IN (` + strings.Join(chains, ", ") + `) AND standing IN ($1, $2) GROUP BY standing, chain, state`
	var chain string
	var state gate.State
	var standing, n int
	rows := l.db.Select(ctx, l.db, query, args...)
	for range rows.ScanEach(&chain, &standing, &state, &n) {
		backlog := backlogs[chain]
		switch {
		case standing == overdue:
			backlog.Overdue += n
		case state == gate.AwaitingApproval:
			backlog.Ready += n
		default:
			backlog.Stopped += n
		}
		backlogs[chain] = backlog
	}
	return backlogs, rows.Err()
}
