package rules

import (
	"cmp"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

var (
	// refusals are how a write says, in one word, that it did not happen.
	refusals = text.SetOf(`declined rejected denied refused failed failure fail error errored unsuccessful invalid forbidden unauthorized
		unauthorised blocked aborted timeout timed_out not_allowed not_permitted not_found not_eligible ineligible insufficient_funds
		not_processed not_possible unavailable`)
	refusedInWords = text.Pattern(`^(?:sorry|unfortunately)\b|\b(?:could not|couldn't|cannot|can not|can't|unable to|` +
		`(?:was|were|is|are|has|have) not (?:been )?(?:\w+ed|sent|paid|possible|eligible|found|available)|wasn't \w+ed|` +
		`not (?:allowed|permitted|eligible|authori[sz]ed|found|enough)|` +
		`declined|rejected|denied|refused|failed|unsuccessful|insufficient)\b`)
)

// refusalIn returns the message of a write's result that says no without calling it an error, or "".
// It is not for look-ups, whose result may be a record of something that was declined.
func (c *call) refusalIn(result string) string {
	const sentenceLength = 200
	result = strings.TrimSpace(result)
	if c.refuses || result == "" {
		return ""
	}
	if result[0] != '{' {
		first := text.Lower(text.Head(result, sentenceLength))
		if stop := strings.IndexAny(first, ".\n"); stop >= 0 {
			first = first[:stop]
		}
		if result[0] == '[' || strings.Contains(first, " success") || !refusedInWords().MatchString(first) {
			return ""
		}
		return result
	}
	if strings.HasPrefix(result, "{'") {
		result = pythonLiterals.Replace(result)
	}
	fields := lazyjson.Of(result)
	if fields.Get("success", "ok").True() && !fields.Has("status") {
		return ""
	}
	reason := cmp.Or(fields.GetStr("reason", "message", "detail", "decline_code", "failure_reason"), result)
	for name, value := range fields.Members() {
		key := text.Lower(name)
		isStatus := strings.HasSuffix(key, "status") || key == "result" || key == "outcome" || key == "state" || key == "decision"
		namesDeed := c.deed != nil && strings.HasSuffix(key, "ed") && c.deed.isIn(key)
		isOwnFlag := key == "approved" || key == "processed" || key == "accepted" || namesDeed
		if isStatus && refusals[text.Snake(value.Str())] || isOwnFlag && value.Raw() == "false" {
			return reason
		}
		if (key == "message" || key == "result") && value.IsString() && c.refusalIn(value.Str()) != "" {
			return value.Str()
		}
	}
	return ""
}
