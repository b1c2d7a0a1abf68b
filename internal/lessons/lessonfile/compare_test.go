package lessonfile

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func fresh(t *testing.T, content string) Lesson {
	t.Helper()
	l, err := New(content, time.Date(2031, 3, 2, 12, 0, 0, 0, time.UTC))
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestDuplicateOrConflict(t *testing.T) {
	const (
		duplicate = "duplicate"
		negation  = "conflict a negation"
		number    = "conflict a number"
		name      = "conflict a name"
		order     = "conflict an order"
		word      = "conflict a word"
	)
	for _, c := range []struct{ lesson, file, want string }{
		{"[factual] Mira likes tea", "- Mira likes tea.", duplicate},
		{"[factual] mira hates mushrooms", "- [2031-01-01] [factual] Mira hates mushrooms!", duplicate},
		{"Greet people by first name.", "* Always greet people by their first name", duplicate},
		{"Don’t use emoji.", "- Never use emoji.", duplicate},
		{"[factual] Mira takes two tablets.", "- Mira takes 2 tablets.", duplicate},
		{"Before booking, ask the family.", "- Ask the family before booking.", duplicate},
		{"Run the linter before every commit.", "- Run the linter before\n  every commit.", duplicate},

		{"[factual] Mira does not prefer morning walks", "Mira does prefer morning walks", negation},
		{"[factual] Mira can't drive.", "- Mira can drive.", negation},
		{"[factual] Mira no longer takes aspirin.", "- Mira takes aspirin.", negation},
		{"[factual] Mira takes her tea without sugar.", "- Mira takes her tea with sugar.", negation},
		{"Never sign messages with your name.", "- Always sign messages with your name.", negation},
		{"Use emoji.", "- Avoid emoji.", negation},
		{"Never quote prices from memory.", "You help a shop. Quote prices\nfrom memory.", negation},
		{"[factual] Mira is Tomas's aunt, not his grandmother.", "- Mira is Tomas's grandmother.", negation},

		{"[factual] Mira takes 10 mg at night.", "- Mira takes 5 mg at night.", number},
		{"[factual] Mira takes 0.5 mg at night.", "- Mira takes 5 mg at night.", number},
		{"Keep replies under three sentences.", "- Keep replies under two sentences.", number},
		{"Hold messages after 21:30.", "- Hold messages after 21:00.", number},

		{"[factual] Lena drives Mira on Fridays.", "- Tomas drives Mira on Fridays.", name},
		{"[factual] Mira's doctor is Dr Osei.", "- Mira's doctor is Dr Brandt.", name},
		{"Send refund requests to Priya.", "- Send refund requests to Marek.", name},

		{"[factual] Mira prefers texts to calls.", "- Mira prefers calls to texts.", order},
		{"[factual] Tomas drives Mira.", "- Mira drives Tomas.", order},
		{"Change the items before the address.", "- Change the address before the items.", order},
		{"[factual] Mira takes 5 mg at 8.", "- Mira takes 8 mg at 5.", order},
		{"Before changing the address, change the items.", "- Change the address before changing the items.", order},

		{"Change the address after the items.", "- Change the address before the items.", word},
		{"[factual] Mira swims on Fridays.", "- Mira swims on Mondays.", word},
		{"[factual] Mira is Tomas's aunt.", "- Relationship: grandmother", word},

		{"[factual] Wanda swims on Fridays.", "- Tomas swims on Mondays.", ""},
		{"[factual] Mira likes tea.", "- Mira likes jazz.", ""},
		{`Never say "as an AI".`, `- Never say "I need to know".`, ""},
		{"[factual] Mira likes tea. She takes no sugar.", "- Mira likes tea.", "near"},
		{"Spell out weekday names in reminders.",
			"- Spell carefully.\n- Use the weekday.\n- Names matter.\n- Send reminders out early.", ""},
		{"Use emoji.", "<!-- Use emoji. -->\n```\nUse emoji.\n```\n# Use emoji", ""},
	} {
		got := ""
		if matches := NewCorpus(c.file).Compare(fresh(t, c.lesson)); len(matches) > 0 {
			got = strings.TrimSpace(string(matches[0].Relation) + " " + matches[0].By)
		}
		if got != c.want {
			t.Errorf("%q against %q: got %q, want %q", c.lesson, c.file, got, c.want)
		}
	}
}

func TestDropTakesOnlyWhatIsOpposed(t *testing.T) {
	for _, c := range []struct{ lesson, file, want string }{
		{"Never use emoji.", "- Use emoji.\r\n- Be brief.\r\n", "- Be brief.\r\n"},
		{"Never use emoji.", "- [2031-01-01] Use emoji. Be brief.\n", "- [2031-01-01] Be brief.\n"},
		{"Never use emoji.", "Be kind. Use emoji. Be brief.\n", "Be kind. Be brief.\n"},
		{"Never use emoji.", "- Be kind. Use\n  emoji.\n- Be brief.\n", "- Be kind.\n- Be brief.\n"},
		{"Never use emoji.", "- Use\n  emoji.\n- Be brief.\n", "- Be brief.\n"},
		{"Use emoji.", "Do not:\n- Use emoji.\n\nBe brief.\n", "\nBe brief.\n"},
		{"Use emoji.", "Do not:\n- Use emoji.\n- Shout.\n", "Do not:\n- Shout.\n"},
		{"Never use emoji. Never sign messages.", "- Use emoji. Sign messages.\n- Be brief.\n", "- Be brief.\n"},
	} {
		got, matches := c.file, Only(NewCorpus(c.file).Compare(fresh(t, c.lesson)), Conflict)
		for i := len(matches) - 1; i >= 0; i-- {
			got = Drop(Drop(got, matches[i]), matches[i]) // the second time, its line is another's
		}
		if got != c.want {
			t.Errorf("%q in %q: got %q", c.lesson, c.file, got)
		}
	}
}

func TestNamesInAProfile(t *testing.T) {
	const profile = "# Care Team\n- Primary Contact: Dana Reyes (daughter)\n" +
		"- Status: Active\n- Doctor: Osei\n- Rides are with Marek on Fridays. Keep them short.\n"
	for lesson, want := range map[string][]string{
		"Dana wants a call first.": {"Dana"}, "Copy Osei and Marek.": {"Osei", "Marek"},
		"Keep Fridays free.": nil, "Active voice reads best.": nil, "Contact the Care Team first.": nil,
	} {
		if diff := cmp.Diff(want, NamesShared(lesson, profile)); diff != "" {
			t.Errorf("%s\n%s", lesson, diff)
		}
	}
}
