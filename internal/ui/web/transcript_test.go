//go:build unix

package web_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// mark presses a button of a finding, and waits for the server's answer to take its place.
func (b browser) mark(button string) {
	b.Helper()
	b.evaluate(`[...document.querySelectorAll(".verdict .buttons")].map(e => e.classList.add("before")).length`)
	b.check(chromedp.Do(b.ctx, chromedp.Click(button)))
	b.until("the mark", func() bool { return b.texts(".verdict .buttons:not(.before)") != `""` })
}

// codingSession has two calls whose results come in the other order, and name them only by id.
func codingSession() string {
	type object = map[string]any
	call := func(id, name string, input object) object {
		return object{"type": "tool_use", "id": id, "name": name, "input": input}
	}
	result := func(id, content string) object {
		return object{"type": "tool_result", "tool_use_id": id, "content": content}
	}
	const reply = "## Done\n\nI **fixed** `add`.\n\n- one\n- two\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```go\nx := 1\n```\n\n" +
		"<script>document.title = 'ran'</script> <img src=x> ![chart](https://example.invalid/c.png) " +
		"[run](javascript:alert(1)) [docs](https://example.invalid/docs)\n\n[unused]: hidden-words"
	var log strings.Builder
	for i, content := range []any{
		"Fix the sum",
		[]object{
			call("a", "Edit", object{"file_path": "sum.go", "old_string": "{\n\treturn a - b\n}", "new_string": "{\n\treturn a + b\n}"}),
			call("b", "Bash", object{"command": "cd sum\ngo test"}),
			call("c", "Write", object{"content": strings.Repeat("a long file\n", 4000)}),
		},
		[]object{result("b", "\x1b[32mPASS\x1b[0m sum"), result("a", "Edited."), result("c", "Written.")},
		[]object{{"type": "text", "text": reply}},
	} {
		role := []string{"user", "assistant"}[i%2]
		line, _ := json.Marshal(object{"type": role, "sessionId": "coding-session", "uuid": string(rune('a' + i)),
			"message": object{"role": role, "content": content}})
		log.WriteString(string(line) + "\n")
	}
	return log.String()
}

func TestABrowserReadsACodingSession(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		p.write("log.jsonl", codingSession())
		s := p.serve("--db", db, "--logs", "log.jsonl")
		link := s.signIn().lists(1)[0]
		b := s.browse()
		p.says(b.open(link), "cd sum\ngo test", "PASS sum", "![32m", "!U+001B", `!\n`, "!**", "<script>", "hidden-words", "c.png")
		for selector, want := range map[string]string{
			".said h2": "Done", ".said strong": "fixed", ".said li": "one|two", ".said td": "1|2", ".said pre": `x := 1\n`,
			".said a": "docs", ".line.removed code": `\treturn a - b`, ".line.added code": `\treturn a + b`,
			".call dt": "file_path|old_string → new_string|command|content", ".tool b": "← Bash result|← Edit result|← Write result",
		} {
			p.says(b.texts(selector), `"`+want+`"`)
		}
		p.says(b.evaluate(`[document.querySelectorAll(".said :is(script, img)").length, document.title]`), `[0,"coding-session`)
		p.check(chromedp.Do(b.ctx, chromedp.KeyEvent("e")))
		p.says(b.texts(".turn details:not([open]) b"), `""`)
	})
}

func TestMarkingKeepsThePlaceAndTheHistory(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		var filler []string
		for _, fruit := range strings.Fields("apples pears plums figs dates limes lemons melons grapes cherries") {
			filler = append(filler, "Do you have "+fruit+"?", "We sell "+fruit+".")
		}
		p.write("log.jsonl", chat("long-enough", "", slices.Concat(filler, []string{"No, that's wrong. I said quince.", "Sorry."})...))
		s := p.serve("--db", db, "--logs", "log.jsonl")
		v := s.signIn()
		link := v.lists(1)[0] + "?q=quince"
		b := s.browse()
		b.open(link)
		b.evaluate(`[document.querySelector(".finding").scrollIntoView({block: "center"})]`)
		const place = `[history.length, location.href, scrollY]`
		before := b.evaluate(place)
		p.says(before, "!,0]")
		b.mark(control("Right"))
		b.mark(control("Wrong"))
		p.says(b.evaluate(place), before)
		p.says(b.texts(`[aria-pressed="true"]`), `"Wrong"`)

		// With no script the form is sent, and the filter lasts.
		page := v.get(http.StatusOK, link)
		p.says(page, `aria-pressed="true">Wrong`)
		p.says(v.submit(http.StatusOK, v.formIn(page, "verdict", "verdict", "right")), `aria-pressed="true">Right`, "<mark>quince")
	})
}
