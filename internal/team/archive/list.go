package archive

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/septet/septet/internal/project/database"
)

// List returns the conversations that most need reading, highest score first.
// Since and Until keep the same conversations as they would in a scan.
func (a *Archive) List(ctx context.Context, f Filter) ([]Entry, error) {
	s, err := a.Select(ctx, f)
	if err != nil {
		return nil, err
	}
	return s.List(ctx, f.After, f.Backwards, f.Limit)
}

// Selection is the conversations that a filter chooses, for one request to list and count.
type Selection struct {
	archive *Archive
	filter  Filter
	// matches are some of the candidates that have the filter's phrase, or with hasAll all of them.
	matches []candidate
	hasAll  bool
	// listed are the candidates that List has returned.
	listed map[Key]candidate
}

// Select returns the conversations that a filter chooses, whatever its cursor and its limit.
func (a *Archive) Select(ctx context.Context, f Filter) (s *Selection, err error) {
	s = &Selection{archive: a, filter: f, listed: map[Key]candidate{}}
	if len(f.Phrase) == 0 {
		return s, nil
	}
	if f.Rule != "" || f.hasScopeOrWindow() {
		few, err := a.someCandidates(ctx, f, sortLimit)
		if err != nil {
			return nil, err
		}
		s.hasAll = len(few) < sortLimit
		s.matches, err = a.withPhrase(ctx, few, f.Phrase)
		// A common phrase needs no index, which knows nothing of the other filters.
		if err != nil || s.hasAll || len(s.matches) > countLimit {
			return s, err
		}
	}
	s.matches, s.hasAll, err = a.someMatches(ctx, f)
	return s, err
}

// List returns the conversations that come next after a cursor, or next before it. Either way the highest score is first.
func (s *Selection) List(ctx context.Context, after string, backwards bool, limit int) ([]Entry, error) {
	f := s.filter
	f.After, f.Backwards, f.Limit = after, backwards, limit
	var keys []Key
	for len(keys) < limit {
		candidates, err := s.candidates(ctx, f)
		if err != nil {
			return nil, err
		}
		for _, c := range candidates {
			matches, err := s.archive.isInWindow(ctx, c, f)
			if err != nil {
				return nil, err
			}
			if matches {
				keys = append(keys, c.key)
				s.listed[c.key] = c
			}
			if len(keys) == limit {
				break
			}
			f.After = c.cursor()
		}
		if len(candidates) < limit {
			break
		}
	}
	entries, err := s.archive.entries(ctx, keys)
	slices.SortFunc(entries, func(x, y Entry) int { return cmp.Or(cmp.Compare(y.points(), x.points()), cmp.Compare(y.Key, x.Key)) })
	return entries, err
}

// Match returns where a conversation that List gave has the filter's phrase, or nil if the filter has none.
func (s *Selection) Match(ctx context.Context, key Key) (*Match, error) {
	if len(s.filter.Phrase) == 0 {
		return nil, nil
	}
	return s.archive.matchIn(ctx, s.listed[key], s.filter.Phrase)
}

// candidate is a conversation that a filter may choose: its period overlaps the filter's window.
type candidate struct {
	key    Key
	points int64
	period
	// page has the filter's phrase, if there is one.
	page int
}

// candidates returns the next f.Limit candidates, the nearest to the cursor first.
func (s *Selection) candidates(ctx context.Context, f Filter) ([]candidate, error) {
	if len(f.Phrase) == 0 {
		return s.archive.ranked(ctx, f)
	}
	if !s.hasAll {
		return s.search(ctx, f)
	}
	compare := func(x, y candidate) int {
		if f.Backwards {
			x, y = y, x
		}
		return cmp.Or(cmp.Compare(y.points, x.points), cmp.Compare(y.key, x.key))
	}
	next := slices.SortedFunc(slices.Values(s.matches), compare)
	if start, ok := f.start(); ok {
		next = slices.DeleteFunc(next, func(c candidate) bool { return compare(c, start) <= 0 })
	}
	return next[:min(len(next), f.Limit)], nil
}

// sortLimit is the number of conversations below which it is quicker to sort those of a scope, a time or a phrase
// than to walk down the whole ranking in search of them.
const sortLimit = 2000

// ranked returns the next f.Limit candidates, whatever the filter's phrase.
func (a *Archive) ranked(ctx context.Context, f Filter) ([]candidate, error) {
	args := database.Args{a.repository}
	where, indexed := f.inScopeAndWindow(&args)
	few := fmt.Sprintf(`FROM septet_conversations WHERE repository = $1%s ORDER BY %s LIMIT %d`, where, indexed, sortLimit)
	count := sortLimit
	if where != "" {
		if _, err := a.db.Select(ctx, a.db, `SELECT count(*) FROM (SELECT 1 `+few+`) AS few`, args...).ScanOne(&count); err != nil {
			return nil, err
		}
	}
	query := `SELECT id, score, began, ended FROM `
	if count < sortLimit {
		query += `(SELECT id, score, rules, began, ended ` + few + `) AS few WHERE 1 = 1` + f.amongRules(&args)
	} else {
		query += `septet_ranks WHERE repository = $1` + where + ` AND rule = ` + args.Bind(storableRule(f.Rule))
	}
	query += f.beyondCursor(&args) + f.order()
	return a.collectCandidates(ctx, query, args)
}

func (a *Archive) collectCandidates(ctx context.Context, query string, args database.Args) ([]candidate, error) {
	return database.Collect(a.db.Select(ctx, a.db, query, args...), func(c *candidate) []any {
		return []any{&c.key, &c.points, &c.began, &c.ended}
	})
}
