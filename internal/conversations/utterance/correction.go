package utterance

// Kind says why a user corrected the agent.
type Kind string

// The kinds of correction.
const (
	AgentWrong   Kind = "agent_wrong"
	UserConfused Kind = "user_confused"
	ChangedMind  Kind = "changed_mind" // no fault of the agent's
)

// maxContext is how many bytes of a neighbouring message are read.
const maxContext = 2000

// outrightCorrection finds the phrases that correct whatever the agent said.
func (r *userMessage) outrightCorrection() (Kind, Span) {
	switch {
	case r.has(cueWrong):
		return AgentWrong, r.at[cueWrong]
	case r.has(cueChanged):
		return ChangedMind, r.at[cueChanged]
	case r.has(cueConfused):
		return UserConfused, r.at[cueConfused]
	}
	return "", Span{}
}

// correction weighs the cues against what the agent said: most need something to contradict.
func (r *userMessage) correction(l *language, context Context) (Kind, Span) {
	context.Agent = context.Agent[max(0, len(context.Agent)-maxContext):]
	switch kind, at := r.outrightCorrection(); {
	case kind == ChangedMind && r.agrees() && l.readAgent(context.Agent).elicits:
		return "", Span{} // it is the reason that the agent asked for
	case kind == AgentWrong && r.has(cueRequests) && r.asksAnew(context) && l.readAgent(context.Agent).readsBack:
		return ChangedMind, at
	case kind != "":
		return kind, at
	}
	if r.has(cueContrast) && !r.has(cueAgrees) && r.contradicts(context.Agent) {
		return AgentWrong, r.at[cueContrast]
	}
	if r.has(cueDenies) {
		return r.correctionAfterNo(l, context)
	}
	return r.correctionWithoutNo(l, context)
}

// correctionWithoutNo reads a message that puts other details in place of the agent's,
// without a "no".
func (r *userMessage) correctionWithoutNo(l *language, context Context) (Kind, Span) {
	short := r.words <= maxBareRequest
	upFront := r.has(cueRevises) && r.at[cueRevises].Start <= maxPreface
	revises := upFront || r.has(cueRevises) && short
	requests := r.has(cueRequests) && short && !r.has(cueDeclines)
	if r.has(cueAgrees) || !revises && !requests {
		return "", Span{}
	}
	agent := l.readAgent(context.Agent)
	if upFront && r.has(cueAsserts) && !agent.asks { // "Actually, she's my aunt"
		return AgentWrong, r.at[cueRevises]
	}
	aboutToAct := agent.AsksToConfirm || agent.Promise.Found()
	if agent.elicits || !agent.readsBack && (!upFront || !aboutToAct) {
		return "", Span{}
	}
	novel, repeated := r.values(context)
	switch {
	case revises && (agent.readsBack || novel):
		return ChangedMind, r.at[cueRevises]
	case repeated:
		return AgentWrong, r.at[cueRequests]
	case novel:
		return ChangedMind, r.at[cueRequests]
	}
	return "", Span{}
}

// maxBareRequest is the length in words up to which a request is taken as the
// answer to a read-back. A longer message has other business.
const maxBareRequest = 25

// correctionAfterNo reads a message that opens with "no".
func (r *userMessage) correctionAfterNo(l *language, context Context) (Kind, Span) {
	at := r.at[cueDenies]
	// "No, use the old one, thanks" asks for something before it thanks.
	redirects := r.has(cueRequests) && r.at[cueRequests].Start <= at.End+len(", ")
	declines := r.has(cueDeclines) && !r.has(cueRevises) && !redirects
	novel, repeated := r.values(context)
	if declines && !novel {
		return "", Span{}
	}
	agent := l.readAgent(context.Agent)
	var corrects bool
	switch {
	case agent.readsBack && !agent.elicits:
		corrects = !declines || r.words <= maxBareRequest
	case declines:
	case agent.asks || agent.AsksToConfirm:
		// "No" answers the question, unless it goes on to put a detail right.
		givesDetail := novel && (r.has(cueAsserts) || repeated && r.words <= maxRepetition)
		corrects = givesDetail || agent.AsksToConfirm && r.has(cueRevises) && r.words <= maxBareRequest
	default:
		corrects = novel || r.has(cueAsserts) || r.has(cueRevises) || r.has(cueRequests) ||
			r.words > 2 && !agent.AdmitsFailure
	}
	switch {
	case !corrects:
		return "", Span{}
	case repeated, !novel && r.restates(context):
		return AgentWrong, at
	case agent.readsBack && len(context.Earlier) > 0 && r.words > 2,
		novel && !r.has(cueAsserts) && r.wasEchoed(context):
		// The agent went by what it had been told, and the user now says something new.
		return ChangedMind, at
	case r.has(cueAsserts):
		return AgentWrong, at
	case r.has(cueRevises) && (agent.readsBack || novel):
		// The user asks for what they had not asked for before.
		return ChangedMind, at
	}
	return AgentWrong, at
}

// maxRepetition is the length in words up to which "no" and an earlier value
// are a repetition rather than a new request.
const maxRepetition = 8
