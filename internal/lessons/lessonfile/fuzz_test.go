package lessonfile_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/septet/septet/internal/lessons/lessonfile"
)

func FuzzLessons(f *testing.F) {
	f.Add("# Lessons\r\n<!-- mine -->\r\n- [2031-01-01] [factual] Mira is an aunt, not a nurse.\r\n  More.\r\n"+
		"## Old\r\n* Be brief\r\n```\r\n- x\r\n```", "Never use emoji.")
	f.Add("", `[operational] Before booking, say "2 pm".`)
	f.Fuzz(func(t *testing.T, file, words string) {
		lessonfile.Records(file)
		l, err := lessonfile.New(words, time.Date(2031, 3, 2, 0, 0, 0, 0, time.UTC))
		if err != nil {
			return
		}
		lessonfile.ImpliedCheck(l)
		for _, m := range lessonfile.NewCorpus(file).Compare(l) {
			lessonfile.Drop(file, m)
		}
		before, grown := lessonfile.Parse(file), lessonfile.Append(file, l)
		after := lessonfile.Parse(grown)
		holdsIt := slices.ContainsFunc(after, func(got lessonfile.Lesson) bool { return got.Text == l.Text })
		if len(after) != len(before)+1 || !holdsIt {
			t.Errorf("%q does not hold one lesson more, %q", grown, l.Text)
		}
		for _, changed := range []string{grown, lessonfile.Insert(file, "Learned", "- "+l.Text)} {
			for word := range strings.FieldsSeq(file) {
				if !strings.Contains(changed, word) {
					t.Errorf("%q has lost %q", changed, word)
				}
			}
		}
	})
}
