// Package roster keeps who is who on a team's server: its repositories and their settings, its people and their roles,
// and the tokens and sessions that stand for people and programs.
//
// A request becomes a Caller through ByToken, BySession or ByAddress, and Grants.Allow says what that caller may do.
package roster

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project/database"
)

// Roster is safe for concurrent use, also by other processes. Nothing is cached, so a revocation holds at once.
type Roster struct{ db *database.DB }

// migrations lead from one version of the schema to the next. A released migration never changes.
var migrations = []string{`
CREATE TABLE septet_repositories (name TEXT PRIMARY KEY, settings TEXT NOT NULL);
CREATE TABLE septet_people (email TEXT PRIMARY KEY, member TEXT NOT NULL);
CREATE TABLE septet_tokens (id TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, token TEXT NOT NULL, revoked BIGINT NOT NULL);
CREATE TABLE septet_sessions (hash TEXT PRIMARY KEY, email TEXT NOT NULL, token TEXT NOT NULL, expires BIGINT NOT NULL)`,
}

const schemaTable = "septet_roster_schema"

// Open creates or migrates the roster's tables if need be.
func Open(ctx context.Context, db *database.DB) (*Roster, error) {
	db.KeepPrivate() // the database now holds webhooks' secrets, and a team's conversations
	return &Roster{db: db}, db.Migrate(ctx, schemaTable, migrations)
}

// HasTokens reports whether a database has ever had a token. It creates no tables.
func HasTokens(ctx context.Context, db *database.DB) (bool, error) {
	version, err := db.Version(ctx, db, schemaTable)
	if err != nil || version == 0 {
		return false, db.Explain(err)
	}
	return db.Select(ctx, db, `SELECT 1 FROM septet_tokens LIMIT 1`).ScanOne(new(int))
}

func (r *Roster) exec(ctx context.Context, statement string, args ...any) error {
	_, err := r.db.ExecContext(ctx, statement, args...)
	return r.db.Explain(err)
}

// isName reports whether something can name a repository, a person, a role or a token.
func isName(name string) bool {
	isForbidden := func(r rune) bool { return unicode.IsSpace(r) || !text.IsVisible(r) }
	return name != "" && len(name) <= 200 && utf8.ValidString(name) && !strings.ContainsFunc(name, isForbidden)
}

// Address checks an e-mail address, and returns it in the form in which addresses are compared.
func Address(given string) (string, error) {
	address := strings.ToLower(strings.TrimSpace(given))
	user, host, _ := strings.Cut(address, "@")
	if user == "" || host == "" || !isName(address) {
		return "", invalid(fmt.Sprintf("%q is not an e-mail address", text.Clip(given, 80)), "write one such as ada@example.com")
	}
	return address, nil
}

// invalid returns the error for a setting that is refused.
func invalid(cause, hint string) error { return problem.New(cause, hint) }

// toJSON encodes one of this package's types, which cannot fail.
func toJSON(value any) string {
	content, _ := json.Marshal(value)
	return string(content)
}

// sortedSet returns the distinct values in order.
func sortedSet[T cmp.Ordered](values []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}
