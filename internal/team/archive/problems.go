package archive

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/conversations/trend"
)

// Days are whole UTC days, from the one that holds Since to the one that holds the moment before Until. A zero time sets no bound.
// Conversations that have no times are among any days.
type Days struct{ Since, Until time.Time }

// condition is for the column day.
func (d Days) condition() string {
	until := int64(math.MaxInt64)
	if !d.Until.IsZero() {
		until = d.Until.Unix()
	}
	return fmt.Sprintf(`(day >= %d AND day < %d OR day = %d)`, dayOf(d.Since), until, dayOf(time.Time{}))
}

// Census counts the conversations of some days.
type Census struct {
	Dated, Undated int
	// Fields are those that the conversations can be grouped by, in order of name.
	Fields []string
}

// Census counts the conversations that Problems would add up.
func (a *Archive) Census(ctx context.Context, days Days) (c Census, err error) {
	var field string
	var all, undated int
	rows := a.query(ctx, `SELECT field, sum(conversations), sum(CASE WHEN day = $2 THEN conversations ELSE 0 END) FROM septet_sums
		WHERE repository = $1 AND `+days.condition()+` GROUP BY field ORDER BY field`, dayOf(time.Time{}))
	for range rows.ScanEach(&field, &all, &undated) {
		if field == "" {
			c.Dated, c.Undated = all-undated, undated
		} else {
			c.Fields = append(c.Fields, field)
		}
	}
	return c, rows.Err()
}

// MaxProblems bounds a tally. Those that did the least harm are left out.
const MaxProblems = 1000

// Problems adds some days up. by is trend.Day, trend.Week, trend.All or one of Census.Fields.
// It reads a row for each day, however many conversations there are.
func (a *Archive) Problems(ctx context.Context, by string, days Days) (*trend.Tally, error) {
	field := by
	if by == trend.Day || by == trend.Week || by == trend.All {
		field = ""
	}
	t, reach := trend.NewTally(), map[string]*trend.Reach{}
	var day int64
	var group string
	var encoded sql.RawBytes
	rows := a.query(ctx, `SELECT day, value, sums FROM septet_sums WHERE repository = $1 AND field = $2 AND `+days.condition(), field)
	for range rows.ScanEach(&day, &group, &encoded) {
		if by == trend.All {
			group = trend.All
		} else if field == "" {
			group = trend.PeriodOf(by, time.Unix(day, 0))
		}
		if group == "" {
			continue
		}
		if t.Groups[group] == nil {
			t.Groups[group] = trend.NewGroup(group)
		}
		if len(t.Groups) > trend.MaxGroups {
			return nil, problem.New(fmt.Sprintf("%s makes more than %d groups", by, trend.MaxGroups), "choose a shorter time, with since")
		}
		if err := (trend.Sums{Group: t.Groups[group], Reach: reach}).Apply(encoded, 1); err != nil {
			return nil, a.db.Explain(err)
		}
	}
	if rows.Err() != nil {
		return nil, rows.Err()
	}
	ids := mostHarmful(t)
	t.Dropped = len(reach) - len(ids)
	return t, a.addCauses(ctx, t, ids, reach, days)
}

func mostHarmful(t *trend.Tally) []string {
	harm := map[string]float64{}
	for _, g := range t.Groups {
		for id, hits := range g.Hits {
			harm[id] += hits.Harm
		}
	}
	ids := slices.SortedFunc(maps.Keys(harm), func(a, b string) int { return cmp.Or(cmp.Compare(harm[b], harm[a]), cmp.Compare(a, b)) })
	return ids[:min(len(ids), MaxProblems)]
}

// addCauses gives each problem its users, and the latest few of its gravest examples.
func (a *Archive) addCauses(ctx context.Context, t *trend.Tally, ids []string, reach map[string]*trend.Reach, days Days) error {
	if len(ids) == 0 {
		return nil
	}
	var wanted, columns []string
	for i, id := range ids {
		severity := reach[id].Gravest()
		latest := reach[id].Latest[severity].Unix()
		wanted = append(wanted, fmt.Sprintf("(%d, %d, %d, %d, %d)", i, problemKey(id), severity, min(dayOf(days.Since), latest), latest))
	}
	var examples [trend.MaxExamples][]byte
	var i int
	targets := []any{&i}
	for n := range examples { // SQLite has no lateral join
		columns = append(columns, fmt.Sprintf(`(SELECT example FROM septet_examples WHERE repository = $1 AND problem = p.column2
			AND severity = p.column3 AND at >= p.column4 AND at <= p.column5 ORDER BY at DESC, id DESC LIMIT 1 OFFSET %d)`, n))
		targets = append(targets, &examples[n])
	}
	rows := a.query(ctx, `SELECT p.column1, `+strings.Join(columns, ", ")+` FROM (VALUES `+strings.Join(wanted, ", ")+`) AS p`)
	for range rows.ScanEach(targets...) {
		cause := &trend.Cause{Users: reach[ids[i]].Users()}
		for _, content := range examples {
			if content == nil {
				break
			}
			var example trend.Example
			if err := json.Unmarshal(content, &example); err != nil {
				return a.db.Explain(err)
			}
			cause.Examples = append(cause.Examples, example)
		}
		if len(cause.Examples) > 0 { // or else it was erased just now
			t.Causes[ids[i]] = cause
		}
	}
	return rows.Err()
}
