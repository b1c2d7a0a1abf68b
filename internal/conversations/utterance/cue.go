package utterance

// A cue is one thing that a phrase can show. Each is a section of a pack.
type cue uint8

const (
	// What users say.
	cueWrong    cue = iota // says outrightCorrection that the agent erred
	cueConfused            // cannot follow the agent
	cueChanged             // takes back their own words
	cueRevises             // wants something else; counts only against details the agent gave
	cueDenies              // opens with "no"
	cueAsserts             // states how things are: "it's on…"
	cueRequests            // states a wish: "I'd like…"
	cueContrast            // the "not" of "Thursday, not Tuesday"
	cueDeclines            // turns an offer down or ends the conversation
	cueAgrees
	cueReserves // takes the force out of a yes: "but first…"
	cueValue    // a day, a month or a number in words
	cueCritical
	cueConstructive
	cuePositive
	cueHuman
	cueCloses // thanks, a goodbye or a bare acknowledgement

	// What agents say.
	cuePromise
	cueLooks     // announces a look-up, whose result the same message may give
	cueCondition // makes a promise or a claim hypothetical
	cueSuccess
	cueFailure
	cueReadBack // repeats details for checking
	cueGoAhead  // asks leave to act
	cueElicits  // asks for details that it lacks
	cueAsks     // a question or a request, with or without its mark
	cueMore     // "anything else?"
	cueHandOver // offers a person, or says that one takes over
	cueBroke    // says that something went wrong, and not what
	cueRetry    // asks for the same again, with nothing changed

	cueCount
	firstAgentCue = cuePromise
)

var cueNames = [cueCount]string{
	cueWrong: "wrong", cueConfused: "confused", cueChanged: "changed", cueRevises: "revises",
	cueDenies: "denies", cueAsserts: "asserts", cueRequests: "requests", cueContrast: "contrast",
	cueDeclines: "declines", cueAgrees: "agrees", cueReserves: "reserves", cueValue: "value",
	cueCritical: "critical", cueConstructive: "constructive", cuePositive: "positive", cueHuman: "human", cueCloses: "closes",
	cuePromise: "promise", cueCondition: "condition", cueSuccess: "success", cueFailure: "failure",
	cueReadBack: "readback", cueGoAhead: "goahead", cueElicits: "elicits", cueAsks: "asks",
	cueLooks: "looks", cueMore: "more", cueHandOver: "handover", cueBroke: "broke", cueRetry: "retry",
}

// cues is a set of cues.
type cues uint32

func (s cues) has(c cue) bool { return s&(1<<c) != 0 }

// foundCues holds where each cue was first seen.
type foundCues struct {
	cues
	at [cueCount]Span // meaningful only for the cues in the set
}

func (s *foundCues) add(c cue, at Span) {
	if !s.has(c) {
		s.cues |= 1 << c
		s.at[c] = at
	}
}

func (s *foundCues) where(c cue) Span {
	if s.has(c) {
		return s.at[c]
	}
	return Span{}
}
