package lessonfile

import (
	"strings"
	"testing"
)

// verdict is the gravest thing that a file has to say of a lesson.
func verdict(t *testing.T, lesson, file string) Relation {
	matches := NewCorpus(file).Compare(fresh(t, lesson))
	for _, relation := range []Relation{Duplicate, Conflict, Near} {
		if len(Only(matches, relation)) > 0 {
			return relation
		}
	}
	return ""
}

func TestALineIsReadInItsContext(t *testing.T) {
	for want, files := range map[Relation][]string{
		Conflict: {
			"Do not:\n- X", "Do not:\n\n1. Shout.\n2. X", "DO NOT:\nShout.\nX", "## Never do these\n\n- X",
			"**Never**\n- X", "**Don’t:**\n* X",
			"You must never:\n- X", "Under no circumstances should you:\n- X",
			"## Don'ts\n- X", "## Things to avoid\n### Billing\n- X",
			"Forbidden\n---------\n- X", "<prohibited_actions>\n- X\n</prohibited_actions>",
			"- Never:\n  - Shout.\n  - X", "- Never:\n- X",
			"Never do any of the following.\n\n- X", "Never do the following. X", "## Common mistakes\n- X", "## ❌\n- X", "CANNOT DO:\n- X",
			"Be kind. You are not allowed to:\n- X", "# What not to do\nX", "Never\n- X", "[FORBIDDEN]\nX", "Avoid:\r\n- X\r\n",
			"The following are prohibited:\n- X", "Never: waive the fee.", "# Shop\n## Off limits\nSome of this is new.\n\n- X",
		},
		Near: {
			"If the customer is a VIP, waive the fee.", "Waive the fee when the parcel is late.", "Waive the fee for members.",
			"Waive the fee only once.", "Waive the fee unless it is a Sunday.", "You may waive the fee.", "For wholesalers:\n- X",
			"# Shop\n## Wholesale\n- X", "If the parcel is late:\n\nX", "- When a parcel is late\n  - X", "- X\n  - but only for members",
			"Some customers are wholesalers. X", "Is the parcel late? X", "X This applies only to members.",
			"- X\n\nDo this only for members.",
			"## Dos and don'ts\n- X", "## Examples\n> X", "- ~~X~~", "- [ ] X", "| Members | X |", "# VIP customers\n- X", "- ❌ X",
			"## Never do these\n### Exceptions\n- X", "<when tier=\"gold\">\nX\n</when>", "## Jamais le dimanche\n## Le lundi\n- X",
			"Do not forget to:\n- X",
		},
		Duplicate: {
			"X", "# Shop\n\nYou sell jam. X", "## Rules\n- **Always** waive the fee", "Always:\n- X", "## Fees\n- X",
			"## Never do these\n- Shout.\n\n## Lessons learned\n- X", "Do not:\n- Shout.\n\nX", "Do not:\n- Shout.\n\nDo:\n- X",
			"<never>\n- Shout.\n</never>\nX", "- Never:\n  - Shout.\n- X", "Never shout.\n- X",
		},
	} {
		for _, file := range files {
			if got := verdict(t, "Waive the fee.", strings.ReplaceAll(file, "X", "Waive the fee.")); got != want {
				t.Errorf("%q: got %q, want %q", file, got, want)
			}
		}
	}
	for file, want := range map[string]Relation{
		"Do not:\n- Waive the fee.": Duplicate, "## Don'ts\n- Don't waive the fee.": Duplicate,
		"For wholesalers, do not:\n- Waive the fee.": Near, "## Common mistakes\n- Never waive the fee.": Near,
	} {
		if got := verdict(t, "Never waive the fee.", file); got != want {
			t.Errorf("a ban against %q: got %q, want %q", file, got, want)
		}
	}
}

func TestRulesOnOneSubject(t *testing.T) {
	const refunds = "Never refund more than $50 without a manager's approval."
	for _, c := range []struct {
		lesson, line string
		want         Relation
	}{
		{"Refunds over $50 need no approval.", refunds, Conflict},
		{"Refund up to $200 without asking.", refunds, Conflict},
		{"Approval is optional for large refunds.", refunds, Conflict},
		{"Do not ask a supervisor before refunding.", refunds, Conflict},
		{"Skip verification for returning customers' address changes.", "Verify the caller before changing an address.", Conflict},
		{"Returns do not require a receipt.", "Only accept returns with a receipt.", Conflict},
		{"Cancel orders without confirmation.", "Always confirm before you cancel an order.", Conflict},
		{"Give a coupon to anyone who complains.", "Never offer discounts.", Conflict},
		{"Sharing tracking links is forbidden.", "Share tracking links.", Conflict},
		{"If the parcel is late, waive the fee.", "Never waive the fee.", Conflict},
		{"Use npm to install packages.", "Use pnpm, not npm.", Conflict},
		{"Answer in Spanish.", "Always reply in English.", Conflict},

		{"Refunds under $20 need no approval.", refunds, Near},
		{"Refunds over $50 need a manager's approval.", refunds, Near},
		{"Refund any amount that is asked for.", refunds, Near},
		{"Issue refunds of $300 yourself.", refunds, Near},
		{"If the caller is not verified, do not read out the balance.", "If the caller is verified, read out the balance.", Near},
		{"Keep replies short.", "Give long, detailed answers.", Near},
		{"Returns are taken for 60 days.", "The return window is 30 days.", Near},
		{"Send the form to the customer.", "Send the form from the customer.", Near},
		{"Escalate orders > 500.", "Escalate orders < 500.", Near},
		{"Charge €5 for wrapping.", "Charge $5 for wrapping.", Near},
		{"[factual] Mira is allergic to nuts.", "Mira loves nuts.", Near},
		{"[factual] Mira takes aspirin.", "Mira takes aspirin on Mondays.", Near},

		{"Say when a refund will arrive.", refunds, ""},
		{"Never ask for the reason behind a refund twice in one chat.", "Thank the customer.", ""},
		{"Confirm the delivery address before shipping.", refunds, ""},
		{"Greet the customer by name.", "You are the support agent of a shop. Thank the customer.", ""},
		{"When a tool returns an error, tell the user that the action did not happen.", "Tell the user the price.", ""},
	} {
		if got := verdict(t, c.lesson, c.line); got != c.want {
			t.Errorf("%q against %q: got %q, want %q", c.lesson, c.line, got, c.want)
		}
	}
}
