//go:build unix

package archive

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/septet/septet/internal/base/phrase"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/project/database/dbtest"
)

func saying(r *Record, texts ...string) *Record {
	var lines []rules.Line
	for turn, text := range texts {
		lines = append(lines, rules.Line{Turn: turn, Origin: message.Human, Text: text})
	}
	said := NewRecord(rules.Summary{Transcript: lines}, nil)
	r.Pages, r.pages, r.passages = said.Pages, said.pages, said.passages
	return r
}

// testSearch compares searches with filtering in memory. Its phrases are rare, common, and common only far down the ranking.
func testSearch(t *testing.T, location string) {
	ctx := t.Context()
	a := opened(t, location)
	random := rand.New(rand.NewPCG(3, 4))
	var all []*Record
	having := map[string][]*Record{}
	for range 3 * sortLimit {
		all = append(all, randomRecord(random, Key(random.Int64())))
	}
	slices.SortFunc(all, func(x, y *Record) int { return cmp.Or(cmp.Compare(y.Score, x.Score), cmp.Compare(y.Key, x.Key)) })
	put(t, a, saying(record(all[1].Key, "ann"), "rare quince")) // which is replaced
	put(t, a.Of("tea"), saying(record(all[1].Key, "ann"), "rare quince"))
	for i, r := range all {
		texts := []string{"quince rare", "quince common", "quince low"}
		for words, has := range map[string]bool{"rare quince": i%50 == 0, "common quince": i%5 != 0, "low quince": i > sortLimit+99} {
			if has {
				texts = append(texts, strings.ToUpper(words))
				having[words] = append(having[words], r)
			}
		}
		saying(r, texts...)
	}
	put(t, a, all...)
	for _, words := range []string{"rare quince", "common quince", "low quince", "no quince", ""} {
		if words == "" {
			having[words] = all
		}
		for round := range 8 {
			f := Filter{Limit: 20}
			if round > 0 {
				f = randomFilter(random)
			}
			f.Phrase = phrase.Parse(words)
			want, _ := filterInMemory(having[words], 0, f)
			s := must(a.Select(ctx, f))
			what := fmt.Sprintf("%+v", f)
			count, isCapped, err := s.Count(ctx)
			if err != nil || count != len(want) && (!isCapped || count != countLimit || len(want) < count) {
				t.Fatalf("%s: counted %d of %d, capped: %t, %v", what, count, len(want), isCapped, err)
			}
			first := must(s.List(ctx, "", false, f.Limit))
			same(t, what, fmt.Sprint(keysOf(first)), fmt.Sprint(want[:min(len(want), f.Limit)]))
			if len(first) == 0 {
				continue
			}
			cursor, at := first[len(first)-1].Cursor(), len(first)
			same(t, "after, "+what, fmt.Sprint(keysOf(must(s.List(ctx, cursor, false, 5)))), fmt.Sprint(want[at:min(len(want), at+5)]))
			same(t, "before, "+what, fmt.Sprint(keysOf(must(s.List(ctx, cursor, true, 5)))), fmt.Sprint(want[max(0, at-6):at-1]))
		}
	}
}

// testLongTexts goes past PostgreSQL's limits on a word's places, on positions and on a word's length, and past a line and a page.
func testLongTexts(t *testing.T, location string) {
	ctx := t.Context()
	a := opened(t, location)
	var counted, repeated strings.Builder
	for i := range 20_000 {
		fmt.Fprint(&counted, 10_000+i, " ")
	}
	for i := range 600 {
		fmt.Fprint(&repeated, "the ", i, " ")
	}
	texts := []string{counted.String(), repeated.String(), strings.Repeat("z", 5000) + " \x00 'it''s' \\ Ünï"}
	put(t, a, saying(record(1, "ann"), append(append(texts, make([]string, pageLines)...), "the last word")...))
	pages := map[string]int{"29998 29999": 1, "15460 15461 15462": 1, "24999 25000": 1, "it s üNÏ": 1, "ann": 1, "last word": 2}
	for i := range 600 {
		if i > 210 && i < 230 || i == 599 {
			pages[fmt.Sprint(i-1, " the ", i)] = 1
		}
	}
	for words, page := range pages {
		s := must(a.Select(ctx, Filter{Phrase: phrase.Parse(words)}))
		same(t, words, keysOf(must(s.List(ctx, "", false, 9))), []Key{1})
		match := must(s.Match(ctx, 1))
		same(t, "the match", phrase.Parse(match.Text), phrase.Parse(words))
		same(t, "its page", match.Page, page)
	}
	same(t, "from one message into the next", listed(t, a, Filter{Phrase: phrase.Parse("29999 the")}), nil)
}

// testSearchAfterUpgrade opens a database whose conversations are up to date, but for the index.
func testSearchAfterUpgrade(t *testing.T, location string) {
	a := opened(t, location)
	r := saying(record(1, "ann", "late"), "A blue kettle")
	r.Fields = map[string]string{"plan": "gold"}
	put(t, a, r)
	tallies := must(a.Tallies(t.Context()))
	db := dbtest.Open(t, location)
	must(db.Exec(`DROP TABLE septet_passages; DROP TABLE septet_readings; DROP TABLE IF EXISTS septet_words`))
	before := slices.Index(migrations, addSearch)
	must(db.Exec(`CREATE TABLE earlier (version INTEGER NOT NULL); INSERT INTO earlier VALUES (` + fmt.Sprint(before) + `)`))
	same(t, "the migration", db.Migrate(t.Context(), "earlier", migrations[:before+1]), nil)
	a = opened(t, location)
	for _, words := range []string{"blue kettle", "gold"} {
		same(t, words, listed(t, a, Filter{Phrase: phrase.Parse(words)}), []Key{1})
	}
	same(t, "tallies", must(a.Tallies(t.Context())), tallies)
}

func testScopes(t *testing.T, location string) {
	a := opened(t, location)
	for i, scope := range []string{"", "ann", "ann", "annie", "ben", "émile"} {
		put(t, a, record(Key(i), scope))
	}
	put(t, a.Of("tea"), record(1, "anna"))
	for prefix, want := range map[string][]string{
		"": {"ann", "annie", "ben"}, "an": {"ann", "annie"}, "é": {"émile"}, "%": nil, "\x00": nil,
	} {
		same(t, prefix, must(a.Scopes(t.Context(), prefix, 3)), want)
	}
}
