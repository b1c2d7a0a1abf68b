package archive

import (
	"context"
	"encoding/json"
	"strings"
)

// EachEndingIn visits the entries that have a value which ends in some text, as their id or the name of their file may.
// It reads every entry of the repository, so it is for a link that a person follows, and not for a list.
func (a *Archive) EachEndingIn(ctx context.Context, ending string, visit func(*Entry)) error {
	quoted, _ := json.Marshal(ending) // a string always encodes
	const query = `SELECT entry FROM septet_conversations WHERE repository = $1 AND replace(entry, $2, '') <> entry`
	var encoded []byte
	rows := a.query(ctx, query, strings.TrimPrefix(string(quoted), `"`))
	for range rows.ScanEach(&encoded) {
		var entry Entry
		if err := json.Unmarshal(encoded, &entry); err != nil {
			return a.db.Explain(err)
		}
		visit(&entry)
	}
	return rows.Err()
}
