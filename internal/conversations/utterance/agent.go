package utterance

import (
	"strings"
	"unicode"
)

// Agent is what an agent's message does.
type Agent struct {
	// Promise commits to do something outside the chat. An offer that waits on
	// the user is none.
	Promise Span
	// ClaimsSuccess says that an action was done.
	ClaimsSuccess Span
	// AdmitsFailure says that something failed, could not be done or was not
	// found, or apologises for an error.
	AdmitsFailure bool
	// AsksToConfirm asks for a go-ahead or reads details back.
	AsksToConfirm bool
	// OffersHuman offers to bring a person in, or says that it does.
	OffersHuman bool
	// InvitesMore asks whether there is anything else.
	InvitesMore bool
	// GivesUp says that something went wrong, names no cause, and at most asks the user to try again.
	GivesUp bool
}

// Agent reads an agent's message.
func (l Language) Agent(said string) Agent { return l.language().readAgent(said).Agent }

// agentReading adds to Agent what decides how the user's answer is read.
type agentReading struct {
	Agent
	readsBack bool // repeats details for checking
	elicits   bool // new details are expected, so they correct nothing
	asks      bool // a "no" may be the plain answer
	retries   bool // asks the user to try again
	broke     Span // says that something went wrong
}

func (l *language) readAgent(said string) agentReading {
	var result agentReading
	foreign := true
	if l.pack != nil {
		result, foreign = l.pack().readAgent(said)
	}
	if foreign && result.Agent == (Agent{}) {
		if other := l.otherPack(said); other != nil {
			result, _ = other.readAgent(said)
		}
	}
	return result
}

// readAgent also reports whether the message may be in another language than the pack's.
func (p *pack) readAgent(said string) (result agentReading, foreign bool) {
	s := scanner{pack: p, phrases: p.agent, text: said}
	var look Span
	for s.next() {
		found := &s.found
		result.asks = result.asks || s.isQuestion() || found.has(cueAsks)
		if found.cues == 0 {
			continue
		}
		result.note(found)
		if found.has(cueReadBack) || found.has(cueGoAhead) {
			// What was announced so far waits for the answer.
			result.AsksToConfirm = true
			result.Promise = Span{}
		}
		// A condition reaches only forward: "it was sent, if you want to look".
		actual := func(c cue) bool {
			return found.has(c) && (!found.has(cueCondition) || found.at[cueCondition].Start > found.at[c].Start)
		}
		result.AdmitsFailure = result.AdmitsFailure || actual(cueFailure)
		// "It is booked, anything else?" asks about something else.
		stated := func(c cue) bool {
			return !s.isQuestion() || found.has(cueAsks) && found.at[cueAsks].Start >= found.at[c].End
		}
		if !result.ClaimsSuccess.Found() && actual(cueSuccess) && stated(cueSuccess) {
			result.ClaimsSuccess = found.at[cueSuccess]
		}
		if !result.Promise.Found() && !result.AsksToConfirm && found.has(cuePromise) && !found.has(cueCondition) && stated(cuePromise) {
			result.Promise = found.at[cuePromise]
		}
		if found.has(cueLooks) && !found.has(cueCondition) {
			look = found.at[cueLooks]
		}
	}
	if look.Found() && !result.Promise.Found() && !result.asks && !result.AsksToConfirm && endsMessage(said[look.End:]) {
		result.Promise = look
	}
	result.GivesUp = result.givesUp(said)
	return result, s.mayBeForeign()
}

// note records the cues that count wherever they stand.
func (r *agentReading) note(found *foundCues) {
	if found.has(cueBroke) {
		r.broke = found.at[cueBroke]
	}
	r.retries = r.retries || found.has(cueRetry)
	r.readsBack = r.readsBack || found.has(cueReadBack)
	r.elicits = r.elicits || found.has(cueElicits)
	r.OffersHuman = r.OffersHuman || found.has(cueHandOver)
	r.InvitesMore = r.InvitesMore || found.has(cueMore)
}

func (r *agentReading) givesUp(said string) bool {
	return r.broke.Found() && (r.retries || !strings.ContainsFunc(said[r.broke.End:], unicode.IsLetter))
}

// endsMessage reports whether the rest of a message only finishes its sentence.
func endsMessage(rest string) bool {
	stop := strings.IndexAny(rest, ".!:…\n")
	return stop < 0 || !strings.ContainsFunc(rest[stop:], unicode.IsLetter)
}
