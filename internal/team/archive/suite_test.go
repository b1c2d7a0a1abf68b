//go:build unix

package archive

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/project/database/dbtest"
)

func TestArchive(t *testing.T) {
	dbtest.Run(t, map[string]func(*testing.T, string){
		"list":             testList,
		"search":           testSearch,
		"long texts":       testLongTexts,
		"search upgrade":   testSearchAfterUpgrade,
		"scopes":           testScopes,
		"tallies":          testTallies,
		"many writers":     testManyWriters,
		"failed write":     testFailedWrite,
		"undated":          testUndated,
		"pages":            testPages,
		"awkward names":    testAwkwardNames,
		"two repositories": testTwoRepositories,
		"labels":           testLabels,
		"upgrade":          testUpgrade,
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %.600s, want %.600s", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func opened(t *testing.T, location string) *Archive {
	return must(Open(t.Context(), dbtest.Open(t, location), "jam"))
}

var (
	newYear = time.Date(2031, 1, 1, 0, 0, 0, 0, time.UTC)
	today   = newYear.AddDate(1, 0, 0)
	// One rule's name holds another's. Each is a third as common as the one before.
	someRules = []string{"late", "late_reply", "rude", "rare"}
)

func record(key Key, scope string, ruleSet ...string) *Record {
	var findings []rules.Finding
	for _, rule := range ruleSet {
		findings = append(findings, rules.Finding{Rule: rule, Severity: rules.Warning, Turn: new(0)})
	}
	lines := []rules.Line{{Origin: message.Human, Text: "for " + scope}}
	r := NewRecord(rules.Summary{Scope: scope, Start: newYear, Findings: len(findings), Transcript: lines}, findings)
	r.Key = key
	return r
}

// randomRecord returns a record with one of few scores, so that many tie. It starts on a whole hour within ten days, in any zone.
func randomRecord(random *rand.Rand, key Key) *Record {
	var rules []string
	odds := 2
	for _, rule := range someRules {
		for random.IntN(odds) == 0 {
			rules = append(rules, rule)
		}
		odds *= 3
	}
	r := record(key, []string{"ann", "ann", "ann", "ann", "ann", "ann", "ben", ""}[random.IntN(8)], rules...)
	r.Score = float64(random.IntN(40)) * 0.07
	r.AgentTurns = random.IntN(9)
	r.Start = randomHour(random).In(time.FixedZone("", 3600*(random.IntN(25)-12)))
	return r
}

func randomHour(random *rand.Rand) time.Time {
	return newYear.Add(time.Duration(random.IntN(240)) * time.Hour)
}

func write(t *testing.T, a *Archive, work func(*Writer) error) {
	t.Helper()
	if err := a.Write(t.Context(), work); err != nil {
		t.Error(err)
	}
}

func put(t *testing.T, a *Archive, records ...*Record) {
	t.Helper()
	write(t, a, func(w *Writer) error { return w.Put(records, today) })
}

func remove(t *testing.T, a *Archive, keys ...Key) {
	t.Helper()
	write(t, a, func(w *Writer) error { return w.Remove(keys) })
}

func keysOf(entries []Entry) (keys []Key) {
	for _, e := range entries {
		keys = append(keys, e.Key)
	}
	return keys
}

func listed(t *testing.T, a *Archive, f Filter) []Key {
	f.Limit = 100
	return keysOf(must(a.List(t.Context(), f)))
}

func testAwkwardNames(t *testing.T, location string) {
	a := opened(t, location)
	long := ""
	for i := range 1000 { // too varied for an index to compress
		long += KeyOf(i).String()
	}
	names := []string{"a", "A", "b", "a b", "a\x00b", "a\x00c", long, long + "!", "%", "_", "'; --", "$1", "é", "e\u0301"}
	for i, name := range names {
		put(t, a, record(Key(i), name, name), record(Key(100+i), "all", names[:i+1]...))
	}
	remove(t, a, 100, 101)
	for i, name := range names {
		same(t, "scope "+name, listed(t, a, Filter{Scope: name}), []Key{Key(i)})
		same(t, "its name", must(a.List(t.Context(), Filter{Scope: name, Limit: 1}))[0].Scope, name)
		wide := listed(t, a, Filter{Rule: name})
		same(t, "conversations of rule "+name, len(wide), 1+len(names)-max(i, 2))
		same(t, "rule "+name+", among few", listed(t, a, Filter{Rule: name, Since: newYear}), wide)
	}
	put(t, a, record(200, "\xff"), record(201, "\xfe"))
	same(t, "a scope that is no text", listed(t, a, Filter{Scope: "\xff"}), []Key{200})
	for _, cursor := range []string{"x", "1", strings.Repeat("9", 30) + ".1", "\x00"} {
		same(t, "after "+cursor, listed(t, a, Filter{After: cursor}), listed(t, a, Filter{}))
	}
}

func testTwoRepositories(t *testing.T, location string) {
	ctx := t.Context()
	jam := opened(t, location)
	tea := jam.Of("tea")
	own := record(1, "ann", "late")
	own.Mirrored = true
	own.Revision = 7
	own.Content = 8
	put(t, jam, own, record(2, "ann"))
	same(t, "a label", jam.SetLabel(ctx, 1, "first", "late", &Label{Right: true}), nil)
	view := func(a *Archive) string {
		_, page, err := a.Read(ctx, 1, 1)
		return fmt.Sprint(
			listed(t, a, Filter{}), listed(t, a, Filter{Scope: "ann"}),
			listed(t, a, Filter{Rule: "late"}), listed(t, a, Filter{Scope: "ann", Rule: "rude"}),
			page != nil, err,
			must(a.Tallies(ctx)), must(a.Identities(ctx)), len(must(a.Labels(ctx, 1))), must(a.Precisions(ctx)),
		)
	}
	before := view(jam)
	same(t, "the other", view(tea), fmt.Sprintf("[] [] [] [] false %v [] [] 0 map[]", ErrMissing))
	put(t, tea, record(1, "ann", "late", "rude"))
	same(t, "after the other's put", view(jam), before)
	remove(t, tea, 1, 2)
	same(t, "the other's label", tea.SetLabel(ctx, 1, "first", "late", nil), nil)
	same(t, "after the other's removal", view(jam), before)
	same(t, "mirrored", must(jam.Identities(ctx)), []Identity{{Key: 1, Content: 8, Revision: 7, IsStored: true}})
}

func testLabels(t *testing.T, location string) {
	ctx := t.Context()
	a := opened(t, location)
	alike := rules.Finding{Rule: "late", Turn: new(1)}
	ids := FindingIDs([]rules.Finding{alike, alike})
	first, second := ids[0], ids[1]
	put(t, a, record(1, "ann", "late"))
	set := func(key Key, finding string, label *Label) error { return a.SetLabel(ctx, key, finding, "late", label) }
	right := &Label{Right: true, By: "ann"}
	wrong := &Label{Right: false, By: "ben"}
	err := errors.Join(set(1, first, right), set(1, second, right), set(1, second, wrong), set(2, first, right), set(2, first, nil))
	same(t, "labelling", err, nil)
	same(t, "labels", must(a.Labels(ctx, 1)), map[string]*Label{first: right, second: wrong})
	remove(t, a, 1)
	same(t, "precision", must(a.Precisions(ctx)), map[string]Precision{"late": {Labelled: 2, Right: 1}})
}
