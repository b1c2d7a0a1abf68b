//go:build unix

package web_test

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/septet/septet/internal/testkit"
)

var screenshots = flag.String("screenshots", "", "keep a picture of each page in this `folder`")

// browser is a headless Chromium on a server's pages. It can resolve no name.
type browser struct {
	*runningServer
	ctx context.Context
}

// browse signs in with the server's link.
func (s *runningServer) browse() browser {
	b := s.launch()
	b.load(chromedp.Navigate(s.link()))
	return b
}

func (s *runningServer) launch() browser {
	var program string
	for _, name := range []string{"chromium-browser", "google-chrome", "chromium"} {
		if found, err := exec.LookPath(name); err == nil {
			program = found
		}
	}
	if program == "" {
		testkit.Skip(s.T, "needs Chromium")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	s.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.NoSandbox, chromedp.WindowSize(1280, 860),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	s.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	s.Cleanup(cancel)
	return browser{s, ctx}
}

func (b browser) open(path string) string {
	b.Helper()
	return b.load(chromedp.Navigate(b.url + path))
}

// load takes steps that end on a new page, and returns its text.
func (b browser) load(steps ...chromedp.Action[chromedp.Void]) string {
	b.Helper()
	response, err := chromedp.RunResponse(b.ctx, steps...)
	b.check(err)
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
	b.check(err)
	if response.Status != http.StatusOK {
		b.Fatalf("%s: %d:\n%s", response.URL, response.Status, text)
	}
	return text
}

// control is the first link or button that holds some words.
func control(words string) string {
	return fmt.Sprintf(`(//*[self::a or self::button][contains(., %q) or @aria-label=%[1]q])[1]`, words)
}

func (b browser) click(words string) string {
	b.Helper()
	return b.load(chromedp.Click(control(words)))
}

// confirm takes a step that asks first.
func (b browser) confirm(words string) string {
	b.Helper()
	question := fmt.Sprintf(`//details[summary[contains(., %q)]]`, words)
	return b.load(chromedp.Click(question+"/summary"), chromedp.Click(question+"//button"))
}

func TestABrowserApprovesAChange(t *testing.T) {
	p := newProject(t)
	p.change("kind", "Always thank the customer.")
	p.review(0)
	b := p.as(approver).serve().browse()
	p.says(b.click("Change kind"), "Always thank the customer.", "Approve")
	// From the note, by keyboard alone.
	p.says(b.load(chromedp.SendKeys(`//*[@id="decide"]//textarea`, "Reads well."), chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Enter)),
		"On the record", "Reads well.")
	p.says(p.run(0, "septet", "gate", "check"), approver)
	b.confirm("Advance to")
	b.confirm("Roll back")
	p.run(1, "septet", "gate", "check")
}

func TestABrowserTurnsATranscriptIntoAPromotedLesson(t *testing.T) {
	const lesson = "Read the result of a refund before you confirm it."
	p := newProject(t)
	p.run(0, "septet", "init")
	s := p.serve("--logs", exampleLog())
	s.signIn().firstConversation()
	b := s.browse()
	b.click("Conversations")
	p.says(b.click("Please refund order A-1042"), "Reported success, but refund_order failed")
	b.click("Write about turn 7")
	p.says(b.load(chromedp.SendKeys(`//*[@id="words"]`, lesson), chromedp.Click(control("Stage a lesson"))), "Staged", lesson)
	p.says(p.read("lessons.md"), "!"+lesson)
	b.click("Promote…")
	b.load(chromedp.Click(`//button[.="Promote"]`))
	p.says(p.read("lessons.md"), lesson)
	b.click("Undo")
	b.load(chromedp.Click(`//button[.="Undo"]`))
	p.says(p.read("lessons.md"), "!"+lesson)
}

func TestEveryPageFitsAPhoneAndIsStyledInTheDark(t *testing.T) {
	s := newProject(t).serve("--demo")
	v := s.signIn()
	conversation, queue, lessons := v.firstConversation(), v.get(http.StatusOK, "/"), v.get(http.StatusOK, "/lessons")
	s.until("the charts", func() bool { return !strings.Contains(v.get(http.StatusOK, "/charts"), "Measuring") })
	under := func(heading string) string { return s.find(queue, `(?s)`+heading+`.*?href="(/proposals/\w+)`) }
	problem := s.find(v.get(http.StatusOK, "/problems"), `href="(/problems/\w+)`)
	b := s.browse()
	for name, path := range map[string]string{
		"queue": "/", "proposals": "/proposals", "conversations": "/conversations", "transcript": conversation + "?turn=1",
		"ready": under("Ready for you"), "stopped": under("Stopped by a reviewer"), "emergency": under("Post-hoc review overdue"),
		"problems": "/problems", "problem": problem, "eval": s.find(v.get(http.StatusOK, problem), `href="(\S+/eval\?.*?)"`),
		"lessons": "/lessons", "charts": "/charts", "graduate": "/lessons/graduate",
		"staged": s.find(lessons, `href="(/lessons/file.*?)"`), "promote": s.find(lessons, `href="(/lessons/promote.*?)"`),
	} {
		b.open(path)
		for scheme, width := range map[string]int64{"light": 1280, "dark": 375} {
			features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
			_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
			s.check(err)
			s.check(chromedp.Do(b.ctx, chromedp.EmulateViewport(width, 860)))
			const widthAndRed = `[document.documentElement.scrollWidth, Number(getComputedStyle(document.body).color.match(/\d+/)[0])]`
			seen, err := chromedp.Run(b.ctx, chromedp.Evaluate[[2]int64](widthAndRed))
			s.check(err)
			if seen[0] > width || seen[1] == 0 || seen[1] > 128 != (scheme == "dark") {
				t.Errorf("%s, %s, in %d pixels: it is %d wide, and its text has %d of red", name, scheme, width, seen[0], seen[1])
			}
			if *screenshots != "" {
				picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
				s.check(err)
				s.check(os.WriteFile(filepath.Join(*screenshots, name+"-"+scheme+".png"), picture, 0o644))
			}
		}
	}
}
