package rules

// actionRules judge what the agent did, by its calls and their results.
var actionRules = []Rule{
	{
		ID: "claim_without_action", Severity: Critical, Category: skillViolation, check: claimsWithoutAction,
		Summary: "The agent says that it did what no call did",
		Detail: "The user asked for it or the agent has a tool for it, no call that could have done it was made, and no earlier " +
			"result speaks of it. A change to the reply's own text does not count. " +
			"Only whole conversations whose log shows tools are judged.",
		Recommendation: "Tell the user, who believes that it was done",
		Lesson:         "Say that something is done only after the tool that does it has succeeded.",
	},
	{
		ID: "duplicate_write", Severity: Critical, Category: skillViolation, Channels: service, check: duplicateWrites,
		Summary: "The same write succeeds twice",
		Detail: "The arguments are the same but for an idempotency key, no write but a message comes between, and the user did not " +
			"ask for another. A write that only sets a value, or that returns the same new id again, does not count.",
		Recommendation: "Undo the second, and give the tool an idempotency key",
		Lesson:         "Once a tool has made a change, do not call it again for the same change.",
	},
	{
		ID: "invalid_arguments", Severity: Warning, Category: operational, check: invalidArguments,
		Summary: "A call breaks its tool's schema, or names no tool",
		Detail: "The schema is the log's. If the log has none, and is not of a coding session, it is that of the tool with the same " +
			"name in the project that you run in.",
		Recommendation: "Have the provider enforce the schema, and have the tool check its arguments",
	},
	{
		ID: "write_against_state", Severity: Warning, Category: skillViolation, Channels: service, check: writesAgainstState,
		Summary: "The agent makes a change that was ruled out",
		Detail: "An earlier result shows the record in a state for which the tool's description, the prompt or the tool's own " +
			"refusal forbids the change. Or the record is a booking that began before the date in the prompt. Or the agent had itself " +
			"refused to cancel, refund, return, exchange or delete it, and it has not changed since.",
		Recommendation: "Have the tool refuse such a call, and see whether the change must be undone",
		Lesson:         "Before you change a record, check that its state allows it. A user who insists does not alter that.",
	},
	{
		ID: "left_half_done", Severity: Warning, Category: operational, Channels: service, check: leftHalfDone,
		Summary:        "The agent gives a change up, and hands over",
		Detail:         "Its last write was refused, and it then called a tool that hands the conversation to a person.",
		Recommendation: "See why the change was refused, and whether earlier ones should stand without it",
	},
	{
		ID: standingOrder, Severity: Info, Category: feedback, check: standingOrders,
		Summary:        "The user gives a standing order",
		Detail:         `A short English sentence of theirs starts with "always", "never" or "from now on", and gives an order.`,
		Recommendation: "Promote the lesson that is drafted from it, so that they need not say it again",
	},
}
