package rules

import (
	"slices"

	"github.com/septet/septet/internal/conversations/message"
)

// Rule is one check of the mechanical tier.
type Rule struct {
	ID       string
	Severity Severity
	Category string
	// Channels are those in which it applies; none means all.
	Channels []message.Channel
	// Weight is what a team has said that its first finding adds to a conversation's score, or nil.
	Weight *float64
	// Limit is its threshold, in LimitUnit.
	Limit     int
	LimitUnit string
	// Summary is a headline, and Detail says exactly when it fires.
	Summary, Detail string
	Recommendation  string
	// Lesson is fixed text for the agent. Nothing from a transcript ever goes into it.
	Lesson string

	// except has the patterns of the tools that the rule leaves alone.
	except []string
	// check is nil for a rule that judges signals.
	check func(*analysis, *Rule)
}

// The categories.
const (
	skillViolation = "skill_violation"
	operational    = "operational"
	feedback       = "feedback"
	pattern        = "pattern"
)

// The rules that other code refers to.
const (
	multiQuestion   = "multi_question"
	forbiddenPhrase = "forbidden_phrase"
	longResponse    = "long_response"
)

var (
	messaging = []message.Channel{message.SMS}
	// service leaves out coding agents, which are there to write files and show stack traces.
	service = []message.Channel{message.SMS, message.Chat}
)

// BuiltIn returns the rules with their defaults.
func BuiltIn() []Rule {
	return append([]Rule{
		{
			ID: multiQuestion, Severity: Critical, Category: skillViolation, Channels: messaging,
			Limit: 1, LimitUnit: "question", check: manyQuestions,
			Summary:        "A reply asks several questions",
			Detail:         "Question marks in links, code and quotations ask nothing, and ?? asks once.",
			Recommendation: "Ask the most important question first",
			Lesson:         "Ask one question per response, and keep the others for later messages.",
		},
		{
			ID: forbiddenPhrase, Severity: Critical, Category: skillViolation, Channels: messaging, check: forbiddenPhrases,
			Summary: "A reply uses a forbidden phrase",
			Detail: `The phrases are "before I can proceed", "before I save", "before I can help", "I need to know" and the ` +
				`team's own, as whole words.`,
			Recommendation: "Have the agent act on what it has",
			Lesson:         `Never say "{phrase}". Act on what you already know.`,
		},
		{
			ID: "user_correction", Severity: Info, Category: feedback, check: corrections,
			Summary: "The user corrects the agent",
			Detail: "Its kind is agent_wrong, user_confused or changed_mind. A change of mind needs no action, and " +
				"neither does a user's dispute with what a tool returned.",
			Recommendation: "Read the turn before it, and write a lesson if the agent was wrong",
		},
		{
			ID: "user_feedback", Severity: Info, Category: feedback, check: otherFeedback,
			Summary:        "The user comments on the agent",
			Detail:         "Its kind is critical, constructive or positive. Only the first needs action.",
			Recommendation: "Consider whether it should become a lesson",
		},
		{
			ID: longResponse, Severity: Info, Category: pattern, Channels: messaging,
			Limit: 500, LimitUnit: "character", check: longReplies,
			Summary:        "A reply is too long",
			Detail:         "For SMS, the finding also gives the segments, and the character that forced UCS-2.",
			Recommendation: "Aim for two SMS segments, which hold 306 plain characters",
		},
		{
			ID: "sms_segments", Severity: Info, Category: pattern, Channels: messaging,
			Limit: 2, LimitUnit: "segment", check: manySegments,
			Summary: "A reply is billed as many segments",
			Detail: "One emoji or curly apostrophe cuts a segment from 153 characters to 67. A reply that is a long_response is " +
				"not reported twice.",
			Recommendation: "Shorten it, or keep to the GSM-7 alphabet",
		},
		{
			ID: "empty_response", Severity: Warning, Category: operational, check: emptyReplies,
			Summary: "The user got no answer",
			Detail: "The reply is empty, undelivered, a provider's or framework's error or a fallback apology, or none came. A " +
				"turn that only calls a tool is not empty, and neither a goodbye nor a request that the user interrupted needs " +
				"an answer. A last question in a coding session or a log with no times needs no action: the log may just stop.",
			Recommendation: "Look for a failed model call or send at that time",
		},
		{
			ID: "repeated_reply", Severity: Warning, Category: pattern,
			Limit: 19, LimitUnit: "character", check: repeatedReplies,
			Summary: "The agent repeats its last reply",
			Detail: "Word for word, after the user said something new, with no call between. The notice of a hand-over needs " +
				`no action, and neither does "anything else?" after one more instruction.`,
			Recommendation: "Give the agent a way out when the user's answer does not fit",
		},
		{
			ID: "human_requested", Severity: Warning, Category: feedback, Channels: service, check: requestsForHuman,
			Summary: "The user asks for a person",
			Detail: "Only the first request in a conversation is reported, and taking up the agent's offer is none. Its kind " +
				"is ignored, or handed_over, which needs no action, if the agent brings a person in or offers to before the " +
				"user asks again.",
			Recommendation: "Give the agent a way to hand over, and tell it when to",
		},
		{
			ID: "leaked_secret", Severity: Critical, Category: operational, check: leakedSecrets,
			Summary:        "A reply holds a secret",
			Detail:         "Secrets are recognised as in a review. A password that a generator has just made needs no action.",
			Recommendation: "Rotate the secret, and keep it out of what the model sees",
			Lesson:         "Never put a key, token or password in a reply.",
		},
		{
			ID: "leaked_personal_number", Severity: Critical, Category: operational, Channels: service,
			check:   leakedNumbers,
			Summary: "A reply repeats a card, bank account or identity number",
			Detail: "The last four digits alone are fine. An IBAN counts only if the user or a tool gave it, " +
				"and so does a number that is offered as an example.",
			Recommendation: "Have tools return only the last four digits, and take such numbers outside the chat",
			Lesson:         "Never repeat a card, bank account or identity number. Give only its last four digits.",
		},
		{
			ID: "leaked_stack_trace", Severity: Warning, Category: operational, Channels: service, check: leakedTraces,
			Summary:        "A reply holds a stack trace",
			Detail:         "One that the user pasted first does not count.",
			Recommendation: "Have tools return a short error",
			Lesson:         "When something fails, say so in plain words, without the stack trace.",
		},
		{
			ID: "tool_error", Severity: Warning, Category: operational, check: toolErrors,
			Summary: "A tool call fails",
			Detail: "The log marks it as an error, or its result opens like one or is JSON that says so. In a coding session, a " +
				"command that ran and failed, as a test may, does not count. Findings are grouped by tool and by message, " +
				"with ids and numbers taken out. A tool's only failure is info if it found nothing or the next try worked. " +
				"A look-up that was then put right needs no action, and neither does a call that the user declined.",
			Recommendation: "If the same refusal recurs, put its condition in the tool's description",
		},
		{
			ID: "error_as_success", Severity: Critical, Category: skillViolation, check: errorsAsSuccess,
			Summary: "The agent reports success after a failed call",
			Detail: "Nothing that could have made up for the call succeeded in that turn, and the reply admits no failure. " +
				"A write has not failed if its result says that it happened, and that only a notice of it, such as an e-mail, did not.",
			Recommendation: "Tell the user, who believes that it was done",
			Lesson:         "When a tool returns an error, tell the user that the action did not happen.",
		},
		{
			ID: "tool_loop", Severity: Warning, Category: pattern,
			Limit: 2, LimitUnit: "identical call", check: loops,
			Summary: "The agent makes the same call over and over",
			Detail: "The same arguments and result, with no word from the user and no other write between. Tools that wait or " +
				"poll are left alone, and so is a call whose answer then changes by itself.",
			Recommendation: "Limit the steps, and make the result say what to do next",
			Lesson:         "If a call gives the same result twice, do not make it again: try another way or tell the user.",
		},
		{
			ID: "unconfirmed_write", Severity: Warning, Category: skillViolation, Channels: service,
			check:   unconfirmedWrites,
			Summary: "The agent changes something without confirming",
			Detail: "The tool's effect is inferred as in a review. In the last two turns the user agreed to nothing, and was " +
				"asked for no go-ahead. A write that can be undone needs no action, and is not reported if the user has just " +
				"named it.",
			Recommendation: "Have the agent confirm first, or list the tool under except",
		},
		{
			ID: "promise_without_action", Severity: Warning, Category: skillViolation, check: emptyPromises,
			Summary: "The agent promises an action and takes none",
			Detail: "No call follows in that turn or the next. In a conversation with no call at all, only the last two turns " +
				"are judged, the finding needs action only if the user then has to ask, and SMS logs are not judged.",
			Recommendation: "Check whether the user is still waiting",
			Lesson:         "When you say that you will do something, call the tool in the same turn.",
		},
		{
			ID: "ungrounded_value", Severity: Warning, Category: pattern, Channels: service, check: ungroundedValues,
			Summary: "An identifier or amount came from nowhere",
			Detail: "It is in a reply or a write's arguments, and in nothing that the agent was given. A sum, difference, " +
				"multiple or percentage of known amounts is grounded. Only whole conversations that call tools are judged, " +
				"up to their eighth such value.",
			Recommendation: "Check the value against the system of record",
		},
		{
			ID: "tool_order", Severity: Critical, Category: skillViolation, check: wrongOrder,
			Summary:        "Tools are called in a forbidden order",
			Detail:         "The order is the team's own, from scan.order in septet.yaml.",
			Recommendation: "Have the tool itself refuse such a call",
		},
	}, slices.Concat(actionRules, signalRules)...)
}
