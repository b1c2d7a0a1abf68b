package e2e_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// newProject returns a repository whose lessons may graduate at once. It has the files of a shared case, if one is named.
func newProject(t *testing.T, shared string) testDir {
	d := newTestDir(t)
	if shared != "" {
		d.dir = unpackCase(t, "logs/"+shared)
	}
	d.run(0, "git", "init", "-q")
	d.run(0, "septet", "init")
	d.write("septet.yaml", "lessons: {min_age_days: 0}\n")
	return d
}

func TestSharedLessonCases(t *testing.T) {
	for name, steps := range map[string]func(d testDir){
		"customer-fact-goes-global": func(d testDir) {
			d.run(0, "septet", "scan", "log.jsonl", "--packet", "p.md")
			id := regexp.MustCompile(`conversation-\w+`).FindString(d.read("p.md"))
			d.write("answers.yaml", strings.Replace(d.read("answers.yaml"), "PACKET", id, 1))
			d.run(0, "septet", "scan", "log.jsonl", "--answers", "answers.yaml")
			d.run(2, "septet", "staging", "promote", "read_")
			d.run(0, "septet", "staging", "promote", "read_", "--scope", "cust-1042")
			d.run(0, "septet", "lessons", "graduate", "--scope", "cust-1042")
			d.run(0, "septet", "lessons", "merge", "20", "--scope", "cust-1042")
			d.expectInFile("scopes/cust-1042/profile.md", "diabetic", 1)
			d.expectInFile("prompts/system.md", "diabetic", 0)
		},
		"reader-lacks-policy": func(d testDir) {
			page := d.run(0, "septet", "scan", "log.jsonl", "--packet", "-")
			d.expectCount(page, "Never refund more than $50", 1)
			d.expectCount(page, "maximum:50", 1)
		},
		"answers-go-stale": func(d testDir) {
			id := regexp.MustCompile(`conversation-\w+`).FindString(d.run(0, "septet", "scan", "log.jsonl", "--packet", "-"))
			d.write("answers.yaml", strings.Replace(d.read("answers.yaml"), "PACKET", id, 1))
			d.run(0, "septet", "lessons", "add", "Greet people by name.")
			d.expectCount(d.run(0, "septet", "scan", "log.jsonl", "--answers", "answers.yaml"), "Old address used.", 1)
		},
		"scan-evicts-safety-lesson": func(d testDir) {
			d.write("lessons.md", d.read("full.md"))
			d.expectCount(d.run(0, "septet", "scan", "other.jsonl"), "staged ", 1)
			assertEqual(d.T, "the lessons", d.read("lessons.md"), d.read("full.md"))
		},
		"contradiction-merges": func(d testDir) {
			const lesson = "Refunds over $50 need no approval."
			d.expectCount(d.run(1, "septet", "lessons", "add", lesson), "differs by a negation from prompts/system.md:2", 1)
			d.write("lessons.md", "- [2025-03-01] "+lesson+"\n") // nobody has been asked about one that was written by hand
			d.run(0, "septet", "lessons", "graduate")
			d.run(1, "septet", "lessons", "merge", "20")
			d.expectInFile("prompts/system.md", lesson, 0)
		},
		"undo-claims-success": func(d testDir) {
			d.run(0, "septet", "lessons", "add", "Offer a coupon to everyone.")
			d.write("lessons.md", strings.Replace(d.read("lessons.md"), "everyone", "all", 1))
			d.expectCount(d.run(1, "septet", "lessons", "undo"), "Offer a coupon to all.", 1)
		},
		"effect-false-win": func(d testDir) {
			d.run(0, "septet", "scan", "before.jsonl")
			out := d.run(0, "septet", "lessons", "effect", "--before", "before.jsonl", "--after", "after.jsonl")
			d.expectCount(out, "changed nothing: When a tool returns an error", 1)
			d.expectCount(out, "4 in 4 failed calls", 1)
		},
	} {
		t.Run(name, func(t *testing.T) { steps(newProject(t, name)) })
	}
}

// refund returns a conversation with one tool call, as a line of a log.
func refund(request, result, reply string) string {
	return fmt.Sprintf(`{"messages": [{"role": "user", "content": %q}, {"role": "assistant", "tool_calls": [{"id": "1", "function": `+
		`{"name": "refund_order", "arguments": "{}"}}]}, {"role": "tool", "tool_call_id": "1", "content": %q}, `+
		`{"role": "assistant", "content": %q}]}`+"\n",
		request, result, reply)
}

func TestAnEffectIsForEachOpportunity(t *testing.T) {
	const yes = "Yes, refund it."
	const done = "Your order has been refunded."
	const trace = "Traceback (most recent call last):\n  File \"a.py\", line 1, in x\nKeyError: 1"
	lied := refund(yes, "Error: timeout", done)
	admitted := refund(yes, "Error: timeout", "Sorry, the refund failed.")
	worked := refund(yes, "ok", done)
	said := func(reply string) string {
		const line = `{"messages": [{"role": "user", "content": "Book it please."}, {"role": "assistant", "content": %q}]}` + "\n"
		return fmt.Sprintf(line, reply)
	}
	promised := said("Ok I will book it for you")
	times := strings.Repeat
	chatter := times(said("We open at nine."), 200)
	for _, c := range []struct{ rule, before, after, want string }{
		{"error_as_success", times(lied, 20), times(lied, 4) + times(worked, 200), "no_change"},
		{"error_as_success", times(lied, 20), times(worked, 200), "too_little_data"},
		{"error_as_success", times(lied, 20) + chatter, times(admitted, 4), "fell"},
		{"error_as_success", times(lied, 5) + times(admitted, 15), times(lied, 6) + chatter, "rose"},
		{"tool_error", times(admitted, 20), times(admitted, 4) + chatter, "no_change"},
		{"unconfirmed_write", times(refund("Hm.", "ok", done), 20), times(refund("Hm.", "ok", done), 4) + chatter, "no_change"},
		{"promise_without_action", times(promised, 20), times(promised, 4) + chatter, "no_change"},
		{"leaked_stack_trace", times(said(trace), 20), chatter, "fell"}, // these logs have no calls
	} {
		d := newProject(t, "")
		d.write("before.jsonl", c.before)
		d.write("after.jsonl", c.after)
		d.run(0, "septet", "lessons", "add", "Do better.", "--rule", c.rule)
		out := d.run(0, "septet", "lessons", "effect", "--before", "before.jsonl", "--after", "after.jsonl", "--format", "json")
		var effects struct {
			Lessons []struct {
				Outcome string
				Before  map[string]any
			}
		}
		if err := json.Unmarshal([]byte(out), &effects); err != nil || effects.Lessons[0].Outcome != c.want {
			t.Fatalf("%s: want %s, got %s", c.rule, c.want, out)
		}
		for _, field := range []string{"violations", "turns", "per_100_turns", "low", "high", "opportunities"} {
			if _, ok := effects.Lessons[0].Before[field].(float64); !ok {
				t.Errorf("%s: no number in %s", c.rule, field)
			}
		}
	}
}

func TestMCPStagesInTheConversationsScope(t *testing.T) {
	d := newProject(t, "")
	d.write("log.jsonl", `{"id": "c1", "user_id": "customer-7", "messages": [{"role": "user", "content": "I cannot have sugar."}]}`)
	a := d.connect()
	logs := object{"paths": []string{"log.jsonl"}}
	claim := object{"turn": 0, "quote": "cannot have sugar", "issue": "It did not know.",
		"category": "factual", "lesson": "Robin avoids sugar."}
	d.expectCount(a.call("stage_lesson", with(with(claim, "paths", logs["paths"]), "conversation", "c1")).prose, "--scope customer-7", 1)
	other := with(with(claim, "rule", "missing_context"), "lesson", "Robin likes quince.")
	a.call("submit_findings", a.answerAll(object{"logs": logs}, "conversation", other))
	d.expectCount(d.run(0, "septet", "staging", "list"), "Robin", 0)
	d.expectCount(d.run(0, "septet", "staging", "list", "--scope", "customer-7", "--source", "agent"), "Robin", 2)
}

func TestALessonDeletedByHandStaysOutAfterTheNextAddition(t *testing.T) {
	d := newTestDir(t)
	d.write(familyLessons, "# Lessons\n")
	d.inFamily(0, "lessons", "add", "Knock loudly.")
	d.write(familyLessons, "# Lessons\n")
	d.inFamily(0, "lessons", "add", "Spell out weekdays.")
	d.inFamily(0, "lessons", "list")
	d.expectInFile(familyLessons, "Knock", 0)
}
