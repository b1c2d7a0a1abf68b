package team

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/septet/septet/internal/team/archive"
)

// identify gives a conversation a key that stays the same as it grows or is sent again,
// or else the hashes by which recognise finds its key.
func (one *incoming) identify() {
	c := one.source
	part, scope := c.Messages[0].Turn, c.Scope
	if c.Owner != 0 {
		scope = one.owner().String()
	}
	switch {
	case one.thread != 0:
		one.record.Key = archive.KeyOf(one.thread, c.ID, part)
	case c.Key > 0:
		one.record.Key = archive.Key(c.Key)
	case isDistinctive(c):
		one.record.Key = archive.KeyOf(c.ID, scope, part)
	case ownID(c.ID, c.File) == "":
		one.growth, one.former = growthOf(c, c.Line), one.formerKey()
	default:
		one.growth, one.former = growthOf(c, 0), one.formerKey()
	}
}

// recognise finds a key for each conversation that has no id to be known by. One replaces a
// stored conversation only if it holds all of it, so no upload can overwrite another customer's.
func (tx *transaction) recognise(all []*incoming) error {
	withoutID := slices.DeleteFunc(slices.Clone(all), func(one *incoming) bool { return one.growth == nil })
	var contents, keys []archive.Key
	for _, one := range withoutID {
		contents = append(contents, one.growth...)
		keys = append(keys, latestOf(one.growth), one.former)
	}
	identities, err := tx.IdentitiesOf(contents, keys)
	if err != nil {
		return err
	}
	known, byContent := map[archive.Key]archive.Identity{}, map[archive.Key]archive.Key{}
	for _, i := range identities {
		known[i.Key], byContent[i.Content] = i, i.Key
	}
	former, err := tx.formerKeys(withoutID, known)
	if err != nil {
		return err
	}
	for _, one := range withoutID {
		r := one.record
		r.Content = latestOf(one.growth)
		if byContent[r.Content] == 0 && known[r.Content].IsStored { // an old copy of one that has gone on since
			one.record = nil
			continue
		}
		for _, content := range slices.Backward(one.growth) {
			r.Key = cmp.Or(r.Key, byContent[content])
		}
		r.Key = cmp.Or(r.Key, former[one])
		if r.Key == 0 {
			r.Key = r.Content
			if known[r.Key].Key != 0 { // one that has gone keeps its key
				r.Key = archive.KeyOf(r.Key, tx.scanner.Now.UnixNano())
			}
		}
		delete(byContent, known[r.Key].Content)
		known[r.Key] = archive.Identity{Key: r.Key, Content: r.Content, IsStored: true}
		byContent[r.Content] = r.Key
	}
	return nil
}

// formerKeys finds those that continue a conversation which was stored without an identity.
func (tx *transaction) formerKeys(withoutID []*incoming, known map[archive.Key]archive.Identity) (map[*incoming]archive.Key, error) {
	byKey := map[archive.Key][]*incoming{}
	for _, one := range withoutID {
		if known[one.former].Key == 0 {
			byKey[one.former] = append(byKey[one.former], one)
		}
	}
	former := map[*incoming]archive.Key{}
	for some := range slices.Chunk(slices.Collect(maps.Keys(byKey)), 500) {
		stored, err := tx.Entries(some)
		if err != nil {
			return nil, err
		}
		for _, e := range stored {
			entry, page, err := tx.FirstPage(e.Key)
			if err != nil {
				return nil, err
			}
			shown := latestOf(shownGrowth(entry, page))
			continues := func(one *incoming) bool {
				return slices.Contains(shownGrowth(&one.record.Entry, one.record.FirstPage()), shown)
			}
			if i := slices.IndexFunc(byKey[e.Key], continues); i >= 0 {
				former[byKey[e.Key][i]] = e.Key
			}
		}
	}
	return former, nil
}

// formerKey returns the key that the conversation has if it was stored without an identity.
func (one *incoming) formerKey() archive.Key {
	c := one.source
	if !strings.HasPrefix(c.ID, c.File) || c.Live {
		return archive.KeyOf(c.ID, c.Scope, c.Messages[0].Turn, one.record.Start.Unix(), one.record.Opening)
	}
	sum := sha256.New()
	for _, m := range c.Messages {
		m.File = ""
		_ = json.NewEncoder(sum).Encode(m) // a hash takes anything
	}
	return archive.KeyOf(c.Scope, c.Line, sum.Sum(nil))
}
