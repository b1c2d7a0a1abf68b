// Package adr reads and writes the architecture decision records (ADRs) with which a team defers a must-fix.
// Parse reads one, and New writes one.
package adr

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/markdown"
	"github.com/septet/septet/internal/base/text"
)

// Folders are where records are looked for. A new one goes in the first that exists.
var Folders = []string{"docs/adr", "docs/adrs", "docs/decisions", "docs/architecture/decisions", "doc/adr", "adr", "harness/adr"}

// Record holds the parts of an ADR that bear on a deferral.
type Record struct {
	Title   string
	Status  string // in lower case; empty if it states none
	Expires string // as written
	Defers  []Deferral
}

// Deferral is a word after "Defers:", which should be a fingerprint.
type Deferral struct {
	Name string
	Line int
}

var (
	// A field may be a bullet, bold, or a key of front matter. A line that is indented further is a quotation.
	fieldLine = text.Pattern(`(?i)^ {0,3}(?:[-*+] +)?\**(status|defers|expires|expiry|until)\**:\**[ \t]*(.*)`)
	subItem   = text.Pattern(`^\s+[-*+] +(.*)`)
	comment   = text.Pattern(`(?s)<!--.*?(?:-->|$)`)
	day       = text.Pattern(`\d{4}-\d\d-\d\d`)
	word      = text.Pattern(`\w+`)
)

// Parse reads a record. Text that defers nothing gives no deferrals.
func Parse(source string) Record {
	// What a reader of the rendered page cannot see decides nothing.
	source = comment().ReplaceAllStringFunc(source, func(hidden string) string {
		return strings.Repeat("\n", strings.Count(hidden, "\n"))
	})
	var r Record
	var section, lastKey string
	for i, line := range strings.Split(withoutFences(source), "\n") {
		line = strings.TrimRight(line, " \t")
		field := fieldLine().FindStringSubmatch(line)
		item := subItem().FindStringSubmatch(line)
		var key, value string
		switch {
		case line == "":
			continue
		case strings.HasPrefix(line, "#"):
			heading := strings.Trim(line, "# ")
			section = strings.ToLower(heading)
			r.Title = cmp.Or(r.Title, heading)
		case field != nil:
			key, value = strings.ToLower(field[1]), field[2]
		case item != nil && lastKey == "defers":
			key, value = lastKey, item[1]
		case section == "status": // only the first line under that heading
			key, value = section, line
			section = ""
		}
		r.set(key, value, i+1)
		lastKey = key
	}
	return r
}

func (r *Record) set(key, value string, line int) {
	switch key {
	case "status":
		r.Status = strings.ToLower(word().FindString(value))
	case "expires", "expiry", "until":
		r.Expires = strings.Trim(value, "`\"' ")
	case "defers":
		if date := day().FindString(value); date != "" {
			r.Expires = date
			value = strings.Replace(value, date, "", 1)
		}
		for _, name := range word().FindAllString(value, -1) {
			r.Defers = append(r.Defers, Deferral{Name: strings.ToLower(name), Line: line})
		}
	}
}

// template is a new record. What it quotes is indented, so that it is neither Markdown nor a field.
const template = `# ADR-%04d: Defer %s

- Status: accepted
- Date: %s
- Defers: %s
%s
## Context

The %s reviewer holds the change with this must-fix:

    %s
    %s

## Decision

` + reasonLead + `

    %s
`

const reasonLead = "It is deferred, for this reason:"

var decisionSection = text.Pattern(`(?ims)^#+ +(?:decision|reason|rationale)\b[^\n]*\n(.*?)(?:^#|\z)`)

// Reason returns what a record says under the heading Decision, Reason or Rationale, on one line, or "".
func Reason(source string) string {
	section := decisionSection().FindStringSubmatch(comment().ReplaceAllString(source, ""))
	if section == nil {
		return ""
	}
	return text.Clip(oneLine(strings.Replace(section[1], reasonLead, "", 1)), maxLine)
}

// maxLine is the longest that a line of a bare record can be.
const maxLine = 1000

// bare matches what New writes, and captures the number, the policy and the three quoted lines.
var bare = sync.OnceValue(func() *regexp.Regexp {
	const date, quoted = `\d{4}-\d\d-\d\d`, `([^\n]+)`
	pattern := strings.Replace(regexp.QuoteMeta(template), "%04d", "%s", 1)
	return regexp.MustCompile("^" + fmt.Sprintf(pattern,
		`(\d+)`, `([\w.-]+)`, date, `[0-9a-f]+`, `(?:- Expires: `+date+`\n)?`, `[\w. -]{1,100}`, quoted, quoted, quoted) + "$")
})

// IsBare reports whether a file is a record just as New names and writes one, with nothing added.
func IsBare(file, source string) bool {
	parts := bare().FindStringSubmatch(source)
	if parts == nil || !slices.Contains(Folders, path.Dir(file)) {
		return false
	}
	isPlain := func(line string) bool { return line == oneLine(line) && utf8.RuneCountInString(line) <= maxLine }
	isNamed := path.Base(file) == parts[1]+"-defer-"+strings.ReplaceAll(parts[2], "_", "-")+".md"
	return isNamed && isPlain(parts[3]) && isPlain(parts[4]) && isPlain(parts[5])
}

// withoutFences blanks the fenced blocks, whose fields are only examples. Every line keeps its number.
func withoutFences(source string) string {
	var kept strings.Builder
	at := 0
	for _, fence := range markdown.ParseStrict(source).Fences {
		kept.WriteString(source[at:fence.Start] + strings.Repeat("\n", strings.Count(fence.In(source), "\n")))
		at = fence.End
	}
	return kept.String() + source[at:]
}

// New returns the name and text of a record that defers a finding, numbered after the existing files.
func New(existing []string, f finding.Finding, reason, date, expires string) (name, content string) {
	number := 1
	for _, file := range existing {
		digits := leadingNumber().FindString(strings.TrimPrefix(text.Lower(path.Base(file)), "adr-"))
		if n, err := strconv.Atoi(digits); err == nil {
			number = max(number, n+1)
		}
	}
	if expires != "" {
		expires = "- Expires: " + expires + "\n"
	}
	name = fmt.Sprintf("%04d-defer-%s.md", number, strings.ReplaceAll(f.Policy, "_", "-"))
	content = fmt.Sprintf(template, number, f.Policy, date, f.Fingerprint, expires,
		f.Reviewer, oneLine(f.File), oneLine(f.Issue), oneLine(reason))
	return name, content
}

var leadingNumber = text.Pattern(`^\d{1,5}\b`)

// oneLine keeps quoted text inside its indented block.
func oneLine(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, strings.Join(strings.Fields(s), " "))
}
