package archive

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/trend"
)

// addSums is the migration for problems. septet_sums has the trend.Sums of each UTC day: those of all its conversations
// under the empty field, and those of each value of each field that names a version. septet_summed has what each conversation
// added to them, so that it can be taken out again. septet_examples has one finding for each problem of each conversation.
const addSums = `
CREATE TABLE septet_sums (
	repository {ID} NOT NULL, day BIGINT NOT NULL, field {ID} NOT NULL, value {ID} NOT NULL,
	conversations BIGINT NOT NULL, sums {BYTES} NOT NULL, PRIMARY KEY (repository, day, field, value));
CREATE INDEX septet_sums_by_field ON septet_sums (repository, field, day, conversations);
CREATE TABLE septet_summed (
	repository {ID} NOT NULL, id BIGINT NOT NULL, fields TEXT NOT NULL, sums {BYTES} NOT NULL, PRIMARY KEY (repository, id));
CREATE TABLE septet_examples (
	repository {ID} NOT NULL, problem BIGINT NOT NULL, severity INTEGER NOT NULL, at BIGINT NOT NULL, id BIGINT NOT NULL,
	example TEXT NOT NULL, PRIMARY KEY (repository, problem, severity, at, id))`

// These bound what is kept of one day. What comes after is left out.
const (
	maxNames  = 2000 // of problems, and of kinds of chance
	maxFields = 12
	maxValues = 30 // of one field
)

const secondsInADay = 24 * 60 * 60

// dayOf returns the start of a time's UTC day. Conversations with no times are on the zero day.
func dayOf(at time.Time) int64 { return at.UTC().Truncate(24 * time.Hour).Unix() }

var versionWords = text.SetOf(`version model commit sha revision release build deployment variant experiment branch tag environment env`)

// namesAVersion reports whether conversations are added up by a field.
func namesAVersion(field string) bool {
	words := strings.FieldsFunc(text.Snake(field), func(r rune) bool { return r == '_' || r == '.' })
	return slices.ContainsFunc(words, func(word string) bool { return versionWords[word] })
}

// version is a field with one of its values. The zero version stands for all conversations.
type version struct{ field, value string }

// daySums are one day's rows of septet_sums, while a Writer changes them.
type daySums struct {
	stored  map[version][]byte
	changed map[version]trend.Sums
	// values counts those of each field.
	values map[string]int
	// inDoubt are the problems that have lost their first or last conversation of the day.
	inDoubt text.Set
}

// maxOpenDays bounds a Writer's memory, when its conversations are spread over a long time.
const maxOpenDays = 64

func (w *Writer) openDay(day int64) (*daySums, error) {
	if w.days[day] != nil {
		return w.days[day], nil
	}
	if len(w.days) == maxOpenDays {
		if err := w.writeSums(); err != nil {
			return nil, err
		}
	}
	d := &daySums{stored: map[version][]byte{}, changed: map[version]trend.Sums{}, values: map[string]int{}, inDoubt: text.Set{}}
	var v version
	var encoded []byte
	rows := w.query(w.ctx, `SELECT field, value, sums FROM septet_sums WHERE repository = $1 AND day = $2`, day)
	for range rows.ScanEach(&v.field, &v.value, &encoded) {
		d.stored[v] = encoded
		d.values[v.field]++
	}
	w.days[day] = d
	if rows.Err() != nil {
		return nil, rows.Err()
	}
	return d, d.open(version{})
}

// open puts a version's sums among the changed ones.
func (d *daySums) open(v version) error {
	if d.changed[v].Group != nil {
		return nil
	}
	d.changed[v] = trend.NewSums()
	if d.stored[v] == nil {
		d.values[v.field]++
		return nil
	}
	return d.changed[v].Apply(d.stored[v], 1)
}

func (d *daySums) hasRoomFor(v version) bool {
	isKnown := d.stored[v] != nil || d.changed[v].Group != nil
	return isKnown || d.values[v.field] < maxValues && (d.values[v.field] > 0 || len(d.values) <= maxFields)
}

// apply adds a conversation's sums to those of the day and of its versions, or with a sign of -1 takes them out.
func (d *daySums) apply(versions []version, encoded []byte, sign int) error {
	for _, v := range append(versions, version{}) {
		if err := d.open(v); err != nil {
			return err
		}
		if err := d.changed[v].Apply(encoded, sign); err != nil {
			return err
		}
	}
	return nil
}

// writeSums stores the days that are open, and closes them.
func (w *Writer) writeSums() error {
	if err := w.writeExamples(); err != nil {
		return err
	}
	var kept, emptied [][]any
	for day, d := range w.days {
		if err := w.correctTimes(day, d); err != nil {
			return err
		}
		for v, sums := range d.changed {
			row := []any{w.repository, day, v.field, v.value}
			if sums.Conversations() == 0 {
				emptied = append(emptied, row)
			} else {
				kept = append(kept, append(row, sums.Conversations(), sums.Encode()))
			}
		}
	}
	clear(w.days)
	const remove = `DELETE FROM septet_sums WHERE repository = $1 AND day = $2 AND field = $3 AND value = $4`
	if err := w.db.Repeat(w.ctx, w.tx, remove, emptied); err != nil {
		return err
	}
	return w.insert("septet_sums", kept,
		`ON CONFLICT (repository, day, field, value) DO UPDATE SET conversations = excluded.conversations, sums = excluded.sums`)
}

// correctTimes finds when the problems in doubt were first and last seen on a day.
// Otherwise a finding that a revision took back would make a fixed problem seem to have returned.
func (w *Writer) correctTimes(day int64, d *daySums) error {
	const query = `SELECT coalesce(min(at), 0), coalesce(max(at), 0) FROM septet_examples
		WHERE repository = $1 AND problem = $2 AND severity IN (0, 1, 2, 3) AND at >= $3 AND at < $4`
	for id := range d.inDoubt {
		if d.changed[version{}].Hits[id].Count == 0 {
			continue
		}
		var first, last int64
		if _, err := w.query(w.ctx, query, problemKey(id), day, day+secondsInADay).ScanOne(&first, &last); err != nil {
			return err
		}
		for _, sums := range d.changed {
			if hits, ok := sums.Hits[id]; ok {
				hits.First = time.Unix(max(first, hits.First.Unix()), 0).UTC()
				hits.Last = time.Unix(min(last, hits.Last.Unix()), 0).UTC()
				sums.Hits[id] = hits
			}
		}
	}
	return nil
}

// problemKey returns a problem's id, which is hexadecimal, as a number.
func problemKey(id string) int64 {
	key, _ := strconv.ParseInt(id, 16, 64) // trend.IDOf made it
	return key
}
