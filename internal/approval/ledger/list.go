package ledger

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/project/database"
)

// Summary is a proposal as a list shows it.
type Summary struct {
	ID      string       `json:"id"`
	Digest  string       `json:"digest"`
	Title   string       `json:"title"`
	State   gate.State   `json:"state"`
	Verdict gate.Verdict `json:"verdict"`
	Stage   string       `json:"stage,omitempty"`
	Authors []string     `json:"authors"`
	Updated time.Time    `json:"updated"`
	// Overdue is when the proposal's open post-hoc review began.
	Overdue    time.Time `json:"post_hoc_overdue_since,omitzero"`
	Superseded bool      `json:"superseded,omitempty"`
	Security   bool      `json:"security_event,omitempty"`
	// Obstacle says why an approved proposal no longer passes. List leaves it for the caller to fill in.
	Obstacle string `json:"obstacle,omitempty"`

	// Seq is the number of the proposal's latest entry.
	Seq int64 `json:"-"`
}

// Filter chooses proposals. The zero Filter chooses all but the superseded.
type Filter struct {
	States []gate.State
	Line   string
	// Superseded adds the superseded proposals.
	Superseded bool
	// Overdue chooses those with an open post-hoc review, and Security those with a security event.
	Overdue  bool
	Security bool
	// NoSecurity chooses those without a security event.
	NoSecurity bool
	// UnderWay chooses rollouts that have not reached the last stage.
	UnderWay bool
	// Lapsed chooses those that may have an Obstacle.
	Lapsed bool
	// By and NotBy are the address of someone who must, or must not, be an author.
	By, NotBy string
	// Author is part of an author's address. Words must each be in the title or an address, or start the id. Case does not matter.
	Author, Words string
	// ByTime leaves those with an overdue post-hoc review in their place among the rest.
	ByTime bool
	// Before is the Seq at which an earlier list ended.
	Before int64
	Limit  int

	// digests are the only ones to choose from, if there are any.
	digests []string
}

// Summaries returns the proposals that have some digests, in the same order.
func (l *Ledger) Summaries(ctx context.Context, digests []string) ([]Summary, error) {
	if len(digests) == 0 {
		return nil, nil
	}
	list, err := l.List(ctx, Filter{Superseded: true, digests: digests})
	slices.SortFunc(list, func(a, b Summary) int { return slices.Index(digests, a.Digest) - slices.Index(digests, b.Digest) })
	return list, err
}

// has reports whether each of some words, in lower case, is found in the summary.
func (s Summary) has(words []string) bool {
	if len(words) == 0 {
		return true
	}
	searched := strings.ToLower(s.Title) + " " + strings.Join(s.Authors, " ")
	return !slices.ContainsFunc(words, func(word string) bool {
		isID := len(word) >= shortestID && strings.HasPrefix(s.Digest, word)
		return !isID && !strings.Contains(searched, word)
	})
}

// shortestID is how many characters of an id a search needs.
const shortestID = 4

// List returns the proposals that a filter chooses, latest first.
// Those with an overdue post-hoc review come before the rest, and are all returned whatever the limit.
func (l *Ledger) List(ctx context.Context, f Filter) ([]Summary, error) {
	urgent, err := l.listStandings(ctx, f, overdue)
	if err != nil || f.Overdue {
		return urgent, err
	}
	standings := []int{decided, undecided}
	if f.Superseded {
		standings = append(standings, superseded)
	}
	rest, err := l.listStandings(ctx, f, standings...)
	if f.ByTime {
		urgent, rest = nil, slices.SortedFunc(slices.Values(slices.Concat(urgent, rest)), latestFirst)
	}
	if f.Limit > 0 {
		room := max(0, f.Limit-len(urgent))
		rest = rest[:min(len(rest), room)]
	}
	return append(urgent, rest...), err
}

// listStandings runs one query for each standing and state, since such a query can follow an index and stop at the limit.
func (l *Ledger) listStandings(ctx context.Context, f Filter, standings ...int) ([]Summary, error) {
	states := slices.Compact(slices.Sorted(slices.Values(f.States)))
	if len(states) == 0 {
		states = []gate.State{""}
	}
	list := []Summary{}
	for _, standing := range standings {
		for _, state := range states {
			more, err := l.summaries(ctx, f, standing, state)
			if err != nil {
				return nil, err
			}
			list = append(list, more...)
		}
	}
	slices.SortFunc(list, latestFirst)
	return list, nil
}

func latestFirst(a, b Summary) int { return cmp.Compare(b.Seq, a.Seq) }

func (l *Ledger) summaries(ctx context.Context, f Filter, standing int, state gate.State) (list []Summary, err error) {
	args := database.Args{l.chain, standing}
	query := `SELECT p.proposal, p.seq, p.state, p.verdict, p.stage, p.authors, p.updated, p.overdue, p.title,
		(SELECT packed FROM septet_texts t WHERE t.chain = $1 AND t.owner = p.proposal AND t.hash = p.title),
		EXISTS (SELECT 1 FROM septet_marks m WHERE m.chain = $1 AND m.mark = '` + securityMark + `' AND m.proposal = p.proposal)
		FROM septet_proposals p WHERE p.chain = $1 AND p.standing = $2` + f.conditions(state, &args)
	if f.isNarrow() {
		query += " ORDER BY p.seq + 0 DESC"
	} else {
		query += " ORDER BY p.seq DESC"
	}
	words := strings.Fields(strings.ToLower(f.Words))
	if f.Limit > 0 && standing != overdue && len(words) == 0 {
		query += fmt.Sprint(" LIMIT ", f.Limit)
	}
	s := Summary{Superseded: standing == superseded}
	var authors, updated, since, titleHash string
	var packed []byte
	rows := l.db.Select(ctx, l.db, query, args...)
	columns := []any{&s.Digest, &s.Seq, &s.State, &s.Verdict, &s.Stage, &authors, &updated, &since, &titleHash, &packed, &s.Security}
	for range rows.ScanEach(columns...) {
		title, _ := unpack(packed, titleHash) // an erased title is blank
		s.ID = gate.Short(s.Digest)
		s.Title = string(title)
		s.Authors = strings.Fields(authors)
		s.Updated, _ = time.Parse(time.RFC3339, updated)
		s.Overdue, _ = time.Parse(time.RFC3339, since) // "" gives the zero time
		if s.has(words) {
			list = append(list, s)
		}
		if f.Limit > 0 && len(list) == f.Limit && standing != overdue {
			break
		}
	}
	return list, rows.Err()
}

// isNarrow reports whether the index on line or on digest serves the filter best.
// The state and the order are then written as expressions, which keep the database from choosing another.
func (f Filter) isNarrow() bool { return f.Line != "" || len(f.digests) > 0 }

// conditions returns the filter as SQL: further conditions on the proposal p. An empty state means any.
func (f Filter) conditions(state gate.State, args *database.Args) string {
	hasMark := func(mark string) string {
		return "p.proposal IN (SELECT proposal FROM septet_marks WHERE chain = $1 AND mark = '" + mark + "')"
	}
	// Taking some text out of the authors changes them only if they hold it.
	authorsHold := func(part string) string {
		return "replace(' ' || p.authors || ' ', " + args.Bind(part) + ", '') <> ' ' || p.authors || ' '"
	}
	hasAuthor := func(address string) string { return authorsHold(" " + address + " ") }
	where, stateColumn := "", "p.state"
	if f.isNarrow() {
		stateColumn = "p.state || ''"
	}
	if f.Line != "" {
		where += " AND p.line = " + args.Bind(f.Line)
	}
	if len(f.digests) > 0 {
		var bound []string
		for _, digest := range f.digests {
			bound = append(bound, args.Bind(digest))
		}
		where += " AND p.proposal IN (" + strings.Join(bound, ", ") + ")"
	}
	if author := strings.ToLower(strings.TrimSpace(f.Author)); strings.Index(author, "@") > 0 && strings.Contains(author, ".") {
		where += " AND " + authorsHold(" "+author) // so that ann@example.com does not find joann@example.com
	} else if author != "" {
		where += " AND " + authorsHold(author)
	}
	if f.NoSecurity {
		where += " AND NOT " + hasMark(securityMark)
	}
	if state != "" {
		where += " AND " + stateColumn + " = " + args.Bind(string(state))
	}
	if f.By != "" {
		where += " AND " + hasAuthor(f.By)
	}
	if f.NotBy != "" {
		where += " AND NOT " + hasAuthor(f.NotBy)
	}
	if f.Before > 0 {
		where += " AND p.seq < " + args.Bind(f.Before)
	}
	if f.Security {
		where += " AND " + hasMark(securityMark)
	}
	if f.Lapsed { // the verdict counts too, since ledgers from earlier versions have no such mark
		where += " AND (p.verdict <> 'ready' OR " + hasMark(lapseMark) + ")"
	}
	if f.UnderWay {
		where += " AND p.stage NOT IN ('', " + args.Bind(gate.Stages[len(gate.Stages)-1]) + ")"
	}
	return where
}
