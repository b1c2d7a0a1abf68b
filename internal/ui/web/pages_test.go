//go:build unix

package web_test

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// chat is a line of a log, whose user speaks first.
func chat(id, scope string, texts ...string) string {
	var messages []map[string]string
	for i, text := range texts {
		messages = append(messages, map[string]string{"role": []string{"user", "assistant"}[i%2], "content": text})
	}
	line, _ := json.Marshal(map[string]any{"id": id, "scope": scope, "messages": messages})
	return string(line) + "\n"
}

// crawl fetches every page that links lead to.
func (v visitor) crawl() map[string]string {
	pages := map[string]string{}
	for todo := []string{"/"}; len(todo) > 0; todo = todo[1:] {
		if _, seen := pages[todo[0]]; seen {
			continue
		}
		response, page := v.send(http.MethodGet, todo[0], "")
		pages[todo[0]] = page
		if response.StatusCode >= 500 || response.StatusCode == http.StatusNotFound {
			v.Errorf("%s: %s", todo[0], response.Status)
		}
		for _, link := range regexp.MustCompile(`(?:href|src)="([^"#]+)`).FindAllStringSubmatch(page, -1) {
			todo = append(todo, html.UnescapeString(link[1]))
			if link[1][0] != '/' || strings.HasPrefix(link[1], "//") {
				v.Fatalf("%s leads to another host: %s", todo[0], link[1])
			}
		}
	}
	return pages
}

func TestMarkupStaysText(t *testing.T) {
	t.Parallel()
	const markup = `"><marquee onstart=alert(1)>`
	p := newProject(t)
	p.run(0, "git", "checkout", "-qb", "odd")
	const tools = `[{"name": %q, "description": %q, "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": true}}]`
	p.write("tools.json", fmt.Sprintf(tools, "delete_"+markup, "Deletes all. "+markup))
	p.commit(markup)
	id := p.review(1)
	p.write("log.jsonl", chat(markup, markup, markup, "Done "+markup, "No, that's wrong "+markup, "Sorry"))
	p.run(0, "septet", "lessons", "add", "--stage", "Avoid "+markup)
	v := p.as(approver).serve("--logs", "log.jsonl").signIn()
	conversation := v.firstConversation()
	v.submit(http.StatusOK, v.formIn(v.get(http.StatusOK, "/proposals/"+id), ">Reject<", "action", "reject", "reason", markup))
	pages := v.crawl()
	for path, page := range pages {
		if strings.Contains(page, "<marquee") {
			t.Errorf("%s holds the markup", path)
		}
	}
	for _, path := range []string{"/", "/proposals/" + id, "/conversations", conversation} {
		p.says(pages[path], "&lt;marquee onstart=alert(1)&gt;")
	}
}

func TestEveryLinkOfTheDemoLeadsSomewhere(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	v := p.serve("--demo").signIn()
	v.firstConversation()
	pages := v.crawl()
	p.says(pages["/"], "Post-hoc review overdue", "Security events", "Ready for you")
	p.says(pages["/charts"], "<svg")
	p.says(p.run(0, "git", "status", "--porcelain"), "!?")
}

func TestTwoApproversRacingGiveOneDecision(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.change("kind", "Thank the customer.")
	id := p.review(0)
	statuses := make([]int, 4)
	var ready, race sync.WaitGroup
	ready.Add(1)
	for i := range statuses {
		v := p.as(fmt.Sprintf("approver%d@example.invalid", i)).serve().signIn()
		f := v.formIn(v.get(http.StatusOK, "/proposals/"+id), ">Approve<", "action", []string{"approve", "reject"}[i%2])
		race.Go(func() {
			ready.Wait()
			response, _ := v.send(http.MethodPost, f.action, f.Encode(), asForm...)
			statuses[i] = response.StatusCode
		})
	}
	ready.Done()
	race.Wait()
	slices.Sort(statuses)
	if !slices.Equal(statuses, []int{200, 409, 409, 409}) {
		t.Errorf("the four got %v", statuses)
	}
	if history := p.run(0, "septet", "gate", "show", id, "--format", "json"); strings.Count(history, `"actor": "approver`) != 1 {
		t.Errorf("want one decision in:\n%s", history)
	}
}

func TestAStaleFormSaysWhatChangedAndKeepsTheWords(t *testing.T) {
	t.Parallel()
	const words = "Words that took a while to find."
	p := newProject(t)
	p.run(0, "septet", "lessons", "add", "Greet the customer by name.")
	p.commit("Keep lessons")
	p.change("kind", "Thank the customer.")
	id := p.review(0)
	p.write("log.jsonl", chat("chat-of-ann", "", "Hello", "Go away."))
	v := p.as(approver).serve("--logs", "log.jsonl").signIn()

	decision := v.formIn(v.get(http.StatusOK, "/proposals/"+id), ">Approve<", "action", "approve", "reason", words)
	p.as("third@example.invalid").run(0, "septet", "gate", "reject", id)
	p.says(v.submit(http.StatusConflict, decision), "third@example.invalid", words)

	path := v.firstConversation()
	lesson := v.formIn(v.get(http.StatusOK, path+"?turn=1"), `name="words"`, "kind", "lesson",
		"category", "behavioral", "scope", "global", "words", words)
	p.write("log.jsonl", chat("chat-of-ann", "", "Hello", "Good morning."))
	p.until("the new text", func() bool { return strings.Contains(v.get(http.StatusOK, path), "Good morning.") })
	p.says(v.submit(http.StatusConflict, lesson), "the log has changed", words)

	p.run(0, "septet", "lessons", "add", "--stage", "Say what a refund comes to.")
	promotion := v.formIn(v.get(http.StatusOK, v.find(v.get(http.StatusOK, "/lessons"), `href="(/lessons/promote.*?)"`)), ">Promote<")
	p.write("lessons.md", p.read("lessons.md")+"- Quote prices in dollars.\n")
	page := v.submit(http.StatusConflict, promotion)
	p.says(page, "lessons.md", "Quote prices in dollars.")
	p.says(p.read("lessons.md"), "!refund comes to")
	v.submit(http.StatusOK, v.formIn(page, ">Promote<"))
	p.says(p.read("lessons.md"), "refund comes to", "Quote prices in dollars.")
}

func TestAHugeDiffOrTranscriptIsPaged(t *testing.T) {
	t.Parallel()
	var lines []string
	for i := range 3000 {
		lines = append(lines, fmt.Sprintf("Shelf %d is blue.", i))
	}
	p := newProject(t)
	p.change("long", strings.Join(lines, "\n"))
	id := p.find(func() string {
		out, _ := p.command("septet", "review", "--format", "json").Output()
		return string(out)
	}(), `"proposal": "(\w+)"`)
	p.write("log.jsonl", chat("long", "", append(lines, strings.Repeat("wide ", 300_000))...))
	v := p.serve("--logs", "log.jsonl").signIn()
	for path, pager := range map[string]string{"/proposals/" + id: "diff", v.firstConversation(): "page"} {
		all, pages := "", 0
		for ; path != ""; pages++ {
			page := v.get(http.StatusOK, path)
			all += page
			path = ""
			if len(page) > 400<<10 {
				t.Errorf("a page has %d bytes", len(page))
			}
			toNext := regexp.MustCompile(`rel="next" (?:href|formaction)="([^"#]*` + pager + `=\d+)`)
			if next := toNext.FindStringSubmatch(page); next != nil {
				path = html.UnescapeString(next[1])
			}
		}
		if i := slices.IndexFunc(lines, func(line string) bool { return !strings.Contains(all, line) }); i >= 0 || pages < 5 {
			t.Errorf("%d pages of the %s; the first line missing is %d", pages, pager, i)
		}
	}
}

func TestLabelsGiveARuleItsPrecision(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	v := p.serve("--logs", exampleLog()).signIn()
	page := v.get(http.StatusOK, v.firstConversation())
	v.submit(http.StatusOK, v.formIn(page, "error_as_success", "verdict", "right"))
	p.says(v.submit(http.StatusOK, v.formIn(page, "tool_error", "verdict", "wrong")),
		`aria-pressed="true">Right`, `aria-pressed="true">Wrong`)
	p.says(v.get(http.StatusOK, "/charts"), "1 of 1", "0 of 1")
	p.says(v.get(http.StatusOK, "/conversations?rule=user_correction"), "shop-4", "!shop-2")
	p.says(v.get(http.StatusUnprocessableEntity, "/conversations?since=soon"), `value="soon"`)
}
