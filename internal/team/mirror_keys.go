package team

import (
	"cmp"
	"context"
	"slices"

	"github.com/septet/septet/internal/team/archive"
)

// mirrorKeys gives each conversation of one pass over the logs the key that it had before, or else one that no other has had.
type mirrorKeys struct {
	known map[archive.Key]archive.Identity
	// byRevision is never written during the pass, so any goroutine may read it.
	byRevision        map[archive.Key]archive.Key
	byContent, byName map[archive.Key][]archive.Key
	// byStart is for finding what has grown and has no id. Rotation keeps lines, and many conversations start alike.
	byStart map[contentAtLine][]archive.Key
	// hasUnidentified means that some are known only by their shownGrowth.
	hasUnidentified bool
	taken           map[archive.Key]bool
}

type contentAtLine struct {
	content archive.Key
	line    int
}

func loadMirrorKeys(ctx context.Context, a *archive.Archive) (*mirrorKeys, error) {
	k := &mirrorKeys{
		known: map[archive.Key]archive.Identity{}, byRevision: map[archive.Key]archive.Key{}, taken: map[archive.Key]bool{},
		byContent: map[archive.Key][]archive.Key{}, byName: map[archive.Key][]archive.Key{}, byStart: map[contentAtLine][]archive.Key{},
	}
	identities, err := a.Identities(ctx)
	if err != nil {
		return nil, err
	}
	err = a.Unidentified(ctx, func(e *archive.Entry, page *archive.Page) {
		content := latestOf(shownGrowth(e, page))
		identities = append(identities, archive.Identity{Key: e.Key, Content: content, Name: nameOf(e), Line: e.Line, IsStored: true})
		k.hasUnidentified = true
	})
	// Conversations with the same content keep their order.
	slices.SortFunc(identities, func(a, b archive.Identity) int { return cmp.Or(a.Line-b.Line, cmp.Compare(a.Key, b.Key)) })
	for _, i := range identities {
		k.known[i.Key] = i
		k.byContent[i.Content] = append(k.byContent[i.Content], i.Key)
		start := contentAtLine{i.Content, i.Line}
		k.byStart[start] = append(k.byStart[start], i.Key)
		if i.Name != 0 {
			k.byName[i.Name] = append(k.byName[i.Name], i.Key)
		}
		if i.Revision != 0 {
			k.byRevision[i.Revision] = i.Key
		}
	}
	return k, err
}

// take returns the first of some keys that no conversation of this pass has, or 0.
func (k *mirrorKeys) take(keys ...archive.Key) archive.Key {
	for _, key := range keys {
		if key != 0 && !k.taken[key] {
			k.taken[key] = true
			return key
		}
	}
	return 0
}

// match gives a record the key of one with the same content. Failing that, it returns the keys of those that it may
// be a revision of, the likeliest first. These can be taken only after the pass, since one may yet turn up unchanged.
func (k *mirrorKeys) match(r *archive.Record, growth []archive.Key) (candidates []archive.Key) {
	growths := [][]archive.Key{growth}
	if k.hasUnidentified {
		growths = append(growths, shownGrowth(&r.Entry, r.FirstPage()))
	}
	for _, growth := range growths {
		content := latestOf(growth)
		for len(k.byContent[content]) > 0 {
			copies := k.byContent[content]
			r.Key, k.byContent[content] = k.take(copies[0]), copies[1:]
			if r.Key != 0 {
				return nil
			}
		}
		for _, earlier := range slices.Backward(growth) {
			if ownID(r.ID, r.File) != "" {
				candidates = append(candidates, k.byContent[earlier]...)
			} else {
				candidates = append(candidates, k.byStart[contentAtLine{earlier, r.Line}]...)
			}
		}
	}
	return slices.DeleteFunc(append(candidates, k.byName[r.Name]...), func(key archive.Key) bool { return k.taken[key] })
}

// fresh returns a new key. It comes from the content, so that a log which was away for a while gets its links back.
func (k *mirrorKeys) fresh(r *archive.Record) archive.Key {
	key := r.Content
	for k.taken[key] || k.known[key].Key != 0 {
		key = archive.KeyOf(key, r.File, r.Line)
	}
	return k.take(key)
}

// gone returns the stored conversations that the pass did not meet.
func (k *mirrorKeys) gone() (keys []archive.Key) {
	for key, i := range k.known {
		if i.IsStored && !k.taken[key] {
			keys = append(keys, key)
		}
	}
	return keys
}
