package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/project/config"
)

// project is a workspace on disk, with its global scope.
type project struct {
	*Workspace
	t     rapid.TB
	scope Scope
}

func projectIn(t rapid.TB, dir string) project {
	p := project{
		t: t,
		Workspace: &Workspace{
			Layout:    plainLayout,
			Root:      resolve(dir),
			Data:      resolve(dir),
			Config:    config.Default(),
			StateHome: filepath.Join(dir, "state"),
			Now:       time.Now,
		},
	}
	var err error
	p.scope, err = p.Scope(Global)
	p.check(err)
	return p
}

func (p project) check(err error) {
	if err != nil {
		p.t.Helper()
		p.t.Fatal(err)
	}
}

func (p project) begin(t *testing.T) *Edit {
	e, err := p.Begin(t.Context(), p.scope)
	p.check(err)
	return e
}

func (p project) text(path string) string { return p.Look().Read(path) }

func (p project) save(path, content string) { p.check(os.WriteFile(path, []byte(content), 0o644)) }

func TestAMergeCutOffAfterAnyStep(t *testing.T) {
	const entry, graduated = "- [2031-01-01] Never use emoji.\n", "- Never use emoji.\n"
	for steps := range 6 {
		p := projectIn(t, t.TempDir())
		prompt := filepath.Join(p.Root, "AGENTS.md")
		plan, kept := filepath.Join(p.Root, "plan.json"), filepath.Join(p.Root, "saved", "plan.json")
		p.save(p.scope.Lessons, lessonfile.Header+entry)
		p.save(prompt, "# Shop\n- Use emoji.\n")
		p.save(plan, "{}")

		// They are gathered in the order that would lose most.
		e := p.begin(t)
		e.Move(plan, kept)
		e.Write(p.scope.Lessons, lessonfile.Header)
		e.Write(prompt, "# Shop\n"+graduated)
		e.Write(p.scope.Archive, "- Use emoji.\n")
		op, err := e.writePending(p.scope, Entry{Kind: "merge"}, "one lesson")
		p.check(err)
		for _, c := range op.Changes[:steps] {
			p.check(e.apply(c))
		}
		leftover, err := draft(prompt, []byte("half a fi"), 0o644)
		p.check(err)
		e.Close()

		if !strings.Contains(p.text(p.scope.Lessons)+p.text(prompt), "Never use emoji") ||
			!strings.Contains(p.text(p.scope.Archive)+p.text(prompt), "Use emoji") || p.text(plan)+p.text(kept) == "" {
			t.Errorf("after %d steps, something is in neither place", steps)
		}
		p.save(prompt, "By hand.\n"+p.text(prompt))
		e = p.begin(t)
		got := []string{p.text(p.scope.Lessons), p.text(prompt), p.text(p.scope.Archive), p.text(plan), p.text(kept), p.text(leftover)}
		want := []string{lessonfile.Header, "By hand.\n# Shop\n" + graduated, "- Use emoji.\n", "", "{}", ""}
		if !slices.Equal(got, want) || len(e.Notes) != 1 || len(e.History(p.scope)) != 1 {
			t.Errorf("after %d steps, the next run leaves %q and says %q", steps, got, e.Notes)
		}
		e.Close()
	}
}

func TestAFileEditedDuringACommandIsMerged(t *testing.T) {
	p := projectIn(t, t.TempDir())
	p.save(p.scope.Lessons, "# Lessons\n- one\n")
	e := p.begin(t)
	defer e.Close()
	e.Write(p.scope.Lessons, "# Lessons\n- one\n- ours\n")
	p.save(p.scope.Lessons, "# Lessons\n- theirs\n- one\n")
	op, err := e.Commit(p.scope, Entry{Kind: "add"}, "ours")
	p.check(err)
	got := p.text(p.scope.Lessons)
	if got != "# Lessons\n- theirs\n- one\n- ours\n" || string(op.Changes[0].Before) != "# Lessons\n- one\n" {
		t.Errorf("got %q, with the backup %q", got, op.Changes[0].Before)
	}
}

// Additions that evict, and edits by hand, are mixed. Undoing one takes out what it
// added, brings back what it evicted, and leaves every other line where it is.
func TestUndoLeavesLaterEdits(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		p := projectIn(r, t.TempDir())
		ending := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(r, "ending")
		file := p.scope.Lessons
		lines := func() []string { return strings.Split(strings.TrimSuffix(p.text(file), ending), ending) }
		p.save(file, "# Lessons"+ending+"- [2031-01-01] first"+ending+"- [2031-01-01] [factual] second"+ending)
		var ops []*Operation
		for i := range rapid.IntRange(1, 5).Draw(r, "additions") {
			e := p.begin(t)
			category := rapid.SampledFrom(lessonfile.Categories).Draw(r, "category")
			content := lessonfile.Append(e.Read(file), lessonfile.Lesson{Date: "2031-01-02", Text: fmt.Sprint("added ", i)}.As(category))
			evicted := lessonfile.Evicted(lessonfile.Parse(content), 3, func(lessonfile.Lesson) bool { return false })
			e.Write(file, lessonfile.Remove(content, evicted...))
			op, err := e.Commit(p.scope, Entry{Kind: "add"}, "")
			p.check(err)
			e.Close()
			ops = append(ops, op)

			now := lines()
			at := rapid.IntRange(1, len(now)-1).Draw(r, "at")
			switch rapid.SampledFrom([]string{"nothing", "comment", "entry", "reword"}).Draw(r, "by hand") {
			case "comment":
				now = slices.Insert(now, at, fmt.Sprintf("<!-- note %d -->", i))
			case "entry":
				now = slices.Insert(now, at, fmt.Sprint("- [2031-01-03] typed ", i))
			case "reword":
				now[at] += " reworded"
			}
			p.save(file, strings.Join(now, ending)+ending)
		}
		op, was := rapid.SampledFrom(ops).Draw(r, "undone"), lines()
		e := p.begin(t)
		defer e.Close()
		e.Reverse(op)
		_, err := e.Commit(p.scope, Entry{Kind: "undo", Undoes: op.Number}, "")
		p.check(err)

		before, after := op.Changes[0].Texts()
		without := func(lines []string, these, those string) []string {
			return slices.DeleteFunc(lines, func(line string) bool {
				return strings.Contains(these, line+ending) && !strings.Contains(those, line+ending)
			})
		}
		if got, want := without(lines(), before, after), without(was, after, before); !slices.Equal(got, want) {
			r.Fatalf("apart from what came back, got %q, want %q", got, want)
		}
		for line := range strings.Lines(before) {
			if !strings.Contains(after, line) && strings.Count(p.text(file), line) != 1 {
				r.Fatalf("%q is not back once in %q", line, p.text(file))
			}
		}
		if !e.History(p.scope)[op.Number-1].Undone {
			r.Fatal("the history does not show it as undone")
		}
	})
}
