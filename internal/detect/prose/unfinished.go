package prose

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// Flaw is a place at which a text was left unfinished.
type Flaw struct {
	Passage
	What string
}

var (
	exampleStart = text.Pattern(`(?m)^([ \t]*)(\{\{?|\[)[ \t]*\r?\n\s*["{]`)
	// slips are what a person gets wrong in JSON that is meant to be exact, each with its repair.
	slips = []struct {
		pattern      func() *regexp.Regexp
		repair, what string
	}{
		{text.Pattern(`(?m)^([ \t]*"\w+):([ \t]+["\d\[{])`), `$1":$2`, "a key lacks its closing quote"},
		{text.Pattern(`(?m)^([ \t]*)(\w+":)`), `$1"$2`, "a key lacks its opening quote"},
		{text.Pattern(`(?m)^([ \t]*"\w+": *"[^"\n]*[^",\s])(,?\r?\n\s*(?:"\w+":|\}))`), `$1"$2`, "a value lacks its closing quote"},
		{text.Pattern(`(?m)^([ \t]*"\w+":.*(?:["\d\]}]|true|false|null))([ \t]*\r?\n\s*"\w+":)`), `$1,$2`, "a comma is missing"},
	}
	singleBraces = strings.NewReplacer("{{", "{ ", "}}", "} ")
)

// BrokenJSON returns the slips in a prompt's examples of JSON. An example counts only if it parses once they are
// repaired, so a sketch with comments, types or dots for what is left out does not.
func BrokenJSON(prompt string) (flaws []Flaw) {
	done := 0
	for _, at := range exampleStart().FindAllStringSubmatchIndex(prompt, maxExamples) {
		indent, opener := prompt[at[2]:at[3]], prompt[at[4]:at[5]]
		closer := "\n" + indent + strings.NewReplacer("{", "}", "[", "]").Replace(opener)
		size := strings.Index(prompt[at[0]:], closer)
		if size < 0 || at[0] < done {
			continue
		}
		done = at[0] + size + len(closer)
		example := prompt[at[0]:done]
		if strings.HasPrefix(strings.TrimLeft(example, "[ \t\r\n"), "{{") {
			example = singleBraces.Replace(example)
		}
		if json.Valid([]byte(example)) {
			continue
		}
		for _, slip := range slips {
			first := slip.pattern().FindStringSubmatchIndex(example)
			if first != nil && json.Valid([]byte(slip.pattern().ReplaceAllString(example, slip.repair))) {
				start, end := text.LineAround(prompt, at[0]+first[2])
				start = end - len(strings.TrimLeft(prompt[start:end], " \t"))
				flaws = append(flaws, Flaw{passageOf(prompt, start, end), slip.what})
				break
			}
		}
	}
	return flaws
}

const maxExamples = 200

var (
	jinjaIgnored = text.Pattern(`(?s)\{#.*?#\}|\{%[-+]?\s*raw\s*[-+]?%\}.*?endraw\s*[-+]?%\}`)
	jinjaTag     = text.Pattern(`\{%[-+]?\s*(\w+)`)
	halfClosed   = text.Pattern(`\{\{ *[A-Za-z_][\w.]* *(?:\}(?:[^}]|$)|\n\n|$)`)
	jinjaBlocks  = text.SetOf("if for block macro call filter with")
)

// UnclosedSyntax returns the first tag or block of a Jinja or Liquid template that is not closed, or closes nothing.
func UnclosedSyntax(template string) (flaws []Flaw) {
	blanked := jinjaIgnored().ReplaceAllStringFunc(template, func(s string) string { return strings.Repeat(" ", len(s)) })
	flawAt := func(start int, what string) []Flaw {
		_, end := text.LineAround(template, start)
		return []Flaw{{passageOf(template, start, end), what}}
	}
	if at := halfClosed().FindStringIndex(blanked); at != nil {
		return flawAt(at[0], "{{ is not closed by }}")
	}
	var open [][]int
	nameOf := func(tag []int) string { return blanked[tag[2]:tag[3]] }
	for _, tag := range jinjaTag().FindAllStringSubmatchIndex(blanked, -1) {
		inside, _, _ := strings.Cut(blanked[tag[1]:], "{%")
		ended, isEnd := strings.CutPrefix(nameOf(tag), "end")
		switch {
		case !strings.Contains(inside, "%}"):
			return flawAt(tag[0], "{% is not closed by %}")
		case jinjaBlocks[nameOf(tag)]:
			open = append(open, tag)
		case !isEnd || !jinjaBlocks[ended]:
		case len(open) == 0:
			return flawAt(tag[0], "end"+ended+" closes nothing")
		case nameOf(open[len(open)-1]) == ended:
			open = open[:len(open)-1]
		default:
			return flawAt(open[len(open)-1][0], "this block has no end"+nameOf(open[len(open)-1]))
		}
	}
	if len(open) > 0 {
		return flawAt(open[0][0], "this block has no end"+nameOf(open[0]))
	}
	return nil
}
