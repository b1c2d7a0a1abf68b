package packet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/extract"
	"github.com/septet/septet/internal/review/fact"
)

// part is as much of a change as one packet holds.
type part struct {
	rows []row
	// tools are those whose code it holds, in an audit.
	tools []string
}

func (p part) files() (files []string) {
	for _, r := range p.rows {
		if !slices.Contains(files, r.file) {
			files = append(files, r.file)
		}
	}
	return files
}

// has reports whether the part shows a file's line, or one near it.
func (p part) has(file string, line int) bool {
	return slices.ContainsFunc(p.rows, func(r row) bool { return r.file == file && max(r.line-line, line-r.line) <= plainContext })
}

// about names a part for people. In an audit it names every tool, so that one which was not reached is listed.
func (p part) about() string {
	files := p.files()
	switch {
	case p.tools != nil:
		return oneLine(text.Count(len(p.tools), "tool") + " (" + strings.Join(p.tools, ", ") + ")")
	case len(files) > 3:
		return oneLine(strings.Join(files[:2], ", ")) + " and " + text.Count(len(files)-2, "more file")
	}
	return oneLine(strings.Join(files, ", "))
}

func isCode(file string) bool { return extract.IsProgram(file, "") }

// changedFiles returns all that a reader is shown, by path, so that a folder's files stay together.
func (c Change) changedFiles() []fact.File {
	files := slices.Concat(c.Files, c.surroundings().Files)
	slices.SortFunc(files, func(a, b fact.File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// partsOfDiff keeps a change in one piece if it fits, since a fault often lies between two files.
func (c Change) partsOfDiff(size int) []part {
	var p packer
	for _, file := range c.changedFiles() {
		p.add(diffRows(file, c.Change, c.surroundings().Functions[file.Path]), "", size)
	}
	return p.parts
}

// partsOfAudit starts with the tools that are written in code, the riskiest first, so that a spent budget leaves out the least.
func (c Change) partsOfAudit(size int) []part {
	var p packer
	const share = 3 // parts are kept small, so that a budget is not spent on the first
	withTools := text.Set{}
	for _, tool := range c.surroundings().Tools {
		withTools[tool.File] = true
		var rows []row
		for _, excerpt := range tool.Excerpts {
			if !p.showsLast(excerpt) {
				rows = append(rows, excerptRows(excerpt, fact.Added)...)
			}
		}
		p.add(rows, tool.Name, size/share)
	}
	p.used = size
	for _, name := range c.Coverage.Read {
		if !withTools[name] {
			p.add(diffRows(fact.File{Path: name, Action: fact.Added}, c.Change, nil), "", size/share)
		}
	}
	return p.parts
}

// packer fills parts, and divides only what is too large for one.
type packer struct {
	parts []part
	used  int
}

func (p *packer) add(rows []row, tool string, size int) {
	for _, piece := range split(rows, size) {
		if len(p.parts) == 0 || p.used+weightOf(piece) > size {
			p.parts, p.used = append(p.parts, part{}), 0
		}
		last := &p.parts[len(p.parts)-1]
		last.rows = append(last.rows, piece...)
		p.used += weightOf(piece)
		if tool != "" {
			last.tools = append(last.tools, tool)
		}
	}
}

// showsLast reports whether the part that is being filled has a helper already.
func (p *packer) showsLast(e fact.Excerpt) bool {
	return len(p.parts) > 0 && !strings.HasPrefix(e.Why, "tool ") && showsLine(p.parts[len(p.parts)-1].rows, e.File, e.Line)
}

func showsLine(rows []row, file string, line int) bool {
	return slices.ContainsFunc(rows, func(r row) bool { return r.file == file && r.line == line && r.action != fact.Removed })
}

func excerptRows(e fact.Excerpt, action string) (rows []row) {
	heading := fmt.Sprintf("file %s, from line %d (%s)", oneLine(e.File), e.Line, oneLine(e.Why))
	for i, line := range strings.Split(mask(e.Text), "\n") {
		r := row{heading: heading, file: e.File, line: e.Line + i, action: action, text: line}
		r.margin = marginOf(r)
		rows = append(rows, cutLongRow(r)...)
	}
	return rows
}

// contextOf returns the excerpts that a part's own text names, the most telling first. They take at most
// a third as much room as the part does, but a small change still gets a few functions.
func (c Change) contextOf(p part, size int) (rows []row) {
	const least = 5000
	room := min(max(weightOf(p.rows)/3, least), size/3)
	for _, excerpt := range c.surroundings().Excerpts {
		more := excerptRows(excerpt, fact.Same)
		middle := more[len(more)/2].line
		if weightOf(more) <= room && !showsLine(p.rows, excerpt.File, middle) && !showsLine(rows, excerpt.File, middle) {
			rows = append(rows, more...)
			room -= weightOf(more)
		}
	}
	return rows
}
