package marker

import (
	"slices"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	for source, want := range map[string][]Marker{
		"x()  # septet:ignore a_b it is fine":                {{"a_b", "it is fine", 1, 1}},
		"x(); // septet:ignore a_b: it is fine":              {{"a_b", "it is fine", 1, 1}},
		"  /* septet:ignore a_b -- fine */\nx()":             {{"a_b", "fine", 1, 2}},
		"{/* septet:ignore a_b fine */}\nx":                  {{"a_b", "fine", 1, 2}},
		"Use it.<!-- septet:ignore a_b fine --> And more.":   {{"a_b", "fine", 1, 1}},
		"{# septet:ignore a_b fine #}\nx":                    {{"a_b", "fine", 1, 2}},
		"{{!-- septet:ignore a_b fine --}}\nx":               {{"a_b", "fine", 1, 2}},
		"-- septet:ignore a_b fine\nx":                       {{"a_b", "fine", 1, 2}},
		"# septet:ignore a one\n# septet:ignore b two\nx\ny": {{"a", "one", 1, 3}, {"b", "two", 2, 3}},
		"<!-- septet:ignore a_b-->\nx":                       {{"a_b", "", 1, 2}},
		"# septet:ignore":                                    {{"", "", 1, 1}},
		"#\u00a0septet:ignore\u00a0a_b fine\nx":              {{"a_b", "fine", 1, 2}},
		"Write septet:ignore a_b fine":                       nil,
		"Write `# septet:ignore a_b fine`":                   nil,
		`x = "# septet:ignore a_b fine"`:                     nil,
		"# septet:ignored a_b fine":                          nil,
	} {
		if got := Find(source); !slices.Equal(got, want) {
			t.Errorf("%q gives %v, want %v", source, got, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("# septet:ignore a one\n<!-- septet:ignore b: two -->\nx // septet:ignore c")
	f.Fuzz(func(t *testing.T, source string) {
		for _, m := range Find(source) {
			if m.Line < 1 || m.About < m.Line || m.About > strings.Count(source, "\n")+1 || strings.Contains(m.Reason, "\n") {
				t.Errorf("%q gives %v", source, m)
			}
		}
	})
}
