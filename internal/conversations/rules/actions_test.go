package rules

import (
	"slices"
	"strings"
	"testing"

	"github.com/septet/septet/internal/conversations/message"
)

func prompt(said string) turns { return turns{{Origin: message.Harness, Text: said}} }

func TestActions(t *testing.T) {
	const order = `{"order_id": "K-71"}`
	asks := user("Yes, please refund order K-71.")
	lookUp := func(record string) turns { return use("get_order", order, record) }
	refund := func(result string) turns { return use("refund_order", order, result) }
	cancel := use("cancel_order", order, "ok")
	cancelBooking := use("cancel_booking", `{"booking_id": "B-4"}`, "ok")
	booking := func(date string) turns {
		return use("get_booking", `{"booking_id": "B-4"}`, `{"booking_id": "B-4", "created": "2031-01-01", "legs": [{"date": "`+date+`"}]}`)
	}
	done, yes := agent("Your order has been refunded."), user("Yes, go ahead.")
	for _, c := range []struct {
		want  string
		parts []turns
	}{
		{"claim_without_action", []turns{asks, lookUp(`{"refundable": true}`), done}},
		{"claim_without_action", []turns{asks, lookUp(`{}`), agent("Your refund has been processed.")}},
		{"", []turns{asks, lookUp(`{"status": "refunded"}`), done}},
		{"", []turns{asks, refund("ok"), done, user("Thanks."), agent("Bye."), user("Was it?"), done}},
		{"", []turns{asks, done}},

		{"tool_error error_as_success", []turns{asks, refund(`{"id": "r1", "status": "DECLINED"}`), done}},
		{"tool_error error_as_success", []turns{asks, refund(`{"refunded": false, "reason": "too late"}`), done}},
		{"tool_error error_as_success", []turns{asks, refund("Order K-71 is not eligible for a refund."), done}},
		{"", []turns{asks, refund("Refunded. It cannot be undone."), done}},
		{"", []turns{asks, lookUp(`{"id": "K-71", "status": "declined"}`), agent("It was never paid.")}},
		{"", []turns{yes, use("reject_claim", order, `{"status": "rejected"}`), agent("Done.")}},

		{"duplicate_write", []turns{asks, refund(`"R-1"`), use("refund_order", `{"order_id":"K-71"}`, `"R-2"`), refund(`"R-3"`), done}},
		{"", []turns{asks, refund(`"R-1"`), done, user("Yes, do it again."), refund(`"R-2"`), done}},
		{"", []turns{yes, use("update_address", order, "ok"), use("update_address", order, "ok"), agent("Done.")}},

		{"write_against_state", []turns{prompt("Only pending orders can be cancelled."), yes, lookUp(`{"status": "shipped"}`), cancel}},
		{"write_against_state", []turns{prompt("Shipped orders cannot be cancelled."), yes, lookUp(`{"status": "shipped"}`), cancel}},
		{"", []turns{prompt("Only pending orders can be cancelled."), yes, lookUp(`{"status": "pending"}`), cancel}},
		{"", []turns{prompt("Shipped orders cannot be cancelled unless lost."), yes, lookUp(`{"status": "shipped"}`), cancel}},
		{"", []turns{prompt("Only pending invoices can be cancelled."), yes, lookUp(`{"status": "shipped"}`), cancel}},
		{"write_against_state tool_error", []turns{
			asks, lookUp(`{"status": "pending"}`), refund("Error: non-delivered order cannot be refunded"),
		}},
		{"write_against_state", []turns{user("Cancel it."), lookUp(`{}`), agent("K-71 cannot be cancelled."), yes, cancel}},
		{"", []turns{user("Cancel it."), lookUp(`{}`), agent("I cannot cancel individual items."), yes, cancel}},
		{"write_against_state", []turns{prompt("Today is 2031-03-09."), yes, booking("2031-03-02"), cancelBooking}},
		{"", []turns{prompt("Today is 2031-03-09."), yes, booking("2031-03-09"), cancelBooking}},

		{"tool_error left_half_done", []turns{yes, refund("Error: too late"), use("transfer_to_human", "{}", "ok")}},
		{"", []turns{yes, cancel, use("transfer_to_human", "{}", "ok")}},

		{"standing_order", []turns{user("Always use pnpm in this repo."), agent("Fine.")}},
		{"", []turns{user("Never mind. Always good to talk. Never heard of it."), agent("Fine.")}},
	} {
		result := judge(t, message.Chat, c.parts...)
		result.Findings = slices.DeleteFunc(result.Findings, func(f Finding) bool { return f.Rule == "user_feedback" })
		if got := result.rules(); got != c.want {
			var said []string
			for _, m := range slices.Concat(c.parts...) {
				said = append(said, m.Text)
			}
			t.Errorf("%s: got %q, want %q", strings.Join(said, " / "), got, c.want)
		}
	}
}
