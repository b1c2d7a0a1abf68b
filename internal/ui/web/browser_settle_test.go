//go:build unix

package web_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// withLessons starts lessons that may graduate at once, beside a prompt with some more lines.
func withLessons(t *testing.T, lines string) project {
	p := newProject(t)
	p.run(0, "septet", "init")
	p.write("septet.yaml", "lessons: {min_age_days: 0}\n")
	p.write(prompt, p.read(prompt)+lines)
	return p
}

// press sends a form by its button, after choosing some of its answers.
func (b browser) press(button string, answers ...string) string {
	b.Helper()
	var steps []chromedp.Action[chromedp.Void]
	for _, answer := range answers {
		lesson, choice, _ := strings.Cut(answer, ": ")
		radio := fmt.Sprintf(`//fieldset[div/strong[contains(., %q)]]/label[contains(., %q)]/input`, lesson, choice)
		steps = append(steps, chromedp.Click(radio))
	}
	return b.load(append(steps, chromedp.Click(fmt.Sprintf(`//button[.=%q]`, button)))...)
}

// fits checks the open page on a laptop and a phone, light and dark, and keeps its pictures if asked to.
func (b browser) fits(name string) {
	b.Helper()
	for _, width := range []int64{390, 1280} {
		for _, scheme := range []string{"dark", "light"} {
			features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
			_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
			b.check(err)
			b.check(chromedp.Do(b.ctx, chromedp.EmulateViewport(width, 860)))
			wide, err := chromedp.Run(b.ctx, chromedp.Evaluate[int64]("document.documentElement.scrollWidth"))
			b.check(err)
			if wide > width {
				b.Errorf("%s is %d wide in %d pixels", name, wide, width)
			}
			if *screenshots != "" {
				picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
				b.check(err)
				b.check(os.WriteFile(filepath.Join(*screenshots, fmt.Sprintf("%s-%d-%s.png", name, width, scheme)), picture, 0o644))
			}
		}
	}
}

const (
	oldLines = "Ship within 30 days.\nNever offer gift wrap.\nAlways sign with your name.\n"
	newLines = "- [2025-03-01] Ship within 14 days.\n- [2025-03-01] Always offer gift wrap.\n- [2025-03-01] Never sign with your name.\n"
)

var oneOfEach = []string{"14 days: Replace", "gift wrap: Keep both", "your name: Drop"}

func TestABrowserSettlesConflictsOnceWhenPromoting(t *testing.T) {
	p := withLessons(t, oldLines)
	p.write("reply.json", `["Ship within 14 days.", "Always offer gift wrap.", "Never sign with your name."]`)
	p.run(0, "septet", "lessons", "add", "--self-corrections", "reply.json")
	before := p.read(prompt)
	b := p.serve().browse()
	b.open("/lessons")
	b.click("Promote…")
	b.fits("conflicts")
	p.says(b.press("Preview my choices", oneOfEach...), "superseded", "discarded", prompt)
	b.fits("answered")
	p.says(b.press("Promote"), "Done", "!in part", "!Promote…")
	p.says(p.read(prompt), "!30 days", "Never offer gift wrap.", "Always sign with your name.")
	p.says(p.read("lessons.md"), "14 days", "Always offer gift wrap.", "!your name")
	p.says(p.read("lessons.archive.md"), "Ship within 30 days.")

	b.click("Undo")
	b.press("Undo")
	if p.read(prompt) != before {
		t.Errorf("after undo, the prompt is:\n%s", p.read(prompt))
	}
	b.click("Promote…")
	b.press("Promote", oneOfEach...)
	p.says(b.click("Plan a graduation…"), "!conflict")
	b.press("Keep this plan")
	p.says(b.click("Merge…"), "!conflict", "!Keep both")
	b.press("Merge")
	p.says(p.read("AGENTS.md"), "14 days", "Always offer gift wrap.")
}

func TestABrowserSettlesConflictsOnceWhenMerging(t *testing.T) {
	p := withLessons(t, oldLines)
	p.write("lessons.md", newLines+"- [2025-03-01] Pack 2 spoons.\n- [2025-03-02] Pack 4 spoons.\n")
	p.run(0, "septet", "lessons", "graduate")
	b := p.serve().browse()
	b.open("/lessons")
	if page := b.click("Merge…"); strings.Count(page, "A conflict") != 4 {
		t.Fatalf("want four questions in:\n%s", page)
	}
	b.fits("merge")
	p.says(b.press("Merge", append([]string{"4 spoons: Replace"}, oneOfEach...)...), "Done", "!in part", "!Merge…")
	p.says(p.read(prompt), "!30 days", "Never offer gift wrap.", "Always sign with your name.")
	p.says(p.read("AGENTS.md"), "14 days", "Always offer gift wrap.", "4 spoons", "!2 spoons", "!your name")
	p.says(p.read("lessons.md"), "!- [")
	p.says(p.read("lessons.archive.md"), "30 days", "2 spoons", "Never sign with your name.")
}

func TestABrowserIsOfferedOnlyAReplacementThatWorks(t *testing.T) {
	p := withLessons(t, oldLines)
	p.write("septet.yaml", "lessons: {min_age_days: 0, protected: [prompts/system.md]}\n")
	p.check(os.MkdirAll(filepath.Join(p.dir, "scopes/brightwell"), 0o755))
	p.run(0, "septet", "lessons", "add", "--stage", "Ship within 14 days.")
	p.run(0, "septet", "lessons", "add", "--stage", "--scope", "brightwell", "Always offer gift wrap.")
	p.says(p.run(1, "septet", "staging", "promote", "20", "--replace"), "add --force")
	b := p.serve().browse()
	b.open("/lessons")
	p.says(b.click("Promote…"), "This changes a protected file")
	b.press("Promote", "14 days: Replace")
	p.says(p.read(prompt), "!30 days")

	b.open("/lessons?scope=brightwell")
	p.says(b.click("Promote…"), "!Replace the old", "every scope reads")
	b.press("Promote", "gift wrap: Keep both")
	p.says(p.read(prompt), "Never offer gift wrap.")
	// One customer's exception does not become everyone's unasked.
	p.says(b.click("Plan a graduation…"), "conflict")
}

func TestABrowserEditsALessonAndGoesToItsTurnAndBack(t *testing.T) {
	const typed = `Open with "Hello <name>", and give the order # as #42.`
	p := withLessons(t, "")
	p.write("log.jsonl", chat("c0", "customer-6", "Hi", "Hi")+chat("c1", "customer-7", "Where is my jam?", "On its way."))
	s := p.serve("--logs", "log.jsonl")
	v := s.signIn()
	s.until("both", func() bool { return strings.Contains(v.get(http.StatusOK, "/conversations"), "Where is my jam?") })
	b := s.browse()
	write := func(words, button string) {
		b.open("/conversations")
		b.click("Where is my jam?")
		b.click("Write about turn 1")
		b.load(chromedp.SendKeys(`//*[@id="words"]`, words), chromedp.Click(control(button)))
	}
	write("Say when it left.", "Stage a lesson")
	b.click("Edit…")
	b.fits("edit")
	_, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.getElementById("words").value = ""`))
	p.check(err)
	p.says(b.load(chromedp.SendKeys(`//*[@id="words"]`, typed), chromedp.Click(control("Save the lesson"))),
		typed+"\nBehavioral", "!Say when it left.\nBehavioral")
	p.says(b.click("turn 1 of"), "On its way.", typed)
	b.fits("turn")
	b.click("Open with")
	b.click("Promote…")
	b.press("Promote")
	p.says(p.read("scopes/customer-7/lessons.md"), typed)
	p.says(p.read("scopes/customer-7/lessons.jsonl"), `"scope":"customer-7"`)

	write("#42 has no tracking link\nThey asked for <one> twice.", "Save an observation")
	p.says(b.click("#42 has no tracking link"), "They asked for <one> twice.", "!process_observation", "!{")
	b.fits("observation")
	p.says(b.click("turn 1 of"), "On its way.", "promoted")
}

func TestALessonsFormThatDoesNothingKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	p := withLessons(t, oldLines)
	p.write("reply.json", `{"user_id": "customer-7", "self_corrections": ["Offer plum jam first."]}`)
	p.run(0, "septet", "lessons", "add", "--self-corrections", "reply.json")
	v := p.serve().signIn()
	follow := func(step string) string {
		return v.get(http.StatusOK, v.find(v.get(http.StatusOK, "/lessons?scope=customer-7"), `href="(/lessons/`+step+`.*?)"`))
	}
	opened, long := follow("edit"), strings.Repeat("Wrap jars. ", 100)+"Twice."
	edit := func(words string) form {
		return v.formIn(opened, "Save the lesson", "category", "behavioral", "words", words)
	}
	p.says(v.submit(http.StatusUnprocessableEntity, edit(long)), "too long", long, "Save the lesson")
	v.submit(http.StatusOK, edit("Offer pear jam first."))
	p.says(v.submit(http.StatusConflict, edit("Offer fig jam first.")), "while you were writing", "pear jam", "fig jam")

	v.submit(http.StatusOK, v.formIn(follow("promote"), ">Promote<"))
	p.run(0, "septet", "lessons", "graduate", "--scope", "customer-7")
	p.says(v.submit(http.StatusUnprocessableEntity, v.formIn(follow("merge"), ">Merge<")), "It was learned from customer-7")
	page := v.submit(http.StatusUnprocessableEntity, v.formIn(follow("merge"), ">Merge<", "reword-0", long))
	p.says(page, "too long", `name="reword-0"`)
	page = v.submit(http.StatusUnprocessableEntity, v.formIn(page, ">Merge<", "reword-0", "Ship within 7 days."))
	p.says(page, "A conflict", "Ship within 7 days.</textarea>")
	v.submit(http.StatusOK, v.formIn(page, ">Merge<", "reword-0", "Ship within 7 days.", "settle-0", "replace"))
	p.says(p.read("AGENTS.md")+p.read(prompt), "7 days", "!30 days", "!jam")
}

func TestABrowserDiscardsADraftForGood(t *testing.T) {
	p := withLessons(t, "")
	p.write("log.jsonl", chat("c0", "", "Hi", "Hi")+
		chat("c1", "", "Hi", "Hi", "From now on, always use pnpm in this repo.", "I will.")+
		chat("c2", "", "Hi", "Hello", "From now on, never use emoji.", "Understood."))
	p.run(0, "septet", "scan", "log.jsonl")
	s := p.serve("--logs", filepath.Join(p.dir, "log.jsonl"))
	v := s.signIn()
	s.until("all", func() bool {
		return strings.Count(v.get(http.StatusOK, "/conversations"), `href="/conversations/`) >= 3
	})
	b := s.browse()
	p.says(b.open("/lessons"), "Drafted from what tools and users said", "pnpm", "emoji")
	b.fits("drafts")
	b.click("Details")
	b.fits("draft")
	p.says(b.click("turn 2 of c1"), "I will.", "Lesson:")

	for range 2 {
		b.open("/lessons")
		b.click("Discard…")
		b.press("Discard")
	}
	p.run(0, "septet", "scan", "log.jsonl")
	p.says(b.open("/lessons"), "Nothing is staged")
	p.says(p.run(2, "septet", "lessons", "undo", "2"), "first undo what was done to it since")
	b.click("Undo…")
	p.says(b.press("Undo"), "Promote…", "emoji")
}
