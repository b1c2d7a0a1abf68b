package lessons

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/meter"
	"github.com/septet/septet/internal/project"
)

// completeCheck gives a lesson the check that its wording implies, unless it has one, and refuses one that cannot work.
func completeCheck(e *scopeEdit, c *candidate) error {
	check := &c.record.Check
	if c.record.RuleID() == "" {
		implied := lessonfile.ImpliedCheck(c.Lesson)
		check.Rule, check.NeverSay = implied.Rule, implied.NeverSay
	}
	isUnusable := func(phrase string) bool { return strings.TrimSpace(phrase) == "" || secret.Mask(phrase) != phrase }
	scanner, err := rules.New(e.Config, rules.Options{})
	switch {
	case err != nil:
		return err
	case check.Rule != "" && scanner.Rule(check.Rule) == nil:
		return problem.New(
			fmt.Sprintf("no rule is called %q", check.Rule),
			cmp.Or(text.Suggest(check.Rule, scanner.IDs()), "septet explain lists them"),
		)
	case slices.ContainsFunc(check.NeverSay, isUnusable) && secret.Mask(c.Text) == c.Text:
		return problem.New(
			"a phrase to check for cannot be blank, or hold a secret",
			"give --never-say the words themselves; a scan looks for secrets anyway",
		)
	case (check.Tool == "") != (len(check.Requires)+len(check.NeverAfter)+len(check.Refusal) == 0):
		return problem.New(
			"an order needs --tool, and --requires or --never-after",
			"as in --tool change_address --never-after change_items --same order_id",
		)
	}
	return nil
}

// tryOnLogs says how often past logs break each lesson that has a check.
func tryOnLogs(ctx context.Context, e *scopeEdit, candidates []candidate, logs []string) error {
	var records []lessonfile.Record
	for _, c := range candidates {
		if c.record.RuleID() != "" && (len(logs) > 0 || c.record.IsOwn()) {
			records = append(records, c.record)
		}
	}
	if len(logs) == 0 && len(records) > 0 {
		logs = e.ownLogs()
		if len(logs) == 0 {
			e.Remarks = append(e.Remarks, "its rule was not tried on past conversations; --try LOGS does that")
		}
	}
	if len(logs) == 0 || len(records) == 0 {
		return nil
	}
	m, err := meter.New(e.ScopeFiles, e.ownLogs(), records)
	if err != nil {
		return err
	}
	counts := map[meter.Event]int{}
	if err := m.Read(ctx, logs, func(seen meter.Event) { counts[meter.Event{Kind: seen.Kind, Rule: seen.Rule}]++ }); err != nil {
		return err
	}
	turns := text.Count(counts[meter.Event{Kind: meter.AgentTurn}], "past agent turn")
	for _, r := range records {
		violations := text.Count(counts[meter.Event{Kind: meter.Violation, Rule: r.RuleID()}], "violation")
		e.act(Act{Action: "tried", Lesson: r.Lesson, Detail: "its rule finds " + violations + " in " + turns})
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

// LessonEffect says whether one lesson worked.
type LessonEffect struct {
	Lesson string    `json:"lesson"`
	Rule   string    `json:"rule"`
	Since  time.Time `json:"since,omitzero"`
	// Opportunity names what gives the agent a chance to break the rule, such as a failed call.
	Opportunity string `json:"opportunity"`
	lessonfile.Effect
}

// MeasureEffect counts each lesson's violations before and after it.
func MeasureEffect(ctx context.Context, proj *project.Project, r EffectRequest) (*Effects, error) {
	if (len(r.Before) == 0) != (len(r.After) == 0) || len(r.Before) > 0 && len(r.Logs) > 0 {
		return nil, problem.New(
			"give logs that have times, or both --before and --after",
			"septet lessons effect --before march.jsonl --after april.jsonl",
		)
	}
	effects := &Effects{Lessons: []LessonEffect{}, Unmeasured: []string{}}
	_, err := editScope(ctx, proj, r.withoutRepairs(), toRead, func(e *scopeEdit) error {
		m, err := meter.New(e.ScopeFiles, e.ownLogs(), measurable(e, effects))
		if err != nil {
			return err
		}
		for i := range effects.Lessons {
			effects.Lessons[i].Opportunity = m.Opportunities[effects.Lessons[i].Rule].Name
		}
		if len(r.Before) > 0 {
			return cmp.Or(m.Read(ctx, r.Before, effects.counter(func(l *LessonEffect, _ time.Time) *lessonfile.Rate { return &l.Before })),
				m.Read(ctx, r.After, effects.counter(func(l *LessonEffect, _ time.Time) *lessonfile.Rate { return &l.After })))
		}
		if len(r.Logs) == 0 {
			r.Logs = e.ownLogs()
			if len(r.Logs) == 0 {
				return problem.New("no logs were named", "septet lessons effect logs/")
			}
		}
		dated, byTime := 0, effects.counter((*LessonEffect).sideOf)
		err = m.Read(ctx, r.Logs, func(seen meter.Event) {
			byTime(seen)
			if seen.Kind == meter.AgentTurn && seen.Time.IsZero() {
				effects.Undated++
			} else if seen.Kind == meter.AgentTurn {
				dated++
			}
		})
		if err == nil && dated == 0 && effects.Undated > 0 {
			return problem.InFile(
				r.Logs[0],
				"these logs have no times, so nothing says what came before a lesson",
				"give --before LOGS --after LOGS",
			)
		}
		return err
	})
	for i := range effects.Lessons {
		effects.Lessons[i].conclude()
	}
	return effects, err
}

// counter returns what adds an event to one side of each lesson.
func (effects *Effects) counter(side func(*LessonEffect, time.Time) *lessonfile.Rate) func(meter.Event) {
	return func(seen meter.Event) {
		for i := range effects.Lessons {
			switch rate := side(&effects.Lessons[i], seen.Time); {
			case rate == nil:
			case seen.Kind == meter.AgentTurn:
				rate.Turns++
			case seen.Rule != effects.Lessons[i].Rule:
			case seen.Kind == meter.Opportunity:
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
		l.Opportunity = rules.Turn.Name
		l.Before.Opportunities = l.Before.Turns
		l.After.Opportunities = l.After.Turns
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
func measurable(e *scopeEdit, effects *Effects) (measured []lessonfile.Record) {
	known, all := e.Records(), []lessonfile.Record{}
	for _, l := range e.LiveLessons() {
		r := lessonfile.Record{Lesson: l.Content()}
		if i := indexOfRecord(known, l.Text); i >= 0 {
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
			effects.Unmeasured = append(effects.Unmeasured, secret.Mask(r.Text()))
			continue
		}
		measured = append(measured, r)
		effects.Lessons = append(effects.Lessons, LessonEffect{Lesson: secret.Mask(r.Text()), Rule: r.RuleID(), Since: r.Time})
	}
	return measured
}
