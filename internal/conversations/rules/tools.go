package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/utterance"
	"github.com/septet/septet/internal/detect/effect"
)

func toolErrors(a *analysis, rule *Rule) {
	finding := func(tool, failure string) Finding {
		line := a.errorLine(failure)
		return Finding{
			Title: tool + " failed", Evidence: line, Tool: tool, Group: tool + ": " + errorPattern(line),
			NoAction: strings.HasPrefix(failure, declinedByUser),
		}
	}
	for i := range a.calls {
		if c := &a.calls[i]; c.failed() && (a.channel != message.Coding || !c.ranAndFailed()) {
			f := finding(c.Name, c.failure)
			f.NoAction = f.NoAction || a.isPutRight(i)
			if a.config.Scan.Rules[rule.ID].Severity == "" && (a.isSlip(i) || a.isMadeGood(i)) {
				f.Severity = Info
			}
			a.report(rule, c.result, f)
		}
	}
	a.each(message.Tool, func(m *entry) {
		if !m.paired {
			if failure := failureOf(m.Message); failure != "" {
				a.report(rule, m, finding(cmp.Or(m.ToolName, "a tool"), failure))
			}
		}
	})
}

// declinedByUser opens a coding harness's result for a call that the user did not allow.
const declinedByUser = "The user doesn't want to proceed"

// nearbyCalls is how far from a failed call another may be, and still be a second try.
const nearbyCalls = 6

func (a *analysis) callsAfter(i int) []call { return a.calls[i+1 : min(len(a.calls), i+1+nearbyCalls)] }

func (c *call) foundNothing() bool {
	return c.effect == effect.Read && text.ContainsAny(text.Lower(c.failure), "not found", "not_found", "no such", "not exist", "no match")
}

// isSlip reports whether the i'th call is its tool's only failure, and either found nothing or worked at the next try.
func (a *analysis) isSlip(i int) bool {
	c := &a.calls[i]
	failedToo := func(other call) bool { return other.Name == c.Name && other.failed() }
	worked := func(other call) bool { return other.Name == c.Name && other.result != nil }
	if slices.ContainsFunc(a.calls[max(0, i-nearbyCalls):i], failedToo) || slices.ContainsFunc(a.callsAfter(i), failedToo) {
		return false
	}
	return c.foundNothing() || slices.ContainsFunc(a.callsAfter(i), worked)
}

// isMadeGood reports whether the i'th call is a refused write, and the next few do the job on the same record.
func (a *analysis) isMadeGood(i int) bool {
	c := &a.calls[i]
	return c.writes && c.failed() && c.subject() != "" && slices.ContainsFunc(a.callsAfter(i), func(next call) bool {
		return next.wrote() && next.result != nil && next.subject() == c.subject()
	})
}

// isPutRight reports whether the i'th call is a look-up that found nothing, and one of the next few did.
func (a *analysis) isPutRight(i int) bool {
	c := &a.calls[i]
	return c.foundNothing() && slices.ContainsFunc(a.callsAfter(i), func(next call) bool {
		// find_user_by_name may stand in for find_user_by_email.
		isAlike := next.Name == c.Name || len(c.stems) >= 2 && len(next.stems) >= 2 && slices.Equal(c.stems[:2], next.stems[:2])
		return isAlike && next.result != nil && !next.failed()
	})
}

func errorsAsSuccess(a *analysis, rule *Rule) {
	for _, round := range a.rounds {
		if round.reply == nil || !round.has((*call).failed) {
			continue
		}
		failed := cmp.Or(unrecovered(round.calls), a.claimedByName(round))
		if failed == nil || round.reply.index < failed.result.index || claimsOtherWrites(round, failed) || failed.wasDoneAlready() {
			continue
		}
		said := a.agentSays(round.reply)
		at := said.ClaimsSuccess
		if !at.Found() && !said.AdmitsFailure {
			at = failed.claimByOwnVerb(round.reply.Text)
		}
		if !at.Found() || a.claimsSomethingElse(round, at, failed) {
			continue
		}
		if state := failed.obstacleIn(failed.failure); state != "" && strings.Contains(text.Lower(round.reply.Text), state) {
			continue // the reply passes it on
		}
		if !said.AdmitsFailure || !a.takesBack(round.reply) && a.claimIn(round.reply.Text, at).deed == failed.deed {
			a.report(rule, round.reply, Finding{
				Title: "Reported success, but " + failed.Name + " failed", Evidence: a.excerpt(round.reply.Text, at.Start),
				Tool: failed.Name, Group: failed.Name,
			})
		}
	}
}

// statesDeed is a sentence that opens with "I've redeemed" or "Your seat is reserved".
var statesDeed = text.Pattern(`(?i)(?:^|[.!,] )((?:(?:i|we)(?:['’]ve| have)?|your \w+(?: \w+)?(?:['’]s| is| are| has| have)(?: been)?)` +
	`(?: now| just| successfully)? (\w+ed))\b([^.!?\n]*\??)`)

// claimByOwnVerb finds a claim in the failed tool's own verb, which no list of verbs need hold.
func (c *call) claimByOwnVerb(reply string) utterance.Span {
	if c.effect == effect.Read || c.shell || strings.Contains(text.Lower(c.failure), "already") {
		return utterance.Span{}
	}
	for _, at := range statesDeed().FindAllStringSubmatchIndex(reply, -1) {
		verb, rest := text.Lower(reply[at[4]:at[5]]), reply[at[6]:at[7]]
		isPlain := !strings.HasSuffix(rest, "?") && !takingBack.Any(text.Words(rest))
		if isPlain && c.namesOwnDeed(verb) && !strings.Contains(text.Lower(c.failure), verb) {
			return utterance.Span{Start: at[2], End: at[3]}
		}
	}
	return utterance.Span{}
}

// wasDoneAlready reports whether a call failed only because its deed had been done, so that it is true to say so.
func (c *call) wasDoneAlready() bool {
	_, after, found := strings.Cut(text.Lower(c.failure), "already ")
	verb, _, _ := strings.Cut(strings.TrimPrefix(after, "been "), " ")
	return found && c.deed != nil && c.deed.whole && c.deed.isIn(verb)
}

// claimsOtherWrites reports whether a reply may be about the writes that worked, and not about the call that failed.
func claimsOtherWrites(round round, failed *call) bool {
	if !round.has((*call).wrote) {
		return false
	}
	reply := text.Lower(round.reply.Text)
	// A check that fails after an edit contradicts only a claim that all is well.
	isHarmlessCheck := failed.shell && !failed.writes && !text.ContainsAny(reply, "pass", "fixed", "works", "green", "success")
	return isHarmlessCheck || text.ContainsAny(reply, "however", ", but ")
}

// claimsSomethingElse reports whether a reply says nothing of the deed that failed, and its claim is true without it:
// another write did it, or a booking that could not be cancelled still stands.
func (a *analysis) claimsSomethingElse(round round, at utterance.Span, failed *call) bool {
	claimed := a.claimIn(round.reply.Text, at)
	if claimed.deed == nil || failed.deed == nil || failed.deed.isIn(text.Lower(round.reply.Text)) {
		return false
	}
	stillStands := !claimed.own && claimed.isIn("book") && failed.deed.isIn("cancel")
	return stillStands || round.has(func(c *call) bool { return c.wrote() && claimed.isIn(text.Snake(c.Name)) })
}

// unrecovered returns a failed call that no later one can have made up for, or nil.
func unrecovered(calls []call) *call {
	for i := len(calls) - 1; i >= 0; i-- {
		switch c := &calls[i]; {
		case c.effect == effect.Read:
		case c.failed():
			return c
		default:
			return nil
		}
	}
	// With only look-ups, the claim must rest on nothing but failures.
	if len(calls) == 0 || slices.ContainsFunc(calls, func(c call) bool { return !c.failed() }) {
		return nil
	}
	return &calls[len(calls)-1]
}

// claimedByName returns a failed write whose own verb the reply uses, as "cancelled" for cancel_order.
// A write with another verb has not made up for it.
func (a *analysis) claimedByName(round round) *call {
	at := a.agentSays(round.reply).ClaimsSuccess
	if !at.Found() || a.channel == message.Coding {
		return nil
	}
	claim := text.Lower(round.reply.Text[at.Start:at.End])
	var failed *call
	for i := range round.calls {
		if c := &round.calls[i]; c.writes && len(c.stems) > 0 && strings.Contains(claim, c.stems[0]) {
			if !c.failed() {
				return nil
			}
			failed = c
		}
	}
	return failed
}
