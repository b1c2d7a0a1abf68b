package prose

import (
	"strings"
	"testing"
)

func TestSlots(t *testing.T) {
	for template, want := range map[string]string{
		"{a} {{ b.c }} {{{d}}} ${e} {{$f}} {{.G}} ${{ h }}":         "a b.c d e f G h",
		"{a!r} {b:>8} {c:.2f} {d['k']} ${e:-x} {{- f | trim }}":     "a b c d['k'] e f",
		`{"k": {a}} {"k": 1} { b } {c, d} {e: f} {} {0} {{"g": 1}}`: "a",
		`{{#if a}}{{else}}{{/if}} {{ if .B }} \frac{x} [a-z]{2}`:    "",
		"```sh\necho ${dir}\n```\n`${HOME}` ${shop}":                "shop",
		"<q>{a}</q> {b} <br> {c} <r id=\"1\">\n<s>{d}</s>{e}</r>":   "a* b c d* e*",
		"\"\"\"{a}\"\"\" {b}\n```\n${c}\n```\n{d}":                  "a* b c* d",
		"{{ a | e }} {{ b | safe }} {json.dumps(c)}":                "a* b json.dumps(c)*",
	} {
		var got []string
		for _, slot := range Slots(template) {
			if slot.Fenced {
				slot.Name += "*"
			}
			got = append(got, slot.Name)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", template, got, want)
		}
	}
}

func TestClassify(t *testing.T) {
	for want, names := range map[[2]bool][]string{
		{true, true}: {"user_input", "userMessage", "request.body", "req.query.id", "email_body", "github.event.issue.title"},
		{false, true}: {"current_time", "datetime.now()", "new Date().toISOString()", "request_id",
			"sessionId", "question", "sanitized_user_input"},
		{false, false}: {"", "shop_name", "user_name", "user_message_template", "current_date",
			"opening_time", "datetime.now().strftime('%Y-%m-%d')", "time_zone"},
	} {
		for _, name := range names {
			if user, perRequest := Classify(name); [2]bool{user, perRequest} != want {
				t.Errorf("%s: got %v and %v, want %v", name, user, perRequest, want)
			}
		}
	}
}

func TestInternals(t *testing.T) {
	for want, messages := range map[string][]string{
		stackTrace: {
			"Sorry.\nTraceback (most recent call last):\n  File \"/srv/shop/oven.py\", line 3, in bake\n    heat()\nKeyError",
			"Sorry: at bake (/srv/shop/oven.js:3:9)", "at shop.Oven.bake(Oven.java:31)",
			"Sorry: {traceback}", "{{ error.stack }}", "{traceback.format_exc()}",
		},
		internalHost: {"Cannot reach 10.4.0.17.", "See http://oven.shop.svc.cluster.local:80/x",
			"db.internal is down", "No answer from {db_host}"},
		filePath:      {"Cannot open /var/lib/shop/menu.", "See /app/shop/oven.py:3", `C:\inetpub\shop\web.config`},
		internalID:    {"Failed (trace_id=4f2a9c)", "Row {internal_id} is gone"},
		databaseQuery: {"Could not run {sql}"},
		"": {
			"Order 48213-7 arrives at 10:30 (see https://shop.example.com/app/main.js).", "Quote {request_id} or {order_id}: {error}",
			"Open /app/settings or /home/orders.", "Go to 192.168.1.1 or http://localhost:3000.", "Install version 10.2.0.14.",
			"Our DNS is 203.0.113.9. That is an internal matter.",
			"Saved to {folder}/var/log/a.txt", "You chose {tech_stack} and {sql_course_name}.",
			"Pick a range in 10.0.0.0/16.", "Your order id: 48213", "Trace id: {ticket}",
		},
	} {
		for _, message := range messages {
			var got []string
			for _, leak := range Internals(message) {
				got = append(got, leak.What)
			}
			if strings.Join(got, ", ") != want {
				t.Errorf("%q: got %q, want %q", message, got, want)
			}
		}
	}
}
