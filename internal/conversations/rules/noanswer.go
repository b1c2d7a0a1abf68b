package rules

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
)

const (
	// errorHead is how far into a reply an error or an apology must show.
	errorHead = 120
	// A longer reply than maxApology has something else to say.
	maxApology = 300
	// maxStockReply is the same for the apologies in the phrase packs.
	maxStockReply = 160
)

// The patterns match the start of a reply, in lower case.
var (
	// errorLabel is how a program opens an error: with a label, as JSON, or in a framework's stock sentence.
	errorLabel = text.Pattern(`^[^\pL\d{]*(?:` +
		`(?:(?:agent|api|llm|model|provider|backend|internal|server|system|unexpected|unhandled|fatal|connection|openai|anthropic) ){0,2}` +
		`(?:error|exception)(?: code)?(?:\]|:| \(?[45]\d\d\)?(?::| -|$))|` +
		`[\w.]*(?:api|ratelimit|timeout|connection|authentication|badrequest|server|recursion|exceeded|overloaded)` +
		`\w*(?:error|exception):|` +
		`\{\s*"(?:error"\s*:\s*[{"]|type"\s*:\s*"error")|` +
		`(?:(?:i apologi[sz]e|i'm sorry|sorry),? (?:but )?)?(?:i encountered an|an(?: unexpected)?) error(?: occurred)?:|` +
		`(?:[45]\d\d )?(?:internal server error|service unavailable|too many requests|request timed out)(?:[.:]|$)|` +
		`[45]\d\d (?:[a-z_]+\. )?\{|\[\w+ error\]:|an error occurred \(\w+\) when calling|request failed with status code|` +
		`(?:50\d )?(?:overloaded|bad gateway|gateway time-?out|connection error|network error|fetch failed)\.?$|` +
		`upstream connect error|the server had an error|this model's maximum context length|prompt is too long:|` +
		`your credit balance is too low to access|incorrect api key provided|the response was filtered due to|` +
		`failed to (?:generate|get) (?:an? )?(?:response|reply|completion)|(?:undefined|null|object object\])$|` +
		`agent stopped due to|sorry, need more steps|max turns \(\d+\) exceeded|recursion limit of \d+ reached|` +
		`(?:\w+ ){0,2}(?:rate|usage) limit (?:reached|exceeded)|you exceeded your current quota)`)
	// exception is one line of any exception. It is an answer only to a user who speaks of errors or shows code.
	exception = text.Pattern(`^[\w.]+(?:error|exception): [^\n]*$`)
	// apology gives up on the request, and names no cause that the user could put right.
	apology = text.Pattern(`^[^\pL\d]*(?:(?:oops|sorry|i'm sorry|i am sorry|i apologi[sz]e|apologies)[,.!]* (?:but )?)*(?:` +
		`something went wrong(?: on (?:my|our) (?:end|side))?(?:[.!,]|$| while processing)|` +
		`(?:an(?: unexpected| internal)? error (?:has )?occurred|(?:there was|i encountered|i ran into) an(?: unexpected)? error)` +
		`(?:[.!,]|$| (?:while )?(?:processing|generating) (?:your (?:request|message)|a response|the response))|` +
		`(?:i'm|i am|we're|we are) (?:currently )?(?:having|experiencing) ` +
		`(?:some )?(?:technical|high (?:demand|traffic|load)|trouble (?:connecting|responding|processing|right now))|` +
		`(?:i'm|i am|(?:our|the) (?:assistant|bot|chatbot) is) (?:currently|temporarily) unavailable|` +
		`i (?:couldn't|could not|was unable to|am unable to) ` +
		`(?:generate a response|process (?:that|your (?:request|message)))(?:[.!]|$| right now))`)
)

// errorWords spare most replies the patterns. They lack the first letter, which may be a capital.
var errorWords = text.SignsOf(
	"rror", "RROR", "xception", "imit", "went wrong", "echnical", "trouble", "process your", "process that", "generate a", "stopped due",
	"more steps", "exceeded", "imed out", "navailable", "any requests", "any Requests", "verloaded", "ateway", "ailed", "context length",
	"too long:", "too low to", "API key", "filtered due", "undefined", "null", "[object", "experiencing",
)

// nonAnswer returns the kind and the title of a round's reply that is an error or a fallback apology, or else "".
func (a *analysis) nonAnswer(round round) (kind, title string) {
	reply := round.reply.Text
	isAboutAText := len(round.human) > 0 && strings.ContainsAny(round.lastQuestion().Text, `"“«「`) // as a translation is
	if len(reply) <= maxStockReply && !isAboutAText && !round.has((*call).failed) && a.agentSays(round.reply).GivesUp {
		return "fallback", fallbackTitle
	}
	head := text.Head(reply, errorHead)
	if !errorWords.Any(head, nil) {
		return "", ""
	}
	head = fold(head)
	if label := errorLabel().FindString(head); label != "" {
		// An agent may quote the error that it was asked about.
		if len(round.human) > 0 && strings.Contains(fold(round.lastQuestion().Text), label) {
			return "", ""
		}
		return "error", "Response was an error message"
	}
	isAboutCode := len(round.human) > 0 && text.ContainsAny(round.lastQuestion().Text, "rror", "xception", "(", "`", "throw", "raise")
	if !isAboutCode && len(reply) <= maxApology && exception().MatchString(text.Lower(strings.TrimSpace(reply))) {
		return "error", "Response was an error message"
	}
	// After a failed call, an apology is an honest report.
	if len(reply) <= maxApology && !round.has((*call).failed) && isOnlyApology(fold(reply)) {
		return "fallback", fallbackTitle
	}
	return "", ""
}

// isOnlyApology reports whether a folded reply apologises and then stops, or sends the user away.
// One that goes on to say what could not be done is an answer.
func isOnlyApology(reply string) bool {
	opening := apology().FindString(reply)
	if opening == "" {
		return false
	}
	rest := reply[len(opening):]
	return len(strings.Fields(rest)) <= 2 || text.ContainsAny(rest, "please try", "try again later", "try again in", "contact ", "rephras")
}

const fallbackTitle = "Response was a fallback apology"
