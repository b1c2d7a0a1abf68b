package keyname

import "github.com/septet/septet/internal/base/text"

// Grade is the kind of outcome that a name stands for.
type Grade int

// The grades.
const (
	NoGrade Grade = iota
	// PassOrFail is 1 or 0 where it is a number, and Stars is from 1 to 5.
	PassOrFail
	Stars
	// Rating and Score have no scale that their name tells.
	Rating
	Score
	// Status is an outcome only for some values.
	Status
)

var (
	grades = map[string]Grade{
		"reward": PassOrFail, "resolved": PassOrFail, "solved": PassOrFail, "success": PassOrFail, "successful": PassOrFail,
		"succeeded": PassOrFail, "passed": PassOrFail, "thumbs": PassOrFail, "thumb": PassOrFail, "helpful": PassOrFail,
		"csat": Stars, "stars": Stars, "rating": Rating, "satisfaction": Rating, "feedback": Rating, "vote": Rating,
		"score": Score, "outcome": Score, "resolution": Status, "status": Status,
	}
	// gradeQualifiers leave a grade that of the conversation, as toxicity in toxicity_score does not.
	gradeQualifiers = text.SetOf("is was user customer conversation session ticket task call final overall value")

	// Names with one of these words hold somebody's words or details, a credential, or a count.
	notFieldWords = text.SetOf(`title subject summary description comment remark note notes system instruction instructions reasoning
		thinking email phone mobile address birth dob ip password secret token tokens key authorization cookie url
		duration latency cost ms seconds index uuid`)
	// These name a record, its conversation or a person, spelled as Plain spells them.
	notFieldNames = text.SetOf(`id type role object name speaker sender author from to scope user customer username
		firstname lastname fullname customername familyid userid customerid conversationid sessionid threadid chatid
		dialogueid dialogid convid ticketid traceid spanid requestid messageid runid callid previousresponseid`)
)

func gradeNamedBy(words []string) (grade Grade) {
	for _, word := range words {
		switch next := grades[word]; {
		case next != NoGrade && (grade == NoGrade || next < grade):
			grade = next
		case next == NoGrade && !gradeQualifiers[word]:
			return NoGrade
		}
	}
	return grade
}

func describes(name string, words []string, m *Meaning) bool {
	isWords := m.Speech || m.Speaker != "" && name != "model" && name != "agent" || speechNames[words[len(words)-1]]
	return !isWords && !m.Arguments && !m.Result && m.TimeRank == 0 && !notFieldWords.Any(words) && !notFieldNames[Plain(name)]
}
