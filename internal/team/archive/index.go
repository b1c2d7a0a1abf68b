package archive

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/phrase"
	"github.com/septet/septet/internal/conversations/rules"
)

// addSearch is the migration that adds the index of words, and lists what is stored already for upgrade to index.
// A passage repeats the columns that filters read, so that a search needs no join.
// On PostgreSQL its words stay in the row, unpacked, since a phrase is checked against them.
const addSearch = `
CREATE TABLE septet_passages (
	repository {ID} NOT NULL, id BIGINT NOT NULL, page INTEGER NOT NULL,
	score BIGINT NOT NULL, scope {ID} NOT NULL, rules TEXT NOT NULL, began BIGINT NOT NULL, ended BIGINT NOT NULL,
	{SQLITE} number INTEGER PRIMARY KEY);
	{POSTGRES} words TSVECTOR NOT NULL) WITH (toast_tuple_target = 8160);
CREATE INDEX septet_passages_by_id ON septet_passages (id);
{SQLITE} CREATE VIRTUAL TABLE septet_words USING fts5(words, content = '', contentless_delete = 1, tokenize = 'ascii');
{POSTGRES} CREATE INDEX septet_passages_by_word ON septet_passages USING gin (words);
CREATE TABLE septet_readings (
	repository {ID} NOT NULL, id BIGINT NOT NULL, person {ID} NOT NULL, PRIMARY KEY (repository, id, person)){COMPACT};
INSERT INTO septet_outdated SELECT repository, 2, id FROM septet_conversations c
	WHERE NOT EXISTS (SELECT 1 FROM septet_outdated o WHERE o.repository = c.repository AND o.traced = 0 AND o.id = c.id)`

// passage is one row of the index: the words of a page, or of a part of one, each followed by a space.
type passage struct {
	page  int
	words string
}

const (
	// LongestPhrase is the most words that can be searched for. A page's passages overlap by as many.
	LongestPhrase = 50
	// PostgreSQL keeps 255 places of a word, and none past 16,383. These limits leave room for a conversation's names.
	passageRepeats = 220
	passageWords   = 15_000
	// gap follows each message, so that no phrase runs from one into the next. No search has it as a word.
	gap = "¶"
)

// Searchable returns a line's text as it is indexed, and as a match is shown.
func Searchable(line rules.Line) string {
	if line.Tool != "" {
		return line.Tool + " " + phrase.Plain(line.Text)
	}
	return phrase.Plain(line.Text)
}

// passagesOf divides the words of a page into passages. There is at least one.
func passagesOf(number int, lines []rules.Line) (passages []passage) {
	var words []string
	for _, line := range JoinLongLines(lines) {
		for _, word := range phrase.Words(Searchable(line)) {
			words = append(words, word)
		}
		words = append(words, gap)
	}
	for {
		end := passageLength(words)
		passages = append(passages, passage{number, strings.Join(words[:end], " ") + " "})
		if end == len(words) {
			return passages
		}
		words = words[end-LongestPhrase:]
	}
}

// passageLength returns how many words fit in one passage.
func passageLength(words []string) int {
	if len(words) <= passageRepeats {
		return len(words)
	}
	repeats := make(map[string]int, passageRepeats)
	for i, word := range words {
		repeats[word]++
		if repeats[word] > passageRepeats || i == passageWords {
			return i
		}
	}
	return len(words)
}

// names returns what a conversation is found by, besides its text.
func (e *Entry) names() []string {
	names := []string{e.ID, e.Scope}
	for _, field := range slices.Sorted(maps.Keys(e.Fields)) {
		names = append(names, e.Fields[field])
	}
	return names
}

// indexBatch is how many records to index at once. Their words are copied several times on the way to the database.
const indexBatch = 64

// index adds the records' passages to the index.
func (w *Writer) index(records []*Record) error {
	var rows [][]any
	var texts []string
	for _, r := range records {
		p := r.wholePeriod()
		scope, broken := storable(r.Scope), r.ruleColumn()
		for i, one := range r.passages {
			if i == 0 {
				for _, name := range r.names() {
					one.words += gap + " " + strings.Join(phrase.Parse(name), " ") + " "
				}
			}
			rows = append(rows, []any{w.repository, int64(r.Key), one.page, r.points(), scope, broken, p.began, p.ended})
			texts = append(texts, one.words)
		}
	}
	if w.db.Postgres {
		for i := range rows {
			rows[i] = append(rows[i], withPositions(texts[i]))
		}
		return w.insert("septet_passages", rows, "")
	}
	last, err := w.lastPassage(w.ctx)
	if err != nil {
		return err
	}
	var words [][]any
	for i := range rows {
		rows[i] = append(rows[i], last+1+i)
		words = append(words, []any{last + 1 + i, texts[i]})
	}
	if err := w.insert("septet_passages", rows, ""); err != nil {
		return err
	}
	return w.insert("septet_words (rowid, words)", words, "")
}

// lastPassage returns the highest number of a passage in a SQLite file, in any repository.
func (a *Archive) lastPassage(ctx context.Context) (number int, err error) {
	_, err = a.db.Select(ctx, a.querier, `SELECT coalesce(max(number), 0) FROM septet_passages`).ScanOne(&number)
	return number, err
}

// withPositions writes words as a tsvector. That bypasses PostgreSQL's parser, whose idea of a word depends on its locale.
func withPositions(words string) string {
	vector := make([]byte, 0, 2*len(words))
	var position int64
	for word := range strings.FieldsSeq(words) {
		position++
		if word != gap {
			vector = append(append(vector, word...), ':')
			vector = append(strconv.AppendInt(vector, position, 10), ' ')
		}
	}
	return string(vector)
}

// unindex takes conversations out of the index.
func (w *Writer) unindex(keys []Key) error {
	if !w.db.Postgres && len(keys) > 0 {
		const statement = `DELETE FROM septet_words WHERE rowid IN (SELECT number FROM septet_passages WHERE repository = $1 AND id IN `
		if err := w.exec(w.ctx, statement+sqlList(keys)+`)`); err != nil {
			return err
		}
	}
	return w.deleteRows("septet_passages", "id", keys)
}

// indexStored indexes a conversation that was stored before there was an index.
func (w *Writer) indexStored(key Key) error {
	r := &Record{}
	pages := 0
	add := func(e *Entry, page *Page) {
		pages++
		r.Entry = *e
		r.passages = append(r.passages, passagesOf(pages, page.Lines)...)
	}
	if err := w.eachPage(w.ctx, add, `id = $2 ORDER BY page`, int64(key)); err != nil {
		return err
	}
	rows := w.query(w.ctx, `SELECT began, ended FROM septet_conversations WHERE repository = $1 AND id = $2`, int64(key))
	if _, err := rows.ScanOne(&r.period.began, &r.period.ended); err != nil {
		return err
	}
	return w.index([]*Record{r})
}

// Scrub takes all that was deleted out of a SQLite file. Its index only marks a deletion, and keeps the words until it is merged.
func (a *Archive) Scrub(ctx context.Context) error {
	if a.db.Postgres {
		return nil
	}
	_, err := a.db.ExecContext(ctx, `INSERT INTO septet_words (septet_words) VALUES ('optimize')`)
	return cmp.Or(a.db.Scrub(ctx), a.db.Explain(err))
}
