// Package meter counts how often past conversations break the rules that lessons are tied to. Start at New.
package meter

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/transcript"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project/config"
)

// Event is something in a log that a lesson's effect counts.
type Event struct {
	Kind Kind
	// Rule is that of an opportunity or a violation.
	Rule string
	Time time.Time
}

// Kind says what an event is.
type Kind int

// The kinds of event.
const (
	AgentTurn Kind = iota
	Opportunity
	Violation
)

// Meter judges logs by the rules of some lessons.
type Meter struct {
	*store.ScopeFiles
	// ownLogs are those that the workspace keeps for the scope.
	ownLogs []string
	scanner *rules.Scanner
	// Opportunities are by rule.
	Opportunities map[string]rules.Opportunity
}

// New returns a meter for the rules of some records.
func New(files *store.ScopeFiles, ownLogs []string, records []lessonfile.Record) (*Meter, error) {
	scanner, err := rules.New(files.Config, rules.Options{Deferred: true, Now: files.Time})
	if err != nil {
		return nil, err
	}
	m := &Meter{ScopeFiles: files, ownLogs: ownLogs, scanner: scanner, Opportunities: map[string]rules.Opportunity{}}
	for _, r := range records {
		m.Opportunities[r.RuleID()] = scanner.OpportunityOf(r.RuleID())
		if r.Tool != "" && len(r.NeverSay) == 0 {
			m.Opportunities[r.RuleID()] = rules.CallOf(r.Tool)
		}
		if r.IsOwn() {
			AddCheck(scanner, r, func(string) bool { return true })
		}
	}
	scanner.Only(slices.Collect(maps.Keys(m.Opportunities)))
	return m, nil
}

// Read gives count each event of some logs.
func (m *Meter) Read(ctx context.Context, logs []string, count func(Event)) error {
	source := transcript.Source{Paths: logs, Dates: transcript.Dates{Order: transcript.DateOrder(m.Config.Scan.DateOrder)}}
	source.Mappings = m.Config.Scan.Mappings
	if m.KeepsLogs && m.Scope.ID != store.Global && slices.Equal(logs, m.ownLogs) {
		source.Family = m.Scope.ID // no other's routing need be read
	}
	covers := m.Covers()
	_, err := transcript.Read(ctx, source, func(batch transcript.Batch) (events []Event) {
		for _, c := range batch.Conversations {
			// Logs that name no scope were chosen by whoever named them.
			if c.Scope == "" || covers(c.Scope) {
				events = append(events, m.eventsOf(m.scanner.Judge(c))...)
			}
		}
		for _, signal := range batch.Signals {
			if f, found := m.scanner.JudgeSignal(signal); found && (signal.Scope == "" || covers(signal.Scope)) {
				events = append(events, Event{Kind: Violation, Rule: f.Rule, Time: f.Time})
			}
		}
		return events
	}, func(events []Event) error {
		for _, e := range events {
			count(e)
		}
		return nil
	})
	return secret.MaskError(err)
}

func (m *Meter) eventsOf(result *rules.Result) (events []Event) {
	if result == nil {
		return nil
	}
	for _, when := range result.Summary.Times(rules.Turn) {
		events = append(events, Event{Kind: AgentTurn, Time: when})
	}
	for rule, kind := range m.Opportunities {
		for _, when := range result.Summary.Times(kind) {
			events = append(events, Event{Kind: Opportunity, Rule: rule, Time: when})
		}
	}
	for _, f := range result.Findings {
		events = append(events, Event{Kind: Violation, Rule: f.Rule, Time: cmp.Or(f.Time, result.Summary.Start)})
	}
	return events
}

// AddCheck has a scanner look for what a lesson forbids, in the scopes that it covers.
func AddCheck(scanner *rules.Scanner, r lessonfile.Record, covers func(scope string) bool) {
	order := config.OrderRule{Tool: r.Tool, Requires: r.Requires, NeverAfter: r.NeverAfter, Same: r.Same}
	ban := rules.Ban{Phrases: r.NeverSay, Programs: r.NeverRun, Order: order, Refusal: r.Refusal}
	scanner.AddLesson(r.RuleID(), secret.Mask(r.Text()), covers, ban)
}
