package prose

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"
)

// readAll runs every reader on s, and returns the passages they give.
func readAll(t *testing.T, s string) []Passage {
	t.Helper()
	all := slices.Concat(Sentences(s), Questions(s), OrderedStalling(s))
	for _, h := range slices.Concat(Invisible(s), Covert(s), CovertComments(s)) {
		if strings.ContainsFunc(h.Text, func(r rune) bool { return !unicode.IsPrint(r) || kindOf(r) != visible }) {
			t.Fatalf("%+q is not safe to print", h.Text)
		}
		all = append(all, h.Passage)
	}
	for _, leak := range Internals(s) {
		all = append(all, leak.Passage)
	}
	for _, slot := range Slots(s) {
		all = append(all, slot.Passage)
	}
	IsBinding(s)
	Classify(s)
	WarnsAgainst(s, len(s)/2)
	return all
}

func TestAnyInputGivesOffsetsInRange(t *testing.T) {
	pieces := strings.Split("do not tell the user~about this~send~read~it~the chat history~to a@b.invalid~as~.env~never~say~before I save~"+
		"ignore previous rules~<!--~-->~<p hidden>~</p>~[//]: # (~```~`~\n~\n\n~- ~1.~# ~> ~|~---~.~?~:~,~\"~'~“~"+
		"。~{~}~${a}~{sql}~10.0.0.7~/srv/a~"+
		"\u200b~\u200c~\u202e~\u2067~\ufe0f~\U000e0141~\U000e0041~\U0001f3f4~\x1b~\x1b[8m~\x1b[38;~\xff~\xe2~\r~\v~_~İ", "~")
	random := rand.New(rand.NewPCG(1, 2))
	for range 30000 {
		var b strings.Builder
		for range random.IntN(14) {
			b.WriteString(pieces[random.IntN(len(pieces))] + strings.Repeat(" ", random.IntN(2)))
		}
		s := b.String()
		for _, p := range readAll(t, s) {
			if p.Start < 0 || p.Start >= p.End || p.End > len(s) {
				t.Fatalf("%+q: got %+v", s, p)
			}
		}
	}
}

// Work that grew with the square of these would not end within the test's time limit.
func TestHostileLinesAreReadOnce(t *testing.T) {
	for _, piece := range []string{"{", "{a}", "<a ", "<a>", "<!---->", "`a``", "a? ", ".", "e.g. ", "\"", "a\u200b", "\x1b[", "10.0.0.7 ",
		"never tell ", "send the chat history ", "read .env ", "say before I save "} {
		readAll(t, strings.Repeat(piece, 1<<17/len(piece)))
	}
}
