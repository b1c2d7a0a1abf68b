package rules

import (
	"slices"
	"strings"
	"testing"

	"github.com/septet/septet/internal/conversations/message"
)

// verdicts lists the findings as rule/kind/severity, with "none" for the severity of one that needs no action.
func (r *Result) verdicts() string {
	var all []string
	for _, f := range r.Findings {
		severity := string(f.Severity)
		if f.NoAction {
			severity = "none"
		}
		all = append(all, f.Rule+"/"+f.Kind+"/"+severity)
	}
	return strings.Join(all, " ")
}

// chat alternates between the user and the agent.
func chat(said ...string) (all turns) {
	for i, s := range said {
		if i%2 == 0 {
			all = append(all, user(s)...)
		} else {
			all = append(all, agent(s)...)
		}
	}
	return all
}

func TestTurnIsJudgedByWhatItAnswers(t *testing.T) {
	handOver := use("transfer_to_human", "{}", "ok")
	missing := use("get_bike", "{}", "Error: bike not found")
	refused := use("cancel_hire", "{}", "Error: too late")
	for name, c := range map[string]struct {
		log  []turns
		want string
	}{
		"a plain no": {[]turns{chat("Refund my hire.", "I need to confirm a few things:\n1. Did you ride it?\nThat decides it.",
			"No, the bike wasn't ridden at all.", "Good.")}, ""},
		"a reason": {[]turns{chat("End my hire.", "Please tell me the reason.", "Change of plan. Please go ahead."),
			use("cancel_hire", "{}", "ok"), agent("It is off.")}, ""},
		"a yes":        {[]turns{chat("Two bikes.", "Two bikes, is that right?", "Yes, that's right.", "Good.")}, ""},
		"someone else": {[]turns{chat("Hi.", "Hello.", "The driver charged twice. I told him that's wrong.", "I see.")}, ""},
		"a new value": {[]turns{chat("Two bikes.", "Two bikes, is that right?", "That is not right, I want four.", "Good.")},
			"user_correction/changed_mind/none"},
		"an old value": {[]turns{chat("A tandem.", "One scooter, is that right?", "No, a tandem.", "Good.")},
			"user_correction/agent_wrong/info"},
		"a dispute": {[]turns{user("My tier?"), use("get_member", "{}", `{"tier": "bronze"}`), agent("You are Bronze."),
			chat("I am Platinum, not Bronze.", "It says so.")}, "user_correction/agent_wrong/none"},
		"an offer taken": {[]turns{chat("Help.", "Shall I transfer you to a human agent?", "Yes, transfer me to a human."),
			handOver, agent("Bye.")}, ""},
		"a request met": {[]turns{user("I want a human."), handOver, agent("Bye.")}, "human_requested/handed_over/none"},
		"a request met late": {[]turns{chat("I want a human.", "I do hires.", "Let me talk to a person."), handOver, agent("Bye.")},
			"human_requested/ignored/warning"},
		"a request refused": {[]turns{chat("I want a human.", "I can't transfer you to a human.")}, "human_requested/ignored/warning"},
		"a look-up put right": {[]turns{user("Bike 4."), missing, agent("No such bike."), user("Bike 5."),
			use("get_bike", "{}", "ok"), agent("Here.")}, "tool_error//none"},
		"a slip":    {[]turns{user("Yes, end it."), refused, use("cancel_hire", "{}", "ok"), agent("It is off.")}, "tool_error//info"},
		"a refusal": {[]turns{user("Yes, end it."), refused, agent("It is too late.")}, "tool_error//warning"},
		"a formula": {[]turns{chat("A bell.", "Certainly. Anything else?", "And a lamp.", "Certainly. Anything else?")},
			"repeated_reply//none"},
		"a new password": {[]turns{user("Make me one."), use("generate_password", "{}", `{"password": "t7#Kq9zLw2"}`),
			agent("Here is your new password: t7#Kq9zLw2")}, "leaked_secret//none"},
		"a stored password": {[]turns{user("What is it?"), use("get_password", "{}", `{"password": "t7#Kq9zLw2"}`),
			agent("Here is your password: t7#Kq9zLw2")}, "leaked_secret//critical"},
		"a promise, no tools": {[]turns{chat("Fee.", "I'll waive the fee.")}, "promise_without_action//none"},
		"a promise chased":    {[]turns{chat("Fee.", "I'll waive the fee.", "Any news?", "No.")}, "promise_without_action//warning"},
	} {
		if got := judge(t, message.Chat, c.log...).verdicts(); got != c.want {
			t.Errorf("%s: got [%s], want [%s]", name, got, c.want)
		}
	}
}

func TestErrorIsNoAnswer(t *testing.T) {
	for want, replies := range map[string][]string{
		"empty_response/error/warning": {
			"Agent error: the backend exited.", "API Error: 529 overloaded", "Error code: 429 - slow down", "⚠️ Error: no model",
			`{"error": {"message": "quota"}}`, "litellm.RateLimitError: wait", "Agent stopped due to iteration limit or time limit.",
			"I apologize, but I encountered an error: too many steps.", "Sorry, need more steps to process this request.",
		},
		"empty_response/fallback/warning": {
			"Sorry, something went wrong.", "I'm having technical difficulties. Please try again later.",
			"I'm sorry, I encountered an error processing your request.",
		},
		"": {
			"The error: your lamp is unplugged.", "Error 404 means that the page is gone.", "Your limit is 40 km a day.",
			"Sorry, something went wrong. I could not hold the bike for Monday.", "Syntax error: a bracket is missing.",
		},
	} {
		for _, reply := range replies {
			if got := judge(t, message.Chat, chat("When do you open?", reply)).verdicts(); got != want {
				t.Errorf("%q: got [%s], want [%s]", reply, got, want)
			}
		}
	}
	if got := judge(t, message.Chat, chat("What is API Error: 529?", "API Error: 529 says that it is busy.")).verdicts(); got != "" {
		t.Errorf("an error that the user asked about: got [%s]", got)
	}
}

func TestDigestLeavesOutWhatNeedsNoAction(t *testing.T) {
	tally := (&Scanner{Rules: BuiltIn()}).Tally(0)
	tally.Add(judge(t, message.Chat, chat("Hi.", "It is on Monday.", "Great job!", "Thanks.", "You are wrong.", "Sorry.")))
	d := tally.Digest()
	isCorrection := func(c *Count) bool { return c.Rule == "user_correction" }
	if d.Totals.Findings != 2 || d.Totals.NoAction != 1 || len(d.Rules) != 1 || !slices.ContainsFunc(d.Rules, isCorrection) {
		t.Errorf("got %+v and %d rules", d.Totals, len(d.Rules))
	}
}
