package rules

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

var (
	// obstacle is a refusal with no negative word: a state that stands in the way, a demand or a limit.
	obstacle = text.Pattern(`\b(?:is|are|has|has been)(?: currently| temporarily| already| still)? ` +
		`(locked|frozen|blocked|suspended|disabled|inactive|archived|closed|expired|full|fully booked|taken|in use|busy|down|on hold)\b|` +
		`\b(sold out|out of stock|(?:window|period) (?:closed|ended)|no longer available|must (?:be|have)|requires|required$|` +
		`(?:limit|quota) (?:reached|exceeded)|too (?:low|high|large|small|long|short)|try again later)\b`)
	// outcomeWords show that a sentence tells what came of a write, or what comes next.
	outcomeWords = text.SetOf("now will next upon until old previous days hours minutes success successful successfully")
	// usingVerbs open the names of the tools that need a record to be open for use, beside those whose deed adds something.
	usingVerbs = text.SetOf(`apply redeem withdraw deposit purchase buy activate renew register invite upload
		reset reschedule exchange return`)
	// stoppingWords are in the names of tools that put a record out of use, so that "the card is locked" is their success.
	stoppingWords = text.SetOf("lock freeze block suspend suspension hold close closure cancellation report fraud stop pause")

	// notices are what a write may send or record on the side.
	notices = text.Pattern(`\b(e-?mail|sms|text|notif|receipt|invit|remind|webhook|calendar|sync|audit|analytics)`)
	// clauseBreak ends a clause or a sentence.
	clauseBreak = text.Pattern(`[;,()\n—]|[.!:] | - | (?:but|and|though|although|however) `)
	// takingBack are words beside which a participle does not say that a thing has just been done.
	takingBack = text.SetOf("not no never t be already only non if once when after out up still")
)

// usesRecord reports whether the words of a tool's name say that it draws on a record, which a lock or a limit would prevent.
func usesRecord(words []string, d *deed) bool {
	return len(words) > 0 && (usingVerbs[words[0]] || d != nil && d.adds && d.isIn(words[0])) && !stoppingWords.Any(words)
}

// obstacleIn returns the words for what stood in a write's way, if its result is one short sentence that says nothing else.
func (c *call) obstacleIn(result string) string {
	const maxLength, maxSubject = 100, 3
	if !c.usesRecord || len(result) > maxLength {
		return ""
	}
	sentence := strings.TrimRight(text.Lower(result), ".!")
	at := obstacle().FindStringSubmatchIndex(sentence)
	if at == nil {
		return ""
	}
	subject, found := sentence[:at[0]], sentence[max(at[2], at[4]):at[1]]
	// After another clause it is a remark, as in "You got the last seat, so the flight is full".
	isRemark := clauseBreak().MatchString(subject) || len(strings.Fields(subject)) > maxSubject
	// What the tool makes or settles may end up so: a seat is locked in, a loan is closed, a shipment requires a signature.
	isOutcome := text.HasAnyPrefix(found, "locked", "closed", "requires") && text.ContainsAny(subject, c.stems...)
	if isOutcome || isRemark && found != "try again later" {
		return ""
	}
	others := text.Words(subject + " " + sentence[at[1]:])
	if outcomeWords.Any(others) || slices.ContainsFunc(others, c.isWordForDone) || c.wasGiven(found) {
		return ""
	}
	return found
}

// wasGiven reports whether a call's arguments hold some words, which a result may then only echo.
func (c *call) wasGiven(words string) bool {
	return strings.Contains("_"+text.Snake(c.Arguments)+"_", "_"+text.Snake(words)+"_")
}

// failedOnlyAside reports whether a failed write's result says that the write happened, and that only a notice of it did not.
func (c *call) failedOnlyAside(result string) bool {
	const maxLength = 600
	if len(result) > maxLength || c.deed != nil && c.deed.isIn("send") || !c.namesOtherNotice(text.Lower(c.failure)) {
		return false
	}
	isDone, afterNotice := false, false
	for _, clause := range clauseBreak().Split(strings.ReplaceAll(text.Lower(result), `": `, `":`), -1) {
		words := text.Words(clause)
		switch {
		case c.namesOtherNotice(clause):
			afterNotice = true
		case slices.Contains(words, "false"), c.isRefusingCode(strings.TrimSpace(clause)) && strings.Contains(clause, "status"):
			return false
		case refusedInWords().MatchString(clause):
			// After the notice, it may say why that failed.
			if !afterNotice || c.deed != nil && c.deed.isIn(clause) {
				return false
			}
		case !takingBack.Any(words) && !strings.ContainsAny(text.Tail(clause, 2), "{["):
			// In JSON, "created" or "refunded" is also the name of a time or an amount.
			if _, value, isMember := strings.Cut(clause, `":`); isMember && !strings.HasPrefix(value, "true") {
				words = text.Words(value)
			}
			isDone = isDone || slices.ContainsFunc(words, c.isWordForDone)
		}
	}
	return isDone
}

// namesOtherNotice reports whether a text in lower case names a notice that is not the tool's own job.
func (c *call) namesOtherNotice(lower string) bool {
	notice := strings.ReplaceAll(notices().FindString(lower), "-", "")
	return notice != "" && !strings.Contains(text.Lower(c.Name), notice)
}
