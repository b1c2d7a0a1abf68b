package ledger

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/project/database"
)

// lastReady holds, for each ledger and repository, what Ready last returned, by the hash of each proposal's latest entry.
// A busy queue has thousands, and reading them all again would take most of a second.
var lastReady sync.Map

// Ready returns the proposals that wait for an approval and have no security event, the latest first. Callers must not change them.
func (l *Ledger) Ready(ctx context.Context) ([]*gate.Proposal, error) {
	type row struct{ digest, hash string }
	args := database.Args{l.chain, undecided}
	query := `SELECT p.proposal, (SELECT hash FROM septet_entries e WHERE e.chain = $1 AND e.seq = p.seq)
		FROM septet_proposals p WHERE p.chain = $1 AND p.standing = $2` +
		Filter{NoSecurity: true}.conditions(gate.AwaitingApproval, &args) + ` ORDER BY p.seq DESC`
	rows, err := database.Collect(l.db.Select(ctx, l.querier, query, args...), func(r *row) []any { return []any{&r.digest, &r.hash} })
	if err != nil {
		return nil, err
	}
	key := [2]string{l.Name, l.chain}
	stored, _ := lastReady.Load(key)
	known, _ := stored.(map[string]*gate.Proposal)
	fresh := map[string]*gate.Proposal{}
	for _, r := range rows {
		if known[r.hash] == nil {
			fresh[r.digest] = &gate.Proposal{Digest: r.digest}
		}
	}
	if err := l.applyAll(ctx, fresh); err != nil {
		return nil, err
	}
	ready := make([]*gate.Proposal, len(rows))
	byHash := make(map[string]*gate.Proposal, len(rows))
	for i, r := range rows {
		ready[i] = cmp.Or(known[r.hash], fresh[r.digest])
		byHash[r.hash] = ready[i]
	}
	lastReady.Store(key, byHash)
	return ready, nil
}

// applyAll gives empty proposals their entries, with one query for many.
func (l *Ledger) applyAll(ctx context.Context, byDigest map[string]*gate.Proposal) error {
	const perQuery = 500
	for digests := range slices.Chunk(slices.Collect(maps.Keys(byDigest)), perQuery) {
		args := database.Args{l.chain}
		var bound []string
		for _, digest := range digests {
			bound = append(bound, args.Bind(digest))
		}
		query := `SELECT proposal, seq, prev, hash, body FROM septet_entries
			WHERE chain = $1 AND proposal IN (` + strings.Join(bound, ", ") + `) ORDER BY proposal, seq`
		var digest string
		var e entry
		rows := l.db.Select(ctx, l.querier, query, args...)
		for range rows.ScanEach(&digest, &e.Seq, &e.Prev, &e.Hash, (*[]byte)(&e.Body)) {
			if err := l.apply(byDigest[digest], e); err != nil {
				return err
			}
		}
		if err := rows.Err(); err != nil {
			return err
		}
	}
	return nil
}
