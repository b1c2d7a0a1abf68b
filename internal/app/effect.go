package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
)

// checkOf gives a lesson the check that its wording implies, unless it has one, and refuses one that cannot work.
func (b *bench) checkOf(c *candidate) error {
	check := &c.record.Check
	if c.record.RuleID() == "" {
		implied := lessonfile.ImpliedCheck(c.Lesson)
		check.Rule, check.NeverSay = implied.Rule, implied.NeverSay
	}
	scanner, err := rules.New(b.Config, rules.Options{})
	switch {
	case err != nil:
		return err
	case check.Rule != "" && scanner.Rule(check.Rule) == nil:
		return &text.Error{Cause: fmt.Sprintf("no rule is called %q", check.Rule), Hint: cmp.Or(text.Suggest(check.Rule, scanner.IDs()), "septet explain lists them")}
	case slices.ContainsFunc(check.NeverSay, func(phrase string) bool { return strings.TrimSpace(phrase) == "" || secret.Mask(phrase) != phrase }) && secret.Mask(c.Text) == c.Text:
		return &text.Error{Cause: "a phrase to check for cannot be blank, or hold a secret", Hint: "give --never-say the words themselves; a scan looks for secrets anyway"}
	case (check.Tool == "") != (len(check.Requires)+len(check.NeverAfter) == 0):
		return &text.Error{Cause: "an order needs --tool, and --requires or --never-after", Hint: "as in --tool change_address --never-after change_items --same order_id"}
	}
	return nil
}

func addCheck(scanner *rules.Scanner, r lessonfile.Record, covers func(scope string) bool) {
	order := config.OrderRule{Tool: r.Tool, Requires: r.Requires, NeverAfter: r.NeverAfter, Same: r.Same}
	scanner.AddLesson(r.RuleID(), secret.Mask(r.Text()), covers, r.NeverSay, order)
}

// covers returns a test of whether this scope's lessons hold in a conversation with some scope id.
func (b *bench) covers() func(id string) bool {
	w, name := b.Workspace, b.scope.ID
	return func(id string) bool { return name == store.Global || w.IsScopeOf(name, id) }
}

// try says how often past logs break each lesson that has a check.
func (b *bench) try(ctx context.Context, candidates []candidate, logs []string) error {
	var records []lessonfile.Record
	for _, c := range candidates {
		if c.record.RuleID() != "" && (len(logs) > 0 || c.record.IsOwn()) {
			records = append(records, c.record)
		}
	}
	if len(logs) == 0 && len(records) > 0 {
		if logs = logsOf(b.proj, b.Workspace, b.scope.ID); len(logs) == 0 {
			b.done.Notes = append(b.done.Notes, "its rule was not tried on past conversations; --try LOGS does that")
		}
	}
	if len(logs) == 0 || len(records) == 0 {
		return nil
	}
	m, err := b.meterFor(records)
	if err != nil {
		return err
	}
	counts := map[event]int{}
	if err := m.read(ctx, logs, func(e event) { counts[event{kind: e.kind, rule: e.rule}]++ }); err != nil {
		return err
	}
	turns := text.Count(counts[event{kind: agentTurn}], "past agent turn")
	for _, r := range records {
		violations := text.Count(counts[event{kind: violation, rule: r.RuleID()}], "violation")
		b.act(Act{Action: "tried", Lesson: r.Lesson, Detail: "its rule finds " + violations + " in " + turns})
	}
	return nil
}

// EffectRequest names logs with times, or else logs from before and from after.
type EffectRequest struct {
	InScope
	Logs, Before, After []string
}

// Effects says whether a scope's lessons worked.
type Effects struct {
	Lessons []LessonEffect `json:"lessons"`
	// Unmeasured lessons are tied to no rule.
	Unmeasured []string `json:"unmeasured"`
	// Undated counts the agent turns that were left out for having no time.
	Undated int `json:"undated_turns"`
}

// LessonEffect is one lesson's.
type LessonEffect struct {
	Lesson string    `json:"lesson"`
	Rule   string    `json:"rule"`
	Since  time.Time `json:"since,omitzero"`
	// Opportunity says what one is for its rule, such as a failed call.
	Opportunity string `json:"opportunity"`
	lessonfile.Effect
}

// MeasureEffect counts each lesson's violations before and after it.
func MeasureEffect(ctx context.Context, proj *project.Project, r EffectRequest) (*Effects, error) {
	if (len(r.Before) == 0) != (len(r.After) == 0) || len(r.Before) > 0 && len(r.Logs) > 0 {
		return nil, &text.Error{Cause: "give logs that have times, or both --before and --after", Hint: "septet lessons effect --before march.jsonl --after april.jsonl"}
	}
	e := &Effects{Lessons: []LessonEffect{}, Unmeasured: []string{}}
	_, err := atBench(ctx, proj, r.untouched(), toRead, func(b *bench) error {
		m, err := b.meterFor(b.measurable(e))
		if err != nil {
			return err
		}
		for i := range e.Lessons {
			e.Lessons[i].Opportunity = m.opportunities[e.Lessons[i].Rule].Name
		}
		if len(r.Before) > 0 {
			return cmp.Or(m.read(ctx, r.Before, e.counter(func(l *LessonEffect, _ time.Time) *lessonfile.Rate { return &l.Before })),
				m.read(ctx, r.After, e.counter(func(l *LessonEffect, _ time.Time) *lessonfile.Rate { return &l.After })))
		}
		if len(r.Logs) == 0 {
			if r.Logs = logsOf(b.proj, b.Workspace, b.scope.ID); len(r.Logs) == 0 {
				return &text.Error{Cause: "no logs were named", Hint: "septet lessons effect logs/"}
			}
		}
		dated, byTime := 0, e.counter((*LessonEffect).sideOf)
		err = m.read(ctx, r.Logs, func(seen event) {
			byTime(seen)
			if seen.kind == agentTurn && seen.when.IsZero() {
				e.Undated++
			} else if seen.kind == agentTurn {
				dated++
			}
		})
		if err == nil && dated == 0 && e.Undated > 0 {
			return &text.Error{File: r.Logs[0], Cause: "these logs have no times, so nothing says what came before a lesson", Hint: "give --before LOGS --after LOGS"}
		}
		return err
	})
	for i := range e.Lessons {
		e.Lessons[i].conclude()
	}
	return e, err
}

// counter returns what adds an event to one side of each lesson.
func (e *Effects) counter(side func(*LessonEffect, time.Time) *lessonfile.Rate) func(event) {
	return func(seen event) {
		for i := range e.Lessons {
			switch rate := side(&e.Lessons[i], seen.when); {
			case rate == nil:
			case seen.kind == agentTurn:
				rate.Turns++
			case seen.rule != e.Lessons[i].Rule:
			case seen.kind == opportunity:
				rate.Opportunities++
			default:
				rate.Violations++
			}
		}
	}
}

func (l *LessonEffect) conclude() {
	// Violations with no opportunity at all mean that the logs leave the calls out, and turns are all there is to go by.
	if l.Before.Opportunities+l.After.Opportunities == 0 && l.Before.Violations+l.After.Violations > 0 {
		l.Opportunity, l.Before.Opportunities, l.After.Opportunities = rules.Turn.Name, l.Before.Turns, l.After.Turns
	}
	l.Conclude()
}

func (l *LessonEffect) sideOf(when time.Time) *lessonfile.Rate {
	switch {
	case when.IsZero() || l.Since.IsZero():
		return nil
	case when.Before(l.Since):
		return &l.Before
	}
	return &l.After
}

// measurable lists the live and graduated lessons, and returns the records of those that have a rule.
func (b *bench) measurable(e *Effects) (measured []lessonfile.Record) {
	known, all := b.records(), []lessonfile.Record{}
	for _, l := range lessonfile.Parse(b.Read(b.scope.Lessons)) {
		r := lessonfile.Record{Lesson: l.Content()}
		if i := slices.IndexFunc(known, func(r lessonfile.Record) bool { return r.Text() == l.Text }); i >= 0 {
			r = known[i]
			known = slices.Delete(known, i, i+1)
		}
		// The line's date is the truth, and the record only adds the time of day.
		if since := l.InForce(); !since.IsZero() && !strings.HasPrefix(r.Time.UTC().String(), l.Date) {
			r.Time = since
		}
		all = append(all, r)
	}
	for _, r := range append(all, slices.DeleteFunc(known, func(r lessonfile.Record) bool { return r.Via != lessonfile.ByGraduate })...) {
		if implied := lessonfile.ImpliedCheck(lessonfile.Lesson{Text: r.Text()}); r.RuleID() == "" || !r.IsOwn() && implied.IsOwn() {
			r.Check = implied
		}
		for _, rule := range rules.BuiltIn() {
			if r.RuleID() == "" && rule.Lesson == r.Text() {
				r.Rule = rule.ID
			}
		}
		if r.RuleID() == "" {
			e.Unmeasured = append(e.Unmeasured, secret.Mask(r.Text()))
			continue
		}
		measured, e.Lessons = append(measured, r), append(e.Lessons, LessonEffect{Lesson: secret.Mask(r.Text()), Rule: r.RuleID(), Since: r.Time})
	}
	return measured
}
