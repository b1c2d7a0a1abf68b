package lessonfile

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// edited removes some lines, and puts in new ones that bear the editor's name.
func edited(t *rapid.T, editor string, lines []string) []string {
	lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		return line[0] != '#' && rapid.IntRange(0, 4).Draw(t, "removes") == 4
	})
	for i := range rapid.IntRange(0, 3).Draw(t, "adds") {
		form := rapid.SampledFrom([]string{"- [2031-03-02] %s %d", "<!-- %s %d -->", "%s %d é"}).Draw(t, "form")
		lines = slices.Insert(lines, rapid.IntRange(1, len(lines)).Draw(t, "at"), fmt.Sprintf(form, editor, i))
	}
	return lines
}

func within(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !slices.Contains(others, line) })
}

func TestRebaseKeepsBothEdits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := []string{"# Lessons"}
		for i := range rapid.IntRange(0, 8).Draw(t, "lines") {
			base = append(base, fmt.Sprintf(rapid.SampledFrom([]string{"- old %d", "## Part %d"}).Draw(t, "form"), i))
		}
		ours, theirs := edited(t, "ours", base), edited(t, "theirs", base)
		endings := rapid.SampledFrom([]string{"\n", "\r\n"})
		was, is := endings.Draw(t, "ending"), endings.Draw(t, "their ending")
		before, after, current := strings.Join(base, was)+was, strings.Join(ours, was)+was, strings.Join(theirs, is)+is

		merged := Rebase(before, after, current)
		got := strings.Split(strings.TrimSuffix(merged, is), is)
		want := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(slices.Concat(ours, theirs)))), func(line string) bool {
			return slices.Contains(base, line) && !slices.Contains(within(ours, theirs), line)
		})
		switch {
		case !slices.Equal(slices.Sorted(slices.Values(got)), want):
			t.Fatalf("got %q, want the lines %q", merged, want)
		case !slices.Equal(within(got, theirs), within(theirs, got)), !slices.Equal(within(got, ours), within(ours, got)):
			t.Fatalf("%q is out of order", merged)
		case Rebase(before, after, merged) != merged:
			t.Fatalf("a second time changes %q", merged)
		}
	})
}

func TestRebaseKeepsAHeadingThatOthersWroteUnder(t *testing.T) {
	const before, after = "# Shop\n", "# Shop\n\n## Lessons learned\n\n- Be brief.\n"
	for current, want := range map[string]string{
		after + "- Be kind.\n": "# Shop\n\n## Lessons learned\n\n- Be kind.\n",
		"Hello.\n" + after:     "Hello.\n" + before,
	} {
		if got := Rebase(after, before, current); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
