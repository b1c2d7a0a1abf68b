//go:build unix

package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestACheckThatWasTypedIsNeverLeftOutOfAnEval(t *testing.T) {
	p := newProject(t)
	p.write("day.jsonl", refunds(3, 3, noonAgo(2), "v1", "quince"))
	s := p.serve("--logs", "day.jsonl")
	s.signIn().showsProblems(falseSuccess)
	b := s.browse()
	b.click(falseSuccess) // a server with logs opens at their problems
	b.click("Save an eval")
	typeAndSave := []chromedp.Action[chromedp.Void]{
		chromedp.SendKeys(`//input[@name="never_say"]`, "all is well"), chromedp.Click(control("Save this eval")),
	}
	response, err := chromedp.RunResponse(b.ctx, typeAndSave...)
	p.check(err)
	if response.Status != http.StatusConflict {
		t.Fatalf("an eval that was not read gave %d", response.Status)
	}
	p.says(p.read(p.find(b.click("Save this eval"), `Saved as (\S+)`)), "error_as_success", "all is well")
}

func TestAProblemSuggestsACheckThatWouldCatchIt(t *testing.T) {
	const ask = `{"role":"user","content":"Where is order A-1042?"}`
	const call = `,{"role":"assistant","tool_calls":[{"id":"c%[1]d","function":{"name":"get_order","arguments":"{}"}}]},` +
		`{"role":"tool","tool_call_id":"c%[1]d","content":"no news"}`
	p := newProject(t)
	p.run(0, "septet", "init")
	p.run(0, "septet", "lessons", "add", `Never say "hang on".`)
	p.write("day.jsonl", strings.Join([]string{
		`{"messages":[` + ask + fmt.Sprintf(call, 1) + fmt.Sprintf(call, 2) + fmt.Sprintf(call, 3) + `]}`,
		`{"messages":[` + ask + `,{"role":"assistant","content":"Hang on."}]}`,
		refunds(1, 1, noonAgo(2), "v1", "quince"),
	}, "\n"))
	v := p.serve("--logs", "day.jsonl").signIn()
	v.showsProblems("over and over")
	problems := v.get(http.StatusOK, "/problems")
	checks := map[string]string{"over and over": "never_break:", "Broke the lesson": "expect:", "till of quince": "expect:"}
	for title, check := range checks {
		problem := v.get(http.StatusOK, v.find(problems, `href="(/problems/\w+)">\s*<div[^\n]*`+title))
		v.says(v.get(http.StatusOK, v.find(problem, `href="(\S+/eval\?.*?)"`)), check, "Save this eval", "!would not catch")
	}
}
