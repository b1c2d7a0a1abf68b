package prose

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/markdown"
	"github.com/septet/septet/internal/base/text"
)

// Slot is a placeholder in a template.
type Slot struct {
	Passage
	Name           string // the expression, without filters or a format
	UserControlled bool   // its name shows that an outsider writes it
	PerRequest     bool   // it changes on each call, and so spoils prompt caching
	Fenced         bool   // it is within tags, a code fence or triple quotes, or is escaped
	InSample       bool   // it is part of a line of code, and not a value that is only set in a fence
}

const maxSlot = 160

var (
	formatSpec = text.Pattern(`^(![rsa])?(:(%.*|.?[<>^]\d+.*|[+,_]?0?\d*[,_]?(\.\d+)?[dfgesx%]|,))?$`)

	keywords   = text.SetOf("else end endif this true false null")
	statements = text.SetOf("if range with else")
	escapers   = text.SetOf("e escape escaped forceescape tojson json dumps stringify quote urlencode sanitize sanitized xmlattr")
	// In these, ${x} is the language's own.
	dollarLanguages = text.SetOf(`sh bash zsh shell console powershell dockerfile makefile js javascript jsx ts typescript tsx
		hcl terraform kotlin groovy`)
)

// Slots returns the placeholders in a template: {x}, {{ x }}, {{{x}}}, ${x} and
// {{$x}}. The braces of JSON and the variables in code samples are not slots.
func Slots(template string) []Slot {
	slots := placeholders(template)
	for i := range slots {
		slots[i].UserControlled, slots[i].PerRequest = Classify(slots[i].Name)
	}
	return slots
}

// placeholders returns the slots without judging their names.
func placeholders(template string) []Slot {
	var found []Slot
	for at := 0; ; {
		next := strings.IndexByte(template[at:], '{')
		if next < 0 {
			break
		}
		var slot Slot
		slot, at = readSlot(template, at+next)
		if slot.Name != "" {
			found = append(found, slot)
		}
	}
	if found == nil {
		return nil
	}
	doc := markdown.Parse(template)
	enclosed := enclosures(template)
	kept := found[:0]
	for _, slot := range found {
		_, block := doc.BlockFrom(slot.Start)
		fenced := block.Kind == markdown.Code
		isVariable := slot.Name == strings.ToUpper(slot.Name) || dollarLanguages[block.Language]
		if slot.Text[0] == '$' && isVariable && doc.Code.Contain(slot.Start) {
			continue
		}
		slot.Fenced = slot.Fenced || fenced || enclosed.Contain(slot.Start)
		slot.InSample = fenced && block.End-block.Start > len(slot.Text)
		kept = append(kept, slot)
	}
	return kept
}

// readSlot reads the braces that open at s[at]. The slot has no name if they are none.
func readSlot(s string, at int) (slot Slot, after int) {
	inner := len(s) - len(strings.TrimLeft(s[at:], "{"))
	size := strings.IndexAny(s[inner:min(len(s), inner+maxSlot)], "{}\n")
	if size <= 0 || s[inner+size] != '}' {
		return Slot{}, inner
	}
	braces := 1
	for braces < min(3, inner-at) && byteAt(s, inner+size+braces) == '}' {
		braces++
	}
	start, end := inner-braces, inner+size+braces
	dollar := byteAt(s, start-1) == '$'
	name, filters, _ := strings.Cut(s[inner:inner+size], "|")
	switch {
	case dollar:
		start--
		name, _, _ = strings.Cut(strings.TrimSpace(name), ":")
	case braces > 1:
		name = strings.Trim(name, "-~&$. \t")
	case filters != "" || isTeXArgument(s[:start]):
		return Slot{}, end
	default:
		if at := formatStart(name); at < len(name) && formatSpec().MatchString(name[at:]) {
			name = name[:at]
		}
	}
	if !isExpression(name, dollar || braces > 1) || keywords[name] {
		return Slot{}, end
	}
	call, _, _ := strings.Cut(name, "(")
	escaped := escapers.Any(text.Words(filters)) || call != name && escapers.Any(text.Words(call))
	return Slot{Passage: passageOf(s, start, end), Name: name, Fenced: escaped}, end
}

// formatStart returns the offset of the "!r" or ":>8" after a name, or the name's length.
func formatStart(body string) int {
	from := strings.LastIndexAny(body, ")]") + 1
	if at := strings.IndexAny(body[from:], "!:"); at >= 0 {
		return from + at
	}
	return len(body)
}

func isTeXArgument(before string) bool {
	at := len(before)
	for at > 0 && len(before)-at < 16 && isLetter(before[at-1]) {
		at--
	}
	return len(before)-at > 1 && byteAt(before, at-1) == '\\'
}

// isExpression accepts a name with any attributes, indexes and calls.
func isExpression(s string, spaced bool) bool {
	if s == "" || !isLetter(s[0]) && s[0] != '_' {
		return false
	}
	depth := 0
	for _, c := range []byte(s) {
		switch {
		case c == '(', c == '[':
			depth++
		case c == ')', c == ']':
			depth--
		case depth == 0 && !isAlphanumeric(c) && c != '_' && c != '.' && c < 0x80 && (!spaced || strings.IndexByte(" -?$", c) < 0):
			return false
		}
	}
	first, _, _ := strings.Cut(s, " ")
	return depth == 0 && (first == s || !statements[first])
}

// enclosures returns the parts of s between matching tags, triple quotes or
// triple backticks.
func enclosures(s string) markdown.Spans {
	var all markdown.Spans
	open := map[string][]int{}
	for at := 0; at < len(s); at++ {
		var name string
		var closes bool
		switch c := s[at]; c {
		case '"', '\'', '`':
			if byteAt(s, at+1) == c && byteAt(s, at+2) == c {
				name = s[at : at+3]
				closes = len(open[name]) > 0
				at += 2
			}
		case '<':
			if size := strings.IndexAny(s[at+1:], "<>"); size > 0 && s[at+1+size] == '>' {
				name, _, _ = strings.Cut(s[at+1:at+1+size], " ")
				name, closes = strings.CutPrefix(name, "/")
			}
		}
		switch {
		case name == "":
		case !closes:
			open[name] = append(open[name], at)
		case len(open[name]) > 0:
			last := len(open[name]) - 1
			all = append(all, between(open[name][last], at))
			open[name] = open[name][:last]
		}
	}
	slices.SortFunc(all, func(a, b markdown.Span) int { return a.Start - b.Start })
	merged := all[:0]
	for _, next := range all {
		if n := len(merged); n > 0 && next.Start <= merged[n-1].End {
			merged[n-1].End = max(merged[n-1].End, next.End)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}
