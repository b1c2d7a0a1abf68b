package phrase

import (
	"strings"
	"testing"
)

func TestFirst(t *testing.T) {
	for _, c := range []struct{ query, text, want string }{
		{"#w1234567", "Order #W1234567, please", "W1234567"},
		{"1234567", "Order #W1234567", "1234567"},
		{"123456", "Order #W1234567", ""},
		{`"blue KETTLE"`, "a blue, blue\nkettle", "blue\nkettle"},
		{"kettle blue", "a blue kettle", ""},
		{"ÉCOLE straße", "e\u0301cole STRASSE", "e\u0301cole STRASSE"},
		{"istanbul", "İSTANBUL", "İSTANBUL"},
		{"退款", "我要退款。", "退款"},
		{"second line", Plain(`{"a": "first\nsecond\tline"}`), "second\tline"},
		{"café", Plain(`{"a": "{\"b\": \"x\\ncaf\\u00e9\"}"}`), "café"},
		{"new", Plain(`{"path": "C:\\new"}`), "new"},
		{"2 failed", Plain("\x1b[1m2\x1b[0m \x1b[31mfailed"), "2 failed"},
		{"cut", Plain(`{"a": "cut\`), "cut"},
		{strings.Repeat("é", 900), strings.Repeat("É", 900), strings.Repeat("É", 900)},
		{"", "anything", ""},
	} {
		at, _ := Parse(c.query).First(c.text)
		if got := c.text[at.Start:at.End]; got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.query, c.text, got, c.want)
		}
	}
}
