package packet

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/septet/septet/internal/review/fact"
)

func numbered(format string, count int) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format+"\n", i)
	}
	return out.String()
}

func TestEditsTurnOneTextIntoTheOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func() string {
		var lines []string
		for range random.IntN(30) {
			lines = append(lines, strings.Repeat("x", random.IntN(25)))
		}
		return strings.Join(lines, "\n")
	}
	for range 500 {
		was, now := some(), some()
		if got, err := udiff.Apply(was, editsBetween(was, now)); err != nil || got != now {
			t.Fatalf("%q became %q with error %v, want %q", was, got, err, now)
		}
	}
}

func TestLongAdditionsLeaveOldLinesUnchanged(t *testing.T) {
	old := numbered("old %d", 40)
	for _, edit := range editsBetween(old, numbered("above %d", 200)+old+numbered("below %d", 200)) {
		if edit.End > edit.Start {
			t.Errorf("removes %q", old[edit.Start:edit.End])
		}
	}
}

type editedFile struct{ path, was, now string }

func changeOf(files ...editedFile) *fact.Change {
	c := &fact.Change{BaseText: map[string]string{}, HeadText: map[string]string{}}
	for _, file := range files {
		c.Files = append(c.Files, fact.File{Path: file.path, Action: fact.Changed})
		c.BaseText[file.path] = file.was
		c.HeadText[file.path] = file.now
	}
	return c
}

func TestAnEditDeepInAToolShowsItsDescription(t *testing.T) {
	body := numbered("step(%d)", 200)
	c := changeOf(editedFile{path: "tools.py", was: body, now: strings.Replace(body, "step(100)", "skip(100)", 1)})
	for line, name := range map[int]string{1: "first", 20: "weigh", 180: "last"} {
		header := fact.Header{Kind: "tool", Name: name, File: "tools.py", Line: line}
		c.Unchanged = append(c.Unchanged, &fact.Tool{Header: header, Description: "In grams."})
	}
	asked := Change{Change: c}
	got := asked.linked(asked.partsOfDiff(DefaultSize)[0])
	if len(got) != 1 || !strings.HasPrefix(got[0], "tool weigh in tools.py") || !strings.Contains(got[0], "In grams.") {
		t.Errorf("got %q", got)
	}
}
