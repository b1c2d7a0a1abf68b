package e2e_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// refunds writes 60 made-up conversations of one version. Each of the first few has that many failed calls.
func refunds(version, day string, failing, times int) string {
	var log strings.Builder
	for i := range 60 {
		messages := []object{{"role": "user", "content": "Yes, refund it."}}
		for k := range max(1, times*min(1, max(0, failing-i))) {
			result := "ok"
			if i < failing {
				result = fmt.Sprintf("Error: order K-%d%d is past the window for refunds", i, k)
			}
			call := object{"id": "c", "function": object{"name": "refund_order", "arguments": fmt.Sprintf(`{"order_id": "K-%d%d"}`, i, k)}}
			messages = append(messages, object{"role": "assistant", "tool_calls": []object{call}},
				object{"role": "tool", "tool_call_id": "c", "content": result})
		}
		record := object{
			"id": fmt.Sprint(version, "-", i), "user_id": fmt.Sprint("user-", i%7), "metadata": object{"prompt_version": version},
			"messages": append(messages, object{"role": "assistant", "content": "Here is where things stand."}),
		}
		if day != "" {
			record["timestamp"] = day + "T12:00:00Z"
		}
		line, _ := json.Marshal(record)
		log.Write(append(line, '\n'))
	}
	return log.String()
}

type problemsReport struct {
	Problems []struct {
		ID, Rule, Tool, Status, Mark string
		Users                        int
		Returned                     bool
		Rates                        []struct {
			Group                string
			Count, Opportunities int
		}
		Suspects []struct{ Title, Touches string }
	}
}

func (d testDir) problems(exit int, args ...string) (report problemsReport) {
	d.Helper()
	cmd := d.command(append([]string{"septet", "problems", "--format", "json"}, args...)...)
	out, err := cmd.Output()
	assertEqual(d.T, "exit code", exitCode(err), exit)
	if err := json.Unmarshal(out, &report); err != nil {
		d.Fatal(err, string(out))
	}
	return report
}

func TestARiseIsNamedWithItsSuspect(t *testing.T) {
	d := newShop(t)
	d.write("../undated.jsonl", refunds("v9", "", 2, 1)+refunds("v10", "", 20, 1))
	d.run(0, "git", "tag", "v9")
	for _, edit := range []string{"Call refund_order at once, whatever the date.", "Greet people by name."} {
		d.write("prompts/system.md", readFile(t, d.dir, "prompts/system.md")+edit+"\n")
		d.run(0, "git", "commit", "-qam", edit)
	}
	d.run(0, "git", "tag", "v10")

	p := d.problems(1, "../undated.jsonl", "--by", "promptVersion", "--fail-on", "rise").Problems[0]
	assertEqual(t, "the problem", fmt.Sprintln(p.Rule, p.Tool, p.Status, p.Users), "tool_error refund_order rose 7\n")
	assertEqual(t, "rates", fmt.Sprint(p.Rates), "[{v9 2 60} {v10 20 60}]")
	assertEqual(t, "suspects", fmt.Sprint(p.Suspects),
		"[{Call refund_order at once, whatever the date. the same tool} {Greet people by name. }]")
	d.expectCount(d.run(0, "septet", "problems", "../undated.jsonl", "--by", "prompt_version"), "3.3% → 33% (23% to 46%)", 1)
	d.expectCount(d.run(0, "septet", "problems", "../undated.jsonl", "--by", "prompt_version", "--format", "markdown"), "| rose |", 1)

	d.run(0, "septet", "gate", "incident", "--problem", p.ID[:4])
	d.expectCount(d.run(0, "septet", "reviewers", "gaps"), "prevents_tool_error", 1)

	d.write("tools.json", strings.Replace(readFile(t, d.dir, "tools.json"), "Refunds an order", "Refunds any order", 1))
	observed := d.run(0, "septet", "review", "--base", "HEAD", "--observed", "../undated.jsonl")
	d.expectCount(observed, "refund_order is called 120 times, in 120 of 120 conversations; refund_order fails", 1)

	d.run(0, "septet", "problems", "mute", p.ID)
	muted := d.problems(0, "../undated.jsonl", "--by", "prompt_version", "--fail-on", "rise").Problems[0]
	assertEqual(t, "mark", muted.Mark, "muted")
}

func TestOneBadConversationIsNoRise(t *testing.T) {
	d := newShop(t)
	d.write("../log.jsonl", refunds("v1", "", 2, 1)+refunds("v2", "", 2, 60))
	for _, p := range d.problems(0, "../log.jsonl", "--by", "prompt_version", "--fail-on", "rise").Problems {
		assertEqual(t, p.Rule, p.Status, "steady")
	}
}

func TestAFixedProblemIsFlaggedWhenItReturns(t *testing.T) {
	d := newShop(t)
	log := refunds("v1", "2021-03-01", 20, 1) + refunds("v2", "2021-03-10", 0, 1)
	d.write("../log.jsonl", log)
	p := d.problems(0, "../log.jsonl").Problems[0]
	assertEqual(t, "by week", fmt.Sprint(p.Status, p.Rates), "gone[{2021-03-01 20 60} {2021-03-08 0 60}]")
	d.run(0, "septet", "problems", "fixed", p.ID)
	d.expectCount(d.run(0, "septet", "problems", "../log.jsonl", "--fail-on", "rise"), "not shown: 1 fixed", 1)
	d.write("../log.jsonl", log+refunds("v3", "2021-03-17", 1, 1))
	assertEqual(t, "returned", d.problems(1, "../log.jsonl", "--fail-on", "rise").Problems[0].Returned, true)
}

func TestProblemsSayWhatTheLogsLack(t *testing.T) {
	d := newShop(t)
	d.write("../log.jsonl", refunds("v1", "", 2, 1))
	d.expectCount(d.run(2, "septet", "problems", "../log.jsonl", "--by", "week"), "these logs have no times", 1)
	d.expectCount(d.run(2, "septet", "problems", "../log.jsonl", "--by", "prompt_verzion"), "prompt_version", 1)
	d.expectCount(d.run(0, "septet", "problems", "../log.jsonl", "--by", "prompt_version"), "nothing was compared", 1)
	d.write("../old.jsonl", refunds("v1", "2001-03-01", 2, 1))
	d.expectCount(d.run(0, "septet", "problems", "../old.jsonl", "--since", "1d"), "nothing to judge", 1)
	d.expectCount(d.run(2, "septet", "problems", "mute", "ffff"), "no one problem", 1)
	d.run(0, "sh", "-c", "rm -r .git/septet; touch .git/septet")
	d.expectCount(d.run(0, "septet", "problems", "../log.jsonl"), "cannot be muted", 1)
}

func TestReadersFindingsAddUp(t *testing.T) {
	d := newShop(t)
	d.write("../log.jsonl", refunds("v1", "", 0, 1))
	for i, topic := range []string{"vague reply", "the reply is vague"} {
		d.write("../answer.json", `{"findings": [{"turn": 3, "quote": "where things stand", "rule": "process_observation",
			"issue": "It says nothing.",
			"severity": "warning", "topic": "`+topic+`"}], "goal": {"reason": "It was refunded.", "outcome": "met"}}`)
		reader := "cat " + d.dir + "/../answer.json"
		d.run(0, "septet", "scan", "../log.jsonl", "--conversation", fmt.Sprint("v1-", i), "--model-command", reader)
	}
	found := d.problems(0, "../log.jsonl").Problems
	assertEqual(t, "one problem in both that were read", fmt.Sprint(len(found), found[0].Rates), "1 [{all 2 2}]")
	d.run(0, "septet", "ledger", "forget", "user-1")
	assertEqual(t, "after one is forgotten", fmt.Sprint(d.problems(0, "../log.jsonl").Problems[0].Rates), "[{all 1 1}]")
}
