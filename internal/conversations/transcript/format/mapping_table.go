package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/keyname"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
	"github.com/septet/septet/internal/conversations/transcript/stream"
	"github.com/septet/septet/internal/project/config"
)

// SetMappings has a team's own mappings tried before the built-in formats.
func (r *Reader) SetMappings(all []config.Mapping) {
	for _, c := range all {
		m := newMapping(c)
		r.mappings = append(r.mappings, m)
		r.own = append(r.own, new(m.format()))
	}
}

// columns returns the keys that the mapping looks for at the top of a record.
func (m *mapping) columns() (keys []string) {
	paths := []path{m.id, m.scope, m.outcome, m.role, m.text, m.user, m.agent, m.time, m.calls, m.tool, m.arguments, m.result, m.callID}
	for _, c := range slices.Concat(m.match, m.skip, m.failed) {
		paths = append(paths, c.path)
	}
	for _, f := range m.fields {
		paths = append(paths, f.path)
	}
	for _, r := range slices.Concat(append(paths, m.messages...)...) {
		keys = append(keys, r.whole, r.steps[0])
	}
	return keys
}

// layoutIn returns the layout of a table that the mapping fits, or nil. Its header is spelled as the mapping spells it.
func (m *mapping) layoutIn(head string) *layout {
	const rowsTried = 20
	if text.HasAnyPrefix(strings.TrimSpace(head), "{", "[") {
		return nil
	}
	columns := m.columns()
	for l := range possibleHeaders(head) {
		named := 0
		for i, cell := range l.header.cells {
			if at := slices.IndexFunc(columns, func(key string) bool { return keyname.Plain(key) == keyname.Plain(cell) }); at >= 0 {
				l.header.cells[i] = columns[at]
				named++
			}
		}
		hasText := m.text == nil || m.messages != nil || slices.ContainsFunc(m.text, func(r route) bool {
			return slices.Contains(l.header.cells, r.whole) || slices.Contains(l.header.cells, r.steps[0])
		})
		if named == 0 || !hasText {
			continue
		}
		for row := range tableRows(headLines(head, l.headerLine+maxCellLines), l.separator) {
			if row.line > l.headerLine && row.line <= l.headerLine+rowsTried && m.claims(lazyjson.Of(l.asObject(row))) {
				return l
			}
		}
	}
	return nil
}

// readTable reads each row as a record.
func (m *mapping) readTable(r *Reader, s *stream.Stream, l *layout) {
	idColumn := slices.IndexFunc(l.header.cells, func(name string) bool {
		return slices.ContainsFunc(m.id, func(to route) bool { return to.whole == name })
	})
	lastID := ""
	r.readJSON(func(yield func(stream.Piece) bool) {
		for row := range tableRows(r.Lines(s), l.separator) {
			for i := range row.cells {
				row.cells[i] = row.at(i)
			}
			isBlank := strings.Join(row.cells, "") == ""
			isHeader := keyname.Plain(strings.Join(row.cells, "")) == keyname.Plain(strings.Join(l.header.cells, ""))
			if row.line <= l.headerLine || isBlank && !row.unclosed || isHeader {
				continue
			}
			if idColumn >= 0 && idColumn < len(row.cells) { // merged cells leave the id out, and a spreadsheet adds ".0" to it
				lastID = cmp.Or(strings.TrimSuffix(row.at(idColumn), ".0"), lastID)
				row.cells[idColumn] = lastID
			}
			object := l.asObject(row)
			extra := strings.Join(row.cells[min(len(row.cells), len(l.header.cells)):], "")
			if row.unclosed || extra != "" {
				r.Out.Fault(row.line, "the row has an open quote, or more cells than the header",
					"put quotes around text that holds the separator")
				gap, key := (&Record{Output: r.Out}).rowFor(chat.Heading{Session: lastID})
				gap.Messages = []message.Message{chat.Gap(row.line, "a row of it is broken")}
				r.Out.HoldGap(key, 0, gap)
			} else if !yield(stream.Piece{Text: object, Line: row.line}) {
				return
			}
		}
	})
}
