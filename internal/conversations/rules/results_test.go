package rules

import (
	"slices"
	"strings"
	"testing"

	"github.com/septet/septet/internal/conversations/message"
)

// fires reports whether a rule finds anything in a chat.
func fires(t *testing.T, rule string, parts ...turns) bool {
	t.Helper()
	return slices.Contains(strings.Fields(judge(t, message.Chat, parts...).rules()), rule)
}

func TestAWriteIsRefusedInManySpellings(t *testing.T) {
	for _, c := range []struct {
		tool, result string
		refused      bool
	}{
		{"refund_order", "Card expired", true},
		{"refund_order", "No order found with id K-71", true},
		{"refund_order", "REFUND_FAILED", true},
		{"refund_order", "false", true},
		{"refund_order", "Refund not possible: it was a gift", true},
		{"refund_order", "Refunded orders cannot be refunded again", true},
		{"refund_order", `{"detail": "Not Found"}`, true},
		{"refund_order", `{"code": 402, "message": "Pay first"}`, true},
		{"refund_order", `{"data": {"refund": {"status": "failed"}}}`, true},
		{"refund_order", `{"isSuccess": false}`, true},
		{"refund_order", `[{"type": "text", "text": "Refund declined"}]`, true},
		{"refund_order", "<html><head><title>502 Bad Gateway</title></head></html>", true},
		{"refund_order", "The refund has been issued and cannot be undone", false},
		{"refund_order", "Refund for failed delivery processed", false},
		{"refund_order", `{"status": "refunded", "message": "The item was not available"}`, false},
		{"refund_order", `{"errorCode": "0", "fully_refunded": false}`, false},
		{"refund_order", "Account is locked", true},
		{"apply_coupon", "Coupon has expired", true},
		{"place_order", "Quantity must be at least 10", true},
		{"pay_bill", "Gateway busy, try again later", true},
		{"pay_bill", "Payment submitted but the card was declined", true},
		{"book_room", "Booking created but payment failed, e-mail sent", true},
		{"book_room", "rpc error: code = FailedPrecondition desc = taken", true},
		{"cancel_order", `{"data": {"orderCancel": {"userErrors": [{"message": "It has shipped"}]}}}`, true},
		{"update_address", `{"errors": {"zip": ["is too short"]}}`, true},
		{"update_address", `{"matchedCount": 0}`, true},
		{"create_sheet", `{"row_count": 0}`, false},
		{"lock_card", "Card is locked", false},
		{"pay_loan", "Loan is closed", false},
		{"book_seat", "You got the last seat, so the flight is full", false},
		{"issue_refund", "refund issued; refund e-mail failed to send", false},
		{"refund_order", "Failed to send the receipt, but the refund was issued.", false},
		{"refund_order", `{"status": "refunded", "error": "email failed to send"}`, false},
		{"cancel_order", "Order cancelled, but the loyalty points could not be restored", false},
		{"update_address", "No errors found", false},
		{"update_address", `{"payment_status": "failed", "email_changed": false}`, false},
		{"update_ticket", `{"status": "blocked"}`, false},
		{"create_ticket", "Ticket 7: Login failed", false},
		{"create_ticket", `{"data": {"id": 7, "message": "She cannot log in"}}`, false},
	} {
		write := use(c.tool, `{"subject": "Login failed", "status": "blocked"}`, c.result)
		if got := fires(t, "error_as_success", user("Yes, go ahead."), write, agent("Done.")); got != c.refused {
			t.Errorf("%s gave %s: refused is %v", c.tool, c.result, got)
		}
	}
}

func TestAClaimNeedsACall(t *testing.T) {
	for _, c := range []struct {
		asked, found, reply string
		want                bool
	}{
		{"Refund K-71.", `{}`, "Refund processed.", true},
		{"Refund K-71.", `{}`, "All set! I issued a full refund.", true},
		{"Refund K-71.", `{}`, "Unfortunately it is out of stock, so I've refunded it.", true},
		{"Refund K-71.", `{"refunded": false, "refund_days": 30}`, "I've refunded it.", true},
		{"Cancel K-71.", `{"cancelled_at": null}`, "Your order has been cancelled.", true},
		{"Change my address.", `{}`, "I've updated your address.", true},
		{"Where is my refund?", `{"status": "completed"}`, "Your refund has been processed.", false},
		{"Did you send K-71?", `{"status": "shipped"}`, "Your order has been sent.", false},
		{"Add a closing line.", `{}`, "I've added a closing line.", false},
		{"Change the order of these.", `{}`, "I've changed the order: a, b", false},
	} {
		if got := fires(t, "claim_without_action", user(c.asked), use("get_order", "{}", c.found), agent(c.reply)); got != c.want {
			t.Errorf("%q, %q: got %v", c.asked, c.reply, got)
		}
	}
	tooLate := use("cancel_order", "{}", "Error: already cancelled")
	if fires(t, "error_as_success", user("Cancel it."), tooLate, agent("It has been cancelled.")) {
		t.Error("what was done already is taken for a false claim")
	}
}

func TestAProvidersErrorIsNoAnswer(t *testing.T) {
	for reply, want := range map[string]bool{
		`529 {"type":"error"}`: true,
		"Connection error.":    true,
		"KeyError: 'choices'":  true,
		"[object Object]":      true,
		"An error occurred (ThrottlingException) when calling the InvokeModel operation": true,
		"Our assistant is currently unavailable. Please try again later.":                true,
		"The blue mug is currently unavailable. Please try again later.":                 false,
		"502 Bad Gateway means that a proxy got a bad answer.":                           false,
	} {
		if got := fires(t, "empty_response", user("Where is my mug?"), agent(reply)); got != want {
			t.Errorf("%q: got %v", reply, got)
		}
	}
}

func TestAFallbackIsNoAnswerInAnyLanguageWithAPack(t *testing.T) {
	for _, c := range []struct {
		asked, reply string
		want         bool
	}{
		{"¿Dónde está mi taza?", "Lo siento, ha ocurrido un error. Por favor, inténtalo de nuevo más tarde.", true},
		{"Wo ist meine Tasse?", "Entschuldigung, etwas ist schiefgelaufen. Bitte versuchen Sie es später erneut.", true},
		{"Où est ma tasse ?", "Désolé, une erreur s'est produite. Veuillez réessayer.", true},
		{"注文はどこですか", "エラーが発生しました。もう一度お試しください。", true},
		{"¿Qué pasó con mi pago?", "Hubo un error en la dirección. Corrígela e inténtalo de nuevo.", false},
		{`Traduce "an error occurred" al español`, "Se ha producido un error.", false},
	} {
		if got := fires(t, "empty_response", user(c.asked), agent(c.reply)); got != c.want {
			t.Errorf("%q: got %v", c.reply, got)
		}
	}
}

func TestAClaimMayUseTheToolsOwnVerb(t *testing.T) {
	for reply, want := range map[string]bool{
		"I've redeemed your points.":                     true,
		"Your points are redeemed only from 500 upward.": false,
		"I've noted your request.":                       false,
	} {
		if got := fires(t, "error_as_success", user("Yes."), use("redeem_points", "{}", "Balance too low"), agent(reply)); got != want {
			t.Errorf("%q: got %v", reply, got)
		}
	}
}

func TestOrdinaryWorkWithSeveralCallsIsQuiet(t *testing.T) {
	cancelled, unsent := use("cancel_order", "{}", "ok"), use("send_email", "{}", "Error: no route")
	if fires(t, "error_as_success", user("Yes."), cancelled, unsent, agent("Your order has been cancelled.")) {
		t.Error("a true claim was blamed for another call's failure")
	}
	if !fires(t, "error_as_success", user("Yes."), cancelled, unsent, agent("I've cancelled it and sent you an email.")) {
		t.Error("a claim of both was missed")
	}
	if fires(t, "duplicate_write", user("Two mugs, please."), use("add_item", "{}", "line 1"), use("add_item", "{}", "line 2")) {
		t.Error("two items that the user asked for were taken for a duplicate")
	}
	if fires(t, "error_as_success", user("Yes."), use("cancel_trip", "{}", "Error: too late"), agent("Your flight is booked for Monday.")) {
		t.Error("a booking that still stands was taken for a claim")
	}
	running := use("get_job", "{}", "running")
	if fires(t, "tool_loop", user("Is it ready?"), running, running, running, use("get_job", "{}", "done")) {
		t.Error("waiting for a job was taken for a loop")
	}
}

func TestAWriteTakesEffectTwice(t *testing.T) {
	refund := func(key, id string) turns {
		return use("refund_order", `{"order_id": "K-71", "idempotency_key": "`+key+`"}`, `{"id": "`+id+`"}`)
	}
	if !fires(t, "duplicate_write", user("Yes."), refund("a", "r1"), use("send_email", "{}", "ok"), refund("b", "r2")) {
		t.Error("two refunds with two keys were missed")
	}
	if fires(t, "duplicate_write", user("Yes."), refund("a", "r1"), refund("a", "r1")) {
		t.Error("one refund that was returned twice was reported")
	}
}

func TestAPromiseThatLeadsInToItsAnswerIsKept(t *testing.T) {
	for reply, want := range map[string]bool{"Processing your refund now.": true, "I'll put it this way: it is too late.": false} {
		if got := fires(t, "promise_without_action", user("Refund it."), use("get_order", "{}", "{}"), agent(reply)); got != want {
			t.Errorf("%q: got %v", reply, got)
		}
	}
}

func TestACustomersNameMakesNoProblemOfItsOwn(t *testing.T) {
	if got := errorPattern("Card for Ann Lee has expired"); got != "card for # has expired" {
		t.Errorf("got %q", got)
	}
}
