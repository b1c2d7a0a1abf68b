package utterance

import (
	"math/bits"
	"strings"
)

// Context is what came before a user's message.
type Context struct {
	Agent   string   // what the agent said last, "" if nothing yet
	Earlier []string // the user's earlier messages, oldest first
	// Resumed means that the agent may have spoken before the log, or this part of it, begins.
	Resumed bool
}

// User is what a user's message does.
type User struct {
	Correction Kind   // "" for none
	Feedback   string // "", "critical", "constructive" or "positive"; only when it is no correction
	At         Span   // the words that show the correction or feedback
	Rejects    Span   // the detail that a contrast rejects, if the user had not given the other before
	WantsHuman Span   // asks for a person; a mere mention of one is not enough
	Agrees     bool   // says yes, go ahead or I confirm
	Refuses    bool   // says no, or not yet
	Closes     bool   // thanks, says goodbye or only acknowledges, and so needs no answer
}

// User reads a user's message.
func (l Language) User(said string, context Context) User {
	own := l.language()
	var result User
	foreign := true
	if own.pack != nil {
		result, foreign = own.readUser(own.pack(), said, context)
	}
	if foreign && result.Correction == "" {
		if other := own.otherPack(said); other != nil {
			if second, _ := own.readUser(other, said, context); second != (User{}) {
				return second
			}
		}
	}
	return result
}

// userMessage is a user's message with the cues found in it.
type userMessage struct {
	foundCues
	pack  *pack
	said  string
	words int
}

// Cues that answer the agent count only in the first sentences: further on, a
// "no" is about something else.
const (
	answerCues      cues = 1<<cueDenies | 1<<cueRevises | 1<<cueAsserts | 1<<cueRequests | 1<<cueContrast
	answerSentences      = 2
	maxPreface           = 12 // bytes, enough for "Sorry, " or "Hmm... "
)

// readUser also reports whether the message may be in another language than the pack's.
func (l *language) readUser(p *pack, said string, context Context) (result User, foreign bool) {
	r := userMessage{pack: p, said: said}
	s := scanner{pack: p, phrases: p.user, text: said}
	start := 0
	asks := false
	for i := 0; s.next(); i++ {
		set := s.found.cues
		if i == 0 {
			start = s.spans[0].Start
		} else if i >= answerSentences {
			set &^= answerCues
		}
		if s.isQuestion() {
			asks = true
			set &^= 1 << cueContrast // "the blue one, not the red?" only checks
			if s.n == 2 {
				set &^= 1<<cueAgrees | 1<<cuePositive | 1<<cueDenies // "Yes?"
			}
		}
		if set.has(cueDenies) && s.found.at[cueDenies].Start > start+maxPreface {
			set &^= 1 << cueDenies
		}
		for ; set != 0; set &= set - 1 {
			c := cue(bits.TrailingZeros32(uint32(set)))
			r.add(c, s.found.at[c])
		}
	}
	r.words = s.words
	if r.cues == 0 {
		isEmoji := s.words == 0 && !strings.ContainsAny(said, "?0123456789`\"") && said != ""
		return User{Closes: isEmoji}, s.mayBeForeign()
	}

	spoken := strings.TrimSpace(context.Agent) != ""
	if spoken {
		result.Correction, result.At = r.correction(l, context)
	} else if context.Resumed {
		result.Correction, result.At = r.outrightCorrection()
	}
	if result.Correction == "" {
		result.Feedback, result.At = r.feedback(l, context, spoken || context.Resumed)
	}
	if result.Correction == AgentWrong && result.At == r.where(cueContrast) {
		result.Rejects = r.rejected(context)
	}
	result.WantsHuman = r.where(cueHuman)
	result.Agrees = result.Correction == "" && r.agrees()
	result.Refuses = r.has(cueDenies) || r.has(cueReserves)
	result.Closes = r.has(cueCloses) && !asks && !r.has(cueRequests) && result.Correction == "" && !result.WantsHuman.Found()
	return result, s.mayBeForeign()
}

// agrees reports whether the message says yes and does not take it back.
func (r *userMessage) agrees() bool {
	return r.has(cueAgrees) && !r.has(cueDenies) && !r.has(cueReserves)
}

func (r *userMessage) feedback(l *language, context Context, spoken bool) (string, Span) {
	switch {
	case r.has(cueCritical):
		return "critical", r.at[cueCritical]
	case r.has(cueConstructive):
		return "constructive", r.at[cueConstructive]
	case r.has(cuePositive) && r.has(cueAgrees) && l.readAgent(context.Agent).AsksToConfirm:
		// "That's right" only answers the question.
	case r.has(cuePositive) && spoken:
		return "positive", r.at[cuePositive]
	}
	return "", Span{}
}
