package packet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/rules"
)

// Theme is a group of findings that are the same thing happening again.
type Theme struct {
	Name          string         `json:"name"`
	Rule          string         `json:"rule"`
	Severity      rules.Severity `json:"severity"`
	Conversations int            `json:"conversations"`
	// Findings are in the order in which they were read.
	Findings []rules.Finding `json:"-"`
}

// Themes groups findings by the words of their topics, with no further call to a
// reader. The gravest come first. Each finding's Group becomes its theme's name.
func Themes(findings []rules.Finding) []*Theme {
	themes := []*Theme{}
	for i := range findings {
		f := &findings[i]
		f.Group = cmp.Or(f.Group, text.Clip(f.Title, 80))
		at := slices.IndexFunc(themes, func(t *Theme) bool { return IsAlike(t.Name, f.Group) || IsAlike(t.Findings[0].Title, f.Title) })
		if at < 0 {
			at = len(themes)
			themes = append(themes, &Theme{Name: f.Group})
		}
		t := themes[at]
		inSameConversation := func(other rules.Finding) bool { return other.Conversation == f.Conversation && other.File == f.File }
		if !slices.ContainsFunc(t.Findings, inSameConversation) {
			t.Conversations++
		}
		if f.Severity.Rank() > t.Severity.Rank() {
			t.Severity = f.Severity
			t.Rule = f.Rule
		}
		f.Group = t.Name
		t.Findings = append(t.Findings, *f)
	}
	slices.SortStableFunc(themes, func(a, b *Theme) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), b.Conversations-a.Conversations)
	})
	return themes
}

func wordsOf(s string) []string {
	return strings.FieldsFunc(text.Lower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

var fillers = text.SetOf("a an the of to in on for and or with by from at is was it its that as agent user s")

// IsAlike reports whether at least three fifths of all the stems in two phrases occur in both.
func IsAlike(a, b string) bool {
	x, y := stems(a), stems(b)
	shared := 0
	for stem := range x {
		if y[stem] {
			shared++
		}
	}
	return shared > 0 && 5*shared >= 3*(len(x)+len(y)-shared)
}

// stems returns the first six letters of each word that is no filler, without a plural's s.
func stems(phrase string) text.Set {
	set := text.Set{}
	for _, word := range wordsOf(phrase) {
		if !fillers[word] {
			set[fmt.Sprintf("%.6s", strings.TrimSuffix(word, "s"))] = true
		}
	}
	return set
}
