package app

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
)

// event is something in a log that a lesson's effect counts.
type event struct {
	kind eventKind
	// rule is that of an opportunity or a violation.
	rule string
	when time.Time
}

type eventKind int

const (
	agentTurn eventKind = iota
	opportunity
	violation
)

// meter judges logs by the rules of some lessons.
type meter struct {
	*bench
	scanner *rules.Scanner
	// opportunities are by rule.
	opportunities map[string]rules.Opportunity
}

func (b *bench) meterFor(records []lessonfile.Record) (*meter, error) {
	scanner, err := rules.New(b.Config, rules.Options{Deferred: true, Now: b.now})
	if err != nil {
		return nil, err
	}
	m := &meter{b, scanner, map[string]rules.Opportunity{}}
	for _, r := range records {
		m.opportunities[r.RuleID()] = scanner.OpportunityOf(r.RuleID())
		if r.Tool != "" && len(r.NeverSay) == 0 {
			m.opportunities[r.RuleID()] = rules.CallOf(r.Tool)
		}
		if r.IsOwn() {
			addCheck(scanner, r, func(string) bool { return true })
		}
	}
	scanner.Only(slices.Collect(maps.Keys(m.opportunities)))
	return m, nil
}

// read gives count each event of some logs.
func (m *meter) read(ctx context.Context, logs []string, count func(event)) error {
	source := transcript.Source{Paths: logs, Dates: datesOf(m.Config)}
	if m.KeepsLogs && m.scope.ID != store.Global && slices.Equal(logs, logsOf(m.proj, m.Workspace, m.scope.ID)) {
		source.Family = m.scope.ID // no other's routing need be read
	}
	covers := m.covers()
	_, err := transcript.Read(ctx, source, func(batch transcript.Batch) (events []event) {
		for _, c := range batch.Conversations {
			// Logs that name no scope were chosen by whoever named them.
			if c.Scope == "" || covers(c.Scope) {
				events = append(events, m.eventsOf(m.scanner.Judge(c))...)
			}
		}
		for _, signal := range batch.Signals {
			if f, found := m.scanner.JudgeSignal(signal); found && (signal.Scope == "" || covers(signal.Scope)) {
				events = append(events, event{violation, f.Rule, f.Time})
			}
		}
		return events
	}, func(events []event) error {
		for _, e := range events {
			count(e)
		}
		return nil
	})
	return secret.MaskError(err)
}

func (m *meter) eventsOf(result *rules.Result) (events []event) {
	if result == nil {
		return nil
	}
	for _, when := range result.Summary.Times(rules.Turn) {
		events = append(events, event{agentTurn, "", when})
	}
	for rule, kind := range m.opportunities {
		for _, when := range result.Summary.Times(kind) {
			events = append(events, event{opportunity, rule, when})
		}
	}
	for _, f := range result.Findings {
		events = append(events, event{violation, f.Rule, cmp.Or(f.Time, result.Summary.Start)})
	}
	return events
}
