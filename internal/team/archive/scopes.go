package archive

import (
	"context"
	"unicode/utf8"

	"github.com/septet/septet/internal/project/database"
)

// Scopes returns the first few scopes that start with a prefix, in the order of their bytes.
// It steps through the index from each scope to the next, however many conversations they have.
func (a *Archive) Scopes(ctx context.Context, prefix string, limit int) ([]string, error) {
	const query = `WITH RECURSIVE scopes (name, place) AS (
		SELECT (SELECT min(scope) FROM septet_conversations WHERE repository = $1 AND scope >= $2 AND scope > ''), 1
		UNION ALL
		SELECT (SELECT min(scope) FROM septet_conversations WHERE repository = $1 AND scope > name), place + 1
		FROM scopes WHERE name < $3 AND place < $4)
		SELECT name FROM scopes WHERE name < $3 ORDER BY place`
	prefix = storable(prefix)
	return database.Column[string](a.query(ctx, query, prefix, prefix+string(utf8.MaxRune), limit))
}
