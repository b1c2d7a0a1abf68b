package markdown

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// outline writes each block as its kind and its text.
func outline(source string, doc Document) []string {
	kinds := map[Kind]string{Paragraph: "p", Item: "li", Heading: "h", Row: "tr", Code: "code"}
	var all []string
	for _, b := range doc.Blocks {
		all = append(all, fmt.Sprintf("%s %s", kinds[b.Kind], b.In(source)))
	}
	return all
}

func TestAPromptIsReadLeniently(t *testing.T) {
	for source, want := range map[string][]string{
		"        # Bread\n        - salt\n        ```\n        a\n        ```": {"h Bread", "li salt", "code a"},

		"<steps>\n2. Knead\n• Rest\n</steps>":          {"p <steps>", "li Knead", "li Rest", "p </steps>"},
		"Heat it to\n220. Then wait.":                  {"p Heat it to\n220. Then wait."},
		"1. ```sh\n   a\n   ```\n   Done.\n2. Next":    {"code a", "p Done.", "li Next"},
		"- > 24 loaves\n- # of days\n- [x] sold":       {"li > 24 loaves", "li # of days", "li sold"},
		"> ```\n> a\n> ```\n>     Far in":              {"code a", "p Far in"},
		"=====\r\nBread\r\n=====\r\nText\r\n| a | b |": {"h Bread", "p Text", "tr | a | b |"},
		"<!--\n- salt\n-->":                            {"p <!--", "li salt\n-->"},
	} {
		if got := outline(source, Parse(source)); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestAFenceHasItsOwnLinesAndNoOthers(t *testing.T) {
	for source, want := range map[string]string{
		"a\n````SH x\n```\n\n````\nb": "````SH x\n```\n\n````\n",
		"> ```sh\n> a\nb":             "```sh\n> a\n",
		"a\n~~~sh\nb":                 "~~~sh\nb",
	} {
		fences := Parse(source).Fences
		if len(fences) != 1 || fences[0].In(source) != want || fences[0].Language != "sh" {
			t.Errorf("%q: got %+v", source, fences)
		}
	}
}

func TestAFenceInsideACommentOpensNothing(t *testing.T) {
	const source = "<!--\n```\n-->\nText"
	doc := ParseWithComments(source)
	if len(doc.Code) > 0 || len(doc.Comments) != 1 || doc.Comments[0].In(source) != "<!--\n```\n-->\n" {
		t.Errorf("got %+v", doc)
	}
}

func TestLinksInCodeAreExamples(t *testing.T) {
	const source = "[a](a.md) `[b](b.md)` [c][1] <!-- [d](d.md) -->\n\n    [e](e.md)\n\n[1]: c.md"
	if got := ParseStrict(source).Links; !slices.Equal(got, []string{"a.md", "c.md"}) {
		t.Errorf("got %q", got)
	}
}

// Work that grew with the square of these would not end within the test's time limit.
func TestHostileTextIsReadInLinearTime(t *testing.T) {
	for _, piece := range []string{"- ", "> ", "1. ", "\\``\n", "[a](", "a <!--\n", "a <a b='"} {
		source := strings.Repeat(piece, 1<<18/len(piece)) + "a" + strings.Repeat("\n", 1<<16) + "The end"
		for _, parse := range []func(string) Document{ParseWithComments, ParseStrict} {
			if blocks := parse(source).Blocks; blocks[len(blocks)-1].In(source) != "The end" {
				t.Errorf("%q hides what follows it", piece)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("---\na: b\n  c\n---\n# A\n> - \t`b` [c](d)\n\t1. ```sh\n<!-- e\n-->\n```\n• f\n| g |\n<h>\nI\n===\r\n")
	f.Fuzz(func(t *testing.T, source string) {
		for _, doc := range []Document{Parse(source), ParseWithComments(source), ParseStrict(source)} {
			var blocks, fences Spans
			for _, b := range doc.Blocks {
				blocks = append(blocks, b.Span)
			}
			for _, fence := range doc.Fences {
				fences = append(fences, fence.Span)
			}
			for _, spans := range []Spans{blocks, fences, doc.Code, doc.Comments} {
				at := 0
				for _, s := range spans {
					if s.Start < at || s.End <= s.Start || s.End > len(source) {
						t.Fatalf("%v is out of order, or outside the text", spans)
					}
					at = s.End
				}
			}
		}
	})
}
