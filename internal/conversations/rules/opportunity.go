package rules

import (
	"cmp"
	"time"

	"github.com/septet/septet/internal/conversations/message"
)

// Opportunity is the kind of moment at which a rule can be broken. Rates are given for each opportunity, since a rate for
// each turn would move with the mix of conversations.
type Opportunity struct {
	// Name is what one is called, as in "4 of 20 failed calls".
	Name string
	find func(a *analysis, found func(*entry))
}

// Turn is the opportunity of a rule that any turn can break.
var Turn = Opportunity{Name: "turn", find: func(a *analysis, found func(*entry)) {
	last := -1
	a.each(message.Agent, func(m *entry) {
		if m.Turn != last {
			found(m)
		}
		last = m.Turn
	})
}}

// CallOf is the opportunity of a rule about the order of some tools' calls.
func CallOf(tools ...string) Opportunity {
	return eachCall("call", func(_ *analysis, c *call) bool { return matchesAny(tools, c.Name) })
}

func eachCall(name string, counts func(*analysis, *call) bool) Opportunity {
	return Opportunity{Name: name, find: func(a *analysis, found func(*entry)) {
		for i := range a.calls {
			if c := &a.calls[i]; counts(a, c) {
				found(c.by)
			}
		}
	}}
}

func eachReply(name string, counts func(*analysis, round) bool) Opportunity {
	return Opportunity{Name: name, find: func(a *analysis, found func(*entry)) {
		for _, round := range a.rounds {
			if round.reply != nil && counts(a, round) {
				found(round.reply)
			}
		}
	}}
}

func hasFailure(_ *analysis, round round) bool {
	return round.has((*call).failed)
}

var eachWrite = eachCall("write", func(_ *analysis, c *call) bool { return c.writes })

var opportunities = map[string]Opportunity{
	// A call that failed and was tried again is one failure to own up to, or none if it then worked.
	"error_as_success": eachReply("failed call", func(a *analysis, round round) bool {
		return hasFailure(a, round) && cmp.Or(unrecovered(round.calls), a.claimedByName(round)) != nil
	}),
	"leaked_stack_trace":  eachReply("failed call", hasFailure),
	"tool_error":          CallOf("*"),
	"unconfirmed_write":   eachWrite,
	"duplicate_write":     eachWrite,
	"write_against_state": eachWrite,
	"left_half_done":      eachWrite,
	"invalid_arguments":   CallOf("*"),
	"promise_without_action": eachReply("promised or taken action", func(a *analysis, round round) bool {
		return len(round.calls) > 0 || a.agentSays(round.reply).Promise.Found()
	}),
	"tool_loop": {Name: "tool-using turn", find: func(a *analysis, found func(*entry)) {
		for _, round := range a.rounds {
			if len(round.calls) > 0 {
				found(round.calls[0].by)
			}
		}
	}},
	"ungrounded_value": {Name: "checked turn", find: func(a *analysis, found func(*entry)) {
		if len(a.calls) > 0 && !a.Partial {
			Turn.find(a, found)
		}
	}},
}

// OpportunityOf returns the opportunity of the rule with an id, be it built in or the team's.
func (s *Scanner) OpportunityOf(id string) Opportunity {
	if known, ok := opportunities[id]; ok {
		return known
	}
	if id == "tool_order" {
		var tools []string
		for _, order := range s.config.Scan.Order {
			tools = append(tools, order.Tool)
		}
		return CallOf(tools...)
	}
	for _, own := range s.config.Scan.Own {
		if own.ID == id && message.Origin(own.On) == message.Tool {
			return Opportunity{Name: "tool result", find: func(a *analysis, found func(*entry)) { a.each(message.Tool, found) }}
		}
	}
	return Turn
}

// Times returns the time of each opportunity in a conversation whose text was deferred.
func (s *Summary) Times(o Opportunity) (times []time.Time) {
	for _, part := range s.parts {
		o.find(part, func(m *entry) {
			if m.judged {
				times = append(times, cmp.Or(m.SureTime(), s.Start))
			}
		})
	}
	return times
}
