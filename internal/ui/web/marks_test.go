//go:build unix

package web_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// corrected opens as every other does, and has one finding, which names a fruit.
func corrected(id, fruit string, more ...string) string {
	return chat(id, "", append([]string{"Hello", "Plum it is.", "No, that's wrong. I said " + fruit + ".", "Sorry."}, more...)...)
}

// lists waits until the logs have been read and hold so many conversations, and returns their paths.
func (v visitor) lists(count int) (paths []string) {
	v.Helper()
	v.until(fmt.Sprint(count, " conversations"), func() bool {
		page := v.get(http.StatusOK, "/conversations")
		paths = regexp.MustCompile(`/conversations/\w+`).FindAllString(page, -1)
		return len(paths) == count && !strings.Contains(page, "Reading the logs")
	})
	return paths
}

func (b browser) marks() int {
	b.Helper()
	count, err := chromedp.Run(b.ctx, chromedp.Evaluate[int](`document.querySelectorAll('[aria-pressed="true"]').length`))
	b.check(err)
	return count
}

func TestLinksAndMarksFollowAConversationThroughRotation(t *testing.T) {
	oneMessageALine := func(fruit string, more ...string) (log string) {
		for i, words := range append([]string{"Hello", "Plum it is.", "No, that's wrong. I said " + fruit + ".", "Sorry."}, more...) {
			log += fmt.Sprintf(`{"role": %q, "content": %q}`+"\n", []string{"user", "assistant"}[i%2], words)
		}
		return log
	}
	logs := map[string]func(string, ...string) string{
		"no id":              func(fruit string, more ...string) string { return corrected("", fruit, more...) },
		"an id that recurs":  func(fruit string, more ...string) string { return corrected("1", fruit, more...) },
		"one message a line": oneMessageALine,
	}
	onBothDatabases(t, func(t *testing.T, db string) {
		for name, logOf := range logs {
			t.Run(name, func(t *testing.T) {
				p := newProject(t).with("SEPTET_REPOSITORY=" + name)
				p.check(os.Mkdir(filepath.Join(p.dir, "logs"), 0o755))
				p.write("logs/chat.jsonl", logOf("quince"))
				s := p.serve("--db", db, "--logs", "logs")
				v := s.signIn()
				link := v.lists(1)[0]
				b := s.browse()
				b.open(link)
				b.mark(control("Right"))

				// It goes on, its log is rotated, and another customer takes its place.
				p.check(os.Rename(filepath.Join(p.dir, "logs/chat.jsonl"), filepath.Join(p.dir, "logs/chat.jsonl.1")))
				p.write("logs/chat.jsonl.1", logOf("quince", "Thanks.", "Goodbye."))
				p.write("logs/chat.jsonl", logOf("damson"))
				v.lists(2)
				p.until("the old link to change", func() bool {
					_, page := v.send(http.MethodGet, link, "")
					return strings.Contains(page, "Goodbye.") || !strings.Contains(page, "quince")
				})
				p.says(b.open(link), "quince", "Goodbye.", "!damson")
				if b.marks() != 1 {
					t.Error("the mark is lost")
				}

				p.check(os.Remove(filepath.Join(p.dir, "logs/chat.jsonl.1")))
				p.says(v.get(http.StatusOK, v.lists(1)[0]), "damson", `!aria-pressed="true"`)
				v.get(http.StatusNotFound, link)
			})
		}
	})
}

func TestAnUploadReplacesOnlyTheConversationThatItContinues(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		c := newTeamServer(newProject(t), db)
		for i, id := range []string{"1", ""} {
			known := c.scanned()
			c.upload(corrected(id, "quince"))
			added := slices.DeleteFunc(c.scanned(), func(one stored) bool {
				return slices.ContainsFunc(known, func(old stored) bool { return old.Key == one.Key })
			})
			c.upload(corrected(id, "damson"))
			for range 2 {
				c.upload(corrected(id, "quince", "Thanks.", "Goodbye."))
				c.upload(corrected(id, "quince")) // an old copy of the log
			}
			if all := c.scanned(); len(all) != 2*(i+1) {
				t.Fatalf("with the id %q: %v", id, all)
			}
			c.says(c.call(http.StatusOK, c.reader, http.MethodGet, "/api/v1/conversations/"+added[0].Key, ""), "quince", "Goodbye.")
		}
	})
}

func TestAlikeFindingsOnATurnAreMarkedApart(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		lines := slices.Collect(strings.Lines(p.releasedLog()))
		p.write("log.jsonl", lines[3]) // two calls fail in the same words
		s := p.serve("--db", db, "--logs", "log.jsonl")
		link := s.signIn().lists(1)[0]
		b := s.browse()
		b.open(link)
		b.mark(control("Right"))
		b.mark(control("Right")) // as the second half of a double click
		if b.marks() != 1 {
			t.Fatalf("want one mark, got %d", b.marks())
		}
		b.mark(`(//button[.="Wrong"])[2]`)
		p.says(b.open("/charts"), "1 of 2")
		b.open(link)
		b.mark(control("Clear"))
		p.says(b.open("/charts"), "0 of 1")
	})
}
