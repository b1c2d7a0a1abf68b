package ledger

import (
	"context"

	"github.com/septet/septet/internal/project/database"
)

// Answer returns a reader's recorded answer to the question with this key, or nil.
func (l *Ledger) Answer(ctx context.Context, key string) ([]byte, error) {
	const query = `SELECT hash, packed FROM septet_answers WHERE chain = $1 AND question = $2 LIMIT 1`
	var hash string
	var packed []byte
	found, err := l.query(ctx, query, key).ScanOne(&hash, &packed)
	if err != nil || !found {
		return nil, err
	}
	content, err := unpack(packed, hash)
	return content, l.db.Explain(err)
}

// KeepAnswer records an answer and returns the one that counts: if two runs ask at once, the first to be recorded.
// Answers quote what was read, so each is kept for an owner (a proposal or a scope) and lasts until all its owners are erased.
func (l *Ledger) KeepAnswer(ctx context.Context, key, owner string, content []byte) ([]byte, error) {
	err := l.write(ctx, func(w *writer) error {
		first, err := w.Answer(ctx, key)
		if err != nil {
			return err
		}
		if first != nil {
			content = first
		}
		const insert = `INSERT INTO septet_answers VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`
		return w.exec(insert, key, owner, hashOf(content), database.Pack(content))
	})
	return content, err
}

// AnswersUnder returns the answers whose keys start with a prefix, in the order of the keys.
func (l *Ledger) AnswersUnder(ctx context.Context, prefix string) (all [][]byte, err error) {
	const query = `SELECT hash, packed FROM septet_answers WHERE chain = $1 AND substr(question, 1, $2) = $3 ORDER BY question`
	var hash string
	var packed []byte
	rows := l.query(ctx, query, len(prefix), prefix)
	for range rows.ScanEach(&hash, &packed) {
		content, err := unpack(packed, hash)
		if err != nil {
			return nil, l.db.Explain(err)
		}
		all = append(all, content)
	}
	return all, rows.Err()
}

// EvalsOwner is the owner of the replies in evals that ran outside a review.
const EvalsOwner = "evals"

// ScopeOwner is the owner of the answers about a scope's conversations. The scope is as it is shown, masked.
func ScopeOwner(scope string) string { return "scope " + scope }

// EraseAnswers deletes for good the answers that are kept for some owners. They are no part of the chain.
func (l *Ledger) EraseAnswers(ctx context.Context, owners ...string) error {
	return l.write(ctx, func(w *writer) error {
		for _, owner := range owners {
			const erase = `DELETE FROM septet_answers WHERE chain = $1 AND owner = $2 RETURNING hash`
			deleted, err := database.Column[string](w.query(ctx, erase, owner))
			if err != nil {
				return err
			}
			w.erased = w.erased || len(deleted) > 0
		}
		return nil
	})
}
