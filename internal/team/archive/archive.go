// Package archive keeps scanned conversations, masked, in the order in which they need reading. It shares a database
// with the ledger but is no part of the chain, so anything in it can be replaced or removed.
//
// Archive.Write stores and removes conversations, and Archive.List and Archive.Read read them. Uploads wait in the inbox
// (inbox.go) until they are scanned. OpenTelemetry spans are kept by trace (trace.go), and traces are grouped into
// threads (thread.go), from which the caller makes conversations. Their words are indexed (index.go) for search.go.
// In every statement, $1 is the repository.
package archive

import (
	"context"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/project/database"
)

// Archive is one repository's conversations.
type Archive struct {
	db *database.DB
	// querier is db, or in a Writer its transaction.
	querier    database.Querier
	repository string
}

// Open creates or migrates the archive's tables if need be.
func Open(ctx context.Context, db *database.DB, repository string) (*Archive, error) {
	a := &Archive{db: db, querier: db, repository: repository}
	if err := db.Migrate(ctx, "septet_archive_schema", migrations); err != nil {
		return a, err
	}
	return a, a.upgrade(ctx)
}

// Of returns another repository's archive in the same database.
func (a *Archive) Of(repository string) *Archive {
	return &Archive{db: a.db, querier: a.db, repository: repository}
}

// query runs a query with the repository as $1, and args from $2 on.
func (a *Archive) query(ctx context.Context, query string, args ...any) *database.Rows {
	return a.db.Select(ctx, a.querier, query, append([]any{a.repository}, args...)...)
}

// exec is like query, for a statement that returns no rows.
func (a *Archive) exec(ctx context.Context, statement string, args ...any) error {
	_, err := a.querier.ExecContext(ctx, statement, append([]any{a.repository}, args...)...)
	return a.db.Explain(err)
}

// batchSize is the most keys that go in one statement.
const batchSize = 500

// sqlList writes keys as a list for IN. They need no placeholders, since they are numbers.
func sqlList[T ~int64](keys []T) string {
	numbers := make([]string, len(keys))
	for i, key := range keys {
		numbers[i] = strconv.FormatInt(int64(key), 10)
	}
	return "(" + strings.Join(numbers, ", ") + ")"
}

// sqlBool returns the value for an INTEGER column that holds a yes or a no.
func sqlBool(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
