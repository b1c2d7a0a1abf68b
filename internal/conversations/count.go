package conversations

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/tracker"
	"github.com/septet/septet/internal/conversations/transcript"
	"github.com/septet/septet/internal/conversations/trend"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project"
)

// Counting is a request to add conversations up by period or by version.
type Counting struct {
	Request
	Setup
	// By is trend.Day, trend.Week or the name of a field. If it is empty, weeks are used where all the logs have times.
	By       string
	Readings tracker.Readings
}

// Counts are conversations added up.
type Counts struct {
	*trend.Tally
	// By is what the groups are.
	By       string
	Coverage Coverage
	// Ungrouped counts the conversations that lack the time or the field.
	Ungrouped int

	scanner *rules.Scanner
	fields  text.Set
}

// SummaryOf returns a rule's headline.
func (c *Counts) SummaryOf(id string) string {
	return cmp.Or(c.scanner.Rule(id), &rules.Rule{}).Summary
}

// counted is what came of one batch.
type counted struct {
	groups       []string
	observations []trend.Observation
	unread       []rules.Summary
	// fields are those of a conversation that lacks the wanted one.
	fields []string
}

// Count judges the request's logs, and adds them up. It writes nothing.
func Count(ctx context.Context, proj *project.Project, r Counting) (*Counts, error) {
	scanner, source, err := r.prepare(proj, r.Setup, true)
	if err != nil {
		return nil, err
	}
	counts := &Counts{Tally: trend.NewTally(), By: cmp.Or(r.By, trend.Week), scanner: scanner, fields: text.Set{}}
	if r.By == trend.Day || r.By == trend.Week {
		source.Dates.Differ = func(a, b time.Time) bool { return !a.Equal(b) }
	}
	countBatch := func(batch transcript.Batch) counted { return r.count(scanner, batch) }
	coverage, err := transcript.Read(ctx, source, countBatch, func(more counted) error {
		return counts.add(more, r.By)
	})
	if err != nil {
		return nil, secret.MaskError(err)
	}
	counts.Coverage = counts.Coverage.With(coverage)
	counts.Close()
	if r.By == "" && (counts.Groups[""] != nil || len(counts.Groups) == 1) {
		counts.Pool(trend.All)
	}
	if len(counts.Groups) == 0 && counts.Ungrouped > 0 {
		return nil, counts.nothingToGroupBy()
	}
	return counts, nil
}

func (r Counting) count(scanner *rules.Scanner, batch transcript.Batch) (out counted) {
	for _, c := range batch.Conversations {
		judged := scanner.Judge(c)
		if judged == nil {
			continue
		}
		if judged.Summary.Unread != "" {
			out.unread = append(out.unread, judged.Summary)
			continue
		}
		o := trend.Observe(c, judged, r.Config.Prices)
		if len(r.Readings) > 0 {
			if findings, wasRead := r.Readings[tracker.KeyOf(o.Conversation, o.File)]; wasRead {
				o.AddReading(findings)
			}
		}
		group := r.groupOf(c, o.Time)
		if group == "" && out.fields == nil {
			out.fields = slices.Collect(maps.Keys(c.MaskedFields()))
		}
		out.groups, out.observations = append(out.groups, group), append(out.observations, o)
	}
	return out
}

// groupOf returns "" for a conversation that has no time, or lacks the field.
func (r Counting) groupOf(c *message.Conversation, start time.Time) string {
	if r.By == "" || r.By == trend.Day || r.By == trend.Week {
		return trend.PeriodOf(cmp.Or(r.By, trend.Week), start)
	}
	value := c.Field(r.By)
	if value == "" {
		return ""
	}
	return strings.Clone(rules.Mask(value))
}

func (c *Counts) add(more counted, by string) error {
	for _, unread := range more.unread {
		c.Coverage.addGap(unread)
	}
	const enough = 100
	for _, name := range more.fields {
		if len(c.fields) < enough {
			c.fields[strings.Clone(name)] = true
		}
	}
	for i, o := range more.observations {
		if more.groups[i] == "" && by != "" {
			c.Ungrouped++
			continue
		}
		c.Add(more.groups[i], o)
	}
	if len(c.Groups) > trend.MaxGroups && by != "" {
		cause := fmt.Sprintf("--by %s makes more than %d groups", by, trend.MaxGroups)
		return problem.New(cause, "use --since, or a field that names a version")
	}
	return nil
}

func (c *Counts) nothingToGroupBy() error {
	names := slices.Sorted(maps.Keys(c.fields))
	hint := "leave --by out, or say where it is with a mapping under scan.mappings"
	if len(names) > 0 {
		hint = "these logs have " + strings.Join(names[:min(len(names), 12)], ", ")
	}
	if c.By == trend.Day || c.By == trend.Week {
		return problem.New("these logs have no times, so they cannot be compared by "+c.By, hint)
	}
	return problem.New(fmt.Sprintf("no conversation here has the field %q", c.By), cmp.Or(text.Suggest(c.By, names), hint))
}

// KeepReadings records what a reader found, so that problems add it up over many runs.
func KeepReadings(ctx context.Context, proj *project.Project, read []rules.Summary, o *Observations) error {
	here, err := proj.Open(ctx)
	if err != nil {
		return err
	}
	defer here.Close()
	l, err := here.OpenLedger(ctx, true)
	if err != nil {
		return err
	}
	defer l.Close()
	for _, talk := range read {
		key := tracker.KeyOf(talk.ID, talk.File)
		isOfAnother := func(f rules.Finding) bool { return tracker.KeyOf(f.Conversation, f.File) != key }
		findings := slices.DeleteFunc(slices.Clone(o.Findings), isOfAnother)
		if !o.answered[key] {
			continue
		}
		if err := tracker.KeepReading(ctx, l, talk, findings, proj.Now()); err != nil {
			return err
		}
	}
	return nil
}
