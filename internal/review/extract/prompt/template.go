package prompt

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/tokenizer"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/detect/prose"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

var (
	jinjaFiles  = text.SetOf(".j2 .jinja .jinja2")
	doubledJSON = text.Pattern(`\{\{\s*"\w+":`)
	singleJSON  = text.Pattern(`(?:^|[^{])(\{\s*"\w+":)`)
	include     = text.Pattern(`\{%[-+]?\s*include\s+["']([^"']+)["'][^%]*%\}`)
)

// LongPrompt is the number of tokens from which providers cache the start of a request.
const LongPrompt = 1000

// addFlaws adds what keeps a prompt from reaching the model as it was meant.
func addFlaws(f source.File, q source.Quote, as Prompt) {
	add := func(class string, flaws []prose.Flaw) {
		for _, flaw := range flaws {
			name := text.Clip(flaw.Text, 40)
			f.Add(&fact.Lapse{Class: class, Detail: flaw.What}, class+" "+name, name, f.Within(q, flaw.Start, flaw.End))
		}
	}
	if !as.Reference {
		add("broken_example", prose.BrokenJSON(q.Text))
	}
	isFilledIn := !as.Verbatim && (as.Role == fact.RoleSystem || as.Role == fact.RoleTemplate)
	// JSON with doubled braces shows that a file goes through str.format, which then refuses JSON with single ones.
	if isFilledIn && syntax.LanguageOf(f.Path) == syntax.None && doubledJSON().MatchString(q.Text) {
		if at := singleJSON().FindStringSubmatchIndex(q.Text); at != nil && prose.FormatFields(q.Text).Stray != "" {
			add("stray_brace", []prose.Flaw{{Passage: prose.Passage{Start: at[2], End: at[3], Text: q.Text[at[2]:at[3]]}}})
		}
	}
	// Any other file may be explaining templates, and source code doubles its braces.
	seemsJinja := isFilledIn && syntax.LanguageOf(f.Path) == syntax.None && !strings.Contains(q.Text, "`") &&
		text.ContainsAny(q.Text, "{% ", "{{ ")
	if jinjaFiles[path.Ext(f.Path)] && !as.Reference || seemsJinja {
		add("unclosed_template", prose.UnclosedSyntax(q.Text))
	}
}

// addIncludedClock adds a clock that comes before a long text once a template's includes are filled in.
func addIncludedClock(f source.File, q source.Quote) {
	includes := include().FindAllStringIndex(q.Text, -1)
	if includes == nil {
		return
	}
	done := 0
	for _, at := range append(includes, []int{len(q.Text), len(q.Text)}) {
		for _, part := range [][]int{{done, at[0]}, at} {
			written := q.Text[part[0]:part[1]]
			filled := withIncludes(f, written, maxIncludeDepth)
			slots := prose.Slots(filled)
			first := slices.IndexFunc(slots, isClock)
			if first < 0 {
				continue
			}
			slot := slots[first]
			if filled == written {
				part = []int{part[0] + slot.Start, part[0] + slot.End}
				filled = ""
			}
			after := filled[min(len(filled), slot.End):] + withIncludes(f, q.Text[part[1]:], maxIncludeDepth)
			if tokenizer.Count(after) >= LongPrompt {
				f.Add(&fact.Lapse{Class: "early_clock"}, "early_clock "+slot.Name, slot.Name, f.Within(q, part[0], part[1]))
			}
			return
		}
		done = at[1]
	}
}

func isClock(s prose.Slot) bool {
	return s.PerRequest && !s.InSample && text.ContainsAny(text.Lower(s.Name), "now", "time", "date", "uuid")
}

const maxIncludeDepth = 3

// withIncludes fills in the templates that a text includes. Each is sought from the file's own folder upwards.
func withIncludes(f source.File, template string, depth int) string {
	if depth == 0 {
		return template
	}
	return include().ReplaceAllStringFunc(template, func(tag string) string {
		name := include().FindStringSubmatch(tag)[1]
		for dir := path.Dir(f.Path); fs.ValidPath(name); dir = path.Dir(dir) {
			if included, ok := f.Read(path.Join(dir, name)); ok {
				f.Budget.Spend(1 + len(included)/64)
				return withIncludes(f, included, depth-1)
			}
			if dir == path.Dir(dir) {
				break
			}
		}
		return tag
	})
}

// HasEarlySlot reports whether a prompt's own placeholders already show that it cannot be cached.
func HasEarlySlot(p *fact.Prompt) bool {
	return p.Role == fact.RoleSystem && slices.ContainsFunc(p.Slots, func(s fact.Slot) bool { return s.TokensAfter >= LongPrompt })
}
