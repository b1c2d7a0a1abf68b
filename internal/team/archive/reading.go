package archive

import (
	"context"

	"github.com/septet/septet/internal/project/database"
)

// NoteRead records that a person has opened a conversation.
func (a *Archive) NoteRead(ctx context.Context, key Key, person string) error {
	const insert = `INSERT INTO septet_readings SELECT repository, id, $3 FROM septet_conversations WHERE repository = $1 AND id = $2
		ON CONFLICT DO NOTHING`
	return a.exec(ctx, insert, int64(key), storable(person))
}

// ReadBy returns those of some conversations that a person has opened.
func (a *Archive) ReadBy(ctx context.Context, person string, keys []Key) ([]Key, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	query := `SELECT id FROM septet_readings WHERE repository = $1 AND person = $2 AND id IN ` + sqlList(keys)
	return database.Column[Key](a.query(ctx, query, storable(person)))
}
