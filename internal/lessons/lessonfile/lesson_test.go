package lessonfile

import (
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"pgregory.net/rapid"

	"github.com/septet/septet/internal/base/text"
)

func TestAnyTextIsOneEntry(t *testing.T) {
	parts := []string{
		"word", " ", "\n", "\r", "\u2028", "\u0085", "\x00", "\xff", "#", "## ", "- ", "1. ", "> ",
		"[2031-01-01] ", "[factual] ", "[ ] ", "```", "~~~", "<!--", "-->", "<h1>", "---", "===", `\`,
	}
	rapid.Check(t, func(t *rapid.T) {
		l, err := New(strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 12).Draw(t, "parts"), ""), time.Now())
		if err != nil {
			return // it was blank
		}
		file := Append(Header, l, Lesson{Date: "2031-01-01", Text: "The next. -->"})
		if read := Parse(file); len(read) != 2 || read[0].Content() != l.Content() || strings.Count(file, "\n") != 3 {
			t.Fatalf("%q reads as %+v", file, read)
		}
		// A graduated lesson has no date before it.
		var page strings.Builder
		if err := goldmark.Convert([]byte(Insert("", "", "- "+l.Text)), &page); err != nil {
			t.Fatal(err)
		}
		if html := page.String(); strings.Count(html, "<li>") != 1 || text.ContainsAny(html, "<h", "<pre", "<!--", "<blockquote") {
			t.Fatalf("%q renders as %s", l.Text, html)
		}
	})
}

func TestInsertEditsOneSection(t *testing.T) {
	for _, c := range []struct{ file, section, want string }{
		{
			"---\nid: a\n---\n## Care Preferences\n\n## Next\n", "Care Preferences & Personality",
			"---\nid: a\n---\n## Care Preferences\n- New.\n\n## Next\n",
		},
		{
			"LIMITS (testing):\r\n- One\r\n\r\nCANNOT DO:\r\n", "LIMITS (testing)",
			"LIMITS (testing):\r\n- One\r\n- New.\r\n\r\nCANNOT DO:\r\n",
		},
		{"```\n## Facts\n```\nNo line end", "Facts", "```\n## Facts\n```\nNo line end\n\n## Facts\n\n- New.\n"},
		{"# A\n", "Facts\n# Identity", "# A\n\n## Facts # Identity\n\n- New.\n"},
	} {
		if got := Insert(c.file, c.section, "- New."); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAStrayNULHidesNoLesson(t *testing.T) {
	if read := Parse("- [2031-01-01] Be brief.\x00\n"); len(read) != 1 || read[0].Text != "Be brief." {
		t.Errorf("got %+v", read)
	}
}

func TestOnlyWhatIsClosedHidesALesson(t *testing.T) {
	const hidden, shown = "- [2031-01-01] Hidden.\n", "- [2031-01-01] Shown.\n"
	for _, file := range []string{
		"```sh\n" + shown + "<!--\n" + hidden + "-->\n",
		"<!-- mine\n" + shown + "~~~\n" + hidden + "~~~\n",
		"````\n```\n" + hidden + "```\n````\n" + shown,
		"---\n" + hidden + "about: ```\n---\n" + shown,
	} {
		if read := Parse(file); len(read) != 1 || read[0].Text != "Shown." {
			t.Errorf("%q: got %+v", file, read)
		}
	}
}
