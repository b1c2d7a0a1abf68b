package archive

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/trend"
	"github.com/septet/septet/internal/project/database"
)

// addToSums counts stored conversations towards their problems.
func (w *Writer) addToSums(records []*Record, now time.Time) error {
	records = slices.DeleteFunc(records, func(r *Record) bool { return r.Observation == nil })
	slices.SortFunc(records, func(a, b *Record) int { return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Key, b.Key)) })
	var summed [][]any
	for _, r := range records {
		o := *r.Observation
		if o.Time.After(now.Add(24 * time.Hour)) { // one clock that is far ahead must not become the period that is judged
			o.Time = r.At
		}
		d, err := w.openDay(dayOf(o.Time))
		if err != nil {
			return err
		}
		all := d.changed[version{}]
		o.Chances, o.Hits = within(o.Chances, all.Chances), within(o.Hits, all.Hits)
		user := cmp.Or(r.Owner, OwnerOf(cmp.Or(o.Scope, r.Scope)))
		encoded := trend.SumsOf(o, uint32(user)).Encode()
		versions, err := d.versionsOf(r.Fields)
		if err != nil {
			return err
		}
		if err := d.apply(versions, encoded, 1); err != nil {
			return err
		}
		summed = append(summed, []any{w.repository, int64(r.Key), encodeVersions(versions), encoded})
		for id, hit := range o.Hits {
			example := trend.Example{Finding: hit.Example, Key: r.Key.String(), Page: r.pageOfTurn[*cmp.Or(hit.Example.Turn, new(-1))]}
			content, _ := json.Marshal(example) // plain data always encodes
			row := []any{w.repository, problemKey(id), example.Severity.Rank(), o.Time.Unix(), int64(r.Key), string(content)}
			w.examples = append(w.examples, row)
		}
	}
	return cmp.Or(w.writeExamples(), w.insert("septet_summed", summed, ""))
}

func (w *Writer) writeExamples() error {
	rows := w.examples
	w.examples = nil
	return w.insert("septet_examples", rows, "")
}

// within returns those of a conversation's counts that its day has room for.
func within[T, U any](own map[string]T, day map[string]U) map[string]T {
	kept, room := make(map[string]T, len(own)), maxNames-len(day)
	for name, value := range own {
		_, isKnown := day[name]
		if !isKnown {
			room--
		}
		if isKnown || room >= 0 || name == rules.PerConversation {
			kept[name] = value
		}
	}
	return kept
}

// versionsOf opens the sums of those of a conversation's fields that name a version, as far as the day has room.
func (d *daySums) versionsOf(fields map[string]string) (versions []version, err error) {
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		v := version{storable(field), storable(fields[field])}
		if v.value == "" || !namesAVersion(field) || !d.hasRoomFor(v) {
			continue
		}
		if err := d.open(v); err != nil {
			return nil, err
		}
		versions = append(versions, v)
	}
	return versions, nil
}

func encodeVersions(versions []version) string {
	fields := map[string]string{}
	for _, v := range versions {
		fields[v.field] = v.value
	}
	content, _ := json.Marshal(fields) // plain data always encodes
	return string(content)
}

// summed is a row of septet_summed.
type summed struct {
	key             Key
	fields, encoded []byte
	sums            trend.Sums
}

// takeFromSums undoes addToSums, for a batch of conversations.
func (w *Writer) takeFromSums(keys []Key) error {
	if len(keys) == 0 {
		return nil
	}
	rows := w.query(w.ctx, `SELECT id, fields, sums FROM septet_summed WHERE repository = $1 AND id IN `+sqlList(keys))
	all, err := database.Collect(rows, func(s *summed) []any { return []any{&s.key, &s.fields, &s.encoded} })
	if err != nil {
		return err
	}
	var examples [][]any
	for i, s := range all {
		all[i].sums = trend.NewSums()
		if err := all[i].sums.Apply(s.encoded, 1); err != nil {
			return err
		}
		for id, reach := range all[i].sums.Reach {
			examples = append(examples, []any{w.repository, problemKey(id), reach.Gravest(), all[i].sums.First.Unix(), int64(s.key)})
		}
	}
	const remove = `DELETE FROM septet_examples WHERE repository = $1 AND problem = $2 AND severity = $3 AND at = $4 AND id = $5`
	if err := w.db.Repeat(w.ctx, w.tx, remove, examples); err != nil {
		return err
	}
	slices.SortFunc(all, func(a, b summed) int { return a.sums.First.Compare(b.sums.First) })
	for _, s := range all {
		if err := w.takeFromDay(s); err != nil {
			return err
		}
	}
	return w.deleteRows("septet_summed", "id", keys)
}

func (w *Writer) takeFromDay(s summed) error {
	var fields map[string]string
	if err := json.Unmarshal(s.fields, &fields); err != nil {
		return err
	}
	var versions []version
	for field, value := range fields {
		versions = append(versions, version{field, value})
	}
	at := s.sums.First
	d, err := w.openDay(dayOf(at))
	if err != nil {
		return err
	}
	for id := range s.sums.Hits {
		if hits := d.changed[version{}].Hits[id]; !at.IsZero() && (at.Equal(hits.First) || at.Equal(hits.Last)) {
			d.inDoubt[id] = true
		}
	}
	return d.apply(versions, s.encoded, -1)
}
