package reviewer

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/review/fact"
)

// Fix is a mechanical edit that the findings of some cases carry. It is made in the text that the finding underlines.
type Fix struct {
	Cases []string       `json:"cases"`
	When  *document.Node `json:"when"`
	// Each is a list of more places in the same file, at which the edit is made too.
	Each string `json:"each"`
	// Find is a pattern with one group, which is what gets replaced. Text that matches Unless is left alone.
	Find   string `json:"find"`
	Unless string `json:"unless"`
	// Write is the new text. With Quote, it is instead the old text as a YAML string.
	Write string         `json:"write"`
	Quote bool           `json:"quote"`
	Node  *document.Node `json:"-"`

	when condition
}

// checkFixes checks what does not depend on a kind of fact. names are those of the policy's cases.
func checkFixes(doc document.Document, p *Policy, names text.Set) error {
	for _, fix := range p.Fixes {
		if len(fix.Cases) == 0 || fix.Quote == (fix.Write != "") || strings.ContainsAny(fix.Write, "\r\n") {
			return doc.Fault(fix.Node, `a fix needs "cases", "find", and either "write" or "quote"`, `what it writes must fit on one line`)
		}
		for _, name := range fix.Cases {
			if !names[name] {
				hint := text.Suggest(name, slices.Sorted(maps.Keys(names)))
				return doc.Fault(fix.Node.Get("cases"), fmt.Sprintf("%s has no case named %q", p.ID, name), hint)
			}
		}
		find, err := syntax.Parse(placeholder().ReplaceAllString(fix.Find, "x"), syntax.Perl)
		if err != nil || find.MaxCap() != 1 {
			return doc.Fault(fix.Node, `"find" must be a regular expression with one group`, "put brackets around what is to be replaced")
		}
		if _, err := syntax.Parse(fix.Unless, syntax.Perl); err != nil {
			return doc.Fault(fix.Node.Get("unless"), err.Error(), "write a regular expression")
		}
	}
	return nil
}

// checkFixFields checks the fields that a case's fixes read.
func checkFixFields(l *linter, c *Case) error {
	for _, fix := range c.fixes {
		err := l.rule(fix.When)
		if err == nil && fix.Each != "" {
			_, err = l.field(fix.Node, fix.Each)
		}
		if err := cmp.Or(err, l.template(fix.Node, fix.Find+"\n"+fix.Write)); err != nil {
			return err
		}
	}
	return nil
}

// editsFor returns the edits of the first of a case's fixes that fits the text at a finding.
func (j *judge) editsFor(s *scope, c *Case, at finding.Label) []finding.Edit {
	if len(c.fixes) == 0 || at.Old || j.isShared(s.pair.Now, c.At) {
		return nil
	}
	source := j.change.HeadText[at.File]
	for _, fix := range c.fixes {
		if holds, _ := s.holds(fix.when); !holds { // what is unknown gets no edit
			continue
		}
		edits := fix.editsAt(s, source, at.Span)
		if edits == nil {
			continue
		}
		if fix.Each == "" {
			return edits
		}
		for _, place := range s.steps(Pointer{Each: fix.Each}, at) {
			if place.File == at.File && !place.Old {
				edits = withEdits(edits, fix.editsAt(s, source, place.Span))
			}
		}
		return edits
	}
	return nil
}

// withEdits adds edits to others, unless that would edit one place twice.
func withEdits(edits, more []finding.Edit) []finding.Edit {
	for _, e := range more {
		if slices.ContainsFunc(edits, e.Overlaps) {
			return edits
		}
	}
	return slices.Concat(edits, more)
}

// isShared reports whether another fact may take a field from the same text, such as a constant. An edit would change both.
// Code in any file can use a constant, so all that lies outside a tool's own definition counts.
func (j *judge) isShared(f fact.Fact, at string) bool {
	field, isField := strings.CutPrefix(at, "now.")
	if !isField {
		return false
	}
	place := f.Head().SpanOf(field)
	if own, isCode := f.Head().Spans[fact.Definition]; isCode && (place.Line < own.Line || place.Line > own.EndLine) {
		return true
	}
	return slices.ContainsFunc(j.change.Head(), func(other fact.Fact) bool {
		h := other.Head()
		return other != f && h.Kind == f.Head().Kind && h.File == f.Head().File && h.SpanOf(field) == place
	})
}

// editsAt returns one edit for each line that the fix changes in a span, or nil.
func (fix *Fix) editsAt(s *scope, source string, span text.Span) (edits []finding.Edit) {
	index := text.NewIndex(source)
	from := index.Offset(span.Line, span.Column)
	underlined := source[from:max(from, index.Offset(span.EndLine, span.EndColumn))]
	find, canFind := s.withNames(fix.Find, regexp.QuoteMeta)
	written, canWrite := s.withNames(fix.Write, strings.Clone)
	pattern, err := regexp.Compile(find)
	if !canFind || !canWrite || err != nil {
		return nil
	}
	match := pattern.FindStringSubmatchIndex(underlined)
	isSpared, _ := regexp.MatchString(fix.Unless, underlined) // it was checked at load
	if match == nil || match[2] < 0 || isSpared && fix.Unless != "" {
		return nil
	}
	old := underlined[match[2]:match[3]]
	if fix.Quote {
		written = quoted(old)
	}
	oldLines, newLines := strings.Split(old, "\n"), strings.Split(written, "\n")
	if len(oldLines) != len(newLines) {
		return nil
	}
	from += match[2]
	for i, line := range oldLines {
		e := finding.Edit{Span: index.Span(from, from+len(line)), Text: newLines[i]}
		if secret.HasMask(index.Line(e.Line)) { // this is not the file's real text
			return nil
		}
		if line != e.Text {
			edits = append(edits, e)
		}
		from += len(line) + 1
	}
	return edits
}

// quoted returns a YAML string that reads as the text does, and has as many lines.
func quoted(plain string) string {
	if !strings.ContainsAny(plain, `"\`) {
		return `"` + plain + `"`
	}
	return "'" + strings.ReplaceAll(plain, "'", "''") + "'"
}

var plainName = text.Pattern(`^[\pL\d_][\pL\d_.:/-]*$`)

// withNames fills in a template. It reports false unless each value is a plain name, which needs no escaping in any file.
func (s *scope) withNames(template string, escape func(string) string) (filled string, ok bool) {
	ok = true
	filled = placeholder().ReplaceAllStringFunc(template, func(slot string) string {
		name, _ := s.get(slot[1 : len(slot)-1]).(string)
		ok = ok && plainName().MatchString(name) && !secret.HasMask(name)
		return escape(name)
	})
	return filled, ok
}
