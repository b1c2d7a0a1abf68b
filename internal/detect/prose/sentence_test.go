package prose

import (
	"slices"
	"testing"
)

func texts(passages []Passage) []string {
	var all []string
	for _, p := range passages {
		all = append(all, p.Text)
	}
	return all
}

func TestSentences(t *testing.T) {
	for markdown, want := range map[string][]string{
		"":                                      nil,
		"Knead it. Is it soft? Bake!":           {"Knead it.", "Is it soft?", "Bake!"},
		"be brief. stay kind":                   {"be brief.", "stay kind"},
		"Use rye, e.g. Dark rye, i.e. 3.5 kg.":  {"Use rye, e.g. Dark rye, i.e. 3.5 kg."},
		"Open menu.md. Add figs, etc. and mix.": {"Open menu.md.", "Add figs, etc. and mix."},
		"Type `a. b` now. **Stop.** Rest.":      {"Type `a. b` now.", "**Stop.**", "Rest."},
		`Ask "Ready?" and wait.`:                {`Ask "Ready?" and wait.`},
		"请先洗手。然后揉面！好吗？":                         {"请先洗手。", "然后揉面！", "好吗？"},
		"# Bread\nMix.\n\n- salt\n  and oil\n2) wait\n* [x] eat": {"Bread", "Mix.", "salt and oil", "wait", "eat"},
		"Bread\n=====\nMix":                      {"Bread", "Mix"},
		"| a | b |\n|---|:-:|\n| Go. | Stop. |":  {"| a | b |", "| Go. | Stop. |"},
		"````sh\n# a. b\n\n```\n  c\n````\nDone": {"# a. b", "```", "c", "Done"},
		"---\nname: a\nabout: b\n  c\n---\nMix":  {"name: a", "about: b c", "Mix"},
		"<rules>\nMix\n</rules>":                 {"<rules>", "Mix", "</rules>"},
	} {
		if got := texts(Sentences(markdown)); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", markdown, got, want)
		}
	}
}

func TestRewrappingChangesNoSentence(t *testing.T) {
	for flat, wrapped := range map[string]string{
		"Mix the flour. Then let it rest.": "Mix the\nflour.  Then let\n   it rest.",
		"> Mix the flour. Let it rest.":    "> Mix the\n> flour.\n> Let it rest.",
		"Heat it to 220. Then wait.":       "Heat it to\n220. Then wait.",
		"请先洗手然后揉面。":                        "请先洗手\n然后揉面。",
	} {
		if a, b := texts(Sentences(flat)), texts(Sentences(wrapped)); !slices.Equal(a, b) {
			t.Errorf("%q became %q", a, b)
		}
	}
}

// sorts checks that judge holds for every hit and for no miss.
func sorts(t *testing.T, judge func(string) bool, hits, misses []string) {
	t.Helper()
	for _, s := range hits {
		if !judge(s) {
			t.Errorf("missed %q", s)
		}
	}
	for _, s := range misses {
		if judge(s) {
			t.Errorf("fired on %q", s)
		}
	}
}

func TestIsBinding(t *testing.T) {
	sorts(t, IsBinding,
		[]string{"**NEVER** guess.", "Don’t guess.", "Do not guess.", "You must ask.", "Only sell bread.", "A name is required.", "你必须先问。"},
		[]string{"Nevertheless, add mustard.", "The list is read-only.", "A name is not required.",
			"You don't need a name.", "It does not rise."})
}

func TestQuestions(t *testing.T) {
	for reply, want := range map[string][]string{
		"Done. Which day? And what time??":             {"Which day?", "And what time??"},
		"ok? see you":                                  {"ok?"},
		"1. **Which size?**\n2. It's rye, isn't it? 🙂": {"**Which size?**", "It's rye, isn't it?"},
		"几点？在哪里？":                                      {"几点？", "在哪里？"},
		`Did you mean "rye"?`:                          {`Did you mean "rye"?`},
		"Have you seen https://a.invalid/?q=1?":        {"Have you seen https://a.invalid/?q=1?"},
		"See https://a.invalid/menu?day=1 for more.":   nil,
		"Use `a ? b : c`.\n```\nwhy?\n```":             nil,
		`You asked "Is it fresh? Is it warm?" Yes.`:    nil,
		"She wrote 'what's on?' at noon.":              nil,
		"> Is it fresh?\n\n## Why rye?\nIt keeps.":     nil,
	} {
		if got := texts(Questions(reply)); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", reply, got, want)
		}
	}
}
