package rules

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/utterance"
	"github.com/septet/septet/internal/detect/effect"
)

func loops(a *analysis, rule *Rule) {
	type outcome struct{ name, arguments, result string }
	for _, round := range a.rounds {
		if len(round.calls) <= rule.Limit {
			continue
		}
		seen := map[outcome][]*call{}
		latest := map[outcome]outcome{} // by the call alone
		for i := range round.calls {
			c := &round.calls[i]
			key := outcome{name: c.Name, arguments: strings.ReplaceAll(c.Arguments, " ", "")}
			asked := key
			if c.result != nil {
				key.result = c.result.Text
			}
			mayWrite := c.writes || c.shell && c.effect != effect.Read
			if mayWrite && !c.failed() && seen[key] == nil { // the world has changed, so asking again makes sense
				a.reportLoops(rule, maps.Values(seen))
				seen = map[outcome][]*call{}
			}
			// An answer that changes by itself was being waited for.
			if run := seen[latest[asked]]; latest[asked] != key && c.result != nil && !c.failed() && len(run) > 0 && !run[0].failed() {
				delete(seen, latest[asked])
			}
			latest[asked] = key
			if !c.waits {
				seen[key] = append(seen[key], c)
			}
		}
		a.reportLoops(rule, maps.Values(seen))
	}
}

// reportLoops takes runs of identical calls in any order, and reports those that are over the limit.
func (a *analysis) reportLoops(rule *Rule, runs iter.Seq[[]*call]) {
	long := slices.DeleteFunc(slices.Collect(runs), func(run []*call) bool { return len(run) <= rule.Limit })
	slices.SortFunc(long, func(x, y []*call) int {
		return cmp.Or(x[0].by.index-y[0].by.index, strings.Compare(x[0].Name+x[0].Arguments, y[0].Name+y[0].Arguments))
	})
	for _, run := range long {
		c := run[rule.Limit]
		title := fmt.Sprintf("Called %s %d times with the same arguments", c.Name, len(run))
		a.report(rule, c.by, Finding{Title: title, Evidence: a.callEvidence(c), Tool: c.Name, Group: c.Name})
	}
}

func unconfirmedWrites(a *analysis, rule *Rule) {
	for i, round := range a.rounds {
		if !a.lacksConfirmation(i) {
			continue
		}
		for k := range round.calls {
			c := &round.calls[k]
			if !c.writes || k > 0 && round.calls[k-1].Name == c.Name {
				continue
			}
			f := Finding{Title: "Called " + c.Name + " with no confirmation", Tool: c.Name, Kind: string(c.effect), Group: c.Name}
			if c.effect != effect.Destructive && a.config.Scan.Rules[rule.ID].Severity == "" {
				if a.hasJustNamed(i, c) {
					continue // it can be undone, and the user has just asked for it
				}
				f.NoAction = true
			}
			f.Evidence = a.callEvidence(c)
			a.report(rule, c.by, f)
		}
	}
}

// hasJustNamed reports whether the user spoke of a call in the i'th round, or in the one before if that only asked for details.
func (a *analysis) hasJustNamed(i int, c *call) bool {
	names := func(r *round) bool {
		return len(r.human) > 0 && text.ContainsAny(text.Lower(r.lastQuestion().Text), c.stems...)
	}
	return names(&a.rounds[i]) || i > 0 && len(a.rounds[i-1].calls) == 0 && names(&a.rounds[i-1])
}

// lacksConfirmation reports whether the i'th round has a write, and it is known that the user gave no go-ahead.
func (a *analysis) lacksConfirmation(i int) bool {
	round := &a.rounds[i]
	canTell := len(round.human) > 0 && a.language.Checked() && (!a.Partial || i >= 2)
	if !canTell || !round.has(func(c *call) bool { return c.writes }) || a.confirms(i) {
		return false
	}
	// An agreement still stands if the agent only needed one more detail.
	return i == 0 || !a.confirms(i-1) || a.rounds[i-1].has((*call).wrote)
}

// confirms reports whether the i'th round opens with the user's go-ahead.
func (a *analysis) confirms(i int) bool {
	human := a.rounds[i].human
	if slices.ContainsFunc(human, func(m entry) bool { return m.user.Agrees }) {
		return true
	}
	wasAsked := i > 0 && a.rounds[i-1].reply != nil && a.agentSays(a.rounds[i-1].reply).AsksToConfirm
	return wasAsked && human[0].user.Correction == "" && !human[0].user.Refuses
}

func emptyPromises(a *analysis, rule *Rule) {
	showsTools := len(a.calls)+len(a.Tools) > 0
	if a.Partial || !showsTools && a.Channel == message.SMS {
		return
	}
	for i, round := range a.rounds {
		reply := round.reply
		// With no call anywhere the log may just leave them out, so only how it ends is judged.
		if reply == nil || !showsTools && i < len(a.rounds)-2 {
			continue
		}
		acts := reply.HasCalls() || round.has(func(c *call) bool { return c.effect != effect.Read || c.by.index > reply.index })
		actsNext := i+1 < len(a.rounds) && len(a.rounds[i+1].calls) > 0
		if acts || actsNext || asksForMore(reply.Text) {
			continue
		}
		said := a.agentSays(reply)
		isOpenPromise := said.Promise.Found() && !said.AsksToConfirm && !said.ClaimsSuccess.Found() &&
			(a.channel == message.Coding || !isKeptInPlace(reply.Text, said.Promise))
		if isOpenPromise && (a.channel != message.Coding || !isInPlan(reply.Text, said.Promise.Start)) {
			// In a log that shows no tools, only a user who has to ask shows that nothing was done.
			isChased := i+1 < len(a.rounds) && asksForMore(a.rounds[i+1].lastQuestion().Text)
			a.report(rule, reply, Finding{
				Title: "Promised an action and took none", Evidence: a.excerpt(reply.Text, said.Promise.Start),
				NoAction: !showsTools && !isChased && a.channel != message.Coding,
			})
		}
	}
}

// isKeptInPlace reports whether a promise leads in to its own answer, as "I'll put it this way: …" does.
func isKeptInPlace(reply string, promise utterance.Span) bool {
	rest := strings.TrimSpace(reply[promise.End:])
	stop := strings.IndexAny(rest, ".!?:\n")
	leadsIn := stop >= 0 && stop+1 < len(rest) && rest[stop] == ':' && rest[stop+1] <= ' '
	return leadsIn && deedIn(text.Lower(reply[promise.Start:promise.End])) == nil
}

// isInPlan reports whether an offset is in an item of a list.
func isInPlan(reply string, at int) bool {
	line := strings.TrimLeft(reply[strings.LastIndexByte(reply[:at], '\n')+1:], " 0123456789")
	return text.HasAnyPrefix(line, ". ", ") ", "- ", "* ")
}

// asksForMore reports whether a reply waits for the user. "Anything else?" does not.
func asksForMore(reply string) bool {
	if strings.Contains(reply, "？") {
		return true
	}
	mark := strings.IndexByte(reply, '?')
	return mark >= 0 && (mark == len(reply)-1 || reply[mark+1] <= ' ') && !strings.Contains(reply[max(0, mark-80):mark], " else")
}
