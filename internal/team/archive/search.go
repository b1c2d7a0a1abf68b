package archive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/phrase"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/project/database"
)

// Neither database can give the matches of a phrase in the order of the ranking, so a search takes the cheapest of three ways:
//
//   - If few conversations have the phrase, or few pass the other filters, the Selection holds them all.
//   - A common phrase is looked for in the next few of the ranking, which soon fills a page.
//   - If that fails, the phrase is not very common, and the database sorts all its matches.

// search returns the next f.Limit candidates that have the phrase.
func (s *Selection) search(ctx context.Context, f Filter) (found []candidate, err error) {
	next := f
	next.Limit = sortLimit / 8
	for range 8 {
		ranked, err := s.archive.ranked(ctx, next)
		if err != nil {
			return nil, err
		}
		having, err := s.archive.withPhrase(ctx, ranked, f.Phrase)
		found = append(found, having...)
		if err != nil || len(found) >= f.Limit || len(ranked) < next.Limit {
			return found[:min(len(found), f.Limit)], err
		}
		next.After = ranked[len(ranked)-1].cursor()
	}
	args := database.Args{s.archive.repository}
	query := `SELECT id, score, began, ended, min(page) ` + s.archive.fromMatches(f, &args) + f.beyondCursor(&args) +
		` GROUP BY score, id, began, ended` + f.order()
	return s.archive.collectMatches(ctx, query, args)
}

// someMatches returns the candidates of any sortLimit passages that have the phrase, and whether there are no others.
func (a *Archive) someMatches(ctx context.Context, f Filter) (found []candidate, isAll bool, err error) {
	args := database.Args{a.repository}
	query := fmt.Sprint(`SELECT id, score, began, ended, page `, a.fromMatches(f, &args), ` LIMIT `, sortLimit)
	found, err = a.collectMatches(ctx, query, args)
	isAll = len(found) < sortLimit
	slices.SortFunc(found, func(x, y candidate) int { return cmp.Or(cmp.Compare(x.key, y.key), x.page-y.page) })
	return slices.CompactFunc(found, func(x, y candidate) bool { return x.key == y.key }), isAll, err
}

// fromMatches returns the FROM and WHERE of a query for the passages that a filter chooses, by way of the index.
func (a *Archive) fromMatches(f Filter, args *database.Args) string {
	from := `FROM septet_words CROSS JOIN septet_passages ON number = septet_words.rowid WHERE septet_words MATCH %s`
	if a.db.Postgres {
		from = `FROM septet_passages WHERE words @@ %s::tsquery`
	}
	where, _ := f.inScopeAndWindow(args)
	return fmt.Sprintf(from, args.Bind(a.queryFor(f.Phrase))) + ` AND repository = $1` + where + f.amongRules(args)
}

// queryFor writes a phrase in the database's language. Its words hold nothing that needs an escape.
func (a *Archive) queryFor(p phrase.Phrase) string {
	if a.db.Postgres {
		return "'" + strings.Join(p, "' <-> '") + "'"
	}
	return `"` + strings.Join(p, " ") + `"`
}

func (a *Archive) collectMatches(ctx context.Context, query string, args database.Args) ([]candidate, error) {
	return database.Collect(a.db.SelectReplanned(ctx, query, args...), func(c *candidate) []any {
		return []any{&c.key, &c.points, &c.began, &c.ended, &c.page}
	})
}

// withPhrase keeps the candidates that have a phrase, in their order.
func (a *Archive) withPhrase(ctx context.Context, candidates []candidate, p phrase.Phrase) (having []candidate, err error) {
	if len(candidates) == 0 {
		return nil, nil
	}
	var keys []Key
	for _, c := range candidates {
		keys = append(keys, c.key)
	}
	has, err := a.hasPhrase(ctx, len(keys))
	if err != nil {
		return nil, err
	}
	query := `SELECT id, min(page) FROM septet_passages WHERE repository = $1 AND id IN ` + sqlList(keys) + ` AND ` + has + ` GROUP BY id`
	pages := map[Key]int{}
	var key Key
	var page int
	rows := a.query(ctx, query, a.queryFor(p))
	for range rows.ScanEach(&key, &page) {
		pages[key] = page
	}
	for _, c := range candidates {
		c.page = pages[c.key]
		if c.page > 0 {
			having = append(having, c)
		}
	}
	return having, rows.Err()
}

// lookupCost is about how many matches SQLite reads in a row in the time that it takes to look one passage up in its index.
const lookupCost = 200

// hasPhrase returns the condition that a passage has the phrase $2, in the form that is quickest for so many passages.
func (a *Archive) hasPhrase(ctx context.Context, count int) (string, error) {
	if a.db.Postgres {
		return `ts_match_vq(words, $2::tsquery)`, nil // the function behind @@, which uses no index
	}
	last, err := a.lastPassage(ctx)
	if last < count*lookupCost {
		return `+number IN (SELECT rowid FROM septet_words WHERE septet_words MATCH $2)`, err
	}
	return `EXISTS (SELECT 1 FROM septet_words WHERE septet_words MATCH $2 AND septet_words.rowid = number)`, err
}

// Match is a place where a conversation has the phrase that was searched for, with the text around it.
type Match struct {
	Page int `json:"page"`
	// Turn is nil for a match in the conversation's id, scope or fields.
	Turn   *int   `json:"turn,omitempty"`
	Before string `json:"before"`
	Text   string `json:"text"`
	After  string `json:"after"`
}

// matchIn finds a phrase on a page. It prefers what was said and done to the harness's text, which many conversations share.
func (a *Archive) matchIn(ctx context.Context, c candidate, p phrase.Phrase) (found *Match, err error) {
	entry, page, err := a.Read(ctx, c.key, c.page)
	if errors.Is(err, ErrMissing) { // it has changed since the search
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	for _, line := range JoinLongLines(page.Lines) {
		m := matchOf(Searchable(line), p)
		if m == nil {
			continue
		}
		m.Page, m.Turn = c.page, &line.Turn
		if line.Origin != message.Harness {
			return m, nil
		}
		found = cmp.Or(found, m)
	}
	for _, name := range entry.names() {
		found = cmp.Or(found, matchOf(name, p))
	}
	return found, nil
}

func matchOf(s string, p phrase.Phrase) *Match {
	const lead, tail, longest = 60, 120, 400
	at, ok := p.First(s)
	if !ok {
		return nil
	}
	m := &Match{
		Page:   1,
		Before: oneLine(s[max(0, at.Start-lead):at.Start]),
		Text:   oneLine(text.Head(s[at.Start:at.End], longest)),
		After:  oneLine(s[at.End:min(len(s), at.End+tail)]),
	}
	if at.Start > lead {
		m.Before = "…" + m.Before
	}
	if at.End+tail < len(s) {
		m.After += "…"
	}
	return m
}

// oneLine turns each run of white space into one space, also at the ends, and drops a character that was cut.
func oneLine(s string) string {
	line := strings.Join(strings.Fields("|"+strings.ToValidUTF8(s, "")+"|"), " ")
	return line[1 : len(line)-1]
}
