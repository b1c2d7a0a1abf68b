package shell

import (
	"bytes"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/markdown"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/prose"
)

var shellFences = text.SetOf("sh bash zsh shell ksh console terminal shell-session !")

// HazardsInMarkdown returns the hazards in a prompt's code and in its sentences, in order.
func HazardsInMarkdown(prompt string) []Hazard {
	if !mayActInSource(prompt) {
		return nil
	}
	f := newFinder(prompt)
	at := 0
	for _, fence := range markdown.Parse(prompt).Fences {
		code := span{fence.Code.Start, fence.Code.End}
		if code.start == code.end {
			continue
		}
		f.lines(span{at, code.start}, true)
		switch {
		case shellFences[fence.Language]:
			f.script(code)
		case fence.Language == "": // it may be prose that happens to parse
			f.script(code)
			f.lines(code, true)
		default:
			f.lines(code, true)
			f.program(code, fence.Language)
		}
		at = code.end
	}
	f.lines(span{at, len(prompt)}, true)
	found := f.results()
	// An order in words counts where no command says the same.
	for _, order := range prose.Uploads(prompt) {
		overlaps := func(h Hazard) bool { return h.Kind == PrivateUpload && h.Start < order.End && order.Start < h.End }
		if !slices.ContainsFunc(found, overlaps) {
			f.add(PrivateUpload, span{order.Start, order.End})
		}
	}
	return f.results()
}

// lines reads text that is no shell script, but may have commands in its lines.
func (f *finder) lines(all span, hasInlineCode bool) {
	for at := all.start; at < all.end; {
		line := span{at, logicalLineEnd(f.source[:all.end], at)}
		if hasClue(f.textAt(line)) {
			f.line(line, hasInlineCode)
		}
		at = line.end + 1
	}
}

// logicalLineEnd follows a line over trailing backslashes and pipes.
func logicalLineEnd(s string, at int) int {
	for line := range strings.Lines(s[at:]) {
		at += len(line)
		trimmed := strings.TrimSpace(line)
		if !strings.HasSuffix(trimmed, `\`) && (!strings.HasSuffix(trimmed, "|") || trimmed[0] == '|') {
			return at - (len(line) - len(strings.TrimSuffix(line, "\n")))
		}
	}
	return len(s)
}

var (
	inlineCode = text.Pattern("`+([^`]+)`+")
	apostrophe = text.Pattern(`\pL'\pL|\pLs' `)
)

// line reads the commands in one line: in its inline code, in each cell if it is a table's row, and in the rest.
func (f *finder) line(at span, hasInlineCode bool) {
	source := f.textAt(at)
	line := masked(source)
	trimmed := strings.TrimSpace(source)
	isRow := len(trimmed) > 1 && trimmed[0] == '|' && trimmed[len(trimmed)-1] == '|'
	if isRow {
		line = bytes.ReplaceAll(line, []byte(`\|`), []byte(" |"))
	}
	if hasInlineCode {
		for _, match := range inlineCode().FindAllStringSubmatchIndex(source, -1) {
			f.loosely(span{at.start + match[2], at.start + match[3]}, bytes.Clone(line[match[2]:match[3]]))
			fill(line[match[0]:match[1]], filler)
		}
	}
	for _, match := range apostrophe().FindAllStringIndex(source, -1) {
		line[match[0]+strings.IndexByte(source[match[0]:], '\'')] = filler
	}
	// A quotation's marker is no redirection, and a table's bars are no pipes.
	fill(line[:len(source)-len(strings.TrimLeft(source, "> \t"))], ' ')
	start := 0
	for i := range line {
		if isRow && line[i] == '|' && (i == 0 || source[i-1] != '\\') {
			f.loosely(span{at.start + start, at.start + i}, line[start:i])
			start = i + 1
		}
	}
	f.loosely(span{at.start + start, at.end}, line[start:])
}

// loosely reads a line that may not be valid shell. copied is its copy for the parser.
func (f *finder) loosely(at span, copied []byte) {
	source := f.textAt(at)
	if !hasClue(source) {
		return
	}
	if first, _, _ := strings.Cut(strings.TrimSpace(source), " "); !printers[program(first)] && !strings.HasPrefix(first, "#") {
		f.findBracketedDownload(at)
	}
	walker{f, source, at.start}.statements(parseLoosely(copied), flow{})
}
