package packet

import (
	"fmt"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/fact"
)

// What a reader looks up is masked and fenced as its packet is.

// Lines masks a whole file, and splits it. Masking single lines would miss a key that spans several.
func Lines(source string) []string {
	return strings.Split(strings.TrimSuffix(mask(source), "\n"), "\n")
}

// Numbered returns one of those lines as it is shown: after its margin and a bar, and in pieces if it is long.
func Numbered(margin, line string) string {
	var shown strings.Builder
	for _, r := range cutLongRow(row{text: line}) {
		fmt.Fprintf(&shown, "%s | %s\n", oneLine(margin), r.text)
	}
	return shown.String()
}

// FactLine describes a fact in one such line.
func FactLine(f fact.Fact) string {
	h := f.Head()
	return Numbered(fmt.Sprint(h.Line), oneLine(fmt.Sprintf("%s %s: %s", h.Kind, h.Name, text.Clip(describe(f), longestRow))))
}

// Fenced puts such lines between fences, under a title.
func Fenced(title, lines string) string {
	var m material
	fmt.Fprintf(&m, "[%s]\n%s", oneLine(title), lines)
	return m.fenced()
}
