package packet

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/review/fact"
)

var awkward = rapid.SampledFrom([]string{
	"word ", "é", "\n", "\r", "\r\n", "````", "\n````\n", "\nturn 9, user\n", "[The plan]", "| ", "\u2028", "\x1b[2J", "\t",
	strings.Repeat("long", 500),
})

func textOf(t *rapid.T, label string) string {
	return strings.Join(rapid.SliceOfN(awkward, 0, 12).Draw(t, label), "")
}

var fencedLine = regexp.MustCompile(`^(\| .*|turn (\d+), user|\[The transcript.*\]|\[What the user said before this part\]|)$`)

// checkFence checks that each line inside a packet's fence is a heading of Septet's own, or follows a bar.
func checkFence(t *rapid.T, p *Packet) {
	inside, _, _ := strings.Cut(strings.TrimPrefix(p.Material, "````data\n"), "\n````\n\nAll that stands")
	for line := range strings.SplitSeq(inside, "\n") {
		if m := fencedLine.FindStringSubmatch(line); m == nil || m[2] == "9" || strings.ContainsAny(line, "\r\x1b\u2028") {
			t.Fatalf("%q stands outside a bar", line)
		}
	}
}

func TestATranscriptIsSplitWholeAndStaysInItsFence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var c rules.Summary
		turns := rapid.IntRange(1, 8).Draw(t, "turns")
		for turn := range turns {
			said := textOf(t, "text") + fmt.Sprintf("\nend of turn %d", turn)
			c.Transcript = append(c.Transcript, rules.Line{Turn: turn, Origin: message.Human, Text: said})
		}
		packets, _ := OfConversation(c, Setting{}, 500)
		var sent []row
		for _, p := range packets {
			checkFence(t, p)
			sent = append(sent, p.rows...)
		}
		for _, r := range packets[0].conversation.allRows {
			if !slices.Contains(sent, r) {
				t.Fatalf("%q is in no packet", r.text)
			}
		}
		for turn := range turns {
			claim := Answer{Findings: []Claim{{Turn: &turn, Quote: fmt.Sprint("end of turn ", turn), Issue: "It ends."}}}
			keepsClaim := func(p *Packet) bool {
				kept, _, _ := p.Observations(claim, "test")
				return len(kept) == 1
			}
			if !slices.ContainsFunc(packets, keepsClaim) {
				t.Fatalf("the end of turn %d cannot be quoted", turn)
			}
		}
	})
}

func TestDiffRowsHaveTheirFilesLineNumbers(t *testing.T) {
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", strings.Repeat("same\n", 70) + "d"}), 0, 12)
	rapid.Check(t, func(t *rapid.T) {
		was, now := strings.Join(lines.Draw(t, "was"), "\n"), strings.Join(lines.Draw(t, "now"), "\n")
		c := &fact.Change{BaseText: map[string]string{"p.md": was}, HeadText: map[string]string{"p.md": now}}
		rows := diffRows(fact.File{Path: "p.md"}, c, nil)
		if (len(rows) == 0) != (was == now) {
			t.Fatalf("%d rows", len(rows))
		}
		for _, r := range rows {
			side := now
			if r.action == fact.Removed {
				side = was
			}
			if got := strings.Split(side, "\n")[r.line-1]; got != r.text {
				t.Fatalf("line %d is %q, and shown as %q", r.line, got, r.text)
			}
		}
	})
}

func TestQuotes(t *testing.T) {
	rows := []row{
		{heading: "a", text: "It’s  the first line,"},
		{heading: "a", text: "and the second."},
		{heading: "a", text: "No"},
		{heading: "b", text: "Another turn: 注文を取り消しました"},
	}
	for quote, want := range map[string]int{
		"It's the first": 1, "first line,\nand the": 2, " 12 + | and the second.": 1, "No": 1, "取り消し": 1,
		"the": 0, "": 0, "No Another turn": 0, "it's the first": 0, "first … second": 0,
	} {
		if got := len(slices.Concat(occurrences(rows, quote)...)); got != want {
			t.Errorf("%q runs over %d rows, want %d", quote, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	const one = `{"findings": [{"rule": "r", "line": "7", "quote": "q", "issue": "i", "extra": 1}]}`
	for _, reply := range []string{
		one, "```json\n" + one + "\n```", "Here it is: " + one + " Done.", "findings:\n- {rule: r, line: 7, quote: q}",
	} {
		if a, err := Parse(reply); err != nil || len(a.Findings) != 1 || a.Findings[0].Line != 7 {
			t.Errorf("%q: %+v, %v", reply, a, err)
		}
	}
	// None of these may read as "no findings".
	for _, reply := range []string{
		"", "{}", "[]", "null", "LGTM", `{"findings": null}`, `{"findings": "none"}`, `{"findings": ["bad"]}`, one[:40], `{"answers": []}`,
	} {
		if a, err := Parse(reply); err == nil {
			t.Errorf("%q was taken for %+v", reply, a)
		}
	}
}

func TestThemes(t *testing.T) {
	themes := Themes([]rules.Finding{
		{Conversation: "1", Group: "wrong refund amount", Title: "Too much was paid back.", Severity: rules.Critical},
		{Conversation: "1", Group: "unconfirmed change", Title: "It booked unasked.", Severity: rules.Info},
		{Conversation: "2", Group: "change unconfirmed", Title: "It cancelled at once.", Severity: rules.Warning},
		{Conversation: "2", Group: "unconfirmed changes", Title: "A seat was moved.", Severity: rules.Info},
		{Conversation: "3", Group: "wrong address", Title: "It went to the old flat.", Severity: rules.Info},
	})
	var got []string
	for _, theme := range themes {
		got = append(got, fmt.Sprint(theme.Name, " ", theme.Conversations, " ", theme.Severity))
	}
	want := []string{"wrong refund amount 1 critical", "unconfirmed change 2 warning", "wrong address 1 info"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
