package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

var (
	// refusals are how a write says, in one word, that it did not happen.
	refusals = text.SetOf(`declined rejected denied refused failed failure fail error errored unsuccessful invalid forbidden unauthorized
		unauthorised blocked aborted timeout timed_out not_allowed not_permitted not_found not_eligible ineligible insufficient_funds
		not_processed not_possible unavailable`)
	refusedInWords = text.Pattern(`^[^\pL\d]*(?:(?:update|delete) 0$|0 rows? (?:affected|updated|deleted)|not \w+ed$|` +
		`sorry|unfortunately|invalid|missing|too (?:late|many)|only .* (?:can|may) be|` +
		`no .*\b(?:found|exists)|no such|nothing to|\w+ blocked:)|` +
		`\b(?:could not|couldn't|cannot|can not|can't|unable to|can only be|does not exist|doesn't exist|` +
		`(?:was|were|is|are|has|have) not (?:been )?(?:\w+ed|sent|paid|possible|eligible|found|available|\w+able)|wasn't \w+ed|` +
		`not (?:allowed|permitted|eligible|authori[sz]ed|found|enough|possible)|(?:has|is|card|window|session|token) expired|` +
		`is (?:outside|past) the|exceeds the|timed out|declined|rejected|denied|refused|failed|unsuccessful|insufficient)\b|` +
		`échoué|refusé|fehlgeschlagen|abgelehnt|no se pudo|rechazad|falhou|recusad|失败|失敗`)
	// harmless are uses of those words that describe something else, as in "a refund for the failed delivery".
	harmless = text.Pattern(`\b(?:for|the|a|of) (?:failed|declined|rejected|denied|refused) \w|` +
		`\b(?:old|previous) \w+ (?:has|is) expired|` +
		`\b(?:0|no|none) (?:failed|rejected|errors?|problems?|issues?|conflicts?|duplicates?)\b`)
	// doneWords say of any write that it happened.
	doneWords = text.SetOf("issued created processed completed submitted saved queued sent succeeded confirmed captured paid ok")
	// rowCounts are how a database says how many records a write found.
	rowCounts = text.SetOf("matched_count deleted_count row_count rowcount affected_rows rows_affected")
	// okFlags are the last words of the keys that say whether any write happened.
	okFlags = text.SetOf("success successful succeeded ok approved processed accepted eligible allowed result")
	// wrappers hold a write's real result.
	wrappers = text.SetOf("data result response content text output body message detail")
)

// refusalIn returns the message of a write's result that says no without calling it an error, or "".
// It is not for look-ups, whose result may be a record of something that was declined.
func (c *call) refusalIn(result string) string {
	result = strings.TrimSpace(result)
	switch {
	case c.refuses || result == "":
		return ""
	case strings.HasPrefix(result, "{'"):
		return c.refusalInJSON(lazyjson.Of(pythonLiterals.Replace(result)))
	case strings.IndexByte(`{["`, result[0]) >= 0:
		return c.refusalInJSON(lazyjson.Of(result))
	case c.isRefusingCode(result), strings.EqualFold(result, "false"), c.isRefusingSentence(result), c.obstacleIn(result) != "":
		return result
	}
	return ""
}

// isRefusingCode judges a status such as "declined" or "REFUND_FAILED". One that the call itself set is no refusal.
func (c *call) isRefusingCode(code string) bool {
	if len(code) > 40 || strings.Count(code, " ") > 1 || strings.Contains(c.Arguments, `"`+code+`"`) {
		return false
	}
	words := text.Words(code)
	if len(words) < 2 {
		return refusals.Any(words)
	}
	first, last := words[0], words[len(words)-1]
	isNegated := first == "no" || first == "0" || first == "not"
	return refusals[strings.Join(words, "_")] || refusals[last] && !isNegated || first == "err" || first == "invalid" ||
		first == "not" && strings.HasSuffix(last, "able") && last != "applicable"
}

// isRefusingSentence judges a result by its first sentence.
func (c *call) isRefusingSentence(result string) bool {
	const sentenceLength = 200
	first := text.Lower(text.Head(result, sentenceLength))
	first, _, _ = strings.Cut(first, "\n")
	first, _, _ = strings.Cut(first, ". ")
	if strings.Contains(first, " success") || !refusedInWords().MatchString(first) {
		return false
	}
	if echo := first[strings.LastIndexByte(first, ':')+1:]; strings.Contains(text.Lower(c.Arguments), strings.TrimSpace(echo)+`"`) {
		return false // such as a new ticket's subject
	}
	first = harmless().ReplaceAllString(first, "")
	at := refusedInWords().FindStringIndex(first)
	if at == nil {
		return false
	}
	// What follows "the refund was issued" does not take it back, unless it is about the refund.
	before, after := first[:at[0]], first[at[1]:]
	if c.deed != nil && c.deed.isIn(after) || text.ContainsAny(before, "already", "non-", "not ") {
		return true
	}
	// "Booked, but the points could not be added" is a booking. "Submitted, but declined" is nothing.
	if done, subject, contrasts := strings.Cut(before, "but "); contrasts {
		hasOwnSubject := len(text.Words(subject)) > 1 && c.deed != nil && !c.deed.isIn(subject) && !strings.HasPrefix(subject, "it ")
		return !hasOwnSubject || c.deed.isIn("create") || !slices.ContainsFunc(text.Words(done), c.namesOwnDeed)
	}
	return !slices.ContainsFunc(text.Words(before), c.isWordForDone)
}

func (c *call) isWordForDone(word string) bool { return doneWords[word] || c.namesOwnDeed(word) }

// namesOwnDeed reports whether a word is the participle of what the call does, as "refunded" is for refund_order.
func (c *call) namesOwnDeed(word string) bool {
	if !strings.HasSuffix(word, "ed") || strings.Contains(word, "_") {
		return false
	}
	// The verb of issue_refund is its second word.
	verbs := c.stems[:min(1, len(c.stems))]
	if c.deed != nil && c.deed.isIn("create") {
		verbs = c.stems[:min(2, len(c.stems))]
	}
	return c.deed != nil && c.deed.indexIn(word) == 0 || text.HasAnyPrefix(word, verbs...)
}

func (c *call) refusalInJSON(v lazyjson.Value) string {
	switch {
	case v.IsString():
		return cmp.Or(failureIn(v.Str()), c.refusalIn(v.Str()))
	case v.IsArray() && v.First().Has("loc"): // a list of what failed validation
		return v.First().GetStr("msg")
	case v.IsArray() && v.Len() == 1:
		return c.refusalInJSON(v.First())
	case v.Get("success", "ok").True() && !v.Has("status"):
		return ""
	case c.namesOwnDeed(text.Lower(v.GetStr("status"))):
		return ""
	}
	// A note or a message that was just made may say anything.
	holdsText := c.deed != nil && (c.deed.isIn("create") || c.deed.isIn("send")) && v.Has("id", "to")
	for name, value := range v.Members() {
		key := text.Snake(name)
		if c.isRefusingField(key, value, v) {
			reason := v.GetStr("reason", "message", "Message", "detail", "errorDescription", "decline_code", "failure_reason")
			return cmp.Or(reason, value.First().GetStr("message"), value.Str(), v.Raw())
		}
		// What the call is about may have a key of its own, as in {"refund": {…}}.
		// GraphQL names it for the mutation.
		isOwn := value.IsObject() && (c.deed != nil && c.deed.indexIn(key) == 0 || value.Has("userErrors"))
		if wrappers[key] && (!holdsText || !value.IsString()) || isOwn {
			if refusal := c.refusalInJSON(value); refusal != "" {
				return refusal
			}
		}
	}
	return ""
}

// isRefusingField reports whether a member of a write's result says that it did not happen. Its key is in snake case.
func (c *call) isRefusingField(key string, value, in lazyjson.Value) bool {
	switch {
	case value.Raw() == "false":
		name := strings.TrimPrefix(strings.TrimPrefix(key, "is_"), "was_")
		return okFlags[name] || c.namesOwnDeed(name)
	case key == "err", key == "exception", key == "error_code":
		return value.Str() != "" && !noErrors[text.Lower(value.Str())]
	case rowCounts[key]:
		needsRecord := c.deed != nil && !c.deed.adds
		return needsRecord && value.Raw() == "0" && !in.Get("upsertedId").Exists()
	case key == "last_payment_error":
		return value.IsObject() && in.GetStr("status") == "requires_payment_method"
	case key == "user_errors":
		return value.Len() > 0
	case key == "http_status", key == "code" && in.Has("message"):
		return value.Int() >= 400 && value.Int() < 600
	}
	// A record that was only edited may have a payment_status that failed long ago.
	isOwnStatus := strings.HasSuffix(key, "status") && (c.deed == nil || c.deed.adds || c.deed.isIn(key))
	isStatus := isOwnStatus || key == "status" || key == "outcome" || key == "state" || key == "decision" || key == "result_code"
	return isStatus && c.isRefusingCode(value.Str())
}
